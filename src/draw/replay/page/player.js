// The controls, and the words that go with each step.

import { makeBoard } from "./board.js";
import { byId, clamp, html, numeral, plural, svg } from "./dom.js";
import { Matrix } from "./matrix.js";
import { isNode, Position } from "./position.js";
import { Tree } from "./tree.js";

/** How long a step is shown at the lowest speed, and the part of that in which things move. */
const STEP_MILLISECONDS = 1500;
const MOVING_FRACTION = 0.6;
/** A step that is shown for less than this is not animated. */
const MIN_ANIMATED_MILLISECONDS = 100;

const trace = JSON.parse(byId("trace").textContent);
const position = new Position(trace);
const board = makeBoard(byId("board"), position);
const matrix = new Matrix(byId("matrix"), position, board);
const tree = new Tree(byId("tree"), position, (node) => pauseAt(node.step.index + 1));
const solutions = trace.steps.filter((step) => step.kind === "solution");
const lastStep = trace.steps.length;
/** The next frame of the film, while it plays. */
let playing = null;

const hasMultiplicities = trace.items.some((item) => item.room > 1);
const fewer = hasMultiplicities ? "fewer options to spare" : "fewer options";
const REASONS = {
  choice: trace.branchesOnFewest
    ? `No open item has ${fewer}, so the search branches here and tries each in turn.`
    : "This is the first open item, so the search branches here and tries each option in turn.",
  forced: "With one way to go on there is nothing to guess.",
  "dead-end": "This item can no longer be covered, so the search has to turn back.",
  solution: trace.valueName
    ? "The search goes on, but only where it could still do better."
    : "The options that are taken make an exact cover.",
  prune: "The bound gives each open item the best share of any option that it has left.",
  take: "Its items are covered. The links close round it, and round each option that clashes.",
  undo: "Hidden options still know their neighbours, so they step back in, last out first.",
  hide: "Every solution with this option has been seen, so the other branches do without it.",
};

function caption() {
  const { step } = position;
  if (!step) {
    const isExact = trace.items.every((item) => item.need === 1 && item.room === 1);
    const often = isExact ? "exactly once" : "as often as it asks";
    const hint = lastStep > 0 ? "Press play, or go step by step." : "The required options clash.";
    return [`The task: take options that cover every item ${often}.`, hint];
  }
  // A cell, such as r1c2, keeps its small letter.
  const sentence = step.words.replace(/^[a-z](?!\d)/, (letter) => letter.toUpperCase());
  const reason = position.at === lastStep ? `The end of the trace: ${trace.ending}.` : null;
  return [`${sentence}.`, reason ?? REASONS[step.kind]];
}

function tally() {
  const steps = trace.steps.slice(0, position.at);
  const found = solutions.filter((step) => step.index < position.at);
  const count = (kind) => steps.filter((step) => step.kind === kind).length;
  const figure = (value, name) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  const total = (number, noun) => figure(numeral(number), plural(number, noun));
  const figures = [
    total(steps.filter(isNode).length, "node"),
    total(count("dead-end"), "dead end"),
  ];
  if (!trace.valueName) {
    return [...figures, total(found.length, "solution")];
  }
  const best = figure(found.at(-1)?.value ?? "–", `best ${trace.valueName}`);
  return [...figures, figure(numeral(count("prune")), "pruned"), best];
}

function stepMilliseconds() {
  return STEP_MILLISECONDS / Number(byId("speed").value);
}

/** The options that leave the links or come back on the way to `at`, if it is one step away. */
function movedOptions(at) {
  if (Math.abs(at - position.at) !== 1) {
    return [];
  }
  const step = trace.steps[Math.min(at, position.at)];
  const moved = [...step.leaving, ...step.returning];
  return at > position.at ? moved : moved.reverse();
}

function goTo(wanted) {
  const at = clamp(wanted, 0, lastStep);
  const shownFor = playing ? stepMilliseconds() : STEP_MILLISECONDS;
  const isAnimated = Math.abs(at - position.at) === 1 && shownFor >= MIN_ANIMATED_MILLISECONDS;
  const milliseconds = isAnimated ? shownFor * MOVING_FRACTION : 0;
  const moved = movedOptions(at);
  position.seek(at);

  const [sentence, reason] = caption();
  document.body.style.setProperty("--moving", `${milliseconds / 2}ms`);
  byId("caption").className = position.step?.kind ?? "";
  byId("sentence").textContent = sentence;
  byId("reason").textContent = reason;
  byId("tally").replaceChildren(...tally());
  byId("counter").textContent = `step ${numeral(at)} of ${numeral(lastStep)}`;
  byId("slider").value = at;
  byId("slider").style.setProperty("--done", `${(100 * at) / Math.max(lastStep, 1)}%`);
  board.show();
  matrix.show(moved, milliseconds);
  tree.show(milliseconds / 2);
}

function setPlaying(frame) {
  cancelAnimationFrame(playing);
  playing = frame;
  byId("play").classList.toggle("playing", frame !== null);
  byId("play").setAttribute("aria-label", frame === null ? "Play" : "Pause");
  // A screen reader could not keep up with the film.
  byId("sentence").setAttribute("aria-live", frame === null ? "polite" : "off");
}

function pauseAt(at) {
  setPlaying(null);
  goTo(at);
}

function play() {
  let shownAt = performance.now();
  const tick = () => {
    // The time that the page spends out of sight does not count.
    const waited = Math.min(performance.now() - shownAt, Math.max(stepMilliseconds(), 250));
    const due = Math.floor(waited / stepMilliseconds());
    if (due > 0) {
      shownAt = performance.now();
      goTo(position.at + due);
    }
    setPlaying(position.at < lastStep ? requestAnimationFrame(tick) : null);
  };
  setPlaying(requestAnimationFrame(tick));
  goTo(position.at < lastStep ? position.at + 1 : 0);
}

const actions = {
  restart: () => pauseAt(0),
  back: () => pauseAt(position.at - 1),
  play: () => (playing ? setPlaying(null) : play()),
  forward: () => pauseAt(position.at + 1),
  skip: () => pauseAt((solutions.find((step) => step.index >= position.at)?.index ?? lastStep) + 1),
};

const KEYS = new Map([
  ["Home", actions.restart],
  ["ArrowLeft", actions.back],
  [" ", actions.play],
  ["ArrowRight", actions.forward],
  ["s", actions.skip],
  ["End", () => pauseAt(lastStep)],
]);

function onKey(event) {
  const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
  const isForControl = event.target.matches(event.key === " " ? "button, select" : "select");
  if (KEYS.has(event.key) && !isShortcut && !isForControl) {
    event.preventDefault();
    KEYS.get(event.key)();
  }
}

function markSolutions() {
  const places = new Set(solutions.map((step) => ((100 * (step.index + 1)) / lastStep).toFixed(1)));
  for (const place of places) {
    byId("milestones").append(svg("circle", { cx: `${place}%`, cy: 3, r: 2.5 }));
  }
}

document.title = `Dancing Links on ${trace.title}`;
byId("title").textContent = `on ${trace.title}`;
byId("ending").textContent = `At the end: ${trace.ending}`;
byId("prune-key").hidden = !trace.valueName;
byId("slider").max = lastStep;
byId("slider").addEventListener("input", (event) => pauseAt(event.target.valueAsNumber));
for (const [id, action] of Object.entries(actions)) {
  byId(id).addEventListener("click", action);
}
document.addEventListener("keydown", onKey);
addEventListener("resize", () => goTo(position.at));
markSolutions();
goTo(0);

// The search tree, as far as it has grown. It is drawn as a few long paths, since it may have
// thousands of nodes.

import { between, clamp, ease, Motion, shorten, svg } from "./dom.js";

const PADDING = 22;
const MAX_COLUMN = 120;
const MAX_ROW = 92;
/** Nodes are named where rows and columns are at least this far apart. */
const LABEL_COLUMN = 56;
const LABEL_ROW = 18;
/** How many of a node's untried branches are drawn. */
const MAX_UNTRIED = 4;
/** A larger tree would move jerkily, and hardly at all. */
const MAX_ANIMATED = 600;
const NODE_LAYERS = ["forced", "choice", "prune", "dead-end", "solution"];

/** A quarter of a pixel is fine enough, and keeps the paths short. */
function rounded(pixels) {
  return Math.round(pixels * 4) / 4;
}

export class Tree {
  #motion = new Motion();
  /** Where each node was last drawn. */
  #points = new Map();

  /** `onPick` hears of the node that is clicked. */
  constructor(stage, position, onPick) {
    this.stage = stage;
    this.position = position;
    this.layers = {};
    for (const name of ["untried", "edges", "trail", ...NODE_LAYERS]) {
      this.layers[name] = svg("path", { class: name });
    }
    this.ring = svg("circle", { class: "ring" });
    this.labels = svg("g", {});
    const attributes = { role: "img", "aria-label": "The search tree" };
    this.drawing = svg("svg", attributes, Object.values(this.layers), this.ring, this.labels);
    stage.append(this.drawing);
    stage.addEventListener("click", (event) => {
      const { left, top } = this.drawing.getBoundingClientRect();
      const node = this.#nearest(event.clientX - left, event.clientY - top);
      if (node) {
        onPick(node);
      }
    });
  }

  show(milliseconds) {
    const { step } = this.position;
    // A take leads to a node that is not yet judged.
    const here = (step?.kind === "take" && this.#nodeAfter(step)) || step?.node;
    const last = Math.max(this.position.at - 1, here?.step.index ?? 0);
    const nodes = this.position.nodes.filter((node) => node.step.index <= last);
    const { targets, pitch } = this.#layOut(nodes, last);
    const before = this.#points;
    this.#motion.run(nodes.length > MAX_ANIMATED ? 0 : milliseconds, (fraction) => {
      const eased = ease(fraction);
      this.#points = new Map();
      for (const [node, to] of targets) {
        const from = before.get(node) ?? before.get(node.parent) ?? to;
        const along = (axis) => rounded(between(from[axis], to[axis], eased));
        this.#points.set(node, { x: along("x"), y: along("y") });
      }
      this.#draw(here ?? nodes[0], pitch);
    });
  }

  #nodeAfter(step) {
    return this.position.trace.steps[step.index + 1]?.node;
  }

  #isJudged(node) {
    return node.step !== undefined && node.step.index < this.position.at;
  }

  /** The children that are drawn: those that have been reached, and stand-ins for a few more. */
  #childrenOf(node, last) {
    if (!this.#isJudged(node)) {
      return [];
    }
    const reached = node.children.filter((child) => child.step.index <= last);
    const untried = Math.min((node.step.branches ?? 0) - reached.length, MAX_UNTRIED);
    const standIn = () => ({ parent: node, depth: node.depth + 1 });
    return [...reached, ...Array.from({ length: untried }, standIn)];
  }

  /** Leaves stand side by side, and each other node is over the middle of its children. */
  #layOut(nodes, last) {
    const order = [];
    const children = new Map();
    const stack = nodes.slice(0, 1);
    while (stack.length > 0) {
      const node = stack.pop();
      order.push(node);
      children.set(node, this.#childrenOf(node, last));
      stack.push(...children.get(node).toReversed());
    }
    const leaves = order.filter((node) => children.get(node).length === 0);
    const columns = new Map(leaves.map((leaf, column) => [leaf, column]));
    for (const node of order.toReversed().filter((node) => !columns.has(node))) {
      const below = children.get(node);
      columns.set(node, (columns.get(below[0]) + columns.get(below.at(-1))) / 2);
    }
    const { clientWidth: width, clientHeight: height } = this.stage;
    const depth = leaves.reduce((deepest, leaf) => Math.max(deepest, leaf.depth), 1);
    const pitch = {
      x: Math.min((width - PADDING) / leaves.length, MAX_COLUMN),
      y: Math.min((height - 3 * PADDING) / depth, MAX_ROW),
    };
    const pointOf = (node) => ({
      x: width / 2 + pitch.x * (columns.get(node) - (leaves.length - 1) / 2),
      y: PADDING + pitch.y * node.depth,
    });
    return { targets: new Map(order.map((node) => [node, pointOf(node)])), pitch };
  }

  #edge(node) {
    const from = this.#points.get(node.parent);
    const to = this.#points.get(node);
    if (from.x === to.x) {
      return `M${from.x} ${from.y}V${to.y}`;
    }
    const bend = (from.y + to.y) / 2;
    return `M${from.x} ${from.y}C${from.x} ${bend} ${to.x} ${bend} ${to.x} ${to.y}`;
  }

  #draw(here, pitch) {
    const paths = Object.fromEntries(Object.keys(this.layers).map((name) => [name, ""]));
    for (const [node, { x, y }] of this.#points) {
      if (node.parent) {
        paths[node.step ? "edges" : "untried"] += this.#edge(node);
      }
      if (this.#isJudged(node)) {
        paths[node.step.kind] += `M${x} ${y}h0`;
      }
    }
    for (let node = here; node?.parent; node = node.parent) {
      paths.trail += this.#edge(node);
    }
    for (const [name, path] of Object.entries(paths)) {
      this.layers[name].setAttribute("d", path);
    }
    const dot = clamp(Math.min(pitch.x * 0.7, pitch.y * 0.9), 2.5, 16);
    this.drawing.style.setProperty("--dot", `${dot}px`);
    const point = this.#points.get(here);
    this.ring.setAttribute("r", point ? dot / 2 + 4 : 0);
    this.ring.setAttribute("transform", `translate(${point?.x ?? 0} ${point?.y ?? 0})`);
    const hasRoom = pitch.x >= LABEL_COLUMN && pitch.y >= LABEL_ROW;
    const named = hasRoom ? [...this.#points.keys()].filter((node) => this.#isJudged(node)) : [];
    this.labels.replaceChildren(...named.map((node) => this.#label(node, pitch)));
  }

  /** A leaf's name stands under it, and that of any other node beside it. */
  #label(node, pitch) {
    const { kind, item, value, branches } = node.step;
    const { items, valueName } = this.position.trace;
    const { x, y } = this.#points.get(node);
    let text = items[item]?.name ?? value;
    if (kind === "solution" && !valueName) {
      text = "solution";
    }
    const place = branches > 0 ? { x: x + 17, y, class: "beside" } : { x, y: y + 24 };
    return svg("text", place, shorten(text, Math.floor(pitch.x / 7)));
  }

  #nearest(x, y) {
    const distance = ([, point]) => Math.hypot(point.x - x, point.y - y);
    const reached = [...this.#points].filter(([node]) => node.step);
    return reached.sort((one, other) => distance(one) - distance(other))[0]?.[0];
  }
}

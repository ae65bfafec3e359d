// The matrix. Each column is a chain of two strands, the links down and the links up. They meet at
// each live node, and pass on either side of a hidden one, which stays where it was.

import { between, byId, clamp, ease, hue, Motion, numeral, shorten, svg } from "./dom.js";
import { excerpt } from "./excerpt.js";

/** From one row or column to the next, in pixels. */
const MIN_PITCH = 17;
const EXCERPT_PITCH = { x: 25, y: 22 };
const MAX_PITCH = 58;
const SKETCH_WIDTH = 44;
const LETTER_WIDTH = 7.4;
/** The room under the chains, for the number of live options that are not shown. */
const FOOT = 12;
/** Longer names of items are slanted. */
const MAX_UPRIGHT = 2;
/** The part of an animation during which one row moves. The rows set off one after another. */
const ROW_FRACTION = 0.55;

function longest(names) {
  return names.reduce((most, name) => Math.max(most, [...name].length), 1);
}

export class Matrix {
  #motion = new Motion();
  #rows = [];
  #columns = [];
  #shown = "";

  constructor(stage, position, board) {
    this.stage = stage;
    this.position = position;
    this.board = board;
    const { items, options, live, taken } = position.trace;
    this.whole = {
      options: live,
      items: [...items.keys()].filter((item) => position.sizes[item] || !position.isCovered(item)),
    };
    this.isWholeProblem = taken.length === 0;
    this.longestItem = longest(items.map((item) => item.name));
    this.longestOption = longest([...options.keys()].map((option) => this.#label(option)));
  }

  /** `moved` are the options that have just left the links or come back, in that order. */
  show(moved, milliseconds) {
    const frame = this.#frame();
    const { options, items } = frame.isWhole
      ? this.whole
      : excerpt(this.position, frame.maxRows, frame.maxColumns);
    const key = JSON.stringify([frame, options, items]);
    if (key !== this.#shown) {
      this.#shown = key;
      this.#build(frame, options, items);
    }
    this.#classify();
    this.#animate(moved, milliseconds);
  }

  #label(option) {
    return this.board.shortName?.(option) ?? this.position.trace.options[option].name;
  }

  /** The room for names, and the pitch of the rows and columns in what is left. */
  #frame() {
    const { clientWidth: width, clientHeight: height } = this.stage;
    const optionLetters = Math.min(this.longestOption, Math.floor((width * 0.28) / LETTER_WIDTH));
    const itemLetters = Math.min(this.longestItem, 14);
    const isSlanted = itemLetters > MAX_UPRIGHT;
    const left = optionLetters * LETTER_WIDTH + 20 + (this.board.sketch ? SKETCH_WIDTH : 0);
    const top = isSlanted ? itemLetters * LETTER_WIDTH * 0.75 + 10 : 24;
    const right = isSlanted ? itemLetters * LETTER_WIDTH * 0.3 : 4;
    const roomX = width - left - right;
    const roomY = height - top - FOOT;
    // The heads take a row and a half, and the ends of the chains half a row.
    const fitX = roomX / this.whole.items.length;
    const fitY = roomY / (this.whole.options.length + 2);
    const isWhole = Math.min(fitX, fitY) >= MIN_PITCH;
    const pitchX = isWhole ? Math.min(fitX, fitY * 1.6, MAX_PITCH) : EXCERPT_PITCH.x;
    const pitchY = isWhole ? Math.min(fitY, fitX * 1.6, MAX_PITCH) : EXCERPT_PITCH.y;
    const maxColumns = Math.floor(roomX / pitchX);
    const maxRows = Math.floor(roomY / pitchY) - 2;
    const names = { optionLetters, itemLetters, isSlanted, left, top, right };
    return { ...names, isWhole, pitchX, pitchY, maxColumns, maxRows };
  }

  #build(frame, options, items) {
    const { trace } = this.position;
    const { left, top, pitchX, pitchY } = frame;
    this.frame = frame;
    this.unit = Math.min(pitchX, pitchY);
    this.headY = top + pitchY * 0.5;
    this.endY = top + pitchY * (options.length + 1.6);
    this.#columns = items.map((item, place) => this.#column(item, left + pitchX * (place + 0.5)));
    const columnOf = new Map(this.#columns.map((column) => [column.item, column]));
    const bandWidth = left + pitchX * items.length;
    this.#rows = options.map((option, place) => {
      return this.#row(option, top + pitchY * (place + 1.8), columnOf, bandWidth);
    });
    const width = left + pitchX * (frame.isWhole ? items.length : frame.maxColumns) + frame.right;
    const height = top + pitchY * ((frame.isWhole ? options.length : frame.maxRows) + 2) + FOOT;
    this.stage.replaceChildren(
      svg(
        "svg",
        { width, height, role: "img", "aria-label": "The matrix of items and options" },
        this.#rows.map((row) => row.band),
        this.#columns.map((column) => column.element),
        this.#rows.map((row) => row.element),
      ),
    );
    const part = (shown, all) => `${numeral(shown.length)} of ${numeral(all.length)}`;
    const extent = `${part(items, trace.items)} items, ${part(options, trace.options)} options`;
    byId("matrix-extent").textContent = frame.isWhole && this.isWholeProblem ? "" : extent;
  }

  #column(item, x) {
    const { isSlanted, itemLetters } = this.frame;
    const { name, need } = this.position.trace.items[item];
    const radius = Math.min(this.unit * 0.45, 17);
    const nameY = this.headY - radius - (isSlanted ? 6 : 12);
    const place = `translate(${x} ${nameY}) rotate(${isSlanted ? -60 : 0})`;
    const chain = svg("path", { class: "chain" });
    const size = svg("text", { class: "size", x, y: this.headY });
    const unseen = svg("text", { class: "unseen", x, y: this.endY + FOOT + 2 });
    const element = svg(
      "g",
      {},
      svg("title", {}, name),
      unseen,
      chain,
      svg("circle", { class: need ? "head" : "head optional", cx: x, cy: this.headY, r: radius }),
      size,
      svg(
        "text",
        { class: isSlanted ? "name slanted" : "name", transform: place },
        shorten(name, itemLetters),
      ),
    );
    return { item, x, radius, element, chain, size, unseen, rows: [] };
  }

  #row(option, y, columnOf, width) {
    const { left, pitchY, optionLetters } = this.frame;
    const { name, items, colors } = this.position.trace.options[option];
    const row = { option, y, nodes: [], liveness: 1 };
    const xs = [];
    for (const [entry, item] of items.entries()) {
      const column = columnOf.get(item);
      if (column) {
        const tint = colors[entry] === null ? "" : `colored ${hue(colors[entry])}`;
        row.nodes.push(svg("circle", { class: `node ${tint}`, cx: column.x, cy: y }));
        column.rows.push(row);
        xs.push(column.x);
      }
    }
    const height = pitchY * 0.86;
    const sketchBox = {
      x: left - SKETCH_WIDTH - 2,
      y: y - height / 2,
      width: SKETCH_WIDTH,
      height,
    };
    const title = svg("title", {}, name);
    row.band = svg("rect", { y: y - height / 2, width, height, rx: 7 }, title);
    row.band.addEventListener("mouseenter", () => this.board.show(option));
    row.band.addEventListener("mouseleave", () => this.board.show());
    row.element = svg(
      "g",
      {},
      svg("text", { class: "name", x: 8, y }, shorten(this.#label(option), optionLetters)),
      this.board.sketch?.(option, sketchBox) ?? [],
      svg("path", { class: "bar", d: `M${Math.min(...xs, width)} ${y}H${Math.max(...xs, left)}` }),
      row.nodes,
    );
    return row;
  }

  #classify() {
    const { step, sizes, isLive } = this.position;
    for (const { item, element, size, unseen, radius, rows } of this.#columns) {
      const more = sizes[item] - rows.filter((row) => isLive[row.option]).length;
      unseen.textContent = more > 0 ? `+${more}` : "";
      const isClosed = this.position.isCovered(item) && sizes[item] === 0;
      const focus = step?.kind === "dead-end" ? "starved" : "chosen";
      const state = isClosed ? "covered" : "open";
      element.setAttribute("class", `column ${item === step?.item ? focus : state}`);
      size.textContent = isClosed ? "✓" : sizes[item];
      size.setAttribute("font-size", radius * Math.min(1.1, 2.8 / (size.textContent.length + 0.7)));
    }
    for (const { option, element, band } of this.#rows) {
      const state = this.#stateOf(option);
      element.setAttribute("class", `row ${state}`);
      band.setAttribute("class", `band ${state}`);
    }
  }

  #stateOf(option) {
    const { step, isLive, taken, offered } = this.position;
    if (taken.includes(option)) {
      return "taken";
    }
    if (!isLive[option]) {
      return step?.leaving.includes(option) ? "hidden lost" : "hidden";
    }
    if (step?.returning.includes(option)) {
      return "live back";
    }
    return offered.includes(option) ? "offered" : "live";
  }

  #animate(moved, milliseconds) {
    const shown = new Set(this.#rows.map((row) => row.option));
    const order = moved.filter((option) => shown.has(option));
    const lastTurn = Math.max(order.length - 1, 1);
    this.#motion.run(order.length > 0 ? milliseconds : 0, (fraction) => {
      for (const row of this.#rows) {
        const turn = order.indexOf(row.option);
        const delay = ((1 - ROW_FRACTION) * turn) / lastTurn;
        const done = turn < 0 ? 1 : ease(clamp((fraction - delay) / ROW_FRACTION, 0, 1));
        row.liveness = this.position.isLive[row.option] ? done : 1 - done;
      }
      this.#draw();
    });
  }

  #draw() {
    for (const row of this.#rows) {
      for (const node of row.nodes) {
        node.setAttribute("r", this.unit * between(0.1, 0.2, row.liveness));
      }
    }
    for (const column of this.#columns) {
      column.chain.setAttribute("d", this.#strand(column, -1) + this.#strand(column, 1));
    }
  }

  /** One side of a chain, from its head to the bottom, where the two sides join into a ring. */
  #strand({ x, rows }, side) {
    const bow = side * this.unit * 0.2;
    const reach = this.frame.pitchY / 2;
    let path = `M${x} ${this.headY}h${bow}`;
    for (const { y, liveness } of rows) {
      const waist = x + bow * (1 - liveness);
      path += `V${y - reach}C${x + bow} ${y - reach / 2} ${waist} ${y - reach / 2} ${waist} ${y}`;
      path += `S${x + bow} ${y + reach / 2} ${x + bow} ${y + reach}`;
    }
    const radius = Math.abs(bow);
    const sweep = side > 0 ? 1 : 0;
    return `${path}V${this.endY}A${radius} ${radius} 0 0 ${sweep} ${x} ${this.endY + radius}`;
  }
}

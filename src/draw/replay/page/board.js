// The puzzle as it fills up: a sudoku, a tiling, or the items and options of a plain problem.
// Each board has `show(pointed)`, where `pointed` is an option under the mouse, if there is one.
// A board whose options are easier to see than to name also has `shortName` and `sketch`.

import { byId, html, hue, numeral, shorten, svg } from "./dom.js";

/** The side of a sudoku's cell. */
const CELL = 60;
/** The room for the numbers of its rows and columns. */
const RULER = 24;
/** Up to this many items are shown large. */
const FEW_CHIPS = 24;
/** A sketch shows this much of a tiling at least, so that most pieces have the same scale. */
const MIN_SKETCHED = 170;
const MAX_CHIPS = 120;
const MAX_LISTED = 12;

/** The class that marks the item of a step. */
function focusClass(step) {
  return step.kind === "dead-end" ? "focus starved" : "focus";
}

class GridBoard {
  constructor(stage, position) {
    this.position = position;
    this.grid = position.trace.board;
    const { side, tints, scale } = this.grid;
    const end = side * CELL;
    const extent = RULER + end + 3;
    const patches = tints.flatMap((tint, cell) => (tint ? this.#square(cell, { fill: tint }) : []));
    this.focus = svg("g", {});
    this.digits = svg("g", {});
    stage.append(
      svg(
        "svg",
        { class: "grid", viewBox: `${-RULER} ${-RULER} ${extent} ${extent}`, role: "img" },
        svg("title", {}, "The grid, with the digits that are still possible"),
        svg("g", { class: "tints" }, patches),
        svg("g", { class: "ruler" }, this.#rulers()),
        this.focus,
        svg("path", { class: "rule", d: this.#walls((cell) => cell) }),
        svg("path", { class: "wall", d: this.#walls((cell) => this.grid.regions[cell]) }),
        svg("rect", { class: "wall", width: end, height: end, rx: 4 }),
        this.digits,
      ),
    );
    const note = byId("board-note");
    note.append("The small digits are the live options. Each cell is an item (r1c2 is in row 1, ");
    note.append("column 2), and so is each digit of each row, column and box.");
    if (scale.length > 0) {
      const swatch = ([weight, tint]) =>
        html("span", { style: `background: ${tint}` }, `×${weight}`);
      note.append(html("span", { class: "scale" }, "A digit scores", scale.map(swatch)));
    }
  }

  show(pointed) {
    const { step, trace, isLive, taken } = this.position;
    const marked = new Map([
      ...this.position.offered.map((option) => [option, "offered"]),
      ...(step?.hidden ?? []).map((option) => [option, "lost"]),
      ...(step?.returning ?? []).map((option) => [option, "back"]),
      [pointed, "offered"],
    ]);
    const clues = this.grid.clues.flatMap((digit, cell) =>
      digit ? this.#digit(cell, digit, "clue") : [],
    );
    const found = taken.slice(trace.taken.length).map((option) => {
      const [cell, digit] = this.grid.placements[option];
      return this.#digit(cell, digit, option === step?.option ? "found latest" : "found");
    });
    const filled = new Set(taken.map((option) => this.grid.placements[option][0]));
    const marks = trace.live
      .filter((option) => isLive[option] || marked.get(option) === "lost")
      .filter((option) => !filled.has(this.grid.placements[option][0]))
      .map((option) => this.#mark(option, marked.get(option)));
    this.digits.replaceChildren(svg("g", {}, marks, clues, found));
    this.focus.replaceChildren(...this.#focusSquares(step));
  }

  #focusSquares(step) {
    if (step?.item !== undefined) {
      const cells = this.grid.itemCells[step.item];
      return cells.map((cell) => this.#square(cell, { class: focusClass(step) }));
    }
    if (step?.option !== undefined) {
      const [cell] = this.grid.placements[step.option];
      return [this.#square(cell, { class: `focus ${step.kind}` })];
    }
    return [];
  }

  #rulers() {
    return [...Array(this.grid.side).keys()].flatMap((line) => {
      const along = (line + 0.5) * CELL;
      return [
        svg("text", { x: along, y: -RULER * 0.6 }, line + 1),
        svg("text", { x: -RULER * 0.6, y: along }, line + 1),
      ];
    });
  }

  #corner(cell) {
    return { x: (cell % this.grid.side) * CELL, y: Math.floor(cell / this.grid.side) * CELL };
  }

  #square(cell, attributes) {
    return svg("rect", { ...this.#corner(cell), width: CELL, height: CELL, ...attributes });
  }

  #digit(cell, digit, kind) {
    const { x, y } = this.#corner(cell);
    const place = { x: x + CELL / 2, y: y + CELL / 2 };
    return svg("text", { ...place, class: `digit ${kind}` }, this.grid.symbols[digit - 1]);
  }

  /** A pencil mark, in its digit's own corner of the cell. */
  #mark(option, kind) {
    const [cell, digit] = this.grid.placements[option];
    const corner = this.#corner(cell);
    const columns = Math.ceil(Math.sqrt(this.grid.side));
    const pitch = (CELL - 6) / columns;
    const x = corner.x + 3 + pitch * (((digit - 1) % columns) + 0.5);
    const y = corner.y + 3 + pitch * (Math.floor((digit - 1) / columns) + 0.5);
    const size = Math.min(pitch * 0.84, 17);
    const text = svg("text", { x, y, "font-size": size }, this.grid.symbols[digit - 1]);
    const disc = kind ? svg("circle", { cx: x, cy: y, r: size * 0.64 }) : [];
    return svg("g", { class: `mark ${kind ?? ""}` }, disc, text);
  }

  /** The path between the neighbouring cells that are in different parts. */
  #walls(partOf) {
    const { side } = this.grid;
    let path = "";
    for (let cell = 0; cell < side * side; cell += 1) {
      const { x, y } = this.#corner(cell);
      if (x > 0 && partOf(cell - 1) !== partOf(cell)) {
        path += `M${x} ${y}v${CELL}`;
      }
      if (y > 0 && partOf(cell - side) !== partOf(cell)) {
        path += `M${x} ${y}h${CELL}`;
      }
    }
    return path;
  }
}

class TilingBoard {
  constructor(stage, position) {
    this.position = position;
    this.tiling = position.trace.board;
    const { width, height, corners, itemCells, fixed } = this.tiling;
    this.pieces = svg("g", {});
    this.tray = html("div", { class: "chips" });
    this.otherItems = [...itemCells.keys()].filter((item) => itemCells[item] === null);
    const drawing = svg(
      "svg",
      { class: "tiling", viewBox: `-3 -3 ${width + 6} ${height + 6}`, role: "img" },
      svg("title", {}, "The board, with the pieces placed so far"),
      svg("path", { class: "cells", d: this.#area([...corners.keys()]) }),
      fixed.map((placement) => this.#piece(placement, "fixed")),
      this.pieces,
    );
    stage.append(drawing, this.tray);
    byId("board-note").append(
      "Each cell is an item, and so is each piece that must be counted. An option is one way to ",
      "lay one piece. Shading shows where the options on offer would lie.",
      this.tiling.layers > 1 ? " The layers stand side by side." : "",
    );
  }

  shortName(option) {
    return this.tiling.placements[option].name ?? "empty";
  }

  /** The shape of an option's piece, fitted into a box with `x`, `y`, `width` and `height`. */
  sketch(option, box) {
    const { cells } = this.tiling.placements[option];
    const corners = cells.flatMap((cell) => this.tiling.corners[cell]);
    if (corners.length === 0) {
      return [];
    }
    const span = (axis) => {
      const values = corners.map((corner) => corner[axis]);
      const least = values.reduce((one, other) => Math.min(one, other));
      const most = values.reduce((one, other) => Math.max(one, other));
      const size = Math.max(most - least, MIN_SKETCHED);
      return { start: (least + most - size) / 2, size };
    };
    const across = span(0);
    const down = span(1);
    const viewBox = [across.start, down.start, across.size, down.size].join(" ");
    return svg("svg", { ...box, viewBox, class: "sketch" }, svg("path", { d: this.#area(cells) }));
  }

  show(pointed) {
    const { step, taken } = this.position;
    const { placements, itemCells } = this.tiling;
    const shapes = taken.map((option) => {
      const isLatest = option === step?.option;
      return this.#piece(placements[option], isLatest ? "latest" : "");
    });
    const reach = new Set(this.position.offered.flatMap((option) => placements[option].cells));
    shapes.push(svg("path", { class: "reach", d: this.#area([...reach]) }));
    const cell = itemCells[step?.item] ?? null;
    if (cell !== null) {
      shapes.push(svg("path", { class: focusClass(step), d: this.#area([cell]) }));
    }
    const outlined = pointed ?? (step?.kind === "undo" ? step.option : undefined);
    if (outlined !== undefined) {
      shapes.push(svg("path", { class: "trial", d: this.#outline(placements[outlined].cells) }));
    }
    this.pieces.replaceChildren(svg("g", {}, shapes));
    const hueOf = (option) => hue(placements[option].piece ?? 0);
    this.tray.replaceChildren(...chips(this.position, this.otherItems, hueOf));
  }

  #piece({ piece, name, cells }, kind) {
    if (piece === null) {
      return svg("path", { class: "vacant", d: this.#area(cells) });
    }
    const [x, y] = this.#middle(cells);
    return svg(
      "g",
      { class: `piece ${hue(piece)} ${kind}` },
      svg("path", { class: "body", d: this.#area(cells) }),
      svg("path", { class: "rim", d: this.#outline(cells) }),
      svg("text", { x, y }, shorten(name, 4)),
    );
  }

  #area(cells) {
    return cells.map((cell) => `M${this.tiling.corners[cell].join("L")}z`).join("");
  }

  /** The sides that only one of the cells has. */
  #outline(cells) {
    const sides = new Set();
    for (const corners of cells.map((cell) => this.tiling.corners[cell])) {
      for (const [index, corner] of corners.entries()) {
        const side = `M${[String(corner), String(corners.at(index - 1))].sort().join("L")}`;
        if (!sides.delete(side)) {
          sides.add(side);
        }
      }
    }
    return [...sides].join("");
  }

  /** The centre of the cell that is nearest to all the others. */
  #middle(cells) {
    const centres = cells.map((cell) => this.tiling.centres[cell]);
    const mean = (axis) => centres.reduce((sum, centre) => sum + centre[axis], 0) / cells.length;
    const meanX = mean(0);
    const meanY = mean(1);
    const distance = ([x, y]) => Math.hypot(x - meanX, y - meanY);
    return centres.reduce((best, centre) => (distance(centre) < distance(best) ? centre : best));
  }
}

class PlainBoard {
  constructor(stage, position) {
    this.position = position;
    this.stage = stage;
    stage.classList.add("plain");
    stage.classList.toggle("few", position.trace.items.length <= FEW_CHIPS);
    byId("board-title").textContent = "The cover so far";
    byId("board-note").append("An item has the colour of the option that covers it.");
    if (position.trace.items.some((item) => item.need === 0)) {
      byId("board-note").append(" One with a dashed edge may stay uncovered.");
    }
  }

  show() {
    const { trace, taken } = this.position;
    const items = [...trace.items.keys()];
    const needed = items.filter((item) => trace.items[item].need > 0);
    const covered = needed.filter((item) => this.position.isCovered(item));
    const hueOf = (option) => hue(taken.indexOf(option));
    const latest = taken.slice(-MAX_LISTED).reverse();
    const listed = latest.map((option) => {
      return html("li", { class: hueOf(option) }, shorten(trace.options[option].name, 80));
    });
    if (taken.length > MAX_LISTED) {
      listed.push(html("li", {}, `${numeral(taken.length - MAX_LISTED)} before these`));
    }
    const progress = `${numeral(covered.length)} of ${numeral(needed.length)} covered`;
    this.stage.replaceChildren(
      html("h3", {}, "Items ", html("small", {}, progress)),
      html("div", { class: "chips" }, chips(this.position, items, hueOf)),
      html("h3", {}, "Options taken ", html("small", {}, "the latest first")),
      html("ul", { class: "taken-options" }, taken.length ? listed : html("li", {}, "none")),
    );
  }
}

/** A label for each item, in the hue of the last option that covers it. */
function chips(position, items, hueOf) {
  const { step, trace, takers } = position;
  const labels = items.slice(0, MAX_CHIPS).map((item) => {
    const { name, need, room } = trace.items[item];
    const classes = [
      "chip",
      need === 0 ? "optional" : "",
      position.isCovered(item) ? `covered ${hueOf(takers[item].at(-1))}` : "",
      item === step?.item ? focusClass(step) : "",
    ];
    const bounds = need === room ? need : `${need}–${room}`;
    const count = room > 1 ? html("small", {}, ` ${takers[item].length} of ${bounds}`) : [];
    return html("span", { class: classes.join(" ") }, shorten(name, 24), count);
  });
  if (items.length > MAX_CHIPS) {
    labels.push(html("small", {}, `and ${numeral(items.length - MAX_CHIPS)} more`));
  }
  return labels;
}

export function makeBoard(stage, position) {
  const Board = { grid: GridBoard, tiling: TilingBoard }[position.trace.board?.kind] ?? PlainBoard;
  return new Board(stage, position);
}

// The state of the links after any number of steps. Nothing is searched here: the trace says which
// options leave the links, and they come back when the option that hid them is undone.

const NODE_KINDS = new Set(["choice", "forced", "dead-end", "solution", "prune"]);

/**
 * Makes the tree of a trace, and gives each step:
 * - `node`, where the search stands after it;
 * - `leaving` and `returning`, the options that it takes out of the links and puts back;
 * - `take`, the step that takes the option that it is about, if there is one.
 */
function annotate(steps) {
  const nodes = [];
  const open = [];
  for (const [index, step] of steps.entries()) {
    Object.assign(step, { index, node: nodes[step.parent], leaving: [], returning: [] });
    if (step.kind === "take") {
      step.leaving = [step.option, ...step.hidden];
      step.take = step;
      open.push({ take: step, gone: [...step.leaving] });
    } else if (step.kind === "hide") {
      step.leaving = [step.option];
      open.at(-1)?.gone.push(step.option);
    } else if (step.kind === "undo") {
      const { take, gone } = open.pop();
      step.returning = gone.reverse();
      step.take = take;
    } else {
      const parent = step.node;
      const depth = parent ? parent.depth + 1 : 0;
      step.node = { step, parent, depth, children: [] };
      step.take = step.branches > 0 ? steps[index + 1] : open.at(-1)?.take;
      parent?.children.push(step.node);
      nodes.push(step.node);
    }
  }
  return nodes;
}

export function isNode(step) {
  return NODE_KINDS.has(step.kind);
}

export class Position {
  constructor(trace) {
    this.trace = trace;
    this.nodes = annotate(trace.steps);
    /** How many steps have been taken. */
    this.at = 0;
    this.taken = [];
    this.isLive = trace.options.map(() => false);
    /** For each item: its live options, its taken ones, and all that were live at the start. */
    this.sizes = trace.items.map(() => 0);
    this.takers = trace.items.map(() => []);
    this.optionsOf = trace.items.map(() => []);
    this.#setLive(trace.live, true);
    for (const option of trace.live) {
      for (const item of this.itemsOf(option)) {
        this.optionsOf[item].push(option);
      }
    }
    for (const option of trace.taken) {
      this.#take(option);
    }
  }

  /** The last step taken. There is none at the start. */
  get step() {
    return this.trace.steps[this.at - 1];
  }

  /** The options among which the last step chooses. */
  get offered() {
    return this.step?.options ?? [];
  }

  itemsOf(option) {
    return this.trace.options[option].items;
  }

  isCovered(item) {
    const count = this.takers[item].length;
    return count > 0 && count >= this.trace.items[item].need;
  }

  seek(at) {
    while (this.at < at) {
      this.at += 1;
      this.#apply(this.step, true);
    }
    while (this.at > at) {
      this.#apply(this.step, false);
      this.at -= 1;
    }
  }

  #apply(step, isForward) {
    this.#setLive(step.leaving, !isForward);
    this.#setLive(step.returning, isForward);
    if (step.kind === (isForward ? "take" : "undo")) {
      this.#take(step.option);
    } else if (step.kind === (isForward ? "undo" : "take")) {
      for (const item of this.itemsOf(this.taken.pop())) {
        this.takers[item].pop();
      }
    }
  }

  #take(option) {
    this.taken.push(option);
    for (const item of this.itemsOf(option)) {
      this.takers[item].push(option);
    }
  }

  #setLive(options, isLive) {
    for (const option of options) {
      this.isLive[option] = isLive;
      for (const item of this.itemsOf(option)) {
        this.sizes[item] += isLive ? 1 : -1;
      }
    }
  }
}

// Which rows and columns of a large matrix to show.
//
// An excerpt is about one option. It stays the same while the option is offered, taken and undone,
// so that the rows can be seen to go and come back.

/** The part of the rows that the item's own options may fill, and that with their rivals. */
const OFFERED_FRACTION = 0.4;
const HIDDEN_FRACTION = 0.7;

function addUpTo(set, limit, candidates) {
  for (const candidate of candidates) {
    if (set.size >= limit) {
      return;
    }
    set.add(candidate);
  }
}

function ascending(set) {
  return [...set].sort((one, other) => one - other);
}

/** The items that are in the most of these options come first. */
function commonestItems(position, options) {
  const counts = new Map();
  for (const item of [...options].flatMap((option) => position.itemsOf(option))) {
    counts.set(item, (counts.get(item) ?? 0) + 1);
  }
  return [...counts.keys()].sort((one, other) => counts.get(other) - counts.get(one));
}

/** The first of each list, then the second of each, and so on. */
function* inTurn(lists, rounds) {
  for (let round = 0; round < rounds; round += 1) {
    yield* lists.filter((list) => round < list.length).map((list) => list[round]);
  }
}

/** The options and items in play, no more than `maxRows` and `maxColumns`. */
export function excerpt(position, maxRows, maxColumns) {
  const { steps } = position.trace;
  const step = position.step ?? steps[0];
  if (!step) {
    return { options: [], items: [] };
  }
  const { take } = step;
  const choice = (take ?? step).node.step;
  const hidden = take?.hidden ?? [];
  const options = new Set(take ? [take.option] : []);
  const items = new Set(choice.item === undefined ? [] : [choice.item]);
  if (step.kind === "hide") {
    options.add(step.option);
  }
  addUpTo(options, maxRows * OFFERED_FRACTION, choice.options ?? []);

  // The item that comes next shows why it does, above all if it is left with nothing.
  const nextItem = step.kind === "dead-end" ? step.item : steps[take?.index + 1]?.item;
  if (nextItem !== undefined) {
    items.add(nextItem);
    const losses = hidden.filter((option) => position.itemsOf(option).includes(nextItem));
    addUpTo(options, maxRows * HIDDEN_FRACTION, losses);
  }
  addUpTo(options, maxRows * HIDDEN_FRACTION, hidden);
  addUpTo(items, maxColumns, take ? position.itemsOf(take.option) : []);
  addUpTo(items, maxColumns, commonestItems(position, options));

  // Options that stay are what the links close up between.
  const leaving = new Set(take?.leaving);
  const stays = (option) => position.isLive[option] && !leaving.has(option);
  const bystanders = [...items].map((item) => position.optionsOf[item].filter(stays));
  addUpTo(options, maxRows, inTurn(bystanders, maxRows));
  addUpTo(options, maxRows, [...(choice.options ?? []), ...hidden]);

  // What room is left goes to options that were hidden earlier.
  const ofItems = [...items].map((item) => position.optionsOf[item]);
  addUpTo(options, maxRows, inTurn(ofItems, maxRows));
  addUpTo(items, maxColumns, commonestItems(position, options));
  return { options: ascending(options), items: ascending(items) };
}

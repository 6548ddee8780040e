// Boxes on a drawing, as [left, top, right, bottom], and which of them to show.

export const area = ([left, top, right, bottom]) =>
  Math.max(0, right - left) * Math.max(0, bottom - top);

/** Whether two boxes are round one symbol: they share half of their union. */
export function isSame(a, b) {
  const shared = area(a.map((edge, i) => (i < 2 ? Math.max : Math.min)(edge, b[i])));
  return 2 * shared > area(a) + area(b) - shared;
}

export const itemAt = (items, box) => items.find((item) => isSame(item.box, box));

/** Whether an item is a find that waits for a verdict. */
export const isOpen = (item) => ["found", "maybe"].includes(item?.state);

/** Whether an item is among the results. */
export const counts = ({ state }) => ["taught", "found"].includes(state);

/** The open finds, with those first that are nearest to an even chance. */
export const leastSure = (items) =>
  items.filter(isOpen).sort((a, b) => Math.abs(a.confidence - 0.5) - Math.abs(b.confidence - 0.5));

/**
 * One item for each symbol, with a `state`. Finds take seconds to follow the marks, so a verdict,
 * even one that is still `saving`, hides the find that it is about.
 */
export function itemsOf(marks, finds, saving) {
  const held = Object.entries(marks).flatMap(([state, some]) => some.map((it) => ({ ...it, state })));
  const said = [...saving, ...held.filter(({ box }) => !itemAt(saving, box))];
  const { taught = [], rejected = [] } = Object.groupBy(said, ({ state }) => state);
  const isSettled = ({ box, label }) =>
    itemAt([...taught, ...rejected.filter((it) => it.label === label)], box);
  const open = finds.symbols
    .filter((find) => find.confidence < 1 && !isSettled(find))
    .map((find) => ({ ...find, state: find.likely ? "found" : "maybe" }));
  const standing = [...taught, ...open];
  return [...standing, ...rejected.filter(({ box }) => !itemAt(standing, box))];
}

/** For each line, the items that it joins. */
export function linesOf(finds, items) {
  const results = items.filter(counts);
  const ends = finds.symbols.map(({ box }) => itemAt(results, box));
  return finds.lines.map((line) => line.flatMap((i) => ends[i] ?? [])).filter((it) => it.length > 1);
}

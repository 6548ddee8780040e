// What is said beside a drawing: about the chosen box, or about them all.
import { button, count, h, hint, naturally, percent, svg } from "../dom.js";
import { change } from "../history.js";
import { counts, isOpen } from "./boxes.js";
import { key } from "./common.js";

const INK = { symbol: "the symbol", missing: "missing", ignored: "ignored" };

/** `naming` is the form that teaches the box. The last parameter holds what the buttons do. */
export function boxCard(drawing, item, neighbours, naming, { accept, reject, next, cancel }) {
  const { id, label, state, confidence, reason } = item;
  const remove = () => change(`Removed a box of “${label}”`, "remove", { ids: [id] });
  const withdraw = () => change("Took back a rejection", "drawings/withdraw", { ids: [id] });
  const verdicts = [
    button("Accept", accept, "primary"), button("Reject", reject), button("Next", next, "repeats"),
  ];
  const [title, words, actions] = {
    new: ["What is this?", "Name it, and its likes are found.", button("Cancel", cancel)],
    found: [label, `Found, ${percent(confidence)} sure.`, verdicts],
    maybe: [label, `Maybe: ${percent(confidence)} sure. It counts only if you accept it.`, verdicts],
    taught: [label, "You taught this one.", id && button("Remove", remove)],
    rejected: [`Not “${label}”`, "You rejected this one.", id && button("Take it back", withdraw)],
  }[state];
  const buttons = h("div.row.verdicts", {}, actions);
  const joined = byLabel(neighbours).map(([name, some]) => `${some.length} “${name}”`).join(", ");
  return [
    h("div.row.subject", {},
      closeUp(drawing, item), h("div.grow", {}, h("h2", {}, title), hint(words))),
    state === "new" ? [naming, buttons] : [buttons, naming],
    joined && hint(`Joined to ${joined}.`),
    reason && h("details", {}, h("summary", {}, "Why"), hint(reason), key(INK)),
    isOpen(item) && h("p.hint.keys", {}, "Keys: A accepts, R rejects, N is next."),
  ];
}

export function adviceCard(items, onreview) {
  const open = items.filter(isOpen).length;
  if (!open) {
    return [
      h("h2", {}, items.length ? "Nothing to review" : "Box a symbol"),
      hint("Drag a box round a symbol and name it. About five of each is enough."),
    ];
  }
  return [
    h("h2", {}, `${count(open, "find")} to review`),
    h("div.row", {}, button("Review the least sure", onreview, "primary")),
    hint("Accept or reject a few: either one teaches. Drag a box round anything that was missed."),
  ];
}

export function tally(items) {
  const columns = ["taught", "found"];
  const rows = byLabel(items.filter(counts)).map(([label, some]) =>
    h("tr", {}, h("td", {}, label), columns.map((column) =>
      h("td.number", {}, String(some.filter(({ state }) => state === column).length)))));
  return rows.length > 0 && h("table.tally", {},
    h("tr.hint", {}, h("td"), columns.map((column) => h("th", {}, column))), rows);
}

const byLabel = (items) =>
  [...Map.groupBy(items, ({ label }) => label)].sort(([a], [b]) => naturally(a, b));

/** The drawing round a box, under any `ink` that a find accounts for. */
function closeUp({ id, width, height }, { box: [left, top, right, bottom], ink = {} }) {
  const side = 1.25 * Math.max(right - left, bottom - top);
  const viewBox = `${(left + right - side) / 2} ${(top + bottom - side) / 2} ${side} ${side}`;
  return svg("svg.closeup", { viewBox, "aria-hidden": true },
    svg("image", { href: `api/drawings/${id}.png`, width, height }),
    Object.entries(ink).map(([kind, d]) => svg(`path.${kind}`, { d })));
}

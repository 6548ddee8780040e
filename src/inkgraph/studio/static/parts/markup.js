// One drawing being marked up: its boxes, what is found in it, and the verdict on each.
import { api, coalesced } from "../api.js";
import { button, count, fill, form, h, hint, labelInput, naturally, percent, svg } from "../dom.js";
import { change } from "../history.js";
import { board, isSame } from "./board.js";
import { key } from "./common.js";

const PAUSE_MS = 500; // learning takes seconds, so verdicts that come quickly are learned together
const ENOUGH = 5; // boxes of each symbol
const KEY = { taught: "taught", found: "found", maybe: "maybe", rejected: "rejected", joined: "joined" };
const INK = { symbol: "the symbol", missing: "missing", ignored: "ignored" };

const isOpen = (item) => ["found", "maybe"].includes(item?.state);

export function markup(drawing) {
  const path = `drawings/${drawing.id}`;
  const sheet = board(drawing, (box) => choose({ box, label: "", state: "new" }), choose);
  const panel = h("div.card.stack.panel", { tabindex: -1 });
  const [tally, status] = [h("div.stack"), h("p.hint", { role: "status" })];
  const name = labelInput("Name of the boxed symbol", "Name it");
  const saving = new Set(); // verdicts that the server's marks may not hold yet
  let [marks, finds] = [{ taught: [], rejected: [] }, { symbols: [], lines: [] }];
  let [chosen, lastName, timer] = [null, ""];

  /** Every box to show, each with a `state`. A verdict hides the find that it is about at once. */
  function items() {
    const held = ["taught", "rejected"].flatMap((state) => marks[state].map((it) => ({ ...it, state })));
    const said = [...saving, ...held.filter((it) => ![...saving].some(({ box }) => isSame(box, it.box)))];
    const settles = (find) => ({ box, label, state }) =>
      isSame(box, find.box) && (state === "taught" || label === find.label);
    const open = finds.symbols.filter((find) => find.confidence < 1 && !said.some(settles(find)));
    const standing = [...said.filter(({ state }) => state === "taught"),
      ...open.map((find) => ({ ...find, state: find.likely ? "found" : "maybe" }))];
    const alone = ({ box, state }) => state === "rejected" && !standing.some((it) => isSame(it.box, box));
    return [...standing, ...said.filter(alone)];
  }

  const leastSure = (all) =>
    all.filter(isOpen).sort((a, b) => Math.abs(a.confidence - 0.5) - Math.abs(b.confidence - 0.5));

  function show() {
    const [all, before] = [items(), chosen];
    const isBeingNamed = chosen?.state === "new";
    if (chosen && !isBeingNamed) chosen = all.find(({ box }) => isSame(box, before.box)) ?? null;
    const stands = (box) => all.some((it) => it.state !== "rejected" && isSame(it.box, box));
    const lines = finds.lines
      .map((ends) => ends.map((i) => finds.symbols[i].box).filter(stands))
      .filter((ends) => ends.length > 1);
    sheet.show(isBeingNamed ? [...all, chosen] : all, lines, chosen);
    fill(tally, counts(all));
    const about = JSON.stringify([chosen ?? [all.length, leastSure(all).length], chosen && joined(all, lines)]);
    if (about === panel.dataset.about) return; // or the field would lose its focus
    const focused = panel.contains(document.activeElement) && document.activeElement;
    panel.dataset.about = about;
    fill(panel, chosen ? details(chosen, joined(all, lines)) : advice(all));
    if (focused) (focused.isConnected ? focused : panel).focus({ preventScroll: true });
  }

  const joined = (all, lines) => lines
    .filter((ends) => ends.some((box) => isSame(box, chosen.box)))
    .flat()
    .filter((box) => !isSame(box, chosen.box))
    .map((box) => all.find((it) => isSame(it.box, box)).label);

  function choose(item) {
    chosen = item;
    const isNew = item?.state === "new";
    [name.value, name.placeholder] = isNew ? [lastName, "Name it"] : ["", "Another name…"];
    show();
    sheet.reveal();
    if (isNew) name.select();
    (isNew ? name : panel).focus({ preventScroll: true });
  }

  /** Save a verdict on the chosen box, and go on without waiting for it. */
  async function say(text, state, label, instead_of) {
    const [{ box }, verdict] = [chosen, { box: chosen.box, label, state }];
    saving.add(verdict);
    choose(isOpen(chosen) ? (leastSure(items())[0] ?? null) : null);
    try {
      await change(text, `${path}/${state === "taught" ? "teach" : "reject"}`, { box, label, instead_of });
      await readMarks();
    } finally {
      saving.delete(verdict);
      show();
    }
  }

  const accept = () => void say(`Accepted “${chosen.label}”`, "taught", chosen.label);
  const reject = () => void say(`Rejected “${chosen.label}”`, "rejected", chosen.label);

  function teach() {
    lastName = name.value;
    return say(`Taught “${lastName}”`, "taught", lastName, isOpen(chosen) ? chosen.label : undefined);
  }

  function skip() {
    const open = leastSure(items());
    choose(open[(open.findIndex(({ box }) => chosen && isSame(box, chosen.box)) + 1) % open.length] ?? null);
  }

  function details(item, neighbours) {
    const { id, label, state, confidence, reason, ink } = item;
    const naming = form(teach, name, h(state === "new" ? "button.primary" : "button", {}, "Teach"));
    const verdicts =
      [button("Accept", accept, "primary"), button("Reject", reject), button("Next", skip, "repeats")];
    const [title, words, ...actions] = {
      new: ["What is this?", "Name it, and its likes are found.", button("Cancel", () => choose(null))],
      found: [label, `Found, ${percent(confidence)} sure.`, verdicts],
      maybe: [`${label}?`, `Only ${percent(confidence)} sure, so it counts only if you accept it.`, verdicts],
      taught: [label, "You taught this one.",
        id && button("Remove", () => change(`Removed a box of “${label}”`, "remove", { ids: [id] }))],
      rejected: [`Not “${label}”`, "You rejected this one.",
        id && button("Take it back", () => change("Took back a rejection", "drawings/withdraw", { ids: [id] }))],
    }[state];
    const buttons = h("div.row.verdicts", {}, actions);
    return [
      h("div.row.subject", {}, cutting(drawing, item.box, ink), h("div.grow", {},
        h("h2", {}, title), hint(words),
        neighbours.length > 0 && hint(`Joined to ${neighbours.map((each) => `“${each}”`).join(", ")}.`))),
      state === "new" ? [naming, buttons] : [buttons, naming],
      reason && h("details", {}, h("summary", {}, "Why"), hint(reason), key(INK)),
      isOpen(item) && h("p.hint.keys", {}, "Keys: A accepts, R rejects, N goes to the next."),
    ];
  }

  function advice(all) {
    const open = leastSure(all).length;
    const boxing = `Drag a box round a symbol and name it. About ${ENOUGH} of each is enough.`;
    if (!open) return [h("h2", {}, all.length ? "Nothing to review" : "Box a symbol"), hint(boxing)];
    return [
      h("h2", {}, `${count(open, "find")} to review`),
      h("div.row", {}, button("Review the least sure", skip, "primary")),
      hint("Accept or reject a few: either one teaches. Drag a box round anything that was missed."),
    ];
  }

  const readMarks = coalesced(async () => {
    marks = await api(`${path}/marks`);
    show();
  });

  const search = coalesced(async () => {
    if (!element.isConnected) return;
    const mine = timer;
    try {
      finds = await api(`${path}/found`, undefined, { quiet: true });
      if (mine === timer) fill(status, `${count(finds.lines.length, "connection")}.`);
    } catch (error) {
      fill(status, `Nothing can be found: ${error.message}`);
    }
    show();
  });

  function refresh() {
    fill(status, h("span.looking", {}, "Looking for the rest…"));
    const wait = timer ? PAUSE_MS : 0;
    clearTimeout(timer);
    timer = setTimeout(search, wait);
    return readMarks();
  }

  function onkeydown(event) {
    if (event.key === "Escape") return choose(null);
    if (event.target === name || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (isOpen(chosen)) ({ a: accept, r: reject, n: skip })[event.key.toLowerCase()]?.();
  }

  const element = h("div.markup", { onkeydown },
    h("div", {}, sheet.element, h("div.row.legend", {}, key(KEY), sheet.tools)),
    h("div.stack", {}, panel, h("div.card.stack", {}, h("h2", {}, "In this drawing"), tally, status)));
  show();
  return { element, refresh };
}

function counts(items) {
  const groups = Map.groupBy(items.filter(({ state }) => ["taught", "found"].includes(state)), ({ label }) => label);
  const cell = (some, wanted) => h("td.number", {}, String(some.filter(({ state }) => state === wanted).length));
  return groups.size > 0 && h("table.tally", {},
    h("tr.hint", {}, h("td"), h("th.number", {}, "taught"), h("th.number", {}, "found")),
    [...groups].sort(([a], [b]) => naturally(a, b)).map(([label, some]) =>
      h("tr", {}, h("td", {}, label), cell(some, "taught"), cell(some, "found"))));
}

/** The drawing round a box, under the `ink` that a find accounts for. */
function cutting({ id, width, height }, [left, top, right, bottom], ink = {}) {
  const side = 1.25 * Math.max(right - left, bottom - top);
  const viewBox = `${(left + right - side) / 2} ${(top + bottom - side) / 2} ${side} ${side}`;
  return svg("svg.closeup", { viewBox, "aria-hidden": true },
    svg("image", { href: `api/drawings/${id}.png`, width, height }),
    Object.entries(ink).map(([kind, d]) => svg(`path.${kind}`, { d })));
}

// One drawing being marked up: its boxes, what is found in it, and the verdict on each.
import { api, coalesced } from "../api.js";
import { count, fill, form, h, labelInput } from "../dom.js";
import { change } from "../history.js";
import { board } from "./board.js";
import { adviceCard, boxCard, tally } from "./box-cards.js";
import { isOpen, isSame, itemAt, itemsOf, leastSure, linesOf } from "./boxes.js";
import { key } from "./common.js";

const PAUSE_MS = 500; // learning takes seconds, so verdicts that come quickly are learned together
const KEY = Object.fromEntries(["taught", "found", "maybe", "rejected", "joined"].map((k) => [k, k]));
const NO_FINDS = { symbols: [], lines: [] };

export function markup(drawing) {
  const path = `drawings/${drawing.id}`;
  const sheet = board(drawing, (box) => choose({ box, label: "", state: "new" }), choose);
  const panel = h("div.card.stack.panel", { tabindex: -1 });
  const [totals, status] = [h("div.stack"), h("p.hint", { role: "status" })];
  const name = labelInput("Name of the boxed symbol");
  const naming = form(teach, name, h("button", {}, "Teach"));
  const saving = new Set(); // verdicts that the server's marks may not hold yet
  let [marks, finds, chosen, lastName, timer, onPanel] = [{}, NO_FINDS, null, ""];

  const items = () => itemsOf(marks, finds, [...saving]);
  const actions = {
    accept: () => void say(`Accepted “${chosen.label}”`, "taught", chosen.label),
    reject: () => void say(`Rejected “${chosen.label}”`, "rejected", chosen.label),
    cancel: () => choose(null),
    next() {
      const open = leastSure(items());
      choose(open[open.findIndex(({ box }) => chosen && isSame(box, chosen.box)) + 1] ?? open[0]);
    },
  };

  function show() {
    const all = items();
    const lines = linesOf(finds, all);
    if (chosen?.state === "new") all.push(chosen);
    else chosen &&= itemAt(all, chosen.box);
    sheet.show(all, lines, chosen);
    fill(totals, tally(all));
    const reached = new Set(lines.filter((line) => line.includes(chosen)).flat());
    showPanel(all, [...reached].filter((item) => item !== chosen));
  }

  // New finds arrive at any moment, and must not take a button or the focus from under the user.
  function showPanel(all, neighbours) {
    const about = JSON.stringify(chosen ? [chosen, neighbours] : [all.length, leastSure(all).length]);
    if (about === onPanel) return;
    const focused = panel.contains(document.activeElement) && document.activeElement;
    onPanel = about;
    fill(panel, chosen
      ? boxCard(drawing, chosen, neighbours, naming, actions)
      : adviceCard(all, actions.next));
    if (focused) (focused.isConnected ? focused : panel).focus({ preventScroll: true });
  }

  function choose(item) {
    const isNew = item?.state === "new";
    chosen = item;
    [name.value, name.placeholder] = isNew ? [lastName, "Name it"] : ["", "Another name…"];
    naming.lastChild.classList.toggle("primary", isNew);
    show();
    sheet.reveal();
    if (isNew) name.select();
    (isNew ? name : panel).focus({ preventScroll: true });
  }

  function teach() {
    lastName = name.value;
    return say(`Taught “${lastName}”`, "taught", lastName, isOpen(chosen) ? chosen.label : null);
  }

  /** Save a verdict on the chosen box, and go on without waiting for it. */
  async function say(text, state, label, instead_of) {
    const { box } = chosen;
    const [verdict, route] = [{ box, label, state }, state === "taught" ? "teach" : "reject"];
    saving.add(verdict);
    choose(isOpen(chosen) ? leastSure(items())[0] : null);
    try {
      await change(text, `${path}/${route}`, { box, label, instead_of });
      await readMarks();
    } finally {
      saving.delete(verdict);
      show();
    }
  }

  const readMarks = coalesced(async () => {
    marks = await api(`${path}/marks`);
    show();
  });

  const search = coalesced(async () => {
    if (!element.isConnected) return;
    const asked = timer;
    try {
      finds = await api(`${path}/found`, undefined, { quiet: true });
      if (asked === timer) fill(status, `${count(finds.lines.length, "connection")}.`);
    } catch (error) {
      finds = NO_FINDS;
      fill(status, `Nothing can be found: ${error.message}`);
    }
    show();
  });

  function refresh() {
    fill(status, h("span.looking", {}, "Looking for the rest…"));
    clearTimeout(timer);
    timer = setTimeout(search, timer ? PAUSE_MS : 0);
    return readMarks();
  }

  function onkeydown({ key, target, ctrlKey, metaKey, altKey, repeat }) {
    if (key === "Escape") return actions.cancel();
    if (target === name || ctrlKey || metaKey || altKey || repeat || !isOpen(chosen)) return;
    ({ a: actions.accept, r: actions.reject, n: actions.next })[key.toLowerCase()]?.();
  }

  const element = h("div.markup", { onkeydown },
    h("div", {}, sheet.element, h("div.row.legend", {}, key(KEY), sheet.tools)),
    h("div.stack", {}, panel,
      h("div.card.stack", {}, h("h2", {}, "In this drawing"), totals, status)));
  show();
  return { element, refresh };
}

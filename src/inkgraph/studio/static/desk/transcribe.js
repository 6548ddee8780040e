// The open page beside its lines.
import { api } from "../api.js";
import { button, count, fill, h, hint } from "../dom.js";
import { model } from "../model.js";
import { showNotice } from "../notices.js";
import { inspector } from "./inspector.js";
import { lineRow } from "./line.js";
import { frameOf } from "./shapes.js";
import { sheet } from "./sheet.js";
import { desk, edit, editPage } from "./state.js";

const HARD_TO_TYPE = /[^ -~]/;
const MOST_KEYS = 40;

/** `nameGroups` shows the look-alikes. */
export function transcribePane(nameGroups) {
  const [list, advice, keys] = [h("ol.lines"), h("div.advice"), h("div.keys")];
  let [rows, pageId, current, chosen] = [new Map(), null, null, null];
  let [advised, offered] = [];

  const onglyph = (line, glyph) => symbol.choose({ ...glyph, line }, false);
  const photo = sheet({ online: goTo, onglyph });
  const symbol = inspector({
    askBox: photo.askBox,
    onchoose(line, box) {
      [current, chosen] = [line ?? current, box];
      mark();
      if (box) rows.get(line)?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
    },
  });
  const told = {
    onglyph,
    ondraw: (_, box) => symbol.draw(box),
    onstep: (id, by) => goTo(desk.page.lines[placeOf(id) + by]?.id),
    onfocus(id) {
      current = id;
      symbol.choose(null);
    },
  };

  const placeOf = (id) => desk.page.lines.findIndex((line) => line.id === id);

  function goTo(id) {
    rows.get(id)?.field.focus({ preventScroll: true });
    rows.get(id)?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function mark() {
    const { page } = desk;
    page.lines.forEach((line, at) => rows.get(line.id)?.show(line, at, page, line.id === current, chosen));
    photo.show(page, current, chosen);
    lineTools.disabled = placeOf(current) < 0;
    fill(lineName, lineTools.disabled ? "Line" : `Line ${placeOf(current) + 1}`);
  }

  function refresh() {
    const { page } = desk;
    const fresh = page.id !== pageId;
    for (const [id, row] of rows) if (fresh || placeOf(id) < 0) row.keep();
    if (fresh) [rows, pageId, current] = [new Map(), page.id, null];
    const first = !rows.size;
    rows = new Map(page.lines.map(({ id }) => [id, rows.get(id) ?? lineRow(page.id, id, told)]));
    arrange(list, [...rows.values()].map((row) => row.element));
    list.dataset.direction = page.direction;
    const breadths = page.lines.map((line) => frameOf(line, page).breadth).sort((a, b) => a - b);
    list.style.setProperty("--breadth", breadths[breadths.length >> 1] || 1);
    fresh || placeOf(current) < 0 || !page.laid_out ? symbol.choose(null) : symbol.refresh();
    mark();
    advise(page);
    offerKeys();
    fill(finish, isDone(page) ? "Reopen" : "All done");
    if (first && !document.activeElement.matches("input, select") && matchMedia("(pointer: fine)").matches) {
      goTo(page.lines.find((line) => !line.done)?.id);
    }
  }

  function advise({ lines, laid_out }) {
    const imported = lines.filter(({ by }) => by === "file").length;
    const kind = !laid_out ? "finding" : !lines.length ? "none" : imported || (!model.classes.length && "first");
    if (kind === advised) return;
    advised = kind;
    const use = (text, how) => () => editPage(text, "imported", { use: how });
    fill(advice, {
      finding: hint("Finding the lines…"),
      none: hint("No writing was found. Turn the page if it lies on its side, or add a line by hand."),
      first: [h("p", {}, h("strong", {}, "Type the first line, and press Enter. "), "Each line that you type teaches the hand, and the rest are read for you."),
        hint("For separate signs, as in a cipher, it is quicker to ", button("name each shape once", nameGroups, "link"), ".")],
    }[kind] ?? (kind && [
      h("p", {}, `The text of ${count(imported, "line")} came with the file. Is it right?`),
      h("div.row", {}, button("Yes, learn from it", use("Taught the file’s text", "teach"), "primary"),
        lines.some(({ by, done }) => by === "file" && !done) && button("No, read them again", use("Set aside the file’s text", "reread")))]));
  }

  /** Buttons for the letters that have been taught and are on no ordinary keyboard. */
  function offerKeys() {
    const labels = model.classes.filter(({ label }) => HARD_TO_TYPE.test(label) && label.length < 4)
      .sort((a, b) => b.examples.length - a.examples.length).slice(0, MOST_KEYS).map(({ label }) => label).sort();
    if (`${labels}` === offered) return;
    offered = `${labels}`;
    fill(keys, labels.map((label) => button(label, () => document.execCommand("insertText", false, label), "repeats")));
  }

  async function goToUseful(kind) {
    const { line, box } = await api(`desk/pages/${desk.page.id}/useful?kind=${kind}`);
    if (line) goTo(line);
    else if (box) symbol.open(box);
    else showNotice("There is nothing left to ask about on this page");
  }

  const drawing = (advice, act) => async () => {
    const box = await photo.askBox(advice);
    if (box) await act(box);
  };
  const move = (by) => () => editPage("Moved a line", "move-line", { line: current, place: placeOf(current) + by });
  const mover = (text, name, by) => Object.assign(button(text, move(by), "quiet.repeats"), { ariaLabel: name, title: name });
  const isDone = ({ lines }) => lines.length > 0 && lines.every(({ done }) => done);
  const finish = button("", () => editPage(isDone(desk.page) ? "Reopened the page" : "Marked the page done", "done", { done: !isDone(desk.page) }), "quiet");
  const lineName = h("strong");
  const lineTools = h("fieldset.row", {}, lineName,
    mover("↑", "Move the line earlier", -1),
    mover("↓", "Move the line later", 1),
    button("Redraw", drawing("Drag around the whole line.", (box) => editPage("Redrew a line", "draw-line", { box, line: current })), "quiet"),
    button("Read again", () => editPage("Handed a line back", "type", { line: current, text: "" }), "quiet"),
    button("Remove", () => editPage("Removed a line", "remove-line", { line: current }), "quiet"));
  const asking = h("div.row.asking", {}, h("span.hint", {}, "Go to"),
    button("Useful line", () => goToUseful("line"), "quiet"),
    button("Useful symbol", () => goToUseful("symbol"), "quiet"),
    button("Doubts", () => symbol.tour() || showNotice("Every symbol is checked"), "quiet"));
  const pageTools = h("div.row.page-tools", {},
    button("Add a line", drawing("Drag around the line.", (box) => editPage("Added a line", "draw-line", { box })), "quiet"),
    button("Add a symbol", drawing("Drag around the symbol.", symbol.draw), "quiet"),
    button("Turn", () => editPage("Turned the page", "turn", {}), "quiet"),
    finish,
    button("Put away", () => edit(`Put away ${desk.page.name}`, "put-away", { pages: [pageId] }), "quiet"));

  keys.onmousedown = (event) => event.preventDefault(); // the text keeps the focus
  addEventListener("beforeunload", (event) => [...rows.values()].some((row) => row.isUnsaved()) && event.preventDefault());
  const element = h("div.transcribe", {},
    h("div.beside", {}, pageTools, photo.element, symbol.element),
    h("div.card.script", {}, h("div.bar", {}, h("div.row", {}, lineTools, asking), keys), advice, list));

  /** The line from which the page is best read first. */
  function firstInView() {
    const seen = [...rows].filter(([, { element }]) => {
      const { top, bottom, left, right } = element.getBoundingClientRect();
      return bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
    });
    return seen[0]?.[0] ?? current ?? "";
  }

  return { element, refresh, wish: () => ({ line: firstInView() }), showSymbol: symbol.open, tour: symbol.tour };
}

/** Give `parent` these children, and move none that is in its place, which would lose its focus. */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, at) => parent.children[at] !== child && parent.insertBefore(child, parent.children[at]));
}

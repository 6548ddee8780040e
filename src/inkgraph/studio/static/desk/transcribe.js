// The open page beside its lines.
import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { showNotice } from "../notices.js";
import { arrange, reveal, signButton, tool } from "./elements.js";
import { advice, keys } from "./helps.js";
import { inspector } from "./inspector.js";
import { lineRow } from "./line.js";
import { frameOf } from "./shapes.js";
import { sheet } from "./sheet.js";
import { desk, edit, editPage } from "./state.js";

const placeOf = (id) => desk.page.lines.findIndex((line) => line.id === id);
const isDone = ({ lines }) => lines.length > 0 && lines.every(({ done }) => done);

/** `nameGroups` shows the look-alikes. */
export function transcribePane(nameGroups) {
  const [list, lineName] = [h("ol.lines"), h("strong")];
  const helps = [keys(), advice(nameGroups)];
  let rows = new Map();
  let [pageId, current, chosen] = []; // the last two are a line's id and a symbol's box

  const onglyph = (line, glyph) => symbol.choose({ ...glyph, line }, false);
  const photo = sheet({ online: goTo, onglyph });
  const symbol = inspector({
    askBox: photo.askBox,
    onchoose(line, box) {
      [current, chosen] = [line ?? current, box];
      showLines();
      if (box) reveal(rows.get(line)?.element);
    },
  });
  const told = {
    onglyph,
    ondraw: symbol.draw,
    onstep: (id, by) => goTo(desk.page.lines[placeOf(id) + by]?.id),
    onfocus(id) {
      current = id;
      symbol.choose(null);
    },
  };

  function goTo(id) {
    rows.get(id)?.field.focus({ preventScroll: true });
    reveal(rows.get(id)?.element);
  }

  function showLines() {
    const { page } = desk;
    for (const [at, line] of page.lines.entries()) {
      rows.get(line.id)?.show(line, at + 1, page, line.id === current, chosen);
    }
    photo.show(page, current, chosen);
    lineTools.disabled = placeOf(current) < 0;
    fill(lineName, lineTools.disabled ? "Line" : `Line ${placeOf(current) + 1}`);
  }

  function refresh() {
    const { page } = desk;
    for (const [id, row] of rows) if (page.id !== pageId || placeOf(id) < 0) row.keep();
    if (page.id !== pageId) [rows, pageId, current] = [new Map(), page.id, null];
    const starting = !rows.size && !document.activeElement.matches("input, select");
    rows = new Map(page.lines.map(({ id }) => [id, rows.get(id) ?? lineRow(page.id, id, told)]));
    arrange(list, [...rows.values()].map((row) => row.element));
    const breadths = page.lines.map((line) => frameOf(line, page).breadth).sort((a, b) => a - b);
    list.style.setProperty("--breadth", breadths[breadths.length >> 1] || 1);
    list.dataset.direction = page.direction;
    placeOf(current) < 0 || !page.laid_out ? symbol.choose(null) : symbol.refresh();
    showLines();
    for (const help of helps) help.show(page);
    fill(finish, isDone(page) ? "Reopen" : "All done");
    // On a phone the keyboard would hide the page.
    if (starting && matchMedia("(pointer: fine)").matches) goTo(page.lines.find(({ done }) => !done)?.id);
  }

  async function goToUseful(kind) {
    const { line, box } = await api(`desk/pages/${pageId}/useful?kind=${kind}`);
    if (line) goTo(line);
    else if (box) symbol.open(box);
    else showNotice("There is nothing left to ask about on this page");
  }

  const drawing = (what, act) => async () => {
    const box = await photo.askBox(`Drag around the ${what}.`);
    if (box) await act(box);
  };
  const editLine = (text, path, body) => editPage(text, path, { line: current, ...body });
  const move = (by) => () => editLine("Moved a line", "move-line", { place: placeOf(current) + by });
  const lineTools = h("fieldset.row", {}, lineName,
    signButton("↑", "Move the line earlier", move(-1), "quiet.repeats"),
    signButton("↓", "Move the line later", move(1), "quiet.repeats"),
    tool("Redraw", drawing("whole line", (box) => editLine("Redrew a line", "draw-line", { box }))),
    tool("Read again", () => editLine("Handed a line back", "type", { text: "" })),
    tool("Remove", () => editLine("Removed a line", "remove-line")));
  const asking = h("div.row.asking", {}, h("span.hint", {}, "Go to"),
    tool("Useful line", () => goToUseful("line")),
    tool("Useful symbol", () => goToUseful("symbol")),
    tool("Doubts", () => symbol.tour() || showNotice("Every symbol is checked")));
  const finish = tool("", () => {
    const done = !isDone(desk.page);
    return editPage(done ? "Marked the page done" : "Reopened the page", "done", { done });
  });
  const pageTools = h("div.row.page-tools", {},
    tool("Add a line", drawing("line", (box) => editPage("Added a line", "draw-line", { box }))),
    tool("Add a symbol", drawing("symbol", symbol.draw)),
    tool("Turn", () => editPage("Turned the page", "turn", {})),
    finish,
    tool("Put away", () => edit(`Put away ${desk.page.name}`, "put-away", { pages: [pageId] })));
  const element = h("div.transcribe", {},
    h("div.beside", {}, pageTools, photo.element, symbol.element),
    h("div.card.script", {},
      h("div.bar", {}, h("div.row", {}, lineTools, asking), helps[0].element), helps[1].element, list));

  addEventListener("beforeunload", (event) => {
    if (list.querySelector("[data-dirty]")) event.preventDefault();
  });

  /** The page is read from the first line in view. */
  function wish() {
    const seen = [...rows].find(([, row]) => {
      const { top, bottom, left, right } = row.element.getBoundingClientRect();
      return bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
    });
    return { line: seen?.[0] ?? current ?? "" };
  }

  return { element, refresh, wish, showSymbol: symbol.open, tour: symbol.tour };
}

// One symbol of the open page: why it was read so, and naming or reshaping it.
import { api } from "../api.js";
import { button, fill, form, h, hint, labelInput, percent } from "../dom.js";
import { model } from "../model.js";
import { exampleImage } from "../parts/common.js";
import { tool } from "./elements.js";
import { boxAround, cornersOf, cutting, holds, middleOf, sameBox } from "./shapes.js";
import { desk, editPage, nameSymbols } from "./state.js";

const EXAMPLES = 6;

/**
 * Only the user's own acts change which symbol this is about, and never a new reading.
 * `onchoose(id, box)` is told of each, and `askBox(advice)` has one drawn on the page.
 */
export function inspector({ onchoose, askBox }) {
  const input = labelInput("This symbol is", "What is it?");
  const [portrait, title, standing] = [h("div.tile.portrait"), h("h2.grow"), h("p.hint")];
  const [guesses, reasons] = [h("div.row.rivals"), h("div.stack.why")];
  const waiting = new Set(); // boxes whose names are on their way to the file
  let chosen = null; // {line, box, label, state, doubt}
  let touring = false; // from the least certain symbol on, and not in reading order

  const symbols = () =>
    desk.page.lines.flatMap(({ id, glyphs }) => glyphs.map((glyph) => ({ ...glyph, line: id })));
  const doubtful = () => symbols()
    .filter(({ state, box }) => state !== "checked" && !waiting.has(`${box}`))
    .sort((a, b) => b.doubt - a.doubt);

  function choose(symbol, tour = touring) {
    [chosen, touring, element.hidden] = [symbol, tour, !symbol];
    onchoose(symbol?.line, symbol?.box);
    if (!symbol) return;
    input.value = symbol.label;
    input.removeAttribute("data-dirty");
    input.focus({ preventScroll: true });
    input.select();
    fill(portrait, cutting(desk.page, symbol.box));
    describe();
    explain(symbol);
  }

  function describe() {
    const queue = doubtful();
    const place = queue.findIndex(({ box }) => sameBox(box, chosen.box));
    fill(title, touring && place >= 0 ? `${place + 1} of ${queue.length} to check` : "This symbol");
    fill(standing, chosen.state === "checked" ? "You have checked this one."
      : !chosen.label ? "Name it, and its like will be read."
      : chosen.doubt >= 1 ? "A doubtful guess." : `${percent(1 - chosen.doubt)} confident.`);
  }

  async function explain({ box }) {
    fill(guesses);
    fill(reasons);
    if (!model.classes.length) return;
    const why = await api(`desk/pages/${desk.page.id}/why`, { box }).catch((error) => error);
    if (!sameBox(box, chosen?.box)) return;
    if (why instanceof Error) return fill(reasons, hint(why.message));
    fill(guesses, [why, ...why.alternatives].map(({ label, confidence }) =>
      button([h("strong", {}, label), ` ${percent(confidence)}`], () => offer(label), "quiet")));
    const examples = model.classes.find(({ label }) => label === why.label)?.examples ?? [];
    fill(reasons, h("p", {}, why.sentences.join(" ")), examples.length > 0 && [
      hint(`Taught as “${why.label}”:`),
      h("div.tiles", {}, examples.slice(-EXAMPLES).map((example) =>
        h("div.tile", {}, exampleImage({ ...example, label: why.label }))))]);
  }

  function offer(label) {
    input.value = label;
    input.focus({ preventScroll: true });
  }

  function step(by) {
    const queue = touring ? doubtful() : symbols();
    const here = queue.findIndex(({ box, line }) => line === chosen.line && overlap(box, chosen.box));
    choose(queue.at((here + by) % queue.length));
  }

  async function teach() {
    const { box } = chosen;
    const saving = nameSymbols([{ page: desk.page.id, box }], input.value.trim());
    waiting.add(`${box}`);
    touring ? choose(doubtful()[0]) : step(1);
    await saving.finally(() => waiting.delete(`${box}`));
  }

  /** The symbol that the change leaves there comes next, unless another was chosen meanwhile. */
  async function reshape(text, path, body) {
    const before = chosen;
    await editPage(text, path, body);
    if (chosen !== before) return;
    open(body.box, touring);
  }

  const draw = (box, replacing) => reshape("Drew a box", "draw", { box, replacing });

  function merge() {
    const row = symbols().filter(({ line }) => line === chosen.line);
    const next = row[row.findIndex(({ box }) => overlap(box, chosen.box)) + 1];
    if (!next) throw new Error("It ends its line. Drag a box around what belongs together.");
    const box = boxAround([chosen.box, next.box].flatMap(cornersOf));
    return reshape("Merged two boxes", "draw", { box });
  }

  async function redraw() {
    const old = chosen.box;
    const box = await askBox("Drag around the symbol.");
    if (box) await draw(box, old);
  }

  function erase() {
    const { box } = chosen;
    step(1);
    return editPage("Removed a box", "erase", { box });
  }

  const actions = {
    KeyS: ["Split", () => reshape("Split a box", "split", { box: chosen.box })],
    KeyM: ["Merge with next", merge],
    KeyR: ["Redraw", redraw],
    KeyX: ["Remove", erase],
  };

  function onkeydown(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") return choose(null);
    if (!by && !(event.altKey && !event.ctrlKey && event.code in actions)) return;
    event.preventDefault();
    by ? step(by) : actions[event.code][1]();
  }

  /** Take what a new reading says of the same box, unless a name is being typed. */
  function refresh() {
    const now = chosen && symbols().find(({ box }) => sameBox(box, chosen.box));
    if (!now) return;
    if (now.label !== chosen.label && input.value === chosen.label) {
      input.value = now.label;
      if (document.activeElement === input) input.select();
      explain(now);
    }
    Object.assign(chosen, now);
    describe();
  }

  input.removeAttribute("list"); // its suggestions would take the arrow keys
  input.oninput = () => input.setAttribute("data-dirty", ""); // and Ctrl+Z is then its own
  const tools = Object.entries(actions).map(([code, [text, act]]) =>
    Object.assign(tool(text, act), { title: `Alt+${code.at(-1)}` }));
  const element = h("aside.card.stack.inspector", { hidden: true, onkeydown, "aria-label": "Symbol" },
    h("div.row.about", {}, portrait, h("div.grow", {},
      h("div.row", {}, title, tool("Close", () => choose(null))), standing, guesses)),
    form(teach, input, h("button.primary", {}, "Teach"), button("Skip", () => step(1), "repeats")),
    h("div.row.tools", {}, tools),
    reasons);

  /** Choose the symbol at a box, even if the newest reading has none just there. */
  function open(box, tour = false) {
    const by = (test) => symbols().find((symbol) => test(symbol.box, box));
    choose(by(sameBox) ?? by(overlap), tour);
  }

  /** Start at the least certain symbol. Says whether there is one. */
  function tour() {
    choose(doubtful()[0], true);
    return Boolean(chosen);
  }

  return { element, choose, open, tour, draw, refresh };
}

const overlap = (box, other) => holds(other, middleOf(box));

// One line: its image, over the text that is read or typed for it.
import { button, fill, h } from "../dom.js";
import { keepFocus, whenChanged } from "./elements.js";
import { edit, sync } from "./state.js";
import { strip } from "./strip.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** `told` has `onfocus(id)`, `onstep(id, by)`, `onglyph(id, glyph)` and `ondraw(box)`. */
export function lineRow(pageId, id, told) {
  const [number, note] = [h("span.place"), h("p.note")];
  const mirror = h("div.mirror", { "aria-hidden": true, dir: "auto" }); // holds the text's marks
  let [line, place] = [];
  let seen = ""; // the text that the field started from
  let saving = 0;
  let dirty = false; // while it is, or is being saved, no reading replaces the text

  const send = (text, path, body, after) =>
    edit(`${text} line ${place}`, `pages/${pageId}/${path}`, { line: id, ...body }, { quiet: true, after });

  /** Whatever is in the field when this is called is what is saved. */
  async function save(done) {
    const [text, before] = [field.value, seen];
    if (!dirty && !text.trim()) return; // an empty line is only passed by
    [seen, saving] = [text.trim().replace(/\s+/g, " ").normalize(), saving + 1];
    paint(false);
    try {
      const after = () => field.value === text && paint(false); // also on a second try
      await send(seen ? "Typed" : "Cleared", "type", { text, done, seen: before }, after);
    } catch (error) {
      paint(true);
      await sync();
      seen = line.text; // a second Enter replaces what the failure has told of
      throw error;
    } finally {
      saving--;
      paint();
    }
  }

  function onkeydown(event) {
    if (event.isComposing || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") return paint(false);
    const isRow = getComputedStyle(field).writingMode.startsWith("horizontal");
    const by = event.key === "Enter" ? 1 : isRow && !event.shiftKey && STEPS[event.key];
    if (!by) return;
    event.preventDefault();
    if (event.key === "Enter" && event.repeat) return;
    if (event.key === "Enter" && (dirty || !line.done)) save(true);
    told.onstep(id, by);
  }

  const keep = () => dirty && save(false);
  const field = h("textarea", {
    rows: 1,
    placeholder: "Type this line",
    dir: "auto",
    spellcheck: "false",
    autocapitalize: "off",
    autocorrect: "off",
    enterkeyhint: "next",
    onkeydown,
    oninput: () => paint(true),
    onfocus: () => told.onfocus(id),
    onblur: ({ relatedTarget }) => relatedTarget?.closest(".inspector") || keep(),
  });
  const toggle = () => (line.done && !dirty ? send("Reopened", "done", { done: false }) : save(true));
  const tick = Object.assign(button("✓", toggle, "tick"), { onmousedown: keepFocus, tabIndex: -1 });
  const image = strip({
    onclick: (glyph) => (glyph ? told.onglyph(id, glyph) : field.focus()),
    ondraw: told.ondraw,
  });

  function paint(isDirty = dirty) {
    field.toggleAttribute("data-dirty", (dirty = isDirty));
    const settled = !dirty && !saving;
    if (settled) replaceText(field, (seen = line.text));
    fill(mirror, settled && !line.done ? marked(line) : field.value, "\u200b");
    fill(note, settled && line.problem && `Saved, but not learned: ${line.problem}.`);
    element.dataset.state = dirty ? "unsaved" : saving ? "saving" : line.done ? "done" : line.by;
    tick.ariaPressed = String(line.done && !dirty);
  }

  const describe = whenChanged(() => {
    fill(number, String(place));
    field.ariaLabel = `Line ${place}`;
    tick.ariaLabel = tick.title = `Line ${place} is done`;
    paint();
  });

  /** `chosen` is the box of the symbol that is being looked at. */
  function show(next, at, page, isCurrent, chosen) {
    [line, place] = [next, at];
    element.classList.toggle("current", isCurrent);
    image.show(line, page, isCurrent && chosen);
    describe(line, place);
  }

  const body = h("div", {}, h("div.ink", {}, image.element), h("div.field", {}, mirror, field), note);
  const element = h("li.line", {}, number, body, tick);
  return { element, field, show, keep };
}

/** The caret or the selection stays, and one that reached the end still does. */
function replaceText(field, text) {
  const { selectionStart, selectionEnd, value } = field;
  if (value === text) return;
  const moved = (at) => (at === value.length ? text.length : at);
  field.value = text;
  field.setSelectionRange(moved(selectionStart), moved(selectionEnd));
}

/** The text, with its doubtful and its checked symbols marked. */
function marked({ text, glyphs }) {
  let at = 0;
  const parts = glyphs.flatMap(({ label, state }) => {
    const [from, start] = [at, text.indexOf(label, at)];
    if (start < 0 || !label) return [];
    at = start + label.length;
    return [text.slice(from, start), state === "sure" ? label : h(`mark.${state}`, {}, label)];
  });
  return [parts, text.slice(at)];
}

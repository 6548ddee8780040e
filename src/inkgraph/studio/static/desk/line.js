// One line: its image, over the text that is read or typed for it.
import { button, fill, h, svg } from "../dom.js";
import { band, cornersOf, frameOf, glyphAt, glyphBoxes, levelling, outlineOf, photo } from "./shapes.js";
import { edit, passUndo, sync } from "./state.js";

/** `told` has `onfocus(id)`, `onstep(id, by)`, `onglyph(id, glyph)` and `ondraw(id, box)`. */
export function lineRow(pageId, id, told) {
  const [backdrop, glyphs, drawn] = [svg("g"), svg("g"), svg("g")];
  const turned = svg("g", {}, backdrop, glyphs, drawn);
  const [number, mirror, note] = [h("span.place"), h("div.mirror", { "aria-hidden": true, dir: "auto" }), h("p.note")];
  let line, place, shape, shown, origin;
  let seen = ""; // the text that the field started from
  let saving = 0;
  let dirty = false;

  const editPage = (text, path, ...rest) => edit(text, `pages/${pageId}/${path}`, ...rest);

  /** Whatever is in the field when this is called is what is saved. */
  async function save(done) {
    const text = field.value;
    const body = { line: id, text, done, seen };
    [seen, saving] = [text.trim().replace(/\s+/g, " ").normalize(), saving + 1];
    if (!dirty && !text.trim()) return saving--; // an empty line is only passed by
    dirty = false;
    paint();
    const after = () => field.value === text && (dirty = false);
    try {
      await editPage(`${text.trim() ? "Typed" : "Cleared"} line ${place}`, "type", body, { quiet: true, after });
    } catch (error) {
      dirty = true;
      await sync();
      seen = line.text; // a second Enter replaces what the failure has told of
      throw error;
    } finally {
      saving--;
      paint();
    }
  }

  function onkeydown(event) {
    if (!dirty) passUndo(event);
    if (event.isComposing || event.altKey || event.ctrlKey || event.metaKey) return;
    const across = getComputedStyle(field).writingMode.startsWith("horizontal");
    const by = { Enter: 1, ...(across && !event.shiftKey && { ArrowDown: 1, ArrowUp: -1 }) }[event.key];
    if (event.key === "Escape") return (dirty = false), paint();
    if (!by) return;
    event.preventDefault();
    if (event.key === "Enter" && event.repeat) return;
    if (event.key === "Enter" && (dirty || !line.done)) save(true);
    told.onstep(id, by);
  }

  const field = h("textarea", {
    rows: 1,
    placeholder: "Type this line",
    dir: "auto",
    spellcheck: "false",
    autocapitalize: "off",
    autocorrect: "off",
    enterkeyhint: "next",
    onkeydown,
    oninput: () => ((dirty = true), paint()),
    onfocus: () => told.onfocus(id),
    onblur: ({ relatedTarget }) => dirty && !relatedTarget?.closest(".inspector") && save(false),
  });

  const undone = () => editPage(`Reopened line ${place}`, "done", { line: id, done: false }, { quiet: true });
  const tick = button("✓", () => (line.done && !dirty ? undone() : save(true)), "tick");
  tick.onmousedown = (event) => event.preventDefault();
  tick.tabIndex = -1;

  const strip = svg("svg.strip", {
    "aria-hidden": true,
    onmousedown: (event) => event.preventDefault(),
    ontouchend: (event) => event.cancelable && event.preventDefault(), // or the tap would go on to the text
    onpointerdown(event) {
      if (event.button) return;
      origin = event;
      strip.setPointerCapture(event.pointerId);
    },
    onpointermove: (event) => origin?.pointerType === "mouse" && band(drawn, origin, event),
    onpointerup(event) {
      const box = origin?.pointerType === "mouse" && band(drawn, origin, event);
      const glyph = origin && glyphAt(line, glyphs, event);
      if (box) told.ondraw(id, box);
      else if (glyph) told.onglyph(id, glyph);
      else if (origin) field.focus();
    },
    onlostpointercapture: () => ((origin = null), fill(drawn)),
  }, turned);

  function paint() {
    const settled = !dirty && !saving;
    if (settled) seen = line.text;
    if (settled && field.value !== line.text) {
      const { selectionStart, selectionEnd, value } = field;
      field.value = line.text;
      if (selectionStart < value.length) field.setSelectionRange(selectionStart, selectionEnd === value.length ? line.text.length : selectionEnd);
    }
    fill(mirror, settled && !line.done ? marked(line) : field.value, "\u200b");
    element.dataset.state = dirty ? "unsaved" : saving ? "saving" : line.done ? "done" : line.by;
    tick.ariaPressed = String(line.done && !dirty);
    fill(note, settled && line.problem && `Saved, but not learned: ${line.problem}.`);
  }

  function frame(page) {
    const [outline, degrees] = [outlineOf(line, page), levelling(line, page)];
    const { view, length } = frameOf(line, page);
    const outside = [cornersOf([0, 0, page.width, page.height]), outline].map((points) => `M${points.join(" ")}Z`);
    strip.setAttribute("viewBox", Object.values(view).join(" "));
    turned.setAttribute("transform", `rotate(${degrees})`);
    element.style.setProperty("--pixels", length);
    fill(backdrop, photo(page), svg("path.outside", { d: outside.join("") }));
  }

  /** `chosen` is the box of the symbol that is being looked at. */
  function show(next, at, page, current, chosen) {
    [line, place] = [next, at + 1];
    element.classList.toggle("current", current);
    const [nowShape, nowShown] = [[line.outline, page.quarters, page.direction], [line, at, current && chosen]].map((each) => JSON.stringify(each));
    if (nowShape !== shape) frame(page);
    if (nowShown !== shown) {
      fill(number, String(place));
      field.ariaLabel = `Line ${place}`;
      tick.ariaLabel = tick.title = `Line ${place} is done`;
      fill(glyphs, glyphBoxes(line, current && chosen));
      paint();
    }
    [shape, shown] = [nowShape, nowShown];
  }

  const element = h("li.line", {}, number,
    h("div.body", {}, h("div.ink", {}, strip), h("div.field", {}, mirror, field), note), tick);
  return { element, field, show, isUnsaved: () => dirty, keep: () => dirty && save(false) };
}

/** The text, with its doubtful symbols marked. */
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

// The whole page, to zoom and pan, to pick lines and symbols from, and to draw boxes on.
import { button, fill, h, pointIn, svg } from "../dom.js";
import { keepFocus, reveal, signButton, whenChanged } from "./elements.js";
import {
  CLICK_PIXELS, band, cornersOf, glyphAt, glyphBoxes, outlineOf, photo, rectangle, turnedBox,
} from "./shapes.js";

const [STEP, CLOSEST] = [1.6, 40]; // times of magnification
const WHEEL_PIXELS = 300; // that magnify by e

/** `online(id)` and `onglyph(id, glyph)` are told of clicks. */
export function sheet({ online, onglyph }) {
  const [picture, outlines, glyphs, drawn] = [svg("g"), svg("g"), svg("g"), svg("g")];
  const turned = svg("g", {}, picture, outlines, glyphs, drawn);
  const prompt = h("div.prompt", { role: "status" });
  const pointers = new Map();
  let [page, whole, view] = []; // and the rectangles of all of it, and of what is in view
  let [origin, answer] = []; // the event that began a drag, and who waits for a box
  let isClick = false;
  let followed = null; // the id of the line that is kept in view

  function look(next) {
    const within = (at, start, length, span) =>
      Math.min(Math.max(at, start - span / 2), start + length - span / 2);
    view = {
      x: within(next.x, whole.x, whole.width, next.width),
      y: within(next.y, whole.y, whole.height, next.height),
      width: next.width,
      height: next.height,
    };
    canvas.setAttribute("viewBox", Object.values(view).join(" "));
  }

  const middle = () => ({ x: view.x + view.width / 2, y: view.y + view.height / 2 });

  function zoom(by, { x, y } = middle()) {
    if (view.width / by >= whole.width) return look(whole);
    by = Math.min(by, (CLOSEST * view.width) / whole.width);
    const [width, height] = [view.width / by, view.height / by];
    look({ x: x - (x - view.x) / by, y: y - (y - view.y) / by, width, height });
  }

  function onpointermove(event) {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((each) => each !== event);
    if (answer && origin && !other) return band(drawn, origin, event);
    if (other) zoom(apart(event, other) / (apart(last, other) || 1), pointIn(canvas, other));
    const [from, to] = [pointIn(canvas, last), pointIn(canvas, event)];
    if (!other) look({ ...view, x: view.x + from.x - to.x, y: view.y + from.y - to.y });
  }

  function onpointerup(event) {
    isClick = origin && !answer && apart(origin, event) <= CLICK_PIXELS;
    const box = origin && answer && band(drawn, origin, event);
    if (box) finish(box);
  }

  function onclick(event) {
    if (!isClick || !page) return;
    const under = document.elementsFromPoint(event.clientX, event.clientY).map(({ dataset }) => dataset.line);
    const id = under.find((each) => each && each === followed) ?? under.find(Boolean);
    const line = page.lines.find((each) => each.id === id);
    const glyph = line && id === followed && glyphAt(line, glyphs, event);
    if (glyph) onglyph(line.id, glyph);
    else if (line) online(line.id);
  }

  const canvas = svg("svg.sheet", {
    role: "img",
    "aria-label": "The page, with an outline around each line",
    onpointerdown(event) {
      if (event.button || !view) return;
      origin = pointers.size ? null : event; // a pinch is no click
      pointers.set(event.pointerId, event);
      canvas.setPointerCapture(event.pointerId);
    },
    onmousedown: keepFocus,
    ontouchmove: (event) => event.preventDefault(), // or Chrome swallows the tap after a quick drag
    onpointermove,
    onpointerup,
    onclick,
    onlostpointercapture(event) {
      pointers.delete(event.pointerId);
      origin = null;
      fill(drawn);
    },
    onwheel(event) {
      event.preventDefault();
      if (view) zoom(Math.exp(-event.deltaY / WHEEL_PIXELS), pointIn(canvas, event));
    },
  }, turned);

  function finish(box) {
    answer?.(box);
    answer = null;
    fill(prompt);
    canvas.classList.remove("drawing");
  }
  addEventListener("keydown", (event) => event.key === "Escape" && finish());

  /** Resolves to the next box that is dragged, or to nothing if that is cancelled. */
  function askBox(advice) {
    finish();
    fill(prompt, h("span.grow", {}, advice), button("Cancel", () => finish()));
    canvas.classList.add("drawing");
    reveal(element);
    return new Promise((resolve) => (answer = resolve));
  }

  const mark = whenChanged((line, chosen) => fill(glyphs, line && glyphBoxes(line, chosen)));
  const outline = whenChanged((lines, current) => fill(outlines, lines.map(({ id, done, points }) => {
    const tag = `polygon${done ? ".done" : ""}${id === current ? ".current" : ""}`;
    return svg(tag, { points: points.join(" "), "data-line": id });
  })));

  /** `current` is the id of a line, and `chosen` the box of a symbol on it. */
  function show(next, current, chosen) {
    if (!next.width) {
      page = view = null; // it has not been opened yet
      outline([]);
      mark(null);
      return fill(picture);
    }
    if (next.id !== page?.id || next.quarters !== page.quarters) {
      finish();
      fill(picture, photo(next));
      turned.setAttribute("transform", `rotate(${-90 * next.quarters})`);
      whole = rectangle(turnedBox(cornersOf([0, 0, next.width, next.height]), -90 * next.quarters));
      element.style.setProperty("--aspect", whole.width / whole.height);
      look(whole);
    }
    page = next;
    const line = page.lines.find(({ id }) => id === current);
    const shapeOf = (each) => ({ id: each.id, done: each.done, points: outlineOf(each, page) });
    outline(page.lines.map(shapeOf), current);
    mark(line, chosen);
    if (line && followed !== current && view.width < whole.width) centre(line);
    followed = current;
  }

  function centre(line) {
    const [left, top, right, bottom] = turnedBox(outlineOf(line, page), -90 * page.quarters);
    const [x, y] = [(left + right - view.width) / 2, (top + bottom - view.height) / 2];
    const isFar = Math.abs(x - view.x) > view.width / 3 || Math.abs(y - view.y) > view.height / 3;
    if (isFar) look({ ...view, x, y });
  }

  const zoomer = (sign, name, act) => signButton(sign, name, () => view && act());
  const element = h("div.viewer", {}, canvas, prompt, h("div.zoom", {},
    zoomer("+", "Zoom in", () => zoom(STEP)),
    zoomer("−", "Zoom out", () => zoom(1 / STEP)),
    zoomer("Fit", "Show the whole page", () => look(whole))));
  return { element, show, askBox };
}

const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

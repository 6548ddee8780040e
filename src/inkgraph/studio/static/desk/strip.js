// The image of one line, with its symbols to click. A mouse can drag a new box on it.
import { fill, svg } from "../dom.js";
import { keepFocus, whenChanged } from "./elements.js";
import * as shapes from "./shapes.js";

/** `onclick` gets the glyph that was clicked, if any, and `ondraw` the box that was dragged. */
export function strip({ onclick, ondraw }) {
  const [backdrop, boxes, drawn] = [svg("g"), svg("g"), svg("g")];
  const turned = svg("g", {}, backdrop, boxes, drawn);
  let [line, origin, box] = [];

  const dragged = (event) => origin.pointerType === "mouse" && shapes.band(drawn, origin, event);
  const element = svg("svg.strip", {
    "aria-hidden": true,
    onmousedown: keepFocus,
    onpointerdown(event) {
      if (event.button) return;
      origin = event;
      element.setPointerCapture(event.pointerId);
    },
    onpointermove: (event) => origin && dragged(event),
    onpointerup(event) {
      if ((box = origin && dragged(event))) ondraw(box);
    },
    // Not sooner, or a tap would go on to whatever this scrolls under the finger.
    onclick: (event) => box || onclick(shapes.glyphAt(line, boxes, event)),
    onlostpointercapture() {
      origin = null;
      fill(drawn);
    },
  }, turned);

  const frame = whenChanged((place, page) => {
    const { view, length } = shapes.frameOf(place, page);
    const edges = [shapes.cornersOf([0, 0, page.width, page.height]), shapes.outlineOf(place, page)];
    const outside = edges.map((points) => `M${points.join(" ")}Z`).join("");
    element.setAttribute("viewBox", Object.values(view).join(" "));
    element.style.setProperty("--pixels", length);
    turned.setAttribute("transform", `rotate(${shapes.levelling(place, page)})`);
    fill(backdrop, shapes.photo(page), svg("path.outside", { d: outside }));
  });
  const mark = whenChanged((...data) => fill(boxes, shapes.glyphBoxes(...data)));

  function show(next, { id, width, height, quarters, direction }, chosen) {
    const { outline, baseline } = (line = next);
    frame({ outline, baseline }, { id, width, height, quarters, direction });
    mark(line, chosen);
  }

  return { element, show };
}

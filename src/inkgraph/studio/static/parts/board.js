// A drawing with boxes and the lines between them, on which new boxes are dragged.
import { fill, h, svg } from "../dom.js";
import { area } from "./boxes.js";

const DRAG_PX = 6; // any less is a click
const ZOOM_STEP = 1.5;
const MOST_ZOOM = 12;
const CROWD = 60; // with more boxes than this, only the chosen one shows its label and lines

/** `onbox` gets a dragged box, in the drawing's pixels. `onchoose` gets a clicked item, or null. */
export function board(drawing, onbox, onchoose) {
  const { id, width, height } = drawing;
  const [wires, boxes] = [svg("svg.wires", { viewBox: `0 0 ${width} ${height}` }), h("div")];
  const band = h("div.box.new", { hidden: true });
  const image = h("img", { src: `api/drawings/${id}.png`, alt: drawing.name, draggable: "false" });
  const paper = h("div.paper", {
    onpointerdown: press, onpointermove: drag, onpointerup: release, onpointercancel: drop,
    ontouchmove: (event) => start && event.preventDefault(), // or Chrome loses the next tap
    onclick: (event) => event.target === image && onchoose(null),
  }, image, wires, boxes, band);
  const frame = h("div.board", { onwheel: wheel }, paper);
  let [zoom, start] = [1, null];
  paper.style.setProperty("--shape", width / height);

  function place(element, [left, top, right, bottom]) {
    const edges = [top / height, 1 - right / width, 1 - bottom / height, left / width];
    element.style.inset = edges.map((share) => `${100 * share}%`).join(" ");
    return element;
  }

  /** `items` are {label, box, state}, and each of `lines` lists those that it joins. */
  function show(items, lines, chosen) {
    const largestFirst = items.toSorted((a, b) => area(b.box) - area(a.box));
    paper.classList.toggle("crowded", items.length > CROWD);
    fill(boxes, largestFirst.map((item) => place(h(`button.box.${item.state}`, {
      onclick: () => onchoose(item),
      "aria-label": `${item.label}, ${item.state}`,
      "aria-pressed": String(item === chosen),
    }, item.label && h("span", {}, item.label)), item.box)));
    fill(wires, lines.map((ends) =>
      svg(ends.includes(chosen) ? "path.lit" : "path", { d: wire(ends.map(({ box }) => box)) })));
  }

  /** Scroll the drawing, and not the page, until the chosen box is in sight. */
  function reveal() {
    const box = boxes.querySelector("[aria-pressed=true]")?.getBoundingClientRect();
    const view = frame.getBoundingClientRect();
    if (!box) return;
    const beyond = (from, to) => (box[from] < view[from] || box[to] > view[to]
      ? (box[from] + box[to] - view[from] - view[to]) / 2 : 0);
    frame.scrollBy(beyond("left", "right"), beyond("top", "bottom"));
  }

  function boxTo(event) {
    const { left, top, width: across } = paper.getBoundingClientRect();
    const span = (a, b, most) => [Math.min(a, b), Math.max(a, b)]
      .map((at) => Math.round(Math.min(most, Math.max(0, (at * width) / across))));
    const xs = span(start.clientX - left, event.clientX - left, width);
    const ys = span(start.clientY - top, event.clientY - top, height);
    return [xs[0], ys[0], xs[1], ys[1]];
  }

  function press(event) {
    drop(); // a second finger moves the drawing instead
    if (event.isPrimary && !event.button) start = event;
  }

  function drag(event) {
    if (!event.buttons) drop();
    if (event.pointerId !== start?.pointerId) return;
    if (band.hidden && Math.hypot(event.x - start.x, event.y - start.y) < DRAG_PX) return;
    paper.setPointerCapture(event.pointerId);
    place(band, boxTo(event)).hidden = false;
  }

  function release(event) {
    if (!band.hidden) onbox(boxTo(event));
    drop();
  }

  function drop() {
    [start, band.hidden] = [null, true];
  }

  function wheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomBy(ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 100)), event);
  }

  /** The place under the pointer, or else the middle, stays where it is. */
  function zoomBy(factor, pointer) {
    const [view, before] = [frame.getBoundingClientRect(), paper.getBoundingClientRect()];
    const { x, y } = pointer ?? { x: view.x + view.width / 2, y: view.y + view.height / 2 };
    zoom = Math.min(MOST_ZOOM, Math.max(1, zoom * factor));
    paper.style.setProperty("--zoom", zoom);
    const after = paper.getBoundingClientRect();
    const grown = after.width / before.width;
    frame.scrollBy(after.x + (x - before.x) * grown - x, after.y + (y - before.y) * grown - y);
  }

  const zoomer = (sign, title, factor) =>
    h("button.quiet.repeats", { onclick: () => zoomBy(factor), title, "aria-label": title }, sign);
  const tools = h("div.row.zoom", {},
    zoomer("−", "Zoom out", 1 / ZOOM_STEP), zoomer("+", "Zoom in", ZOOM_STEP));
  return { element: frame, tools, show, reveal };
}

/** A path from the edge of each box to the middle of them all. */
function wire(boxes) {
  const centres = boxes.map(([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2]);
  const hub = [0, 1].map((axis) => centres.reduce((sum, at) => sum + at[axis], 0) / boxes.length);
  return centres.map((centre, i) => {
    const inside = centre.map((at, axis) => (at - boxes[i][axis]) / Math.abs(hub[axis] - at));
    const share = Math.min(1, ...inside);
    return `M${centre.map((at, axis) => at + share * (hub[axis] - at))}L${hub}`;
  }).join("");
}

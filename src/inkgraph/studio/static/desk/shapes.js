// Parts of a page as pictures. Every position is in pixels of the page's image.
import { fill, h, pointIn, svg } from "../dom.js";

export const CLICK_PIXELS = 8;

export const sameBox = (a, b) => `${a}` === `${b}`;

export const rectangle = ([left, top, right, bottom]) =>
  ({ x: left, y: top, width: right - left, height: bottom - top });

export function boxAround(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export const cornersOf = ([left, top, right, bottom]) =>
  [[left, top], [right, top], [right, bottom], [left, bottom]];

/** The box around some points, once they are turned clockwise. */
export function turnedBox(points, degrees) {
  const matrix = new DOMMatrix().rotate(degrees);
  return boxAround(points.map(([x, y]) => matrix.transformPoint({ x, y })).map(({ x, y }) => [x, y]));
}

/** A line's outline or, if its file gave none, a band along its baseline. */
export function outlineOf({ outline, baseline }, page) {
  if (outline.length > 2) return outline;
  const [left, top, right, bottom] = boxAround(baseline.length ? baseline : [[0, 0]]);
  const reach = page.height / 50;
  return cornersOf([left - reach / 2, top - reach, right + reach / 2, bottom + reach / 2]);
}

/** The degrees that set a line upright and level. */
export function levelling({ baseline }, { quarters }) {
  const [[x0, y0], [x1, y1]] = baseline.length ? [baseline[0], baseline.at(-1)] : [[0, 0], [1, 0]];
  const slope = (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI;
  return -90 * quarters - (slope - 90 * Math.round(slope / 90));
}

/** The rectangle around a levelled line, and its `length` and `breadth`. */
export function frameOf(line, page) {
  const view = rectangle(turnedBox(outlineOf(line, page), levelling(line, page)));
  const sides = [view.width, view.height];
  const [length, breadth] = page.direction.startsWith("ttb") ? sides.reverse() : sides;
  return { view, length, breadth };
}

export const photo = ({ id, width, height }) =>
  svg("image", { href: `api/desk/pages/${id}.jpg`, width, height, preserveAspectRatio: "none" });

export function cutting({ id, quarters }, box) {
  const query = new URLSearchParams([...box.map((edge) => ["box", edge]), ["quarters", quarters]]);
  const src = `api/desk/pages/${id}/cutting.jpg?${query}`;
  return h("img.cutting", { src, alt: "", loading: "lazy", draggable: "false" });
}

export const middleOf = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];

export const holds = (box, point) => point.every((at, axis) => box[axis] <= at && at <= box[axis + 2]);

/** The glyph under a pointer or, since a finger is blunt, the nearest within its own size. */
export function glyphAt({ glyphs }, layer, event) {
  const { x, y } = pointIn(layer, event);
  const distance = ({ box }) => {
    const [[across, down], { width, height }] = [middleOf(box), rectangle(box)];
    if (holds(box, [x, y])) return -1 / (width * height); // the smallest first
    return Math.hypot(x - across, y - down) / Math.max(width, height);
  };
  return glyphs.filter((glyph) => distance(glyph) < 1).sort((a, b) => distance(a) - distance(b))[0];
}

/** A box for each glyph of a line. */
export const glyphBoxes = (line, chosen) =>
  line.glyphs.map((glyph) => {
    const kind = !glyph.label ? "unread" : line.done ? "sure" : glyph.state;
    const tag = `rect.glyph.${kind}${sameBox(glyph.box, chosen) ? ".chosen" : ""}`;
    return svg(tag, rectangle(glyph.box), svg("title", {}, glyph.label));
  });

/** The box of a drag from one event to another, shown in `layer`. A click gives none. */
export function band(layer, from, to) {
  const moved = Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) > CLICK_PIXELS;
  const points = [from, to].map((event) => pointIn(layer, event)).map(({ x, y }) => [x, y]);
  const box = moved && boxAround(points).map((edge) => Math.max(0, Math.round(edge)));
  fill(layer, box && svg("rect.band", rectangle(box)));
  return box;
}

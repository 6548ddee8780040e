// A pad that holds one symbol: strokes from a mouse, finger, pen or keyboard, or an image.
import { button, fill, h, pointIn, svg } from "../dom.js";
import { choose, previews } from "../files.js";
import { beginDraft } from "../history.js";
import { showNotice } from "../notices.js";
import { takePhoto } from "./camera.js";

const SIDE = 400;
const LIVE_MS = 200; // between reports in the middle of a stroke: any faster, and answers flicker
const KEY_STEP = 16;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = "Arrow keys move the pen. Space lowers and lifts it.";

export class Pad {
  #strokes = [];
  #undone = []; // strokes
  #upload = null;
  #spent = false; // while what it holds is being saved
  #holder = null; // the pointer's id, or "keys", while the pen is down
  #report = null; // a timer, while there is ink that `onchange` has not heard of
  #nib = [SIDE / 2, SIDE / 2];
  #ink = svg("path.ink");
  #image = svg("image", { width: SIDE, height: SIDE });
  #cursor = svg("circle.nib", { r: 7, cx: SIDE / 2, cy: SIDE / 2 });
  #prompt = svg("text.prompt", { x: SIDE / 2, y: SIDE / 2 });

  /**
   * `onchange` is called as a stroke grows, as the pen lifts, and on any other change.
   * `onfiles` gets the entries that the user picks or photographs.
   */
  constructor(onchange, onfiles = (entries) => this.show(entries)) {
    this.onchange = onchange;
    const keys = svg("text.keys", { x: SIDE / 2, y: SIDE - 14 }, KEYS);
    this.surface = svg("svg.pad", {
      viewBox: `0 0 ${SIDE} ${SIDE}`,
      tabindex: 0,
      role: "application",
      "aria-label": `Drawing pad. ${KEYS}`,
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#drag(event),
      ontouchmove: (event) => this.isDrawing && event.preventDefault(), // or Chrome loses the next tap
      onlostpointercapture: () => this.#lift(),
      onblur: () => this.#lift(),
      onkeydown: (event) => this.#type(event),
    }, this.#prompt, this.#image, this.#ink, this.#cursor, keys);
    this.element = h("div.stack", {}, this.surface, h("div.row.tools", {},
      button("Clear", () => this.clear(), "quiet"),
      button("Undo stroke", () => this.undo(), "quiet.repeats"),
      button("Image…", async () => onfiles(await choose({ multiple: true })), "quiet"),
      button("Camera", async () => onfiles(await takePhoto()), "quiet")));
    this.#paint();
  }

  /** The symbol as the API takes it, or null. */
  get symbol() {
    if (this.#spent) return null;
    return this.#upload ?? (this.#strokes.length ? { strokes: this.#strokes } : null);
  }

  /** The URL of the picture that it holds, if it holds one. */
  get picture() {
    return this.#image.getAttribute("href");
  }

  /** Whether `symbol`, which it gave earlier, is still what it holds. */
  holds(symbol) {
    return symbol === this.#upload || symbol.strokes === this.#strokes;
  }

  get isDrawing() {
    return this.#holder !== null;
  }

  get isSaving() {
    return this.#spent;
  }

  clear() {
    this.#set([]);
  }

  undo() {
    if (this.#spent || !this.#strokes.length) return false;
    this.#set(this.#strokes.slice(0, -1), [...this.#undone, this.#strokes.at(-1)]);
    return true;
  }

  redo() {
    if (!this.#undone.length) return false;
    this.#set([...this.#strokes, this.#undone.at(-1)], this.#undone.slice(0, -1));
    return true;
  }

  /** Hold a drawing from a file, as `previews` gives it. */
  hold({ picture, symbol }) {
    this.#image.setAttribute("href", picture);
    this.#set([], [], symbol);
  }

  /** Hold the one drawing in some file entries. */
  async show(entries) {
    const [first, ...others] = (await Promise.all(entries.map(previews))).flat();
    if (others.length) throw new Error("The pad holds one drawing, and there are several there.");
    if (first) this.hold(first);
  }

  /**
   * Give the symbol to `save(symbol, done)`. Until `done` it fades, and a new stroke starts another.
   * If `save` fails, it is back.
   */
  async spend(save) {
    const [symbol, strokes] = [this.symbol, this.#strokes];
    const ifStillHere = (action) => this.#strokes === strokes && action();
    [this.#spent, this.#holder] = [true, null];
    this.#paint();
    try {
      await save(symbol, () => ifStillHere(() => this.clear()));
    } finally {
      ifStillHere(() => this.#set(strokes, [], this.#upload));
    }
  }

  #set(strokes, undone = [], upload = null, holder = null) {
    [this.#strokes, this.#undone, this.#upload] = [strokes, undone, upload];
    [this.#holder, this.#spent] = [holder, false];
    if (!upload) this.#image.removeAttribute("href");
    if (holder === null) this.#tell();
    this.#paint();
  }

  #tell() {
    clearTimeout(this.#report);
    this.#report = null;
    this.onchange();
  }

  #press(event) {
    if (event.button || typeof this.#holder === "number") return; // a palm, or another button
    this.surface.setPointerCapture(event.pointerId);
    this.#lower(event.pointerId, this.#place(event));
  }

  #drag(event) {
    if (event.pointerId === this.#holder) this.#extend(this.#place(event));
  }

  #type(event) {
    if (event.key === " ") {
      if (this.isDrawing) this.#lift();
      else this.#lower("keys", this.#nib);
    } else if (event.key in ARROWS) {
      const moved = this.#nib.map((at, axis) => at + KEY_STEP * ARROWS[event.key][axis]);
      this.#nib = moved.map((at) => Math.min(SIDE, Math.max(0, at)));
      this.#cursor.setAttribute("cx", this.#nib[0]);
      this.#cursor.setAttribute("cy", this.#nib[1]);
      if (this.#holder === "keys") this.#extend(this.#nib);
    } else return;
    event.preventDefault();
  }

  #lower(holder, point) {
    if (this.#upload && !this.#spent) return showNotice("Press Clear to draw instead.");
    this.#set([...(this.#spent ? [] : this.#strokes), [point]], [], null, holder);
    beginDraft(this);
  }

  #extend(point) {
    this.#strokes.at(-1).push(point);
    this.#paint();
    this.#report ??= setTimeout(() => this.#tell(), LIVE_MS);
  }

  #lift() {
    if (!this.isDrawing) return;
    this.#holder = null;
    this.#tell();
  }

  #place(event) {
    const { x, y } = pointIn(this.surface, event);
    return [x, y].map((value) => Math.round(10 * value) / 10);
  }

  #paint() {
    const lines = this.#strokes.map((points) => `M${points[0]}L${points.join(" ")}`);
    this.#ink.setAttribute("d", lines.join(""));
    this.surface.classList.toggle("spent", this.#spent);
    this.surface.classList.toggle("photo", Boolean(this.#upload));
    fill(this.#prompt, !this.#upload && !lines.length && "Draw here");
  }
}

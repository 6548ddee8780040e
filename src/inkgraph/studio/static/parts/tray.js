// Several drawings from files, each with its answer.
import { api, coalesced } from "../api.js";
import { fill, h } from "../dom.js";
import { previews, readEach } from "../files.js";
import { model } from "../model.js";

const MOST = 500;

/** The first drawing goes on `pad`, and then any that is clicked. */
export function fileTray(pad) {
  const element = h("div.tray", { hidden: true });
  let drawings = [];

  const refresh = coalesced(async () => {
    const shown = drawings;
    element.hidden = shown.length < 2;
    if (element.hidden) return;
    const symbols = shown.map(({ symbol }) => symbol);
    const answers = model.classes.length ? await answersFor(symbols) : [];
    if (shown === drawings) fill(element, shown.map((drawing, i) => tile(drawing, answers[i])));
    markHeld();
  });

  const tile = (drawing, answer) =>
    h("button", { onclick: () => pad.hold(drawing), title: drawing.symbol.name },
      h("img.cutting", { src: drawing.picture, alt: drawing.symbol.name }),
      answer?.known ? h("strong", {}, answer.label) : h("strong.unknown", {}, "Unknown"));

  function markHeld() {
    const held = drawings.findIndex(({ symbol }) => pad.holds(symbol));
    [...element.children].forEach((each, i) => (each.ariaPressed = i === held));
  }

  async function open(entries) {
    const limit = `Try takes ${MOST} drawings at once. “inkgraph classify” takes any number.`;
    if (entries.length > MOST) throw new Error(limit);
    const read = await readEach(entries, previews);
    if (read.length > MOST) throw new Error(limit);
    if (!read.length) return;
    drawings = read;
    pad.hold(read[0]);
    await refresh();
  }

  return { element, open, refresh, markHeld };
}

/** One blank image is refused, and must not cost the others their answers. */
async function answersFor(symbols) {
  const ask = (some) => api("classify", { symbols: some });
  const alone = (symbol) => ask([symbol]).then(([answer]) => answer, () => null);
  return ask(symbols).catch(() => Promise.all(symbols.map(alone)));
}

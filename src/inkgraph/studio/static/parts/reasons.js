// Why a drawing got its answer: what decided, and the case for the label and for one rival.
import { fill, h, hint, picture } from "../dom.js";
import { key, meter } from "./common.js";

const LISTED = 3;
const NOTHING = 5e-4; // a cost that shows as 0.000
const CAPTIONS = { concept: "Over the concept", example: "Over the nearest example" };
const KEY = {
  match: "your ink",
  taught: "taught ink",
  missing: "missing",
  extra: "extra",
  edges: "a different outline",
};

/** `onchoose` is called with the label that the user wants as the rival. */
export function reasonsPanel(onchoose) {
  const against = h("select", { "aria-label": "Why not", onchange: () => onchoose(against.value) });
  const [title, winner, rival] = [h("h2"), h("div.stack"), h("div.stack")];
  const [stages, more] = [h("div"), h("div.stack")];
  const rivalCard = h("div.card.stack", {}, h("h2.row", {}, "Why not", against), rival);

  /** `why` is as POST /api/explain gives it, and `photo` is the image's URL, if it was one. */
  function show(why, photo) {
    const scale = Math.max(why.cost, why.runner_up?.cost ?? 0) || 1;
    fill(stages, why.stages && photo && stagesCard(photo, why.stages));
    fill(title, `${why.known ? "Why" : "The nearest,"} “${why.label}”`);
    fill(winner, caseFor(why.winner, scale));
    fill(rival, why.runner_up && caseFor(why.runner_up, scale));
    fill(more, why.sentences.map((sentence) => h("p", {}, sentence)), why.edges && [
      h("div.pair", {}, h("figure", {}, picture(why.edges))),
      hint(`The outline is more like “${why.label}” where it is green, and more like `
        + `“${why.runner_up.label}” where it is orange.`),
    ]);
    [stages.hidden, rivalCard.hidden] = [!stages.firstChild, !why.runner_up];
    against.value = why.runner_up?.label;
    for (const option of against.options) option.disabled = option.value === why.label;
  }

  const element = h("div.stack.reasons", {}, stages,
    h("div.cases", {}, h("div.card.stack", {}, title, winner), rivalCard),
    key(KEY, "Point at a line to light it up."),
    h("details", {}, h("summary", {}, "More detail"), more));
  const offer = (labels) => fill(against, labels.map((value) => h("option", { value }, value)));
  return { element, show, offer };
}

const figure = (content, caption) => h("figure", {}, content, h("figcaption", {}, caption));

const stagesCard = (photo, { ink, graph }) =>
  h("div.card.stack", {}, h("h2", {}, "How the image was read"), h("div.pair.stages", {},
    figure(h("img.cutting", { src: photo, alt: "" }), "The image"),
    figure(h("img.picture", { src: ink, alt: "" }), "Its ink"),
    figure(picture(graph), "Its strokes")));

/** `scale` is the cost that fills a bar, so that two cases can be compared. */
function caseFor({ cost, differences, pictures }, scale) {
  const figures = h("div.pair", {},
    Object.entries(pictures).map(([source, markup]) => figure(picture(markup), CAPTIONS[source])));

  function light(edits) {
    const layers = [...figures.querySelectorAll("[data-edit]")];
    const lit = layers.filter((layer) =>
      layer.classList.toggle("lit", edits.includes(Number(layer.dataset.edit))));
    figures.classList.toggle("dimmed", lit.length > 0);
  }

  const line = ({ kind, note, cost, edits }) => {
    const [on, off] = [() => light(edits), () => light([])];
    return h(`li.${kind}`,
      { tabindex: 0, onpointerenter: on, onpointerleave: off, onfocus: on, onblur: off },
      h("span.grow", {}, note), meter(cost / scale), amount(cost));
  };
  const lines = differences.filter((each) => each.cost > NOTHING).map(line);
  const rest = lines.splice(LISTED);
  return [
    figures,
    h("div.grow", {}, h("ul.edits", {}, lines), rest.length > 0 && h("details", {},
      h("summary", {}, `${rest.length} smaller`), h("ul.edits", {}, rest))),
    h("p.row.total", {},
      "Total difference", h("span.hint.grow", {}, "lower is better"), amount(cost)),
  ];
}

const amount = (cost) => h("span.number", {}, cost.toFixed(3));

// Try: live recognition, its reasons, and corrections.
import { api, coalesced } from "../api.js";
import { fill, form, h, hint, labelInput, percent, picture } from "../dom.js";
import { entriesOf } from "../files.js";
import { change } from "../history.js";
import { model } from "../model.js";
import { blank, heading, meter, nothingTaught } from "../parts/common.js";
import { Pad } from "../parts/pad.js";
import { reasons } from "../parts/reasons.js";

const GUESSES = 3;
const KEY = { match: "your ink", taught: "taught ink", missing: "missing", extra: "extra",
  edges: "unlike edges" };

export function tryView() {
  const [status, guesses] = [h("div.verdict", { role: "status" }), h("div.guesses")];
  const [winner, rival, summary] = [h("div.stack"), h("div.stack"), h("div")];
  const [whyTitle, results] = [h("h2"), h("div.stack")];
  const edges = h("div.row");
  const other = labelInput("Another name", "Something else…");
  const against = h("select", { "aria-label": "Why not", onchange: () => ask(against.value) });
  let asked = null;
  let taughtAt = null; // the revision that holds this drawing, which must not get a second name

  const corrections = h("fieldset.stack", {}, guesses,
    form(() => correct(other.value), other, h("button", {}, "Teach")));
  const rivalCard = h("div.card.stack", {}, h("h2.row", {}, "Why not", against), rival);
  const answer = [
    h("div.card.answer", {}, status, corrections),
    h("div.cases", {}, h("div.card.stack", {}, whyTitle, winner), rivalCard),
    h("p.key.hint", {}, Object.entries(KEY).map(([kind, text]) => h(`span.${kind}`, {}, text)),
      "Point at a line to light it up."),
    edges,
    h("details", {}, h("summary", {}, "In words"), summary),
  ];

  const update = coalesced(async () => {
    if (!model.classes.length) return fill(results, nothingTaught());
    if (!pad.symbol) {
      return fill(results, blank("Draw one of your symbols", "The answer appears as you draw."));
    }
    await api("explain", { ...pad.symbol, against: asked })
      .then(show, (error) => fill(results, blank("No answer", error.message)));
  });
  const pad = new Pad(() => {
    [corrections.disabled, taughtAt] = [false, null];
    update();
  });

  function show(why) {
    const scale = Math.max(why.cost, why.runner_up?.cost ?? 0) / 2 || 1;
    fill(status, verdict(why, corrections.disabled));
    fill(guesses, [why, ...why.alternatives].slice(0, GUESSES).map(guess));
    fill(whyTitle, `Why “${why.label}”`);
    fill(winner, reasons(why.winner, scale));
    fill(rival, why.runner_up && reasons(why.runner_up, scale));
    fill(edges, why.edges && [h("div.pair", {}, h("figure", {}, picture(why.edges))),
      hint(`The edges of the ink are more like “${why.label}” where it is green, and more like `
        + `“${why.runner_up.label}” where it is orange.`)]);
    fill(summary, why.sentences.map((sentence) => h("p", {}, sentence)));
    rivalCard.hidden = !why.runner_up;
    against.value = why.runner_up?.label;
    for (const option of against.options) option.disabled = option.value === why.label;
    if (results.firstChild !== answer[0]) fill(results, answer);
  }

  const guess = ({ label, confidence }) =>
    h("button.guessed", { onclick: () => correct(label), "aria-label": `Teach as ${label}` },
      h("strong", {}, label), meter(confidence), h("span.number", {}, percent(confidence)),
      h("span.action", {}, "Teach as this"));

  async function correct(label) {
    const symbol = pad.symbol;
    const after = () => {
      if (JSON.stringify(pad.symbol) !== JSON.stringify(symbol)) return;
      [other.value, taughtAt, corrections.disabled] = ["", model.revision, true];
      update();
    };
    await change(`Taught “${label}”`, "add", { examples: [{ label, ...symbol }] }, { after });
  }

  function ask(label) {
    asked = label;
    update();
  }

  function refresh() {
    const labels = model.classes.map(({ label }) => label);
    if (taughtAt) corrections.disabled = taughtAt === model.revision;
    fill(against, labels.map((label) => h("option", { value: label }, label)));
    ask(labels.includes(asked) ? asked : null);
  }

  const element = h("section", {},
    heading("Try it", "Draw, and see what it is and why. If it is wrong, one click puts it right."),
    h("div.columns", {}, h("div.side", {}, pad.element), results));
  return { element, refresh, receive: async (transfer) => pad.show(await entriesOf(transfer)) };
}

function verdict({ known, label, confidence }, taught) {
  const detail = known ? `${percent(confidence)} confident` : `The nearest is “${label}”.`;
  return [
    h(known ? "strong" : "strong.unknown", {}, known ? label : "Unknown"),
    hint(taught ? "Learned. Clear the pad to try another." : detail),
  ];
}

// Try: live recognition, its reasons, and corrections.
import { api, coalesced } from "../api.js";
import { button, fill, form, h, hint, labelInput, percent } from "../dom.js";
import { entriesOf } from "../files.js";
import { change } from "../history.js";
import { model } from "../model.js";
import { blank, heading, meter, nothingTaught } from "../parts/common.js";
import { Pad } from "../parts/pad.js";
import { reasonsPanel } from "../parts/reasons.js";
import { fileTray } from "../parts/tray.js";

const GUESSES = 3;

export function tryView() {
  const [status, guesses] = [h("div.verdict", { role: "status" }), h("div.guesses")];
  const [decided, results] = [h("p.decided"), h("div.stack")];
  const other = labelInput("Another name", "Something else…");
  const naming = form(() => correct(other.value), other, h("button", {}, "Teach"));
  const reasons = reasonsPanel(inspect);
  const card = h("div.card.answer", {},
    h("div", {}, status, decided), h("div.stack", {}, guesses, naming));
  let asked = null; // the rival that the user chose
  let taught = null; // the lesson of this drawing, which must not get a second name
  const isTaught = () => taught !== null && [null, model.revision].includes(taught.revision);

  // The reasons take far longer than the answer, so they wait for it, and for the pen to lift.
  const answer = coalesced(async () => {
    if (!model.classes.length) return fill(results, nothingTaught());
    if (!pad.symbol) {
      return fill(results, blank("Draw one of your symbols", "The answer appears as you draw."));
    }
    const final = !pad.isDrawing;
    await api("classify", { symbols: [pad.symbol] }).then(showAnswer, showRefusal);
    if (final) requestAnimationFrame(() => setTimeout(explain));
  });

  const explain = coalesced(async () => {
    const { symbol, picture } = pad;
    if (!symbol || pad.isDrawing || !card.isConnected) return;
    const why = await api("explain", { ...symbol, against: asked }).catch(showRefusal);
    if (!why || !pad.holds(symbol)) return;
    fill(decided, why.decided);
    reasons.show(why, picture);
    results.classList.remove("stale");
    reasons.element.hidden = false;
  });

  const pad = new Pad(() => {
    taught = null;
    results.classList.add("stale");
    if (!pad.symbol) [asked, reasons.element.hidden, decided.textContent] = [null, true, ""];
    answer();
    tray.markHeld();
  }, (entries) => tray.open(entries));
  const tray = fileTray(pad);

  function showAnswer([best]) {
    const { known, label, confidence } = best;
    const detail = known ? `${percent(confidence)} confident` : "Unlike anything that was taught.";
    fill(status, h(known ? "strong" : "strong.unknown", {}, known ? label : "Unknown"),
      hint(taught?.revision && isTaught() ? "Learned. Clear the pad to try another." : detail));
    fill(guesses, !known && hint("If it is one of yours after all:"),
      [best, ...best.alternatives].slice(0, GUESSES).map(guess));
    naming.hidden = isTaught();
    if (!card.parentNode) fill(results, card, reasons.element);
  }

  const showRefusal = (error) => void fill(results, blank("No answer", error.message));

  const guess = ({ label, confidence }) =>
    h("div.row", {},
      h("button.guessed", { onclick: () => inspect(label), title: "See why" },
        h("strong", {}, label), meter(confidence), h("span.number", {}, percent(confidence))),
      Object.assign(button("Teach as this", () => correct(label), "quiet.action"),
        { ariaLabel: `Teach as ${label}`, disabled: isTaught() }));

  async function correct(label) {
    if (isTaught()) return;
    const [symbol, lesson] = [pad.symbol, (taught = { revision: null })];
    const after = () => {
      lesson.revision = model.revision;
      if (pad.holds(symbol)) [taught, other.value] = [lesson, ""];
      answer();
    };
    await change(`Taught “${label}”`, "add", { examples: [{ label, ...symbol }] }, { after })
      .catch(() => taught === lesson && (taught = null));
  }

  function inspect(label) {
    asked = label;
    explain();
  }

  function refresh() {
    const labels = model.classes.map(({ label }) => label);
    if (!labels.includes(asked)) asked = null;
    reasons.offer(labels);
    answer();
    tray.refresh();
  }

  reasons.element.hidden = true;
  const element = h("section.trying", {},
    heading("Try it", "Draw, and see what it is and why. If it is wrong, one click puts it right."),
    h("div.columns", {}, h("div.side.stack", {}, pad.element, tray.element), results));
  return { element, refresh, receive: async (transfer) => tray.open(await entriesOf(transfer)) };
}

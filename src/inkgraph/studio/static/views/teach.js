// Teach: draw and name symbols, and look after their classes.
import { api, coalesced } from "../api.js";
import { button, count, fill, form, h, hint, labelInput, percent } from "../dom.js";
import { choose, entriesOf, previews } from "../files.js";
import { change } from "../history.js";
import { model } from "../model.js";
import { classCard } from "../parts/class-card.js";
import { heading, sampleButton } from "../parts/common.js";
import { SELF_LABELLED, teachFiles } from "../parts/lessons.js";
import { Pad } from "../parts/pad.js";

const FEW = 8; // classes, which need no search
const DELETED = 5; // classes that are offered back

export function teachView() {
  const name = labelInput("Name", "Name this symbol");
  const [guess, classes] = [h("p.guess", { role: "status" }), h("div.classes")];
  const search = h("input", { type: "search", "aria-label": "Search", oninput: showCards });
  const [finder, deleted] = [h("div.row", {}, search), h("div.row")];
  let cards = new Map();

  const recognise = coalesced(async () => {
    if (!pad.symbol || !model.classes.length) return fill(guess);
    fill(guess, await api("classify", { symbols: [pad.symbol] }).then(verdict, (e) => e.message));
  });
  const pad = new Pad(recognise, open);

  /** `lesson(symbol)` is the request. A second press while it is saved does nothing. */
  function teach(label, lesson) {
    if (pad.isSaving) return;
    if (!pad.symbol) throw new Error("Draw a symbol on the pad first.");
    return pad.spend((symbol, after) =>
      change(`Taught “${label}”`, "add", lesson(symbol), { after }));
  }

  const addTo = async (into) => teach(into, (symbol) => ({ into, examples: [symbol] }));

  async function teachByName() {
    const label = name.value;
    const saving = teach(label, (symbol) => ({ examples: [{ label, ...symbol }] }));
    if (!saving) return;
    name.value = "";
    await saving.catch((error) => {
      name.value ||= label;
      throw error;
    });
  }

  /** One image goes to the pad, to be named there. */
  async function open(entries) {
    const { path } = entries[0] ?? {};
    const single = entries.length === 1 && !path.includes("/") && !SELF_LABELLED.test(path);
    const drawings = single ? await previews(entries[0]) : [];
    return drawings.length === 1 ? pad.hold(drawings[0]) : teachFiles(entries);
  }

  // A class that has not changed keeps its card, and so its focus and its loaded pictures.
  function showCards() {
    const sought = finder.hidden ? "" : folded(search.value.trim());
    const found = model.classes.filter(({ label }) => folded(label).includes(sought));
    cards = new Map(found.map((item) => {
      const key = JSON.stringify(item);
      return [key, cards.get(key) ?? classCard(item, () => addTo(item.label))];
    }));
    const none = model.classes.length ? hint("No symbol has that in its name.") : welcome();
    const wanted = cards.size ? [...cards.values()] : [none];
    for (const card of [...classes.children]) if (!wanted.includes(card)) card.remove();
    wanted.forEach((card, i) => card.parentNode || classes.insertBefore(card, classes.children[i]));
  }

  function refresh() {
    finder.hidden = model.classes.length <= FEW;
    search.placeholder = `Search ${count(model.classes.length, "symbol")}`;
    fill(deleted, model.deleted.slice(0, DELETED).map(bringBack));
    showCards();
    recognise();
  }

  const chooser = (text, options) =>
    button(text, async () => teachFiles(await choose(options)), "link");
  const advice = "Draw it, name it, and it is learned at once. One example is enough to start.";
  const element = h("section", {},
    heading("Teach a symbol", advice),
    h("div.columns", {},
      h("div.stack.side", {},
        pad.element,
        form(teachByName, name, h("button.primary", {}, "Teach")),
        guess,
        hint("You can also drop or paste ", chooser("images", { multiple: true }), ", or ",
          chooser("a folder", { webkitdirectory: true }), " with a subfolder for each symbol.")),
      h("div.stack", {}, finder, deleted, classes)));
  return { element, refresh, receive: async (transfer) => open(await entriesOf(transfer)) };
}

function bringBack({ label, ticket }) {
  const undo = () => change(`Brought back “${label}”`, "undo", { ticket });
  return button(`Bring back “${label}”`, undo, "quiet.action");
}

/** Without case or accents, for searching. */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const verdict = ([{ known, label, confidence }]) =>
  known
    ? ["Looks like ", h("strong", {}, label), ` (${percent(confidence)})`]
    : "This looks like a new symbol.";

const step = (action, rest) => h("li", {}, h("strong", {}, action), rest);

const welcome = () =>
  h("div.card.welcome", {},
    h("h2", {}, "Your own recogniser, in a minute"),
    h("ol", {},
      step("Draw a symbol", " on the pad: a letter, a sign, a doodle."),
      step("Name it", " and press Teach. Do the same for two more."),
      step("Open Try", " and draw one again, to see it recognised and why.")),
    h("div.row", {}, sampleButton(), hint("Six symbols to play with.")),
    hint(`Every change is saved at once, to ${model.path}`));

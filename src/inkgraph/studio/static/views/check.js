// Check: the audit's findings, each with the examples behind it.
import { api, coalesced } from "../api.js";
import { button, fill, h, hint, percent } from "../dom.js";
import { change } from "../history.js";
import { examplesById, model } from "../model.js";
import { exampleTile, moveExample, removeExample } from "../parts/class-card.js";
import { heading, nothingTaught } from "../parts/common.js";
import { confusionMatrix } from "../parts/confusion.js";

const NEEDS = 3;
const MISREAD = 12; // the plainest cases; the table holds them all

export function checkView() {
  const body = h("div", {}, hint("Checking…"));
  const refresh = coalesced(async () => {
    if (!model.classes.length) return fill(body, nothingTaught());
    const audit = await api("audit");
    const examples = examplesById();
    const find = (ids) => ids.flatMap((id) => examples.get(id) ?? []);
    fill(body, h("div.halves", {},
      h("div.card.stack", {},
        score(audit), confusionMatrix(audit.confusion, (ids) => tiles(find(ids)))),
      h("div.stack", {}, faults(audit, find), needs(audit, [...examples.values()]))));
  });
  const advice = "Each example is tested as if it had never been taught.";
  return { element: h("section", {}, heading("Check your examples", advice), body), refresh };
}

const tiles = (examples) => h("div.tiles", {}, examples.map(exampleTile));

const card = (title, items) =>
  h("div.card.stack", {}, h("h2", {}, title), h("ul.findings", {}, items));

const finding = (examples, words, ...actions) =>
  h("li", {}, tiles(examples), h("div.stack", {}, h("p", {}, words), h("div.row", {}, actions)));

const score = ({ accuracy }) =>
  accuracy === null
    ? [h("h2", {}, "Too few to test"), hint("Teach a second example of each symbol.")]
    : h("div.verdict", {}, h("strong", {}, percent(accuracy)), hint("are recognised rightly"));

function faults({ mislabelled, misread, duplicates, alike }, find) {
  const suspect = ({ example, label, looks_like }) =>
    finding(find([example]), `Taught as “${label}”, but it looks like “${looks_like}”.`,
      button(`Move to “${looks_like}”`, () => moveExample(example, looks_like)),
      button("Remove", () => removeExample(example)));
  const alone = ({ example }) => !duplicates.flat().includes(example); // a copy misleads the test
  const sections = Object.entries({
    "Taught more than once": duplicates.map((ids) => duplicate(find(ids))),
    "May have the wrong name": mislabelled.filter(alone).map(suspect),
    "Misread when left out": misread.filter(alone).slice(0, MISREAD).map(suspect),
    "Hard to tell apart": alike.map(({ labels: [one, other], examples, differences }) =>
      finding(find(examples),
        `“${one}” and “${other}” differ by ${differences.join("; ") || "almost nothing"}.`)),
  }).filter(([, items]) => items.length);
  if (sections.length) return sections.map(([title, items]) => card(title, items));
  return h("div.card.stack", {}, h("h2", {}, "Nothing looks wrong"),
    hint("No wrong names, no duplicates, and no two symbols that are too alike."));
}

/** The user chooses the label that stays. */
function duplicate(copies) {
  const ids = copies.map(({ id }) => id);
  const labels = [...Map.groupBy(copies, ({ label }) => label)];
  const keep = ([label, [{ id }]]) =>
    button(labels.length > 1 ? `Keep as “${label}”` : "Keep one",
      () => change(`Kept one copy, as “${label}”`, "keep", { ids, kept: id }));
  const names = labels.map(([label]) => `“${label}”`).join(" and ");
  return finding(copies, `The same drawing, as ${names}.`, labels.map(keep));
}

const needs = (audit, examples) =>
  card("Teach these next", audit.needs.slice(0, NEEDS).map(({ label, reason }) =>
    finding(examples.filter((example) => example.label === label).slice(0, 3),
      [h("strong", {}, label), `: ${reason}.`])));

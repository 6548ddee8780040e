// The confusion matrix. A cell opens the examples in it.
import { count, fill, h, hint, naturally } from "../dom.js";

const MAX_LABELS = 24;

export function confusionMatrix(cells, tiles) {
  if (!cells.length) return null;
  const behind = h("div.stack", { role: "status" }, hint("Choose a number to see its examples."));
  const rows = Map.groupBy(cells, (cell) => cell.label);
  const all = [...new Set([...rows.keys(), ...labelsOf(cells)])];
  const worst = labelsOf(worstFirst(cells)).slice(0, MAX_LABELS);
  const labels = all.filter((label) => worst.includes(label)).sort(naturally);

  function entry(label, given) {
    const examples = rows.get(label)?.find((cell) => cell.given === given)?.examples;
    if (!examples) return h("td");
    const words = `${count(examples.length, "example")} of “${label}” read as “${given}”`;
    const onclick = () =>
      fill(behind, h("p", {}, words), tiles(examples)).scrollIntoView({ block: "nearest" });
    return h("td", {}, h(label === given ? "button.right" : "button.wrong",
      { onclick, title: words, "aria-label": words }, String(examples.length)));
  }

  const header = (label, scope) =>
    h("th", { scope, title: label }, h(label.length > 2 ? "span.word" : "span", {}, label));
  return [
    h("div.scrolls", {}, h(labels.length > 10 ? "table.confusion.dense" : "table.confusion", {},
      h("tr", {}, h("td.hint", {}, "read as →", h("br"), "taught as ↓"),
        labels.map((label) => header(label, "col"))),
      labels.map((label) =>
        h("tr", {}, header(label, "row"), labels.map((given) => entry(label, given)))))),
    all.length > labels.length && hint(`The ${MAX_LABELS} most confused of ${all.length} symbols.`),
    behind,
  ];
}

const labelsOf = (cells) => [...new Set(cells.flatMap(({ label, given }) => [label, given]))];

function worstFirst(cells) {
  const mistakes = ({ label, given, examples }) => (label === given ? 0 : examples.length);
  return cells.toSorted((a, b) => mistakes(b) - mistakes(a));
}

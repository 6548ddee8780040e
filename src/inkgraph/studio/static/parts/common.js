// Pieces that several views show.
import { button, h, hint, percent } from "../dom.js";
import { change } from "../history.js";

export const exampleImage = ({ id, name, label }) =>
  h("img.picture", {
    loading: "lazy",
    src: `api/examples/${id}.png`,
    alt: name || `An example of ${label}`,
    title: name || null,
    draggable: "false",
  });

export const sampleButton = () =>
  button("Start with a sample model", () => change("Added the sample", "sample", {}));

export const heading = (title, advice) => h("div.heading", {}, h("h1", {}, title), hint(advice));

export const blank = (title, advice, ...actions) =>
  h("div.blank", {}, h("h2", {}, title), hint(advice), h("div.row", {}, actions));

export const nothingTaught = () =>
  blank("Nothing is taught yet", "Teach a symbol or two first, or borrow ours.",
    button("Teach a symbol", () => (location.hash = "teach"), "primary"), sampleButton());

/** What the marks in a picture mean, given as {class: words}. */
export const key = (marks, ...rest) =>
  h("p.key.hint", {}, Object.entries(marks).map(([kind, text]) => h(`span.${kind}`, {}, text)), rest);

export function meter(share) {
  const bar = h("span.meter");
  bar.style.setProperty("--share", percent(share));
  return bar;
}

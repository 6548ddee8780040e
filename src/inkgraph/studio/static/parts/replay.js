// Replaying how a concept formed, one example at a time.
import { api } from "../api.js";
import { button, fill, h, hint, picture, slider } from "../dom.js";
import { exampleImage } from "./common.js";
import { dialog } from "./dialogs.js";

const STEP_MS = 1100;

export async function replay(label, concept) {
  const steps = await api(`concepts/${concept.id}/steps`);
  const [stage, caption] = [h("div.pair"), h("p", { role: "status" })];
  let timer;
  const scrubber = slider("Step", { min: 1, max: steps.length, value: 1 }, (event) => {
    if (event.isTrusted) clearInterval(timer);
    show(scrubber.input.value - 1);
  });

  function show(index) {
    // A method that folds in distorted copies has more steps than examples.
    const id = steps.length === concept.examples.length && concept.examples[index];
    fill(stage,
      id && h("figure", {}, exampleImage({ id, label }), h("figcaption", {}, "This example")),
      h("figure", {}, picture(steps[index].picture), h("figcaption", {}, "The concept so far")));
    fill(caption, describe(steps[index], index));
  }

  function goTo(step) {
    scrubber.input.value = step;
    scrubber.input.dispatchEvent(new Event("input"));
  }

  function play() {
    clearInterval(timer);
    goTo(1);
    timer = setInterval(() => {
      const next = scrubber.input.valueAsNumber + 1;
      next > steps.length ? clearInterval(timer) : goTo(next);
    }, STEP_MS);
  }

  play();
  await dialog(`How “${label}” formed`, (close) => [
    hint("A concept keeps what most of its examples share."),
    stage, caption, scrubber.element,
    h("div.row", {}, button("Play again", play), button("Close", () => close())),
  ]);
  clearInterval(timer);
}

function describe({ reductions }, index) {
  if (!index) return "The first example is the starting point.";
  if (!reductions.length) return "The parts move towards this example. Nothing is removed.";
  return `Removed, in colour, by ${[...new Set(reductions)].join(" and ")}.`;
}

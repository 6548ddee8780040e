// A damaged drawing settling into a concept.
import { api, coalesced } from "../api.js";
import { button, count, fill, h, hint, slider } from "../dom.js";
import { entriesOf } from "../files.js";
import { model } from "../model.js";
import { nothingTaught } from "./common.js";
import { Pad } from "./pad.js";

const PAUSE_MS = 350;
const LOOK_MS = 450;

export function settlingPanel() {
  const film = h("div.stack", { role: "status" });
  let [seed, timer] = [0];

  const settle = coalesced(async () => {
    if (!model.classes.length) return fill(film, nothingTaught());
    if (!pad.symbol) return fill(film, hint("Draw one of your symbols to begin."));
    const damage = { noise: noise.input.valueAsNumber, erased: erased.input.valueAsNumber, seed };
    const settling = api("settle", { ...pad.symbol, ...damage });
    fill(film, await settling.then(reel, (error) => hint(error.message)));
  });

  function soon() {
    clearTimeout(timer);
    timer = setTimeout(settle, PAUSE_MS);
  }

  function damageAgain() {
    seed += 1;
    settle();
  }

  const pad = new Pad(soon);
  const noise = slider("Noise", { min: 0, max: 0.4, step: 0.05, value: 0.15 }, soon);
  const erased = slider("Rubbed out", { min: 0, max: 0.5, step: 0.05, value: 0.2 }, soon);
  const element = h("div.card.stack.settling", {},
    h("h2", {}, "A damaged drawing"),
    hint("What you draw here gets damaged. ",
      "The model then redraws what it sees, until it rests on a concept."),
    pad.element, film, noise.element, erased.element,
    h("div.row", {}, button("Damage it another way", damageAgain, "repeats")));
  return { element, refresh: settle, receive: async (files) => pad.show(await entriesOf(files)) };
}

function reel({ frames, label, settled, known }) {
  const figures = frames.map((src, look) => {
    const alt = look ? `Look ${look}` : "Damaged";
    const figure = h("figure", {}, h("img.picture", { src, alt }), h("figcaption", {}, alt));
    figure.style.animationDelay = `${look * LOOK_MS}ms`;
    return figure;
  });
  const caveat = "This is unlike anything that was taught, so the model sees what is not there. ";
  return [
    h("div.film", {}, figures),
    h("p", {}, !known && h("strong.unknown", {}, caveat), ending(frames.length - 1, label, settled)),
  ];
}

function ending(looks, label, settled) {
  if (!looks) return "The model sees no symbol in that much damage.";
  const after = `after ${count(looks, "look")}.`;
  return settled ? `It settles into “${label}” ${after}` : `It is still moving ${after}`;
}

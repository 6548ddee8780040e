// Two planar persons in dialogue, over the map of where each start ends up.
import { api, coalesced } from "../api.js";
import { button, count, fill, h, hint, pointIn, slider, svg } from "../dom.js";
import { key } from "./common.js";

const SIDE = 400;
const FIRST_PAIR = 26; // a seed whose map has several basins
const TURN_MS = 220;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY = {
  person1: "person 1’s ideas",
  person2: "person 2’s ideas",
  "turn.person1": "person 1 answers",
  "turn.person2": "person 2 answers",
  border: "where one idea ends",
  start: "the start",
  orbit: "the final loop",
  basin: "starts with one ending",
  "basin.restless": "starts that never settle",
};

const place = ([x, y]) => [SIDE * x, SIDE * (1 - y)];
const line = (kind, ...points) => svg(`path.${kind}`, { d: `M${points.map(place).join(" ")}` });
const dot = (kind, point, r) =>
  svg(`circle.${kind}`, { cx: place(point)[0], cy: place(point)[1], r });

export function dialoguePanel() {
  const [map, talk, outcome] = [svg("g"), svg("g"), h("p.outcome", { role: "status" })];
  let [start, seed, timer] = [[0.1, 0.9], FIRST_PAIR];
  const pair = () => ({
    k: k.input.valueAsNumber,
    nsteps: steps.map(({ input }) => input.valueAsNumber),
    seed,
  });

  const follow = coalesced(async () => play(await api("dialogue", { ...pair(), start })));
  const redraw = coalesced(async () => {
    const { grid, persons } = await api("basins", pair());
    const basins = svg("image.basins", { href: painted(grid), width: SIDE, height: SIDE });
    fill(map, basins, persons.map(strips));
    await follow();
  });

  function play({ sent, orbit }) {
    clearInterval(timer);
    fill(talk, dot("start", sent[0], 6));
    fill(outcome, "Talking…");
    let turn = 0;
    timer = setInterval(() => {
      if (++turn < sent.length) {
        return talk.append(line(`turn.person${2 - (turn % 2)}`, sent[turn - 1], sent[turn]));
      }
      clearInterval(timer);
      talk.append(...orbit.map((point) => dot("orbit", point, 7)));
      const loop = `They settle into a loop of ${count(orbit.length, "turn")}.`;
      fill(outcome, orbit.length ? loop : "They do not settle.");
    }, Math.min(TURN_MS, (12 * TURN_MS) / sent.length));
  }

  function startAt(point) {
    start = point.map((value) => Math.min(1, Math.max(0, value)));
    follow();
  }

  function meetOthers() {
    seed += 1;
    redraw();
  }

  const plane = svg("svg.plane", {
    viewBox: `0 0 ${SIDE} ${SIDE}`,
    tabindex: 0,
    role: "application",
    "aria-label": "Basin map. Arrow keys move the start.",
    onclick(event) {
      const { x, y } = pointIn(plane, event);
      startAt([x / SIDE, 1 - y / SIDE]);
    },
    onkeydown(event) {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      startAt(start.map((value, axis) => value + 0.05 * ARROWS[event.key][axis]));
    },
  }, map, talk);
  const shares = { min: 0.05, max: 0.95, step: 0.05, value: 0.5 };
  const k = slider("Kept of what is heard, k", shares, redraw);
  const steps = [1, 2].map((n) =>
    slider(`Person ${n} looks, nsteps`, { min: 1, max: 10, value: 1 }, redraw));

  const element = h("div.card.stack", {},
    h("h2", {}, "Two people in dialogue"),
    hint("Each pulls what they hear towards their own ideas, and answers. Click anywhere to start."),
    plane,
    key(KEY),
    outcome, k.element, steps.map(({ element }) => element),
    h("div.row", {}, button("Meet another pair", meetOthers, "repeats")));
  return { element, refresh: redraw };
}

function strips({ axis, borders, attractors }, index) {
  const person = `person${index + 1}`;
  const ends = (at) => (axis ? [[0, at], [1, at]] : [[at, 0], [at, 1]]);
  return [
    borders.map((at) => line(`border.${person}`, ...ends(at))),
    attractors.map((point) => dot(person, point, 4)),
  ];
}

function painted(grid) {
  const canvas = h("canvas", { width: grid.length, height: grid.length });
  const context = canvas.getContext("2d");
  grid.toReversed().forEach((row, y) => row.forEach((basin, x) => {
    context.fillStyle = basin < 0 ? "#888" : `hsl(${225 + 137.5 * basin} 60% 58%)`;
    context.fillRect(x, y, 1, 1);
  }));
  return canvas.toDataURL();
}

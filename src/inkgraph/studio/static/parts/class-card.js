// One class: its concepts, its examples, and what can be done to them.
import { button, count, fill, form, h, hint, labelInput } from "../dom.js";
import { entriesOf } from "../files.js";
import { change } from "../history.js";
import { model } from "../model.js";
import { exampleImage } from "./common.js";
import { askLabel, dialog } from "./dialogs.js";
import { teachFiles } from "./lessons.js";
import { replay } from "./replay.js";

const DRAGGED = "application/x-inkgraph-example";
const SHOWN = 11; // examples, until the rest are asked for

/** `onadd` is called to teach the pad's drawing to this class. */
export function classCard({ label, examples, concepts }, onadd) {
  const ids = examples.map(({ id }) => id);
  const remove = () => change(`Deleted “${label}”`, "remove", { ids });
  const [add, tiles] = [`Add the drawing to ${label}`, h("div.tiles")];
  const show = (hidden) => fill(tiles,
    hidden > 0 && button(`${hidden} more`, () => show(0), "tile.more"),
    examples.slice(hidden).map((example) => exampleTile({ ...example, label })),
    h("button.tile.add", { onclick: onadd, title: add, "aria-label": add }, "+"));
  return h("article.card.class", { "aria-label": label, ondrop: (event) => dropOn(label, event) },
    h("div.row", {},
      h("div.title.grow", {},
        h("h2", {}, label), h("span.hint", {}, count(examples.length, "example"))),
      button("Rename or merge", () => rename(label), "quiet"),
      button("Delete", remove, "quiet")),
    h("div.holdings", {},
      h("div.tiles.concepts", {}, concepts.map((concept) => conceptTile(label, concept))),
      show(examples.length > SHOWN ? examples.length - SHOWN + 1 : 0)));
}

export const exampleTile = (example) =>
  h("button.tile.example", {
    draggable: "true",
    ondragstart: (event) => event.dataTransfer.setData(DRAGGED, example.id),
    onclick: () => editExample(example),
  }, exampleImage(example));

export const moveExample = (id, label) =>
  change(`Moved an example to “${label}”`, "move", { ids: [id], label });

export const removeExample = (id) => change("Removed an example", "remove", { ids: [id] });

const conceptTile = (label, concept) =>
  h("button.tile.concept", { onclick: () => replay(label, concept), title: "Replay how it formed" },
    h("img.picture", {
      loading: "lazy",
      src: `api/concepts/${concept.id}.svg`,
      alt: `Replay concept ${concept.style} of ${label}`,
      draggable: "false",
    }),
    h("span", { "aria-hidden": true }, "Concept ▸"));

async function rename(old) {
  const advice = "Give it a new name, or the name of another symbol to merge the two.";
  const label = await askLabel(`Rename or merge “${old}”`, advice, "Save", old);
  if (!label || label === old) return;
  const merges = model.classes.some((other) => other.label === label.trim());
  const text = merges ? `Merged “${old}” into “${label}”` : `Renamed “${old}” to “${label}”`;
  await change(text, "rename", { label: old, to: label });
}

function editExample(example) {
  const input = labelInput("Move to", "Move to…");
  return dialog(`An example of “${example.label}”`, (close) => [
    h("figure.large", {}, exampleImage(example)),
    example.name && hint(example.name),
    form(() => close(moveExample(example.id, input.value)), input, h("button.primary", {}, "Move")),
    h("div.row", {},
      button("Remove", () => close(removeExample(example.id))),
      button("Cancel", () => close())),
  ]);
}

async function dropOn(label, event) {
  event.preventDefault();
  event.stopPropagation();
  const id = event.dataTransfer.getData(DRAGGED);
  await (id ? moveExample(id, label) : teachFiles(await entriesOf(event.dataTransfer), label));
}

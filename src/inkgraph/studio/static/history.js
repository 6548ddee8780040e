// Making changes, and undoing this tab's own.
import { api } from "./api.js";
import { adopt, model, onModel } from "./model.js";
import { showNotice } from "./notices.js";
import { forgetFailure, forgetRefusals, inTurn, showFailure } from "./saving.js";

const CONFLICT = 409;
const TYPED_IN = "[data-dirty], input:is([list], [type=search]):not(:placeholder-shown)";

// A step is {text, ticket, path}, and posting its ticket to its path reverses it.
let stacks = JSON.parse(sessionStorage.getItem("history")) ?? { undo: [], redo: [] };
let last = null; // the newest change, while it waits
let draft = null; // unsaved work that is newer than any change

/**
 * Post a change in its turn, and resolve once it is in the file. `text` says what was done.
 * Options: `after(saved)` is called on success, even that of a second try; `undo` is the path that
 * takes the ticket; `quiet` shows no notice.
 */
export function change(text, path, body, options) {
  return changeBy(text, JSON.stringify([path, body]), () => api(path, body), options);
}

/** A change that `send` makes, perhaps in several requests. The same `key` is the same change. */
export function changeBy(text, key, send, { after, undo = "undo", quiet = false } = {}) {
  if (last?.key === key) return last.turn;
  draft = null;
  forgetRefusals();
  const again = () => changeBy(text, key, send, { after, undo, quiet });
  const turn = inTurn(async () => {
    const saved = await send().catch((error) => {
      const verdict = error.status || !error.retry ? "Not saved" : "Perhaps not saved";
      showFailure(key, `${verdict}: ${text}. ${error.message}`, error.retry && again);
      throw Object.assign(error, { shown: true });
    }).finally(() => {
      if (last?.turn === turn) last = null;
    });
    forgetFailure(key);
    if (saved.model) adopt(saved.model);
    if (saved.added === 0) showNotice("The model has that already");
    else if (saved.ticket) record({ text, ticket: saved.ticket, path: undo }, quiet);
    after?.(saved);
    return saved;
  });
  last = { key, turn };
  return turn;
}

/** Remember a step. */
export function record({ text, ticket, path = "undo" }, quiet = false) {
  stacks.undo.push({ text, ticket, path });
  stacks.redo.length = 0;
  keepStacks();
  if (!quiet) showNotice(text);
}

/** Ctrl+Z goes to `work` first, while it is in sight. Its `undo` and `redo` say if they did any. */
export function beginDraft(work) {
  draft = work;
}

async function travel(way, back, said) {
  const step = stacks[way].at(-1);
  if (!step) return;
  let saved;
  try {
    saved = await api(step.path, { ticket: step.ticket });
  } catch (error) {
    if (error.status === CONFLICT && !error.retry) stacks[way].pop();
    keepStacks();
    throw new Error(`Not ${said.toLowerCase()}: ${step.text}. ${error.message}`);
  }
  stacks[back].push({ ...stacks[way].pop(), ticket: saved.ticket });
  keepStacks();
  adopt(saved.model, true);
  showNotice(`${said}: ${step.text}`);
}

const moves = {
  undo: () => inTurn(() => travel("undo", "redo", "Undone")),
  redo: () => inTurn(() => travel("redo", "undo", "Redone")),
};

function keepStacks() {
  sessionStorage.setItem("history", JSON.stringify(stacks));
  for (const way in moves) document.getElementById(way).disabled = !stacks[way].length;
}

onModel(() => {
  if (stacks.run !== model.run) stacks = { run: model.run, undo: [], redo: [] };
  keepStacks();
});
for (const way in moves) document.getElementById(way).onclick = moves[way];
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  if (event.target.matches(TYPED_IN)) return; // the field's own undo
  event.preventDefault();
  const way = event.shiftKey ? "redo" : "undo";
  if (draft?.element.isConnected && draft[way]()) return;
  if (!event.repeat) moves[way](); // a held key ends with the strokes
});

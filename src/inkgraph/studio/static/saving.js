// The queue of changes, and the truth about whether they are in the file.
import { button, fill, h } from "./dom.js";

const [state, banner, list] = ["saved", "trouble", "unsaved"].map((id) => document.getElementById(id));
const failures = new Map(); // by the request that failed
let queue = Promise.resolve();
let [waiting, file, trouble] = [0, "", null];

/** Run `task` once all earlier ones have ended. */
export function inTurn(task) {
  waiting += 1;
  showState();
  const turn = queue.then(task).finally(() => {
    waiting -= 1;
    showState();
  });
  queue = turn.catch(() => {});
  return turn;
}

/** Keep a failure in sight until it is mended or dismissed. `again` tries once more. */
export function showFailure(key, text, again) {
  const element = h("div.problem", {}, h("span.grow", {}, text),
    again && button("Try again", again, "primary"),
    button("Dismiss", () => forgetFailure(key)));
  failures.set(key, { element, again });
  showFailures();
}

export function forgetFailure(key) {
  if (failures.delete(key)) showFailures();
}

/** What cannot be tried again has been seen by the time that its author does something else. */
export function forgetRefusals() {
  for (const [key, { again }] of failures) if (!again) forgetFailure(key);
}

export function showFile(path) {
  file = state.title = path;
  showState();
}

/** What is wrong with the server or the file, as {state, advice, remedy}, or nothing. */
export function showTrouble(news) {
  if (news?.advice === trouble?.advice) return;
  trouble = news || null;
  fill(banner, trouble && [
    h("p.grow", {}, h("strong", {}, `${trouble.state}. `), trouble.advice),
    trouble.remedy && button(...trouble.remedy, "primary"),
  ]);
  showState();
}

function showFailures() {
  fill(list, [...failures.values()].map(({ element }) => element));
  showState();
}

function showState() {
  const fault = failures.size ? "Not saved" : trouble?.state;
  const text = waiting ? "Saving…" : (fault ?? `Saved in ${file.split(/[\\/]/).pop()}`);
  if (state.textContent !== text) state.textContent = text;
  state.classList.toggle("bad", Boolean(fault));
}

addEventListener("beforeunload", (event) => {
  if (waiting || [...failures.values()].some(({ again }) => again)) event.preventDefault();
});

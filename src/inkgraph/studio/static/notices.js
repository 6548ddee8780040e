// Messages at the foot of the page. A notice fades, and a problem stays until it is dismissed.
import { button, count, fill, h } from "./dom.js";

const NOTICE_MS = 3000;
const MOST_NAMED = 10;
const SLOW_MS = 2000;
const notice = document.getElementById("notice");
const problem = document.getElementById("problem");
let timer;

export function showNotice(text) {
  fill(problem);
  fill(notice, text);
  clearTimeout(timer);
  timer = setTimeout(() => fill(notice), NOTICE_MS);
}

export function showProblem(text) {
  fill(notice);
  fill(problem, h("div.problem", {}, h("span.grow", {}, text), button("Dismiss", () => fill(problem))));
}

/** Count and name the files that were not used, given a reason for each. */
export function showLeftOut(reasons) {
  if (!reasons.length) return;
  const named = [...new Set(reasons)].slice(0, MOST_NAMED).join("; ");
  showProblem(`Left out ${count(reasons.length, "file")}. ${named}`);
}

/** Says that work is going on, if it takes long. */
export function withPatience(promise) {
  const working = h("div.working", {}, "Working… The first time after installing can take a minute.");
  const slow = setTimeout(() => notice.after(working), SLOW_MS);
  return promise.finally(() => {
    clearTimeout(slow);
    working.remove();
  });
}

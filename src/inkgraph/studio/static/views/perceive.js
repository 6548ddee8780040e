// Perceive: looking again and again, until what is seen stops changing.
import { h } from "../dom.js";
import { heading } from "../parts/common.js";
import { dialoguePanel } from "../parts/dialogue.js";
import { settlingPanel } from "../parts/settling.js";

export function perceiveView() {
  const [dialogue, settling] = [dialoguePanel(), settlingPanel()];
  const advice = "To perceive is to look again at what you saw, until it stops changing.";
  const element = h("section", {},
    heading("Watch perception settle", advice),
    h("div.halves", {}, dialogue.element, settling.element));
  const refresh = () => Promise.all([dialogue.refresh(), settling.refresh()]);
  return { element, refresh, receive: settling.receive };
}

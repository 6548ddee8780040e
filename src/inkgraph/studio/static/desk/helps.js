// What stands above the lines: advice on how to begin, and keys for unusual letters.
import { button, count, fill, h, hint } from "../dom.js";
import { model } from "../model.js";
import { keepFocus, whenChanged } from "./elements.js";
import { editPage } from "./state.js";

const HARD_TO_TYPE = /[^ -~]/;
const [MOST_KEYS, LONGEST_KEY] = [40, 3];

/** `nameGroups` shows the look-alikes. */
export function advice(nameGroups) {
  const element = h("div.advice");
  const using = (use, text) => () => editPage(text, "imported", { use });

  const aboutImported = (lines, anyOpen) => [
    h("p", {}, `The text of ${count(lines, "line")} came with the file. Is it right?`),
    h("div.row", {},
      button("Yes, learn from it", using("teach", "Taught the file’s text"), "primary"),
      anyOpen && button("No, read them again", using("reread", "Set aside the file’s text"))),
  ];

  const howToBegin = () => [
    h("p", {}, h("strong", {}, "Type a line, and press Enter. "),
      "Each line that you type teaches the hand, and the rest are read for you."),
    hint("For separate signs, as in a cipher, it is quicker to ",
      button("name each shape once", nameGroups, "link"), "."),
  ];

  const draw = whenChanged((laidOut, hasLines, imported, anyOpen, untaught) => fill(element,
    !laidOut ? hint("Finding the lines…")
    : !hasLines ? hint("No writing was found. Turn the page if it lies on its side, or add a line.")
    : imported ? aboutImported(imported, anyOpen)
    : untaught && howToBegin()));

  function show({ lines, laid_out }) {
    const imported = lines.filter(({ by }) => by === "file");
    const anyOpen = imported.some(({ done }) => !done);
    draw(laid_out, lines.length > 0, imported.length, anyOpen, !model.classes.length);
  }

  return { element, show };
}

/** The letters that have been taught and are on no ordinary keyboard, the commonest of them. */
export function keys() {
  const element = h("div.keys", { onmousedown: keepFocus });
  const key = (label) => button(label, () => document.execCommand("insertText", false, label), "repeats");
  const draw = whenChanged((labels) => fill(element, labels.map(key)));
  const show = () => draw(model.classes
    .filter(({ label }) => HARD_TO_TYPE.test(label) && label.length <= LONGEST_KEY)
    .sort((a, b) => b.examples.length - a.examples.length)
    .slice(0, MOST_KEYS)
    .map(({ label }) => label)
    .sort());
  return { element, show };
}

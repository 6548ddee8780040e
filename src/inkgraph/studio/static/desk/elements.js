// Keeping elements up to date without taking them from under a pointer or a cursor.
import { button } from "../dom.js";

/** Give `parent` these children, and move none that is in its place, which would lose its focus. */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, at) => {
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at]);
  });
}

/** `draw`, which does nothing if it is given the same data as the last time. */
export function whenChanged(draw) {
  let last;
  return (...data) => {
    const now = JSON.stringify(data);
    if (now !== last) draw(...data);
    last = now;
  };
}

export const tool = (text, onclick) => button(text, onclick, "quiet");

/** A button whose sign needs a name, and which may be pressed in quick succession. */
export const signButton = (sign, name, onclick, kind = "repeats") =>
  Object.assign(button(sign, onclick, kind), { ariaLabel: name, title: name });

export const reveal = (element) => element?.scrollIntoView({ block: "nearest", inline: "nearest" });

export const keepFocus = (event) => event.preventDefault();

// Building elements. Strings always become text nodes, so a label can never become markup.

/** `tag` is a name and any classes, as in "button.quiet". Attributes named on… are listeners. */
export const h = (tag, ...rest) => build("http://www.w3.org/1999/xhtml", tag, ...rest);
export const svg = (tag, ...rest) => build("http://www.w3.org/2000/svg", tag, ...rest);

function build(namespace, tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElementNS(namespace, name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value);
  }
  return fill(element, ...children);
}

/** Replace an element's children. Lists are flattened, and anything false is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean).map(isolated));
  return element;
}

// A quoted label that runs from right to left would take its neighbours along.
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const isolated = (child) =>
  typeof child === "string" && RIGHT_TO_LEFT.test(child)
    ? child.replace(/“([^”]*)”/g, "“\u2068$1\u2069”")
    : child;

/** A button that is busy, and deaf, until what `onclick` returns has settled. */
export function button(text, onclick, kind) {
  const element = h(kind ? `button.${kind}` : "button", { type: "button" }, text);
  element.onclick = async (event) => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await onclick(event);
    } finally {
      element.ariaBusy = null;
    }
  };
  return element;
}

// The second click of a double click would land on whatever the first put under the pointer.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button:not(.repeats)")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

export const hint = (...words) => h("p.hint", {}, words);

export const labelInput = (name, placeholder = name) =>
  h("input", {
    list: "labels",
    "aria-label": name,
    placeholder,
    dir: "auto",
    maxlength: 200,
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
  });

export function form(onsubmit, ...children) {
  const element = h("form.row", { onsubmit: (event) => event.preventDefault() }, children);
  element.addEventListener("submit", onsubmit);
  return element;
}

export function slider(name, attributes, oninput) {
  const input = h("input", { type: "range", ...attributes, oninput });
  const output = h("output", { "aria-hidden": true }, input.value);
  input.addEventListener("input", () => (output.value = input.value));
  return { input, element: h("label.slider", {}, h("span", {}, name), input, output) };
}

/** A picture that the library drew, as an element. */
export function picture(markup) {
  const element = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  element.classList.add("picture");
  return element;
}

/** Where a pointer event happened, in an SVG element's own units. */
export const pointIn = (element, event) =>
  new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM().inverse());

export const naturally = new Intl.Collator(undefined, { numeric: true }).compare;
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

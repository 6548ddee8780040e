// Modal dialogs.
import { button, form, h, hint, labelInput } from "../dom.js";

/** Show `content(close)`. Resolves to what is passed to `close`, or to nothing on Escape. */
export function dialog(title, content) {
  return new Promise((resolve) => {
    const close = (result) => {
      resolve(result);
      element.close();
    };
    const element = h("dialog", { "aria-label": title }, h("h2", {}, title), content(close));
    element.onclose = () => {
      resolve();
      element.remove();
    };
    document.body.append(element);
    element.showModal();
  });
}

export function askLabel(title, advice, action, value = "") {
  const input = Object.assign(labelInput("Name"), { value });
  input.select();
  return dialog(title, (close) => [
    hint(advice),
    form(() => close(input.value), input,
      h("button.primary", {}, action), button("Cancel", () => close())),
  ]);
}

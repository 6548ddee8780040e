// Starts the page, and shows the view that the address names.
import { h } from "./dom.js";
import { model, onModel, watchModel } from "./model.js";
import { showProblem } from "./notices.js";
import { checkView } from "./views/check.js";
import { findView } from "./views/find.js";
import { perceiveView } from "./views/perceive.js";
import { readView } from "./views/read.js";
import { teachView } from "./views/teach.js";
import { tryView } from "./views/try.js";

// A view is {element, refresh, receive}. `refresh` follows the model, and `receive` takes files.
const makers = {
  teach: teachView,
  try: tryView,
  read: readView,
  find: findView,
  check: checkView,
  perceive: perceiveView,
};
const views = {};
let current;

function route() {
  if (!model.revision) return;
  const asked = location.hash.slice(1);
  const name = Object.hasOwn(makers, asked) ? asked : "teach";
  current = views[name] ??= makers[name]();
  document.querySelector("main").replaceChildren(current.element);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  current.refresh();
}

function receive(event, transfer) {
  if (!transfer.types.includes("Files")) return;
  event.preventDefault();
  current?.receive?.(transfer);
}

addEventListener("unhandledrejection", (event) => {
  const { name, message, shown } = event.reason;
  if (!shown) showProblem(message);
  if (name === "Error") event.preventDefault(); // a message for the user, not a bug
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => receive(event, event.dataTransfer));
addEventListener("paste", (event) => receive(event, event.clipboardData));
addEventListener("hashchange", route);

onModel(() => {
  const options = model.classes.map(({ label }) => h("option", { value: label }));
  document.getElementById("labels").replaceChildren(...options);
  for (const image of document.images) if (image.complete && !image.naturalWidth) image.src += "";
  current ? current.refresh() : route();
});
watchModel();

// Read: the document's pages, and the three ways to work on them.
import { reveal, whenChanged } from "../desk/elements.js";
import { groupsPane } from "../desk/groups.js";
import { desk, edit, onDesk, openPage, sync } from "../desk/state.js";
import { symbolsPane } from "../desk/symbols.js";
import { transcribePane } from "../desk/transcribe.js";
import { addFiles, addSample, offerExport } from "../desk/transfers.js";
import { button, fill, h } from "../dom.js";
import { choose, entriesOf } from "../files.js";
import { takePhoto } from "../parts/camera.js";
import { blank, heading, meter } from "../parts/common.js";

const DIRECTIONS = {
  ltr: "Left to right",
  rtl: "Right to left",
  ttb: "Columns, from the left",
  "ttb-rtl": "Columns, from the right",
};
const DOING = { teaching: "Learning…", reading: "Reading…", tidying: "Learning…" };

export function readView() {
  const lines = transcribePane(() => turnTo("Look-alikes"));
  const panes = {
    Lines: lines,
    Symbols: symbolsPane(async ({ page, box }) => {
      await Promise.all([turnTo("Lines"), openPage(page)]);
      lines.showSymbol(box);
    }),
    "Look-alikes": groupsPane(() => turnTo("Lines").then(lines.tour)),
  };
  const pages = h("div.pages", { role: "group", "aria-label": "Pages" });
  const [body, doing] = [h("div"), h("span.doing.hint.grow")];
  const problems = h("div.problems", { role: "alert" });
  let name = Object.keys(panes).find((each) => each === sessionStorage.getItem("desk-pane")) ?? "Lines";

  function turnTo(next) {
    sessionStorage.setItem("desk-pane", (name = next));
    show();
    return sync();
  }

  function show() {
    [welcome.hidden, work.hidden] = [Boolean(desk.page), !desk.page];
    listProblems(desk.problems);
    if (!desk.page) return;
    for (const tab of tabs) tab.ariaPressed = String(tab.textContent === name);
    if (body.firstChild !== panes[name].element) fill(body, panes[name].element);
    direction.value = desk.page.direction;
    fill(doing, DOING[desk.doing]);
    listPages(desk.pages.map(({ revision, ...listed }) => listed), desk.page.id);
    revealPage(desk.page.id);
    panes[name].refresh();
  }

  const listProblems = whenChanged((texts) => fill(problems, texts.map((text) => h("p", {}, text))));
  const listPages = whenChanged((all, open) => fill(pages, all.map((page) => pageButton(page, open))));
  const revealPage = whenChanged(() => reveal(pages.querySelector("[aria-current]")));

  const chooseFiles = async () => addFiles(await choose({ multiple: true }));
  const camera = () => button("Camera", async () => addFiles(await takePhoto()));
  const tabs = Object.keys(panes).map((each) => button(each, () => turnTo(each)));
  const direction = h("select", {
    "aria-label": "Reading order",
    onchange: () => edit("Changed the reading order", "direction", { direction: direction.value }),
  }, Object.entries(DIRECTIONS).map(([value, text]) => h("option", { value }, text)));

  const welcome = h("div", { hidden: true },
    heading("Read a document",
      "Type a few lines, and the rest are read for you. Everything is saved beside the model."),
    blank("Drop pages here",
      "Photos or scans, a PDF or a TIFF. PAGE and ALTO files go with their images.",
      button("Choose files…", chooseFiles, "primary"), camera(),
      button("Use a sample page", addSample)));
  const work = h("div.stack", { hidden: true },
    h("div.row.shelf", {}, pages, h("div.row", {},
      button("Add pages…", chooseFiles), camera(), button("Export…", offerExport, "primary"))),
    h("div.row.ways", {}, h("div.tabs", {}, tabs), doing, direction),
    body);
  const element = h("section.desk", {}, problems, welcome, work);

  desk.wish = () => element.isConnected && panes[name].wish();
  onDesk(show);
  return { element, refresh: sync, receive: async (transfer) => addFiles(await entriesOf(transfer)) };
}

function pageButton({ id, name, lines, done }, open) {
  const progress = h("span.row", {}, meter(done / (lines || 1)), lines ? `${done} of ${lines} lines` : "…");
  const kind = lines && done === lines ? "finished" : "";
  const element = button([h("strong", {}, name), progress], () => openPage(id), kind);
  return Object.assign(element, { title: name, ariaCurrent: id === open ? "page" : null });
}

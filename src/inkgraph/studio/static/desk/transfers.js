// Pages into the document, and the document out.
import { api, request } from "../api.js";
import { button, count, h, hint } from "../dom.js";
import { download, encode } from "../files.js";
import { showNotice, showProblem } from "../notices.js";
import { dialog } from "../parts/dialogs.js";
import { inTurn } from "../saving.js";
import { openPage, sync } from "./state.js";

const LAYOUT = /\.xml$/i;
const DOCUMENT = /\.(pdf|xml)$/i;
const NAMED = 5; // of the files that are left out
const FORMATS = {
  text: ["Plain text", "A line of text for each line."],
  html: ["Web page", "The images, with each symbol’s reasons."],
  page: ["PAGE XML", "For Transkribus and eScriptorium."],
  alto: ["ALTO XML", "For eScriptorium, kraken and libraries."],
  csv: ["CSV", "For a spreadsheet: a row for each symbol."],
  jsonl: ["JSON Lines", "The same, for programs."],
};

/** Add every file, and open the first of their pages. A PAGE or ALTO file follows its image. */
export async function addFiles(entries) {
  const files = entries.filter(({ foreign, path }) => !foreign || DOCUMENT.test(path))
    .sort((a, b) => LAYOUT.test(a.path) - LAYOUT.test(b.path));
  const [added, problems] = [new Set(), []];
  if (entries.length && !files.length) throw new Error("There are no images or PDFs there.");
  for (const [at, entry] of files.entries()) {
    if (files.length > 1) showNotice(`Adding ${at + 1} of ${files.length} files…`);
    try {
      const { pages } = await inTurn(async () => api("desk/files", await encode(entry)));
      for (const id of pages) added.add(id);
    } catch (error) {
      problems.push(error.message);
    }
  }
  await (added.size ? openPage([...added][0]) : sync());
  const reasons = problems.slice(0, NAMED).join("; ");
  if (problems.length) showProblem(`Left out ${count(problems.length, "file")}. ${reasons}`);
  else if (added.size) showNotice(`Added ${count(added.size, "page")}`);
}

export async function addSample() {
  const file = await (await request("desk/sample-page.png")).blob();
  await addFiles([{ file, path: "sample-page.png" }]);
}

export function offerExport() {
  return dialog("Export the whole document", (close) => [
    h("ul.formats", {}, Object.entries(FORMATS).map(([format, [name, use]]) =>
      h("li", {}, button(name, () => exportAs(format).finally(close)), hint(use)))),
    h("div.row", {}, button("Cancel", () => close()))]);
}

async function exportAs(format) {
  await inTurn(() => {}); // what was just typed is part of it
  const response = await request(`desk/export?format=${format}`);
  const name = response.headers.get("content-disposition").split("''")[1];
  download(decodeURIComponent(name), await response.blob());
}

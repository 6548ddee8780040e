// Files into the page and out of it.
import { api } from "./api.js";
import { h, naturally } from "./dom.js";
import { showLeftOut } from "./notices.js";

const MAX_BYTES = 50e6;
const SYMBOL_FILE =
  /\.(png|jpe?g|jfif|tiff?|gif|bmp|webp|p[bgpn]m|hei[cf]|avif|jp[2x]|j2k|svg|inkml|ndjson)$/i;
const STRAY = /(^|\/)(\.|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/i;

// An entry is {file, path}, where the path starts at whatever was dropped or chosen.
// It is `foreign` if it was in a folder and is of another type. Those come last.
const wanted = (entries) =>
  entries
    .filter(({ path }) => !path.includes("/") || !STRAY.test(path))
    .map((it) => ({ ...it, foreign: it.path.includes("/") && !SYMBOL_FILE.test(it.path) }))
    .sort((a, b) => a.foreign - b.foreign || naturally(a.path, b.path));

/** The entries of a drop or a paste, with folders opened. */
export async function entriesOf(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? walk(entry) : { file, path: file.name };
  });
  return wanted((await Promise.all(found)).flat());
}

async function walk(entry) {
  const ask = (owner, method) => new Promise((resolve, reject) => owner[method](resolve, reject));
  if (entry.isFile) return [{ file: await ask(entry, "file"), path: entry.fullPath.slice(1) }];
  const [reader, children] = [entry.createReader(), []];
  for (let batch; (batch = await ask(reader, "readEntries")).length; ) children.push(...batch);
  return (await Promise.all(children.map(walk))).flat();
}

/** The entries that the user picks in the system's dialog. */
export function choose(attributes = {}) {
  const input = h("input", { type: "file", ...attributes });
  input.click();
  const entry = (file) => ({ file, path: file.webkitRelativePath || file.name });
  return new Promise((done) => {
    input.onchange = input.oncancel = () => done(wanted([...input.files].map(entry)));
  });
}

/** An entry as the API takes it. */
export async function encode({ file, path }) {
  if (file.size > MAX_BYTES) throw new Error(`${path} is over the limit of 50 MB`);
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(new Error(`${path} cannot be read`));
    reader.readAsDataURL(file);
  });
  return { name: path, file: reader.result.split(",")[1] ?? "" };
}

/** The drawings in an entry, each as {picture, symbol}. A browser cannot show every format itself. */
export const previews = async (entry) => api("preview", await encode(entry));

/** The lists that `read` gives for some entries, joined. Files that fail are counted and named. */
export async function readEach(entries, read) {
  const [results, leftOut] = [[], []];
  for (const entry of entries) {
    await read(entry).then((some) => results.push(...some), (error) => leftOut.push(error.message));
  }
  showLeftOut(leftOut);
  return results;
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

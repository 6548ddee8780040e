// Teaching many files at once, as `inkgraph learn --add` does.
import { api } from "../api.js";
import { count } from "../dom.js";
import { encode } from "../files.js";
import { changeBy, record } from "../history.js";
import { showLeftOut, showNotice } from "../notices.js";
import { askLabel } from "./dialogs.js";

export const SELF_LABELLED = /\.(ndjson|inkml)$/i;
const BATCH_BYTES = 20e6;
const BATCH_FILES = 200;

/** Teach file entries, as one change. `into` is the class that they were dropped on, if any. */
export async function teachFiles(files, into) {
  if (!files.length) return;
  const entries = files.filter(({ foreign }) => !foreign);
  if (!entries.length) throw new Error("There are no images there.");
  const labelled = await withLabels(entries, into);
  if (!labelled) return;
  const taught = labelled.filter(({ stray }) => !stray);
  const leftOut = [
    ...files.slice(entries.length).map(({ path }) => `${path} is of another type`),
    ...labelled.filter(({ stray }) => stray).map(({ path }) => `${path} is in no subfolder`),
  ];
  const after = ({ added, held, skipped }) => {
    if (added && held) showNotice(`Taught ${count(added, "new example")}, and had ${held} already`);
    showLeftOut([...leftOut, ...skipped]);
  };
  const key = JSON.stringify(taught.map(({ path, label, file }) => [path, label, file.size]));
  await changeBy(`Taught from ${count(taught.length, "file")}`, key, sender(taught), { after });
}

/** A function that sends the entries in batches. After a failure it carries on where it stopped. */
function sender(entries) {
  const unsent = [...batches(entries)];
  const total = { added: 0, held: 0, skipped: [] };
  const skip = (error) => void total.skipped.push(error.message);

  async function send(batch) {
    const example = async (entry) => ({ ...(await encode(entry)), label: entry.label });
    const examples = (await Promise.all(batch.map((it) => example(it).catch(skip)))).filter(Boolean);
    try {
      const { added, held, skipped, ...rest } = await api("add", { examples, joining: total.ticket });
      Object.assign(total, rest, { added: total.added + added, held: total.held + held });
      total.skipped.push(...skipped);
    } catch (error) {
      if (!error.retry) return examples.forEach(() => skip(error));
      if (total.ticket) record({ text: "Taught from some of the files", ticket: total.ticket });
      total.ticket = null;
      throw error;
    }
  }

  return async () => {
    for (; unsent.length; unsent.shift()) await send(unsent[0]);
    if (!total.ticket) throw new Error(total.skipped[0]);
    return total;
  };
}

/**
 * Each entry with its `label`, which a pen file may leave to its drawings, or else as a `stray`.
 * A folder's subfolders are labels. A folder with none is one label.
 */
async function withLabels(entries, into) {
  const folders = entries.map(({ path }) => path.split("/").slice(0, -1));
  const divided = new Set(folders.filter(([, subfolder]) => subfolder).map(([top]) => top));
  const several = new Set(folders.map(([top]) => top).filter(Boolean)).size > 1;
  const loose = entries.filter(({ path }) => !path.includes("/") && !SELF_LABELLED.test(path));
  const advice = `Name the symbol in ${count(loose.length, "file")}.`;
  const asked = !into && loose.length && (await askLabel("Which symbol is this?", advice, "Teach"));
  if (asked === undefined) return null;
  return entries.map((entry, i) => {
    const [top, subfolder] = folders[i];
    if (divided.has(top)) return { ...entry, label: subfolder, stray: !subfolder };
    if (into && !(top && several)) return { ...entry, label: into };
    return { ...entry, label: SELF_LABELLED.test(entry.path) ? null : (top ?? asked) };
  });
}

function* batches(entries) {
  let [batch, bytes] = [[], 0];
  for (const entry of entries) {
    if (batch.length === BATCH_FILES || (batch.length && bytes + entry.file.size > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(entry);
    bytes += entry.file.size;
  }
  if (batch.length) yield batch;
}

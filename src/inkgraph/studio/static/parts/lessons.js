// Teaching many files at once.
import { count } from "../dom.js";
import { encode } from "../files.js";
import { change } from "../history.js";
import { showProblem } from "../notices.js";
import { askLabel } from "./dialogs.js";

export const SELF_LABELLED = /\.(ndjson|inkml)$/i;
const BATCH_BYTES = 20e6;
const BATCH_FILES = 1000;

/** Teach file entries as `label`. Without one, each takes its own or its folder's. */
export async function teachFiles(files, label) {
  const entries = files.filter(({ foreign }) => !foreign);
  if (!entries.length) throw new Error("There are no images there.");
  const labelled = label ? entries.map((entry) => ({ ...entry, label })) : await named(entries);
  const problems = files.slice(entries.length).map(({ path }) => `${path} is of another type`);
  for (const batch of batches(labelled)) {
    problems.push(...(await teachBatch(batch).catch((error) => batch.map(() => error.message))));
  }
  const [many, first] = [count(problems.length, "file"), [...new Set(problems)].slice(0, 10).join("; ")];
  if (problems.length) showProblem(`Left out ${many}. ${first}`);
}

/** Resolves to the reasons for any files that were skipped. */
async function teachBatch(batch) {
  const example = async (entry) => ({ label: entry.label, ...(await encode(entry)) });
  const examples = await Promise.all(batch.map(example));
  const saved = await change(`Taught from ${count(batch.length, "file")}`, "teach", { examples });
  return saved.skipped;
}

async function named(entries) {
  const loose = entries.filter(({ path }) => !path.includes("/") && !SELF_LABELLED.test(path));
  const advice = `Name the symbol in ${count(loose.length, "file")}.`;
  const asked = loose.length && (await askLabel("Which symbol is this?", advice, "Teach"));
  return entries
    .map((entry) => {
      const [dropped, subfolder] = entry.path.split("/").slice(0, -1);
      const own = SELF_LABELLED.test(entry.path) && !subfolder;
      return { ...entry, label: own ? null : (subfolder ?? dropped ?? asked) };
    })
    .filter(({ label }) => label !== undefined);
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

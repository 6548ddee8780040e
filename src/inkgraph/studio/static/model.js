// This tab's copy of the model's contents, kept in step with the file.
import { api } from "./api.js";
import { naturally } from "./dom.js";
import { showNotice } from "./notices.js";
import { inTurn, showFile, showTrouble } from "./saving.js";

const POLL_MS = 1500;
const listeners = [];
let adoptions = 0;
let lost = false; // while the server or the file cannot be had

export const model = { revision: null, run: null, path: "", classes: [], deleted: [] };

/** `listener` is called when the model changes, and when it can be had again. */
export const onModel = (listener) => listeners.push(listener);

export const examplesById = () =>
  new Map(model.classes.flatMap((c) => c.examples.map((e) => [e.id, { ...e, label: c.label }])));

/** Take the server's word for what the model holds. `news` refreshes the view in any case. */
export function adopt(contents = model, news = false) {
  if (lost) showNotice("The model is open again");
  news ||= lost || contents.revision !== model.revision || contents.run !== model.run;
  [lost, adoptions] = [false, adoptions + 1];
  Object.assign(model, contents);
  model.classes.sort((a, b) => naturally(a.label, b.label));
  showFile(model.path);
  showTrouble(!model.on_disk && {
    state: "File deleted",
    advice: `${model.path} is gone. Your symbols are safe until the studio stops.`,
    remedy: ["Save it again", restore],
  });
  if (news) for (const listener of listeners) listener();
}

/** Pick up what other tabs and programs do to the file. */
export async function watchModel() {
  const before = adoptions;
  try {
    const state = await api("revision");
    const same = state.revision === model.revision && state.run === model.run;
    const contents = same ? state : await api("model");
    if (adoptions === before) adopt(contents); // or a save has brought newer news
  } catch (error) {
    lost = true;
    showTrouble(troubleOf(error));
  }
  setTimeout(watchModel, POLL_MS);
}

function troubleOf({ status, message }) {
  if (!status) {
    const advice = "Run “inkgraph studio” again as you did before, and this page will carry on.";
    return { state: "Not connected", advice: `${message} ${advice}` };
  }
  const remedy = status === 409 && ["Restore the last good version", restore];
  return { state: "Cannot open the model", advice: message, remedy };
}

async function restore() {
  const { model: contents, backup } = await inTurn(() => api("restore", {}));
  adopt(contents);
  showNotice(backup ? `Restored. The damaged file is kept as ${backup}` : "Restored");
}

// This tab's view of the document, kept in step with its file.
import { api, coalesced } from "../api.js";
import { change } from "../history.js";
import { model } from "../model.js";

const [BUSY_MS, IDLE_MS] = [250, 1500];
const listeners = [];
let wanted = localStorage.getItem("desk-page");
let timer;

/** `page` is the open one, with all its lines. `wish()` says what the server should read first. */
export const desk = { pages: [], labels: {}, doing: null, problems: [], page: null, wish: () => null };

export const onDesk = (listener) => listeners.push(listener);

/** Ask what is new, and go on asking for as long as `desk.wish` answers. */
export const sync = coalesced(async () => {
  clearTimeout(timer);
  const [wish, asked] = [desk.wish(), wanted];
  if (!wish) return;
  try {
    const contents = await api(`desk?${new URLSearchParams({ page: wanted ?? "", ...wish })}`);
    const { pages } = contents;
    const listed = pages.find(({ id }) => id === wanted) ?? pages.find(isUnfinished) ?? pages[0];
    const version = `${listed?.id} ${listed?.revision} ${model.run}`;
    if (!pages.some(({ id }) => id === wanted) && wanted === asked) wanted = listed?.id;
    let page = listed && desk.page;
    if (listed && version !== page?.version) {
      page = { ...listed, version, ...(await api(`desk/pages/${listed.id}`)) };
    }
    Object.assign(desk, contents, { page });
  } catch (error) {
    if (!error.status) return; // the shell says that the studio is not answering
    Object.assign(desk, { doing: null, problems: [error.message] });
  } finally {
    timer = setTimeout(sync, desk.doing ? BUSY_MS : IDLE_MS);
  }
  for (const listener of listeners) listener();
});

const isUnfinished = ({ lines, done }) => !lines || done < lines;

export function openPage(id) {
  localStorage.setItem("desk-page", (wanted = id));
  return sync();
}

/** Save a change to the document. It resolves once `desk` shows it. */
export async function edit(text, path, body, options) {
  await change(text, `desk/${path}`, body, { undo: "desk/undo", ...options });
  await sync();
}

/** The same, for something on the open page. */
export const editPage = (text, path, ...rest) => edit(text, `pages/${desk.page.id}/${path}`, ...rest);

export const nameSymbols = (symbols, label) =>
  edit(symbols.length > 1 ? `Named ${symbols.length} symbols “${label}”` : `Taught “${label}”`,
    "label", { symbols, label });

// Review by symbol: every occurrence of one label, the oddest first, to rename many at a time.
import { api, coalesced } from "../api.js";
import { button, count, fill, form, h, labelInput, naturally } from "../dom.js";
import { blank } from "../parts/common.js";
import { tool, whenChanged } from "./elements.js";
import { cutting } from "./shapes.js";
import { desk, nameSymbols } from "./state.js";

const AT_FIRST = 150;

/** `showInLine({page, box})` opens a symbol where it is written. */
export function symbolsPane(showInLine) {
  const search = h("input", { type: "search", placeholder: "Find a label", dir: "auto" });
  const input = labelInput("They are", "What are they?");
  const [labels, title, grid] = [h("div.labels"), h("h2.grow"), h("div.tiles.occurrences")];
  const [more, tally] = [h("div.row"), h("span.hint")];
  let [label, most] = [sessionStorage.getItem("desk-label"), AT_FIRST];
  let [shown, anchor] = []; // what the grid is of, and the tile that a run starts from

  const picked = () => [...grid.querySelectorAll("[aria-pressed=true]")];

  const drawLabels = whenChanged((counts, sought) => {
    const all = Object.keys(counts).sort(naturally).filter((each) => each.includes(sought));
    fill(labels, all.map((each) => Object.assign(
      button([h("strong", {}, each), h("span.hint", {}, String(counts[each]))], () => open(each)),
      { ariaCurrent: each === label ? "true" : null })));
  });
  const listLabels = () => drawLabels(desk.labels, search.value, label);
  Object.assign(search, { ariaLabel: search.placeholder, oninput: listLabels });

  function open(next) {
    sessionStorage.setItem("desk-label", (label = next));
    [most, shown] = [AT_FIRST, null];
    pick([], true);
    return refresh();
  }

  function pick(tiles, alone, pressed = true) {
    for (const tile of alone ? picked() : []) tile.ariaPressed = "false";
    for (const tile of tiles) tile.ariaPressed = String(pressed);
    const many = picked().length;
    actions.disabled = !many;
    fill(tally, many ? `${many} chosen` : "Click those that are wrong. Shift-click takes a run.");
  }

  function onclick({ currentTarget: tile, shiftKey }) {
    const tiles = [...grid.children];
    const ends = [tile, shiftKey && anchor?.isConnected ? anchor : tile];
    const [from, to] = ends.map((end) => tiles.indexOf(end)).sort((a, b) => a - b);
    pick(tiles.slice(from, to + 1), false, shiftKey || tile.ariaPressed !== "true");
    anchor = tile;
  }

  async function rename(name) {
    const tiles = picked();
    input.value = "";
    pick([], true);
    await nameSymbols(tiles.map(({ symbol: { page, box } }) => ({ page, box })), name).catch((error) => {
      pick(tiles);
      throw error;
    });
    for (const tile of tiles) name === label ? tile.classList.add("checked") : tile.remove();
  }

  /** The tiles stay where they are while any is chosen, or while pages are still being read. */
  const load = coalesced(async () => {
    const wanted = JSON.stringify([label, most, desk.pages.map(({ id, revision }) => [id, revision])]);
    if (wanted === shown || (shown && (desk.doing || picked().length))) return;
    const asked = label;
    const { total, symbols } = await api(`desk/symbols?${new URLSearchParams({ label, most })}`);
    if (asked !== label || (shown && picked().length)) return;
    shown = wanted;
    fill(title, `${count(total, "symbol")} read as “${label}”, the oddest first`);
    fill(grid, symbols.map(tileOf));
    fill(more, total > symbols.length && button("Show more", showMore));
    pick([]);
  });

  function tileOf(symbol) {
    const page = desk.pages.find(({ id }) => id === symbol.page) ?? { id: symbol.page, quarters: 0 };
    const ariaLabel = `${label}, ${symbol.state}, on ${page.name}`;
    const tile = h(`button.tile.repeats.${symbol.state}`, { onclick }, cutting(page, symbol.box));
    return Object.assign(tile, { symbol, ariaLabel, ariaPressed: "false", title: page.name });
  }

  function showMore() {
    [most, shown] = [3 * most, null];
    return load();
  }

  function refresh() {
    const known = Object.keys(desk.labels);
    const commonest = known.sort((a, b) => desk.labels[b] - desk.labels[a])[0];
    if (!known.includes(label) && !picked().length) [label, shown] = [commonest, null];
    [nothing.hidden, review.hidden] = [known.length > 0, !known.length];
    listLabels();
    return known.length && load();
  }

  const actions = h("fieldset.row.grow", { disabled: true },
    form(() => rename(input.value.trim()), input, h("button.primary", {}, "Relabel")),
    button("They are right", () => rename(label)),
    tool("Show in its line", () => showInLine(picked()[0].symbol)));
  const nothing = blank("Nothing is read yet",
    "Type a line or name some symbols, and all their like will be gathered here.");
  const review = h("div.by-symbol", {},
    h("div.card.stack", {}, search, labels),
    h("div.card.stack", {},
      h("div.row", {}, title,
        tool("All", () => pick([...grid.children])), tool("None", () => pick([], true))),
      h("p.key.hint", {}, ["unsure", "checked"].map((kind) => h(`span.${kind}`, {}, kind))),
      grid, more, h("div.bar.row", {}, actions, tally)));
  return { element: h("div", {}, nothing, review), refresh, wish: () => ({ everything: true }) };
}

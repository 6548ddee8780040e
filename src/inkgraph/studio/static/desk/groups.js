// Starting from nothing: naming each group of like shapes once.
import { api, coalesced } from "../api.js";
import { button, count, form, h, hint, labelInput } from "../dom.js";
import { blank } from "../parts/common.js";
import { arrange } from "./elements.js";
import { cutting } from "./shapes.js";
import { desk, nameSymbols } from "./state.js";

const TAUGHT = 5; // of each group. The rest are then read by the model

/** A group is listed until the document has a name for one of its members. */
export function groupsPane(ondone) {
  const list = h("ul.groups");
  let [rows, shown] = [new Map()];

  const load = coalesced(async () => {
    const { page } = desk;
    if (!page?.laid_out || page.version === shown) return;
    const groups = await api(`desk/pages/${page.id}/groups`);
    const keys = groups.map((boxes) => `${page.id} ${page.quarters} ${boxes[0]}`);
    const first = !keys.some((key) => rows.has(key));
    rows = new Map(groups.map((boxes, i) => [keys[i], rows.get(keys[i]) ?? groupRow(page, boxes)]));
    for (const row of rows.values()) row.hidden = Boolean(row.saving);
    arrange(list, [...rows.values()]);
    [shown, naming.hidden, named.hidden] = [page.version, !rows.size, rows.size > 0];
    if (first) list.querySelector("input")?.focus({ preventScroll: true });
  });

  function groupRow(page, boxes) {
    const input = labelInput("Group name", `Name ${count(boxes.length, "symbol")}`);
    const members = boxes.slice(0, TAUGHT);
    const about = { "aria-pressed": "true", "aria-label": "Belongs here", onclick: toggle };
    const tiles = members.map((box) => h("button.tile.repeats", about, cutting(page, box)));

    async function teach() {
      const kept = members.filter((_, i) => tiles[i].ariaPressed === "true");
      if (!kept.length) throw new Error("Keep at least one of the group to name.");
      const others = [...list.children].filter((other) => !other.hidden);
      (others[others.indexOf(row) + 1] ?? others[0]).querySelector("input").focus();
      row.hidden = row.saving = true;
      try {
        await nameSymbols(kept.map((box) => ({ page: page.id, box })), input.value.trim());
      } finally {
        [row.saving, shown] = [false, null];
        await load();
      }
    }

    const row = h("li", {}, h("div.tiles", {}, tiles), form(teach, input, h("button", {}, "Teach")));
    return row;
  }

  const naming = h("div.card.stack", {},
    h("div.row", {}, h("h2.grow", {}, "Name each shape once"), button("Skip the rest", ondone)),
    hint("This page’s separate symbols are grouped by shape. ",
      "Click any that does not belong, type a name and press Enter."),
    list);
  const named = blank("No group is left to name", "The rest of the page is read from them.",
    button("Check the doubtful symbols", ondone, "primary"));
  named.hidden = true;
  return { element: h("div", {}, naming, named), refresh: load, wish: () => ({}) };
}

function toggle({ currentTarget: tile }) {
  tile.ariaPressed = String(tile.ariaPressed !== "true");
}

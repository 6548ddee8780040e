// Find: open drawings, box a few symbols in them, and see the rest found.
import { api, coalesced, request } from "../api.js";
import { button, fill, h, naturally } from "../dom.js";
import { choose, download, encode, entriesOf, readEach } from "../files.js";
import { takePhoto } from "../parts/camera.js";
import { blank, heading } from "../parts/common.js";
import { markup } from "../parts/markup.js";

const EXPORTS = { CSV: "csv", COCO: "json", GraphML: "graphml" };

const title = ({ name, page }) => (page > 1 ? `${name}, page ${page}` : name);

export function findView() {
  const [toolbar, body] = [h("div.row.toolbar"), h("div")];
  let [wanted, shown] = [sessionStorage.getItem("drawing"), null];

  const refresh = coalesced(async () => {
    const drawings = (await api("drawings")).sort((a, b) => naturally(title(a), title(b)));
    const drawing = drawings.find(({ id }) => id === wanted) ?? drawings[0];
    if (!drawing || drawing.id !== shown?.id) {
      shown = drawing && { id: drawing.id, ...markup(drawing) };
      fill(body, shown?.element ?? invitation);
    }
    const listed = JSON.stringify([drawing, drawings]);
    if (listed !== toolbar.dataset.listed) fill(toolbar, drawing && tools(drawing, drawings));
    toolbar.dataset.listed = listed;
    await shown?.refresh();
  });

  function turnTo(id) {
    sessionStorage.setItem("drawing", (wanted = id));
    return refresh();
  }

  async function open(entries) {
    const opened = await readEach(entries, async (entry) => api("drawings", await encode(entry)));
    if (opened.length) await turnTo(opened[0].id);
  }

  const pick = async () => open(await choose({ multiple: true }));
  const close = ({ id }) => api(`drawings/${id}/close`, {}).then(refresh);

  async function save(form) {
    download(`found.${form}`, await (await request(`drawings/export.${form}`)).text());
  }

  const tools = (drawing, drawings) => [
    h("select", { "aria-label": "Drawing", onchange: (event) => turnTo(event.target.value) },
      drawings.map((it) => h("option", { value: it.id, selected: it === drawing }, title(it)))),
    button("Add…", pick, "quiet"),
    button("Close", () => close(drawing), "quiet"),
    h("span.row.exports", {}, h("span.hint", {}, "Export all:"),
      Object.entries(EXPORTS).map(([name, form]) => button(name, () => save(form), "quiet"))),
  ];

  const invitation = blank("Drop drawings here", "Circuits, flowcharts, music: photos, scans or PDFs.",
    button("Choose drawings…", pick, "primary"),
    button("Camera", async () => open(await takePhoto())));
  addEventListener("focus", () => body.isConnected && refresh()); // another tab may have opened some
  const advice = "Box a few of each symbol. The rest are found, with the lines that join them.";
  return {
    element: h("section.finding", {}, heading("Find symbols in drawings", advice), toolbar, body),
    refresh,
    receive: async (transfer) => open(await entriesOf(transfer)),
  };
}

// One dashboard, drawn by the same script as an exported page, with live filters and edits.
import { wasStopped } from "./api.js";
import { loadPlotly } from "./chart.js";
import { editBar, tileTools } from "./dashboard_edits.js";
import { menu } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { download } from "./download.js";
import { filterBar } from "./filters.js";
import { icon } from "./icons.js";
import { blank, problem, skeleton } from "./states.js";
import { t } from "./words.js";

function filtersIn(params) {
  try {
    return { ...JSON.parse(params.get("filters")) };
  } catch {
    return {};
  }
}

export function dashboardPage(source, { id, params, signal: visit }) {
  const path = `/dashboards/${id}`;
  let filters = filtersIn(params); // only those that differ from the dashboard's own
  let shown = null;
  let opening = new AbortController();
  visit.addEventListener("abort", () => opening.abort());
  const [title, fault, tiles, vacant] = [h("h1"), h("div.slot"), h("div.board", skeleton()), h("div.slot")];
  const bar = filterBar((changed) => {
    filters = changed ? { ...filters, ...changed } : {};
    const kept = Object.keys(filters).length > 0 && JSON.stringify(filters);
    if (!visit.aborted) history.replaceState(null, "", source.link(path.slice(1), { filters: kept }));
    open();
  });

  async function draw(dashboard, signal) {
    if (dashboard.board.tiles.some(({ kind }) => kind === "chart")) await loadPlotly();
    signal.throwIfAborted();
    shown = dashboard;
    title.textContent = dashboard.title;
    tools.hidden = false;
    bar.show(dashboard.filters, Object.keys(filters).length > 0);
    SqlagentBoard.draw(tiles, dashboard.board);
    tiles.querySelectorAll(".tile").forEach((card, place) => card.prepend(tileTools(dashboard.tiles, place, edit)));
    fill(vacant, !dashboard.tiles.length && blank("board", t("No tiles yet"), t("Pin an answer from a conversation, or add a tile with Edit.")));
  }

  async function open() {
    opening.abort(); // a slower, older reply must never be drawn under newer filters
    opening = new AbortController();
    const { signal } = opening;
    tiles.ariaBusy = "true";
    fill(fault);
    try {
      await draw(await source.api.post(`${path}/open`, { filters }, { signal }), signal);
    } catch (error) {
      if (wasStopped(error)) return;
      // Nor may the old numbers stay under them.
      SqlagentBoard.draw(tiles, { tiles: [], notes: [] });
      bar.offerReset(Object.keys(filters).length > 0);
      fill(fault, problem(error, open));
    }
    tiles.ariaBusy = null;
  }

  async function edit(change, signal) {
    const sent = filters;
    const edited = await source.api.post(`${path}/edit`, { edit: change, filters }, { signal });
    await (sent === filters ? draw(edited, visit) : open());
    const place = shown.tiles.findIndex((tile) => tile.id === change.tile);
    if (change.action === "move") tiles.querySelectorAll(".tile-tools")[place]?.focus();
  }

  const save = (format) => async () =>
    download(await source.api.send("POST", `${path}/export`, { body: { format, filters } }), shown.title, format);
  const toggle = button(t("Edit"), () => {
    const editing = page.classList.toggle("editing");
    fill(toggle, icon(editing ? "check" : "edit"), h("span", editing ? t("Done") : t("Edit"))).classList.toggle("primary", editing);
  }, { symbol: "edit" });
  const tools = h("div.buttons", { hidden: true },
    button(t("Refresh"), open, { symbol: "refresh" }),
    menu(t("Export"), "download", [[t("Web page"), save("html")], ["Excel", save("xlsx")], [t("Definition (YAML)"), save("yaml")]]),
    toggle);
  const page = h("div.page.roomy",
    h("header.split", h("div", h("a.back", { href: source.link("dashboards") }, icon("left"), t("Dashboards")), title), tools),
    editBar(source, path, () => shown.title, edit), bar.element, fault, tiles, vacant);
  open();
  return page;
}

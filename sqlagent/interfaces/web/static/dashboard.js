// One dashboard, drawn by the same script as an exported page, with live filters and edits.
import { wasStopped } from "./api.js";
import { loadPlotly } from "./chart.js";
import { choiceChips, offerChoice, withMarks } from "./dashboard_choices.js";
import { editBar, tileTools } from "./dashboard_edits.js";
import { isEmpty, linkParams, readLink } from "./dashboard_link.js";
import { shareButton, sharingNote } from "./dashboard_sharing.js";
import { menu } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { download } from "./download.js";
import { filterBar } from "./filters.js";
import { icon } from "./icons.js";
import { attempt, blank, problem, skeleton, toast } from "./states.js";
import { t } from "./words.js";

const keeping = (entries, keeps) => Object.fromEntries(Object.entries(entries).filter(([name]) => keeps(name)));

export function dashboardPage(source, { id, params, signal: visit }) {
  const path = `/dashboards/${id}`;
  let { view, isDamaged } = readLink(params);
  let shown = null;
  let opening = new AbortController();
  visit.addEventListener("abort", () => opening.abort());
  const [title, fault, tiles, vacant] = [h("h1"), h("div.slot"), h("div.board", skeleton()), h("div.slot")];
  const [whose, sharer] = [h("p.sharing"), h("span.share-slot")];
  const chips = h("ul.chips.chosen-rows", { "aria-label": t("Chosen in the tiles") });
  const bar = filterBar(
    (changed) => change(changed ? { filters: { ...view.filters, ...changed } } : { filters: {}, chosen: {} }),
    (name) => edit({ action: "remove_filter", name }));
  const isNarrowed = () => !isEmpty(view.filters) || !isEmpty(view.chosen);
  const card = (tile) => tiles.querySelectorAll(".tile")[shown.tiles.findIndex((each) => each.id === tile)];

  function remember(parts) {
    view = { ...view, ...parts };
    if (!visit.aborted) history.replaceState(null, "", source.link(path.slice(1), linkParams(view)));
  }

  function change(parts) {
    remember(parts);
    return open();
  }

  async function draw(dashboard, signal) {
    if (dashboard.board.tiles.some(({ kind }) => kind === "chart")) await loadPlotly();
    signal.throwIfAborted();
    shown = dashboard;
    remember({
      filters: keeping(view.filters, (name) => !dashboard.skipped_filters.includes(name)),
      chosen: Object.fromEntries(dashboard.choices.map(({ tile, values }) => [tile, values])),
    });
    title.textContent = dashboard.title;
    tools.hidden = false;
    toggle.hidden = !dashboard.can_edit;
    showSharing();
    undo.disabled = !dashboard.can_undo;
    bar.show(dashboard.filters, isNarrowed());
    fill(chips, choiceChips(dashboard.choices, clear));
    SqlagentBoard.draw(tiles, withMarks(dashboard), choose);
    tiles.querySelectorAll(".tile").forEach((each, place) => {
      offerChoice(each, dashboard, place, choose);
      if (dashboard.can_edit) each.prepend(tileTools(dashboard, place, edit));
    });
    fill(vacant, !dashboard.tiles.length && blank("board", t("No tiles yet"), t("Pin an answer from a conversation, or add a tile with Edit.")));
    const notices = [isDamaged && t("A part of the link could not be read, and is left out."), ...dashboard.skipped].filter(Boolean);
    fill(fault, notices.length > 0 && h("div.notice", { role: "status" }, icon("alert"), h("div", notices.map((text) => h("p", text)))));
    isDamaged = false;
  }

  function showSharing() {
    whose.textContent = sharingNote(shown);
    fill(sharer, shown.can_share && shareButton(shown, share));
  }

  async function share(shared) {
    await source.api.send("POST", `${path}/share`, { body: { shared } });
    shown = { ...shown, shared };
    showSharing();
    setTimeout(() => sharer.firstChild.focus()); // a dialog that is still open closes first
  }

  async function open(click) {
    opening.abort(); // a slower, older reply must never be drawn under newer filters
    opening = new AbortController();
    const { signal } = opening;
    tiles.ariaBusy = "true";
    fill(fault);
    try {
      // Until there are filters on the page, a bad one could not be mended there.
      await draw(await source.api.post(`${path}/open`, { ...view, click, skip_bad_filters: !shown }, { signal }), signal);
    } catch (error) {
      if (wasStopped(error)) return;
      if (click) {
        toast(icon("alert"), error.message || t("The server is not answering"));
      } else {
        // Nor may the old numbers stay under them.
        SqlagentBoard.draw(tiles, { tiles: [], notes: [] });
        bar.offerReset(isNarrowed());
        fill(fault, problem(error, () => open()));
      }
    }
    tiles.ariaBusy = null;
  }

  async function choose(place, row, fromList) {
    if (tiles.ariaBusy) return; // the row is one of tiles that are about to be replaced
    const tile = shown.tiles[place].id;
    const wasInTable = !fromList && document.activeElement.matches(".pickable");
    await open({ tile, row });
    const next = wasInTable ? card(tile)?.querySelector(".pickable[tabindex='0']") : fromList && card(tile)?.querySelector(".tile-head button");
    if (next) next.focus({ preventScroll: true });
  }

  async function clear(tile) {
    await change({ chosen: keeping(view.chosen, (each) => each !== tile) });
    (chips.querySelector("button") ?? refresh).focus({ preventScroll: true });
  }

  async function edit(made, signal) {
    const [sent, before] = [view, shown];
    const edited = await source.api.post(`${path}/edit`, { edit: made, ...view }, { signal });
    if (!edited.changed) toast(t("That changed nothing."));
    const isCurrent = sent === view;
    // A filter that the edit set or removed is the dashboard's own again.
    const valueIn = ({ filters }, name) => JSON.stringify(filters.find((each) => each.name === name)?.value);
    const isAsItWas = (name) => (isCurrent ? valueIn(edited, name) === valueIn(before, name) : valueIn(edited, name));
    remember({ filters: keeping(view.filters, isAsItWas) });
    await (isCurrent ? draw(edited, visit) : open());
    // What had the focus may be gone. A dialog that is still open closes first.
    setTimeout(() => {
      const isLost = document.activeElement === document.body || document.activeElement.disabled;
      if (isLost) (card(made.tile)?.querySelector(".tile-tools") ?? (undo.disabled ? toggle : undo)).focus();
    });
  }

  const save = (format) => async () => {
    await download(await source.api.send("POST", `${path}/export`, { body: { format, ...view } }), shown.title, format);
    if (format === "yaml" && !isEmpty(view.chosen)) toast(icon("alert"), t("A definition keeps the filters, but not what is chosen in the tiles."));
  };
  const toggle = button(t("Edit"), () => {
    const editing = page.classList.toggle("editing");
    fill(toggle, icon(editing ? "check" : "edit"), h("span", editing ? t("Done") : t("Edit"))).classList.toggle("primary", editing);
  }, { symbol: "edit" });
  const undo = button(t("Undo"), () => attempt(undo, () => edit({ action: "undo" })), { symbol: "undo" });
  undo.classList.add("when-editing");
  const refresh = button(t("Refresh"), () => open(), { symbol: "refresh" });
  const formats = [[t("Web page"), save("html")], ["PDF", save("pdf")], ["Excel", save("xlsx")], [t("Definition (YAML)"), save("yaml")]];
  const tools = h("div.buttons", { hidden: true }, refresh, menu(t("Export"), "download", formats), sharer, undo, toggle);
  const page = h("div.page.roomy",
    h("header.split", h("div", h("a.back", { href: source.link("dashboards") }, icon("left"), t("Dashboards")), title, whose), tools),
    editBar(source, path, () => shown.title, edit), bar.element, chips, fault, tiles, vacant);
  open();
  return page;
}

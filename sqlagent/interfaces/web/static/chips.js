// How a question was read, as chips. Each can be changed or removed, and more can be added.
import { h } from "./dom.js";
import { filterForm, rangeForm } from "./filter_forms.js";
import { icon } from "./icons.js";
import { pickButton, popover, searchList } from "./picker.js";
import { attempt } from "./states.js";
import { language, t } from "./words.js";

const names = ({ metrics }) => ({
  metrics: t("Metric"), by: metrics ? t("Breakdown") : t("Column"), where: t("Filter"), period: t("Period"), order: t("Order"), limit: t("Limit"), per: t("Limit in each"),
});

export function choicesOf(api, query, part) {
  return async (search, signal) => (await api.post("/explore/choices", { query, part, search, language }, { signal })).choices;
}

/** The list of what a part could be. `old` is the entry to replace, and `ends` are the days of a period that is set. */
function partList({ api, query, change }, part, old, ends) {
  const listed = choicesOf(api, query, part);
  const ownDays = { label: t("Choose the days"), filter: { kind: "days", ends } };
  const search = async (text, signal) => [...await listed(text, signal), ...(part === "period" && !text ? [ownDays] : [])];
  return searchList(search, ({ entry, label, filter }, panel) => {
    if (!filter) return change({ action: "entry", part, old, new: entry });
    if (part === "period") return panel.show(label, rangeForm(filter, change));
    return panel.show(label, filterForm(api, filter, (made) => change({ ...made, old })));
  });
}

function removeButton(label, work) {
  const onclick = () => attempt(control, work);
  const control = h("button.chip-remove", { type: "button", "aria-label": t("Remove {}", label), title: t("Remove"), onclick }, icon("close"));
  return control;
}

function chipView(explorer, { part, entry, label, filter }) {
  const { api, query, change } = explorer;
  const name = names(query)[part];
  const hasOwnForm = filter && part === "where";
  const onclick = () => (hasOwnForm
    ? popover(opener, filter.label, filterForm(api, filter, (made) => change({ ...made, old: entry })))
    : popover(opener, name, partList(explorer, part, entry, filter?.ends)));
  const opener = h("button.chip-open", { type: "button", "aria-haspopup": "dialog", "aria-label": `${name}: ${label}`, title: label, onclick },
    part === "by" && query.metrics && h("span.muted", t("by")), h("span", label));
  const isAllThatIsAsked = part === (query.metrics?.length ? "metrics" : "by") && query[part].length === 1;
  return h(`li.chip.${part}`, opener, !isAllThatIsAsked && removeButton(label, () => change({ action: "entry", part, old: entry })));
}

function addable({ metrics = [], by = [], period, limit }) {
  const parts = { metrics: true, by: true, where: true, period: !period, order: by.length > 0, limit: by.length > 0 && !limit, per: limit && by.length > 1 };
  return metrics.length || by.length ? Object.keys(parts).filter((part) => parts[part]) : ["metrics"];
}

function adding(explorer) {
  return (panel) => h("div.picks", addable(explorer.query).map((part) =>
    pickButton(panel, { label: names(explorer.query)[part] }, () => panel.show(names(explorer.query)[part], partList(explorer, part)))));
}

/** Words that the query left out stay in sight until something is added for them, or they are waved off. */
function unusedChip(explorer, message) {
  const settling = { ...explorer, change: (change) => explorer.change(change, message) };
  const onclick = () => popover(opener, t("Add what these words mean"), adding(settling));
  const opener = h("button.chip-open", { type: "button", "aria-haspopup": "dialog", onclick }, icon("alert"), h("span", message));
  return h("li.chip.unused", opener, removeButton(message, () => settling.change(null)));
}

/** `explorer` has `api`, `query`, and `change(change, settled)`, which runs the changed query. */
export function chipRow(explorer, chips, unused) {
  const onclick = () => popover(add, t("Add to the query"), adding(explorer));
  const add = h("button.chip-open", { type: "button", "aria-haspopup": "dialog", onclick }, icon("plus"), h("span", t("Add")));
  return h("ul.chips", { "aria-label": t("How this was read"), tabindex: -1 },
    chips.map((chip) => chipView(explorer, chip)), unused.map((message) => unusedChip(explorer, message)), h("li.chip.add", add));
}

/** A query from nothing starts with its metric. */
export function startButton(explorer) {
  const onclick = () => popover(control, t("Metric"), partList(explorer, "metrics"));
  const control = h("button.button.plain", { type: "button", "aria-haspopup": "dialog", onclick }, icon("plus"), h("span", t("Or start from a metric")));
  return control;
}

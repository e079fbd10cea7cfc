// The tables and columns that can be asked about, with their descriptions.
import { button, debounced, h } from "./dom.js";
import { icon } from "./icons.js";
import { attempt, blank, load } from "./states.js";
import { t } from "./words.js";

function marked(text, search) {
  const at = search ? text.toLowerCase().indexOf(search.toLowerCase()) : -1;
  return at < 0 ? text : [text.slice(0, at), h("mark", text.slice(at, at + search.length)), text.slice(at + search.length)];
}

function columnView(column, search) {
  const codes = Object.entries(column.codes ?? {}).map(([code, meaning]) => `${code} = ${meaning}`);
  const tags = [column.primary_key && t("key"), column.references && `→ ${column.references}`, column.unit, ...codes];
  return h("li",
    h("code", marked(column.name, search)), h("small", column.type.toLowerCase()),
    h("span", column.description && h("span", marked(column.description, search)), tags.map((tag) => tag && h("span.tag", tag))));
}

function tableView({ name, description, is_view: isView, columns }, search, open) {
  return h("details.card.schema-table", { open },
    h("summary", icon("down"),
      h("span.entry-text", h("strong", marked(name, search), isView && h("span.tag", t("view"))), description && h("small", marked(description, search))),
      h("small", columns.length === 1 ? t("1 column") : t("{} columns", columns.length))),
    h("ul", columns.map((column) => columnView(column, search))));
}

export function schemaPage(source, { params, signal: visit }) {
  const list = h("div.stack");
  const input = h("input", { type: "search", value: params.get("search"), "aria-label": t("Search"), placeholder: t("Search tables, columns and descriptions") });
  let searching = new AbortController();

  async function tablesFrom(offset, search, signal) {
    const { tables, total } = await source.api.get("/schema", { search, offset }, signal);
    if (!total) return [blank("search", t("Nothing found"), search ? t("No table or column matches “{}”.", search) : t("There are no tables here."))];
    const views = tables.map((table, place) => tableView(table, search, total <= (search ? 8 : 3) || (!offset && !place)));
    const next = offset + tables.length;
    const more = button(t("Show more"), () => attempt(more, async () => more.replaceWith(...await tablesFrom(next, search, signal))));
    const count = h("small", { role: "status" }, total === 1 ? t("1 table") : t("{} tables", total));
    return [!offset && count, ...views, next < total && more].filter(Boolean);
  }

  function show() {
    searching.abort();
    searching = new AbortController();
    load(list, () => tablesFrom(0, input.value.trim(), searching.signal));
  }

  input.addEventListener("input", debounced(() => {
    if (visit.aborted) return;
    history.replaceState(null, "", source.link("schema", { search: input.value.trim() }));
    show();
  }, 200));
  show();
  return h("div.page",
    h("header", h("h1", t("Schema")), h("p", t("What {} holds, and what it means.", source.name))),
    h("div.search", icon("search"), input), list);
}

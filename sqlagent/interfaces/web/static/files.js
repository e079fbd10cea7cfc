// The uploaded files.
import { client } from "./api.js";
import { askToDelete } from "./dialogs.js";
import { button, h, iconButton } from "./dom.js";
import { icon } from "./icons.js";
import { address, go } from "./routes.js";
import { loadSources, sources } from "./sources.js";
import { chooseFile } from "./upload.js";
import { day, t } from "./words.js";

export function readingNotes({ notes }) {
  return notes.length > 0 && h("div.file-notes", h("strong", t("How the file was read")), h("ul", notes.map(({ severity, message }) => h(`li.${severity}`, message))));
}

function fileView(file, current) {
  const remove = () => askToDelete(t("Delete “{}”?", file.name), t("Its conversations and dashboards go too. Your own copy is not touched."), async () => {
    await client().remove(`/uploads/${file.id}`);
    await loadSources();
    go([file.id, file.with_database].includes(current.id) ? address("files") : location.hash);
  });
  return h("div.card.file", h("div.entry",
    h("span.emblem", icon("file")),
    h("span.entry-text", h("strong", file.name), h("small", `${day(file.when)} · ${file.tables.join(", ")}`)),
    h("a.button.plain", { href: file.link("") }, t("Ask")),
    h("a.button.plain", { href: address("", { source: file.with_database }) }, t("Ask with the database")),
    iconButton(t("Delete “{}”", file.name), "trash", remove)), readingNotes(file));
}

export function filesPage(current) {
  return h("div.page",
    h("header", h("h1", t("Files")), h("p", t("Ask a file on its own, or join it to the database. Each way has its own conversations and dashboards."))),
    h("div.blank.dropzone", h("span.emblem", icon("upload")), h("h2", t("Drop a CSV or Excel file here")),
      h("p", t(".csv, .tsv or .xlsx, up to 50 MB")), button(t("Choose a file"), chooseFile, { look: "primary" })),
    h("div.stack", sources.filter(({ id, joined }) => id && !joined).map((file) => fileView(file, current))));
}

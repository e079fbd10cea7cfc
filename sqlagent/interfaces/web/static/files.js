// The uploaded files.
import { client } from "./api.js";
import { askToDelete, dialog } from "./dialogs.js";
import { button, fill, h, iconButton } from "./dom.js";
import { answersIn, inFieldsWords, readingFields, readingQuestions } from "./file_reading.js";
import { icon } from "./icons.js";
import { address, go } from "./routes.js";
import { filesChanged, refreshSources, sources } from "./sources.js";
import { toast } from "./states.js";
import { chooseFile } from "./upload.js";
import { day, t } from "./words.js";

/** The note on a guessed encoding sends the user to a button, so it is put in the button's language. */
function inOwnWords(message) {
  const [, , names] = readingQuestions().encoding;
  return message.replace(/it is not Unicode, and was read as ([\w-]+),.*$/, (_, encoding) =>
    t("The encoding is a guess: {}. If letters look wrong, use “Read again” under Files.", names[encoding] ?? encoding));
}

/** A note starts with its table's stored name. That says nothing where the file has one table. */
function withTableInWords(message, tables) {
  const table = tables.find((name) => message.startsWith(`${name}: `));
  if (!table) return message;
  const text = message.slice(`${table}: `.length);
  const said = tables.length > 1 ? `${table.replaceAll("_", " ")}: ${text}` : text;
  return said.replace(/^[a-z]/, (first) => first.toUpperCase());
}

export function readingNotes({ notes, tables = [], options = {} }) {
  const found = notes.map(({ severity, message }) => ({ severity, message: withTableInWords(inOwnWords(message), tables) }));
  const chosen = Object.entries(readingQuestions()).filter(([parameter]) => options[parameter])
    .map(([parameter, [label, , answers]]) => ({ severity: "info", message: `${label} · ${answers[options[parameter]] ?? options[parameter]}` }));
  const all = [...found, ...chosen];
  return all.length > 0 && h("div.file-notes", h("strong", t("How the file was read")), h("ul", all.map(({ severity, message }) => h(`li.${severity}`, message))));
}

function readAgain(file) {
  const content = h("div.stack", h("p", t("A column that can be read in only one way stays as it is. Conversations and dashboards are kept.")), readingFields(file));
  async function submit(signal) {
    try {
      await client().send("POST", `/uploads/${file.id}/read`, { query: answersIn(content), signal });
    } catch (error) {
      throw inFieldsWords(error);
    }
    await filesChanged();
    toast(t("“{}” was read again.", file.name));
  }
  const box = dialog({ title: t("Read “{}” again", file.name), content, action: t("Read the file"), submit });
  // The card is made anew, so the browser has no button to go back to.
  box.addEventListener("close", () => document.querySelector(`[data-file="${file.id}"] button`)?.focus());
}

function fileView(file, current) {
  const remove = () => askToDelete(t("Delete “{}”?", file.name), t("Its conversations and dashboards go too. Your own copy is not touched."), async () => {
    await client().remove(`/uploads/${file.id}`);
    const isInUse = [file.id, file.with_database].includes(current.id);
    await filesChanged();
    go(isInUse ? address("files") : location.hash);
  });
  return h("div.card.file", { "data-file": file.id }, h("div.entry",
    h("span.emblem", icon("file")),
    h("span.entry-text", h("strong", file.name), h("small", `${day(file.when)} · ${file.tables.join(", ")}`)),
    h("span.file-actions",
      h("a.button.plain", { href: file.link("") }, t("Ask")),
      h("a.button.plain", { href: address("", { source: file.with_database }) }, t("Ask with the database")),
      button(t("Read again"), () => readAgain(file))),
    iconButton(t("Delete “{}”", file.name), "trash", remove)), readingNotes(file));
}

export function filesPage(current, { signal }) {
  const list = h("div.stack");
  const show = () => fill(list, sources.filter(({ id, joined }) => id && !joined).map((file) => fileView(file, current)));
  addEventListener("sources", show, { signal });
  show();
  refreshSources();
  return h("div.page",
    h("header", h("h1", t("Files")), h("p", t("Ask a file on its own, or join it to the database. Each way has its own conversations and dashboards."))),
    h("div.blank.dropzone", h("span.emblem", icon("upload")), h("h2", t("Drop a CSV or Excel file here")),
      h("p", t(".csv, .tsv or .xlsx, up to 50 MB")), button(t("Choose a file"), chooseFile, { look: "primary" })),
    list);
}

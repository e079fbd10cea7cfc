// What an admin does from a row: add a synonym, confirm a query for everyone, or add a case for evaluation.
import { ApiError } from "./api.js";
import { dialog } from "./dialogs.js";
import { button, field, fill, form, h } from "./dom.js";
import { icon } from "./icons.js";
import { popover, searchList } from "./picker.js";
import { toast } from "./states.js";
import { tableView } from "./table.js";
import { t } from "./words.js";

export const notice = (text) => h("p.notice", icon("alert"), h("span", text));

export const seenByAll = () => notice(t("Every user will be able to read this text, with any stored value that it quotes. A query still runs under each user's own rules."));

/** `name` tells it from the same button on other rows. */
export function stepButton(label, name, symbol, onclick) {
  const control = button(label, () => onclick(control), { look: "quiet", symbol });
  control.ariaLabel = name;
  return control;
}

/** Runs a step that writes to the knowledge folder, or says how to get one. */
export function withFolder(desk, step) {
  if (desk.has_folder) return step();
  dialog({
    title: t("There is no knowledge folder"),
    content: h("p", t("Make a folder that holds a .md or .yaml file, if only an empty one. Then start sqlagent serve again, with --knowledge and that folder.")),
    action: t("Close"),
    submit() {},
  });
}

export function synonymButton(desk, word, name, done = () => {}) {
  const kinds = { metric: t("Metric"), table: t("Table"), column: t("Column") };

  async function search(text, signal) {
    const { targets } = await desk.get("/targets", { search: text }, signal);
    return targets.map((target) => ({ ...target, label: target.name, detail: [kinds[target.kind], ...target.words].join(" · ") }));
  }

  function content(panel) {
    const input = h("input", { value: word, maxlength: 100, autocapitalize: "off" });
    async function add({ kind, name: target }) {
      const typed = input.value.trim();
      if (!typed) throw new ApiError(400, t("Type the word first."));
      const { file } = await desk.post("/synonyms", { word: typed, kind, name: target });
      toast(t("“{}” now stands for {}. It is in {}.", typed, target, file));
      done();
    }
    const [box, list] = searchList(search, add)(panel);
    return [form(".review-synonym", () => box.focus(), field(t("The word"), input)), h("small", t("Pick what it stands for.")), box, list];
  }

  return stepButton(t("Add a synonym"), name, "plus", (control) => withFolder(desk, () => popover(control, t("Add a synonym"), content)));
}

/** The first press runs the SQL and shows its rows. Only SQL that was seen to run can be kept. */
function queryDialog(desk, request, { title, about, action, keep }) {
  const question = h("input", { value: request.question, required: true, pattern: ".*\\S.*" });
  const sql = h("textarea.code", { rows: 6, required: true, spellcheck: "false", autocapitalize: "off", oninput: () => mark(null) }, request.corrected_sql || request.sql);
  const result = h("div.slot.stack", { role: "status" });
  let checked = null;

  function mark(text) {
    checked = text;
    if (text === null) fill(result);
    fill(box.querySelector(".primary"), text === null ? t("Run it") : action);
  }

  async function submit() {
    const text = sql.value.trim();
    if (text === checked) return keep({ question: question.value.trim(), sql: text });
    const answer = await desk.post("/try", { sql: text }, { view: true });
    if (answer.status !== "answered") throw new ApiError(400, answer.text);
    if (text !== sql.value.trim()) return false; // it was edited meanwhile
    const doubts = answer.findings.filter(({ severity }) => severity !== "info");
    fill(result, doubts.map(({ message }) => notice(message)), answer.view && h("div.card", tableView(answer)));
    mark(text);
    return false;
  }

  const box = dialog({ title, content: [field(t("Question"), question), field("SQL", sql), result, about], action: t("Run it"), submit });
  box.classList.add("review-query");
}

export function confirmForAll(desk, request) {
  queryDialog(desk, request, {
    title: t("Confirm for everyone"),
    about: seenByAll(),
    action: t("Confirm"),
    async keep(pair) {
      await desk.post("/approved", pair);
      toast(t("This query will be used for “{}”.", pair.question));
    },
  });
}

export function addCase(desk, request) {
  withFolder(desk, () => queryDialog(desk, request, {
    title: t("Add a test case"),
    about: h("p", t("sqlagent eval asks the question, and expects the rows of this SQL. The case changes no answer.")),
    action: t("Add the case"),
    async keep(pair) {
      const { file } = await desk.post("/cases", pair);
      toast(t("Added to {} in the knowledge folder.", file));
    },
  }));
}

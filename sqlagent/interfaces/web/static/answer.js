// One answer: its words, its result, the reasons to doubt it, and what can be done with it.
import { askText, dialog, menu } from "./dialogs.js";
import { button, field, fill, h } from "./dom.js";
import { download } from "./download.js";
import { icon } from "./icons.js";
import { pin } from "./pin.js";
import { resultView } from "./result.js";
import { attempt, toast } from "./states.js";
import { traceView } from "./steps.js";
import { t } from "./words.js";

function badge({ status, confidence, view }) {
  if (status === "refused") return h("span.badge.low", t("Refused"));
  if (status === "failed") return h("span.badge.low", t("Not answered"));
  const labels = { verified: t("Confirmed query"), high: t("High confidence"), medium: t("Medium confidence"), low: t("Low confidence") };
  return status === "answered" && view && h(`span.badge.${confidence}`, labels[confidence]);
}

function findingsView({ findings, text }) {
  const shown = findings.filter(({ message }) => !text.includes(message));
  return shown.length > 0 && h("ul.findings", shown.map(({ severity, message }) =>
    h(`li.${severity}`, icon(severity === "info" ? "info" : "alert"), h("span", message))));
}

function artifactLink(source, { kind, id, title }) {
  const [path, symbol, label] = kind === "report" ? ["reports", "file", t("Open the report")] : ["dashboards", "board", t("Open the dashboard")];
  return h("a.card.entry", { href: source.link(`${path}/${id}`) },
    h("span.emblem", icon(symbol)), h("span.entry-text", h("strong", title), h("small", label)), icon("right"));
}

function confirmButton(chat, turn, asked) {
  const remembered = ({ question }) => {
    fill(control, icon("check"), h("span", t("Remembered"))).classList.add("done");
    control.ariaDisabled = "true";
    toast(t("This query will be used for “{}”.", question));
  };
  // SQL that was typed may answer any question, so the pair is never guessed.
  const confirm = async () => (asked ? remembered(await chat.confirm(turn.number)) : askText({
    title: t("Remember this query"), label: t("The question that it answers"), value: turn.about, action: t("Remember"),
    submit: (question) => chat.remember(question, turn.answer.sql).then(remembered),
  }));
  const control = button(t("This is right"), () => control.ariaDisabled || attempt(control, confirm), { look: "quiet", symbol: "check" });
  return control;
}

function correct(chat, turn) {
  const input = h("textarea", { rows: 3, required: true, placeholder: t("For example: leave out cancelled orders") });
  dialog({
    title: t("Correct this answer"),
    content: [h("p", t("Say what should be different, or paste the right SQL. It is remembered for later questions.")), field(t("Correction"), input)],
    action: t("Correct"),
    submit() {
      if (!chat.correct(turn.number, input.value.trim())) throw new Error(t("Wait for this answer, or stop it first."));
    },
  });
}

function downloadMenu(api, sql, title) {
  const save = (format) => async () => {
    const response = await api.send("POST", "/export", { body: { sql, format } });
    await download(response, title, format);
    if (response.headers.get("X-Truncated") === "true") toast(icon("alert"), t("The file stops at the row limit. The query has more rows."));
  };
  return menu(t("Download"), "download", [["CSV", save("csv")], ["Excel", save("xlsx")], ["Parquet", save("parquet")]], "quiet");
}

/** `asked` is the question in words, or "" for typed SQL. Edited SQL has the question it came from in `turn.about`. */
export function answerView(chat, turn, asked) {
  const { answer } = turn;
  const topic = asked || turn.about || "";
  const isQuery = answer.intent === "query";
  const hasRows = answer.status === "answered" && answer.view && answer.sql;
  const mark = badge(answer);
  return h("div.answer",
    h("div.answer-text", answer.text.split("\n").map((line) => h("p", line))),
    (mark || answer.reading) && h("p.reading", mark, answer.reading !== answer.text && h("span", answer.reading)),
    answer.choices.length > 0 && h("div.choices", answer.choices.map((text) => button(text, () => chat.ask(text)))),
    findingsView(answer),
    answer.artifact && artifactLink(chat.source, answer.artifact),
    resultView(answer, (sql) => chat.run(sql, topic)),
    h("div.actions",
      hasRows && isQuery && confirmButton(chat, turn, asked),
      answer.sql && isQuery && asked && button(t("Correct it"), () => correct(chat, turn), { look: "quiet", symbol: "edit" }),
      hasRows && button(t("Pin"), ({ currentTarget }) => attempt(currentTarget, () => pin(chat.source, answer, topic, asked)), { look: "quiet", symbol: "pin" }),
      hasRows && downloadMenu(chat.source.api, answer.sql, topic)),
    traceView(answer));
}

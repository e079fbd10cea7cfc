// Requests from the log, each with what an admin can do about it.
import { button, h } from "./dom.js";
import { addCase, confirmForAll, stepButton, synonymButton } from "./review_steps.js";
import { attempt } from "./states.js";
import { language, t } from "./words.js";

const moment = (when) => new Date(when).toLocaleString(language === "zh" ? "zh-CN" : "en-GB", { dateStyle: "medium", timeStyle: "short" });

function tags({ status, confidence, concern, correction, confirmed, on_upload: onUpload }) {
  const statuses = { answered: t("Answered"), needs_input: t("Asked back"), refused: t("Refused"), failed: t("Failed"), stopped: t("Stopped") };
  return [
    h(status === "answered" ? "span.tag" : "span.tag.failed", statuses[status]),
    concern === "doubted" && h("span.tag.doubted", t("Doubted")),
    correction && h("span.tag.doubted", t("Corrected")),
    confirmed && h("span.tag", t("Confirmed")),
    confidence && h("span.tag", t("Confidence: {}", { verified: t("verified"), high: t("high"), medium: t("medium"), low: t("low") }[confidence])),
    onUpload && h("span.tag", t("File")),
  ];
}

function facts({ unmatched, codes, correction, corrected_sql: correctedSql }) {
  const fact = (name, text, selector = "dd") => text && h("div", h("dt", name), h(selector, text));
  return h("dl",
    fact(t("Correction"), correction, correction === correctedSql ? "dd.code" : "dd"),
    fact(t("Unmatched words"), unmatched.join(", ")),
    fact(t("Findings"), codes.join(", "), "dd.code"));
}

function steps(desk, request, title) {
  if (request.on_upload) return []; // the knowledge and the approved memory are about the database
  const isOneQuery = !["dashboard", "report", "workflow", "why"].includes(request.way);
  return [
    request.question && synonymButton(desk, request.unmatched[0] ?? "", t("Add a synonym: {}", title)),
    isOneQuery && stepButton(t("Confirm for everyone"), t("Confirm for everyone: {}", title), "check", () => confirmForAll(desk, request)),
    isOneQuery && stepButton(t("Add a test case"), t("Add a test case: {}", title), "file", () => addCase(desk, request)),
  ];
}

function requestView(desk, request, onDismissed) {
  const { id, user, when, way, question, given, sql, calls, seconds } = request;
  const title = question || given || sql || way;
  const cost = t("Model calls: {} · Tokens: {} · {} s", calls, request.prompt_tokens + request.completion_tokens, seconds);
  const dismiss = (control) => attempt(control, async () => {
    await desk.send("POST", `/log/${id}/dismiss`);
    onDismissed(card);
  });
  const card = h("li.card.review-request",
    h(question ? "h2" : "h2.code", title),
    h("small", h("strong", user || t("A program")), " · ", h("time", { datetime: when }, moment(when)), ` · ${way} · ${cost}`),
    h("div.review-tags", tags(request)),
    facts(request),
    sql && sql !== title && h("details", h("summary", "SQL"), h("pre.code", sql)),
    h("div.actions", steps(desk, request, title), onDismissed && stepButton(t("Dismiss"), t("Dismiss: {}", title), "close", dismiss)));
  return card;
}

/** The newest requests that `query` asks for, and a button for earlier ones. */
export async function requestList(desk, query, nothing) {
  const list = h("ul.stack");
  const more = button(t("Show earlier requests"), () => attempt(more, showEarlier));
  let before = null;

  function takeOut(card) {
    const next = card.nextElementSibling ?? card.previousElementSibling;
    card.remove();
    if (next) next.querySelector(".actions button:last-child").focus();
    else desk.reload();
  }

  async function extend() {
    const { requests, earlier } = await desk.get("/log", { ...query, before });
    const cards = requests.map((request) => requestView(desk, request, query.to_check && takeOut));
    list.append(...cards);
    before = requests.at(-1)?.id;
    more.hidden = !earlier;
    return cards;
  }

  async function showEarlier() {
    const [first] = await extend();
    first?.querySelector("summary, button")?.focus();
  }

  const cards = await extend();
  return cards.length ? [list, more] : nothing;
}

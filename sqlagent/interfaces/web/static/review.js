// The admin's page: what went wrong, what matched nothing, what waits for approval, and the whole log.
import { field, fill, h } from "./dom.js";
import { memoriesPart } from "./review_memories.js";
import { requestList } from "./review_requests.js";
import { notice, synonymButton } from "./review_steps.js";
import { blank, load } from "./states.js";
import { t } from "./words.js";

const parts = () => [
  ["", t("To check"), toCheckPart],
  ["words", t("Unmatched words"), wordsPart],
  ["memories", t("Memories"), memoriesPart],
  ["log", t("Log"), logPart],
];

async function toCheckPart(desk) {
  const nothing = blank("check", t("Nothing to check"), t("Questions that fail, are doubted or are corrected appear here."));
  return requestList(desk, { to_check: true }, nothing);
}

async function wordsPart(desk) {
  const { words } = await desk.get("/words");
  if (!words.length) return blank("check", t("Every word was matched"), t("Words that match no table, column, term or value appear here."));
  const wordView = ({ word, count, users, question }) => h("li.card.review-word",
    h("div", h("h2", word), h("small", t("Questions: {} · Users: {}", count, users)), h("p.muted", question)),
    synonymButton(desk, word, t("Add a synonym: {}", word), desk.reload));
  return h("ul.stack", words.map(wordView));
}

async function logPart(desk) {
  const list = h("div.stack");
  const nothing = () => blank("search", t("Nothing found"), t("The log has no such request."));
  const show = () => {
    const own = h("div.stack"); // so that a slow reply for another user lands nowhere
    fill(list, own);
    load(own, () => requestList(desk, { user: user.value }, nothing()));
  };
  const user = h("select", { onchange: show }, h("option", { value: "" }, t("Everyone")), desk.users.map((name) => h("option", { value: name }, name)));
  show();
  return [h("div.review-filter", field(t("User"), user)), list];
}

export function reviewPage(source, { params, signal }) {
  const [chosen, , build] = parts().find(([name]) => name === params.get("part")) ?? parts()[0];
  const heading = h("h1", { tabindex: -1 }, t("Review"));
  const about = h("p");
  const content = h("div.stack.review");
  const link = ([name, label]) => h("a", { href: source.link("review", { part: name }), "aria-current": name === chosen && "page" }, label);
  const desk = {
    get: (path, query, own = signal) => source.api.get(`/review${path}`, query, own),
    post: (path, body, query) => source.api.post(`/review${path}`, body, { query }),
    send: (method, path, body) => source.api.send(method, `/review${path}`, { body }),
    // For when the control that had the focus is gone. It waits until a dialog has closed.
    refocus: () => requestAnimationFrame(() => heading.focus({ preventScroll: true })),
    reload: () => show().then(desk.refocus),
  };

  function show() {
    return load(content, async () => {
      Object.assign(desk, await desk.get(""));
      fill(about, t("Who asked what, kept for {} days. No result rows are kept.", desk.days));
      const lost = desk.lost > 0 && notice(t("Requests that could not be written to the log since the start: {}. The server's own output says why.", desk.lost));
      return [lost, await build(desk)];
    });
  }

  show();
  return h("div.page", h("header", heading, about), h("nav.review-parts", { "aria-label": t("Review") }, parts().map(link)), content);
}

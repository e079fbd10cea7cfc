// What was confirmed and learned about the data, to forget or to move into the knowledge folder.
import { askToDelete, dialog } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { seenByAll } from "./review_steps.js";
import { me } from "./session.js";
import { blank, load, toast } from "./states.js";
import { day, t } from "./words.js";

export const PROMOTABLE = ["pair", "lesson"];

const kinds = () => [
  ["pair", t("Confirmed answers"), t("The same question is answered with this SQL, and no model.")],
  ["lesson", t("Learned terms"), t("Used whenever a question has the term.")],
  ["note", t("Corrections in words"), t("Each is used with its own question alone.")],
  ["instruction", t("Standing instructions"), t("Used with every question.")],
];

/** A lesson's SQL stands between backticks. */
const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? h("code", part) : part));

export function memoryView({ kind, text, sql, when, stale }, actions, owner) {
  return h("li.card.memory",
    h("h3", kind === "lesson" ? withCode(text) : text),
    kind === "pair" && h("pre.code", sql),
    stale && h("p.stale", icon("alert"), h("span", `${t("Not used.")} ${stale}`)),
    h("div.memory-foot", h("small", owner && [h("strong", owner), " · "], h("time", { datetime: when }, day(when))), actions));
}

export function memoryPage(source, { signal }) {
  const { api } = source;
  const list = h("div.memories");
  const heading = h("h1", { tabindex: -1 }, t("Memory"));
  const label = t("Find a memory");
  const input = h("input", { type: "search", "aria-label": label, placeholder: label, oninput: () => fill(list, sections()) });
  const finder = h("div.search", { hidden: true }, icon("search"), input);
  let memories = [];
  let canPromote = false;
  let user = {};

  function takeOut(memory, message) {
    memories = memories.filter((each) => each !== memory);
    fill(list, sections());
    toast(message);
    requestAnimationFrame(() => heading.focus({ preventScroll: true })); // once the dialog has closed
  }

  function forget(memory) {
    askToDelete(t("Forget this?"), memory.text, async () => {
      await api.remove(`/memories/${memory.id}`).catch((error) => {
        if (error.status !== 404) throw error; // if not, another tab was first
      });
      takeOut(memory, t("Forgotten."));
    }, t("Forget"));
  }

  function promote(memory) {
    dialog({
      title: t("Move this into the knowledge folder?"),
      content: [h("p", memory.text), h("p", t("It stays in use, and everyone who has the folder gets it. From then on, change it there.")), user.name && seenByAll()],
      action: t("Promote"),
      async submit() {
        const { file } = await api.post(`/memories/${memory.id}/promote`);
        takeOut(memory, t("Moved to {} in the knowledge folder.", file));
      },
    });
  }

  function actions(memory) {
    const named = (control, name) => Object.assign(control, { ariaLabel: name });
    const mayPromote = canPromote && PROMOTABLE.includes(memory.kind) && !memory.stale;
    return [
      mayPromote && named(button(t("Promote"), () => promote(memory), { look: "quiet", symbol: "upload" }), t("Promote “{}”", memory.text)),
      named(button(t("Forget"), () => forget(memory), { look: "quiet", symbol: "trash" }), t("Forget “{}”", memory.text)),
    ];
  }

  function whyNoPromotion() {
    if (user.name && !user.is_admin && !source.id) {
      return h("p.no-folder", icon("info"), h("span", t("What you confirm holds for you alone. An admin can read it, and approve it for everyone.")));
    }
    const reason = source.id
      ? t("A file has no knowledge folder, so its memories cannot be promoted.")
      : t("There is no knowledge folder to promote into. To share memories with your team, start sqlagent serve with --knowledge and a folder.");
    return h("p.no-folder", icon("info"), h("span", reason));
  }

  function sections() {
    finder.hidden = !memories.length;
    if (!memories.length) return blank("bookmark", t("Nothing is remembered yet"), t("Press “This is right” under an answer, or correct one."));
    const search = input.value.trim();
    const found = memories.filter(({ text, sql }) => `${text} ${sql ?? ""}`.toLowerCase().includes(search.toLowerCase()));
    if (!found.length) return blank("search", t("Nothing found"), t("No memory matches “{}”.", search));
    const shown = kinds().map(([kind, title, use]) => {
      const own = found.filter((memory) => memory.kind === kind && !memory.approved);
      return own.length > 0 && h("section", h("h2", title), h("p.muted", use), h("ul.stack", own.map((memory) => memoryView(memory, actions(memory)))));
    });
    const approved = found.filter((memory) => memory.approved).map((memory) => memoryView(memory, h("span.tag.approved", t("Approved"))));
    const forAll = approved.length > 0 && h("section", h("h2", t("Approved for everyone")),
      h("p.muted", t("An admin approved these. Your own memory of the same question or term wins.")), h("ul.stack", approved));
    return [!canPromote && whyNoPromotion(), shown, forAll];
  }

  load(list, async () => {
    user = await me();
    ({ memories, can_promote: canPromote } = await api.get("/memories", {}, signal));
    return sections();
  });
  return h("div.page",
    h("header", heading, h("p", t("What you confirmed and taught about {}. It shapes later answers.", source.name))),
    finder, list);
}

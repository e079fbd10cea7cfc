// The sidebar's list of conversations.
import { working } from "./chat.js";
import { askToDelete } from "./dialogs.js";
import { button, fill, h, iconButton } from "./dom.js";
import { currentRoute, go } from "./routes.js";
import { t } from "./words.js";

export function conversationList() {
  const list = h("ul");
  let latest = 0;
  let shownSource;

  function item(source, { id, title }) {
    const open = currentRoute().page === "chat" && currentRoute().id === id;
    const remove = () => askToDelete(t("Delete this conversation?"), title, async () => {
      await source.api.remove(`/conversations/${id}`);
      if (open) go(source.link(""));
      else show(source);
    });
    return h("li",
      h("a.nav-link", { href: source.link(`chat/${id}`), title, "aria-current": open && "page" }, h("span", title)),
      working.has(id) ? h("span.spinner") : iconButton(t("Delete “{}”", title), "trash", remove));
  }

  async function show(source) {
    const mine = ++latest;
    if (shownSource !== source.id) fill(list);
    shownSource = source.id;
    const saved = await source.api.get("/conversations").then(({ conversations }) => conversations, () => null);
    if (mine !== latest) return;
    if (!saved) {
      if (!list.querySelector("a")) fill(list, h("li", button(t("Try again"), () => show(source), { look: "quiet", symbol: "refresh" })));
      return;
    }
    const unsaved = [...working.values()].filter((chat) => chat.source === source.id && !saved.some(({ id }) => id === chat.id));
    const all = [...unsaved, ...saved];
    fill(list, all.length ? all.map((each) => item(source, each)) : h("li.muted", t("Your questions will be kept here.")));
  }

  return { element: h("nav.conversations", { "aria-label": t("Conversations") }, h("h2", t("Conversations")), list), show };
}

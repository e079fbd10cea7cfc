// The frame around every page: which data is in use, the pages, the conversations and the settings.
import { conversationList } from "./conversations.js";
import { dropdown } from "./dialogs.js";
import { button, fill, h, iconButton } from "./dom.js";
import { icon } from "./icons.js";
import { currentRoute, go } from "./routes.js";
import { account, me } from "./session.js";
import { findSource, sources } from "./sources.js";
import { keep } from "./storage.js";
import { chooseFile } from "./upload.js";
import { language, switchLanguage, t } from "./words.js";

const PHONE = matchMedia("(max-width: 820px)");

export function languageButton(restart) {
  const control = button(language === "zh" ? "English" : "中文", () => {
    switchLanguage();
    restart();
  }, { look: "quiet", symbol: "globe" });
  control.lang = language === "zh" ? "en" : "zh-CN";
  return control;
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  keep("theme", dataset.theme);
}

function sourcePicker(source) {
  const kind = source.joined ? t("File and database") : source.id ? t("File") : t("Database");
  const summary = h("summary.source", { title: source.name }, icon(source.symbol),
    h("span", h("small", kind), h("strong", source.name)), icon("down"));
  return dropdown(summary, [
    sources.filter((each) => !each.joined || each === source).map((each) => h("a.button.quiet", { href: each.link(""), "aria-current": each === source && "true" },
      icon(each.symbol), h("span", each.name))),
    button(t("Add a file"), chooseFile, { look: "quiet", symbol: "upload" }),
  ]);
}

function pageLinks(source) {
  const { page, id } = currentRoute();
  const here = page === "chat" && !id ? "" : page;
  const pages = [["", "plus", t("New question")], ["dashboards", "board", t("Dashboards")],
    ["schema", "table", t("Schema")], ["memory", "bookmark", t("Memory")], ["files", "file", t("Files")]];
  return pages.map(([path, symbol, label]) =>
    h("a.nav-link", { href: source.link(path), "aria-current": path === here && "page" }, icon(symbol), label));
}

/** It is about the database, whichever file is in use. */
function reviewLink() {
  return h("a.nav-link", { href: findSource("").link("review"), "aria-current": currentRoute().page === "review" && "page" }, icon("check"), t("Review"));
}

export function createShell(restart) {
  const [picker, pages, where] = [h("div"), h("nav", { "aria-label": t("Pages") }), h("span.where")];
  const main = h("main", { tabindex: -1 });
  const conversations = conversationList();
  const opener = iconButton(t("Menu"), "menu", () => drawer(true));
  const closer = iconButton(t("Close"), "close", () => drawer(false));
  const followLink = (event) => {
    const link = event.target.closest("a");
    if (link?.hash === location.hash && !event.ctrlKey && !event.metaKey) go();
  };
  const sidebar = h("aside.sidebar", { onclick: followLink, onkeydown: ({ key }) => key === "Escape" && drawer(false) },
    h("div.brand", h("img", { src: "logo.svg", alt: "" }), h("span", "sqlagent"), closer),
    picker, pages, conversations.element, account(),
    h("footer", languageButton(restart), iconButton(t("Light or dark"), "theme", switchTheme)));
  const stage = h("div.stage", h("header.topbar", opener, where), main);
  const skip = button(t("Skip to the content"), () => main.focus(), { look: "skip" });
  const element = h("div.shell", skip, sidebar, h("div.scrim", { onclick: () => drawer(false) }), stage);

  function drawer(open) {
    element.classList.toggle("open", open);
    stage.inert = open;
    opener.ariaExpanded = String(open);
    if (PHONE.matches) (open ? closer : opener).focus();
  }
  PHONE.onchange = () => drawer(false);

  function show(source, page) {
    drawer(false);
    fill(picker, sourcePicker(source));
    fill(where, icon(source.symbol), h("span", source.name));
    document.title = `${source.name} · sqlagent`;
    fill(main, page).scrollTop = 0;
    // On a phone, focus in a text box would cover the page with the keyboard.
    ((!PHONE.matches && page.querySelector(".composer textarea")) || main).focus({ preventScroll: true });
    const update = () => {
      const links = pageLinks(source);
      fill(pages, links);
      me().then((user) => user.is_admin && user.name && fill(pages, links, reviewLink()));
      conversations.show(source);
    };
    onConversations = update;
    onSources = () => fill(picker, sourcePicker(findSource(source.id) ?? source));
    update();
  }
  return { element, show };
}

let onConversations = () => {};
addEventListener("conversations", () => onConversations());
let onSources = () => {};
addEventListener("sources", () => onSources());

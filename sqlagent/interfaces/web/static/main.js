// Starts the app, and shows the page that the address names.
import { chatPage } from "./chat.js";
import { dashboardPage } from "./dashboard.js";
import { dashboardsPage } from "./dashboards.js";
import { fill, h } from "./dom.js";
import { filesPage } from "./files.js";
import { memoryPage } from "./memory.js";
import { reportPage } from "./report.js";
import { reviewPage } from "./review.js";
import { address, currentRoute } from "./routes.js";
import { schemaPage } from "./schema.js";
import { signIn, waysToSignIn } from "./session.js";
import { createShell, languageButton } from "./shell.js";
import { findSource, loadSources, refreshSources } from "./sources.js";
import { blank, problem, skeleton } from "./states.js";
import { preferOffered, takeSpare, takeToken, token, tokenScreen } from "./token.js";
import { acceptDrops } from "./upload.js";
import { language, t } from "./words.js";

const PAGES = new Map([
  ["chat", chatPage],
  ["dashboards", (source, route) => (route.id ? dashboardPage : dashboardsPage)(source, route)],
  ["reports", reportPage],
  ["schema", schemaPage],
  ["memory", memoryPage],
  ["files", filesPage],
  ["review", reviewPage],
]);
const app = document.getElementById("app");
let shell = null;
let shownSource = null;
let visit = new AbortController();

async function lock() {
  shell = null;
  for (const open of document.querySelectorAll("dialog")) open.close();
  fill(app, tokenScreen(await waysToSignIn(), start, languageButton(start)));
  app.querySelector("input").focus();
}

async function start() {
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  shell = null;
  if (!app.firstChild) fill(app, h("main.gate", skeleton()));
  try {
    const ways = await waysToSignIn();
    if (ways.includes("personal token")) preferOffered();
    if (!token() && !ways.includes("proxy")) return lock();
    await signIn();
    await loadSources();
  } catch (error) {
    if (error.status !== 401) fill(app, h("main.gate", problem(error, start)));
    return;
  }
  shell = createShell(start);
  fill(app, shell.element);
  show();
}

function missing() {
  return h("div.page", blank("search", t("This is no longer here"), h("a", { href: address("") }, t("Ask a new question"))));
}

function show() {
  visit.abort();
  visit = new AbortController();
  for (const open of document.querySelectorAll("dialog")) open.close();
  const route = { ...currentRoute(), signal: visit.signal };
  const source = findSource(route.source);
  shownSource = source;
  if (!source) refreshSources(); // another tab may have added it
  // A file that is gone must not quietly become the database.
  const exists = source && PAGES.has(route.page) && /^([0-9a-f]{16})?$/.test(route.id);
  const page = exists ? PAGES.get(route.page)(source, route) : missing();
  shell.show(source ?? findSource(""), page);
}

/** Shows the page afresh if its own file has come, changed or gone. The list of files looks after itself. */
function followSources() {
  const { source, page } = currentRoute();
  const now = findSource(source);
  const isUnaffected = now === shownSource || (page === "files" && now && shownSource);
  if (shell && !isUnaffected) show();
}

addEventListener("locked", () => (takeSpare() ? start() : lock()));
addEventListener("sources", followSources);
addEventListener("hashchange", () => (takeToken() || !shell ? start() : show()));
acceptDrops(() => shell !== null);
takeToken();
start();

// The saved dashboards, and making one from a goal.
import { wasStopped } from "./api.js";
import { sharingWords } from "./dashboard_sharing.js";
import { button, fill, form, h } from "./dom.js";
import { icon } from "./icons.js";
import { go } from "./routes.js";
import { attempt, blank, load, problem, toast } from "./states.js";
import { progress } from "./steps.js";
import { day, t } from "./words.js";

function maker({ api, link }) {
  const input = h("input", { required: true, "aria-label": t("What the dashboard should show"), placeholder: t("Describe one, such as “Sales overview”") });
  const make = h("button.button.primary", t("Make a dashboard"));
  const status = h("div.slot");
  const submit = () => attempt(make, async () => {
    const [steps, work] = [progress(), new AbortController()];
    fill(status, h("div.card.making", steps.element, button(t("Stop"), () => work.abort(), { symbol: "stop" })));
    try {
      const { id, title } = await api.stream("/dashboards/stream", { goal: input.value.trim() }, steps.add, { signal: work.signal });
      if (status.isConnected) go(link(`dashboards/${id}`));
      else toast(t("“{}” is ready.", title), h("a", { href: link(`dashboards/${id}`) }, t("Open")));
    } catch (error) {
      if (!status.isConnected) throw error;
      fill(status, !wasStopped(error) && problem(error, submit));
      input.focus();
    } finally {
      steps.end();
    }
  });
  return [form(".inline", submit, input, make), status];
}

export function dashboardsPage(source, { signal }) {
  const list = h("div");
  const details = (board) => [board.tiles === 1 ? t("1 tile") : t("{} tiles", board.tiles), day(board.when), sharingWords(board)];
  const entry = (board) => h("a.card.entry", { href: source.link(`dashboards/${board.id}`) },
    h("span.emblem", icon("board")),
    h("span.entry-text", h("strong", board.title), h("small", details(board).filter(Boolean).join(" · "))));
  load(list, async () => {
    const { dashboards } = await source.api.get("/dashboards", {}, signal);
    if (dashboards.length) return h("div.entries", dashboards.map(entry));
    return blank("board", t("No dashboards yet"), t("Describe one above, or pin an answer from a conversation."));
  });
  return h("div.page",
    h("header", h("h1", t("Dashboards")), h("p", t("They run on the latest data in {}, with no model.", source.name))),
    maker(source), list);
}

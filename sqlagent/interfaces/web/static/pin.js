// Pins an answer's typed query, or else its SQL, to a new or an existing dashboard.
import { sharingWords } from "./dashboard_sharing.js";
import { choice, dialog } from "./dialogs.js";
import { field, h } from "./dom.js";
import { toast } from "./states.js";
import { t } from "./words.js";

export async function pin({ api, link }, answer, topic, asked) {
  const listed = await api.get("/dashboards");
  // A pin on a shared dashboard is there for all to read, so a private one is offered first.
  const dashboards = listed.dashboards.filter(({ can_edit }) => can_edit);
  const first = dashboards.find(({ shared }) => !shared);
  const label = (board) => (board.shared ? `${board.title} · ${sharingWords(board)}` : board.title);
  const title = h("input", { value: topic.replace(/[?？.。]$/, "").slice(0, 120), required: true });
  const name = h("input", { value: t("My dashboard"), required: true });
  const naming = field(t("Name of the new dashboard"), name);
  const chosen = () => targets.querySelector(":checked").value;
  const onchange = () => (naming.hidden = name.disabled = chosen() !== "");
  const targets = h("fieldset", { onchange, hidden: !dashboards.length }, h("legend", t("Dashboard")),
    h("div.options",
      dashboards.map((board) => choice("radio", "board", board.id, board === first, label(board))),
      choice("radio", "board", "", !first, t("A new dashboard"))));
  onchange();

  async function submit() {
    const computed = answer.query ? { query: answer.query } : { sql: answer.sql };
    const tile = { ...computed, title: title.value.trim(), question: asked || undefined, display: answer.view.display || undefined };
    const board = await (chosen()
      ? api.post(`/dashboards/${chosen()}/edit`, { edit: { action: "add", ...tile } })
      : api.post("/dashboards", { title: name.value.trim(), tile }));
    toast(t("Pinned to “{}”.", board.title), h("a", { href: link(`dashboards/${board.id}`) }, t("Open")));
  }
  dialog({ title: t("Pin to a dashboard"), content: [field(t("Title of the tile"), title), targets, naming], action: t("Pin"), submit });
}

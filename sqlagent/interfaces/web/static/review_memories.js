// Users' memories that wait for approval, and those that hold for everyone.
import { askToDelete, dialog } from "./dialogs.js";
import { h } from "./dom.js";
import { PROMOTABLE, memoryView } from "./memory.js";
import { notice, seenByAll, stepButton, withFolder } from "./review_steps.js";
import { attempt, toast } from "./states.js";
import { t } from "./words.js";

const shown = ({ kind, text, sql }) => [h("p", text), kind === "pair" && h("pre.code.review-sql", sql)];

function promoteButton(desk, memory, path, body) {
  const promote = () => dialog({
    title: t("Move this into the knowledge folder?"),
    content: [shown(memory), seenByAll()],
    action: t("Promote"),
    async submit() {
      const { file } = await desk.post(path, body);
      toast(t("Added to {} in the knowledge folder.", file));
      desk.reload();
    },
  });
  const mayPromote = PROMOTABLE.includes(memory.kind) && !memory.stale;
  return mayPromote && stepButton(t("Promote"), t("Promote “{}”", memory.text), "upload", () => withFolder(desk, promote));
}

function waitingView(desk, { user, memory, replaces }) {
  const which = { user, id: memory.id };
  const replaced = replaces.map(({ kind, text, sql }) => notice(t("It takes the place of what is approved now: {}", kind === "pair" ? sql : text)));
  const approve = () => dialog({
    title: t("Approve this for everyone?"),
    content: [shown(memory), replaced, seenByAll()],
    action: t("Approve"),
    async submit() {
      await desk.post("/memories/approve", which);
      toast(t("Approved for everyone."));
      desk.reload();
    },
  });
  const passOver = (control) => attempt(control, async () => {
    await desk.send("POST", "/memories/pass-over", which);
    toast(t("It holds for {} alone.", user));
    desk.reload();
  });
  return memoryView(memory, [
    stepButton(t("Approve"), t("Approve: {}", memory.text), "check", approve),
    promoteButton(desk, memory, "/memories/promote", which),
    stepButton(t("Dismiss"), t("Dismiss: {}", memory.text), "close", passOver),
  ], user);
}

function approvedView(desk, memory) {
  const withdraw = () => askToDelete(t("Withdraw this approval?"), memory.text, async () => {
    await desk.send("DELETE", `/approved/${memory.id}`);
    toast(t("Withdrawn. Whoever gave it keeps their own."));
    desk.reload();
  }, t("Withdraw"));
  return memoryView(memory, [
    promoteButton(desk, memory, `/approved/${memory.id}/promote`),
    stepButton(t("Withdraw"), t("Withdraw: {}", memory.text), "undo", withdraw),
  ]);
}

export async function memoriesPart(desk) {
  const { waiting, approved } = await desk.get("/memories");
  const section = (title, about, cards) => h("section", h("h2", title), h("p.muted", cards.length ? about : t("There are none.")), h("ul.stack", cards));
  return h("div.memories",
    section(t("Waiting for approval"), t("Each holds only for the user who gave it."), waiting.map((each) => waitingView(desk, each))),
    section(t("Approved for everyone"), t("A user's own memory of the same question or term wins."), approved.map((each) => approvedView(desk, each))));
}

// The controls that change a dashboard. `edit` sends one change and draws what comes back.
import { askText, askToDelete } from "./dialogs.js";
import { button, fill, form, h, iconButton } from "./dom.js";
import { go } from "./routes.js";
import { attempt, problem } from "./states.js";
import { t } from "./words.js";

export function tileTools(tiles, place, edit) {
  const { id: tile, title, question } = tiles[place];
  const mover = (label, symbol, position) => {
    const control = iconButton(label, symbol, () => attempt(control, () => edit({ action: "move", tile, position })));
    control.disabled = !(position in tiles);
    return control;
  };
  return h("div.tile-tools", { role: "group", "aria-label": title, tabindex: -1 },
    mover(t("Move earlier"), "left", place - 1),
    mover(t("Move later"), "right", place + 1),
    iconButton(t("Rename"), "edit", () => askText({
      title: t("Rename the tile"), label: t("Title"), value: title,
      submit: (text) => edit({ action: "retitle", tile, title: text }),
    })),
    iconButton(t("Ask another question"), "chat", () => askText({
      title: t("Ask another question"), label: t("Your question"), value: question ?? "", action: t("Ask"),
      submit: (text, signal) => edit({ action: "reask", tile, question: text }, signal),
    })),
    iconButton(t("Remove"), "trash", () => askToDelete(t("Remove this tile?"), title, () => edit({ action: "remove", tile }), t("Remove"))));
}

export function editBar(source, path, title, edit) {
  const input = h("input", { required: true, "aria-label": t("The change, in words"), placeholder: t("Say what to change, such as “move the last tile to the top”") });
  const apply = h("button.button.primary", t("Apply"));
  const fault = h("div.slot");
  let work;
  const stop = Object.assign(button(t("Stop"), () => work.abort(), { symbol: "stop" }), { hidden: true });
  const submit = () => attempt(apply, async () => {
    work = new AbortController();
    fill(fault);
    stop.hidden = false;
    await edit({ action: "words", text: input.value.trim() }, work.signal).finally(() => (stop.hidden = true));
    input.value = "";
  }, (error) => fill(fault, problem(error)));
  const rename = () => askText({
    title: t("Rename the dashboard"), label: t("Title"), value: title(),
    submit: (text) => edit({ action: "retitle", title: text }),
  });
  const remove = () => askToDelete(t("Delete this dashboard?"), title(), async () => {
    await source.api.remove(path);
    go(source.link("dashboards"));
  });
  return h("div.card.edit-bar", form(".inline", submit, input, stop, apply), fault, h("div.actions",
    button(t("Rename the dashboard"), rename, { look: "quiet", symbol: "edit" }),
    button(t("Delete the dashboard"), remove, { look: "quiet", symbol: "trash" })));
}

// Dialogs and drop-down menus, on the browser's own elements, which handle the keyboard and the focus.
import { button, field, fill, form, h } from "./dom.js";
import { icon } from "./icons.js";
import { attempt, problem } from "./states.js";
import { t } from "./words.js";

/** Stays open, with what was typed, if `submit` fails or gives false. Closing it aborts `submit`'s signal. */
export function dialog({ title, content, action, look = "primary", submit }) {
  const fault = h("div.slot");
  const closed = new AbortController();
  const confirm = h(`button.button.${look}`, action);
  const run = () => attempt(confirm, async () => {
    fill(fault);
    if ((await submit(closed.signal)) !== false) box.close();
  }, (error) => fill(fault, problem(error)));
  const onclose = () => {
    closed.abort();
    box.remove();
  };
  const box = h("dialog", { "aria-label": title, onclose },
    form("", run, h("h2", title), content, fault, h("div.buttons", button(t("Cancel"), () => box.close()), confirm)));
  document.body.append(box);
  box.showModal();
  return box;
}

export function askText({ title, label, value = "", action = t("Save"), submit }) {
  const input = h("input", { value, required: true, pattern: ".*\\S.*" });
  dialog({ title, content: field(label, input), action, submit: (signal) => submit(input.value.trim(), signal) });
  input.select();
}

export function askToDelete(title, text, submit, action = t("Delete")) {
  dialog({ title, content: h("p", text), action, look: "danger", submit });
}

export function choice(type, name, value, checked, ...label) {
  return h("label.choice", h("input", { type, name, value, checked, required: type === "radio" }), h("span", label));
}

export function dropdown(summary, content) {
  const panel = h("div.menu-panel", content);
  const ontoggle = () => {
    panel.style.translate = "";
    const beyond = panel.getBoundingClientRect().right - (document.documentElement.clientWidth - 12);
    if (beyond > 0) panel.style.translate = `${-beyond}px`;
    if (menu.open) panel.scrollIntoView({ block: "nearest" });
  };
  const onkeydown = (event) => {
    if (event.key !== "Escape" || !menu.open) return;
    event.stopPropagation();
    menu.open = false;
    summary.focus();
  };
  const menu = h("details.menu", { ontoggle, onkeydown }, summary, panel);
  return menu;
}

/** `items` are pairs of a label and its work. */
export function menu(label, symbol, items, look = "plain") {
  const summary = h(`summary.button.${look}`, icon(symbol), h("span", label));
  return dropdown(summary, items.map(([text, work]) => button(text, () => {
    summary.parentElement.open = false;
    summary.focus();
    attempt(summary, work);
  }, { look: "quiet" })));
}

for (const type of ["pointerdown", "keyup"]) {
  addEventListener(type, ({ target }) => {
    for (const open of document.querySelectorAll(".menu[open]")) open.open = open.contains(target);
  });
}

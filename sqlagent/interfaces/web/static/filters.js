// A dashboard's filters. They are built once and then updated, so an open menu stays open while tiles reload.
import { choice, dropdown } from "./dialogs.js";
import { button, debounced, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./words.js";

const SEARCH_FROM = 12;

const label = (name) => (name === "date" ? t("Date") : name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()));

const wording = (option) => String(option ?? "") || t("(blank)");

function category({ name, options, value }, change) {
  const all = [...new Set([...options, ...value])];
  const rows = all.map((option) => choice("checkbox", name, "", false, wording(option)));
  const boxes = rows.map((row) => row.firstChild);
  const chosen = h("span");
  const set = (values) => {
    boxes.forEach((box, place) => (box.checked = values.includes(all[place])));
    chosen.textContent = values.length > 2 ? t("{} chosen", values.length) : values.map(wording).join(", ") || t("All");
    chosen.classList.toggle("chosen", values.length > 0);
  };
  const pick = (values) => {
    set(values);
    change({ [name]: values });
  };
  const oninput = ({ target }) => rows.forEach((row) => (row.hidden = !row.textContent.toLowerCase().includes(target.value.toLowerCase())));
  const element = dropdown(h("summary.button.plain", h("span.muted", label(name)), chosen, icon("down")), [
    all.length >= SEARCH_FROM && h("input", { type: "search", "aria-label": t("Search"), placeholder: t("Search"), oninput }),
    h("div.options", { role: "group", "aria-label": label(name), onchange: () => pick(all.filter((_, place) => boxes[place].checked)) }, rows),
    button(t("Clear"), () => pick([]), { look: "quiet" }),
  ]);
  return { element, set };
}

function dates({ name, options }, change) {
  // A year is typed one digit at a time, and 0002 is not yet meant.
  const complete = (input) => !input.validity.badInput && !input.value.startsWith("0");
  const onchange = debounced(() => {
    if (inputs.every(complete)) change({ [name]: inputs.some((input) => input.value) ? inputs.map(ownValue) : [] });
  }, 400);
  // An end that only shows where the data ends stays open, so that later rows come in.
  const ownValue = (input, end) => (input.value && input.value !== options[end] ? input.value : null);
  const inputs = [t("From"), t("To")].map((end) => h("input", { type: "date", max: "9999-12-31", "aria-label": `${label(name)}: ${end}`, onchange }));
  const set = (values) => inputs.forEach((input, end) => {
    if (input !== document.activeElement) input.value = values[end] ?? options[end] ?? "";
  });
  return { element: h("div.range", h("span.muted", label(name)), inputs[0], h("span.muted", "–"), inputs[1]), set };
}

/** `change` is given `{name: values}`, or null to go back to the dashboard's own. */
export function filterBar(change) {
  const reset = Object.assign(button(t("Reset"), () => change(null), { look: "quiet" }), { hidden: true });
  const element = h("div.filter-bar", { role: "group", "aria-label": t("Filters") }, reset);
  const offerReset = (offered) => (reset.hidden = !offered);
  let [controls, built] = [[], ""];

  function show(filters, changed) {
    const shape = JSON.stringify(filters.map(({ name, options }) => [name, options]));
    if (shape !== built) {
      controls = filters.map((filter) => (filter.kind === "date" ? dates : category)(filter, change));
      fill(element, controls.map((control) => control.element), reset);
      built = shape;
    }
    controls.forEach((control, place) => control.set(filters[place].value));
    offerReset(changed);
  }
  return { element, show, offerReset };
}

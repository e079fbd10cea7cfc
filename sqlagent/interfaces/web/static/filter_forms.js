// The panels that set a filter: values to tick, or a range. `apply` is given the change.
import { choice } from "./dialogs.js";
import { field, form, h } from "./dom.js";
import { searchBox } from "./picker.js";
import { language, t } from "./words.js";

function applying(panel, change, ...content) {
  const control = h("button.button.primary", t("Apply"));
  return form("", () => panel.run(control, change), content, h("div.buttons", control));
}

function valuesForm(api, { subject, values, excluded }, apply) {
  return (panel) => {
    const ticked = new Set(values);
    const list = h("div.picks", { onchange: ({ target }) => (target.checked ? ticked.add(target.value) : ticked.delete(target.value)) });
    async function search(text, signal) {
      const { choices } = await api.post("/explore/values", { column: subject, search: text, language }, { signal });
      // What is ticked stays in sight, also where it is not among the commonest.
      const rare = text ? [] : [...ticked].filter((entry) => !choices.some((each) => each.entry === entry));
      const all = [...rare.map((entry) => ({ entry, label: entry })), ...choices];
      return all.sort((a, b) => ticked.has(b.entry) - ticked.has(a.entry));
    }
    const draw = (items) => items.map(({ entry, label }) => choice("checkbox", "value", entry, ticked.has(entry), label));
    const sense = h("div.sense", { role: "radiogroup", "aria-label": t("Keep or leave out") },
      choice("radio", "sense", "keep", !excluded, t("Keep these")), choice("radio", "sense", "leave", excluded, t("Leave these out")));
    function change() {
      if (!ticked.size) throw new Error(t("Tick at least one value."));
      return apply({ action: "values", subject, values: [...ticked], excluded: sense.querySelector(":checked").value === "leave" });
    }
    return applying(panel, change, searchBox(panel, list, search, draw), list, sense);
  };
}

export function rangeForm({ subject, kind, ends = [] }, apply) {
  return (panel) => {
    const isDays = kind === "days";
    const kindOfInput = isDays ? { type: "date", max: "9999-12-31" } : { type: "number", step: "any" };
    const inputs = [0, 1].map((end) => h("input", { ...kindOfInput, value: ends[end] }));
    const labels = isDays ? [t("From"), t("To")] : [t("At least"), t("At most")];
    function change() {
      const [low, high] = inputs.map((input) => input.value || null);
      if (!low && !high) throw new Error(t("Give one end, or both."));
      return apply({ action: kind, subject, low, high });
    }
    return applying(panel, change, h("div.inline", inputs.map((input, end) => field(labels[end], input))));
  };
}

export function filterForm(api, filter, apply) {
  return filter.kind === "values" ? valuesForm(api, filter, apply) : rangeForm(filter, apply);
}

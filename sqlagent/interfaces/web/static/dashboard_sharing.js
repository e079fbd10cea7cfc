// Whose a dashboard is, and its owner's button to share it.
import { dialog } from "./dialogs.js";
import { button, h } from "./dom.js";
import { attempt } from "./states.js";
import { t } from "./words.js";

/** Empty where the server has no users. */
export function sharingWords({ owner, shared, can_share }) {
  if (!owner) return "";
  if (!shared) return t("Private");
  return can_share ? t("Shared by you") : t("Shared by {}", owner);
}

export function sharingNote(dashboard) {
  return [sharingWords(dashboard), dashboard.shared && t("Everyone sees it with their own rows.")].filter(Boolean).join(" · ");
}

/** `change` gets whether it is to be shared. */
export function shareButton({ shared }, change) {
  const ask = () => dialog({
    title: t("Share with everyone?"), action: t("Share"), submit: () => change(true),
    content: h("p", t("Each user will see it with their own rows. They can read its titles, text, questions, filters, targets and SQL, and any value written in those.")),
  });
  const control = shared
    ? button(t("Make private"), () => attempt(control, () => change(false)), { symbol: "lock" })
    : button(t("Share"), ask, { symbol: "user" });
  return control;
}

// The token arrives in the link's fragment, which a browser sends to no server.
import { field, form, h } from "./dom.js";
import { icon } from "./icons.js";
import { keep, recall } from "./storage.js";
import { t } from "./words.js";

export const token = () => recall("token") ?? "";
let spare = "";
let isOffered = false;

/** An old link must not cost a token that works, so a new one waits until the server refuses that. */
function offer(given) {
  isOffered = true;
  if (token()) spare = given;
  else keep("token", given);
}

/** A personal link names who is to be signed in, so it goes first, and the token that was there waits instead. */
export function preferOffered() {
  if (!isOffered) return;
  isOffered = false;
  const before = token();
  if (takeSpare()) spare = before;
}

/** Once a user is signed in, the loss of their token must not bring back the last user's. */
export function dropSpare() {
  spare = "";
}

export const forgetToken = () => keep("token", "");

/** After a refusal. Says whether there is another token to try. */
export function takeSpare() {
  const isAnother = spare !== "" && spare !== token();
  if (isAnother) keep("token", spare);
  spare = "";
  return isAnother;
}

function inLink(link) {
  const found = /#token=([^&\s]*)/.exec(link)?.[1];
  try {
    return found && decodeURIComponent(found);
  } catch {
    return found;
  }
}

/** Moves a token out of the address, and says whether there was one. */
export function takeToken() {
  const given = inLink(location.hash);
  if (given === undefined) return false;
  offer(given);
  history.replaceState(null, "", "#/");
  return true;
}

function singleTokenHelp() {
  return [
    h("h1", token() ? t("This token does not fit") : t("Open the link from your terminal")),
    token() && h("p", { role: "alert" }, t("The server makes a new token each time it starts, unless SQLAGENT_TOKEN is set.")),
    h("p", t("When it starts, sqlagent serve prints a link like this one. Open it, or paste it below.")),
    h("code", `${location.origin}/#token=…`),
  ];
}

function personalTokenHelp(hasProxy) {
  return [
    h("h1", t("Sign in")),
    token() && h("p", { role: "alert" }, t("This token is wrong, or has been revoked.")),
    hasProxy && h("p", t("For single sign-on, reload this page at your team's usual address.")),
    h("p", t("Paste your personal token. An admin makes one with this command:")),
    h("code", "sqlagent token create NAME"),
  ];
}

export function tokenScreen(ways, retry, languageButton) {
  const input = h("input", { type: "password", required: true, autocomplete: "off", pattern: "[ -~]+" });
  const submit = () => {
    offer(inLink(input.value) ?? input.value.trim());
    retry();
  };
  return h("main.gate", form(".card", submit,
    h("span.emblem", icon("lock")),
    ways.includes("single token") ? singleTokenHelp() : personalTokenHelp(ways.includes("proxy")),
    field(t("Link or token"), input),
    h("div.buttons", languageButton, h("button.button.primary", t("Continue"))),
  ));
}

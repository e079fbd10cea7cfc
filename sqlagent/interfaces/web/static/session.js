// Who is signed in.
import { ApiError, client } from "./api.js";
import { h, iconButton } from "./dom.js";
import { icon } from "./icons.js";
import { dropSpare, forgetToken, token } from "./token.js";
import { t } from "./words.js";

let user = null;
let ways = null;

/** `{name, role, is_admin}`. The name is null where the server has no users. */
export const me = async () => user ?? signIn();

/** Some of "single token", "personal token" and "proxy". */
export async function waysToSignIn() {
  ways ??= await fetch("sign-in.json").then((response) => response.json()).catch(() => {
    throw new ApiError(0);
  });
  return ways;
}

/** Drafts, answers and the address are one user's, and only a new page is sure to hold none of them. */
function startAfresh() {
  document.body.replaceChildren();
  history.replaceState(null, "", "#/");
  location.reload();
  return new Promise(() => {});
}

/** Asks the server who this is now. */
export async function signIn() {
  const found = await client().get("/me");
  if (user && user.name !== found.name) return startAfresh();
  user = found;
  if (user.name) dropSpare();
  return user;
}

function signOut() {
  forgetToken();
  startAfresh();
}

/** For the sidebar. A proxy has its own way to sign out. */
export function account() {
  return user?.name && h("div.account", icon("user"),
    h("span", { title: user.name }, h("strong", user.name), h("small", user.role)),
    token() && iconButton(t("Sign out"), "leave", signOut));
}

// Another tab may have signed out, or in as someone else.
function checkUser() {
  if (user?.name) signIn().catch(() => {});
}
addEventListener("focus", checkUser);
addEventListener("storage", ({ key }) => key === "sqlagent.token" && checkUser());

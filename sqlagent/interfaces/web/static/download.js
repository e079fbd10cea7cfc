// A file needs the token, so it is fetched first and then handed to the browser.
import { h } from "./dom.js";

export async function download(response, title, extension) {
  const href = URL.createObjectURL(await response.blob());
  const name = title.replace(/[^\p{L}\p{N}]+/gu, " ").trim().slice(0, 60) || "sqlagent";
  h("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The app's own words. English is written in place, and is the key to the Chinese.
import { CHINESE } from "./chinese.js";
import { keep, recall } from "./storage.js";

const preferred = navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag)) ?? "en";
export let language = recall("language") ?? preferred.slice(0, 2).toLowerCase();

export function switchLanguage() {
  language = language === "zh" ? "en" : "zh";
  keep("language", language);
}

/** Each `{}` takes the next value. */
export function t(english, ...values) {
  const text = language === "zh" && Object.hasOwn(CHINESE, english) ? CHINESE[english] : english;
  return text.replaceAll("{}", () => values.shift().toLocaleString("en"));
}

export function day(when) {
  return new Date(when).toLocaleDateString(language === "zh" ? "zh-CN" : "en-GB", { dateStyle: "medium" });
}

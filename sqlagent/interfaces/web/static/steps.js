// The steps on the way to an answer: live while it is worked on, and folded away afterwards.
import { STEPS } from "./chinese.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { language, t } from "./words.js";

const MOST_LIVE = 5;

// The server words its steps in English.
const wording = ({ kind, message }) => (language === "zh" && STEPS[kind]) || message;

export function progress() {
  const clock = h("span.clock", { "aria-hidden": "true" });
  const line = (text) => h("li", icon("check"), h("span.spinner"), h("span", text));
  const waiting = line(t("Working"));
  const list = h("ol", { "aria-live": "polite" }, waiting);
  const began = Date.now();
  const timer = setInterval(() => (clock.textContent = t("{} s", Math.round((Date.now() - began) / 1000))), 1000);

  function add(step) {
    waiting.remove();
    if (list.lastChild?.textContent !== wording(step)) list.append(line(wording(step)));
    if (list.children.length > MOST_LIVE) list.firstChild.remove();
  }
  return { element: h("div.progress", list, clock), add, end: () => clearInterval(timer) };
}

export function traceView({ trace, usage }) {
  if (!trace.length) return null;
  const calls = usage.calls === 1 ? t("1 model call") : t("{} model calls", usage.calls);
  const cost = usage.calls ? `${calls} · ${t("{} s", usage.seconds.toFixed(1))}` : t("no model call");
  return h("details.steps-taken", h("summary", `${t("Steps")} · ${cost}`), h("ol", trace.map((step) => h("li", wording(step)))));
}

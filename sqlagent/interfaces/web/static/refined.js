// An answer that the next turn refines is folded to one line, so that a change seems to happen in place.
import { h } from "./dom.js";
import { t } from "./words.js";

export function foldRefined(thread) {
  const turns = [...thread.querySelectorAll(".turn")];
  turns.forEach((turn, place) => {
    const answer = turn.querySelector(":scope > .answer");
    const isRefined = turn.dataset.number && turns[place + 1]?.dataset.refines === turn.dataset.number;
    if (!answer || !isRefined) return;
    const chips = [...answer.querySelectorAll(".chip-open[title]")].map((chip) => chip.title);
    const folded = h("details.superseded", h("summary", t("Before: {}", chips.join(" · ") || "SQL")));
    answer.replaceWith(folded);
    folded.append(answer);
  });
}

/** Shows the newest turn, under the folded line of the answer that it refines, and moves the focus to it. */
export function bringIntoView(thread, turn) {
  const before = [...thread.querySelectorAll(".turn")].at(-2); // those of a reopened conversation are not its siblings
  const folded = before?.querySelector(":scope > .superseded");
  turn.querySelector(".chips, a, button")?.focus({ preventScroll: true });
  (folded ?? turn).scrollIntoView();
}

// A row that is chosen in one tile filters the others. This shows the choice: in its tile, and as a chip.
import { h, iconButton } from "./dom.js";
import { icon } from "./icons.js";
import { pick } from "./picker.js";
import { t } from "./words.js";

const MOST_LISTED = 100;

/** What `SqlagentBoard.draw` takes, with each chosen point marked in its chart. */
export function withMarks({ board, tiles, choices }) {
  const marked = board.tiles.map((view, place) => {
    const row = choices.find((choice) => choice.tile === tiles[place].id)?.row ?? null;
    return SqlagentMarks.withPoint(view, row);
  });
  return { ...board, tiles: marked };
}

/** Gives a drawn tile its mark, and a list of its rows, which is how a keyboard reaches those of a chart. */
export function offerChoice(card, { board, tiles, choices }, place, choose) {
  const { id, title, points } = tiles[place];
  const choice = choices.find((each) => each.tile === id);
  if (!points.length && !choice) return;
  const items = points.map((label, row) => ({ label, row, detail: row === choice?.row && t("Chosen") }));
  const search = async (text) => items.filter(({ label }) => label.toLowerCase().includes(text.trim().toLowerCase())).slice(0, MOST_LISTED);
  const name = t("Filter the other tiles by “{}”", title);
  const opener = iconButton(name, "filter", () => pick({ anchor: opener, title: name, search, choose: ({ row }) => void choose(place, row, true) }));
  const heading = card.querySelector("h2");
  const head = h("div.tile-head");
  heading.replaceWith(head);
  head.append(heading, opener);
  if (!choice) return;
  card.classList.add("has-choice");
  head.after(h("p.note.choice-note", `${t("Chosen")} · ${choice.label}`));
  SqlagentMarks.markInTable(card, board.tiles[place], choice.row);
}

export function choiceChips(choices, clear) {
  return choices.map(({ tile, label }) => h("li.chip", h("span", label),
    h("button.chip-remove", { type: "button", "aria-label": t("Clear {}", label), title: t("Clear"), onclick: () => clear(tile) }, icon("close"))));
}

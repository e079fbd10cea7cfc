// An exported page: its filters choose among boards that were computed beforehand.
"use strict";

(() => {
  const { pieces, boards } = JSON.parse(document.getElementById("results").textContent);
  const selects = [...document.querySelectorAll(".filters select")];
  const reset = document.getElementById("reset");
  const key = (changed, value) => selects.map((select) => (select === changed ? value : select.value)).join();

  function unpack(place) {
    const piece = pieces[place];
    if (piece === null || typeof piece !== "object") return piece;
    if (Array.isArray(piece)) return piece.map(unpack);
    return Object.fromEntries(Object.entries(piece).map(([name, member]) => [name, unpack(member)]));
  }

  function show() {
    const missing = { summary: "These filters were not computed together for this file.", tiles: [], notes: [] };
    SqlagentBoard.draw(document.getElementById("board"), key() in boards ? unpack(boards[key()]) : missing);
    for (const select of selects) {
      for (const option of select.options) option.disabled = !(key(select, option.value) in boards);
    }
    if (reset) reset.hidden = selects.every((select) => select.value === "0");
  }

  for (const select of selects) select.addEventListener("change", show);
  reset?.addEventListener("click", () => {
    for (const select of selects) select.value = "0";
    show();
  });
  document.getElementById("theme").addEventListener("click", () => {
    const { dataset } = document.documentElement;
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
  });
  show();
})();

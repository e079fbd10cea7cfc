// An exported page: its filters choose among boards that were computed beforehand.
"use strict";

(() => {
  const PAGE_HEIGHT = 1290; // of Letter, the shorter paper, within the margins and before the zoom of export.css
  const LEAST_ZOOM = 0.5; // a tile that is still too tall runs on to the next page
  const { pieces, boards } = JSON.parse(document.getElementById("results").textContent);
  const { dataset } = document.documentElement;
  const root = document.getElementById("board");
  const selects = [...document.querySelectorAll(".filters select")];
  const reset = document.getElementById("reset");
  const key = (changed, value) => selects.map((select) => (select === changed ? value : select.value)).join();

  function unpack(place) {
    const piece = pieces[place];
    if (piece === null || typeof piece !== "object") return piece;
    if (Array.isArray(piece)) return piece.map(unpack);
    return Object.fromEntries(Object.entries(piece).map(([name, member]) => [name, unpack(member)]));
  }

  function current() {
    const board = unpack(boards[key()]);
    return { ...board, tiles: board.tiles.map((view) => SqlagentMarks.withPoint(view, view.chosen_row ?? null)) };
  }

  function show() {
    const board = current();
    SqlagentBoard.draw(root, board);
    root.querySelectorAll(".tile").forEach((card, place) => {
      const view = board.tiles[place];
      SqlagentMarks.markInTable(card, view, view.chosen_row ?? null);
    });
    document.getElementById("choices").textContent = board.choices;
    for (const select of selects) {
      for (const option of select.options) option.disabled = !(key(select, option.value) in boards);
    }
    if (reset) reset.hidden = selects.every((select) => select.value === "0");
    const settings = selects.map((select) => select.selectedOptions[0].dataset.setting).filter(Boolean);
    document.getElementById("chosen").textContent = settings.join(" · ");
  }

  // Paper cannot scroll, so a table that is too wide, or a row of tiles that is too tall, is made smaller.
  function fitToPaper() {
    for (const table of root.querySelectorAll("table")) {
      const room = table.parentElement.clientWidth;
      if (table.offsetWidth > room) table.style.zoom = (0.97 * room) / table.offsetWidth;
    }
    for (const row of root.querySelectorAll(".row")) {
      const above = row === root.querySelector(".row") ? row.offsetTop : 0; // the title must not get a page to itself
      for (const tile of row.children) {
        const parts = [...tile.querySelectorAll(".scroll, .words")];
        if (parts.length) shrink(parts, tile, PAGE_HEIGHT - above);
      }
    }
  }

  function shrink(parts, tile, room) {
    const height = () => parts.reduce((sum, part) => sum + part.getBoundingClientRect().height, 0);
    const rest = [...tile.children].filter((child) => !parts.includes(child));
    const roomForParts = room - rest.reduce((sum, child) => sum + child.offsetHeight + 8, 40);
    for (let zoom = 0.95; height() > roomForParts && zoom >= LEAST_ZOOM; zoom -= 0.05) {
      for (const part of parts) part.style.zoom = zoom;
    }
  }

  // Nothing here waits for a frame, since the browser prints as soon as this returns.
  function layOutForPaper() {
    dataset.paper = "";
    fitToPaper();
    const charts = current().tiles.filter((tile) => tile.kind === "chart");
    const drawings = [...root.querySelectorAll(".plot")].map((plot, place) => {
      const { clientWidth: width, clientHeight: height } = plot;
      const { traces, layout } = charts[place];
      Plotly.purge(plot);
      return Plotly.newPlot(plot, traces, { ...layout, width, height }, { displayModeBar: false });
    });
    return Promise.all(drawings);
  }

  for (const select of selects) select.addEventListener("change", show);
  reset?.addEventListener("click", () => {
    for (const select of selects) select.value = "0";
    show();
  });
  document.getElementById("theme").addEventListener("click", () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
  });
  show();
  if ("paper" in dataset) {
    layOutForPaper().then(() => (dataset.paper = "drawn"));
    return;
  }
  addEventListener("beforeprint", layOutForPaper);
  addEventListener("afterprint", () => {
    delete dataset.paper;
    show();
  });
})();

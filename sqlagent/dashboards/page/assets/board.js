// Draws what `views.board_data` gives. Needs Plotly and board.css.
// Text is only ever set through textContent, so a cell cannot become markup.
"use strict";

const SqlagentBoard = (() => {
  const PER_ROW = { headline: 4, third: 3, half: 2, wide: 1 };
  const ARROWS = { up: "▲", down: "▼", flat: "=" };
  const VERDICTS = { good: "A change for the better. ", bad: "A change for the worse. " };
  const watchers = new WeakMap();

  function add(parent, tag, className = "", text = "") {
    const child = parent.appendChild(document.createElement(tag));
    if (className) child.className = className;
    child.textContent = text;
    return child;
  }

  // Neighbours of one size share rows evenly, so the grid has no holes.
  function rows(tiles) {
    const runs = [];
    for (const tile of tiles) {
      if (runs.at(-1)?.[0].size === tile.size) runs.at(-1).push(tile);
      else runs.push([tile]);
    }
    return runs.flatMap((run) => {
      const count = Math.ceil(run.length / PER_ROW[run[0].size]);
      return Array.from({ length: count }, (_, done) => run.splice(0, Math.ceil(run.length / (count - done))));
    });
  }

  function headline(card, tile) {
    for (const { name, text } of tile.numbers) {
      add(card, "p", "number", text);
      if (name) add(card, "p", "note", name);
    }
    if (tile.change) {
      const { direction, verdict, size, text } = tile.change;
      const line = add(card, "p", "change");
      if (size || verdict) add(line, "strong", verdict, `${ARROWS[direction]} ${size}`);
      if (verdict) add(line, "span", "spoken", VERDICTS[verdict]);
      add(line, "span", "", text);
    }
  }

  function table(card, tile) {
    const scroll = add(card, "div", "scroll");
    scroll.tabIndex = 0;
    const grid = add(scroll, "table", tile.headings.length > 4 ? "many" : "");
    const line = (part, tag, texts) => {
      const row = add(part, "tr");
      texts.forEach((text, place) => {
        add(row, tag, tile.numeric[place] ? "numeric" : "", text).dataset.heading = tile.headings[place];
      });
    };
    line(add(grid, "thead"), "th", tile.headings);
    const body = add(grid, "tbody");
    for (const texts of tile.cells) line(body, "td", texts);
  }

  function chart(card, tile) {
    const frame = add(card, "div", "chart");
    frame.style.minHeight = `${tile.height}px`;
    frame.style.maxHeight = `${tile.height * 1.4}px`; // or two bars swell to fill a tall neighbour's row
    const plot = add(frame, "div", "plot");
    plot.setAttribute("role", "img");
    plot.setAttribute("aria-label", tile.title);
    // The observer first fires once the plot has a size, and again when a neighbour's SQL is unfolded.
    const watcher = new ResizeObserver(async () => {
      const { clientWidth: width, clientHeight: height } = plot;
      if (!width || matchMedia("print").matches) return;
      const layout = { ...structuredClone(tile.layout), width, height };
      await Plotly.react(plot, structuredClone(tile.traces), layout, { displayModeBar: false });
      // Printing runs no script, so the drawing must be able to scale.
      for (const svg of plot.querySelectorAll(".main-svg")) svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    });
    watcher.observe(plot);
    watchers.set(plot, watcher);
  }

  function card(row, tile) {
    const section = add(row, "section", "tile");
    add(section, "h2", "", tile.title);
    if (tile.subtitle) add(section, "p", "note", tile.subtitle);
    ({ headline, table, chart, empty: () => add(section, "p", "empty", tile.message) })[tile.kind](section, tile);
    for (const note of tile.notes) add(section, "p", "note", note);
    for (const { severity, message } of tile.findings) add(section, "p", `finding ${severity}`, message);
    const details = add(section, "details");
    add(add(details, "summary", "", "SQL"), "time", "", tile.ran);
    for (const remark of tile.remarks) add(details, "p", "", remark);
    add(details, "pre", "", tile.sql);
  }

  function draw(root, board) {
    for (const plot of root.querySelectorAll(".plot")) {
      watchers.get(plot)?.disconnect();
      Plotly.purge(plot);
    }
    root.replaceChildren();
    if (board.summary) add(root, "p", "summary", board.summary).setAttribute("role", "status");
    for (const tiles of rows(board.tiles)) {
      const row = add(root, "div", `row ${tiles[0].size}`);
      const lengths = tiles.flatMap((tile) => tile.numbers ?? []).map(({ text }) => text.length);
      row.style.setProperty("--length", Math.max(9, ...lengths)); // a row's figures share one size
      for (const tile of tiles) card(row, tile);
    }
    for (const note of board.notes) add(root, "p", "footnote", note);
  }

  return { draw };
})();

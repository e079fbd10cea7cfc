// Draws what `views.board_data` gives. Needs Plotly and board.css.
// Text is only ever set through textContent, so a cell cannot become markup.
"use strict";

const SqlagentBoard = (() => {
  const PER_ROW = { headline: 4, third: 3, half: 2, wide: 1 };
  const LONGEST_LINE = 26; // of a headline's title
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

  // Short for the eye. The exact form shows on hover, and is what a screen reader says.
  function shortened(parent, className, { text, exact }) {
    const shown = add(parent, "span", className, text);
    if (text === exact) return;
    shown.title = exact;
    shown.setAttribute("aria-hidden", "true");
    add(parent, "span", "spoken", exact);
  }

  function headline(card, tile) {
    for (const number of tile.numbers) {
      shortened(add(card, "p"), "number", number);
      if (number.name) add(card, "p", "note", number.name);
    }
    for (const movement of tile.movements) {
      const line = add(card, "p", movement.kind);
      if (movement.size) add(line, "strong", movement.verdict, movement.size);
      if (movement.spoken) add(line, "span", "spoken", movement.spoken);
      shortened(line, "", movement);
    }
    if (tile.whole) shortened(add(card, "p", "note whole"), "", tile.whole);
  }

  // `lines` holds, for each line of a table, its parts that can be picked. Together they are one stop for the Tab key,
  // and the arrow keys go from one to the next.
  function pickable(lines, onRow) {
    const parts = lines.flat();
    const nearest = (line, part) => line?.find(({ node }) => node.cellIndex >= part.node.cellIndex) ?? line?.at(-1);
    lines.forEach((line, down) => line.forEach((part, across) => {
      part.node.classList.add("pickable");
      part.node.tabIndex = part === parts[0] ? 0 : -1;
      part.node.addEventListener("click", () => onRow(part.row));
      part.node.addEventListener("keydown", (event) => {
        const next = {
          ArrowUp: nearest(lines[down - 1], part),
          ArrowDown: nearest(lines[down + 1], part),
          ArrowLeft: line[across - 1],
          ArrowRight: line[across + 1],
        }[event.key];
        if (next) next.node.focus();
        else if (event.key === "Enter" || event.key === " ") onRow(part.row);
        else return;
        event.preventDefault();
      });
    }));
  }

  // A line with fewer texts than there are headings starts with a label that spans the rest.
  function tableLine(part, tag, texts, tile) {
    const row = add(part, "tr");
    const spanned = tile.headings.length - texts.length;
    texts.forEach((text, at) => {
      const place = at ? at + spanned : 0;
      const cell = add(row, tag, tile.numeric[place] ? "numeric" : "", text);
      cell.dataset.heading = tile.headings[place];
      if (!at && spanned) cell.colSpan = spanned + 1;
    });
    return row;
  }

  function table(card, tile, onRow) {
    const scroll = add(card, "div", tile.cells.length > 15 ? "scroll long" : "scroll");
    scroll.tabIndex = 0;
    const grid = add(scroll, "table");
    grid.classList.toggle("many", tile.headings.length > 4);
    grid.classList.toggle("pivot", Boolean(tile.picks));
    grid.classList.toggle("dense", tile.headings.length > 9);
    grid.classList.toggle("with-totals", Boolean(tile.has_total_column));
    tableLine(add(grid, "thead"), "th", tile.headings, tile);
    const body = add(grid, "tbody");
    const lines = tile.cells.map((texts, place) => {
      const row = tableLine(body, "td", texts, tile);
      if (!tile.picks) return [{ node: row, row: place }];
      const cells = tile.picks[place].map((picked, at) => ({ node: row.cells[at], row: picked }));
      return cells.filter((cell) => cell.row !== null);
    });
    if (onRow) pickable(lines.filter((line) => line.length), onRow);
    if (!tile.foot.length) return;
    const foot = add(grid, "tfoot");
    for (const texts of tile.foot) tableLine(foot, "td", texts, tile).cells[0].setAttribute("role", "rowheader");
  }

  function listenForPoints(plot, onRow) {
    plot.classList.add("pickable");
    plot.removeAllListeners("plotly_click");
    plot.on("plotly_click", ({ points, event }) => {
      // Several lines share an x, and then the one nearest to the pointer is meant. A pie gives its row in a list.
      const pointer = event.clientY - plot.getBoundingClientRect().top;
      const distance = ({ bbox }) => (bbox ? Math.abs((bbox.y0 + bbox.y1) / 2 - pointer) : 0);
      const nearestFirst = [...points].sort((one, other) => distance(one) - distance(other));
      const row = nearestFirst.flatMap((point) => point.customdata).find(Number.isInteger);
      if (row !== undefined) onRow(row);
    });
  }

  function chart(card, tile, onRow) {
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
      if (onRow && plot.isConnected) listenForPoints(plot, onRow);
      // Printing runs no script, so the drawing must be able to scale.
      for (const svg of plot.querySelectorAll(".main-svg")) svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    });
    watcher.observe(plot);
    watchers.set(plot, watcher);
  }

  function text(card, tile) {
    for (const paragraph of tile.text.split(/\n\s*\n/)) add(card, "p", "words", paragraph);
  }

  function empty(card, tile) {
    add(card, "p", "empty", tile.message);
  }

  function card(row, tile, onRow) {
    const section = add(row, "section", "tile");
    add(section, "h2", "", tile.title);
    if (tile.subtitle) add(section, "p", "note", tile.subtitle);
    ({ headline, table, chart, text, empty })[tile.kind](section, tile, onRow);
    if (tile.kind === "text") return;
    for (const note of tile.notes) add(section, "p", "note", note);
    for (const { severity, message } of tile.findings) add(section, "p", `finding ${severity}`, message);
    const details = add(section, "details");
    add(details, "summary", "", "SQL");
    for (const remark of tile.remarks) add(details, "p", "", remark);
    add(details, "pre", "", tile.sql);
  }

  // A click on a chart's point or a table's row calls `onPoint` with its tile's place and its row of that tile's result.
  function draw(root, board, onPoint) {
    for (const plot of root.querySelectorAll(".plot")) {
      watchers.get(plot)?.disconnect();
      Plotly.purge(plot);
    }
    root.replaceChildren();
    if (board.as_of) add(root, "p", "stamp", board.as_of);
    for (const note of board.unmet ?? []) add(root, "p", "unmet", note);
    if (board.summary) add(root, "p", "summary", board.summary).setAttribute("role", "status");
    for (const tiles of rows(board.tiles)) {
      const row = add(root, "div", `row ${tiles[0].size}`);
      row.classList.toggle("long-titles", tiles.some(({ title }) => title.length > LONGEST_LINE));
      const lengths = tiles.flatMap((tile) => tile.numbers ?? []).map(({ text }) => text.length);
      row.style.setProperty("--length", Math.max(9, ...lengths)); // a row's figures share one size
      for (const tile of tiles) card(row, tile, onPoint && ((picked) => onPoint(board.tiles.indexOf(tile), picked)));
    }
    for (const note of board.notes) add(root, "p", "footnote", note);
  }

  return { draw };
})();

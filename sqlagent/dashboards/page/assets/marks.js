// Marks the row that is chosen in a tile, in the app and in an exported page.
"use strict";

const SqlagentMarks = (() => {
  const FADED = 0.25;
  const RING = { symbol: "circle-open", size: 16, color: "#d55e00", line: { width: 3 } };

  const ring = (x, y, { xaxis, yaxis }) => ({ type: "scatter", mode: "markers", x: [x], y: [y], xaxis, yaxis, marker: RING, showlegend: false, hoverinfo: "skip" });

  function markedTraces(trace, row) {
    const rows = trace.customdata;
    if (!rows) return [trace];
    if (trace.type === "pie") return [{ ...trace, pull: rows.map((each) => (each === row ? 0.12 : 0)) }];
    if (trace.type === "bar" || trace.type === "funnel") {
      const own = (place) => trace.marker?.opacity?.[place] ?? 1;
      return [{ ...trace, marker: { ...trace.marker, opacity: rows.map((each, place) => own(place) * (each === row ? 1 : FADED)) } }];
    }
    if (trace.type === "heatmap") {
      const down = rows.findIndex((line) => line.includes(row));
      return down < 0 ? [trace] : [trace, ring(trace.x[rows[down].indexOf(row)], trace.y[down], trace)];
    }
    const place = rows.indexOf(row);
    if (place < 0 || trace.y[place] === null) return [trace];
    // A stacked area is drawn above its own value, so only the trace itself can mark its point.
    if (trace.stackgroup) return [{ ...trace, mode: "lines+markers", marker: { ...RING, size: rows.map((each) => (each === row ? RING.size : 0)) } }];
    return [trace, ring(trace.x[place], trace.y[place], trace)];
  }

  // A tile's view, with the point of that row marked if it is a chart.
  function withPoint(view, row) {
    if (view.kind !== "chart" || row === null) return view;
    return { ...view, traces: view.traces.flatMap((trace) => markedTraces(trace, row)) };
  }

  function markInTable(card, view, row) {
    if (view.kind !== "table" || row === null) return;
    const lines = card.querySelectorAll("tbody tr");
    const down = view.picks ? view.picks.findIndex((line) => line.includes(row)) : row;
    const chosen = view.picks ? lines[down]?.cells[view.picks[down].indexOf(row)] : lines[down];
    if (!chosen) return;
    for (const part of card.querySelectorAll(".pickable")) part.tabIndex = part === chosen ? 0 : -1;
    chosen.ariaCurrent = "true";
    const scroll = chosen.closest(".scroll");
    scroll.scrollTop = chosen.offsetTop - scroll.clientHeight / 2;
  }

  return { withPoint, markInTable };
})();

"""The periods at the ends of a trend that the data or the date filter covers only in part."""

from collections.abc import Collection, Iterator
from datetime import date
from typing import Any

from sqlagent.charts.figures.references import MARK
from sqlagent.charts.timeline import first_day, period_cells, period_from, starts_late, timeline
from sqlagent.core.calendar import MONTHS_IN, Span
from sqlagent.core.words import has_chinese
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.headlines import period_words
from sqlagent.language.messages import say


def incomplete_periods(tile: Tile, board: Board) -> dict[str, str]:
    """A sentence for each, by its label."""
    sql, labels = (tile.outcome.sql or "").lower(), tile.chart.labels
    dated = (f for f in board.spec.filters if f.kind == "date" and f.column.rpartition(".")[2].lower() in sql)
    name = next((each.name for each in dated if each.name not in tile.ignored), "")
    held = board.options.get(name, ())
    is_balance = tile.covers == "latest"  # it is whole on any day
    if is_balance or not (len(held) == 2 and all(held) and 0 < len(labels) <= 2):
        return {}
    found = timeline([cell for cell in period_cells(tile.outcome.result, labels) if cell is not None])
    if not found or found.grain not in (*MONTHS_IN, "week"):
        return {}
    data = tile.held or Span(*(date.fromisoformat(str(day)[:10]) for day in held))
    since, until = (day and date.fromisoformat(day) for day in board.values.get(name) or (None, None))
    first, last = found.labels[0], found.labels[-1]
    opening, closing = (period_from(first_day(label), found.grain) for label in (first, last))
    chinese = has_chinese(board.spec.title)

    def note(key: str, label: str, day: date) -> str:
        return say(chinese, key, period=period_words(label, chinese), day=period_words(str(day), chinese))

    notes = {}
    starts_before_filter = any(each.code == "history" for each in tile.outcome.findings)
    if since and not starts_before_filter and since > max(opening.first, data.first):
        notes[first] = note("tile_filter_starts", first, since)
    elif starts_late(opening, data.first):
        notes[first] = note("tile_starts_late", first, data.first)
    if until and until < min(closing.last, data.last):
        notes[last] = note("tile_filter_ends", last, until)
    elif data.last < closing.last:
        notes[last] = note("tile_ends_early", last, data.last)
    return notes


def mark(trace: dict[str, Any], periods: Collection[str]) -> Iterator[dict[str, Any]]:
    """The trace with those periods dotted or pale, so that a part does not read as a fall."""
    xs, ys = trace.get("x", []), trace.get("y", [])
    partial = [x in periods for x in xs]
    if not any(partial) or trace.get("stackgroup") or trace.get("fill") or trace.get("meta") == MARK:
        yield trace
    elif trace["type"] == "bar":
        yield trace | {"marker": trace.get("marker", {}) | {"opacity": [0.45 if each else 1 for each in partial]}}
    else:
        yield trace | {"y": [None if each else y for each, y in zip(partial, ys, strict=True)]}
        near = [y if any(partial[max(place - 1, 0) : place + 2]) else None for place, y in enumerate(ys)]
        marker = trace.get("marker", {}) | {"symbol": "circle-open", "size": [7 * each for each in partial]}
        line = trace.get("line", {}) | {"dash": "dot"}
        hover = ["text" if each else "skip" for each in partial]
        dotted = {"y": near, "mode": "lines+markers", "marker": marker, "line": line}
        yield trace | dotted | {"showlegend": False, "hoverinfo": hover}

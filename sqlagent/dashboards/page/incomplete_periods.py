"""The periods at the ends of a trend that the data or the date filter covers only in part."""

from collections.abc import Collection, Iterator
from datetime import date, timedelta
from typing import Any

from sqlagent.charts.timeline import period_cells, timeline
from sqlagent.core.calendar import MONTHS_IN, Span
from sqlagent.dashboards.board import Board, Tile
from sqlagent.language.periods import read_period


def incomplete_periods(tile: Tile, board: Board) -> dict[str, str]:
    """A sentence for each, by its label."""
    sql, labels = (tile.outcome.sql or "").lower(), tile.chart.labels
    dated = (f for f in board.spec.filters if f.kind == "date" and f.column.rpartition(".")[2].lower() in sql)
    name = next((each.name for each in dated if each.name not in tile.ignored), "")
    held = board.options.get(name, ())
    if not (len(held) == 2 and all(held) and 0 < len(labels) <= 2):
        return {}
    found = timeline([cell for cell in period_cells(tile.outcome.result, labels) if cell is not None])
    if not found or found.grain not in (*MONTHS_IN, "week"):
        return {}
    data = Span(*(date.fromisoformat(str(day)[:10]) for day in held))
    since, until = (day and date.fromisoformat(day) for day in board.values.get(name) or (None, None))
    (first, opening), (last, closing) = ((found.labels[end], _span(found.labels[end], found.grain)) for end in (0, -1))
    notes = {}
    if since and since > max(opening.first, data.first):
        notes[first] = f"{first} is incomplete: the filter starts on {since}."
    elif (data.first - opening.first).days > opening.days / 4:  # a few quiet days at the start are ordinary
        notes[first] = f"{first} is incomplete: the data starts on {data.first}."
    if until and until < min(closing.last, data.last):
        notes[last] = f"{last} is incomplete: the filter ends on {until}."
    elif data.last < closing.last:
        notes[last] = f"{last} is incomplete: the data ends on {data.last}."
    return notes


def mark(trace: dict[str, Any], periods: Collection[str]) -> Iterator[dict[str, Any]]:
    """The trace with those periods dotted or pale, so that a part does not read as a fall."""
    xs, ys = trace.get("x", []), trace.get("y", [])
    partial = [x in periods for x in xs]
    if not any(partial) or trace.get("stackgroup") or trace.get("fill"):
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


def _span(label: str, grain: str) -> Span:
    """A week is labelled with its first day, which may be any day of the week."""
    span = read_period(label, date.today())
    return Span(span.first, span.first + timedelta(6)) if grain == "week" else span

"""The rule that picks a display from the shape of a result."""

from dataclasses import dataclass
from typing import Literal

from sqlagent.core.records import Outcome, Rows
from sqlagent.core.words import words
from sqlagent.reports.columns import cells, is_identifier, is_numeric, label_columns, number
from sqlagent.reports.periods import timeline
from sqlagent.reports.shape import shape_of

__all__ = ["Chart", "choose_chart", "label_columns", "period_cells"]

_MOST_LABELS = 3
_MOST_MEASURES = 4
_MOST_GROUPED_BARS = 5
_FEWEST_POINTS = 16


@dataclass(frozen=True)
class Chart:
    kind: Literal["headline", "line", "bar", "scatter", "table"]
    labels: tuple[str, ...] = ()  # the columns that name a point; a line's are its time
    measures: tuple[str, ...] = ()  # a scatter's are x and y
    series: tuple[str, ...] = ()  # the columns whose values each get a colour


def choose_chart(outcome: Outcome) -> Chart:
    result, shape = outcome.result, shape_of(outcome)
    named = (label_columns(result) | set(outcome.codes) | (shape.grouped if shape.totals else set())) - shape.totals
    measures = tuple(name for name in result.columns if name not in named and is_numeric(cells(result, name)))
    if len(measures) > 1 and not shape.grouped.issuperset(measures):
        measures = tuple(name for name in measures if name not in shape.grouped)
    labels = tuple(name for name in result.columns if name not in measures)
    drawable = 0 < len(measures) <= _MOST_MEASURES and len(labels) <= _MOST_LABELS
    if outcome.status != "answered" or not drawable or not _fits_floats(result, measures):
        return Chart("table")
    if len(result.rows) == 1:
        complete = all(number(cells(result, name)[0]) is not None for name in measures)
        return Chart("headline", labels, measures) if complete and not result.truncated else Chart("table")

    # "The five best months" is a ranking, not a trend.
    if shape.ranked_by not in measures and (line := _line(result, labels, measures)):
        return line
    distinct = _distinct(result, labels)
    if len(measures) == 2 and (not labels or (len(result.rows) >= _FEWEST_POINTS and not shape.ordered)):
        return Chart("scatter", labels, measures)
    if not labels or (distinct <= len(result.rows) / 2 and not shape.totals):
        return Chart("table")  # a listing of records
    if len(labels) == 2 and distinct == len(result.rows) and not any(map(is_identifier, labels)):
        many, few = sorted(labels, key=lambda name: -_distinct(result, (name,)))
        if 1 < _distinct(result, (few,)) <= _MOST_GROUPED_BARS and _distinct(result, (many,)) <= distinct * 2 / 3:
            return Chart("bar", (many,), measures, (few,))
    return Chart("bar", labels, measures)


def period_cells(result: Rows, time: tuple[str, ...]) -> list[object]:
    """Each row's period, from one column or from a year and its month or quarter."""
    if len(time) == 1:
        return cells(result, time[0])
    joint = "-Q" if "quarter" in words(time[1]) else "-"
    pairs = zip(*(cells(result, name) for name in time), strict=True)
    return [None if None in pair else f"{pair[0]}{joint}{str(pair[1]).removeprefix('Q')}" for pair in pairs]


def _line(result: Rows, labels: tuple[str, ...], measures: tuple[str, ...]) -> Chart | None:
    parts = [name for name in labels if {"month", "quarter"} & set(words(name))]
    candidates = [*((year, part) for part in parts for year in labels if year != part), *((name,) for name in labels)]
    for time in candidates:
        found = timeline([cell for cell in period_cells(result, time) if cell is not None])
        if not found or len(set(found.places)) < 2 or is_identifier(time[0]):
            continue
        if found.grain == "month" and "week" in words(time[0]):
            continue  # 2024-07 is then the seventh week
        series = tuple(name for name in labels if name not in time)
        one_point_each = _distinct(result, labels) == len(result.rows)
        if one_point_each and _distinct(result, series) <= len(result.rows) * 2 / 3:
            return Chart("line", time, measures, series)
    return None


def _distinct(result: Rows, names: tuple[str, ...]) -> int:
    places = [result.columns.index(name) for name in names]
    return len({tuple(repr(row[place]) for place in places) for row in result.rows})


def _fits_floats(result: Rows, measures: tuple[str, ...]) -> bool:
    """A browser would round larger numbers."""
    return all(abs(number(cell) or 0) < 2**53 for name in measures for cell in cells(result, name))

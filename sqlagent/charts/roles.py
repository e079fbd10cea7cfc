"""Which columns of a result can be an axis, a measure or a series."""

from sqlagent.charts.columns import cells, is_numeric, naming_columns, number
from sqlagent.charts.query_shape import shape_of
from sqlagent.charts.timeline import Timeline, period_cells, timeline
from sqlagent.core.records import Outcome, Rows
from sqlagent.core.words import is_identifier, words

Names = tuple[str, ...]


def labels_and_measures(outcome: Outcome) -> tuple[Names, Names]:
    result, shape = outcome.result, shape_of(outcome)
    named = (naming_columns(outcome) | (shape.grouped if shape.totals else set())) - shape.totals
    measures = tuple(name for name in numeric_columns(result) if name not in named)
    if len(measures) > 1 and not shape.grouped.issuperset(measures):
        measures = tuple(name for name in measures if name not in shape.grouped)
    return others(result, measures), measures


def numeric_columns(result: Rows) -> Names:
    return tuple(name for name in result.columns if is_numeric(cells(result, name)))


def others(result: Rows, names: Names) -> Names:
    return tuple(name for name in result.columns if name not in names)


def time_axis(result: Rows, time: Names) -> Timeline | None:
    found = timeline([cell for cell in period_cells(result, time) if cell is not None])
    if not found or len(set(found.places)) < 2 or is_identifier(time[0]):
        return None
    return None if found.grain == "month" and "week" in words(time[0]) else found  # 2024-07 is then the seventh week


def time_and_series(result: Rows, labels: Names) -> tuple[Names, Names] | None:
    """The labels as a time axis and what splits it, if each series has one point for a period."""
    parts = [name for name in labels if {"month", "quarter"} & set(words(name))]
    candidates = [*((year, part) for part in parts for year in labels if year != part), *((name,) for name in labels)]
    for time in candidates:
        if not time_axis(result, time):
            continue
        series = tuple(name for name in labels if name not in time)
        if distinct(result, labels) == len(result.rows) and distinct(result, series) <= len(result.rows) * 2 / 3:
            return time, series
    return None


def crossed(result: Rows, labels: Names) -> tuple[Names, Names] | None:
    """Two labels as an axis and its series, if no pair of their values comes twice."""
    if timed := time_and_series(result, labels):
        return timed if timed[1] else None
    if len(labels) != 2 or distinct(result, labels) < len(result.rows):
        return None
    many, few = sorted(labels, key=lambda name: -distinct(result, (name,)))
    return (many,), (few,)


def distinct(result: Rows, names: Names) -> int:
    places = [result.columns.index(name) for name in names]
    return len({tuple(repr(row[place]) for place in places) for row in result.rows})


def fits_floats(result: Rows, measures: Names) -> bool:
    """A browser would round larger numbers."""
    return all(abs(number(cell) or 0) < 2**53 for name in measures for cell in cells(result, name))

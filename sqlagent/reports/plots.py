"""A result arranged for a line or bar chart: what is drawn, in which order, and what is left out."""

import calendar
import math
from collections import Counter
from dataclasses import dataclass

from sqlagent.core.records import Outcome
from sqlagent.reports.charts import Chart
from sqlagent.reports.columns import amount, cells, heading, is_identifier, meaning, number, unit_of
from sqlagent.reports.periods import period_cells, timeline
from sqlagent.reports.shape import shape_of

_MOST_BARS = 20
_MOST_STEPS = 60
_MOST_LINES = 7
_CALENDAR = {
    name.lower(): place
    for names in (calendar.month_name, calendar.month_abbr, calendar.day_name, calendar.day_abbr)
    for place, name in enumerate(names)
    if name
}


@dataclass(frozen=True)
class Series:
    measure: str
    group: str  # empty unless the chart has series columns
    values: list[float | None]


@dataclass(frozen=True)
class Plot:
    labels: list[str]
    series: list[Series]
    notes: list[str]
    grain: str = ""  # of a line's time axis
    stepped: bool = False  # whether the bars' labels have an order of their own
    has_other: bool = False  # whether the last bar sums the rest


def line_plot(chart: Chart, outcome: Outcome) -> Plot:
    periods = period_cells(outcome.result, chart.labels)
    dated = [row for row, period in enumerate(periods) if period is not None]
    time = timeline([periods[row] for row in dated])
    assert time, "a line is chosen only for periods"
    series = _series(chart, outcome, dict(zip(dated, time.places, strict=True)), len(time.labels))
    notes = []
    if undated := [row for row, period in enumerate(periods) if period is None]:
        first = chart.measures[0]
        size = amount(cells(outcome.result, first)[undated[0]], unit_of(outcome, first))
        which = f"{len(undated):,} rows with no date are" if undated[1:] else f"A row with no date ({size}) is"
        notes.append(f"{which} not drawn.")
    sizes = {one.group: peak(one.values) for one in series if one.measure == chart.measures[0]}
    if len(sizes) > _MOST_LINES:
        kept = sorted(sizes, key=lambda group: -sizes[group])[:_MOST_LINES]
        series = [one for one in series if one.group in kept]
        notes.append(f"The {_MOST_LINES} largest of {len(sizes):,} series.")
    return Plot(time.labels, series, notes, grain=time.grain)


def bar_plot(chart: Chart, outcome: Outcome) -> Plot:
    shape = shape_of(outcome)
    labels = row_names(outcome, chart.labels, merge=bool(chart.series))
    places = {label: place for place, label in enumerate(dict.fromkeys(labels))}
    series = _series(chart, outcome, {row: places[label] for row, label in enumerate(labels)}, len(places))
    labels, order = list(places), list(range(len(places)))

    by = shape.ranked_by if shape.ranked_by in chart.measures else chart.measures[0]
    across = zip(*(one.values for one in series if one.measure == by), strict=True)
    sizes = [sum(known) if (known := [v for v in values if v is not None]) else -math.inf for values in across]
    ranked = shape.ordered and any(_is_sorted(one.values) for one in series)
    steps = _steps(chart, labels) if len(labels) <= _MOST_STEPS and shape.ranked_by not in chart.measures else None
    if steps:
        order.sort(key=steps.__getitem__)
    elif not (ranked or (shape.ordered and len(labels) <= _MOST_BARS)):
        order.sort(key=lambda place: -sizes[place])

    cut = len(order) if steps or len(order) <= _MOST_BARS else _MOST_BARS - 1
    shown, rest = order[:cut], order[cut:]
    labels = [labels[place] for place in shown]
    drawn = [Series(one.measure, one.group, [one.values[place] for place in shown]) for one in series]
    if not rest:
        return Plot(labels, drawn, [], stepped=bool(steps))
    note = f"The first {cut} of {len(order):,}" if ranked else f"Top {cut} of {len(order):,} by {heading(by).lower()}"
    if not shape.additive.issuperset(chart.measures):
        return Plot(labels, drawn, [f"{note}."])
    others = [math.fsum(one.values[place] or 0 for place in rest) for one in series]
    if len(series) == 1 and abs(others[0]) > 8 * peak(drawn[0].values):  # such a bar would flatten the others
        return Plot(labels, drawn, [f"{note}. The rest add up to {amount(others[0], unit_of(outcome, by))}."])
    for one, other in zip(drawn, others, strict=True):
        one.values.append(other)
    return Plot([*labels, f"Other ({len(rest):,})"], drawn, [f"{note}. Other is the sum of the rest."], has_other=True)


def row_names(outcome: Outcome, columns: tuple[str, ...], merge: bool = False) -> list[str]:
    """A name for each row. Rows never share one, unless `merge` is set and their cells are the same."""
    result = outcome.result
    spoken = [name for name in columns if not is_identifier(name)] or list(columns)
    joint = " " if all("name" in name.lower() for name in spoken) and "first" in "".join(spoken).lower() else " · "
    rows = [dict(zip(result.columns, row, strict=True)) for row in result.rows]
    keys = [repr([row[name] for name in columns]) if merge else str(i) for i, row in enumerate(rows)]
    things = dict(zip(keys, rows, strict=True))
    names = {key: joint.join(meaning(outcome, name, row[name]) for name in spoken) for key, row in things.items()}
    uses, taken = Counter(names.values()), set(names.values())
    for key, name in names.items():
        if uses[name] > 1:
            ids = " ".join(meaning(outcome, column, things[key][column]) for column in columns if column not in spoken)
            marks = (f"{name} (#{ids})" if ids and not n else f"{name} ({max(n, 1)})" for n in range(len(taken) + 2))
            names[key] = next(mark for mark in marks if mark not in taken)
            taken.add(names[key])
    return [names[key] for key in keys]


def _series(chart: Chart, outcome: Outcome, places: dict[int, int], length: int) -> list[Series]:
    groups = row_names(outcome, chart.series, merge=True)
    found: dict[tuple[str, str], list[float | None]] = {}
    for measure in chart.measures:
        values = cells(outcome.result, measure)
        for row, place in places.items():
            if (key := (measure, groups[row])) not in found:
                found[key] = [None] * length
            found[key][place] = number(values[row])
    return [Series(measure, group, values) for (measure, group), values in found.items()]


def _steps(chart: Chart, labels: list[str]) -> list[float] | None:
    """Each label's place, where labels are ratings, hours, weekdays and the like."""
    if any(map(is_identifier, chart.labels)):
        return None
    if all(label.lower() in _CALENDAR for label in labels):
        return [_CALENDAR[label.lower()] for label in labels]
    steps = [math.inf if label == "(no value)" else number(label.lstrip("0") or "0") for label in labels]
    return None if None in steps else [step for step in steps if step is not None]


def _is_sorted(values: list[float | None]) -> bool:
    known = [value for value in values if value is not None]
    return len(set(known)) > 1 and known in (sorted(known), sorted(known, reverse=True))


def peak(values: list[float | None]) -> float:
    return max((abs(value) for value in values if value is not None), default=0)

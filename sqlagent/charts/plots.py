"""A result arranged along an axis: what is drawn, in which order, and what is left out."""

import calendar
import math
import re
from collections import Counter
from dataclasses import dataclass, field, replace

from sqlagent.charts import Chart
from sqlagent.charts.choice import asked_kind
from sqlagent.charts.columns import (
    amount,
    cells,
    heading,
    in_sentence,
    is_identifier,
    meaning,
    number,
    unit_of,
)
from sqlagent.charts.query_shape import shape_of
from sqlagent.charts.record import MOST_BARS, MOST_COLOURS
from sqlagent.charts.roles import distinct, time_axis
from sqlagent.charts.timeline import first_day, period_cells, timeline
from sqlagent.core.calendar import MONTH_NAMES, Span, month_number
from sqlagent.core.records import Outcome
from sqlagent.core.words import has_chinese
from sqlagent.language.messages import catalogue, say

_MOST_STEPS = 60
_CALENDAR = {
    name.lower(): place for names in (calendar.day_name, calendar.day_abbr) for place, name in enumerate(names)
} | {name.lower(): month_number(name) for name in MONTH_NAMES}


@dataclass(frozen=True)
class Series:
    measure: str
    group: str  # empty unless the chart has series columns
    values: list[float | None]
    rows: list[int | None] = field(default_factory=list)  # each value's row of the result; None for a sum of several


@dataclass(frozen=True)
class Plot:
    labels: list[str]
    series: list[Series]
    notes: list[str]
    grain: str = ""  # where the labels are periods in time order
    stepped: bool = False  # whether the labels have an order of their own
    has_other: bool = False  # whether the last bar sums the rest
    partial: tuple[int, ...] = ()  # the places of incomplete periods


def line_plot(chart: Chart, outcome: Outcome) -> Plot:
    plot = _in_time(chart, outcome) or _in_steps(_as_returned(chart, outcome), chart)
    return _marked(_in_few_colours(plot, chart, outcome), outcome)


def bar_plot(chart: Chart, outcome: Outcome) -> Plot:
    return _marked(_in_few_colours(_ranked(chart, outcome), chart, outcome), outcome)


def grid_plot(chart: Chart, outcome: Outcome) -> Plot:
    plot = _ranked(chart, outcome)
    groups = [one.group for one in plot.series]
    steps = dict(zip(groups, _steps(chart.series, groups) or range(len(groups)), strict=True))
    return _marked(replace(plot, series=sorted(plot.series, key=lambda one: steps[one.group])), outcome)


def other(outcome: Outcome, count: int) -> str:
    return say(outcome.question, "chart_other", count=count)


def partial_periods(outcome: Outcome, labels: list[str], in_time: bool = False) -> tuple[tuple[int, ...], list[str]]:
    """The places of the periods that a finding calls incomplete, and a note on each."""
    said = " ".join(finding.message for finding in outcome.findings if finding.code == "partial_period")
    if not said:
        return (), []
    named = set(re.findall(r"\d{4}(?:-\d\d){0,2}(?: Q\d)?", said.replace("-Q", " Q")))
    periods = [_month_or_quarter(label) for label in labels]
    named |= {label for label, period in zip(labels, periods, strict=True) if period and period.label() in said}
    places = tuple(place for place, label in enumerate(labels) if label in named)
    if in_time and not places and not any(periods):  # a month that is not named is whole
        places = (len(labels) - 1,)
    return places, [_partial_note(outcome, labels[place]) for place in places]


def _partial_note(outcome: Outcome, label: str) -> str:
    period, chinese = _month_or_quarter(label), has_chinese(outcome.question)
    if period:
        label = f"{period.first:%b %Y}" if period.months == 1 and not chinese else period.label(chinese)
    return say(chinese, "chart_partial_period", period=label)


def _month_or_quarter(label: str) -> Span | None:
    time = timeline([label])
    if not time or time.labels != [label] or time.grain not in ("month", "quarter"):
        return None
    return Span.around(first_day(label), time.grain)


def _marked(plot: Plot, outcome: Outcome) -> Plot:
    places, notes = partial_periods(outcome, plot.labels, bool(plot.grain))
    return replace(plot, partial=places, notes=[*plot.notes, *notes])


def _in_time(chart: Chart, outcome: Outcome) -> Plot | None:
    time, periods = time_axis(outcome.result, chart.labels), period_cells(outcome.result, chart.labels)
    if not time or distinct(outcome.result, chart.labels + chart.series) < len(periods):
        return None
    dated = [row for row, period in enumerate(periods) if period is not None]
    series = _series(chart, outcome, dict(zip(dated, time.places, strict=True)), len(time.labels))
    notes = []
    if undated := [row for row, period in enumerate(periods) if period is None]:
        first = chart.measures[0]
        size = amount(cells(outcome.result, first)[undated[0]], unit_of(outcome, first))
        key = "chart_undated_rows" if undated[1:] else "chart_undated_row"
        notes.append(say(outcome.question, key, count=len(undated), size=size))
    return Plot(time.labels, series, notes, grain=time.grain, stepped=True)


def _as_returned(chart: Chart, outcome: Outcome) -> Plot:
    labels = row_names(outcome, chart.labels, merge=bool(chart.series))
    places = {label: place for place, label in enumerate(dict.fromkeys(labels))}
    series = _series(chart, outcome, {row: places[label] for row, label in enumerate(labels)}, len(places))
    return Plot(list(places), series, [])


def _in_steps(plot: Plot, chart: Chart) -> Plot:
    steps = _steps(chart.labels, plot.labels)
    return replace(_picked(plot, sorted(range(len(steps)), key=steps.__getitem__)), stepped=True) if steps else plot


def _picked(plot: Plot, places: list[int]) -> Plot:
    series = [
        replace(one, values=[one.values[place] for place in places], rows=[one.rows[place] for place in places])
        for one in plot.series
    ]
    return replace(plot, labels=[plot.labels[place] for place in places], series=series)


def _ranked(chart: Chart, outcome: Outcome) -> Plot:
    """Periods and steps in their own order, and names by size, unless the query ranks them."""
    shape, plot = shape_of(outcome), _as_returned(chart, outcome)
    timed = None if shape.sorted_by in chart.measures else _in_time(chart, outcome)
    if timed and len(timed.labels) <= max(_MOST_STEPS, 2 * len(plot.labels)):
        return timed
    by = shape.ranked_by or (shape.sorted_by if asked_kind(outcome) else None)
    if by not in chart.measures and len(plot.labels) <= _MOST_STEPS and (steps := _in_steps(plot, chart)).stepped:
        return steps
    by = by if by and by in chart.measures else chart.measures[0]
    across = zip(*(one.values for one in plot.series if one.measure == by), strict=True)
    sizes = [sum(known) if (known := [v for v in values if v is not None]) else -math.inf for values in across]
    ranked = shape.ordered and any(_is_sorted(one.values) for one in plot.series)
    if not (ranked or (shape.ordered and len(sizes) <= MOST_BARS)):
        plot = _picked(plot, sorted(range(len(sizes)), key=lambda place: -sizes[place]))
    return plot if len(sizes) <= MOST_BARS else _cut(plot, chart, outcome, None if ranked else by)


def _cut(plot: Plot, chart: Chart, outcome: Outcome, by: str | None) -> Plot:
    cut, count = MOST_BARS - 1, len(plot.labels)
    shown = _picked(plot, list(range(cut)))
    measure = in_sentence(heading(by, outcome)) if by else ""
    note = say(outcome.question, "chart_top" if by else "chart_first", shown=cut, count=count, by=measure)
    if chart.kind in ("heatmap", "bar_line") or not shape_of(outcome).additive.issuperset(chart.measures):
        return replace(shown, notes=[note])
    rests = [math.fsum(value or 0 for value in one.values[cut:]) for one in plot.series]
    if len(rests) == 1 and abs(rests[0]) > 8 * peak(shown.series[0].values):  # such a bar would flatten the others
        rest = amount(rests[0], unit_of(outcome, chart.measures[0]))
        return replace(shown, notes=[note, say(outcome.question, "chart_rest", rest=rest)])
    pairs = zip(shown.series, rests, strict=True)
    series = [replace(one, values=[*one.values, rest], rows=[*one.rows, None]) for one, rest in pairs]
    notes = [note, say(outcome.question, "chart_other_is_rest")]
    return Plot([*shown.labels, other(outcome, count - cut)], series, notes, has_other=True)


def _in_few_colours(plot: Plot, chart: Chart, outcome: Outcome) -> Plot:
    """The largest series. A stack must keep its height, so there the rest become one more."""
    sizes = {one.group: peak(one.values) for one in plot.series if one.measure == chart.measures[0]}
    if len(sizes) <= MOST_COLOURS + 1:  # the seventh is grey
        return plot
    kept = sorted(sizes, key=lambda group: -sizes[group])[:MOST_COLOURS]
    series = [one for one in plot.series if one.group in kept]
    for measure in chart.measures if chart.kind == "stacked_bar" else ():
        rest = zip(*(one.values for one in plot.series if one.measure == measure and one not in series), strict=True)
        sums = [math.fsum(known) if (known := [v for v in values if v is not None]) else None for values in rest]
        series.append(Series(measure, other(outcome, len(sizes) - len(kept)), sums, [None] * len(sums)))
    note = say(outcome.question, "chart_largest_series", shown=len(kept), count=len(sizes))
    return replace(plot, series=series, notes=[*plot.notes, note])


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
    found: dict[tuple[str, str], Series] = {}
    for measure in chart.measures:
        values = cells(outcome.result, measure)
        for row, place in places.items():
            key = measure, groups[row]
            if key not in found:
                found[key] = Series(*key, [None] * length, [None] * length)
            found[key].values[place] = number(values[row])
            found[key].rows[place] = row
    return list(found.values())


def _steps(columns: tuple[str, ...], labels: list[str]) -> list[float] | None:
    """Each label's place, where labels are ratings, hours, weekdays and the like."""
    if any(map(is_identifier, columns)):
        return None
    last = dict.fromkeys(catalogue()["no_value"].values(), math.inf)
    if all(label.lower() in _CALENDAR | last for label in labels):
        return [(_CALENDAR | last)[label.lower()] for label in labels]
    steps = [last.get(label) or number(label.lstrip("0") or "0") for label in labels]
    return None if None in steps else [step for step in steps if step is not None]


def _is_sorted(values: list[float | None]) -> bool:
    known = [value for value in values if value is not None]
    return len(set(known)) > 1 and known in (sorted(known), sorted(known, reverse=True))


def peak(values: list[float | None]) -> float:
    return max((abs(value) for value in values if value is not None), default=0)

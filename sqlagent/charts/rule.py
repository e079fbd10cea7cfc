"""The display for a result when no kind is named: from its shape, then from what the question is after."""

import re
from dataclasses import replace

from sqlagent.charts.columns import unit_of
from sqlagent.charts.limits import objection
from sqlagent.charts.query_shape import shape_of
from sqlagent.charts.record import MOST_COLOURS, Chart
from sqlagent.charts.roles import Names, crossed, distinct, fits_floats, labels_and_measures, time_and_series
from sqlagent.core.records import Outcome
from sqlagent.core.units import is_percentage
from sqlagent.core.words import is_identifier

_MOST_LABELS = 3
_MOST_MEASURES = 4
_MOST_GROUPED_BARS = 5
_FEWEST_POINTS = 16
_SHARE = r"\b(shares?|proportions?|composition|mix) (of|by|for|in)\b|\bproportions?\b|占比|构成|份额"
_RELATION = r"\bcorrelat|\brelationship between\b|相关性|的关系"
_RUNNING = r"\bcumulative\b|\brunning total\b|累[计积]"
_STAGES = r"\bfunnel\b|漏斗"


def by_rule(outcome: Outcome) -> Chart:
    chart = _by_shape(outcome)
    for option in (_by_purpose(chart, outcome), chart):
        if not objection(option, outcome):
            return option
    return Chart("table")


def _by_shape(outcome: Outcome) -> Chart:
    result, shape = outcome.result, shape_of(outcome)
    labels, measures = labels_and_measures(outcome)
    drawable = 0 < len(measures) <= _MOST_MEASURES and len(labels) <= _MOST_LABELS
    if outcome.status != "answered" or not drawable or not fits_floats(result, measures):
        return Chart("table")
    if len(result.rows) == 1:
        return Chart("headline", labels, measures)

    # "The five best months" is a ranking, not a trend.
    if shape.ranked_by not in measures and (timed := time_and_series(result, labels)):
        return Chart("line", timed[0], measures, timed[1])
    many = len(result.rows) >= _FEWEST_POINTS
    is_cloud = many and not shape.ordered and not outcome.roles  # a typed query's groups are there to be named
    if len(measures) == 2 and (not labels or is_cloud):
        return Chart("scatter", labels, measures)
    if not labels and len(measures) == 1 and many and not (shape.ranked_by or result.truncated):
        return Chart("histogram", (), measures)
    if not labels or (distinct(result, labels) <= len(result.rows) / 2 and not (shape.totals or outcome.roles)):
        return Chart("table")  # a listing of records
    if not any(map(is_identifier, labels)) and (cross := crossed(result, labels)):
        axis, groups = (distinct(result, names) for names in cross)
        if 1 < groups <= _MOST_GROUPED_BARS and axis <= len(result.rows) * 2 / 3:
            return Chart("bar", cross[0], measures, cross[1])
        if groups > _MOST_GROUPED_BARS and len(measures) == 1 and len(result.rows) >= axis * groups / 2:
            return Chart("heatmap", cross[0], measures, cross[1])
    return Chart("bar", labels, measures)


def _by_purpose(chart: Chart, outcome: Outcome) -> Chart:
    def asks(pattern: str) -> bool:
        return bool(re.search(pattern, outcome.question, re.I))

    if chart.kind == "bar" and len(chart.measures) == 1:
        whole = chart.measures[0] in shape_of(outcome).additive
        if asks(_STAGES) and not chart.series:
            return replace(chart, kind="funnel")
        if asks(_SHARE) and whole and (chart.series or len(outcome.result.rows) <= MOST_COLOURS):
            return replace(chart, kind="stacked_bar" if chart.series else "donut")
    if chart.kind == "bar" and len(chart.measures) == 2 and asks(_RELATION):
        return Chart("scatter", chart.labels, chart.measures, chart.series)
    if chart.kind == "line" and not chart.series:
        if len(chart.measures) == 1 and asks(_RUNNING):
            return replace(chart, kind="area")
        if _percentages(outcome, chart.measures) == [False, True]:
            return replace(chart, kind="bar_line")
    return chart


def _percentages(outcome: Outcome, measures: Names) -> list[bool]:
    return [is_percentage(unit_of(outcome, name)) for name in measures]

"""A kind that a person or a spec names, wherever it can be drawn truthfully. Otherwise the rule's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlagent.charts.columns import heading
from sqlagent.charts.limits import objection
from sqlagent.charts.query_shape import shape_of
from sqlagent.charts.record import KINDS, MOST_BARS, MOST_COLOURS, Chart, Kind
from sqlagent.charts.roles import (
    Names,
    crossed,
    distinct,
    labels_and_measures,
    numeric_columns,
    others,
    time_and_series,
)
from sqlagent.charts.rule import by_rule
from sqlagent.core.cells import to_text
from sqlagent.core.records import Finding, Outcome
from sqlagent.language.chart_words import named_kind
from sqlagent.language.messages import say

_FIELDS = ("kind", "x", "y", "series")


def choose_chart(outcome: Outcome) -> Chart:
    """The kind in `outcome.display`, else the one that the question names, else the rule's."""
    kind = asked_kind(outcome)
    return _checked(_arranged(kind, outcome), outcome) if kind and outcome.status == "answered" else by_rule(outcome)


def asked_kind(outcome: Outcome) -> Kind | None:
    return _kind(outcome.display) or _kind(named_kind(outcome.question))


def chart_findings(outcome: Outcome) -> list[Finding]:
    """Why the chart is not what was asked for, if it is not."""
    return list(choose_chart(outcome).findings) if outcome.result.columns and asked_kind(outcome) else []


def chart_from(spec: Mapping[str, Any], outcome: Outcome) -> tuple[Chart, list[Finding]]:
    """The chart for a spec with `kind`, `x`, `y` and `series`. Each may be left out, and a column may be a list."""
    if outcome.status != "answered":
        return Chart("table"), []
    try:
        chart = _checked(_specified(spec, outcome), outcome)
    except ValueError as error:
        chart = replace(by_rule(outcome), findings=(Finding("chart_spec", "warning", str(error)),))
    return chart, list(chart.findings)


def _kind(name: object) -> Kind | None:
    return next((kind for kind in KINDS if kind == name), None)


def _checked(chart: Chart, outcome: Outcome) -> Chart:
    if not (reason := objection(chart, outcome)):
        return chart
    kind = chart.kind.replace("_", " ")
    message = say(outcome.question, "chart_not_drawn", kind=kind, reason=reason)
    return replace(by_rule(outcome), findings=(Finding("chart_not_drawn", "info", message),))


def _specified(spec: Mapping[str, Any], outcome: Outcome) -> Chart:
    if not isinstance(spec, Mapping) or not set(spec) <= set(_FIELDS):
        raise ValueError(f"A chart has only these fields: {', '.join(_FIELDS)}.")
    said = spec.get("kind")
    kind = (_kind(said) or _kind(named_kind(str(said)))) if said else choose_chart(outcome).kind
    if not kind:
        raise ValueError(f"“{to_text(said)}” is no kind of chart. Use one of: {', '.join(KINDS)}.")
    x, y, series = (_columns(spec.get(field), outcome) for field in _FIELDS[1:])
    if len({*x, *y, *series}) < len(x + y + series):
        raise ValueError("The chart uses one column twice. Give each to only one of x, y and series.")
    if kind == "table" or not (x or y or series):
        return _arranged(kind, outcome) if said else choose_chart(outcome)
    labels, measures = (tuple(n for n in names if n not in x + y + series) for names in labels_and_measures(outcome))
    # A scatter's or histogram's x is a measure, unless y already has all that it needs.
    if kind in ("scatter", "histogram") and len(y) < (2 if kind == "scatter" else 1):
        x, y = (), (x + y + measures)[: 2 if kind == "scatter" else 1]
    if x and series:
        return Chart(kind, x, y or measures, series)
    if series:
        return Chart(kind, labels, y or measures, series)
    if x and labels and distinct(outcome.result, x) < len(outcome.result.rows) and kind != "scatter":
        return _placed(kind, x + labels, y or measures, outcome, axis=x)
    return _placed(kind, x or labels, y or measures, outcome, axis=x)


def _columns(names: object, outcome: Outcome) -> Names:
    """Engines differ in the case that they give a column's name."""
    known = outcome.result.columns
    found = []
    for name in map(str, names if isinstance(names, list | tuple) else [names] if names else []):
        matches = [name] if name in known else [column for column in known if column.lower() == name.lower()]
        if not matches:
            raise ValueError(f"The chart names “{to_text(name)}”, but the columns are {to_text(', '.join(known))}.")
        found.append(matches[0])
    return tuple(found)


def _arranged(kind: Kind, outcome: Outcome) -> Chart:
    """Someone who names a chart wants ids and years drawn too, if nothing else can be."""
    result = outcome.result
    if kind == "table":
        return Chart(kind)
    (labels, measures), numeric = labels_and_measures(outcome), numeric_columns(result)
    if kind == "scatter" and len(measures) < 2:
        spare = [name for name in numeric if name not in measures][: 2 - len(measures)]
        measures = tuple(name for name in numeric if name in (*measures, *spare))
    measures = measures or numeric[-1:]
    if kind not in ("headline", "scatter", "histogram") and len(measures) == len(result.columns) > 1:
        measures = measures[1:]
    labels, shape = others(result, measures), shape_of(outcome)
    if kind == "histogram" and labels and (shape.grouped or shape.totals or len(result.rows) <= MOST_BARS):
        kind = "bar"  # the rows are the bars already
    room = {"pie": 1, "donut": 1, "funnel": 1, "histogram": 1, "heatmap": 1, "scatter": 2, "bar_line": 2}.get(kind)
    chart = _placed(kind, labels, measures[:room], outcome)
    if left := ", ".join(heading(name, outcome) for name in measures if name not in chart.measures):
        message = say(outcome.question, "chart_left_out", names=left)
        return replace(chart, findings=(Finding("chart_partial", "info", message),))
    return chart


def _placed(kind: Kind, labels: Names, measures: Names, outcome: Outcome, axis: Names = ()) -> Chart:
    """The labels shared between the axis and the series."""
    result = outcome.result
    if kind == "histogram":
        return Chart(kind, (), measures)
    if kind == "scatter":
        few = [name for name in labels if 1 < distinct(result, (name,)) <= min(MOST_COLOURS, len(result.rows) - 1)]
        return Chart(kind, tuple(name for name in labels if name not in few[:1]), measures, tuple(few[:1]))
    if kind in ("headline", "pie", "donut", "funnel", "bar_line"):
        return Chart(kind, labels, measures)
    if axis:
        return Chart(kind, axis, measures, tuple(name for name in labels if name not in axis))
    split = time_and_series(result, labels) or crossed(result, labels)
    if split and kind not in ("stacked_bar", "heatmap") and distinct(result, split[0]) == len(result.rows):
        split = None if split[1] else split  # the second label only describes the first
    if split and kind in ("bar", "horizontal_bar") and distinct(result, split[1]) > MOST_COLOURS:
        split = None
    if split and split[1] and kind == "stacked_bar":
        measures = measures[:1]
    return Chart(kind, split[0], measures, split[1]) if split else Chart(kind, labels, measures)

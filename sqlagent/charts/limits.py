"""What each kind of chart needs, to be drawn without misleading."""

from collections.abc import Iterator

from sqlagent.charts.columns import cells, is_numeric, number, unit_of
from sqlagent.charts.query_shape import can_be_summed
from sqlagent.charts.record import MOST_COLOURS, Chart
from sqlagent.charts.roles import distinct, fits_floats
from sqlagent.core.records import Outcome
from sqlagent.language.messages import say

_MOST_STAGES = 12
_MOST_CELLS_A_SIDE = 60
_ONE_MEASURE = ("pie", "donut", "funnel", "histogram", "heatmap")
_NO_SERIES = ("headline", "pie", "donut", "funnel", "histogram", "bar_line")


def objection(chart: Chart, outcome: Outcome) -> str:
    """Why the result cannot be drawn so, or ""."""
    reason = None if chart.kind == "table" else next(_objections(chart, outcome), None)
    return say(outcome.question, reason) if reason else ""


def _objections(chart: Chart, outcome: Outcome) -> Iterator[str]:
    """Keys of the catalogue. Only the first is read, so each test may rely on those above it."""
    kind, result = chart.kind, outcome.result
    if outcome.status != "answered" or not result.rows:
        yield "unfit_no_rows"
    if not chart.measures or not all(is_numeric(cells(result, name)) for name in chart.measures):
        yield "unfit_no_numbers"
    if not fits_floats(result, chart.measures):
        yield "unfit_too_large"
    if kind in ("scatter", "bar_line") and len(chart.measures) != 2:
        yield "unfit_two_numbers"
    if len(chart.measures) > (1 if kind in _ONE_MEASURE else MOST_COLOURS):
        yield "unfit_many_numbers"
    if kind not in ("headline", "scatter", "histogram") and not chart.labels:
        yield "unfit_no_labels"
    if chart.series and kind in _NO_SERIES:
        yield "unfit_no_series"
    if chart.series and kind != "scatter" and distinct(result, chart.labels + chart.series) < len(result.rows):
        yield "unfit_same_point"

    values = [number(cell) for name in chart.measures for cell in cells(result, name)]
    if kind == "headline" and (len(result.rows) > 1 or None in values):
        yield "unfit_one_row"
    if kind in ("headline", "pie", "donut", "histogram") and result.truncated:
        yield "unfit_cut"
    if kind in ("pie", "donut", "funnel") and any(value < 0 for value in values if value):
        yield "unfit_negative"
    if kind in ("pie", "donut", "funnel") and not any(values):
        yield "unfit_all_zero"
    if kind == "funnel" and len(result.rows) > _MOST_STAGES:
        yield "unfit_many_stages"
    if kind == "heatmap" and not chart.series:
        yield "unfit_two_labels"
    if kind == "heatmap" and distinct(result, chart.series) > _MOST_CELLS_A_SIDE:
        yield "unfit_many_labels"
    if kind == "stacked_bar" and not chart.series and len(chart.measures) == 1:
        yield "unfit_no_stack"
    if kind == "stacked_bar" and len({unit_of(outcome, name) for name in chart.measures}) > 1:
        yield "unfit_mixed_units"
    needs_other = kind in ("pie", "donut") and len(result.rows) > MOST_COLOURS + 1
    if (needs_other or kind == "stacked_bar") and not all(can_be_summed(outcome, name) for name in chart.measures):
        yield "unfit_no_total"

"""What each kind of chart needs, to be drawn without misleading."""

from collections.abc import Iterator

from sqlagent.charts.columns import cells, in_language, is_numeric, number, unit_of
from sqlagent.charts.query_shape import can_be_summed
from sqlagent.charts.record import MOST_COLOURS, Chart
from sqlagent.charts.roles import distinct, fits_floats
from sqlagent.core.records import Outcome

_MOST_STAGES = 12
_MOST_CELLS_A_SIDE = 60
_ONE_MEASURE = ("pie", "donut", "funnel", "histogram", "heatmap")
_NO_SERIES = ("headline", "pie", "donut", "funnel", "histogram", "bar_line")


def objection(chart: Chart, outcome: Outcome) -> str:
    """Why the result cannot be drawn so, or ""."""
    reason = None if chart.kind == "table" else next(_objections(chart, outcome), None)
    return in_language(outcome, *reason) if reason else ""


def _objections(chart: Chart, outcome: Outcome) -> Iterator[tuple[str, str]]:
    """Only the first is read, so each test may rely on those above it."""
    kind, result = chart.kind, outcome.result
    if outcome.status != "answered" or not result.rows:
        yield "there are no rows", "没有数据行"
    if not chart.measures or not all(is_numeric(cells(result, name)) for name in chart.measures):
        yield "it needs a column of numbers", "需要数值列"
    if not fits_floats(result, chart.measures):
        yield "its numbers are too large to draw exactly", "数值太大，无法精确绘制"
    if kind in ("scatter", "bar_line") and len(chart.measures) != 2:
        yield "it needs two columns of numbers", "需要两个数值列"
    if len(chart.measures) > (1 if kind in _ONE_MEASURE else MOST_COLOURS):
        yield "there are too many columns of numbers", "数值列太多"
    if kind not in ("headline", "scatter", "histogram") and not chart.labels:
        yield "it needs a column of labels", "需要标签列"
    if chart.series and kind in _NO_SERIES:
        yield "it cannot be split into series", "无法按系列拆分"
    if chart.series and kind != "scatter" and distinct(result, chart.labels + chart.series) < len(result.rows):
        yield "several rows would fall on one point", "多行数据会落在同一点上"

    values = [number(cell) for name in chart.measures for cell in cells(result, name)]
    if kind == "headline" and (len(result.rows) > 1 or None in values):
        yield "it needs one row of numbers", "需要恰好一行数值"
    if kind in ("headline", "pie", "donut", "histogram") and result.truncated:
        yield "only the first rows were read", "只读取了部分数据行"
    if kind in ("pie", "donut", "funnel") and any(value < 0 for value in values if value):
        yield "some values are negative", "含有负值"
    if kind in ("pie", "donut", "funnel") and not any(values):
        yield "every value is zero", "所有值都为零"
    if kind == "funnel" and len(result.rows) > _MOST_STAGES:
        yield "there are too many stages", "阶段太多"
    if kind == "heatmap" and not chart.series:
        yield "it needs two columns of labels", "需要两个标签列"
    if kind == "heatmap" and distinct(result, chart.series) > _MOST_CELLS_A_SIDE:
        yield "there are too many labels", "标签太多"
    if kind == "stacked_bar" and not chart.series and len(chart.measures) == 1:
        yield "there is nothing to stack", "没有可堆叠的系列"
    if kind == "stacked_bar" and len({unit_of(outcome, name) for name in chart.measures}) > 1:
        yield "its measures have different units", "各度量的单位不同"
    needs_other = kind in ("pie", "donut") and len(result.rows) > MOST_COLOURS + 1
    if (needs_other or kind == "stacked_bar") and not all(can_be_summed(outcome, name) for name in chart.measures):
        yield "these values do not add up to a total", "这些值不能相加"

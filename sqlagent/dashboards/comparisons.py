"""Give a tile that has run what its figures are held against: an earlier period, a rolling line and a target."""

from collections.abc import Callable
from dataclasses import replace

from sqlagent.charts.columns import cells, number
from sqlagent.charts.record import Reference
from sqlagent.core.calendar import Span
from sqlagent.core.records import Finding, Severity
from sqlagent.dashboards.board import Tile
from sqlagent.dashboards.filtered_data import FilteredData
from sqlagent.dashboards.headline_change import compared
from sqlagent.dashboards.headlines import is_single_figure
from sqlagent.dashboards.spec import TileSpec
from sqlagent.dashboards.targets import find_target
from sqlagent.dashboards.tile_days import covers, dated_by, days_covered, history_notes, why_no_rows
from sqlagent.dashboards.tile_filters import Filtered
from sqlagent.dashboards.trend_lines import NoLineError, Trend, last_year, rolled, trend_of
from sqlagent.language.messages import say


def with_comparisons(data: FilteredData, tile: Tile, spec: TileSpec, ready: Filtered) -> Tile:
    """`spec` is what ran: the tile's own, with a period if it needed one."""
    tile = replace(tile, no_rows=why_no_rows(data, spec, ready, tile.outcome))
    if tile.is_empty:
        return tile
    span = data.period_of(ready)
    figure = number(cells(tile.outcome.result, tile.chart.measures[0])[0]) if is_single_figure(tile) else None
    found = compared(data, spec, ready, figure) if spec.compare and figure is not None else None
    if found:
        change, periods = found
        tile = replace(tile, change=change, dated_by=dated_by(data, spec))
        span = span if span or periods.is_chosen else periods.whole
    if ready.plan and ready.plan.grain:
        tile = _noted(replace(tile, held=days_covered(data, spec, ready)), *history_notes(data, spec, ready))
    tile = replace(tile, covers=covers(data, spec, ready, bool(found)))
    rolling = spec.rolling
    if spec.overlay:
        tile = _with_line(data, tile, spec, ready, "no_overlay", last_year)
    if rolling:
        tile = _with_line(data, tile, spec, ready, "no_rolling", lambda trend: rolled(trend, rolling))
    return _with_target(data, tile, spec, ready, span) if spec.target else tile


def _with_line(
    data: FilteredData, tile: Tile, spec: TileSpec, ready: Filtered, fault: str, make: Callable[[Trend], Reference]
) -> Tile:
    """`fault` is the code and the message of the finding where there is no line."""
    try:
        line = make(trend_of(data, spec, ready, tile.outcome, tile.chart))
    except NoLineError as error:
        return _not_drawn(data, tile, fault, str(error), _severity(tile))
    if not line.values:
        return _not_drawn(data, tile, fault, "line_no_earlier_rows", "info")
    return _drawn(tile, line)


def _with_target(data: FilteredData, tile: Tile, spec: TileSpec, ready: Filtered, span: Span | None) -> Tile:
    try:
        found = find_target(data, spec, ready, tile.outcome, tile.chart, span)
    except NoLineError as error:
        return _not_drawn(data, tile, "no_target", str(error), _severity(tile))
    tile = _noted(replace(tile, terms=(*tile.terms, *found.terms)), *found.findings)
    if found.line:
        return _drawn(tile, found.line)
    if found.figure is None:
        return tile

    held = data.days_held(spec, data.period_filter)
    is_number = spec.target is not None and spec.target.value is not None
    if is_number and spec.compare and held and not tile.change and not span:  # it was meant for the latest period
        tile = _noted(tile, Finding("target_doubted", "warning", say(data.chinese, "target_no_period")))
    ends_early = bool(held and found.last_day and held.last < found.last_day) and tile.covers != "latest"
    return replace(tile, target=found.figure, is_under_way=tile.change.incomplete if tile.change else ends_early)


def _severity(tile: Tile) -> Severity:
    """A filter may leave a sound chart with one point."""
    result = tile.outcome.result
    return "info" if len(result.rows) == 1 and tile.chart.labels else "warning"


def _drawn(tile: Tile, line: Reference) -> Tile:
    return replace(tile, chart=replace(tile.chart, references=(*tile.chart.references, line)))


def _not_drawn(data: FilteredData, tile: Tile, fault: str, reason: str, severity: Severity) -> Tile:
    return _noted(tile, Finding(fault, severity, say(data.chinese, fault, reason=say(data.chinese, reason))))


def _noted(tile: Tile, *findings: Finding) -> Tile:
    return replace(tile, outcome=replace(tile.outcome, findings=(*tile.outcome.findings, *findings)))

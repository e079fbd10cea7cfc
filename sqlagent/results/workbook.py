"""A board as an Excel workbook."""

from dataclasses import replace
from typing import Any

from sqlagent.charts.plots import bar_plot, line_plot
from sqlagent.core.records import Rows
from sqlagent.dashboards.board import Tile
from sqlagent.dashboards.cross_filters import CrossFiltered
from sqlagent.dashboards.page.filter_choices import describe
from sqlagent.dashboards.page.pivot_grid import Line, pivot_grid
from sqlagent.dashboards.pivots import Pivot
from sqlagent.language.messages import say
from sqlagent.results.export import FormattedRows, workbook_bytes
from sqlagent.results.readable import readable_rows
from sqlagent.sql.grains import day_of

_COLUMNS = ["Title", "Rows", "Filters", "Notes", "Ran at", "SQL"]


def board_workbook(shown: CrossFiltered, for_people: bool = False) -> bytes:
    """A sheet for each tile, and last one that says where each came from.

    Programs read a sheet by its columns' names and add up its rows, so only people get headings, meanings and totals.
    """
    board = shown.board
    filters = describe(board)
    about = Rows(_COLUMNS, [_about(tile, filters, shown) for tile in board.tiles])
    return workbook_bytes([*((tile.title, _sheet(tile, for_people)) for tile in board.tiles), ("About", about)])


def _sheet(tile: Tile, for_people: bool) -> Rows:
    if tile.spec.text:
        return Rows([tile.title], [(line,) for line in tile.spec.text.splitlines()])
    if tile.failed:
        return Rows(["Error"], [(each.message,) for each in tile.outcome.findings])
    if tile.table.pivot:
        return _pivot_sheet(tile, tile.table.pivot)
    result = tile.outcome.result
    if not for_people:
        return _with_comparisons(FormattedRows(result.columns, result.rows, result.truncated), tile)
    sheet = readable_rows(tile.outcome)
    return _with_totals(sheet, tile) if tile.table.totals else _with_comparisons(sheet, tile)


def _with_comparisons(sheet: FormattedRows, tile: Tile) -> FormattedRows:
    """A column for each thing that the tile's figure is held against."""
    if tile.target is None and not tile.chart.references:
        return sheet
    figure = sheet.columns[tile.outcome.result.columns.index(tile.chart.measures[0])]
    added = _lines(tile) if tile.chart.references else _target(tile, figure)
    rows = [(*row, *(values.get(place) for values in added.values())) for place, row in enumerate(sheet.rows)]
    formats = dict.fromkeys(added, sheet.formats.get(figure, "")) | dict(sheet.formats)
    return replace(sheet, columns=[*sheet.columns, *added], rows=rows, formats=formats)


def _lines(tile: Tile) -> dict[str, dict[int, float | None]]:
    """By heading, and by row of the result."""
    chart = tile.chart
    plot = line_plot(chart, tile.outcome) if chart.kind in ("line", "area") else bar_plot(chart, tile.outcome)
    labels = {row: label for row, label in zip(plot.series[0].rows, plot.labels, strict=True) if row is not None}
    return {line.name: {row: line.values.get(label) for row, label in labels.items()} for line in chart.references}


def _target(tile: Tile, figure: str) -> dict[str, dict[int, float | None]]:
    """As `_lines`. The target is for the headline's period, which the tile's own row may not be."""
    target, change = say(tile.outcome.question, "target_name"), tile.change
    if not change or change.is_figure:
        return {target: {0: tile.target}}
    return {f"{figure}, {change.period}": {0: change.current}, f"{target}, {change.period}": {0: tile.target}}


def _with_totals(sheet: FormattedRows, tile: Tile) -> FormattedRows:
    """An empty row comes between, so that Excel's sorting and filters leave the totals out."""
    names = tile.outcome.result.columns
    totals = (tile.table.total_label(tile.outcome.question), *map(tile.table.totals.get, names[1:]))
    rows = sheet.rows
    # A column of days is otherwise taken for text, now that it ends in a label.
    if all(row[0] is None or _is_day(row[0]) for row in rows):
        rows = [(day_of(row[0]), *row[1:]) for row in rows]
    return replace(sheet, rows=[*rows, tuple(None for _ in names), totals])


def _is_day(value: Any) -> bool:
    return isinstance(value, str) and str(day_of(value)) == value


def _pivot_sheet(tile: Tile, pivot: Pivot) -> FormattedRows:
    """Every row and column of the grid. An empty row and an empty column set the totals apart."""
    outcome, label = tile.outcome, tile.table.total_label(tile.outcome.question)
    plain = readable_rows(replace(outcome, result=Rows(outcome.result.columns)))
    figure_headings = dict(zip(outcome.result.columns, plain.columns, strict=True))
    grid = pivot_grid(outcome, pivot, tile.table.totals, label, figure_headings)
    total_headings = ["", label] if pivot.down.has_totals else []

    def row(line: Line) -> tuple[Any, ...]:
        return (*line.labels, *line.values, None, line.total) if total_headings else (*line.labels, *line.values)

    headings = [*grid.label_headings, *grid.value_headings, *total_headings]
    if len(pivot.measures) == 1:  # no line names it
        headings[0] = f"{figure_headings[pivot.measures[0]]} / {headings[0]}"
    gap = [tuple(None for _ in headings)] if grid.foot else []
    # A column has one format, so it needs figures that agree on it.
    code, *others = {plain.formats[figure_headings[name]] for name in pivot.measures}
    formats = {} if others else dict.fromkeys(headings, code)
    return FormattedRows(headings, [*map(row, grid.body), *gap, *map(row, grid.foot)], formats=formats)


def _about(tile: Tile, filters: dict[str, str], shown: CrossFiltered) -> tuple[object, ...]:
    if tile.spec.text:
        return tile.title, None, None, None, None, None
    result = tile.outcome.result
    followed = [text for name, text in filters.items() if name not in tile.ignored]
    applied = "; ".join([*followed, *shown.choices_on(tile)])
    title = shown.board.spec.title
    notes = [say(title, "page_chosen_here", label=each.label) for each in shown.choices if each.tile == tile.spec.id]
    notes += [*shown.dropped, *tile.ignored.values()]
    notes += [*(finding.message for finding in tile.outcome.findings), *tile.table.notes]
    notes += [f"Only the first {len(result.rows):,} rows were read."] if result.truncated else []
    ran = tile.ran_at.isoformat(" ", "seconds")
    return tile.title, len(result.rows), applied, " ".join(dict.fromkeys(notes)), ran, tile.outcome.sql or tile.spec.sql

"""A dashboard in a few sentences, from its tiles' numbers alone."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from sqlagent.charts.columns import amount, cells, heading, meaning, number, short_amount, unit_of
from sqlagent.charts.roles import time_axis
from sqlagent.core.words import has_chinese
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.headlines import headline_of, is_single_figure, period_words
from sqlagent.language.messages import say

_OVER_TIME = ("line", "area")


def summarise(board: Board, short: bool = False) -> str:
    """A tile that failed, is doubted or ignores a filter is not quoted, since its caveat would be lost."""
    chinese = has_chinese(board.spec.title)
    sound = [tile for tile in board.tiles if _is_quotable(tile)]
    first = next(filter(is_single_figure, sound), None)
    figures = [_figure(first, chinese, short)] if first else []
    trends = [tile for tile in sound if tile.chart.kind in _OVER_TIME]
    peaks = _peaks(board, trends, first, short)
    leaders = _peaks(board, [tile for tile in sound if tile.chart.kind not in _OVER_TIME], first, short)
    gaps = (tile.no_rows for tile in board.tiles if tile.no_rows)
    sentences = [*figures, *islice(peaks, 1), *islice(leaders, 1)]
    return ("" if chinese else " ").join(sentences or islice(gaps, 1))


def scope_words(tile: Tile, board: Board) -> str:
    """ "All time", for a tile that a reader would else take to be of the same period as the headlines."""
    has_narrower = any(each.change and not each.change.is_figure for each in board.tiles)
    is_wider = has_narrower and tile.covers == "all_time" and not tile.change
    return say(board.spec.title, "board_all_time") if is_wider else ""


def _is_quotable(tile: Tile) -> bool:
    doubted = any(finding.severity != "info" for finding in tile.outcome.findings)
    has_caveat = tile.failed or tile.ignored or doubted or tile.no_rows or tile.outcome.result.truncated
    return not has_caveat and len(tile.chart.measures) == 1


def _figure(tile: Tile, chinese: bool, short: bool) -> str:
    headline, change = headline_of(tile, chinese, short), tile.change
    if not change or not headline.change:
        return say(chinese, "board_figure", title=tile.title, figure=headline.figure)
    title = tile.title if tile.period else _of_period(tile.title, headline.period, chinese)
    earlier = period_words(change.previous_period, chinese)
    moved = say(chinese, f"board_{headline.change.direction}", size=headline.change.size, period=earlier)
    return say(chinese, "board_figure_moved", title=title, figure=headline.figure, moved=moved)


def _of_period(title: str, period: str, chinese: bool) -> str:
    return say(chinese, "board_of_period", title=title, period=period) if period else title


def _peaks(board: Board, tiles: list[Tile], first: Tile | None, short: bool) -> Iterator[str]:
    """`first` is the tile that the summary began with."""
    chinese = has_chinese(board.spec.title)
    for tile in tiles:
        outcome, chart = tile.outcome, tile.chart
        if chart.series or not chart.labels or len(outcome.result.rows) < 2:
            continue
        values = cells(outcome.result, chart.measures[0])
        sizes = [(round(size, 9), row) for row, value in enumerate(values) if (size := number(value)) is not None]
        best, *others = sorted(sizes, reverse=True)
        labels = [(name, cells(outcome.result, name)[best[1]]) for name in chart.labels]
        if not others or others[0][0] == best[0] or any(label is None for _, label in labels):
            continue  # a tie has no leader
        who = " ".join(meaning(outcome, name, label) for name, label in labels)
        time = time_axis(outcome.result, chart.labels)
        if time:
            who = period_words(who, chinese)
        if time and time.grain == "week":
            who = say(chinese, "board_week_of", day=who)
        most, unit = values[best[1]], unit_of(outcome, chart.measures[0])
        figure = short_amount(most, unit, chinese) if short else amount(most, unit)
        scope = scope_words(tile, board).lower()
        if not _goes_on_from(first, tile) or scope:
            title = _of_period(tile.title, scope, chinese)
            yield say(chinese, "board_highest", title=title, who=who, figure=figure)
        elif time:
            yield say(chinese, "board_peak", who=who, figure=figure)
        else:
            yield say(chinese, "board_leader", split=heading(chart.labels[0], outcome).lower(), who=who, figure=figure)


def _goes_on_from(first: Tile | None, tile: Tile) -> bool:
    """It splits the same figure in one way, so a sentence on it need not name the figure again."""
    if not first or first.chart.measures != tile.chart.measures or len(tile.chart.labels) > 1:
        return False
    whole, split = first.spec.query, tile.spec.query
    if not whole or not split:
        return False
    is_of_other_days = first.change is not None and not first.change.is_figure
    if is_of_other_days and not split.grain:
        return False
    is_from_the_top = not split.limit or split.order == (f"-{split.metrics[0]}",)
    return is_from_the_top and replace(split, by=(), order=(), limit=None) == whole

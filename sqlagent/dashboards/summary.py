"""A dashboard in a few sentences, from its tiles' numbers alone."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice

from sqlagent.charts.columns import amount, cells, meaning, number, unit_of
from sqlagent.core.units import FRACTION, is_percentage
from sqlagent.core.words import has_chinese
from sqlagent.dashboards.board import Board, Change, Tile
from sqlagent.language.messages import say

_OVER_TIME = ("line", "area")


def summarise(board: Board) -> str:
    """A tile that failed, is doubted or ignores a filter is not quoted, since its caveat would be lost."""
    chinese = has_chinese(board.spec.title)
    sound = [tile for tile in board.tiles if _is_quotable(tile)]
    figures = (_figure(tile, chinese) for tile in sound if _is_figure(tile))
    peaks = _peaks([tile for tile in sound if tile.chart.kind in _OVER_TIME], chinese)
    leaders = _peaks([tile for tile in sound if tile.chart.kind not in _OVER_TIME], chinese)
    return ("" if chinese else " ").join([*islice(figures, 1), *islice(peaks, 1), *islice(leaders, 1)])


def change_size(change: Change, unit: str, chinese: bool = False) -> str:
    """Without its sign; "" where there is none to give. From 20% to 22% is "2.0 points", as "10%" would mislead."""
    if is_percentage(unit):
        points = abs(change.current - change.previous) * (100 if unit == FRACTION else 1)
        return say(chinese, "board_points", size=_tenths(points))
    return "" if change.ratio is None else f"{_tenths(abs(change.ratio) * 100)}%"


def _tenths(size: float) -> str:
    return "<0.1" if 0 < round(size, 9) < 0.05 else f"{size:,.1f}"


def period_words(period: str) -> str:
    """`2025-03` gives "Mar 2025", and `2025-01-01 to 2025-12-22` gives "1 Jan – 22 Dec 2025"."""
    if re.fullmatch(r"\d{4}-\d\d", period):
        return f"{date.fromisoformat(f'{period}-01'):%b %Y}"
    if not re.fullmatch(r"\d{4}-\d\d-\d\d( to \d{4}-\d\d-\d\d)?", period):
        return period
    first, last = (date.fromisoformat(day) for day in (period[:10], period[-10:]))
    start = f"{first.day} {first:%b}" + (f" {first.year}" if first.year != last.year else "")
    return (f"{start} – " if first != last else "") + f"{last.day} {last:%b %Y}"


def direction(change: Change) -> str:
    gap = round(change.current - change.previous, 9)
    return "up" if gap > 0 else "down" if gap < 0 else "flat"


def verdict(change: Change, better: str) -> str:
    """Whether it is "good" or "bad" for a metric that is `better` higher or lower; "" if that is not known."""
    way = direction(change)
    if not better or way == "flat":
        return ""
    return "good" if (way == "up") == (better == "higher") else "bad"


def _is_quotable(tile: Tile) -> bool:
    doubted = any(finding.severity != "info" for finding in tile.outcome.findings)
    return (
        not (tile.failed or tile.ignored or doubted or tile.outcome.result.truncated) and len(tile.chart.measures) == 1
    )


def _is_figure(tile: Tile) -> bool:
    return tile.chart.kind == "headline" and not tile.chart.labels


def _figure(tile: Tile, chinese: bool) -> str:
    [name] = tile.chart.measures
    unit = unit_of(tile.outcome, name)
    figure = amount(cells(tile.outcome.result, name)[0], unit)
    change = _change(tile.change, unit, chinese) if tile.change else ""
    return say(chinese, "board_figure", title=tile.title, figure=figure, change=change)


def _change(change: Change, unit: str, chinese: bool) -> str:
    size = change_size(change, unit, chinese)
    if not size:
        return ""
    moved = say(chinese, f"board_{direction(change)}", size=size, period=_period(change.previous_period, chinese))
    key = "board_own_change" if change.is_figure else "board_latest_change"
    return say(chinese, key, current=amount(change.current, unit), period=_period(change.period, chinese), moved=moved)


def _period(period: str, chinese: bool) -> str:
    """Chinese keeps ISO dates."""
    if not chinese:
        return period_words(period)
    first, _, last = period.partition(" to ")
    return say(chinese, "board_days", first=first, last=last) if last else first


def _peaks(tiles: list[Tile], chinese: bool) -> Iterator[str]:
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
        who = period_words(who) if chart.kind in _OVER_TIME and not chinese else who
        figure = amount(values[best[1]], unit_of(outcome, chart.measures[0]))
        yield say(chinese, "board_highest", title=tile.title, who=who, figure=figure)

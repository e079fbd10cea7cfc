"""What the filters of an exported page offer, and the order in which their combinations are worth computing."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlagent.charts.columns import heading, meaning
from sqlagent.core.calendar import Span, month_of
from sqlagent.core.records import Outcome
from sqlagent.dashboards.board import Board

_MOST_VALUES = 50
_MOST_YEARS = 6
_MOST_MONTHS = 12


@dataclass(frozen=True)
class Choice:
    label: str
    values: tuple[Any, ...]  # none for "All"


@dataclass(frozen=True)
class Menu:
    name: str
    label: str
    choices: tuple[Choice, ...]  # the first is the board's own
    shown: tuple[int, ...]  # their places, in reading order
    unlisted: int


def menus(board: Board) -> list[Menu]:
    found = []
    for each in board.spec.filters:
        held, chosen = board.options.get(each.name, ()), tuple(board.values.get(each.name, ()))
        if each.kind == "date":
            options = [Choice("All time", ()), *(Choice(s.label(), (str(s.first), str(s.last))) for s in _spans(held))]
            own, unlisted = Choice(_range(*chosen) if chosen else "", chosen), 0
        else:
            options = [Choice("All", ()), *(Choice(_label(board, each.name, v), (v,)) for v in held[:_MOST_VALUES])]
            own = Choice(", ".join(_label(board, each.name, value) for value in chosen), chosen)
            unlisted = len(held[_MOST_VALUES:])
        if not any(option.values == chosen for option in options):
            options.insert(1, own)
        choices = sorted(options, key=lambda option: option.values != chosen)
        found.append(Menu(each.name, heading(each.name), tuple(choices), tuple(map(choices.index, options)), unlisted))
    return found


def combinations(offered: Sequence[Menu], most: int) -> Iterator[tuple[int, ...]]:
    """The board's own choices, then those one change away, and so on. So each can be reached by single changes."""

    def changing(places: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        ranges = (range(1, len(menu.choices)) if place in places else (0,) for place, menu in enumerate(offered))
        return itertools.islice(itertools.product(*ranges), most)

    def at_distance(count: int) -> list[tuple[int, ...]]:
        found = (picks for places in itertools.combinations(range(len(offered)), count) for picks in changing(places))
        return sorted(found, key=sum)  # so that the filters take turns

    return itertools.islice((picks for count in range(len(offered) + 1) for picks in at_distance(count)), most)


def describe(board: Board) -> dict[str, str]:
    """What each filter is set to, in words."""
    return {menu.name: f"{menu.label}: {menu.choices[0].label}" for menu in menus(board)}


def _spans(held: tuple[Any, ...]) -> list[Span]:
    """The latest years of the data, or its months if it spans a year or less."""
    if len(held) != 2 or not all(held):
        return []
    first, last = (date.fromisoformat(str(day)[:10]) for day in held)
    if month_of(last) - month_of(first) < _MOST_MONTHS:
        return [Span.of_months(month) for month in range(month_of(last), month_of(first) - 1, -1)]
    return [Span.of_year(year) for year in range(min(last.year, 9998), first.year - 1, -1)[:_MOST_YEARS]]


def _range(first: str | None, last: str | None) -> str:
    if first and last:
        return Span(date.fromisoformat(first), date.fromisoformat(last)).label()
    return f"From {first}" if first else f"Until {last}"


def _label(board: Board, name: str, value: Any) -> str:
    """A code is named as in a tile that splits by it."""
    coded = (tile.outcome for tile in board.tiles if name in tile.outcome.codes)
    return meaning(next(coded, Outcome("", "answered")), name, value)

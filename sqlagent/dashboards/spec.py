"""What a dashboard is, apart from its data: tiles, their SQL and display, and filters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

WIDTHS = ("quarter", "third", "half", "full")
PERIODS = ("day", "week", "month", "quarter", "year")


@dataclass(frozen=True)
class Display:
    """How a tile is drawn. What is left empty follows from its result."""

    kind: str = ""
    x: str = ""
    y: tuple[str, ...] = ()
    series: str = ""


@dataclass(frozen=True)
class TileSpec:
    id: str
    title: str
    sql: str
    display: Display = Display()
    width: str = ""  # one of WIDTHS, or empty for what suits the chart
    question: str = ""
    unit: str = ""  # of the result's last column
    # One of PERIODS gives a headline figure its change, by the first date filter that reaches it: the chosen range on
    # the one before, or else the latest such period on the one before. The SQL itself names no period.
    compare: str = ""
    place: str = field(default="", compare=False)  # the file's name and the line of its SQL, if it was read from one


@dataclass(frozen=True)
class FilterSpec:
    name: str
    kind: Literal["date", "category"]
    column: str  # table.column
    default: tuple[str | None, ...] = ()  # the chosen values, or the first and last day


@dataclass(frozen=True)
class Spec:
    title: str
    tiles: tuple[TileSpec, ...]
    filters: tuple[FilterSpec, ...] = ()


def new_id(title: str, tiles: Iterable[TileSpec]) -> str:
    """An id from a title's words, which none of `tiles` has."""
    taken, stem = {tile.id for tile in tiles}, "-".join(re.findall(r"\w+", title.lower())[:6])[:48] or "tile"
    return next(name for number in count(1) if (name := f"{stem}-{number}" if number > 1 else stem) not in taken)

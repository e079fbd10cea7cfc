"""What a dashboard is, apart from its data: tiles, their queries and display, and filters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from sqlagent.charts import KINDS
from sqlagent.core.words import words
from sqlagent.metrics.definitions import Term
from sqlagent.metrics.query import MetricQuery

WIDTHS = ("quarter", "third", "half", "full")
PIVOT = "pivot"  # a table with the values of `x` down its side, and those of `series` across its top
TILE_KINDS = (*KINDS, PIVOT)
LAST_YEAR = "last year"
OVERLAYS = (LAST_YEAR,)
ROLLING_KINDS = ("average", "sum")
MOST_PERIODS = 366


@dataclass(frozen=True)
class Display:
    """How a tile is drawn. What is left empty follows from its result."""

    kind: str = ""
    x: str = ""
    y: tuple[str, ...] = ()
    series: str = ""


@dataclass(frozen=True)
class Target:
    """What a tile's figure is held against: a constant, a typed query or free SQL."""

    value: float | None = None
    query: MetricQuery | None = None
    sql: str = ""


@dataclass(frozen=True)
class Rolling:
    """A line over a trend: the average or the sum of each period and those before it."""

    kind: str  # one of ROLLING_KINDS
    periods: int  # from 2 to MOST_PERIODS


@dataclass(frozen=True)
class TileSpec:
    id: str
    title: str
    sql: str  # empty for a typed query, and for a text tile
    display: Display = Display()
    width: str = ""  # one of WIDTHS, or empty for what suits the chart
    question: str = ""
    unit: str = ""  # of the result's last column
    # A period gives a headline figure its change, by the first date filter that reaches it: the chosen range on
    # the one before, or else the latest such period on the one before. The SQL itself names no period.
    compare: str = ""
    place: str = field(default="", compare=False)  # the file's name and the line of its query, if it was read from one
    query: MetricQuery | None = None
    text: str = ""  # a tile with text has no query
    overlay: str = ""  # one of OVERLAYS, drawn on the axes of a trend
    target: Target | None = None
    rolling: Rolling | None = None
    history: int = 0  # of a typed trend: the fewest periods that it shows, up to the end of the date filter


@dataclass(frozen=True)
class FilterSpec:
    name: str
    kind: Literal["date", "category"]
    column: str  # table.column
    default: tuple[str | None, ...] = ()  # the chosen values, or the first and last day, or a period in words


@dataclass(frozen=True)
class Spec:
    title: str
    tiles: tuple[TileSpec, ...]
    filters: tuple[FilterSpec, ...] = ()
    # The terms that its typed queries use. Where the knowledge base has one of the same name, that one counts.
    definitions: tuple[Term, ...] = ()
    left_out: tuple[tuple[str, str], ...] = ()  # what its goal named and no tile shows, each with why; not saved
    notes: tuple[str, ...] = ()  # on what was asked for and not used


def slug(name: str) -> str:
    return "_".join(words(name)) or "value"


def new_id(title: str, tiles: Iterable[TileSpec]) -> str:
    """An id from a title's words, which none of `tiles` has."""
    taken, stem = {tile.id for tile in tiles}, "-".join(re.findall(r"\w+", title.lower())[:6])[:48] or "tile"
    return next(name for number in count(1) if (name := f"{stem}-{number}" if number > 1 else stem) not in taken)

"""What a dashboard is, apart from its data: tiles, their SQL and display, and filters."""

from dataclasses import dataclass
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

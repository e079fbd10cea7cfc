"""A dashboard that has been run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from sqlagent.charts import Chart
from sqlagent.core.calendar import Span
from sqlagent.core.records import Outcome
from sqlagent.dashboards.spec import PIVOT, Spec, TileSpec
from sqlagent.dashboards.tile_tables import Table
from sqlagent.metrics.definitions import Term, distinct_terms

# By a filter's name: a category's values, where None is NULL; or a range's first and last day as ISO text, where None
# is an open end. A filter that is not set is absent.
Values = Mapping[str, tuple[Any, ...]]
Covers = Literal["", "all_time", "latest"]  # the days of a tile's own figures; empty where it has a period


@dataclass(frozen=True)
class Change:
    """A headline figure in two periods. Whoever shows it names both."""

    current: float
    previous: float
    period: str  # such as "2025", "2025-12" or "2025-12-01 to 2025-12-22"
    previous_period: str
    is_figure: bool  # whether `current` is the tile's own figure; if not, a page shows `current` as the headline
    incomplete: bool = False  # the data ends within the period, so both are cut to the same days

    @property
    def ratio(self) -> float | None:
        """0.1 for a tenth more."""
        return (self.current - self.previous) / abs(self.previous) if self.previous else None


@dataclass(frozen=True)
class Tile:
    spec: TileSpec
    outcome: Outcome  # its `sql` is what ran, with the filters
    chart: Chart
    ran_at: datetime  # with its zone
    ignored: Mapping[str, str] = field(default_factory=dict)  # by filter: a sentence on why it is not applied
    change: Change | None = None
    terms: tuple[Term, ...] = ()  # the definitions that its typed query used
    period: str = ""  # in words, if its figure needs one and its query has none
    covers: Covers = ""
    no_rows: str = ""  # a sentence on where the data ends, if its period has no rows
    dated_by: str = ""  # the date that its change goes by, in words, if its rows have a start and an end
    held: Span | None = None  # of a typed trend: the days that its data speaks for
    target: float | None = None  # of a headline figure; a chart's is among its references
    is_under_way: bool = False  # the data ends before its target's period does
    # By a metric's description, such as "all statuses": the part of it that the filters leave true.
    asides: Mapping[str, str] = field(default_factory=dict)
    table: Table = field(default_factory=Table, kw_only=True)  # the totals and the pivot, if it is shown as a table

    @property
    def title(self) -> str:
        title = self.spec.title
        for said, true in self.asides.items():
            title = _with_aside(title, said, true)
        return f"{title} ({self.period})" if self.period else title

    @property
    def kind(self) -> str:
        """Its chart's kind, or one of the two that only a tile can have."""
        if self.spec.text:
            return "text"
        return PIVOT if self.spec.display.kind == PIVOT else self.chart.kind

    @property
    def is_empty(self) -> bool:
        return bool(self.no_rows) or all(value is None for row in self.outcome.result.rows for value in row)

    @property
    def failed(self) -> bool:
        return self.outcome.status != "answered"


@dataclass(frozen=True)
class Board:
    spec: Spec
    tiles: tuple[Tile, ...]
    values: Values = field(default_factory=dict)
    options: Values = field(default_factory=dict)  # a category's choices; the first and last day in the data
    notes: tuple[str, ...] = ()
    rolling: Mapping[str, str] = field(default_factory=dict)  # by filter: the words of a period that moves with today

    @property
    def settings(self) -> Values:
        """The filters' values as they are to be run again, or saved."""
        return {**self.values, **{name: (words,) for name, words in self.rolling.items()}}

    def noted(self, notes: Sequence[str]) -> "Board":
        """With more notes that are saved. They come before those of this run."""
        saved, of_this_run = (*self.spec.notes, *notes), self.notes[len(self.spec.notes) :]
        return replace(self, spec=replace(self.spec, notes=saved), notes=(*saved, *of_this_run))

    def with_tiles(self, tiles: Sequence[Tile]) -> "Board":
        """Its spec keeps the definitions that the tiles use. A failed tile or a target may need any of the old ones."""
        terms = [term for tile in tiles for term in tile.terms]
        has_typed_target = any(tile.spec.target and tile.spec.target.query for tile in tiles)
        if has_typed_target or any(tile.failed and tile.spec.query for tile in tiles):
            terms += self.spec.definitions
        spec = replace(self.spec, tiles=tuple(tile.spec for tile in tiles), definitions=distinct_terms(terms))
        return replace(self, spec=spec, tiles=tuple(tiles))


def _with_aside(title: str, old: str, new: str) -> str:
    """A planned headline's title ends in brackets, and its metric's description is last in them."""
    if not title.endswith(f"{old})"):
        return title
    start = title.removesuffix(f"{old})") + new
    return start.removesuffix(" (") if start.endswith(" (") else f"{start.removesuffix(', ')})"

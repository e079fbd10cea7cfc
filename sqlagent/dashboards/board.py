"""A dashboard that has been run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlagent.charts import Chart
from sqlagent.core.records import Outcome
from sqlagent.dashboards.spec import Spec, TileSpec

# By a filter's name: a category's values, where None is NULL; or a range's first and last day as ISO text, where None
# is an open end. A filter that is not set is absent.
Values = Mapping[str, tuple[Any, ...]]


@dataclass(frozen=True)
class Change:
    """A headline figure in two periods. Whoever shows it names both."""

    current: float
    previous: float
    period: str  # such as "2025", "2025-12" or "2025-12-01 to 2025-12-22"
    previous_period: str
    is_figure: bool  # whether `current` is the tile's own figure; if not, show `current` with its period too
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

    @property
    def title(self) -> str:
        return self.spec.title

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

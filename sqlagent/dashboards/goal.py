"""What a dashboard's goal asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlagent.core.calendar import Span
from sqlagent.knowledge.records import Filter, Metric

Place = tuple[str, str]  # a table and its column


@dataclass(frozen=True)
class Wishes:
    text: str  # the goal without its periods, values and names of charts
    metrics: tuple[Metric, ...] = ()
    scopes: tuple[Filter, ...] = ()  # terms that hold for the whole page
    terms: tuple[Filter, ...] = ()  # terms that each want a figure
    values: Mapping[str, Mapping[Place, str]] = field(default_factory=dict)  # by the words: where each is stored
    period: Span | None = None  # an open end is date.min or date.max
    yearless: bool = False  # the period is, as in "in March"
    grain: str = ""
    top: int = 0
    charts: tuple[tuple[str, str], ...] = ()  # each kind, with the words that it was asked with

"""What a dashboard's goal asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlagent.core.calendar import Span
from sqlagent.knowledge.records import Formula, Metric

Place = tuple[str, str]  # a table and its column


@dataclass(frozen=True)
class Scope:
    """Some of a table's rows."""

    name: str
    table: str
    where: str  # as a typed query says it


@dataclass(frozen=True)
class Goal:
    text: str  # without its periods, values and names of charts
    metrics: tuple[Metric | Formula, ...] = ()  # all that the team has defined
    scopes: tuple[Scope, ...] = ()  # those that hold for the whole page
    terms: tuple[Scope, ...] = ()  # those that each want a figure
    values: Mapping[str, Mapping[Place, str]] = field(default_factory=dict)  # by the words: where each is stored
    period: Span | None = None  # an open end is date.min or date.max
    yearless: bool = False  # the period is, as in "in March"
    rolling: str = ""  # the period's words, if it moves with today
    grain: str = ""
    top: int = 0
    charts: tuple[tuple[str, str], ...] = ()  # each kind, with the words that it was asked with

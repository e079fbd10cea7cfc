"""What a dashboard's goal asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlagent.dashboards.chosen_period import ChosenPeriod
from sqlagent.knowledge.records import Formula, Metric

Place = tuple[str, str]  # a table and its column


@dataclass(frozen=True)
class Scope:
    """Some of a table's rows."""

    name: str
    table: str
    where: str  # as a typed query says it
    said: str  # the goal's words for it


@dataclass(frozen=True)
class Goal:
    text: str  # without its periods, its filters' values, its names of charts and its unused phrases
    metrics: tuple[Metric | Formula, ...] = ()  # all that the team has defined
    subject: str = ""  # the words of the text for what is measured
    scopes: tuple[tuple[Scope, ...], ...] = ()  # for the whole page, one of each: several columns may hold a value
    terms: tuple[Scope, ...] = ()  # those that each want a figure
    values: Mapping[str, Mapping[Place, str]] = field(default_factory=dict)  # by the words: where each is stored
    holders: tuple[frozenset[str], ...] = ()  # for each value that it names, used or not: the tables that hold it
    period: ChosenPeriod | None = None
    grain: str = ""
    is_review: bool = False  # it names a page that is made anew for each `grain`, as "weekly briefing" does
    top: int = 0
    charts: tuple[tuple[str, str], ...] = ()  # each kind, with the words that it was asked with
    year: int | None = None  # the one that its period lies in
    year_columns: tuple[Place, ...] = ()  # those that it names, of the columns with a year in their name

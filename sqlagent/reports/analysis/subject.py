"""What is analysed: a measure, the ways to compute it, and the date of its rows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from itertools import islice

from sqlglot import exp, parse_one

from sqlagent.core.calendar import ALWAYS, Span, month_of
from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.words import words
from sqlagent.metrics.dimensions import Dimension, dates, dimensions
from sqlagent.metrics.joins import Reach
from sqlagent.metrics.measures import Measure, has_word, is_named
from sqlagent.sql.data import Data
from sqlagent.sql.moments import formatted, from_epoch

_MOST_DIMENSIONS = 10
_CALENDAR = "date calendar day week month quarter year time period 日期 月份 年份"
_GRAINS = {"day": ("%Y-%m-%d", 10), "month": ("%Y-%m", 7), "year": ("%Y", 4)}
_EPOCHS = {"epoch_seconds": 1, "epoch_milliseconds": 1000}


class UnanswerableError(QueryError):
    """The data lacks what an analysis needs. The message is for the asker, and holds no stored value."""


@dataclass(frozen=True)
class Clock:
    """The column that dates the rows."""

    table: Table
    column: Column
    sql: str
    storage: str  # "native", "text" or a kind of epoch
    dialect: str

    def period(self, grain: str) -> str:
        pattern, length = _GRAINS[grain]
        if self.storage == "text":
            return f"SUBSTR({self.sql}, 1, {length})"
        moment = from_epoch(self.sql, self.storage, self.dialect) if self.storage in _EPOCHS else self.sql
        return formatted(moment, pattern, self.dialect)

    def within(self, span: Span) -> str:
        return f"{self.sql} >= {self._start(span.first)} AND {self.sql} < {self._start(span.last + timedelta(1))}"

    def _start(self, day: date) -> str:
        if self.storage in _EPOCHS:
            return str((day - date(1970, 1, 1)).days * 86_400 * _EPOCHS[self.storage])
        return f"'{day}'" if self.storage == "text" else f"DATE '{day}'"


@dataclass(frozen=True)
class Coverage:
    """When there is data, whatever the question's filters."""

    months: tuple[int, ...]
    span: Span
    daily: bool  # otherwise each month has one date, which stands for all of it

    def has(self, span: Span) -> bool:
        overlaps = span.first <= self.span.last and self.span.first <= span.last
        return overlaps and any(month_of(span.first) <= month <= month_of(span.last) for month in self.months)

    def whole(self, span: Span) -> bool:
        return self.span.first <= span.first and span.last <= self.span.last


@dataclass(frozen=True, eq=False)
class Subject:
    data: Data
    forms: tuple[Measure, ...]  # the preferred one first; the others reach finer dimensions
    question: str
    chinese: bool = False
    scope: str = ""  # the question's filters, in words
    notes: tuple[str, ...] = ()  # what was assumed
    doubts: tuple[str, ...] = ()  # what the reader must know before any figure

    @property
    def main(self) -> Measure:
        return self.forms[0]

    @property
    def name(self) -> str:
        return f"{self.main.name} ({self.scope})" if self.scope else self.main.name

    @cached_property
    def clock(self) -> Clock:
        if found := clock_of(self.data, self.main.reach, self.question):
            return found
        table = self.main.reach.root.name
        raise UnanswerableError(
            f"{table} 没有日期列，无法按时间比较。"
            if self.chinese
            else f"The rows of {table} have no date to compare by."
        )

    @cached_property
    def coverage(self) -> Coverage:
        day, source = self.clock.period("day"), self.main.reach.source([self.clock.table])
        sql = f"SELECT MIN({day}), MAX({day})\n{source}\nWHERE {self.clock.within(ALWAYS)}"
        rows = self.data.execute(f"{sql}\nGROUP BY {self.clock.period('month')}", 20_000).rows
        try:
            months = sorted(Span(date.fromisoformat(first), date.fromisoformat(last)) for first, last in rows)
            span = Span(months[0].first, months[-1].last)
        except (ValueError, IndexError):
            name = self.clock.column.name
            raise UnanswerableError(
                f"{name} 的值无法读作日期。" if self.chinese else f"The values of {name} cannot be read as dates."
            ) from None
        numbers = tuple(month_of(month.first) for month in months)
        if daily := any(month.days > 1 for month in months):
            return Coverage(numbers, span, daily)
        step = next(step for step in (12, 3, 1) if len({number % step for number in numbers}) == 1)
        start, end = (number - number % step for number in (numbers[0], numbers[-1]))
        return Coverage(numbers, Span.of_months(start, end - start + step), daily)

    @cached_property
    def dimensions(self) -> list[Dimension]:
        found: dict[tuple[str, tuple[str, ...]], Dimension] = {}
        for form in self.forms:
            offered = dimensions(self.data, form, self.question)
            timeless = (each for each in offered if not has_word(words(each.name)[-1], _CALENDAR))
            for each in islice((each for each in timeless if not _is_calendar(each.table)), _MOST_DIMENSIONS):
                found.setdefault((each.table.name, each.shown), each)
        return list(found.values())

    @cached_property
    def kind(self) -> str:
        """A "sum" is made up of its parts. A "distinct" count and a "ratio" are not."""
        return _kind(parse_one(self.main.sql, read=self.main.reach.dialect))

    def form(self, by: Iterable[Dimension], dated: bool = True) -> Measure | None:
        """The first form that reaches all of the dimensions without repeating rows."""
        tables = [*(each.table for each in by), *([self.clock.table] if dated else [])]
        form = next((form for form in self.forms if all(table in form.reach.chains for table in tables)), None)
        return form and replace(form, tables=(*form.tables, *tables))


def source(form: Measure, conditions: Sequence[str] = ()) -> str:
    tests = [*([f"({form.where})"] if form.where else []), *conditions]
    return form.reach.source(form.tables) + ("\nWHERE " + "\n  AND ".join(tests) if tests else "")


def clock_of(data: Data, joins: Reach, question: str = "") -> Clock | None:
    calendars = ((t, c) for t in joins.chains if _is_calendar(t) for c in t.columns)
    clocks = [
        Clock(table, column, joins.column(table.name, column.name), storage, joins.dialect)
        for table, column in (*dates(data, joins), *calendars)
        if (storage := _storage(data, table, column))
    ]
    return max(clocks, key=lambda clock: is_named(question, clock.column.spoken, clock.column.synonyms), default=None)


def _is_calendar(table: Table) -> bool:
    return set(words(table.bare_name)) - {"dim", "d"} in ({"date"}, {"dates"}, {"calendar"}, {"time"}, {"days"})


def _storage(data: Data, table: Table, column: Column) -> str:
    profile = data.profile(table.name, column.name)
    if profile.storage in _EPOCHS:
        return str(profile.storage)
    if column.kind == "date" and data.catalog.dialect != "sqlite":
        return "native"
    written = profile.common and all(re.match(r"\d{4}-\d\d-\d\d", str(value)) for value in profile.common)
    return "text" if written or profile.storage in ("date", "timestamp") else ""


def _kind(node: exp.Expr) -> str:
    if isinstance(node, exp.Sum | exp.Count | exp.CountIf):
        return "distinct" if node.find(exp.Distinct) else "sum"
    if isinstance(node, exp.Paren | exp.Cast | exp.Round | exp.Coalesce | exp.Neg | exp.Filter):
        return _kind(node.this)
    if isinstance(node, exp.Mul | exp.Div) and node.expression.is_number:
        return _kind(node.this)
    if isinstance(node, exp.Mul) and node.this.is_number:
        return _kind(node.expression)
    if isinstance(node, exp.Add | exp.Sub) and _kind(node.this) == _kind(node.expression) == "sum":
        return "sum"
    return "ratio"

"""The days that each operand reads, once `previous`, `year_ago` and `running` have had their say."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice
from typing import Literal

from sqlglot import exp

from sqlagent.core.calendar import ALWAYS, MONTHS_IN, Span, add_months
from sqlagent.core.errors import QueryError
from sqlagent.metrics.plan import Dated, Plan, Shift
from sqlagent.metrics.routes import table_named
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import column_node, table_node

_MOST_PERIODS = 1_100  # each is a line of the SQL


def offset(shift: Shift, grain: str) -> tuple[int, Literal["day", "month"]]:
    """How far back a shift goes. A year before a week is 52 weeks, so that it starts on a Monday too."""
    if shift == "year_ago":
        return (364, "day") if grain == "week" else (12, "month")
    if grain in MONTHS_IN:
        return MONTHS_IN[grain], "month"
    return (7 if grain == "week" else 1), "day"


def shifted(span: Span, shifts: Sequence[Shift], grain: str) -> Span:
    """With a grain, the whole periods that those of `span` are compared with."""
    for shift in shifts:
        if isinstance(shift, Span):
            span = shift
            continue
        if not grain:
            span = span.before() if shift == "previous" else span.back(12)
            continue
        count, unit = offset(shift, grain)
        whole = span.widened(grain)
        span = Span(_back(whole.first, count, unit), _back(whole.last, count, unit)).widened(grain)
    return span


def joined_up(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and (span.first - merged[-1].last).days <= 1:
            span = Span(merged[-1].first, max(span.last, merged.pop().last))
        merged.append(span)
    return merged


def closing_day(span: Span | None, today: date) -> date:
    """The day at whose end a balance is taken. A period that is still under way has today's."""
    if span is None or span.first <= today <= span.last:
        return today
    return span.last if span.last != date.max else span.first


def listed_periods(plan: Plan, data: Data) -> list[Span]:
    """The periods of the result, for the figures that no row's own date can place."""
    span = plan.span or Span(date.min, date.max)
    first, last = span.first, span.last
    if first == date.min or first <= plan.today < last:
        held = days_held(plan, data)
        first = first if first != date.min else min(held.first, last)
        is_open = last == date.max
        last = min(last, held.last if is_open else max(held.last, plan.today))
    last = max(first, last) if last != date.max else first
    periods = list(islice(Span(first, last).periods(plan.grain), _MOST_PERIODS + 1))
    if len(periods) > _MOST_PERIODS:
        message = f"From {first} to {last} there are over {_MOST_PERIODS:,} {plan.grain}s. Give a shorter period."
        raise QueryError(message, "bad_period")
    return periods


def date_range(data: Data, date_column: Dated) -> Span | None:
    """The first and last day that a column holds, without placeholders such as 9999-12-31."""
    dialect, table = data.catalog.dialect, table_named(data.catalog, date_column.ref.table)
    column = column_node(date_column.ref.column, "", dialect)
    ends = exp.select(exp.Min(this=column.copy()), exp.Max(this=column.copy())).from_(table_node(table, dialect))
    row = data.execute(ends.where(date_column.clock.within(column, ALWAYS)).sql(dialect)).rows[0]
    with suppress(ValueError):  # no rows, or a stray value
        return Span(*map(date_column.clock.day_of, row))
    return None


def days_held(plan: Plan, data: Data) -> Span:
    """A balance's dates count up to today: a contract that ends next year does not make a row for next year."""
    days = []
    for timing in dict.fromkeys(each.timing for each in plan.aggregates if each.timing):
        latest = plan.today if timing.kind == "balance" else date.max
        held = (date_range(data, column) for column in (timing.date, timing.end) if column)
        days += [min(day, latest) for span in held if span for day in (span.first, span.last)]
    return Span(min(days, default=plan.today), max(days, default=plan.today))


def _back(day: date, count: int, unit: str) -> date:
    if day in (date.min, date.max):
        return day
    return add_months(day, -count) if unit == "month" else day - timedelta(count)

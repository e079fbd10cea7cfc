"""When there is data for a subject, whatever the question's filters."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from sqlagent.core.calendar import ALWAYS, GRAINS, Span, month_of
from sqlagent.knowledge.records import Metric
from sqlagent.metrics.definitions import Definitions, as_knowledge
from sqlagent.metrics.plan import Dated, Timing
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.running import fetch_query
from sqlagent.sql.data import Data


@dataclass(frozen=True)
class Coverage:
    months: tuple[int, ...]
    span: Span
    daily: bool  # otherwise each month has one date, which stands for all of it
    finest: str  # the shortest period that all of its dates tell apart
    spans: dict[str, Span]  # by date column, where its figures have several

    def has(self, span: Span) -> bool:
        overlaps = span.first <= self.span.last and self.span.first <= span.last
        return overlaps and any(month_of(span.first) <= month <= month_of(span.last) for month in self.months)

    def whole(self, span: Span) -> bool:
        return self.span.first <= span.first and span.last <= self.span.last


def coverage_of(data: Data, timings: Sequence[tuple[str, Timing]]) -> Coverage | None:
    """Each timing comes with the table whose rows it dates. None if no row has a date."""
    finest = max((timing.date.clock.finest for _, timing in timings), key=GRAINS.index)
    found = {(root, timing): _of_timing(data, root, timing) for root, timing in timings}
    known = {key: each for key, each in found.items() if each}
    if not known:
        return None
    months = sorted({month for each in known.values() for month in each.months})
    span = Span(min(each.span.first for each in known.values()), max(each.span.last for each in known.values()))
    spans = {str(timing.date.ref): each.span for (_, timing), each in known.items() if timing.kind != "balance"}
    daily = finest == "day" and any(each.daily for each in known.values())
    return Coverage(tuple(months), span.widened(finest), daily, finest, spans if len(known) > 1 else {})


def _of_timing(data: Data, root: str, timing: Timing) -> Coverage | None:
    days = {day for column in (timing.date, timing.end) if column for day in _days(data, root, column)}
    if timing.kind == "balance":  # a contract that ends next year is no data about next year
        days = {day for day in days if day <= date.today()}
    if not days:
        return None
    months = sorted(set(map(month_of, days)))
    daily = len(days) > len(months)
    span = Span(min(days), max(days)) if daily else _whole_steps(months)
    if timing.kind == "balance":  # it stands also in a month in which nothing starts or ends
        span = Span(min(days), max(days)).widened("day" if daily else "month")
        months = list(range(months[0], months[-1] + 1))
    return Coverage(tuple(months), span, daily, timing.date.clock.finest, {})


def _whole_steps(months: Sequence[int]) -> Span:
    """One date in each year, quarter or month stands for all of it."""
    step = next(step for step in (12, 3, 1) if len({month % step for month in months}) == 1)
    start, end = (month - month % step for month in (months[0], months[-1]))
    return Span.of_months(start, end - start + step)


def _days(data: Data, root: str, column: Dated) -> list[date]:
    """Those on which the table has rows. A calendar that it points at may hold many more."""
    rows = Metric(name="rows", table=root, sql="COUNT(*)", time=str(column.ref))
    query = MetricQuery((rows.name,), by=(column.clock.finest,), period=(str(ALWAYS.first), str(ALWAYS.last)))
    days = []
    for label, _ in fetch_query(query, data, Definitions(as_knowledge([rows])), ALWAYS.days).result.rows:
        with suppress(ValueError):  # text that only starts like a date
            days.append(date.fromisoformat(f"{label}-01-01"[:10]))
    return days

"""The days that a test of a date keeps. The model says on which side of a period; code knows that period's days."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise

from sqlglot import exp

from sqlagent.core.calendar import Span
from sqlagent.core.records import Finding
from sqlagent.expert.reading.names import Scope
from sqlagent.language.periods import Period
from sqlagent.metrics.aggregates import dated
from sqlagent.metrics.periods import date_range

_DAY = timedelta(1)
_ANY_YEAR = 2000  # as a period with no year has it


def anchored(
    scope: Scope, test: exp.Expr, written: Sequence[Span | None], said: Sequence[Period], column: exp.Expr
) -> list[Span]:
    """`written` are the model's bounds, and `said` the periods that code found in the phrase."""
    read = [span for span in written if span]
    own = _kept(test, read) if len(read) == len(written) else []
    meant = _meant(scope, said, column)
    if not meant or (own and _is_borne_out(own, meant, said)):
        return own
    is_one_of_several = len(meant) > 1 and not isinstance(test, exp.Between | exp.In)
    return own if is_one_of_several else _kept(test, meant)


def _meant(scope: Scope, said: Sequence[Period], column: exp.Expr) -> list[Span]:
    """In "from March to May 2020", March has the year of May. With no year at all, it is the data's latest March."""
    years = [period.span.first.year for period in said if period.span]
    years += [scope.year] if scope.year else []
    spans = []
    for period in said:
        if period.span:
            spans.append(period.span)
        elif period.in_any_year and years:
            spans.append(_in_year(period.in_any_year, years[0]))
        elif period.in_any_year and (latest := _latest(scope, period.in_any_year, column)):
            message = f"“{period.said}” is taken as {latest.label()}, the latest in the data."
            scope.notes.append(Finding("assumption", "info", message))
            spans.append(latest)
    parts = [span for span, period in zip(spans, said, strict=False) if not period.span]
    return [span for span in spans if not any(span != part and _holds(span, part) for part in parts)]


def _latest(scope: Scope, days: Span, column: exp.Expr) -> Span | None:
    ref = scope.ref(column)
    held = date_range(scope.data, dated(scope.data, ref)) if ref else None
    if not held:
        return None
    last = min(held.last, date.today())
    span = _in_year(days, last.year)
    return span if span.first <= last else span.back(12)


def _in_year(days: Span, year: int) -> Span:
    return days.back(12 * (_ANY_YEAR - year))


def _is_borne_out(own: Sequence[Span], meant: Sequence[Span], said: Sequence[Period]) -> bool:
    """Each end is an end of what was said. Within a year the model may know better, as in "summer 2025"."""
    edges = {day for span in meant for day in (span.first, span.last + _DAY)}
    ends = [day for span in own for day in (span.first, span.last + _DAY if span.last != date.max else date.min)]
    is_only_a_year = all(period.said == period.year for period in said) and meant[0].months == 12
    is_part_of_year = is_only_a_year and len(meant) == 1 and all(_holds(meant[0], span) for span in own)
    return is_part_of_year or all(day in edges for day in ends if day != date.min)


def _holds(whole: Span, part: Span) -> bool:
    return whole.first <= part.first and part.last <= whole.last


def _kept(test: exp.Expr, spans: Sequence[Span]) -> list[Span]:
    """A bound is a whole period: after 2024 starts in 2025."""
    first, last = spans[0].first, spans[-1].last
    if isinstance(test, exp.GT | exp.GTE):
        return [Span(first if isinstance(test, exp.GTE) else last + _DAY, date.max)]
    if isinstance(test, exp.LT | exp.LTE):
        return [Span(date.min, last if isinstance(test, exp.LTE) else first - _DAY)]
    are_neighbours = all(one.last + _DAY == other.first for one, other in pairwise(spans))
    return [Span(first, last)] if isinstance(test, exp.Between) or are_neighbours else list(spans)

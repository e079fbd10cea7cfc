"""The two ends of a filter's range, read back from its conditions for the form that changes it."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from sqlglot import exp

from sqlagent.core.calendar import ALWAYS, Span
from sqlagent.metrics.clock import Clock

Ends = tuple[str | None, str | None]

_MIDNIGHT = "00:00:00"
_LENGTH_OF_A_DAY = len("2025-01-31")


def number_ends(tests: Iterable[exp.Expr], is_whole: bool = False) -> Ends:
    """A form includes both ends, so "over 5" starts at 6 where the numbers are whole."""
    low = high = None
    for sign, value in _bounds(tests):
        if not value.is_number:
            continue
        number = value.to_py()
        if is_whole and isinstance(number, int):
            number += {">": 1, "<": -1}.get(sign, 0)
        if sign.startswith(">"):
            low = str(number)
        else:
            high = str(number)
    return low, high


def day_ends(tests: Iterable[exp.Expr], clock: Clock) -> Ends:
    first, last = date.min, date.max
    for sign, value in _bounds(tests):
        period = _period_of(value, clock)
        if not period:
            continue
        if sign.startswith(">"):
            first = period.first if sign == ">=" else period.last + timedelta(1)
        else:
            last = period.last if sign == "<=" else period.first - timedelta(1)
    return _shown(first), _shown(last)


def span_ends(span: Span) -> Ends:
    return _shown(span.first), _shown(span.last)


def _shown(day: date) -> str | None:
    """An open end is written as a day that no row has."""
    return day.isoformat() if ALWAYS.first <= day <= ALWAYS.last else None


def _period_of(value: exp.Expr, clock: Clock) -> Span | None:
    """The day, month or year that a stored value stands for. None for a time of day, which the form cannot hold."""
    while isinstance(value, exp.Cast | exp.Date | exp.DateStrToDate):
        value = value.this
    if not isinstance(value, exp.Literal):
        return None
    has_time = value.is_string and len(value.name) > _LENGTH_OF_A_DAY and not value.name.endswith(_MIDNIGHT)
    try:
        day = clock.day_of(value.name)
    except (ValueError, OverflowError):
        return None
    return Span.around(day, clock.finest) if _shown(day) and not has_time else None


def _bounds(tests: Iterable[exp.Expr]) -> Iterator[tuple[str, exp.Expr]]:
    signs: dict[type, str] = {exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
    for test in tests:
        if isinstance(test, exp.Between) and not test.args.get("negate"):
            yield from ((">=", test.args["low"]), ("<=", test.args["high"]))
        elif type(test) in signs:
            yield signs[type(test)], test.expression

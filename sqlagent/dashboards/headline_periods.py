"""The two periods that a headline figure is compared over."""

from dataclasses import dataclass
from datetime import date, timedelta

from sqlagent.core import calendar

Span = tuple[date, date]
_DAY = timedelta(1)
_QUIET_DAYS = 3  # data that starts this soon into a month or more still covers it


@dataclass(frozen=True)
class Periods:
    current: Span
    previous: Span
    incomplete: bool
    is_chosen: bool  # whether `current` holds just the rows of the chosen range


def periods(unit: str, chosen: tuple[str | None, ...], bounds: tuple[str, ...], today: date) -> Periods | None:
    """None where the data does not cover the earlier one."""
    first, last = map(date.fromisoformat, bounds)
    settled = min(last, today - _DAY)  # today's rows are still coming in
    if chosen and not chosen[0]:
        return None
    if chosen:
        start = date.fromisoformat(chosen[0] or "")
        end = date.fromisoformat(chosen[1]) if chosen[1] else last
    else:
        start, end = _around(settled, unit)
    cut = min(end, settled)
    if cut < start or start <= first:
        return None
    months = calendar.Span(start, end).months
    if months:
        if calendar.month_of(start) - months < calendar.month_of(date.min):
            return None
        previous = _moved(start, -months), _moved(cut, -months)
    else:
        length = min(end - start + _DAY, start - date.min)
        previous = start - length, cut - length
    if (first - previous[0]).days > (_QUIET_DAYS if (previous[1] - previous[0]).days >= 27 else 0):
        return None
    return Periods((start, cut), previous, cut < end, bool(chosen) and cut == min(end, last))


def label(span: Span) -> str:
    start, end = span
    names = {"year": f"{start.year}", "quarter": f"{start.year} Q{(start.month + 2) // 3}", "month": f"{start:%Y-%m}"}
    whole = (name for unit, name in names.items() if _around(start, unit) == span)
    return next(whole, str(start) if start == end else f"{start} to {end}")


def _around(day: date, unit: str) -> Span:
    span = calendar.Span.around(day, unit)
    return span.first, span.last


def _moved(day: date, months: int) -> date:
    """The end of a month stays one."""
    moved = calendar.add_months(day, months)
    return calendar.month_end(moved) if day == calendar.month_end(day) else moved

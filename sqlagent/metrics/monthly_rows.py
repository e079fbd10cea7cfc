"""Tables, such as a budget or a payroll, whose every row stands for a whole month."""

from datetime import date

from sqlagent.core.calendar import Span, month_end, month_of
from sqlagent.metrics.plan import Dated
from sqlagent.sql.data import Data

_FEWEST_MONTHS = 3


def is_dated_by_month(dated: Dated, data: Data) -> bool:
    """Whether each month's first day, or its last, stands in for the month."""
    days = _common_days(dated, data)
    are_firsts = all(day.day == 1 for day in days)
    return len(days) >= _FEWEST_MONTHS and (are_firsts or _are_lasts(days))


def has_one_date_a_month(dated: Dated, held: Span, data: Data) -> bool:
    """Whether it is the same day of each month, such as a pay day. `held` is the column's first and last day."""
    days = _common_days(dated, data)
    if len(days) < _FEWEST_MONTHS:
        return False
    days |= {held.first, held.last}
    is_same_day = len({day.day for day in days}) == 1 or _are_lasts(days)
    # Rent on each first may be the commonest date among daily payments.
    months = month_of(held.last) - month_of(held.first) + 1
    return is_same_day and data.profile(dated.ref.table, dated.ref.column).distinct <= months


def _are_lasts(days: set[date]) -> bool:
    return all(day == month_end(day) for day in days)


def _common_days(dated: Dated, data: Data) -> set[date]:
    try:
        return {dated.clock.day_of(value) for value in data.profile(dated.ref.table, dated.ref.column).common}
    except ValueError:  # a stray value
        return set()

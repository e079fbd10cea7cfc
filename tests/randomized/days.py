"""The calendar, done slowly. A span is a first and a last day, either of which may be None."""

from calendar import monthrange
from datetime import date, timedelta

DAY = timedelta(1)
MONTHS = {"month": 1, "quarter": 3, "year": 12}


def period_of(day, grain):
    if grain == "day":
        return day, day
    if grain == "week":
        monday = day - day.weekday() * DAY
        return monday, monday + 6 * DAY
    first = date(day.year, day.month - (day.month - 1) % MONTHS[grain], 1)
    return first, months_later(first, MONTHS[grain]) - DAY


def periods_between(first, last, grain):
    while first <= last:
        period = period_of(first, grain)
        yield period
        first = period[1] + DAY


def label(period, grain):
    if period is None:
        return None
    first = period[0]
    labels = {"year": f"{first:%Y}", "quarter": f"{first:%Y}-Q{(first.month + 2) // 3}", "month": f"{first:%Y-%m}"}
    return labels.get(grain, first.isoformat())


def months_later(day, months):
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def earlier_periods(span, grain, shifts):
    """The whole periods that those of a span are compared with."""
    for shift in shifts:
        first, last = (day and _earlier_period(day, grain, shift) for day in span)
        span = first and first[0], last and last[1]
    return span


def has_counterpart(period, grain, shifts):
    """29 February has none a year ago."""
    for shift in shifts:
        if shift == "year_ago" and grain == "day" and (period[0].month, period[0].day) == (2, 29):
            return False
        period = _earlier_period(period[0], grain, shift)
    return True


def _earlier_period(day, grain, shift):
    first, _ = period_of(day, grain)
    if shift == "previous":
        return period_of(first - DAY, grain)
    return period_of(first - 52 * 7 * DAY if grain == "week" else months_later(first, -12), grain)


def earlier_span(span, wrapper):
    first, last = span
    is_whole_months = first.day == 1 and (last + DAY).day == 1
    if is_whole_months:
        months = 12 if wrapper == "year_ago" else (last.year - first.year) * 12 + last.month - first.month + 1
        return months_later(first, -months), months_later(last + DAY, -months) - DAY
    if wrapper == "year_ago":
        return months_later(first, -12), months_later(last, -12)
    return first - (last - first + DAY), first - DAY


def overlap(one, other):
    firsts = [span[0] for span in (one, other) if span[0]]
    lasts = [span[1] for span in (one, other) if span[1]]
    return max(firsts, default=None), min(lasts, default=None)


def holds(span, day):
    """Only a span that is open at both ends holds a row with no date."""
    first, last = span
    if day is None:
        return first is None and last is None
    return (first or day) <= day <= (last or day)

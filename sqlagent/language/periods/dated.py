"""Periods of the calendar: a year, a part of a year, the two side by side, or an ISO month or day."""

from collections.abc import Iterator
from datetime import date

from sqlagent.core.calendar import FiscalYear, Span, fiscal_span, month_of
from sqlagent.language.periods.parts import Part, parts
from sqlagent.language.periods.period import Doubt, Period, form
from sqlagent.language.periods.years import Year, years

_ISO = form(r"(?<!\d)(?P<year>\d{4})-(?P<month>\d\d?)(?:-(?P<day>\d\d?))?(?!\d)")
_BEFORE_YEAR = form("(?:,| of)? |-")
_AFTER_YEAR = form("的? ?|-")
_ANY_YEAR = 2000  # a leap year, so that it holds every day
_WHOLE_YEAR = Part(0, 0, offset=0, months=12)


def dated_periods(text: str, today: date, fiscal: FiscalYear | None) -> Iterator[Period]:
    yield from _iso_periods(text)
    all_years, all_parts = list(years(text, today, fiscal)), list(parts(text))
    for year in all_years:
        span = _span(_WHOLE_YEAR, year.number, year.doubts, fiscal)
        doubts = year.doubts if year.is_usual else year.doubts | Doubt.CONTEXT
        yield Period(year.start, year.end, year.said, span, doubts, year.relative, year=year.said)
    for part in all_parts:
        if not part.needs_year:
            days = _span(part, _ANY_YEAR, part.doubts, fiscal)
            doubts = part.doubts | part.doubts_alone
            yield Period(part.start, part.end, text[part.start : part.end], None, doubts, in_any_year=days)
        for year in all_years:
            if _are_joined(text, part, year):
                start, end = min(part.start, year.start), max(part.end, year.end)
                doubts = _doubts_together(part, year)
                span = _span(part, year.number, doubts, fiscal)
                yield Period(start, end, text[start:end], span, doubts, year.relative, year=year.said)


def _iso_periods(text: str) -> Iterator[Period]:
    for found in _ISO.finditer(text):
        try:
            day = date(int(found["year"]), int(found["month"]), int(found["day"] or 1))
            span = Span.around(day, "day" if found["day"] else "month")
        except ValueError:
            span = None
        yield Period(found.start(), found.end(), found[0], span, Doubt.NUMBER, year=found["year"])


def _are_joined(text: str, part: Part, year: Year) -> bool:
    if part.end <= year.start:
        return bool(_BEFORE_YEAR.fullmatch(text, part.end, year.start))
    if part.start < year.end or part.needs_year:
        return False
    gap = text[year.end : part.start]
    is_fiscal_list = Doubt.FISCAL in year.doubts and gap == ", " and not part.is_month  # "FY25, Q1"
    return is_fiscal_list or bool(_AFTER_YEAR.fullmatch(gap))


def _doubts_together(part: Part, year: Year) -> Doubt:
    """Each vouches for the other: "Jan 2025" is neither a person nor an amount."""
    doubts = part.doubts | (year.doubts & ~Doubt.NUMBER)
    year_first = year.start < part.start
    if part.is_month and (year_first or year.relative) and Doubt.CHINESE not in doubts:
        doubts |= Doubt.NAME | part.doubts_alone  # "paid Jan last year", "the 2000 March orders"
    if not year.is_usual and (year_first or Doubt.NAME in part.doubts_alone):
        doubts |= Doubt.CONTEXT  # "paid Jan 5000"
    return doubts


def _span(part: Part, year: int | None, doubts: Doubt, fiscal: FiscalYear | None) -> Span | None:
    """None if there is no such day, or if a fiscal year is named and none is defined."""
    is_fiscal = Doubt.FISCAL in doubts
    if year is None or (is_fiscal and not fiscal):
        return None
    try:
        whole = fiscal_span(fiscal, year) if fiscal and is_fiscal else Span.of_year(year)
        offset = (part.offset - whole.first.month + 1) % 12 if part.is_month else part.offset
        months = Span.of_months(month_of(whole.first) + offset, part.months)
        return months if part.day is None else Span.around(months.first.replace(day=part.day), "day")
    except ValueError:
        return None

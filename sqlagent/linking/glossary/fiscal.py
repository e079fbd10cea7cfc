"""The fiscal calendar: read from prose, and turned into dates."""

import calendar
import re
from datetime import date, timedelta

from sqlagent.semantics.knowledge import FiscalYear

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = re.compile(r"\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\b|(\d\d?) ?月")
_EXAMPLE = re.compile(r"(?:FY|fiscal(?: year)?) ?(?:\d\d)?(\d\d)\b\D{0,40}?(?:\d\d?\b\D+)?\d\d(\d\d)\b", re.I)
_NAMED = re.compile(
    r"(?:named|numbered|called|labell?ed)\b[^.]*?\b(?:(ends?|ending|closes)|starts?|begins?|starting)\b", re.I
)


def read_fiscal_year(text: str) -> FiscalYear | None:
    """None unless the year starts on the first of a month."""
    first = _MONTH.search(text)
    if not first or re.search(r"\b(week|\w+day)s?\b(?<!today)", text[: first.end()], re.I):
        return None
    month = int(first[2]) if first[2] else _MONTHS.index(first[1].lower()) + 1
    day = re.search(r"\b(\d\d?)(?:st|nd|rd|th)?(?: of)? $", text[: first.start()]) or re.match(
        r" ?(\d\d?)(?!\d)", text[first.end() :]
    )
    ends = re.search(r"\bend(s|ing)\b", text[: first.start()]) is not None
    if month > 12 or (day and int(day[1]) != (calendar.monthrange(2025, month)[1] if ends else 1)):
        return None
    named, example = _NAMED.search(text), _EXAMPLE.search(text)
    by_start = not named[1] if named else bool(example and example[1] == example[2] and not ends)
    return FiscalYear(starts=month % 12 + 1 if ends else month, named_for="start" if by_start else "end")


def fiscal_days(fiscal: FiscalYear, year: int, quarter: int = 0) -> tuple[date, date]:
    """The first and last day of a fiscal year, or of one of its quarters."""
    start = (
        (year - (fiscal.named_for == "end" and fiscal.starts > 1)) * 12 + fiscal.starts - 1 + 3 * max(quarter - 1, 0)
    )
    first, beyond = (date(month // 12, month % 12 + 1, 1) for month in (start, start + (3 if quarter else 12)))
    return first, beyond - timedelta(1)


def fiscal_year_of(fiscal: FiscalYear, day: date) -> int:
    return next(year for year in (day.year + 1, day.year, day.year - 1) if fiscal_days(fiscal, year)[0] <= day)

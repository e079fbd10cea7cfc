"""The fiscal calendar: read from prose, and turned into dates."""

import calendar
import re
from datetime import date, timedelta

from sqlagent.knowledge.records import FiscalYear

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = re.compile(
    r"\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:r?uary|ch|il|e|y|ust|t|tember|ober|ember)?\b|(\d\d?) ?月"
)
_SIDE = re.compile(r"\b(?:start\w*|begin\w*|from|(end\w*|clos\w+|to|through|until))\b|(截[至止])", re.I)
_UNSURE = re.compile(r"\b(?:weeks?|\w+days?|not|used to|was|formerly|previously)\b", re.I)
_EXAMPLE = re.compile(r"(?:FY|fiscal(?: year)?) ?(?:\d\d)?(\d\d)\b\D{0,40}?(?:\d\d?\b\D+)?\d\d(\d\d)\b", re.I)
_NAMED = re.compile(
    r"(?:named|numbered|called|labell?ed)\b[^.]*?\b(?:(ends?|ending|closes)|starts?|begins?|starting)\b", re.I
)


def read_fiscal_year(text: str) -> FiscalYear | None:
    """None unless the year starts on the first of a month."""
    first = _MONTH.search(text)
    if not first or _UNSURE.search(text[: first.start()]):
        return None
    before, after, month = text[: first.start()], text[first.end() :], _number(first)
    day = re.search(r"\b(\d\d?)(?:st|nd|rd|th)?(?: of)? $", before) or re.match(r" ?(\d\d?)(?!\d)", after)
    sides = list(_SIDE.finditer(before))
    ends = bool(sides and sides[-1].lastindex) or bool(re.match(r"[\d日底]*结束", after))
    if not 1 <= month <= 12 or (day and int(day[1]) != (calendar.monthrange(2025, month)[1] if ends else 1)):
        return None
    starts = month % 12 + 1 if ends else month
    return FiscalYear(starts=starts, named_for="start" if _is_named_for_start(text, starts) else "end")


def _is_named_for_start(text: str, starts: int) -> bool:
    if named := _NAMED.search(text):
        return not named[1]
    example = _EXAMPLE.search(text)
    if not example:
        return False
    month = _MONTH.search(example[0])
    in_second_year = _number(month) < starts if month else "end" in example[0]
    return int(example[1]) == int(example[2]) - in_second_year


def _number(month: re.Match[str]) -> int:
    return int(month[2]) if month[2] else _MONTHS.index(month[1].lower()) + 1


def fiscal_days(fiscal: FiscalYear, year: int, quarter: int = 0) -> tuple[date, date]:
    """The first and last day of a fiscal year, or of one of its quarters."""
    start = (
        (year - (fiscal.named_for == "end" and fiscal.starts > 1)) * 12 + fiscal.starts - 1 + 3 * max(quarter - 1, 0)
    )
    first, beyond = (date(month // 12, month % 12 + 1, 1) for month in (start, start + (3 if quarter else 12)))
    return first, beyond - timedelta(1)


def fiscal_year_of(fiscal: FiscalYear, day: date) -> int:
    return next(year for year in (day.year + 1, day.year, day.year - 1) if fiscal_days(fiscal, year)[0] <= day)

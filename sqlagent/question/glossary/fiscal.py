"""The fiscal calendar: read from prose."""

import re

from sqlagent.core.calendar import MONTH_NAMES, days_in_month, month_number
from sqlagent.knowledge.records import FiscalYear

_MONTH = re.compile(rf"\b({'|'.join(MONTH_NAMES)})\b|(\d\d?) ?月")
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
    if not 1 <= month <= 12 or (day and int(day[1]) != (days_in_month(2025, month) if ends else 1)):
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
    return int(month[2]) if month[2] else month_number(month[1])

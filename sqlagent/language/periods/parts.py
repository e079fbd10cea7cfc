"""The ways to name a part of a year: "H1", "second quarter", "Mar", "3 March", "3月"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlagent.core.calendar import MONTH_NAMES, MONTHS, MONTHS_IN, month_number
from sqlagent.language.periods.counting import COUNT, NUMERAL, ORDINALS, number
from sqlagent.language.periods.period import Doubt, form

_MONTH = rf"(?P<month>{'|'.join(MONTH_NAMES)})"
_SHORT_MONTH = rf"(?P<month>{'|'.join(name for name in MONTH_NAMES if name not in MONTHS)})"
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_NAMED_MONTHS = (
    form(_MONTH),
    form(rf"{_MONTH} {_DAY}"),
    form(rf"(?<!top ){_DAY} (?:of )?{_MONTH}"),
    form(rf"{_SHORT_MONTH}\.(?: {_DAY}|(?= \d))"),
)
_CHINESE_MONTH = form(rf"(?<!\d)(?P<month>1[0-2]|0?[1-9]|{NUMERAL}) ?月份?(?: ?(?P<day>\d\d?) ?[日号])?")
_FISCAL = "(?P<fiscal>(?:fiscal|fy) ?)?"
# Each with its length in months, and the doubts about it where it stands with no year.
_NUMBERED = (
    (form(rf"{_FISCAL}q(?P<nth>[1-4])"), 3, Doubt.PART),
    (form(rf"(?P<nth>{'|'.join(ORDINALS)}) {_FISCAL}quarter"), 3, Doubt.PART),
    (form(rf"{_FISCAL}h(?P<nth>[12])"), 6, Doubt.PART),
    (form(rf"(?P<nth>first|second) {_FISCAL}half"), 6, Doubt.PART | Doubt.CONTEXT),
)
_CHINESE_QUARTER = form(r"第?(?<!\d)(?P<nth>[1-4一二三四]) ?季度")
_CHINESE_HALF = form("(?P<which>[上下])半年")
_YEAR_END = form(rf"last (?:(?P<count>{COUNT}) )?(?P<grain>month|quarter)s?(?= of )")


@dataclass(frozen=True)
class Part:
    start: int
    end: int
    offset: int  # the months of the year before it
    months: int
    doubts: Doubt = Doubt.NONE
    doubts_alone: Doubt = Doubt.NONE  # those that a year beside it lifts
    is_month: bool = False  # of the calendar, wherever a fiscal year starts
    day: int | None = None
    needs_year: bool = False


def parts(text: str) -> Iterator[Part]:
    for pattern in _NAMED_MONTHS:
        for found in pattern.finditer(text):
            yield _month(found, month_number(found["month"]), Doubt.NONE, _doubts_of_name(found))
    for found in _CHINESE_MONTH.finditer(text):
        yield _month(found, number(found["month"]), Doubt.CHINESE, Doubt.NONE)
    for pattern, months, alone in _NUMBERED:
        for found in pattern.finditer(text):
            doubts = Doubt.FISCAL if found["fiscal"] else Doubt.NONE
            yield Part(*found.span(), (number(found["nth"]) - 1) * months, months, doubts, alone)
    for found in _CHINESE_QUARTER.finditer(text):
        yield Part(*found.span(), (number(found["nth"]) - 1) * 3, 3, Doubt.CHINESE)
    for found in _CHINESE_HALF.finditer(text):
        yield Part(*found.span(), 0 if found["which"] == "上" else 6, 6, Doubt.CHINESE)
    yield from _year_ends(text)


def _month(found: re.Match[str], month: int, doubts: Doubt, alone: Doubt) -> Part:
    day = found.groupdict().get("day")
    return Part(*found.span(), month - 1, 1, doubts, alone, is_month=True, day=int(day) if day else None)


def _doubts_of_name(found: re.Match[str]) -> Doubt:
    name, before = found["month"], found.string[: found.start()]
    if name.lower() == "may" and name != "May":
        return Doubt.NAME if before.endswith("in ") else Doubt.NAME | Doubt.CONTEXT
    is_short = name.title() not in MONTHS
    is_verb = name.lower() == "march" and name != "March"
    opens_the_text = not before  # "May I see…"
    return Doubt.NAME if is_short or is_verb or opens_the_text else Doubt.NONE


def _year_ends(text: str) -> Iterator[Part]:
    """As in "the last quarter of 2024"."""
    for found in _YEAR_END.finditer(text):
        months = number(found["count"] or "1") * MONTHS_IN[found["grain"].lower()]
        if 1 <= months <= 12:
            yield Part(*found.span(), 12 - months, months, Doubt.PART, needs_year=True)

"""Periods that a question names in words, as dates. A small model cannot count back from today."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from sqlagent.language.lexicon import SPELT

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = "|".join(name.title() if name in ("may", "march") else f"(?i:{name})" for name in _MONTHS)
_COUNT = rf"\d+|{'|'.join(SPELT)}"
_PERIOD = re.compile(
    rf"\b(?:(?i:(?P<which>this|last|previous|past) (?:(?P<count>{_COUNT}) )?(?P<unit>day|week|month|quarter|year)s?"
    r"(?P<of> (?:of|in) \d{4})?)"
    r"|(?i:(?P<day>today|yesterday))"
    r"|(?i:(?:q(?P<q>[1-4])|(?P<nth>first|second|third|fourth) quarter) (?:of )?(?P<q_year>\d{4}))"
    rf"|(?<!^)(?:(?P<early>\d\d?)(?:st|nd|rd|th)? )?(?P<month>{_MONTH})"
    r"(?: (?P<late>\d\d?)(?:st|nd|rd|th)?\b)?(?:(?:,| of)? (?P<year>\d{4}))?)\b"
)
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True)
class Period:
    start: int  # where the question says it
    end: int
    first: date | None = None  # None where it names no one stretch of time, as in "in March"
    last: date | None = None


def periods(question: str, today: date) -> list[Period]:
    found = []
    for match in _PERIOD.finditer(question):
        try:
            found.append(Period(*match.span(), *_days(match, today)))
        except (ValueError, OverflowError):  # no such day
            found.append(Period(*match.span()))
    return found


def _days(match: re.Match[str], today: date) -> tuple[date, ...]:
    if match["of"]:  # "the last month of 2024" is not counted from today
        return ()
    if match["day"]:
        return (today - timedelta(match["day"].lower() == "yesterday"),) * 2
    if match["q_year"]:
        quarter = int(match["q"] or ["first", "second", "third", "fourth"].index(match["nth"].lower()) + 1)
        return _months(int(match["q_year"]) * 12 + 3 * (quarter - 1), 3)
    if match["month"]:
        month, day = _MONTHS.index(match["month"].lower()), match["early"] or match["late"]
        if not match["year"]:
            return ()
        return (
            (date(int(match["year"]), month + 1, int(day)),) * 2 if day else _months(int(match["year"]) * 12 + month, 1)
        )
    unit, which, now = match["unit"].lower(), match["which"].lower(), today.year * 12 + today.month - 1
    if match["count"] or which == "past" or unit == "day":  # counted back from today
        count = int(SPELT.get((match["count"] or "one").lower(), match["count"]))
        if unit not in _MONTHS_IN:
            return today - timedelta(count * (7 if unit == "week" else 1)), today
        first, last = _months(now - count * _MONTHS_IN[unit], 1)
        return first.replace(day=min(today.day, last.day)), today
    back = which != "this"
    if unit == "week":
        monday = today - timedelta(today.weekday() + 7 * back)
        return monday, monday + timedelta(6)
    length = _MONTHS_IN[unit]
    return _months(now - now % length - length * back, length)


def _months(start: int, length: int) -> tuple[date, date]:
    """The first and last day of a run of months, which are counted from year 0."""
    first, beyond = (date(month // 12, month % 12 + 1, 1) for month in (start, start + length))
    return first, beyond - timedelta(1)

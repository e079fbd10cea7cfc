"""The periods that a report compares."""

import re
from dataclasses import dataclass

from sqlagent.core.calendar import Span
from sqlagent.language.periods.finding import joined
from sqlagent.language.periods.period import Doubt, Period

YEAR_ON_YEAR = re.compile(
    r"\byear[ -](?:over|on)[ -]year\b|\byoy\b|\b(?:a|the) year (?:ago|earlier|before)\b|同比|[去上]年同期"
    r"|\b(?:the )?same \w+ (?:of )?last year\b",
    re.I,
)
_USUAL_COMPARISON = re.compile(
    r"(?:\b(?:against|versus|vs|than|compared (?:with|to)|from|on) |[与和比较])?"
    rf"(?:{YEAR_ON_YEAR.pattern}|\bmonth[ -](?:over|on)[ -]month\b|\bthe (?:month|quarter|period) before\b)(?:相比)?",
    re.I,
)


@dataclass(frozen=True)
class Named:
    said: str
    span: Span  # in some year, if it is `yearless`
    yearless: bool
    recent: bool  # "last month" may mean the latest in the data, which "March last year" may not


def as_named(periods: list[Period], text: str) -> list[Named]:
    """Two days with "to" between them are one period."""
    spans = ((each, each.span or each.in_any_year) for each in joined(periods, text, _are_ends_of_range))
    return [Named(each.said, span, each.span is None, _is_recent(each)) for each, span in spans if span]


def without_usual_comparison(text: str) -> str:
    """With spaces for "against a year ago" or "month on month", which name no period of their own."""
    return _USUAL_COMPARISON.sub(lambda found: " " * len(found[0]), text)


def _are_ends_of_range(first: Period, gap: str, last: Period) -> bool:
    return first.is_iso_day and last.is_iso_day and gap in (" to ", " – ")


def _is_recent(period: Period) -> bool:
    is_part_of_year = period.year not in ("", period.said)
    return period.relative and not is_part_of_year and Doubt.FISCAL not in period.doubts

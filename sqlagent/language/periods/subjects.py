"""The periods in the subject of a report or the goal of a dashboard, where "2024" or "Mar" is seldom anything else."""

import re
from dataclasses import dataclass
from datetime import date

from sqlagent.core.calendar import FiscalYear, Span
from sqlagent.language.periods.finding import find_periods, joined
from sqlagent.language.periods.period import Doubt, Period

YEAR_ON_YEAR = re.compile(
    r"\byear[ -](?:over|on)[ -]year\b|\byoy\b|\b(?:a|the) year (?:ago|earlier|before)\b|同比|[去上]年同期"
    r"|\b(?:the )?same \w+ (?:of )?last year\b",
    re.I,
)


@dataclass(frozen=True)
class Named:
    said: str
    span: Span  # in some year, if it is `yearless`
    yearless: bool
    recent: bool  # "last month" may mean the latest in the data, which "March last year" may not


def take_periods(text: str, today: date, fiscal: FiscalYear | None = None) -> tuple[list[Named], str]:
    """The periods that a text names, and the text with two spaces in the place of each.

    One that has no days, such as "30 February", stays among the words that were not understood.
    """
    text = YEAR_ON_YEAR.sub(" ", text)
    found = find_periods(text, today, fiscal, despite=~Doubt.CONTEXT)
    named: list[Named] = []
    for period in reversed(joined(found, text, _are_ends_of_range)):
        span = period.span or period.in_any_year
        if span:
            named.insert(0, Named(period.said, span, period.span is None, _is_recent(period)))
            text = f"{text[: period.start]}  {text[period.end :]}"
    return named, text


def _are_ends_of_range(first: Period, gap: str, last: Period) -> bool:
    return first.is_iso_day and last.is_iso_day and gap in (" to ", " – ")


def _is_recent(period: Period) -> bool:
    is_part_of_year = period.year not in ("", period.said)
    return period.relative and not is_part_of_year and Doubt.FISCAL not in period.doubts

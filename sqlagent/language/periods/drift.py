"""How soon the same words come to mean other days. In doubt, they do."""

import re
from datetime import date
from typing import NamedTuple

from sqlagent.core.calendar import MONTHS
from sqlagent.language.periods.finding import find_periods
from sqlagent.language.periods.period import Doubt, Period


class _AnyFiscalYear(NamedTuple):
    starts: int = 1
    named_for: str = "end"


_ONE_DAY, _LATER_THAT_MONTH = date(2020, 1, 10), date(2020, 1, 20)
# Words that count from today, though they name no period that can be read.
_VAGUE = re.compile(
    r"\b(?:tonight|now|ago|recent(?:ly)?|lately|current(?:ly)?|latest|so far|to.date"
    r"|overdue|upcoming|expired|aged?|old(?:er)?|past|trailing|rolling|ttm"
    r"|(?:this|last|previous|prior|next|coming)\b.{0,20}?(?:(?:day|week|weekend|hour|minute|month|quarter|year)s?"
    rf"|night|morning|evening|fortnight|season|spring|summer|autumn|fall|winter|fy|q[1-4]|{'|'.join(MONTHS)}))\b"
    r"|[今昨前明后当][天日晚早]|[上下本这]个?(?:礼拜|财年|季)|当[月年季前]"
    r"|近|过去|未来|[目天周月年]前|现在|[至迄]今|逾期|过期|年龄|岁",
    re.I,
)
_OPEN_ENDED = re.compile(r"\bsince\b|以来|[之以]前", re.I)


def drifts_daily(text: str) -> bool:
    """As "yesterday", "the last 30 days" and "lately" do."""
    found = _periods(text, _ONE_DAY)
    if found != _periods(text, _LATER_THAT_MONTH):
        return True
    rest = text
    for period in reversed([each for each in found if each.span or each.relative]):
        rest = f"{rest[: period.start]} {rest[period.end :]}"
    has_no_start = bool(_OPEN_ENDED.search(rest)) and not names_year(text)  # "since 2020" names its own date
    return has_no_start or bool(_VAGUE.search(rest))


def counts_from_today(text: str) -> bool:
    return any(period.relative for period in _periods(text, _ONE_DAY))


def leaves_out_year(text: str) -> bool:
    """As "in March" does, which means another March each year."""
    return any(period.in_any_year for period in _periods(text, _ONE_DAY)) and not names_year(text)


def names_year(text: str) -> bool:
    return bool(re.search(r"(?<![\d.])(?:19|20)\d\d", text))


def _periods(text: str, today: date) -> list[Period]:
    return find_periods(text, today, _AnyFiscalYear(), despite=Doubt.ANY)

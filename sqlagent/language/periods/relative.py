"""Periods that count from today: "yesterday", "last month", "the past 30 days", "year to date"."""

import re
from collections.abc import Iterator
from datetime import date

from sqlagent.core.calendar import GRAINS, FiscalYear, Span, fiscal_span, fiscal_year_of, shift
from sqlagent.language.periods.counting import COUNT, NUMERAL, STEPS, number
from sqlagent.language.periods.period import Doubt, Period, form

_GRAIN = "|".join(GRAINS)
_GRAIN_NAMES = {
    **{grain: grain for grain in GRAINS},
    **{grain[0]: grain for grain in GRAINS},
    **{"天": "day", "日": "day", "周": "week", "星期": "week", "月": "month", "季度": "quarter", "年": "year"},
}
_COUNTED = rf"(?: (?P<count>{COUNT}))? (?P<grain>{_GRAIN})s?"

_NEAR_TODAY = (
    (form("(?P<step>today|yesterday)"), Doubt.NONE),
    (form("(?P<step>tomorrow)"), Doubt.CONTEXT),
    (form(rf"(?P<step>this|last|previous|past){_COUNTED}(?P<of> (?:of|in) \d{{4}})?"), Doubt.NONE),
    (form(rf"(?P<step>current|prior|next){_COUNTED}"), Doubt.CONTEXT),
    (form("(?P<step>[今昨])天"), Doubt.CHINESE),
    (form("(?P<step>明)天"), Doubt.CHINESE | Doubt.CONTEXT),
    (form("(?P<step>[本这上])个?(?P<grain>周|星期|月|季度)"), Doubt.CHINESE),
    (form("(?P<step>下)个?(?P<grain>周|星期|月|季度)"), Doubt.CHINESE | Doubt.CONTEXT),
    (
        form(rf"(?:最?近|过去) ?(?P<count>\d{{1,9}}|两|{NUMERAL}) ?个?(?P<grain>天|日|周|星期|月|季度|年)"),
        Doubt.CHINESE,
    ),
)
_TO_DATE = (
    (form("(?:this )?(?P<grain>week|month|quarter|year)[ -]to[ -]date"), Doubt.CONTEXT),
    (form("(?P<grain>[wmqy])td"), Doubt.CONTEXT),
    (form("[本今]?(?P<grain>周|月|季度|年)初?(?:至今|以来)"), Doubt.CHINESE | Doubt.CONTEXT),
)
_FISCAL_TO_DATE = form("(?:this )?(?:fiscal|financial) year[ -]to[ -]date|fytd")


def relative_periods(text: str, today: date, fiscal: FiscalYear | None) -> Iterator[Period]:
    for pattern, doubts in _NEAR_TODAY:
        for found in pattern.finditer(text):
            yield _period(found, _near_today(found.groupdict(), today), doubts)
    for pattern, doubts in _TO_DATE:
        for found in pattern.finditer(text):
            whole = Span.around(today, _GRAIN_NAMES[found["grain"].lower()])
            yield _period(found, Span(whole.first, today), doubts)
    for found in _FISCAL_TO_DATE.finditer(text):
        span = Span(fiscal_span(fiscal, fiscal_year_of(fiscal, today)).first, today) if fiscal else None
        yield _period(found, span, Doubt.FISCAL | Doubt.CONTEXT)


def _period(found: re.Match[str], span: Span | None, doubts: Doubt) -> Period:
    return Period(found.start(), found.end(), found[0], span, doubts, relative=True)


def _near_today(said: dict[str, str], today: date) -> Span | None:
    """ "Last month" is a month of the calendar. "The past month" and "the last 3 months" end today."""
    if said.get("of"):  # "the last week of 2024" is not counted from today
        return None
    word = said.get("step", "past").lower()
    if "grain" not in said:
        return Span.around(shift(today, STEPS[word], "day"), "day")
    grain = _GRAIN_NAMES[said["grain"].lower()]
    is_rolling = said.get("count") or word == "past" or (grain == "day" and word in ("last", "previous"))
    if not is_rolling:
        return Span.around(shift(today, STEPS[word], grain), grain)
    try:
        count = number(said.get("count") or "1")
        if word == "next":
            return Span(today, shift(today, count, grain))
        return Span(shift(today, -count, grain), today)
    except (ValueError, OverflowError):  # beyond the calendar
        return None

"""A question about how a figure changed between two periods."""

import re
from dataclasses import dataclass
from datetime import date

from sqlagent.language.cues import cues
from sqlagent.language.periods import Doubt, Period, find_periods, joined

_CHANGED = re.compile(
    r"\b(?:(?:by )?what percent\w*|percent\w*|gr[eo]w\w*|(?:in|de)crease[ds]?|changed?|r[io]se|f[ae]ll|drop\w*"
    r"|difference"
    r"|compar\w+|vs\.?|versus|(?:more|fewer|less|higher|lower)(?! than (?!in |last |(?:19|20)\d\d\b))(?=.* than ))"
    r"(?: (?:in|of|to|with))?(?!\w)",
    re.I,
)
# Rows that changed, and a rate of growth, are not one figure taken twice.
_OTHER = re.compile(r"^how many \w+ (?:have |had )?(?:changed|dropped|fell|rose|grew|\w+creased)|average annual", re.I)
_CONNECTOR = re.compile(r"(?:\b(?:from|to|between|and|in|than|over|on|with|against|for) )*$", re.I)

Days = tuple[date, date]


@dataclass(frozen=True)
class Change:
    question: str  # about the later period alone
    earlier: Days
    later: Days


def change_in(question: str) -> Change | None:
    named = _compared(question)
    spans = sorted(period.span for period in named if period.span)
    if len(named) != 2 or len(spans) != 2 or not _CHANGED.search(question) or _OTHER.search(question):
        return None
    rest = question
    for period in reversed(named):
        rest = _CONNECTOR.sub("", rest[: period.start]) + rest[period.end :]
    rest = " ".join(
        re.sub(r"\bthan\b|[?.]\s*$", "", _CHANGED.sub("", re.sub(r"(?i)^by |\b(more|fewer) ", "", rest))).split()
    )
    earlier, later = ((span.first, span.last) for span in spans)
    if (
        earlier[1] >= later[0]
        or cues(rest) & {"every_group", "extreme", "comparison"}
        or re.search(r"(?i)\b(which|who)\b", rest)
    ):
        return None
    return Change(f"{rest} between {later[0]} and {later[1]}?", earlier, later)


def _compared(question: str) -> list[Period]:
    """A bare year counts here. An ISO day counts only as an end of "between … and …"."""

    def are_ends(first: Period, gap: str, last: Period) -> bool:
        return first.is_iso_day and last.is_iso_day and gap == " and " and question.endswith("between ", 0, first.start)

    def is_hyphenated(period: Period) -> bool:  # "mid-2024", "2024-2025"
        return question.endswith("-", 0, period.start) or question.startswith("-", period.end)

    found = find_periods(question, date.today(), despite=Doubt.NUMBER | Doubt.FISCAL)
    whole = [period for period in joined(found, question, are_ends) if not period.is_iso_day]
    return [period for period in whole if not period.in_any_year and not is_hyphenated(period)]

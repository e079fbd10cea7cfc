"""The periods in running text."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import lru_cache

from sqlagent.core.calendar import FiscalYear, Span
from sqlagent.language.periods.dated import dated_periods
from sqlagent.language.periods.period import Doubt, Period
from sqlagent.language.periods.relative import relative_periods

_INSIDE_A_WORD = re.compile(r"(?<=[^\W\u3400-\u9fff])[^\W\u3400-\u9fff]")  # Chinese has no spaces to go by
_BESIDE_CHINESE = re.compile(r"[\u3400-\u9fff]")
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")


def find_periods(text: str, today: date, fiscal: FiscalYear | None = None, *, despite: Doubt) -> list[Period]:
    """In the text's order. Of two that claim the same words, the earlier wins, and then the longer."""
    text = text.translate(_WIDE_DIGITS)
    accepted = [
        each for each in _candidates(text, today, fiscal) if each.doubts in despite and _stands_apart(each, text)
    ]
    found: list[Period] = []
    for period in sorted(accepted, key=lambda each: (each.start, -each.end, each.span is None)):
        if not found or found[-1].end <= period.start:
            found.append(period)
    return found


@lru_cache(maxsize=64)  # several steps ask it of one question
def _candidates(text: str, today: date, fiscal: FiscalYear | None) -> tuple[Period, ...]:
    return (*dated_periods(text, today, fiscal), *relative_periods(text, today, fiscal))


def periods(question: str, today: date) -> list[Period]:
    """The periods of a question that can be nothing else.

    A defined fiscal year is in dates by now. With none defined, "fiscal 2025" is left as a number, which a column
    may hold, and "fiscal 2025 Q1" has no span.
    """
    found = find_periods(question, today, despite=Doubt.FISCAL)
    return [each for each in found if not (Doubt.FISCAL in each.doubts and each.said == each.year)]


def joined(found: list[Period], text: str, belong_together: Callable[[Period, str, Period], bool]) -> list[Period]:
    """With neighbours made one, where the caller says so of the two and the text between them."""
    kept = found[:1]
    for period in found[1:]:
        before = kept[-1]
        if belong_together(before, text[before.end : period.start], period):
            said = text[before.start : period.end]
            kept[-1] = replace(before, end=period.end, said=said, span=_covering(before.span, period.span))
        else:
            kept.append(period)
    return kept


def _covering(one: Span | None, other: Span | None) -> Span | None:
    return Span(min(one.first, other.first), max(one.last, other.last)) if one and other else None


def _stands_apart(period: Period, text: str) -> bool:
    if _INSIDE_A_WORD.match(text, period.start) or _INSIDE_A_WORD.match(text, period.end):
        return False
    # Chinese writes 年 after a year, so "超过2000元" holds none.
    with_neighbours = text[max(period.start - 1, 0) : period.end + 1]
    return not (period.said.isdigit() and _BESIDE_CHINESE.search(with_neighbours))

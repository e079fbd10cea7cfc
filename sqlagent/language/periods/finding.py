"""The periods in running text."""

import re
from datetime import date

from sqlagent.core.calendar import FiscalYear
from sqlagent.language.periods.dated import dated_periods
from sqlagent.language.periods.period import Doubt, Period
from sqlagent.language.periods.relative import relative_periods

_INSIDE_A_WORD = re.compile(r"(?<=[^\W\u3400-\u9fff])[^\W\u3400-\u9fff]")  # Chinese has no spaces to go by
_BESIDE_CHINESE = re.compile(r"[\u3400-\u9fff]")


def find_periods(text: str, today: date, fiscal: FiscalYear | None = None, *, despite: Doubt) -> list[Period]:
    """In the text's order. Of two that claim the same words, the earlier wins, and then the longer."""
    candidates = [*relative_periods(text, today, fiscal), *dated_periods(text, today, fiscal)]
    accepted = [each for each in candidates if each.doubts in despite and _stands_apart(each, text)]
    found: list[Period] = []
    for period in sorted(accepted, key=lambda each: (each.start, -each.end, each.span is None)):
        if not found or found[-1].end <= period.start:
            found.append(period)
    return found


def periods(question: str, today: date) -> list[Period]:
    """The periods of a question that can be nothing else. Fiscal ones are the glossary's to put into dates."""
    found = find_periods(question, today, despite=Doubt.FISCAL)
    return [each for each in found if Doubt.FISCAL not in each.doubts]


def _stands_apart(period: Period, text: str) -> bool:
    if _INSIDE_A_WORD.match(text, period.start) or _INSIDE_A_WORD.match(text, period.end):
        return False
    # Chinese writes 年 after a year, so "超过2000元" holds none.
    with_neighbours = text[max(period.start - 1, 0) : period.end + 1]
    return not (period.said.isdigit() and _BESIDE_CHINESE.search(with_neighbours))

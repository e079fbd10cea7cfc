"""What a text that is no period may have been meant to say."""

import re
from collections.abc import Iterator
from datetime import date
from difflib import get_close_matches

from sqlagent.core.calendar import GRAINS, MONTH_NAMES, MONTHS, days_in_month
from sqlagent.core.words import has_chinese
from sqlagent.language.periods.counting import ORDINALS
from sqlagent.language.periods.finding import find_periods
from sqlagent.language.periods.period import Doubt

_WORDS = [
    *MONTH_NAMES,
    *GRAINS,
    *(f"{grain}s" for grain in GRAINS),
    *ORDINALS,
    *("this", "last", "previous", "past", "next", "today", "yesterday", "half", "fiscal", "date"),
]
_SPELLINGS = {word.lower(): word for word in _WORDS}
_YEAR_FIRST = re.compile(r"(\d{4})[-/.]?(\d\d?)(?:[-/.]?(\d\d?))?")


def corrections(text: str, today: date, year: int) -> Iterator[str]:
    """Each keeps the corrections before it. The caller takes the first that is a period. `year` fills a gap."""
    for correct in (_respelt, _with_real_part, _as_iso, _with_real_day):
        text = correct(text)
        yield text
    text = _without_other_words(text, today)
    yield text
    yield f"{year}年{text}" if has_chinese(text) else f"{text} {year}"


def _respelt(text: str) -> str:
    def nearest(word: re.Match[str]) -> str:
        close = get_close_matches(word[0].lower(), _SPELLINGS, n=1, cutoff=0.7)
        return _SPELLINGS[close[0]] if close else word[0]

    return re.sub("[A-Za-z]{3,}", nearest, text)


def _with_real_part(text: str) -> str:
    text = re.sub("(?i)(?<![a-z])q[5-9]", "Q4", text)
    text = re.sub("(?i)(?<![a-z])h[3-9]", "H2", text)
    return re.sub("(?i)(?<![a-z])([qh])0", r"\g<1>1", text)


def _as_iso(text: str) -> str:
    """ "2025/3" gives "2025-03", and "2025-02-30" gives "2025-02-28"."""
    found = _YEAR_FIRST.fullmatch(text)
    if not found:
        return text
    year, month = int(found[1]), _within(int(found[2]), 12)
    if not found[3]:
        return f"{year}-{month:02}"
    return f"{year}-{month:02}-{_within(int(found[3]), days_in_month(year, month)):02}"


def _with_real_day(text: str) -> str:
    """ "31 June 2025" gives "30 June 2025"."""
    months = [number for number, name in enumerate(MONTHS, 1) if name[:3] in text]
    year = re.search(r"\d{4}", text)
    if not (months and year):
        return text
    days = days_in_month(int(year[0]), months[0])
    return re.sub(r"\b\d\d\b", lambda day: day[0] if int(day[0]) <= days else str(days), text)


def _without_other_words(text: str, today: date) -> str:
    """Numbers are not dropped: "2025" is no reading of "03/04/2025"."""
    found = find_periods(text, today, despite=Doubt.ANY)
    if len(found) != 1 or re.search(r"\d", text.replace(found[0].said, "")):
        return text
    return found[0].said


def _within(number: int, most: int) -> int:
    return min(max(number, 1), most)

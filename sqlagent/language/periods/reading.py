"""A text that is one period and nothing else, as a query, a filter or a parameter gives it."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from sqlagent.core.calendar import FiscalYear, Span
from sqlagent.core.errors import QueryError
from sqlagent.language.periods.finding import find_periods
from sqlagent.language.periods.period import Doubt, Period
from sqlagent.language.periods.suggestions import corrections

_FIRST_YEAR, _LAST_YEAR = 1000, 9998
_LONGEST = 120  # characters
_UP_TO = re.compile(r" ?\.\. ?| to | ?[–至到] ?", re.I)
_FORMS = 'Write a period such as "2025", "2025-Q1", "March 2025", "2025-03-31", "last 12 months" or "2024..2025".'

Ends = tuple[str | None, str | None]


@lru_cache(maxsize=1_024)
def read_period(given: str | Ends, today: date, fiscal: FiscalYear | None = None) -> Span:
    """One period, or the days from the start of one to the end of another. An end of None is open."""
    text = _tidy(given if isinstance(given, str) else "..".join(end or "" for end in dict.fromkeys(given)))
    reader = _Reader(text, today, fiscal)
    first, last = reader.ends() if isinstance(given, str) else given
    first_day = date.min if first is None else reader.span(_tidy(first)).first
    last_day = date.max if last is None else reader.span(_tidy(last)).last
    if first_day > last_day:
        raise _error(f'The period "{text}" ends before it starts. Did you mean "{last}..{first}"?')
    return Span(first_day, last_day)


@dataclass(frozen=True)
class _Reader:
    text: str  # all that was given
    today: date
    fiscal: FiscalYear | None

    def ends(self) -> Ends:
        """A single period is both of its own ends."""
        text = self.text
        if self._whole(text):
            return text, text
        signs = list(_UP_TO.finditer(text))
        # "Year to date" has a "to" of its own, so a sign that follows a whole period is tried first.
        signs.sort(key=lambda sign: not self._whole(text[: sign.start()]))
        for sign in signs:
            first, last = text[: sign.start()], text[sign.end() :]
            has_open_end = ".." in sign[0] and (first or last)
            if (first and last) or has_open_end:
                return first or None, last or None
        return text, text

    def span(self, end: str) -> Span:
        period = self._whole(end)
        if period and period.span and _is_in_range(period.span):
            return period.span
        quoted = f'"{end}"' if end == self.text else f'In "{self.text}", "{end}"'
        if period and Doubt.FISCAL in period.doubts and not self.fiscal:
            raise _error(f"{quoted} needs a fiscal year, and none is defined. Set `fiscal_year` in the knowledge base.")
        raise _error(f"{quoted} {_fault(period)}. {self._advice(end)}")

    def _whole(self, text: str) -> Period | None:
        text = re.sub(r"(?i)^the ", "", text)
        found = find_periods(text, self.today, self.fiscal, despite=Doubt.ANY)
        return found[0] if found and found[0].said == text else None

    def _advice(self, end: str) -> str:
        written = re.search(r"\d{4}", self.text)
        for corrected in corrections(end, self.today, int(written[0]) if written else self.today.year):
            near = self._whole(corrected)
            if near and near.span and _is_in_range(near.span):
                return f'Did you mean "{corrected}"?'
        return _FORMS


def _fault(period: Period | None) -> str:
    if period and period.in_any_year:
        return "names no year"
    if period and (period.span or period.said.isdigit()):
        return f"is outside the years {_FIRST_YEAR} to {_LAST_YEAR}"
    return "is not a period"


def _tidy(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    if len(text) > _LONGEST:
        raise _error(f'"{text[:40]}…" is too long to be a period. {_FORMS}')
    return text


def _is_in_range(span: Span) -> bool:
    return span.first.year >= _FIRST_YEAR and span.last.year <= _LAST_YEAR


def _error(message: str) -> QueryError:
    return QueryError(message, "bad_period")

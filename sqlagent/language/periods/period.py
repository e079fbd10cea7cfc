"""A period as a text names it."""

import re
from dataclasses import dataclass
from enum import Flag, auto

from sqlagent.core.calendar import Span


class Doubt(Flag):
    """Why some words may not be meant as a period. Each caller says which doubts it accepts."""

    NONE = 0
    NUMBER = auto()  # "2000" may be an amount
    NAME = auto()  # "Jan" may be a person, and "march" a verb
    PART = auto()  # "Q1" with no year may be a code
    FISCAL = auto()  # "fiscal year 2025" may be a column and its value
    CHINESE = auto()  # no spaces show where a word ends
    CONTEXT = auto()  # "the next month" may count from another date, and "YTD" may be a column
    ANY = NUMBER | NAME | PART | FISCAL | CHINESE | CONTEXT


@dataclass(frozen=True)
class Period:
    start: int  # where the text says it
    end: int
    said: str
    span: Span | None  # None where it names no one stretch of time: "March", "30 February 2025"
    doubts: Doubt = Doubt.NONE
    relative: bool = False  # counted from today
    in_any_year: Span | None = None  # where no year is named, its days in the year 2000
    year: str = ""  # the words that name its year: "2025", "FY25", "last year"

    @property
    def is_iso_day(self) -> bool:
        return self.doubts == Doubt.NUMBER and self.said.count("-") == 2


def form(pattern: str) -> re.Pattern[str]:
    """Case is ignored for ASCII alone, so that each word that matches can be looked up in lower case."""
    return re.compile(pattern, re.IGNORECASE | re.ASCII)

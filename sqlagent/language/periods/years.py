"""The ways to name a year: "2025", "last year", "FY25", "2025年"."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from sqlagent.core.calendar import FiscalYear, fiscal_year_of
from sqlagent.language.periods.counting import STEPS
from sqlagent.language.periods.period import Doubt, form

_NUMBER = r"(?<!\d)(?P<number>\d{4})(?!\d)"
_FISCAL = "(?:fiscal year|financial year|fiscal|fy)"
_CHINESE_FISCAL = "(?:财年|财政年度)"
_FORMS = (
    (form(rf"(?<![$€£¥])(?<!\d\.){_NUMBER}(?!\.\d)"), Doubt.NUMBER),
    (form(rf"(?<!by )(?<!per )(?<!each )(?:calendar year|calendar|year) {_NUMBER}(?!-\d)"), Doubt.NUMBER),
    (form("(?P<step>this|last|previous) year"), Doubt.NONE),
    (form("(?P<step>this|current|last|previous|prior|next) (?:calendar )?year"), Doubt.CONTEXT),
    (form(rf"{_FISCAL} ?'?(?P<number>\d{{4}}|\d\d)(?!\d)(?P<second>[/-]\d+)?"), Doubt.FISCAL),
    (form(rf"{_NUMBER} ?{_FISCAL}(?! ?'?\d)"), Doubt.FISCAL),
    (form(rf"(?P<step>this|current|last|previous) {_FISCAL}(?! ?'?\d| (?:year|quarter|month|half)\b)"), Doubt.FISCAL),
    (form(rf"(?P<step>prior|next) {_FISCAL}"), Doubt.FISCAL | Doubt.CONTEXT),
    (form(rf"{_NUMBER} ?年度?"), Doubt.CHINESE),
    (form("(?P<step>[今去])年"), Doubt.CHINESE),
    (form("(?P<step>[本前明])年度?"), Doubt.CHINESE | Doubt.CONTEXT),
    (form(rf"{_NUMBER} ?{_CHINESE_FISCAL}"), Doubt.CHINESE | Doubt.FISCAL),
    (form(rf"{_CHINESE_FISCAL} ?{_NUMBER}"), Doubt.CHINESE | Doubt.FISCAL),
    (form(rf"(?P<step>[本这上])一?个?{_CHINESE_FISCAL}"), Doubt.CHINESE | Doubt.FISCAL),
)


@dataclass(frozen=True)
class Year:
    start: int
    end: int
    said: str
    number: int | None  # None for "FY2024/25", which may be either
    doubts: Doubt
    relative: bool

    @property
    def is_usual(self) -> bool:
        """Other numbers of four digits are seldom years."""
        return self.number is None or 1900 <= self.number <= 2099


def years(text: str, today: date, fiscal: FiscalYear | None) -> Iterator[Year]:
    for pattern, doubts in _FORMS:
        this_year = fiscal_year_of(fiscal, today) if fiscal and Doubt.FISCAL in doubts else today.year
        for found in pattern.finditer(text):
            said = found.groupdict()
            yield Year(found.start(), found.end(), found[0], _number(said, this_year), doubts, "step" in said)


def _number(said: dict[str, str], this_year: int) -> int | None:
    if "step" in said:
        return this_year + STEPS[said["step"].lower()]
    if said.get("second"):
        return None
    century = 2000 if len(said["number"]) == 2 else 0
    return century + int(said["number"])

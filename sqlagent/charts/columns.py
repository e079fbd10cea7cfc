"""Which columns of a result name things and which measure them, and how each is shown."""

import math
import re
from functools import lru_cache
from typing import Any

import sqlglot
from sqlglot.errors import SqlglotError

from sqlagent.charts.timeline import is_year
from sqlagent.core.cells import is_number, to_text
from sqlagent.core.records import Outcome, Rows
from sqlagent.core.words import has_chinese, is_identifier, words
from sqlagent.sql.titles import in_words

_FORMATTED = re.compile(r"(-?)([$€£¥]?) ?(-?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?) ?([%€]?)")
_CALENDAR = {"quarter": 4, "month": 12, "week": 53, "day": 366, "weekday": 7, "dow": 7, "hour": 24}
_QUANTITIES = {"count", "sum", "total", "avg", "average", "mean", "per", "num", "n", "revenue", "sales", "amount"}
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "$": "$", "€": "€", "£": "£", "¥": "¥"}
_SYMBOLS |= {"CNY": "¥", "RMB": "¥", "JPY": "¥", "INR": "₹", "KRW": "₩"}


def cells(result: Rows, name: str) -> list[Any]:
    place = result.columns.index(name)
    return [row[place] for row in result.rows]


def number(value: Any) -> float | None:
    """The finite number that a cell holds, even as text such as `$1,200.50`."""
    if isinstance(value, str) and (found := _FORMATTED.fullmatch(value.strip())):
        value = float(found[3].replace(",", "")) * (-1 if found[1] else 1)
    return float(value) if is_number(value) and math.isfinite(value) else None


def is_numeric(values: list[Any]) -> bool:
    numbers = all(value is None or is_number(value) or number(value) is not None for value in values)
    return numbers and len(_signs(values)) <= 1 and any(number(value) is not None for value in values)


def label_columns(result: Rows) -> set[str]:
    """The columns whose numbers are names, such as ids, years and codes."""
    return {name for name in result.columns if _is_label(name, [v for v in cells(result, name) if v is not None])}


def _is_label(name: str, values: list[Any]) -> bool:
    said = set(words(name))
    whole = all(re.fullmatch(r"-?\d+(\.0)?", str(value)) for value in values)
    if not values or not whole or said & _QUANTITIES or {"number", "of"} <= said:
        return False
    if is_identifier(name):
        return True
    if all(is_year(str(value).removesuffix(".0")) for value in values):
        return bool(said & {"year", "yr", "y", "fy", "年", "年份"}) or all(isinstance(v, str) for v in values)
    if said & {"date", "month"} and all(re.fullmatch(r"(19|20)\d\d[01]\d(\d\d)?", str(value)) for value in values):
        return True
    return any(all(0 <= float(value) <= _CALENDAR[part] for value in values) for part in said & _CALENDAR.keys())


def _signs(values: list[Any]) -> set[str]:
    return {found[2] + found[4] for v in values if isinstance(v, str) and (found := _FORMATTED.fullmatch(v.strip()))}


def unit_of(outcome: Outcome, name: str) -> str:
    return "".join(_signs(cells(outcome.result, name))) or outcome.units.get(name, "")


def affixes(unit: str) -> tuple[str, str]:
    """What goes before and after a number in this unit."""
    if unit in _SYMBOLS:
        return _SYMBOLS[unit], ""
    return "", "%" if unit in ("%", "percent") else f" {unit}".rstrip()


def amount(value: Any, unit: str) -> str:
    if not is_number(value):
        return to_text(value)
    before, after = affixes(unit)
    return ("-" if value < 0 else "") + before + to_text(abs(value)) + after


def meaning(outcome: Outcome, name: str, value: Any) -> str:
    """A label as people know it: a code is shown by what it stands for."""
    if value is None:
        return in_language(outcome, "(no value)", "（无值）")
    known = {str(code): text for code, text in outcome.codes.get(name, {}).items()}
    return to_text(known.get(str(value), value), label=True).strip() or in_language(outcome, "(blank)", "（空白）")


def in_language(outcome: Outcome, english: str, chinese: str) -> str:
    return chinese if has_chinese(outcome.question) else english


def heading(name: str, outcome: Outcome | None = None) -> str:
    """`unit_price` gives "Unit price", and `SUM(t.Total)` gives "Total". The outcome may know a better name."""
    text = (outcome.titles.get(name) if outcome else "") or _computed(name)
    if not text:
        humps = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda hump: f" {hump[0].lower()}", name)
        text = " ".join(map(in_sentence, humps.split("_"))).strip()
    return to_text(text[:1].upper() + text[1:] or name)


def in_sentence(title: str) -> str:
    """In lower case, but for an abbreviation."""
    return title[0].lower() + title[1:] if title[1:2].islower() else title


@lru_cache(maxsize=256)
def _computed(name: str) -> str:
    """Most engines name a column by its SQL."""
    if name == "count_star()":
        return "count"
    try:
        return in_words(sqlglot.parse_one(name, read="sqlite")) if re.match(r"\w+\(", name) else ""
    except SqlglotError:
        return ""

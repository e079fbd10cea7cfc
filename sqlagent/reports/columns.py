"""Which columns of a result name things and which measure them, and how each is shown."""

import math
import re
from typing import Any

from sqlagent.core.cells import is_number, to_text
from sqlagent.core.records import Outcome, Rows
from sqlagent.core.words import has_chinese, words
from sqlagent.reports.periods import is_year

_FORMATTED = re.compile(r"(-?)([$€£¥]?) ?(-?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?) ?([%€]?)")
_IDENTIFIERS = {"id", "uid", "key", "code", "no", "number", "zip", "zipcode", "postcode", "phone", "sku", "rank"}
_CALENDAR = {"quarter": 4, "month": 12, "week": 53, "day": 366, "weekday": 7, "dow": 7, "hour": 24}
_QUANTITIES = {"count", "sum", "total", "avg", "average", "mean", "per", "num", "n", "revenue", "sales", "amount"}
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "$": "$", "€": "€", "£": "£", "¥": "¥"}
_CALLS = {"sum": "total", "avg": "average", "min": "lowest", "max": "highest", "count": "count of"}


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


def is_identifier(name: str) -> bool:
    said = words(name)
    return bool(said) and (said[-1] in _IDENTIFIERS or said[0] == "id" or name.endswith(("编号", "代码")))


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
        return "(no value)"
    known = {str(code): text for code, text in outcome.codes.get(name, {}).items()}
    return to_text(known.get(str(value), value), label=True).strip() or "(blank)"


def in_language(outcome: Outcome, english: str, chinese: str) -> str:
    return chinese if has_chinese(outcome.question) else english


def heading(name: str, outcome: Outcome | None = None) -> str:
    """`unit_price` gives "Unit price", and `SUM(t.Total)` gives "Total"."""
    if name.upper() == "COUNT(*)":
        return "Count"
    if (call := re.fullmatch(r"(\w+)\((?:\w+\.)?(\w+)\)", name)) and call[1].lower() in _CALLS:
        name = " ".join(dict.fromkeys([_CALLS[call[1].lower()], *words(call[2])]))
    text = " ".join(re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda hump: f" {hump[0].lower()}", name).split("_")).strip()
    return to_text(text[:1].upper() + text[1:] or name)

"""Put values into SQL as literals. The rest of the text stays exactly as it was written."""

import re
import uuid
from collections.abc import Callable, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from sqlglot import exp

from sqlagent.core.cells import is_number
from sqlagent.core.errors import QueryError
from sqlagent.sql.guard import guard

_QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/"""
_SLOT = re.compile(rf"""{_QUOTED}|(?<![\w:'"])(?P<slot>:(?:row\.)?[^\W\d]\w*)""", re.S)


def slots(sql: str) -> list[str]:
    """The names written as `:name` or `:row.name`, outside quotes and comments."""
    return list(dict.fromkeys(found["slot"][1:] for found in _SLOT.finditer(sql) if found["slot"]))


def check_slots(sql: str, dialect: str) -> None:
    """Raise unless the text only reads, and its syntax tree has a whole literal at each slot."""
    marks: dict[str, str] = {}

    def mark(name: str) -> str:
        marks[key := uuid.uuid4().hex] = name
        return f"'{key}'"

    tree = guard(_fill(sql, mark), dialect)
    for node in tree.find_all(exp.Literal):
        if not isinstance(node.parent, exp.Table):
            marks.pop(node.name, None)
    if marks:
        raise QueryError(f":{next(iter(marks.values()))} stands where no value can. A parameter is never a name.")


def bind(sql: str, values: Mapping[str, Any], dialect: str) -> str:
    if not slots(sql):
        return sql
    check_slots(sql, dialect)
    return _fill(sql, lambda name: _literal(values[name], dialect).sql(dialect))


def as_slots(sql: str, names: Mapping[str, str]) -> str:
    """Turn each text literal that is a key of `names` into the slot of that name."""
    return _SLOT.sub(lambda found: f":{names[found[0][1:-1]]}" if found[0][1:-1] in names else found[0], sql)


def _fill(sql: str, text_for: Callable[[str], str]) -> str:
    return _SLOT.sub(lambda found: text_for(found["slot"][1:]) if found["slot"] else found[0], sql)


def _literal(value: Any, dialect: str) -> exp.Expr:
    if isinstance(value, date):
        text = exp.Literal.string(str(value))
        kind = "DATE" if not isinstance(value, datetime) else "TIMESTAMPTZ" if value.tzinfo else "DATETIME"
        return text if dialect == "sqlite" else exp.cast(text, kind)
    if is_number(value) and (number := Decimal(str(value))).is_finite():
        digits = exp.Literal.number(f"{number.copy_abs():f}")
        return exp.paren(exp.Neg(this=digits)) if number < 0 else digits  # after a minus, -1 would start a comment
    if value is None or isinstance(value, bool | str):
        return exp.convert(value)
    if isinstance(value, uuid.UUID):
        return exp.Literal.string(str(value))
    raise QueryError(f"This {type(value).__name__} cannot stand in SQL. Use text, a finite number or a date.")

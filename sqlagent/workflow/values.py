"""What passes between steps, and how a step's text refers to it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, get_origin

from sqlagent.core.cells import to_text
from sqlagent.core.errors import QueryError
from sqlagent.linking.linker import Links
from sqlagent.results.answer import Answer
from sqlagent.results.report import Report

# All that a value may be, such as "answer" or "list of answer". Empty where nothing is known.
Kinds = frozenset[str]
NOTHING, ANSWER = frozenset({"nothing"}), frozenset({"answer"})
ANY_LIST = frozenset({"list of anything"})  # a bare "list" is one whose items are not yet known
_KINDS = {type(None): "nothing", Answer: "answer", Links: "links", Report: "report", str: "text", dict: "row"}
_FIELD = re.compile(r"\{((?:row\.)?[^\W\d]\w*)\}")


@dataclass(frozen=True)
class Linked(Links):
    question: str


def kinds_named(annotation: Any) -> Kinds:
    """What a Python type stands for."""
    kind = get_origin(annotation) or annotation
    if kind is list:
        return frozenset({"list"})
    if kind in (int, float):
        return frozenset({"number"})
    return frozenset(name for known, name in _KINDS.items() if isinstance(kind, type) and issubclass(kind, known))


def kinds_of(value: Any) -> Kinds:
    if isinstance(value, list):
        return listed(*map(kinds_of, value))
    return kinds_named(type(value)) or frozenset({type(value).__name__})


def listed(*parts: Kinds) -> Kinds:
    """Lists never nest: one inside another is spliced in."""
    return frozenset(k if k.startswith("list") else f"list of {k}" for part in parts for k in part) or kinds_named(list)


def item_kinds(given: Kinds) -> Kinds:
    return frozenset("row" if kind == "answer" else kind.removeprefix("list of ") for kind in given - {"list"})


def in_words(kinds: Collection[str]) -> str:
    return " or ".join(sorted(kind for kind in kinds if kind != "list") or ["list"])


def items_of(value: Answer | list[Any]) -> list[Any]:
    """A list's items, or an answer's rows as dictionaries."""
    if isinstance(value, list):
        return value
    if value.truncated:
        raise QueryError(f"Its input was cut off at {len(value.rows):,} rows. Narrow the query, or raise max_rows.")
    return [dict(zip(value.columns, row, strict=True)) for row in value.rows]


def cell(value: Any, column: str) -> Any:
    """From a row, or from an answer that has exactly one."""
    if isinstance(value, Answer):
        rows = items_of(value)
        if len(rows) != 1:
            raise QueryError(f"'{column}' needs an input of one row, and this has {len(rows):,}. Use map for many.")
        value = rows[0]
    if not isinstance(value, dict):
        raise QueryError(f"'{column}' needs a row or an answer, and its input gives {in_words(kinds_of(value))}.")
    found = [name for name in value if str(name).casefold() == column.casefold()]
    if column not in value and len(found) != 1:
        raise QueryError(f"Its input has no column '{column}'. Use one of: {', '.join(map(str, value))}.")
    return value[column if column in value else found[0]]


def fields(text: str) -> list[str]:
    """The names written as `{name}` or `{row.name}`."""
    return _FIELD.findall(text)


def look_up(names: Collection[str], value: Any, parameters: Mapping[str, Any]) -> dict[str, Any]:
    return {name: cell(value, name[4:]) if name.startswith("row.") else parameters[name] for name in names}


def fill(text: str, values: Mapping[str, Any]) -> str:
    return _FIELD.sub(lambda found: to_text(values[found[1]], label=True), text)


def filled(text: str, value: Any, parameters: Mapping[str, Any]) -> str:
    return fill(text, look_up(fields(text), value, parameters))

"""Which of many values a column holds, asked of all of them at once."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

from sqlagent.core.words import fold
from sqlagent.sql.checks.probes import as_text, name, profile, stored
from sqlagent.sql.query import Field, Query
from sqlagent.sql.quoting import literal

_SPELLINGS = 20  # read for each text


class Wanted:
    """The texts that a query looks for in one column. Each probe is sent when it is first needed, and serves all."""

    def __init__(self, query: Query, field: Field) -> None:
        self._query, self._field = query, field
        self._missed: dict[str, set[str]] = {}
        self.texts: list[str] = []

    @cached_property
    def absent(self) -> frozenset[str]:
        seen = profile(self._query, self._field).common
        return absent_values(self._query, self._field, [text for text in self.texts if text not in seen])

    def other_spellings(self, text: str, listed: str) -> list[str]:
        """The stored values that differ from a text only in case or outer spaces, and that `IN (listed)` misses."""
        others = [value for value in self._spellings.get(_form(text), []) if value != text]
        if not others:
            return []
        if listed not in self._missed:
            # Only the engine knows whether its own comparison minds the difference.
            unlisted = f"{name(self._query, self._field)} NOT IN ({listed})"
            self._missed[listed] = set(self._alike(unlisted))
        return [value for value in others if value in self._missed[listed]]

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        by_form = defaultdict(list)
        for value in self._alike():
            by_form[_form(value)].append(value)
        return by_form

    def _alike(self, *conditions: str) -> list[str]:
        query, texts = self._query, dict.fromkeys(text.strip(" ") for text in self.texts)
        trimmed = f"TRIM({as_text(query, name(query, self._field))})"
        codes = [literal(text, query.dialect) for text in texts if _is_code(text)]
        words = [f"LOWER({literal(text, query.dialect)})" for text in texts if not _is_code(text)]
        tests = [f"{trimmed} IN ({', '.join(codes)})"] if codes else []
        if words:
            tests.append(f"LOWER({trimmed}) IN ({', '.join(words)})")
        condition = " AND ".join((f"({' OR '.join(tests)})", *conditions))
        return [str(value) for value in stored(query, self._field, condition, _SPELLINGS * len(texts)) or []]


def absent_values(query: Query, field: Field, values: Collection[Any]) -> frozenset[Any]:
    """The values that the engine's own comparison, with its collation and padding, is sure to find in no row."""
    left = list(dict.fromkeys(values))
    found = _equal_to_any(query, field, left) if left else None
    if found is None:
        return frozenset()
    exact = set(map(str, found))
    unexplained = exact.difference(map(str, left))
    left = [value for value in left if str(value) not in exact]
    if not unexplained and _folded(left).isdisjoint(_folded(found)):
        return frozenset(left)
    # 'oslo' may have found 'Oslo', or another of the values may have. Asking for the rest alone tells.
    found = _equal_to_any(query, field, left) if left and len(left) < len(values) else found
    if found is None:
        return frozenset()
    matched = _folded(found)
    if not matched <= _folded(left):  # the engine equates values in a way that is not known here
        return frozenset()
    return frozenset(value for value in left if fold(str(value)) not in matched)


def matching(query: Query, field: Field, test: str, limit: int = 1) -> list[Any] | None:
    """The stored values that pass a test with text in it, such as `LIKE 'a%'`."""
    column = name(query, field)
    if query.dialect == "mysql" and field.column.is_numeric:
        column = f"CAST({column} AS CHAR)"  # or any word would equal 0
    found = stored(query, field, f"{column} {test}", limit, whole=True)
    if found is None and as_text(query, column) != column:  # an enum refuses a value that it lacks
        found = stored(query, field, f"{as_text(query, column)} {test}", limit, whole=True)
    return found


def _equal_to_any(query: Query, field: Field, values: Sequence[Any]) -> list[Any] | None:
    test = f"IN ({', '.join(literal(value, query.dialect) for value in values)})"
    if any(isinstance(value, str) for value in values):
        return matching(query, field, test, len(values))
    return stored(query, field, f"{name(query, field)} {test}", len(values), whole=True)


def _folded(values: Collection[Any]) -> set[str]:
    return {fold(str(value)) for value in values}


def _is_code(text: str) -> bool:
    """In a short code, case can carry meaning."""
    return len(text) <= 2 or any(map(str.isdigit, text))


def _form(text: str) -> str:
    trimmed = text.strip(" ")
    return trimmed if _is_code(trimmed) else trimmed.lower()

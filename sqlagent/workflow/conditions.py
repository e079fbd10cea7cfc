"""The tests of filter and branch. As data, one compares a column, or else the number of rows, with a value."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from sqlagent.core.cells import is_number
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.results.answer import Answer
from sqlagent.workflow.parameters import as_number
from sqlagent.workflow.values import cell, fields, filled, items_of

TESTS = {
    "equals": operator.eq,
    "differs_from": operator.ne,
    "above": operator.gt,
    "below": operator.lt,
    "at_least": operator.ge,
    "at_most": operator.le,
}


@dataclass(frozen=True)
class Comparison:
    column: str
    test: str
    against: str

    def names(self) -> list[str]:
        return fields(self.against)

    def in_words(self, parameters: Mapping[str, Any]) -> str:
        shown = self.against if "{row." in self.against else filled(self.against, None, parameters)
        return f"{self.column} {self.test.replace('_', ' ')} {shown}"

    def holds(self, value: Any, parameters: Mapping[str, Any]) -> bool:
        if not self.column and not isinstance(value, Answer | list):
            raise QueryError("A condition on a row needs a column. Add one.")
        have = cell(value, self.column) if self.column else len(items_of(value))
        of_row = [cell(value, name[4:]) for name in self.names() if name.startswith("row.")]
        if have is None or None in of_row:  # as in SQL
            return False
        return bool(TESTS[self.test](*self._alike(have, filled(self.against, value, parameters))))

    def _alike(self, have: Any, text: str) -> tuple[Any, Any]:
        """The cell's type decides how the value is read."""
        try:
            if isinstance(have, bool):
                return have, bool(("false", "true").index(text.lower()))
            if is_number(have):
                return Decimal(str(have)), as_number(text)
            if isinstance(have, datetime):
                moment = datetime.fromisoformat(text)
                return have, moment.replace(tzinfo=moment.tzinfo or have.tzinfo)
            if isinstance(have, date):
                return have, date.fromisoformat(text)
        except ValueError:
            raise QueryError(
                f"'{text}' cannot be compared with the {type(have).__name__} in '{self.column}'."
            ) from None
        try:  # as text, 10 would be below 9; but the codes 01 and 1 differ
            return (str(have), text) if self.test in ("equals", "differs_from") else (as_number(have), as_number(text))
        except ValueError:
            return str(have), text


@dataclass(frozen=True)
class Predicate:
    call: Callable[[Any], object]

    def names(self) -> list[str]:
        return []

    def in_words(self, parameters: Mapping[str, Any]) -> str:
        return "a function"

    def holds(self, value: Any, parameters: Mapping[str, Any]) -> bool:
        return bool(self.call(value))


Condition = Comparison | Predicate


def condition_of(given: Callable[[Any], object] | Mapping[str, Any]) -> Condition:
    if callable(given):
        return Predicate(given)
    tests = [key for key in given if key != "column"] if isinstance(given, Mapping) else []
    if len(tests) != 1 or tests[0] not in TESTS:
        raise SetupError(f"A condition has a column and exactly one of: {', '.join(TESTS)}.")
    return Comparison(str(given.get("column", "")), tests[0], str(given[tests[0]]))

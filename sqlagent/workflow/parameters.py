"""A workflow's typed parameters: text, numbers, and dates that may be relative to today."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from sqlagent.core.calendar import GRAINS, shift
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.language.periods import read_period

TYPES = {
    "text": "some text",
    "number": "a number, such as 1200 or 0.5",
    "date": "a date, such as 2025-03-31, today - 7 days or start of last week",
}
_SHIFTED = re.compile(rf"(.+?) ?([+-]) ?(\d{{1,5}}) ?({'|'.join(GRAINS)})s?", re.I)
_START = re.compile("start of (.+)", re.I)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    default: str | None = None
    description: str = ""

    def read(self, given: Any, earlier: Mapping[str, Any]) -> Any:
        """A date may be counted from an earlier parameter."""
        try:
            if self.type == "number":
                number = as_number(given)
                return number if "." in f"{number:f}" else int(number)
            if self.type == "date":
                return _as_date(given, earlier)
            if isinstance(given, str):
                return given
        except (ValueError, OverflowError, QueryError):
            pass
        raise SetupError(f"The parameter '{self.name}' must be {TYPES[self.type]}, not {given!r}.")


def settle(declared: Sequence[Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """Each parameter's value. Raises for one that is unknown, missing or of the wrong type."""
    check_names([each.name for each in declared if each.default is None], [each.name for each in declared], given)
    values: dict[str, Any] = {}
    for each in declared:
        values[each.name] = each.read(given.get(each.name, each.default), values)
    return values


def check_names(required: Sequence[str], known: Sequence[str], given: Mapping[str, Any]) -> None:
    for name in given:
        if name not in known:
            raise SetupError(f"The workflow has no parameter '{name}'. It has: {', '.join(known) or 'none'}.")
    if missing := [name for name in required if name not in given]:
        raise SetupError(
            f"The workflow needs a value for: {', '.join(missing)}. "
            f"Pass {missing[0]}=... to run_workflow, or --set {missing[0]}=... to the command."
        )


def as_number(given: Any) -> Decimal:
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?", text := str(given).strip()):
        raise ValueError(given)
    return Decimal(text)


def _as_date(given: Any, earlier: Mapping[str, Any]) -> date:
    if isinstance(given, datetime) and given.time() == datetime.min.time():
        return given.date()
    text, today = " ".join(str(given).split()), date.today()
    if type(earlier.get(text)) is date:
        return earlier[text]
    if shifted := _SHIFTED.fullmatch(text):
        return shift(_as_date(shifted[1], earlier), int(shifted[2] + shifted[3]), shifted[4].lower())
    if start := _START.fullmatch(text):
        period = f"this {start[1]}" if start[1].lower() in GRAINS else start[1]
        return read_period((period, None), today).first
    with suppress(ValueError):
        return date.fromisoformat(text)  # of any year: 9999-12-31 often stands for no end
    span = read_period((text, text), today)
    if span.days > 1:
        raise ValueError(given)
    return span.first

"""Convert between the unit that people say and the one that a column holds."""

import re
from decimal import Decimal

from sqlagent.core.catalog import Column
from sqlagent.core.words import words

_FAMILIES: tuple[dict[str, int], ...] = (
    {"millisecond": 1, "ms": 1, "second": 1000, "sec": 1000, "minute": 60_000, "min": 60_000, "hour": 3_600_000},
    {"byte": 1, "kb": 10**3, "kilobyte": 10**3, "mb": 10**6, "megabyte": 10**6, "gb": 10**9, "gigabyte": 10**9},
    {"gram": 1, "kg": 1000, "kilogram": 1000, "tonne": 10**6},
    {"mm": 1, "cm": 10, "meter": 1000, "metre": 1000, "km": 10**6, "kilometer": 10**6, "kilometre": 10**6},
)


def unit_ratio(said: str, column: Column) -> Decimal | None:
    """How many of the column's units make one of the unit that `said` starts with; None if they do not compare."""
    first = next(iter(re.findall(r"[a-z]+", said.lower())), "")
    for family in _FAMILIES:
        # At the start of a name, `min` and `second` are seldom units.
        own = words(column.unit) or words(column.name)[-1:]
        sizes = [
            [family[form] for w in each for form in (w, w[:-1] * w.endswith("s")) if form in family]
            for each in ([first], own)
        ]
        if all(sizes):
            return Decimal(sizes[0][0]) / sizes[1][0]
    return None


def scale(said: str, column: Column) -> Decimal:
    """What a number must be multiplied by, given the words after it."""
    if column.in_cents:
        return Decimal(1 if re.match(r" ?cent", said) else 100)
    return unit_ratio(said, column) or Decimal(1)

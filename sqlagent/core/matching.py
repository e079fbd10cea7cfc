"""Whether one result holds another."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from sqlagent.core.cells import is_number

Table = Sequence[tuple[Any, ...]]


def matches(ours: Table, gold: Table, ordered: bool) -> bool:
    """Whether some of our columns, in any order, give exactly the gold rows."""
    if len(ours) != len(gold):
        return False
    arrange = list if ordered else Counter
    offered, wanted = set(_columns(ours)), _columns(gold)

    def extend(chosen: list[tuple[Any, ...]]) -> bool:
        if len(chosen) == len(wanted):
            return True
        target = arrange(zip(*wanted[: len(chosen) + 1], strict=True))
        fitting = (column for column in offered if arrange(zip(*chosen, column, strict=True)) == target)
        return any(extend([*chosen, column]) for column in fitting)

    return extend([])


def _columns(rows: Table) -> list[tuple[Any, ...]]:
    return [tuple(map(_comparable, column)) for column in zip(*rows, strict=True)]


def _comparable(value: Any) -> Any:
    if value is None or isinstance(value, int):  # a float would blur long ids
        return value
    if is_number(value) and math.isfinite(value):
        return round(float(value), 2 if abs(value) >= 1 else 4)
    return str(value)

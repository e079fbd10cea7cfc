"""Whether two forms of a query give the same rows, and how long each takes."""

import sys
import time
from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import median
from typing import Any

from sqlagent.core.records import Rows
from sqlagent.sql.data import Data

_MARGIN, _LEAST_GAIN = 1.3, 0.003  # a ratio and seconds; anything less may be noise
_FEWEST_ROUNDS, _MOST_ROUNDS, _ENOUGH_SECONDS = 3, 7, 3.0
_NO_CAP = min(sys.maxsize, 2**31 - 2)  # the limit on a result's bytes still holds


def whole_result(sql: str, data: Data) -> Rows:
    return data.execute(sql, _NO_CAP)


def difference(original: Rows, other: Rows, ordered: bool) -> str:
    """How a result departs from the original, or nothing."""
    if len(original.columns) != len(other.columns):
        return "it gives other columns"
    if original.rows == other.rows:
        return ""
    ours, theirs = ([tuple(map(_comparable, row)) for row in each.rows] for each in (original, other))
    if Counter(ours) != Counter(theirs):
        return "it changes the rows"
    return "it changes the order of the rows" if ordered and ours != theirs else ""


def timings(forms: Sequence[str], data: Data) -> list[list[float]]:
    """Seconds for each run of each form. All have run before, and they take turns, so none has a warmer cache."""
    times: list[list[float]] = [[] for _ in forms]
    for done in range(_MOST_ROUNDS):
        if done >= _FEWEST_ROUNDS and sum(map(sum, times)) > _ENOUGH_SECONDS:
            break
        for sql, taken in zip(forms, times, strict=True):
            started = time.perf_counter()
            whole_result(sql, data)
            taken.append(time.perf_counter() - started)
    return times


def is_faster(rewrite: Sequence[float], original: Sequence[float]) -> bool:
    """The rewrite's usual run must clearly beat the original's best."""
    return min(original) > max(median(rewrite) * _MARGIN, median(rewrite) + _LEAST_GAIN)


def _comparable(cell: Any) -> Hashable:
    if isinstance(cell, float):  # a sum's last digits depend on the order of adding
        return "nan" if cell != cell else cell if abs(cell) >= 1e11 else float(f"{cell:.13g}")
    return repr(cell) if isinstance(cell, list | dict | tuple | set | bytearray) else cell

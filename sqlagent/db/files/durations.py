"""Lengths of time, such as `37:30`. They become hours, since DuckDB cannot add up intervals."""

import re

from sqlagent.db.files.sheet import NATIVE

_DURATION = re.compile(rf"{NATIVE}?-?9{{1,6}}:99(:99([.,]9+)?)?")


def is_duration(shape: str) -> bool:
    return _DURATION.fullmatch(shape) is not None


def hours_sql(column: str) -> str:
    """SQL for the column in hours, which is NULL where minutes or seconds reach 60."""
    text = f"replace(ltrim({column}, '{NATIVE}'), ',', '.')"
    return f"epoch(TRY_CAST({text} AS INTERVAL)) / 3600"

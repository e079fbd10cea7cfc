"""Profile a table from its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlagent.core.catalog import Column, ColumnProfile, Storage, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.words import words
from sqlagent.db.sampling import as_text, first_rows
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import quote

SAMPLE_ROWS = 5_000
_SAMPLE_CELLS = 1_000_000
_COMMON_VALUES = 30
_BULKY_TYPE = re.compile(r"\w*(blob|binary)", re.I)
_TIME_WORDS = frozenset(("at", "date", "time", "timestamp", "ts", "epoch", "created", "updated", "modified", "on"))
_EPOCH_SECONDS = (3e8, 4.2e9)  # 1979 to 2103
_TEXT_FORMS: tuple[tuple[Storage, re.Pattern[str]], ...] = (
    ("date", re.compile(r"\d{4}-\d\d-\d\d")),
    ("timestamp", re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d.*)?")),
    ("numeric_text", re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")),
)


def profile_table(data: Data, table: Table) -> dict[str, ColumnProfile]:
    (rows, complete), dialect = sample_rows(data, table), data.catalog.dialect
    return {c.name: _profile(c, [row[i] for row in rows], complete, dialect) for i, c in enumerate(table.columns)}


def sample_rows(data: Data, table: Table) -> tuple[list[tuple[Any, ...]], bool]:
    """The first rows, and whether they are all."""
    dialect = data.catalog.dialect
    outputs = (f"{_sampled(column, dialect)} AS c{i}" for i, column in enumerate(table.columns))
    size = min(SAMPLE_ROWS, _SAMPLE_CELLS // len(table.columns))
    try:
        sample = data.execute(first_rows(table, outputs, size + 1, dialect), size)
    except QueryError:  # a slow or broken view has no profile; queries on it can still be tried
        return [], False
    return sample.rows, not sample.truncated


def _sampled(column: Column, dialect: str) -> str:
    """Whatever may be long is cut short by the engine."""
    if column.kind == "text" or column.type == "BLOB":
        bulky = True
    elif dialect in ("postgres", "duckdb"):  # any value can be cast to text
        bulky = column.kind == "other"
    else:
        bulky = dialect in ("mysql", "trino") and bool(_BULKY_TYPE.match(column.type))
    return f"SUBSTR({as_text(column, dialect)}, 1, 200)" if bulky else quote(column.name, dialect)


def _profile(column: Column, values: Sequence[Any], complete: bool, dialect: str) -> ColumnProfile:
    try:
        counts = Counter(values)
    except TypeError:  # arrays, maps and records
        counts = Counter(None if value is None else str(value) for value in values)
    nulls = counts.pop(None, 0)
    common = tuple(value for value, _ in counts.most_common(_COMMON_VALUES))
    storage: Storage | None = None
    if dialect == "sqlite" or column.kind not in ("date", "other"):  # in SQLite a declared type promises nothing
        storage = _storage(column, list(counts))
    elif column.kind == "date":
        timed = "time" in column.type.lower() or any(isinstance(value, datetime) for value in common)
        storage = "timestamp" if timed else "date"
    return ColumnProfile(len(values), complete, nulls, len(counts), common, storage)


def _storage(column: Column, values: list[Any]) -> Storage | None:
    values = [value for value in values if str(value).lower() not in ("", "null", "n/a")]
    if not values:
        return None
    if all(isinstance(value, str) for value in values):
        return next((storage for storage, form in _TEXT_FORMS if all(map(form.fullmatch, values))), None)
    timely = column.kind == "date" or _TIME_WORDS.intersection(words(column.name))
    if timely and all(isinstance(value, int | float) for value in values):
        low, high = _EPOCH_SECONDS
        if low < min(values) and max(values) < high:
            return "epoch_seconds"
        if low * 1000 < min(values) and max(values) < high * 1000:
            return "epoch_milliseconds"
    return None

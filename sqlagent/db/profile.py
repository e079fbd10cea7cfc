"""Profile a table from its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlagent.core.catalog import Column, ColumnProfile, Storage, Table
from sqlagent.core.cells import is_number
from sqlagent.core.errors import QueryError
from sqlagent.core.words import words
from sqlagent.db.sampling import as_text, first_rows, is_billed_whole
from sqlagent.sql.data import Data
from sqlagent.sql.moments import epoch_storage
from sqlagent.sql.quoting import quote

SAMPLE_ROWS = 5_000
_SAMPLE_CELLS = 1_000_000
_COMMON_VALUES = 30
_LONGEST = 200
_BULKY_TYPE = re.compile(r"\w*(blob|binary)", re.I)
_TIME_WORDS = frozenset(("at", "date", "time", "timestamp", "ts", "epoch", "created", "updated", "modified", "on"))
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
    dialect, is_billed = data.catalog.dialect, is_billed_whole(data.catalog, table)
    if is_billed and table.is_view:
        return [], False
    values = (quote(column.name, dialect) if is_billed else _sampled(column, dialect) for column in table.columns)
    outputs = (f"{value} AS c{i}" for i, value in enumerate(values))
    size = min(SAMPLE_ROWS, _SAMPLE_CELLS // len(table.columns))
    try:
        sample = data.execute(first_rows(table, outputs, size + 1, dialect), size)
    except QueryError:  # a slow or broken view has no profile; queries on it can still be tried
        return [], False
    rows = [tuple(map(_cut, row)) for row in sample.rows] if is_billed else sample.rows
    return rows, not sample.truncated


def _cut(value: Any) -> Any:
    return value[:_LONGEST] if isinstance(value, str | bytes) else value


def _sampled(column: Column, dialect: str) -> str:
    """Whatever may be long is cut short by the engine."""
    if column.kind == "text" or column.type == "BLOB":
        bulky = True
    elif dialect in ("postgres", "duckdb"):  # any value can be cast to text
        bulky = column.kind == "other"
    else:
        bulky = dialect in ("mysql", "trino") and bool(_BULKY_TYPE.match(column.type))
    cut = "substringUTF8" if dialect == "clickhouse" else "SUBSTR"  # there SUBSTR counts bytes
    return f"{cut}({as_text(column, dialect)}, 1, {_LONGEST})" if bulky else quote(column.name, dialect)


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
    return epoch_storage(values) if timely and all(map(is_number, values)) else None

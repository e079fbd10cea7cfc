"""Read the text values that a database holds, a little at a time, and keep them on disk."""

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from sqlagent.core.caches import cache_path, digest, read_cache, write_cache
from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.words import content_stems, stems
from sqlagent.db.database import Database
from sqlagent.db.sampling import WAREHOUSES, as_text, first_rows, is_billed_whole
from sqlagent.sql.quoting import quote

# The budget for a database,
_VALUES = 200_000
_VALUES_PER_COLUMN = 20_000
_ROWS_PER_COLUMN = 200_000
_SAMPLE_ROWS = 2_000
_LONGEST_VALUE = 80
# and for a question.
_TABLES = 100
_SECONDS = 2
_SECONDS_ON_A_SMALL_FILE = 10

_FORMAT = 2

Values = dict[str, list[str]]  # by column


class StoredValues:
    """The values of one state of a database. It reads only what the database's catalog shows."""

    def __init__(self, database: Database) -> None:
        self._database, self._stamp, self._dialect = database, database.stamp, database.catalog.dialect
        self._local = all(member.catalog.dialect in ("sqlite", "duckdb") for member in database.members.values())
        tables = [table for table in database.catalog.tables if not table.is_view]
        if not tables and self._dialect != "sqlite":  # an account may be given views alone
            tables = [table for table in database.catalog.tables if not is_billed_whole(database.catalog, table)]
        self._tables = [table for table in tables if self._columns(table)]
        self._wide = len(self._tables) > _TABLES
        self._path = cache_path("values", database.identity, database.hiding) if database.lasting else None
        self._read: dict[str, Values] = {}
        self._load()

    @property
    def outdated(self) -> bool:
        return self._stamp != self._database.stamp

    def columns(self) -> list[tuple[str, str, list[str]]]:
        """Table, column and values, in the catalog's order."""
        return [(t.name, column, values) for t in self._tables for column, values in self._read.get(t.name, {}).items()]

    def read_more(self, question: str) -> bool:
        """Spend one question's budget, first on the tables that it names. Says whether anything was read."""
        waiting = [table for table in self._tables if table.name not in self._read]
        room = _VALUES - sum(len(values) for table in self._read.values() for values in table.values())
        if not waiting or room <= 0:
            return False
        patient = self._local and not self._wide
        deadline = time.monotonic() + (_SECONDS_ON_A_SMALL_FILE if patient else _SECONDS)
        if not patient:
            terms = set(content_stems(question))
            waiting.sort(key=lambda table: -len(terms.intersection(stems(table.name))))
        for table in waiting[:_TABLES]:
            self._read[table.name] = self._values(table, room, deadline)
            room -= sum(map(len, self._read[table.name].values()))
            if time.monotonic() > deadline or room <= 0:
                break
        if self._path:
            write_cache(self._path, _FORMAT, digest(self._stamp), self._read)
        return True

    def _load(self) -> None:
        saved: Any = read_cache(self._path, _FORMAT, digest(self._stamp)) if self._path else None
        with suppress(AttributeError, TypeError):  # absent or damaged
            self._read = {name: {c: _wordy(v) for c, v in table.items()} for name, table in saved.items()}

    def _columns(self, table: Table) -> list[Column]:
        kinds = ("text", "other") if self._dialect == "sqlite" else ("text",)
        return [column for column in table.columns if column.kind in kinds]

    def _values(self, table: Table, room: int, deadline: float) -> Values:
        """One query samples a table. Only where that was not all of it is each column looked at further."""
        columns = self._columns(table)
        is_billed = is_billed_whole(self._database.catalog, table)
        texts = (quote(column.name, self._dialect) if is_billed else self._short(column) for column in columns)
        outputs = (f"{text} AS c{i}" for i, text in enumerate(texts))
        try:
            sample = self._database.execute(first_rows(table, outputs, _SAMPLE_ROWS + 1, self._dialect), _SAMPLE_ROWS)
            rows, whole = sample.rows, not sample.truncated
        except QueryError:  # perhaps through one column only
            rows, whole = [], False
        enough = whole or self._wide or self._database.catalog.engine_of(table) in ("trino", *WAREHOUSES)
        found = {}
        for i, column in enumerate(columns):
            values = _wordy(dict.fromkeys(row[i] for row in rows if isinstance(row[i], str)))[:room]
            if not enough and room > 0 and time.monotonic() < deadline:
                values = self._distinct(table, column, min(room, _VALUES_PER_COLUMN)) or values
            if values:
                found[column.name] = values
                room -= len(values)
        return found

    def _distinct(self, table: Table, column: Column, most: int) -> list[str]:
        rows = first_rows(table, [f"{self._short(column)} AS v"], _ROWS_PER_COLUMN, self._dialect)
        try:
            result = self._database.execute(f"SELECT DISTINCT v FROM ({rows}) t WHERE v IS NOT NULL", most)
        except QueryError:
            return []
        return _wordy(value for (value,) in result.rows)

    def _short(self, column: Column) -> str:
        text, length = as_text(column, self._dialect), "CHAR_LENGTH" if self._dialect == "mysql" else "LENGTH"
        return f"CASE WHEN {length}({text}) <= {_LONGEST_VALUE} THEN {text} END"


def _wordy(values: Iterable[object]) -> list[str]:
    texts = (value for value in values if isinstance(value, str) and len(value) <= _LONGEST_VALUE)
    return [text for text in texts if any(map(str.isalpha, text))]

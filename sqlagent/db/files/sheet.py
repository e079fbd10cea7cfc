"""Cells as text in a scratch table, where every format meets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from sqlagent.core.notes import TableNote
from sqlagent.core.records import Severity

NATIVE = "\x1f"  # starts a fraction that the file stores as a number, so that no locale applies to it
CELLS = "_scratch.cells"
_BATCH_CELLS = 1_000_000
_BATCH_ROWS = 122_880  # one of DuckDB's row groups


class Unreadable(Exception):
    """One file or sheet cannot be read. The message gives the cause and the cure."""


@dataclass
class Sheet:
    """One table on its way in. `CELLS` has its row numbers in `n` and its cells in `c0`, `c1` and so on."""

    db: DuckDBPyConnection
    date_order: str | None
    decimal: str | None
    separator: str | None = None
    width: int = 0
    lengths: Counter[int] = field(default_factory=Counter)  # how many rows have so many cells
    names: dict[str, str] = field(default_factory=dict)  # by scratch column
    notes: list[TableNote] = field(default_factory=list)

    def note(self, code: str, severity: Severity, text: str, *columns: str) -> None:
        """Name columns only through `columns`, with `{columns}` in the text, so that hidden ones can be left out."""
        self.notes.append(TableNote(f"file_{code}", severity, text, columns=columns))

    def all(self, sql: str) -> list[tuple[Any, ...]]:
        return self.db.execute(sql).fetchall()

    def count(self, condition: str) -> int:
        return int(self.all(f"SELECT count(*) FROM {CELLS} WHERE {condition}")[0][0])

    def any(self, condition: str) -> bool:
        return bool(self.all(f"SELECT 1 FROM {CELLS} WHERE {condition} LIMIT 1"))

    def delete(self, condition: str) -> int:
        return int(self.all(f"DELETE FROM {CELLS} WHERE {condition}")[0][0])

    def fill(self, rows: Iterable[Sequence[str | None]]) -> None:
        """Store the rows, trimmed, with NULL for an empty cell. Empty rows leave gaps in `n`."""
        self.db.execute(f"CREATE OR REPLACE TABLE {CELLS} (n BIGINT)")
        self.width, self.lengths = 0, Counter()
        cells: list[str | None] = []  # in one flat list, since many small ones keep the garbage collector busy
        lengths: list[int] = []
        for row in rows:
            cells += row
            lengths.append(len(row))
            if len(cells) >= _BATCH_CELLS or len(lengths) >= _BATCH_ROWS:
                self._append(cells, lengths)
                cells, lengths = [], []
        self._append(cells, lengths)

    def _append(self, cells: list[str | None], lengths: list[int]) -> None:
        first = self.lengths.total() + 1
        self.lengths.update(lengths)
        while self.width < max(self.lengths, default=0):
            self.db.execute(f"ALTER TABLE {CELLS} ADD COLUMN c{self.width} VARCHAR")
            self.width += 1
        if not cells:
            return
        numbers = pa.array(range(first, first + len(lengths)), pa.int64())
        batch = pa.ListArray.from_arrays(pa.array([0, *accumulate(lengths)], pa.int32()), pa.array(cells, pa.string()))
        self.db.register("_batch", pa.table({"n": numbers, "cells": batch}))
        columns = [f"c{i}" for i in range(self.width)]
        split = ", ".join(f"cells[{i + 1}] AS {column}" for i, column in enumerate(columns))
        trimmed = ", ".join(f"{_trimmed(column)} AS {column}" for column in columns)
        rows = f"SELECT n, {trimmed} FROM (SELECT n, {split} FROM _batch)"
        self.db.execute(
            f"INSERT INTO {CELLS} WITH r AS MATERIALIZED ({rows}) FROM r WHERE coalesce({', '.join(columns)}) NOTNULL"
        )
        self.db.unregister("_batch")


def _trimmed(cell: str) -> str:
    """Also unwraps `="007"` and `'007`, the ways to keep Excel from dropping zeros."""
    edge = r"[\s\p{Z}\x{feff}\x{200b}\x1a\x00]+"
    clean = f"regexp_replace(nfc_normalize(replace({cell}, chr(160), ' ')), '^{edge}|{edge}$', '', 'g')"
    clean = rf"""regexp_replace({clean}, '^="([^"]*)"$|^''(-?[0-9][0-9.,]*)$', '\1\2')"""
    plain = f"ascii({cell}) BETWEEN 40 AND 126 AND ascii({cell}) != 61 AND ascii({cell}[-1]) BETWEEN 33 AND 126"
    return f"CASE WHEN {plain} AND strlen({cell}) = length({cell}) THEN {cell} ELSE nullif({clean}, '') END"


def literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def one_of(expression: str, texts: Iterable[str]) -> str:
    listed = ", ".join(map(literal, sorted(texts)))
    return f"{expression} IN ({listed})" if listed else "false"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def shape_of(column: str) -> str:
    """SQL for a cell with every digit as 9. Millions of numbers or dates have only a few shapes."""
    for digit in "012345678":
        column = f"replace({column}, '{digit}', '9')"
    return column

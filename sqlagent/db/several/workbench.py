"""A DuckDB in memory for one query. It tells the types of the query's parts, and then joins their rows."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import duckdb
import pyarrow as pa
from sqlglot import exp

from sqlagent.core.catalog import MAIN, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Rows
from sqlagent.db.engines.adapter import Reader
from sqlagent.db.engines.duckdb import DuckDB
from sqlagent.db.fetch import fetch

Output = tuple[str, str]  # a column's name and its type

_SET_UP = """SET temp_directory = ''; SET memory_limit = '2GB'; SET python_enable_replacements = false;
SET autoinstall_known_extensions = false; SET autoload_known_extensions = false; SET enable_external_access = false"""
_NO_VALUE = ("", "null", "n/a")  # as SQLite may hold in a column of numbers or dates


class Workbench:
    def __init__(self) -> None:
        self._db = duckdb.connect()
        self._run(_SET_UP)
        self._stand_ins: list[str] = []

    def close(self) -> None:
        self._db.close()

    def stand_in(self, named: Iterable[tuple[str, Table]]) -> None:
        """Makes an empty table for each of these, in the schema that is given with it."""
        for given, table in named:
            schema = given or MAIN
            name = f"{quoted(schema)}.{quoted(table.bare_name)}"
            columns = ", ".join(f"{quoted(column.name)} {column.type}" for column in table.columns)
            self._run(f"CREATE SCHEMA IF NOT EXISTS {quoted(schema)}; CREATE TABLE IF NOT EXISTS {name} ({columns})")
            self._stand_ins.append(name)

    def drop_stand_ins(self) -> None:
        """So that a table which no part stands for is an error, and never an empty result."""
        for name in self._stand_ins:
            self._run(f"DROP TABLE IF EXISTS {name}")

    def outputs(self, sql: str) -> list[Output]:
        """Raises `QueryError` where DuckDB would reject the query."""
        try:
            relation = self._db.sql(sql)
        except duckdb.Error as error:
            raise _rejected(error) from None
        return list(zip(relation.columns, map(str, relation.types), strict=True))

    def load(self, name: str, outputs: Sequence[Output], rows: Sequence[tuple[Any, ...]], source: str) -> None:
        arrays = {column: _array([row[place] for row in rows], kind) for place, (column, kind) in enumerate(outputs)}
        self._take_zone(arrays.values())
        self._db.register("_arrived", pa.table(arrays))
        columns = ", ".join(_typed(quoted(column), kind, arrays[column]) for column, kind in outputs)
        try:
            self._db.execute(f"CREATE OR REPLACE TABLE {name} AS SELECT {columns} FROM _arrived")
        except duckdb.Error as error:
            cause = DuckDB("duckdb").message(error).partition(" when casting")[0]
            raise QueryError(f"A value in {source} does not fit its column's type. {cause}.", "bad_value") from None

    def values(self, part: str, column: str, most: int) -> list[Any]:
        sql = f"SELECT DISTINCT {column} FROM {part} WHERE {column} IS NOT NULL LIMIT {most}"
        return [value for (value,) in self._db.execute(sql).fetchall()]

    def execute(self, sql: str, max_rows: int, timeout: float) -> Rows:
        try:
            return fetch(Reader(self._db.execute, self._db, self._db.interrupt, deaf=True), sql, max_rows, timeout)
        except duckdb.Error as error:
            raise _rejected(error) from None

    def _take_zone(self, arrays: Iterable[pa.Array]) -> None:
        """A day must start where it does for the source, whichever side takes it from a moment."""
        for zone in {array.type.tz for array in arrays if pa.types.is_timestamp(array.type) and array.type.tz}:
            with suppress(duckdb.Error):  # a bare offset names no zone
                self._db.execute("SET TimeZone = ?", [zone])

    def _run(self, sql: str) -> None:
        try:
            self._db.execute(sql)
        except duckdb.Error as error:
            raise _rejected(error) from None


def _array(values: list[Any], kind: str) -> pa.Array:
    """Values of mixed or unusual types travel as text, which DuckDB then casts."""
    is_nested = kind in ("JSON", "VARCHAR") and any(isinstance(value, dict | list) for value in values)
    if not is_nested:
        with suppress(pa.ArrowException, OverflowError):
            array = pa.array(values)
            if not pa.types.is_decimal256(array.type):
                return array
    return pa.array(map(_as_text, values), pa.string())


def _as_text(value: object) -> str | None:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if value is None else str(value)


def _typed(column: str, kind: str, array: pa.Array) -> str:
    """A column in the type that was expected, unless the values that came would lose something in it."""
    expected = exp.DataType.build(kind, dialect="duckdb", udt=True)
    if pa.types.is_string(array.type) and not expected.is_type(*exp.DataType.TEXT_TYPES, "json", "enum"):
        filled = f"CASE WHEN LOWER({column}) NOT IN {_NO_VALUE} THEN {column} END"
        return f"CAST({filled} AS {_type_for_text(expected, array)}) AS {column}"
    is_decimal = pa.types.is_decimal(array.type)
    if is_decimal and array.type.scale == 0 and expected.is_type(*exp.DataType.INTEGER_TYPES):
        return f"CAST({column} AS HUGEINT) AS {column}"
    is_number = is_decimal or pa.types.is_floating(array.type) or pa.types.is_integer(array.type)
    is_no_flag = is_number and kind == "BOOLEAN" and not {0, 1, None}.issuperset(array.unique().to_pylist())
    if is_no_flag or (is_number and expected.is_type(*exp.DataType.NUMERIC_TYPES)):
        return column
    return f"CAST({column} AS {kind}) AS {column}"


def _type_for_text(expected: exp.DataType, texts: pa.Array) -> str:
    filled = [text for text in texts.unique().to_pylist() if text and text.lower() not in _NO_VALUE]
    if expected.is_type(*exp.DataType.NUMERIC_TYPES):
        return "HUGEINT" if all(text.lstrip("-").isdigit() for text in filled) else "DOUBLE"
    has_times = expected.is_type("date") and any(len(text) > len("2025-01-31") for text in filled)
    return "TIMESTAMP" if has_times else expected.sql("duckdb")


def quoted(name: str) -> str:
    return exp.to_identifier(name, quoted=True).sql("duckdb")


def _rejected(error: duckdb.Error) -> QueryError:
    message = " ".join(DuckDB("duckdb").message(error).split()).rstrip(".")
    return QueryError(f"The database rejected the query: {message}.")

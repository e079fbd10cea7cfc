"""Find the views that an engine lists and cannot run."""

import re
import time
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.notes import SkippedTable
from sqlagent.db.reflect.listing import fetch
from sqlagent.sql.quoting import quote, quote_table

_SECONDS = 5  # views that are not tried by then are kept
_PASSING = re.compile(r"\b(timeout|timed out|cancel\w+|interrupted|deadlock)\b", re.I)
_KNOW_LIMIT = ("duckdb", "postgres", "mysql", "trino")
_MYSQL_DENIALS = (1142, 1143, 1356, 1370)  # of a table, a column, what a view reads, a function


def without_broken_views(connection: Connection, catalog: Catalog) -> Catalog:
    deadline = time.monotonic() + _SECONDS
    notes = {}
    for table in catalog.tables:
        if table.is_view and time.monotonic() < deadline and (note := _tried(connection, table, catalog.dialect)):
            notes[table.name] = note
    tables = tuple(table for table in catalog.tables if table.name not in notes)
    return replace(catalog, tables=tables, skipped=(*catalog.skipped, *notes.values()))


def _tried(connection: Connection, view: Table, dialect: str) -> SkippedTable | None:
    """The view is planned, and no row of it is computed."""
    columns = ", ".join(quote(column.name, dialect) for column in view.columns)
    no_rows = "LIMIT 0" if dialect in _KNOW_LIMIT else "WHERE 1 = 0"
    try:
        fetch(connection, f"SELECT {columns} FROM {quote_table(view, dialect)} {no_rows}")
    except DBAPIError as error:
        if error.connection_invalidated:
            raise
        connection.rollback()
        cause = str(getattr(error.orig, "message", None) or (error.orig and error.orig.args[-1])).partition("\n")[0]
        return None if _PASSING.search(cause) else SkippedTable(view.name, cause, _is_denial(error.orig))
    return None


def _is_denial(error: Any) -> bool:
    postgres_state = getattr(getattr(error, "diag", None), "sqlstate", None)
    trino_name = getattr(error, "error_name", None)
    mysql_code = error.args[0] if error.args else None
    return postgres_state == "42501" or trino_name == "PERMISSION_DENIED" or mysql_code in _MYSQL_DENIALS

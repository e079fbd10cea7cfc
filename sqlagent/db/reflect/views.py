"""Find the views that an engine lists and cannot run."""

import re
import time
from dataclasses import replace

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.notes import SkippedTable
from sqlagent.db.reflect.listing import fetch
from sqlagent.sql.quoting import quote, quote_table

_SECONDS = 5  # views that are not tried by then are kept
_PASSING = re.compile(r"\b(timeout|timed out|cancel\w+|interrupted|deadlock)\b", re.I)
_KNOW_LIMIT = ("duckdb", "postgres", "mysql", "trino")


def without_broken_views(connection: Connection, catalog: Catalog) -> Catalog:
    deadline = time.monotonic() + _SECONDS
    notes = {}
    for table in catalog.tables:
        if table.is_view and time.monotonic() < deadline and (fault := _fault(connection, table, catalog.dialect)):
            notes[table.name] = SkippedTable(table.name, fault)
    tables = tuple(table for table in catalog.tables if table.name not in notes)
    return replace(catalog, tables=tables, skipped=(*catalog.skipped, *notes.values()))


def _fault(connection: Connection, view: Table, dialect: str) -> str | None:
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
        return None if _PASSING.search(cause) else cause
    return None

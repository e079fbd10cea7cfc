"""SQLite's schema, from its pragmas."""

import re
import warnings
from collections.abc import Callable
from functools import cache
from itertools import groupby
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, SAWarning

from sqlagent.core.catalog import Column, Kind
from sqlagent.db.reflect.listing import KeyRow, Listing, TableRow, fetch, type_and_kind
from sqlagent.db.reflect.statements import generated_columns, view_query

_TABLES = """SELECT name, type = 'view', sql, rootpage > 0 FROM sqlite_master
WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite~_%' ESCAPE '~' ORDER BY type, name"""
_FIELDS = 'c.name, c.type, c."notnull", c.pk, c.hidden'
_STORED = "m.type = 'table' AND m.rootpage > 0"
_COLUMNS = f"SELECT m.name, {_FIELDS} FROM sqlite_master m, pragma_table_xinfo(m.name) c WHERE {_STORED}"
_UNIQUE = f"""SELECT 'main', m.name, i.name, 'unique', c.name
FROM sqlite_master m, pragma_index_list(m.name) i, pragma_index_info(i.name) c
WHERE {_STORED} AND i."unique" AND NOT i.partial ORDER BY i.name, c.seqno"""
_FOREIGN = f"""SELECT 'main', m.name, k.id, 'foreign', k."from", 'main', k."table", k."to"
FROM sqlite_master m, pragma_foreign_key_list(m.name) k WHERE {_STORED} ORDER BY m.name, k.id, k.seq"""
_KEY_CLAUSE = re.compile(r'FOREIGN\s+KEY\s*\(\s*(.+?)\s*\)\s+REFERENCES\s+(".+?"|\w+)\s*\(([\w\s,]+|"[^)]+)\)', re.I)
_INTERNAL = 1  # a virtual table's hidden column; higher marks are generated columns


def signs(connection: Connection) -> object:
    """The schema's text. Its version number would be the same in many another file."""
    return fetch(connection, "SELECT CAST(group_concat(sql, ';') AS BLOB) FROM sqlite_master")


def listing(connection: Connection) -> Listing:
    found, typed = Listing("main"), _type_reader(connection)
    stored = {name: [row[1:] for row in rows] for name, rows in groupby(fetch(connection, _COLUMNS), lambda r: r[0])}
    creates = {}
    for name, is_view, create, is_stored in fetch(connection, _TABLES):
        creates[name] = create
        fields, fault = (stored[name], None) if is_stored else _compiled(connection, name)
        definition = view_query(create, "sqlite") if is_view else None
        found.tables.append(TableRow("main", name, is_view, definition=definition, fault=fault))
        generated = generated_columns(create, "sqlite") if any(field[4] > _INTERNAL for field in fields) else {}
        found.columns["main", name] = [
            Column(column, *typed(declared), not required, expression=generated.get(column, ""))
            for column, declared, required, _, hidden in fields
            if hidden != _INTERNAL
        ]
        primary = sorted((position, column) for column, _, _, position, _ in fields if position)
        found.keys += [KeyRow("main", name, 0, "primary", column) for _, column in primary]
    found.keys += [KeyRow(*row) for row in fetch(connection, _UNIQUE)]
    for name, parts in groupby((KeyRow(*row) for row in fetch(connection, _FOREIGN)), lambda part: part.table):
        found.keys += _as_written(list(parts), creates.get(name, ""))
    return found


def _compiled(connection: Connection, name: str) -> tuple[list[tuple[Any, ...]], str | None]:
    """A view or a virtual table is asked by itself, as a broken one would fail a query about all of them."""
    try:
        rows = connection.exec_driver_sql(f"SELECT {_FIELDS} FROM pragma_table_xinfo(?) c", (name,))
        return [tuple(row) for row in rows], None
    except DBAPIError as error:
        if not getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_ERROR"):
            raise  # a busy or damaged file is not this view's fault
        return [], str(error.orig)


def _type_reader(connection: Connection) -> Callable[[str], tuple[str, Kind]]:
    @cache
    def read(declared: str) -> tuple[str, Kind]:
        bare = re.sub("GENERATED|ALWAYS", "", declared.upper()).strip()
        with warnings.catch_warnings(action="ignore", category=SAWarning):  # such as INT(11)
            return type_and_kind(connection.dialect._resolve_type_affinity(bare))  # type: ignore[attr-defined]

    return read


def _as_written(parts: list[KeyRow], create: str) -> list[KeyRow]:
    """Keys with a clause of their own come first, in the order of the text. The pragma lists all keys backwards."""
    clauses = [[a or b for a, b in re.findall(r'"(.+?)"|(\w+)', " ".join(c))] for c in _KEY_CLAUSE.findall(create)]

    def position(key: list[KeyRow]) -> int:
        names = [*(part.column for part in key), key[0].target, *(part.target_column for part in key)]
        return clauses.index(names) if names in clauses else len(clauses)

    keys = [list(key) for _, key in groupby(parts, lambda part: part.key)]
    return [part for key in sorted(keys, key=position) for part in key]

"""Keep a database's catalog current, in memory and on disk."""

import hashlib
import time
import uuid
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Engine

from sqlagent.core.caches import cache_path, read_cache, write_cache
from sqlagent.core.catalog import Catalog, Column, Kind, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.core.notes import SkippedTable
from sqlagent.db.reflect import fingerprint, reflect

_FORMAT = 3
_QUICK_TO_ASK = ("sqlite", "duckdb", "postgres", "mysql")
_SLOW_CHECK_SECONDS = 0.5
_REST_SECONDS = 60  # where a check costs as much as a query: on other engines, and on a large MySQL schema
_checked: WeakKeyDictionary[Engine, tuple[str, float]] = WeakKeyDictionary()


def identity_of(text: str) -> str:
    """The name under which things are kept about a database. With no text, it is new each time."""
    return hashlib.sha256(ascii(text or uuid.uuid4()).encode()).hexdigest()[:24]


def current_catalog(connection: Connection, dialect: str, identity: str, known: Catalog | None) -> Catalog:
    """`known` itself while the schema is unchanged. Without an identity, nothing is kept on disk."""
    mark, due = _checked.get(connection.engine, ("", 0.0))
    if known and known.fingerprint == mark and time.monotonic() < due:
        return known
    # Taken first, so that a change made during reflection is noticed the next time.
    started = time.monotonic()
    mark = fingerprint(connection)
    if dialect not in _QUICK_TO_ASK or (dialect == "mysql" and time.monotonic() - started > _SLOW_CHECK_SECONDS):
        rest = _REST_SECONDS * max(1, (time.monotonic() - started) / 2)  # a large warehouse is slow to list
        _checked[connection.engine] = (mark, time.monotonic() + rest)
    if known and known.fingerprint == mark:
        return known
    path = cache_path("catalogs", identity)
    catalog = _unpack(read_cache(path, _FORMAT, mark)) if identity else None
    if catalog is None:
        catalog = reflect(connection, dialect)
        if identity:
            write_cache(path, _FORMAT, mark, _pack(catalog))
    return replace(catalog, fingerprint=mark)


def _pack(catalog: Catalog) -> dict[str, Any]:
    tables = [
        {
            "name": table.name,
            "columns": [(c.name, c.type, c.kind, c.nullable, c.description, c.expression) for c in table.columns],
            "primary_key": table.primary_key,
            "foreign_keys": [(key.columns, key.target, key.target_columns) for key in table.foreign_keys],
            "unique": table.unique,
            "is_view": table.is_view,
            "description": table.description,
            "schema": table.schema,
            "definition": table.definition,
            "estimated_rows": table.estimated_rows,
        }
        for table in catalog.tables
    ]
    named = {"dialect": catalog.dialect, "default_schema": catalog.default_schema, "database": catalog.database}
    skipped = [(each.name, each.cause, each.denied) for each in catalog.skipped]
    return {**named, "tables": tables, "skipped": skipped, "unqualified": catalog.unqualified}


def _unpack(saved: Any) -> Catalog | None:
    try:
        parts: dict[str, Any] = {
            "tables": tuple(map(_table, saved["tables"])),
            "skipped": tuple(SkippedTable(*fields) for fields in saved["skipped"]),
            "unqualified": tuple(saved["unqualified"]),
        }
        return Catalog(**saved | parts)
    except (KeyError, TypeError, ValueError):  # absent or damaged
        return None


def _table(saved: dict[str, Any]) -> Table:
    keys = saved["foreign_keys"]
    parts: dict[str, Any] = {
        "columns": tuple(_column(*fields) for fields in saved["columns"]),
        "primary_key": tuple(saved["primary_key"]),
        "foreign_keys": tuple(ForeignKey(saved["name"], tuple(own), to, tuple(theirs)) for own, to, theirs in keys),
        "unique": tuple(map(tuple, saved["unique"])),
    }
    return Table(**saved | parts)


def _column(name: str, declared: str, kind: Kind, nullable: bool, description: str, expression: str) -> Column:
    return Column(name, declared, kind, nullable, description, expression=expression)

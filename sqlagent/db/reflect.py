"""Read a database's tables and keys."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Inspector, inspect, types
from sqlalchemy.exc import DBAPIError, NoSuchTableError, SAWarning

from sqlagent.core.catalog import Catalog, Column, ForeignKey, Kind, Table
from sqlagent.core.state import digest

_KINDS: tuple[tuple[Any, Kind], ...] = (
    (types.Boolean, "boolean"),
    (types.Integer, "integer"),
    ((types.Numeric, types.Float), "number"),
    ((types.Date, types.DateTime), "date"),
    (types.String, "text"),
)


def fingerprint(connection: Connection, dialect: str) -> str:
    if dialect == "sqlite":
        return digest(connection.exec_driver_sql("SELECT group_concat(sql) FROM sqlite_master").scalar())
    return digest(inspect(connection).get_table_names())


def reflect(connection: Connection, dialect: str = "sqlite") -> Catalog:
    inspector = inspect(connection)
    views = inspector.get_view_names()
    tables, skipped = [], []
    with warnings.catch_warnings(action="ignore", category=SAWarning):  # odd types and keys are handled below
        for name in [*inspector.get_table_names(), *views]:
            try:
                tables.append(_table(inspector, name, name in views))
            except (DBAPIError, NoSuchTableError) as error:
                skipped.append(f"{name} cannot be read and was skipped: {getattr(error, 'orig', 'it has no columns')}.")
    declared = Catalog(dialect, tuple(tables))
    checked = (replace(table, foreign_keys=_sound_keys(table, declared)) for table in tables)
    return Catalog(dialect, tuple(checked), tuple(skipped))


def _table(inspector: Inspector, name: str, is_view: bool) -> Table:
    columns = tuple(_column(found) for found in inspector.get_columns(name))
    keys = tuple(
        ForeignKey(name, tuple(key["constrained_columns"]), key["referred_table"], tuple(key["referred_columns"]))
        for key in inspector.get_foreign_keys(name)
    )
    unique = tuple(
        tuple(filter(None, index["column_names"]))
        for index in inspector.get_indexes(name, include_auto_indexes=True)
        if index["unique"] and not index.get("dialect_options")  # a partial index promises nothing
    )
    primary_key = tuple(inspector.get_pk_constraint(name)["constrained_columns"])
    return Table(name, columns, primary_key, keys, unique, is_view)


def _column(found: Mapping[str, Any]) -> Column:
    kind: Kind = next((kind for family, kind in _KINDS if isinstance(found["type"], family)), "other")
    declared = "" if isinstance(found["type"], types.NullType) else str(found["type"])
    return Column(found["name"], declared, kind, found["nullable"])


def _sound_keys(table: Table, catalog: Catalog) -> tuple[ForeignKey, ...]:
    """SQLite accepts keys in any letter case, and keys to what does not exist."""
    keys = []
    for key in table.foreign_keys:
        if target := catalog.table(key.target):
            own = tuple(column.name for name in key.columns if (column := table.column(name)))
            theirs = tuple(c.name for name in key.target_columns or target.primary_key if (c := target.column(name)))
            if len(own) == len(theirs) == len(key.columns):
                keys.append(ForeignKey(table.name, own, target.name, theirs))
    return tuple(dict.fromkeys(keys))

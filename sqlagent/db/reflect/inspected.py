"""The default schema of any other engine, through SQLAlchemy's inspector."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, inspect
from sqlalchemy.engine.reflection import ObjectKind
from sqlalchemy.exc import SAWarning

from sqlagent.core.catalog import Column
from sqlagent.db.reflect.listing import KeyRow, Listing, TableRow, type_and_kind


def signs(connection: Connection) -> object:
    """Nothing cheaper is known to be right."""
    return listing(connection)


def listing(connection: Connection) -> Listing:
    inspector = inspect(connection)
    schema = inspector.default_schema_name or ""
    found = Listing(schema)
    comments, tables = _each(inspector.get_multi_table_comment), set(inspector.get_table_names())
    for name, columns in sorted(_each(inspector.get_multi_columns).items()):
        definition = None
        if name not in tables:
            with suppress(NotImplementedError):
                definition = inspector.get_view_definition(name)
        found.tables.append(TableRow(schema, name, name not in tables, comments.get(name, {}).get("text"), definition))
        found.columns[schema, name] = [_column(column) for column in columns]
    for name, key in _each(inspector.get_multi_pk_constraint).items():
        found.keys += [KeyRow(schema, name, 0, "primary", column) for column in key["constrained_columns"]]
    for name, keys in _each(inspector.get_multi_unique_constraints).items():
        found.keys += [KeyRow(schema, name, i, "unique", c) for i, key in enumerate(keys) for c in key["column_names"]]
    for name, keys in _each(inspector.get_multi_foreign_keys).items():
        for i, key in enumerate(keys):
            target = (key["referred_schema"] or schema, key["referred_table"])
            pairs = zip(key["constrained_columns"], key["referred_columns"], strict=False)
            found.keys += [KeyRow(schema, name, i, "foreign", own, *target, theirs) for own, theirs in pairs]
    return found


def _each(read: Callable[..., dict[Any, Any]]) -> dict[str, Any]:
    """By table, or nothing where the engine has no such thing."""
    with warnings.catch_warnings(action="ignore", category=SAWarning):
        for kind in (ObjectKind.ANY, ObjectKind.TABLE | ObjectKind.VIEW, ObjectKind.TABLE):
            with suppress(NotImplementedError):
                return {name: value for (_, name), value in read(kind=kind).items()}
    return {}


def _column(found: dict[str, Any]) -> Column:
    comment, expression = found.get("comment") or "", found.get("computed", {}).get("sqltext", "")
    return Column(found["name"], *type_and_kind(found["type"]), found["nullable"], comment, expression=expression)

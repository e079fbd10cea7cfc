"""The condition that a row points at no forbidden row. One whose key is NULL points at nothing, and meets it."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from sqlglot import exp

from sqlagent.core.catalog import Column
from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.core.joins import ForeignKey
from sqlagent.db.rules.layout import Held
from sqlagent.sql.quoting import literal

MOST_CARRIED_KEYS = 50_000
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def points_at_allowed(key: ForeignKey, child: Held, parent: Held, allowed: str, timeout: float, few_rows: bool) -> str:
    """`allowed` is the parent's condition. `few_rows` says that the query wants only a few of the child's."""
    if parent.connected is child.connected:
        test = _in_subquery(key, child, parent, allowed, few_rows)
    else:
        test = _among_values(key, child, _allowed_keys(key, parent, allowed, timeout))
    nulls = [f"{child.column(column.name)} IS NULL" for column in _columns(child, key.columns) if column.nullable]
    return f"({' OR '.join([*nulls, test])})"


def is_collated_key(key: ForeignKey, child: Held, parent: Held) -> bool:
    is_of_numbers = all(column.is_numeric for column in _columns(parent, key.target_columns))
    return (child.is_collated or parent.is_collated) and not is_of_numbers


def _columns(held: Held, names: Sequence[str]) -> list[Column]:
    return [column for name in names if (column := held.table.column(name))]


def _in_subquery(key: ForeignKey, child: Held, parent: Held, allowed: str, few_rows: bool) -> str:
    pairs = list(zip(_columns(child, key.columns), _columns(parent, key.target_columns), strict=True))
    own = [_comparable(child, column, other) for column, other in pairs]
    # IN would compare as the child's column does, and a key compares as the parent's does.
    is_collated = is_collated_key(key, child, parent)
    outputs = ", ".join(f"{_comparable(parent, column, other)} AS k{n}" for n, (other, column) in enumerate(pairs))
    keys = f"SELECT {outputs} FROM {parent.source} WHERE {allowed}"
    # Under OR, PostgreSQL runs a large IN once for each row, and SQLite lists all of one even for a single row.
    is_indexed = key.target_columns in (parent.table.primary_key, *parent.table.unique)
    prefers_look_up = child.dialect == "postgres" or (child.dialect == "sqlite" and is_indexed and few_rows)
    if len(pairs) == 1 and not prefers_look_up and not is_collated:
        return f"{own[0]} IN ({keys})"
    alias = "allowed_keys" if child.table.bare_name.lower() != "allowed_keys" else "allowed_rows"
    same = " AND ".join(f"{alias}.k{n} = {column}" for n, column in enumerate(own))
    return f"EXISTS (SELECT 1 FROM ({keys}) AS {alias} WHERE {same})"


def _comparable(held: Held, column: Column, other: Column) -> str:
    """Text is never made a number or a UUID, since the engine's error would quote it."""
    name = held.column(column.name)
    if held.dialect == "sqlite" or column.kind == "text" or other.kind != "text":
        return name
    return exp.cast(exp.Var(this=name), "VARCHAR").sql(held.dialect)


def _allowed_keys(key: ForeignKey, parent: Held, allowed: str, timeout: float) -> list[tuple[Any, ...]]:
    """Read each time, so that a row which has moved to another user takes the rows that point at it along."""
    outputs = ", ".join(map(parent.column, key.target_columns))
    sql = f"SELECT DISTINCT {outputs} FROM {parent.source} WHERE {allowed}"
    try:
        found = parent.connected.rows(sql, MOST_CARRIED_KEYS, timeout)
    except QueryError as error:  # its words may quote a forbidden row
        raise QueryError(f"The row rule for {key.table} could not be applied. Tell an admin.", error.code) from None
    if found.truncated:
        raise RefusedError(
            f"A row rule reaches {key.table} through over {MOST_CARRIED_KEYS:,} rows of another source, which is too "
            "many. An admin can put the two in one database.",
            "too_large",
        )
    columns = _columns(parent, key.target_columns)
    return [tuple(map(_unpadded, row, columns)) for row in found.rows]


def _unpadded(value: Any, column: Column) -> Any:
    return value.rstrip(" ") if column.is_padded and isinstance(value, str) else value


def _among_values(key: ForeignKey, child: Held, rows: list[tuple[Any, ...]]) -> str:
    columns = _columns(child, key.columns)
    written = (
        [_written(value, column, child.dialect) for value, column in zip(row, columns, strict=True)] for row in rows
    )
    listed = [", ".join(row) for row in written if all(row)]
    own = ", ".join(_to_the_letter(child, column) for column in columns)
    if not listed:
        return "1 = 0"
    if len(columns) == 1:
        return f"{own} IN ({', '.join(listed)})"
    return f"({own}) IN ({', '.join(f'({row})' for row in listed)})"


def _to_the_letter(held: Held, column: Column) -> str:
    """In the other source, `ab` and `AB` may be the keys of two users' rows."""
    name = held.column(column.name)
    if column.kind == "text" and held.dialect == "mysql":
        return f"CONVERT({name} USING utf8mb4) COLLATE utf8mb4_bin"
    return f"{name} COLLATE BINARY" if held.is_collated else name


def _written(value: Any, column: Column, dialect: str) -> str:
    """As a literal that the column can be compared with. Empty where it cannot hold the value."""
    if value is None:
        return ""
    is_whole = isinstance(value, float | Decimal) and value % 1 == 0
    text = str(int(value)) if is_whole else str(value)
    if column.is_numeric and _NUMBER.fullmatch(text):
        return text
    if column.is_numeric and dialect != "sqlite":  # there a type such as STRING counts as numeric, and holds text
        return ""
    is_as_stored = column.kind != "text" and isinstance(value, int | bytes)
    is_a_date = column.kind == "date" and dialect != "sqlite"
    return "" if "\0" in text else literal(value if is_as_stored or is_a_date else text, dialect)

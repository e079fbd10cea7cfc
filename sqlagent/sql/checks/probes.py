"""Small live queries. Each gives None when it fails, which proves nothing."""

from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from sqlagent.core.catalog import ColumnProfile
from sqlagent.core.errors import QueryError
from sqlagent.sql.query import Field, Query
from sqlagent.sql.quoting import quote


def profile(query: Query, field: Field) -> ColumnProfile:
    return query.data.profile(field.table.name, field.column.name)


def name(query: Query, field: Field) -> str:
    return quote(field.column.name, query.dialect)


def fetch(query: Query, sql: str, limit: int = 1) -> list[tuple[Any, ...]] | None:
    try:
        return query.data.execute(sql, limit).rows
    except QueryError:
        return None


def stored(query: Query, field: Field, condition: str, limit: int = 1) -> list[Any] | None:
    """A column's distinct values that meet a condition."""
    table = quote(field.table.name, query.dialect)
    rows = fetch(query, f"SELECT DISTINCT {name(query, field)} FROM {table} WHERE {condition} LIMIT {limit}", limit)
    return None if rows is None else [row[0] for row in rows]


def span(query: Query, field: Field) -> tuple[Any, ...] | None:
    """A column's least and greatest values."""
    column, table = name(query, field), quote(field.table.name, query.dialect)
    rows = fetch(query, f"SELECT MIN({column}), MAX({column}) FROM {table}")
    return rows[0] if rows and rows[0][0] is not None else None


def any_group(query: Query, select: exp.Select, having: str, keys: Sequence[str] = ()) -> bool | None:
    """Whether any group of a SELECT's rows, split further by `keys`, meets a condition."""
    clauses = [select.args.get("from_"), *(select.args.get("joins") or []), select.args.get("where")]
    keys = [*map(query.text, group_keys(query, select)), *keys]
    ctes = next((s.args["with_"] for s in (select, query.tree) if s.args.get("with_")), None)
    parts = [query.text(ctes) if ctes else "", "SELECT COUNT(*)", *(query.text(c) for c in clauses if c)]
    grouping = f"GROUP BY {', '.join(keys)}" if keys else ""
    rows = fetch(query, f"{' '.join(parts)} {grouping} HAVING {having} LIMIT 1".strip())
    return None if rows is None else bool(rows)


def group_keys(query: Query, select: exp.Select) -> list[exp.Expr]:
    group = select.args.get("group")
    return [query.expand(key) for key in group.expressions] if group else []

"""Small live queries. Each gives None when it fails, which proves nothing."""

from collections.abc import Sequence
from typing import Any

from sqlglot import TokenType, exp, tokenize

from sqlagent.core.catalog import ColumnProfile, Table
from sqlagent.core.errors import QueryError
from sqlagent.sql.data import Data
from sqlagent.sql.query import Field, Query, Source, conjuncts
from sqlagent.sql.quoting import quote, quote_table

ROW_NUMBER = "probed_row"
_LARGE_ROWS = {"sqlite": float("inf"), "duckdb": 20_000_000}
_LARGE_ON_SERVER = 1_000_000
_OFTEN_LARGE = ("trino", "snowflake", "bigquery", "redshift", "clickhouse")
_HEAD_ROWS = 100_000
_ANY_ORDER = {"tsql": "ORDER BY (SELECT NULL)", "snowflake": "ORDER BY NULL"}  # they number no rows without one
_TEXT_TYPES = {"bigquery": "STRING", "tsql": "NVARCHAR(4000)"}  # SQL Server's bare VARCHAR holds 30 characters


def is_large(data: Data, table: Table) -> bool:
    """Whether reading it all once more would cost more than a check is worth."""
    engine = data.catalog.engine_of(table)
    if table.estimated_rows is not None:
        return table.estimated_rows > _LARGE_ROWS.get(engine, _LARGE_ON_SERVER)
    return engine in _OFTEN_LARGE and not data.profile(table.name, table.columns[0].name).complete


def reads_large(query: Query, select: exp.Expr) -> bool:
    nodes = (node for part in (select, query.tree.args.get("with_")) if part for node in part.find_all(exp.Table))
    return any(is_large(query.data, table) for node in nodes if (table := query.table_of(node)))


def head_of(data: Data, table: Table, column: str) -> str:
    """What follows FROM: the table, or one column of its first rows if it is large."""
    whole = quote_table(table, data.catalog.dialect)
    source = whole + _sampling(data, table)
    head = f"(SELECT {quote(column, data.catalog.dialect)} FROM {source} LIMIT {_HEAD_ROWS}) AS head"
    return head if is_large(data, table) else whole


def _sampling(data: Data, table: Table) -> str:
    """BigQuery bills the whole of a column in spite of LIMIT, but only the blocks of a sample."""
    if data.catalog.dialect != "bigquery" or not table.estimated_rows:
        return ""
    return f" TABLESAMPLE SYSTEM ({max(100 * _HEAD_ROWS / table.estimated_rows, 0.0001):.4f} PERCENT)"


def as_text(query: Query, column: str) -> str:
    """A column as text functions need it: strict engines refuse them an enum or a number."""
    text_type = _TEXT_TYPES.get(query.dialect, "VARCHAR")
    return column if query.dialect in ("sqlite", "mysql") else f"CAST({column} AS {text_type})"


def is_rejected(query: Query, sql: str) -> bool:
    """Whether the engine refuses a query. It plans it and reads no row."""
    end = max(token.end for token in tokenize(sql, read=query.dialect) if token.token_type != TokenType.SEMICOLON)
    return fetch(query, f"SELECT 1 FROM ({sql[: end + 1]}) AS probe LIMIT 0") is None


def profile(query: Query, field: Field) -> ColumnProfile:
    return query.data.profile(field.table.name, field.column.name)


def name(query: Query, field: Field) -> str:
    return quote(field.column.name, query.dialect)


def unqualified(query: Query, condition: exp.Expr) -> str:
    """A condition on one table, as a probe of that table alone takes it."""
    alone = condition.copy()
    for column in alone.find_all(exp.Column):
        column.set("table", None)
        column.set("db", None)
    return query.text(alone)


def fetch(query: Query, sql: str, limit: int = 1) -> list[tuple[Any, ...]] | None:
    try:
        return query.data.execute(sql, limit).rows
    except QueryError:
        return None


def stored(query: Query, field: Field, condition: str, limit: int = 1, whole: bool = False) -> list[Any] | None:
    """A column's distinct values that meet a condition. Of a large table, only `whole` reads past the first rows."""
    table = quote_table(field.table, query.dialect) if whole else head_of(query.data, field.table, field.column.name)
    output = f"{'DISTINCT ' if limit > 1 else ''}{name(query, field)}"
    rows = fetch(query, f"SELECT {output} FROM {table} WHERE {condition} LIMIT {limit}", limit)
    return None if rows is None else [row[0] for row in rows]


def span(query: Query, field: Field) -> tuple[Any, ...] | None:
    """A column's least and greatest values."""
    column, table = name(query, field), quote_table(field.table, query.dialect)
    rows = fetch(query, f"SELECT MIN({column}), MAX({column}) FROM {table}")
    return rows[0] if rows and rows[0][0] is not None else None


def any_group(
    query: Query, select: exp.Select, having: str, keys: Sequence[str] = (), numbered: Sequence[Source] = ()
) -> bool | None:
    """Whether any group of a SELECT's rows, split further by `keys`, meets a condition.

    Each of the `numbered` sources gains the column `ROW_NUMBER`, which stands in for a key.
    """
    if reads_large(query, select):
        return None
    clauses = [select.args.get("from_"), *(select.args.get("joins") or []), select.args.get("where")]
    keys = [*(query.text(key) for key in group_keys(query, select) if not isinstance(key, exp.Literal)), *keys]
    parts = [_ctes(query, select), "SELECT COUNT(*)"]
    parts += [query.text(_with_numbers(clause, numbered, query.dialect)) for clause in clauses if clause]
    grouping = f"GROUP BY {', '.join(keys)}" if keys else ""
    rows = fetch(query, f"{' '.join(parts)} {grouping} HAVING {having} LIMIT 1".strip())
    return None if rows is None else bool(rows)


def any_row(query: Query, select: exp.Select, condition: str, where: exp.Expr | None = None) -> bool | None:
    """Whether any of a SELECT's rows meets a condition. A given `where` stands in for the SELECT's own."""
    if reads_large(query, select):
        return None
    clauses = [_ctes(query, select), "SELECT 1", select.args.get("from_"), *(select.args.get("joins") or [])]
    parts = [clause if isinstance(clause, str) else query.text(clause) for clause in clauses if clause]
    tests = [f"({query.text(test)})" for test in conjuncts(where or select.args.get("where"))]
    rows = fetch(query, f"{' '.join(parts)} WHERE {' AND '.join([*tests, f'({condition})'])} LIMIT 1")
    return None if rows is None else bool(rows)


def group_keys(query: Query, select: exp.Select) -> list[exp.Expr]:
    group = select.args.get("group")
    if group and group.args.get("all") and not group.expressions:
        return [output.unalias() for output in select.expressions if not output.find(exp.AggFunc, exp.Window)]
    return [query.expand(key) for key in group.expressions] if group else []


def _ctes(query: Query, select: exp.Select) -> str:
    return next((query.text(each.args["with_"]) for each in (select, query.tree) if each.args.get("with_")), "")


def _with_numbers(clause: exp.Expr, numbered: Sequence[Source], dialect: str) -> exp.Expr:
    source = next((source for source in numbered if source.node is clause.this), None)
    if source is None or source.identifier is None:
        return clause
    star = exp.Column(this=exp.Star(), table=source.identifier.copy())
    number = f"ROW_NUMBER() OVER ({_ANY_ORDER.get(dialect, '')}) AS {ROW_NUMBER}"
    rows = exp.select(star, number, dialect=dialect).from_(source.node.copy())
    changed = clause.copy()
    changed.set("this", rows.subquery(source.identifier.copy()))
    return changed

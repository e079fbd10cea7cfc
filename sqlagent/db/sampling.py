"""SQL that reads the start of a table, and leaves the rest alone."""

from collections.abc import Iterable

import sqlglot

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.sql.quoting import quote, quote_table

WAREHOUSES = ("snowflake", "bigquery", "redshift", "clickhouse")  # each query takes a second, or costs money
_AS_WRITTEN = ("sqlite", "duckdb", "postgres", "mysql", "trino")


def first_rows(table: Table, outputs: Iterable[str], rows: int, dialect: str) -> str:
    sql = f"SELECT {', '.join(outputs)} FROM {quote_table(table, dialect)} LIMIT {rows}"
    # Other engines have other words for LIMIT, SUBSTR and LENGTH.
    return sql if dialect in _AS_WRITTEN else sqlglot.transpile(sql, read=dialect)[0]


def is_billed_whole(catalog: Catalog, table: Table) -> bool:
    """Whether LIMIT saves nothing. Then only plain columns of a stored table are free to sample, as its preview."""
    return catalog.engine_of(table) == "bigquery"


def as_text(column: Column, dialect: str) -> str:
    """The column as text functions take it. An enum, for one, is not text until it is cast."""
    name = quote(column.name, dialect)
    if dialect == "clickhouse":
        return f"toString({name})"
    if dialect == "tsql":  # its old TEXT type has no length
        return f"CAST({name} AS NVARCHAR(4000))"
    return f"CAST({name} AS TEXT)" if dialect in ("postgres", "duckdb") else name

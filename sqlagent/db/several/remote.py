"""A query in DuckDB's words, as one source would run it."""

from collections.abc import Mapping

from sqlglot import exp

from sqlagent.core.catalog import Catalog
from sqlagent.core.errors import QueryError
from sqlagent.db.several.catalog import Origin
from sqlagent.db.several.resolving import stored_tables
from sqlagent.db.single import SingleSource
from sqlagent.sql.query import Statement
from sqlagent.sql.quoting import identifier
from sqlagent.sql.translation import translate


def in_own_words(tree: exp.Expr, catalog: Catalog, origins: Mapping[str, Origin], member: SingleSource) -> str | None:
    """None where the source lacks a part of it, or might take it in another sense."""
    statement = Statement("", tree.copy(), "duckdb", catalog)
    steps = {cte.alias.lower() for cte in statement.tree.find_all(exp.CTE)}
    for node, table in list(stored_tables(statement)):
        own = origins[table.name].table
        is_shadowed = own.bare_name.lower() in steps and not own.schema
        if is_shadowed:
            return None
        node.set("db", identifier(own.schema, "duckdb") if own.schema else None)
    for column in statement.columns():
        if column.db and catalog.table(column.table, column.db):
            column.set("db", None)
    try:
        translation = translate(statement.tree.sql("duckdb"), "duckdb", member.catalog.dialect, member)
    except QueryError:
        return None
    is_faithful = all(finding.severity == "info" for finding in translation.findings)
    return translation.sql if is_faithful else None

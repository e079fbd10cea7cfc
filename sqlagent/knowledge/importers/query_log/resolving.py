"""A logged statement as a tree whose names are the catalog's, with its simple CTEs and subqueries merged in."""

import re
from typing import Any

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.merge_subqueries import merge_subqueries
from sqlglot.optimizer.qualify import qualify

from sqlagent.core.errors import RefusedError
from sqlagent.knowledge.importers.draft import MISSHAPEN, Draft, LeftOut, Logged
from sqlagent.knowledge.names import Names
from sqlagent.sql.guard import guard
from sqlagent.sql.query import Statement

# No reason quotes the log or tells a hidden name from a wrong one.
_NO_QUERY = "statements that do more than read"
_BROKEN = "statements that do not parse"
_UNKNOWN = "queries that name a table or column that is not there"
# PostgreSQL logs `DATE '2025-01-01'` as `DATE $1`, which is no SQL. Pasted text has no-break spaces.
_TO_MEND = re.compile(
    r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/"""
    r"|(?P<space>\xa0)|(?P<slot>(?<![\w$])(?:(?:date|time|timestamp|timestamptz|interval)\s+)?\$\d+)",
    re.IGNORECASE | re.DOTALL,
)
_MENDED: dict[str | None, str] = {"space": " ", "slot": " :value"}


def resolved(logged: Logged, draft: Draft, names: Names) -> Statement:
    """Raises `LeftOut` with the kind of statement that it is, if it cannot be used."""
    sql = _TO_MEND.sub(lambda found: _MENDED.get(found.lastgroup, found[0]), logged.sql)
    try:
        tree = guard(sql, logged.dialect)
    except RefusedError as error:
        raise LeftOut(_NO_QUERY if error.code == "not_read_only" else _BROKEN) from None
    if names.reveals(*(name.name for name in tree.find_all(exp.Identifier))):
        raise LeftOut(_UNKNOWN)
    try:
        schema = _name_tables(tree, draft)
        tree = Statement(sql, tree, logged.dialect, names.catalog).tree  # which reads SQLite's "text" as text
        for name in tree.find_all(exp.Identifier):
            name.set("this", name.name.lower())
            name.set("quoted", False)
        tree = merge_subqueries(qualify(tree, schema=schema, quote_identifiers=False))
    except (LeftOut, SqlglotError, *MISSHAPEN):
        raise LeftOut(_UNKNOWN) from None
    return Statement("", tree, logged.dialect, names.catalog)


def _name_tables(tree: exp.Expr, draft: Draft) -> dict[str, Any]:
    """Give each table its name in the catalog, as one word, and return their columns."""
    ctes = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    schema = {}
    for node in list(tree.find_all(exp.Table)):
        if not isinstance(node.this, exp.Identifier):
            continue
        try:
            table = draft.table(node.name, node.db)
        except LeftOut:
            if node.db or node.name.lower() not in ctes:
                raise
            continue
        schema[f'"{table.name.lower()}"'] = {f'"{column.name.lower()}"': "unknown" for column in table.columns}
        is_cte_or_table = not node.db and node.name.lower() in ctes
        if is_cte_or_table:
            continue
        if not node.alias:
            node.set("alias", exp.TableAlias(this=node.this.copy()))
        node.set("this", exp.Identifier(this=table.name))
        node.set("db", None)
        node.set("catalog", None)
    for column in tree.find_all(exp.Column):
        column.set("db", None)
        column.set("catalog", None)
    return schema

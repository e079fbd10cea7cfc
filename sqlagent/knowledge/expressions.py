"""The SQL in the knowledge base: guarded, and with its names held against the catalog."""

from dataclasses import dataclass
from typing import NoReturn

from sqlglot import Dialect, exp
from sqlglot.tokens import TokenType

from sqlagent.core.catalog import Catalog, Column, ColumnProfile, Table
from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.knowledge.names import Names, Stale
from sqlagent.sql.builtins import is_builtin_column
from sqlagent.sql.guard import guard
from sqlagent.sql.names import check_names
from sqlagent.sql.query import Query
from sqlagent.sql.quoting import quote, quote_table


@dataclass(frozen=True)
class _NamesOnly:
    """Stands for the data where no query may run."""

    catalog: Catalog

    def profile(self, table: str, column: str) -> ColumnProfile:
        return ColumnProfile(0, False, 0, 0, (), None)

    def execute(self, sql: str, max_rows: int | None = None) -> NoReturn:
        raise QueryError("No query runs here.")


def hold_query(sql: str, catalog: Catalog) -> None:
    """Raises `Stale` unless the query only reads, and all its names exist."""
    try:
        findings = check_names(Query(sql, _NamesOnly(catalog)))
    except RefusedError as error:
        raise Stale(str(error)) from None
    if findings:
        raise Stale(findings[0].message)


def qualified(sql: str, table: Table, names: Names, aggregate: bool = False) -> tuple[str, list[Table]]:
    """A term's expression with a table before each of its own columns, and the tables that those belong to.

    Only names are replaced: printing the tree again could change what it means.
    """
    dialect = names.catalog.dialect
    node, text = _expression(sql, dialect)
    if aggregate and not node.find(exp.AggFunc, exp.Anonymous, exp.Select):
        raise Stale("its sql must be an aggregate, such as SUM(...)")
    tables, edits = {table.name: table}, {}
    for column in node.find_all(exp.Column):
        if column.parent_select is node.parent_select and not column.is_star:
            if is_builtin_column(column, dialect) and not table.column(column.name):
                continue
            owner, found, parts = _resolved(column, table, names)
            tables[owner.name] = owner
            if "start" in parts[0].meta and "end" in parts[-1].meta:
                span = parts[0].meta["start"], parts[-1].meta["end"] + 1
                edits[span] = f"{quote(owner.bare_name, dialect)}.{quote(found.name, dialect)}"
    for (start, end), name in sorted(edits.items(), reverse=True):
        text = text[:start] + name + text[end:]
    text = text.removeprefix("SELECT ")
    sources = " CROSS JOIN ".join(quote_table(each, dialect) for each in tables.values())
    hold_query(f"SELECT {text} FROM {sources}", names.catalog)
    return text, list(tables.values())


def _expression(sql: str, dialect: str) -> tuple[exp.Expr, str]:
    """The one output of `SELECT sql`, and that text without comments, which would swallow what is put after it."""
    written = f"SELECT {sql}"
    try:
        guard(written, dialect)
        text, end = "", 0
        for token in Dialect.get_or_raise(dialect).tokenize(written):
            if token.token_type != TokenType.SEMICOLON and token.end >= end:
                text += " " * (token.start > end) + written[max(token.start, end) : token.end + 1]
                end = token.end + 1
        select = guard(text, dialect)
    except RefusedError as error:
        cause = "its SQL does not parse as an expression" if error.code == "syntax_error" else str(error)
        raise Stale(cause) from None
    clauses = [name for name, value in select.args.items() if value]
    if clauses != ["expressions"] or len(select.expressions) > 1 or isinstance(select.expressions[0], exp.Alias):
        raise Stale("its SQL must be one expression, with no AS, FROM or other clause")
    return select.expressions[0], text


def _resolved(column: exp.Column, own: Table, names: Names) -> tuple[Table, Column, list[exp.Expr]]:
    """A column's table and record, and the parts of its name that mean them: a struct's field may follow."""
    parts = list(column.parts)
    for count in range(len(parts) - 1, 0, -1):
        written = ".".join(part.name for part in parts[:count])
        if table := own if written.lower() == own.bare_name.lower() else names.find(written):
            return table, names.column(table, parts[count].name), parts[: count + 1]
    if len(parts) > 1 and not own.column(parts[0].name):
        names.table(".".join(part.name for part in parts[:-1]))
    return own, names.column(own, parts[0].name), parts[:1]

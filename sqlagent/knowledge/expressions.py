"""The SQL in the knowledge base: guarded, and with its names held against the catalog."""

from dataclasses import dataclass
from typing import NoReturn

from sqlglot import Dialect, exp, parse_one
from sqlglot.tokens import TokenType

from sqlagent.core.catalog import Catalog, ColumnProfile, Table
from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.knowledge.names import Hidden, Names, Stale
from sqlagent.knowledge.records import Filter, Formula, Metric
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


def qualified(sql: str, table: Table, names: Names, aggregate: bool = False) -> str:
    """A term's expression with a table before each of its own columns and paths.

    Only names are replaced: printing the tree again could change what it means.
    """
    dialect = names.catalog.dialect
    node, text = _expression(sql, dialect)
    if aggregate and not node.find(exp.AggFunc, exp.Anonymous, exp.Select):
        raise Stale("its sql must be an aggregate, such as SUM(...)")
    tables, paths, ends = {table.name: table}, {}, {}
    for column in node.find_all(exp.Column):
        if column.parent_select is node.parent_select and not column.is_star:
            if is_builtin_column(column, dialect) and not table.column(column.name):
                continue
            parts = _parts(column)
            start, skipped = _start([part.name for part in parts], table, names)
            owner, path = _followed(start, [part.name for part in parts[skipped:]], names)
            tables[owner.name] = owner
            first, last = parts[0], parts[skipped + len(path) - 1]
            if "start" in first.meta and "end" in last.meta:
                span = first.meta["start"], last.meta["end"] + 1
                paths[span] = ".".join(quote(name, dialect) for name in (*_spelt(start, table, names), *path))
                ends[span] = ".".join(quote(name, dialect) for name in (*_spelt(owner, table, names), path[-1]))
    # No engine knows a path, so the column at its end stands for it here.
    sources = " CROSS JOIN ".join(quote_table(each, dialect) for each in tables.values())
    hold_query(f"{_replaced(text, ends)} FROM {sources}", names.catalog)
    return _replaced(text, paths).removeprefix("SELECT ")


def _spelt(table: Table, own: Table, names: Names) -> tuple[str, ...]:
    """With its schema, where its bare name would mean another table."""
    is_clear = table is own or (
        table.bare_name.lower() != own.bare_name.lower() and names.find(table.bare_name) is table
    )
    return (table.bare_name,) if is_clear else (table.schema or names.catalog.default_schema, table.bare_name)


def needs_compiler(term: Metric | Formula | Filter, catalog: Catalog) -> bool:
    """Whether a term is more than its SQL, so that pasting that into a query would not give it."""
    if isinstance(term, Filter):
        return has_path(term.sql, catalog)
    if isinstance(term, Formula) or term.is_balance or term.snapshot:
        return True
    return any(has_path(sql, catalog) for form in term.forms for sql in (form.sql, form.where))


def has_path(sql: str, catalog: Catalog) -> bool:
    """Whether a term's expression follows a key, as `flights.origin_id.city` does."""
    if sql.count(".") < 2:
        return False
    for column in parse_one(sql, dialect=catalog.dialect).find_all(exp.Column):
        start, *rest = (part.name for part in _parts(column))
        tables = (table for table in catalog.tables if rest and table.bare_name.lower() == start.lower())
        if any(_step(table, rest, catalog) for table in tables):
            return True
    return False


def _replaced(text: str, edits: dict[tuple[int, int], str]) -> str:
    for (start, end), name in sorted(edits.items(), reverse=True):
        text = text[:start] + name + text[end:]
    return text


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


def _parts(column: exp.Column) -> list[exp.Expr]:
    """A name of more than four parts is parsed as a column with dots around it."""
    parts: list[exp.Expr] = list(column.parts)
    node: exp.Expr = column
    while isinstance(node.parent, exp.Dot) and isinstance(node.parent.expression, exp.Identifier):
        node = node.parent
        parts.append(node.expression)
    return parts


def _start(parts: list[str], own: Table, names: Names) -> tuple[Table, int]:
    """The table that a name starts from, and how many of its parts name that table."""
    for count in range(len(parts) - 1, 0, -1):
        written = ".".join(parts[:count])
        if table := own if written.lower() == own.bare_name.lower() else names.find(written):
            return table, count
    if len(parts) > 1 and not own.column(parts[0]):
        names.table(".".join(parts[:-1]))
    return own, 0


def _followed(table: Table, parts: list[str], names: Names) -> tuple[Table, list[str]]:
    """The table at the end of a path, and the path in the catalog's spelling. A struct's field may follow it."""
    if step := _step(table, parts, names.catalog):
        target, taken = step
        end, rest = _followed(target, parts[len(taken) :], names)
        return end, [*taken, *rest]
    column = names.column(table, parts[0])
    if parts[1:] and column.kind != "other":
        if any(map(names.hides_column, parts[1:])):  # the key went with the table that it points at
            raise Hidden
        raise Stale(f"'{table.name}.{column.name}' is no key, so no path leads through it. Add it under joins")
    return table, [column.name]


def _step(table: Table, parts: list[str], catalog: Catalog) -> tuple[Table, list[str]] | None:
    """A key of the table leads up. Another table's name, and then its key, lead down."""
    for key in sorted(catalog.keys_of(table.name), key=lambda key: (key.table != table.name, len(key.columns))):
        child, parent = catalog.table(key.table), catalog.table(key.target)
        if not child or not parent:
            continue
        ways = [(parent, [name]) for name in key.columns if key.table == table.name]
        ways += [(child, [child.bare_name, name]) for name in key.columns if key.target == table.name]
        for target, taken in ways:
            is_taken = [name.lower() for name in taken] == [name.lower() for name in parts[: len(taken)]]
            if is_taken and len(parts) > len(taken):
                return target, taken
    return None

"""Whether every table and column that a query names exists."""

from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz, process
from sqlglot import exp

from sqlagent.core.records import Finding
from sqlagent.sql.query import Query, Source

_SQLITE_TABLES = ("sqlite_master", "sqlite_schema", "sqlite_sequence")


def check_names(query: Query) -> list[Finding]:
    findings = [
        Finding("unknown_table", "error", _no_table(query, source.node)) for source in unknown_tables(query)
    ] + [Finding("unknown_column", "error", _no_column(query, column)) for column in unknown_columns(query)]
    for column in ambiguous_columns(query):
        choices = " or ".join(f"{source.alias}.{column.name}" for source in query.owners(column))
        findings.append(Finding("ambiguous_column", "error", f"{column.name} is ambiguous. Write {choices}."))
    return list(dict.fromkeys(findings))


def unknown_tables(query: Query) -> Iterator[Source]:
    for source in (source for select in query.selects() for source in query.sources(select)):
        named = isinstance(source.node, exp.Table) and isinstance(source.node.this, exp.Identifier)
        if named and not source.table and not source.inner and source.node.name.lower() not in _SQLITE_TABLES:
            yield source


def unknown_columns(query: Query) -> Iterator[exp.Column]:
    for column in query.columns():
        if _in_select(column) and not query.owners(column) and not _names_output(query, column):
            yield column


def ambiguous_columns(query: Query) -> Iterator[exp.Column]:
    for column in query.columns():
        owners = [source for source in query.owners(column) if source.names is not None]
        if len(owners) > 1 and not column.table and not query.aliased(column) and not _merged(column, owners[0]):
            yield column


def _in_select(column: exp.Column) -> bool:
    """Not so in the ORDER BY of a UNION, or in `x IN some_table`; the engine judges those."""
    return isinstance(column.find_ancestor(exp.Select, exp.SetOperation), exp.Select) and column.arg_key != "field"


def _names_output(query: Query, column: exp.Column) -> bool:
    outer = list(query.visible(column))[1:]
    in_outer = any(output.alias.lower() == column.name.lower() for select in outer for output in select.expressions)
    return query.aliased(column) is not None or (in_outer and not column.table)


def _merged(column: exp.Column, owner: Source) -> bool:
    select = owner.node.parent_select
    joins = list(select.find_all(exp.Join)) if select else []
    using = [name.name.lower() for join in joins for name in join.args.get("using") or []]
    return column.name.lower() in using or any(join.method == "NATURAL" for join in joins)


def _no_table(query: Query, node: exp.Expr) -> str:
    name = ".".join(filter(None, (node.text("db"), node.name)))
    return f"There is no table {name}. {_nearest(name, (table.name for table in query.catalog.tables))}"


def _no_column(query: Query, column: exp.Column) -> str:
    sources = [source for select in query.visible(column) for source in query.sources(select)]
    named = [source for source in sources if source.alias.lower() == column.table.lower()]
    if column.table and not named:
        return f"{query.text(column)} names {column.table}, which is not in the FROM clause."
    message = f"There is no column {query.text(column)}."
    if homes := [table.name for table in query.catalog.tables if table.column(column.name)]:
        return f"{message} {column.name} is a column of {', '.join(homes[:3])}."
    known = [c.name for source in named or sources if source.table for c in source.table.columns]
    return f"{message} {_nearest(column.name, known)}".strip()


def _nearest(name: str, known: Iterable[str]) -> str:
    matches = process.extract(name, list(dict.fromkeys(known)), scorer=fuzz.WRatio, processor=str.lower, limit=3)
    return f"The nearest names are {', '.join(match[0] for match in matches)}." if matches else ""

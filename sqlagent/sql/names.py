"""Whether every table and column that a query names exists."""

from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz, process
from sqlglot import exp

from sqlagent.core.errors import QueryError
from sqlagent.core.records import Finding
from sqlagent.sql.builtins import is_builtin_column, is_builtin_table
from sqlagent.sql.letter_case import miscased
from sqlagent.sql.query import Query, Source, clause_of


def check_names(query: Query) -> list[Finding]:
    findings = [
        Finding("unknown_table", "error", _no_table(query, source.node)) for source in unknown_tables(query)
    ] + [Finding("unknown_column", "error", _no_column(query, column)) for column in unknown_columns(query)]
    for column in ambiguous_columns(query):
        choices = " or ".join(f"{source.alias}.{column.name}" for source in query.owners(column))
        findings.append(Finding("ambiguous_column", "error", f"{column.name} is ambiguous. Write {choices}."))
    for written, right in miscased(query) if query.dialect == "postgres" else ():
        code = "unknown_table" if isinstance(written.parent, exp.Table) else "unknown_column"
        findings.append(Finding(code, "error", f"There is no {query.text(written)}. Write {query.text(right)}."))
    return list(dict.fromkeys(findings))


def unknown_tables(query: Query) -> Iterator[Source]:
    for source in (source for select in query.selects() for source in query.sources(select)):
        named = isinstance(source.node, exp.Table) and isinstance(source.node.this, exp.Identifier)
        if named and not source.table and not source.inner and not _exists(query, source.node):
            yield source


def unknown_columns(query: Query) -> Iterator[exp.Column]:
    for column in query.columns():
        unowned = _in_select(column) and not query.owners(column) and not _names_output(query, column)
        if unowned and not _engine_knows(query, column):
            yield column


def ambiguous_columns(query: Query) -> Iterator[exp.Column]:
    for column in query.columns():
        owners = [source for source in query.owners(column) if source.names is not None]
        shared = len(owners) > 1 and not column.table and not query.aliased(column) and not _merged(column, owners[0])
        if shared and not _is_bound(column) and not _sorts_by_output(query, column):
            yield column


def _exists(query: Query, node: exp.Expr) -> bool:
    """The catalog does not list a server's system tables, partitions or other databases, so the server is asked."""
    if is_builtin_table(node, query.dialect) or query.table_of(node):
        return True
    if query.dialect == "sqlite":
        return False
    name = exp.Table(**{part: node.args[part].copy() for part in ("this", "db", "catalog") if node.args.get(part)})
    try:
        query.data.execute(f"SELECT 1 FROM {query.text(name)} LIMIT 0")
    except QueryError:
        return False
    return True


def _engine_knows(query: Query, column: exp.Column) -> bool:
    """A name that is no column and is still right: a keyword, a whole row, a field of a struct."""
    if query.dialect == "sqlite":
        return False
    if is_builtin_column(column, query.dialect) or _is_bound(column) or _sorts_by_output(query, column):
        return True
    selects = list(query.visible(column))
    sources = [source for select in selects for source in query.sources(select)]
    if not column.table:
        return query.dialect in ("postgres", "duckdb") and column.name.lower() in (s.alias.lower() for s in sources)
    if any(not source.alias and source.names is None for source in sources):
        return True  # a table function goes by its own name
    aliases = {output.alias.lower() for select in selects for output in select.expressions}
    heads = [part.name.lower() for part in column.parts[:-1]] if query.dialect not in ("postgres", "mysql") else []
    return any(head in aliases or any(_may_nest(source, head) for source in sources) for head in heads)


def _may_nest(source: Source, name: str) -> bool:
    column = source.table.column(name) if source.table else None
    return column.kind == "other" or "JSON" in column.type.upper() if column else source.has(name)


def _is_bound(column: exp.Column) -> bool:
    """Inside a construct that has names of its own."""
    select = column.parent_select
    own = column.find_ancestor(exp.Pivot, exp.Comprehension, exp.Lambda, exp.Columns, exp.Star)
    return bool(own or (select and select.args.get("match")))


def _sorts_by_output(query: Query, column: exp.Column) -> bool:
    """`ORDER BY id` after `SELECT a.id`, or PostgreSQL's `ORDER BY count` after `SELECT COUNT(*)`."""
    select = column.parent_select
    if query.dialect == "sqlite" or select is None or column.table:
        return False
    lenient = ("group", "having") if query.dialect in ("mysql", "duckdb") else ()
    if clause_of(column, select).arg_key not in (
        "order",
        "distinct",
        *lenient,
        *(() if query.owners(column) else ("group",)),
    ):
        return False
    for output in select.expressions:
        if output.is_star and output.text("table"):
            return any(source.alias.lower() == output.text("table").lower() for source in query.owners(column))
        while isinstance(output, exp.Cast) and query.dialect == "postgres":
            output = output.this
        called = query.text(output).partition("(")[0] if query.dialect == "postgres" else ""
        if column.name.lower() in (output.output_name.lower(), called.lower()):
            return True
    return False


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

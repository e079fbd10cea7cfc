"""Names in the wrong letter case, on the engines where that makes them other names."""

from collections.abc import Iterator

from sqlglot import exp

from sqlagent.sql.query import Query, Source, first_select
from sqlagent.sql.quoting import identifier

Miscased = tuple[exp.Expr, exp.Identifier]  # what is written, and what should be

_RAISING = ("snowflake", "oracle")  # they read a name without quotes in capitals
_MIND_COLUMNS = ("postgres", "clickhouse", *_RAISING)
_MIND_TABLES = ("mysql", "bigquery", *_MIND_COLUMNS)


def miscased(query: Query) -> list[Miscased]:
    """Some engines change the case of a name that is not quoted. MySQL and BigQuery mind only that of tables."""
    if query.dialect not in _MIND_TABLES:
        return []
    found = []
    for written, names in (*_tables(query), *_columns(query)):
        alike = [name for name in names if name.lower() == written.name.lower()]
        if alike and isinstance(written, exp.Identifier) and _read_as(query, written) not in alike:
            found.append((written, identifier(alike[0], query.dialect)))
    return list(found)


def _read_as(query: Query, name: exp.Expr) -> str:
    if name.args.get("quoted"):
        return name.name
    if query.dialect in _RAISING:
        return name.name.upper()
    return name.name.lower() if query.dialect == "postgres" else name.name


def _tables(query: Query) -> Iterator[tuple[exp.Expr, list[str]]]:
    for source in (source for select in query.selects() for source in query.sources(select) if source.table):
        namesakes = [t for t in query.catalog.tables if source.table and t.name.lower() == source.table.name.lower()]
        yield source.node.this, [table.bare_name for table in namesakes]
        if schema := source.node.args.get("db"):
            yield schema, [table.schema or query.catalog.default_schema for table in namesakes]


def _columns(query: Query) -> Iterator[tuple[exp.Expr, list[str]]]:
    for column in query.columns():
        owners = query.owners(column)
        if column.table and query.dialect != "bigquery":
            yield column.args["table"], [_read_as(query, name) for owner in owners if (name := owner.identifier)]
        if query.dialect in _MIND_COLUMNS and all(owner.names is not None for owner in owners):
            select = column.parent_select if query.aliased(column) else None
            aliases = [_read_as(query, o.args["alias"]) for o in select.expressions if o.alias] if select else []
            yield column.this, [*aliases, *(name for owner in owners for name in _names(query, owner))]
    for join in query.tree.find_all(exp.Join) if query.dialect in _MIND_COLUMNS else ():
        sources = query.sources(join.parent_select) if join.parent_select else []
        for name in join.args.get("using") or []:
            yield name, [each for source in sources for each in _names(query, source)]


def _names(query: Query, source: Source, depth: int = 0) -> list[str]:
    if source.table:
        return [column.name for column in source.table.columns]
    select = first_select(source.inner) if source.inner else None
    if select is None or depth > 20:  # a recursive CTE never ends
        return []
    for holder in (source.node, source.inner and source.inner.parent):
        if holder and holder.alias_column_names:
            return [_read_as(query, name) for name in holder.args["alias"].columns]
    names = []
    for output in select.expressions:
        if output.is_star:
            names += [name for inner in query.sources(select) for name in _names(query, inner, depth + 1)]
        elif isinstance(output, exp.Alias | exp.Column):
            names.append(_read_as(query, output.args.get("alias") or output.this))
    return names

"""Follow a column through subqueries and WITH steps to where it is stored."""

from collections.abc import Callable, Iterator

from sqlglot import exp

from sqlagent.core.catalog import Column
from sqlagent.sql.query import Field, Query, Source, first_select


def columns_holding(query: Query, is_wanted: Callable[[Column, str], bool]) -> Iterator[tuple[exp.Column, Field]]:
    """Each mention of such a stored column. `is_wanted` takes a column and the dialect."""
    tables = filter(None, map(query.table_of, query.tree.find_all(exp.Table)))
    if not any(is_wanted(column, query.dialect) for table in tables for column in table.columns):
        return
    for node in query.columns():
        field = stored_field(query, node)
        if field and is_wanted(field.column, query.dialect):
            yield node, field


def stored_field(query: Query, node: exp.Expr) -> Field | None:
    """The stored column whose values a node passes on unchanged."""
    if not isinstance(node, exp.Column) or node.is_star or query.aliased(node):
        return None
    return _among(query, query.owners(node), node.name, ())


def _among(query: Query, sources: list[Source], name: str, passed: tuple[Source, ...]) -> Field | None:
    source = next((each for each in sources if each.has(name)), None)
    if source is None or source in passed:  # a recursive step leads back to itself
        return None
    if source.table:
        column = source.table.column(name)
        return Field(source, source.table, column) if column else None
    select = first_select(source.inner) if source.inner else None
    if select is None or source.inner is None:
        return None
    names = [output.output_name.lower() for output in select.expressions]
    if name.lower() not in names:
        return _among(query, query.sources(select), name, (*passed, source)) if select.is_star else None
    place = names.index(name.lower())
    outputs = (_passed_on(output) for each in _branches(source.inner) for output in each.expressions[place : place + 1])
    value = next((output for output in outputs if not isinstance(output, exp.Null)), None)
    if not isinstance(value, exp.Column):
        return None
    return _among(query, query.owners(value), value.name, (*passed, source))


def _branches(inner: exp.Expr) -> list[exp.Expr]:
    inner = inner.unnest()
    return [*_branches(inner.left), *_branches(inner.right)] if isinstance(inner, exp.SetOperation) else [inner]


def _passed_on(output: exp.Expr) -> exp.Expr:
    """An extreme is one of the stored values, also where it is of some rows only."""
    node = output.unalias()
    if not isinstance(node, exp.Min | exp.Max):
        return node
    is_of_some_rows = isinstance(node.this, exp.Case) and not node.this.args.get("default")
    return node.this.args["ifs"][0].args["true"] if is_of_some_rows else node.this

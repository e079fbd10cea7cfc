"""Test one table's rows by another's, along the keys. Subqueries do it, as a join could repeat rows."""

from sqlglot import exp

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.joins import ForeignKey, shortest_chains
from sqlagent.sql.quoting import quote, quote_table


def upward(catalog: Catalog, start: str, goal: str) -> list[ForeignKey] | None:
    """The shortest chain on which each row of `start` meets at most one row of `goal`."""
    found = shortest_chains([start], [goal], catalog.parent_keys)
    return list(found[0][1]) if found else None


def qualified(table: Table, column: str, dialect: str) -> str:
    return f"{quote(table.bare_name, dialect)}.{quote(column, dialect)}"


def through(catalog: Catalog, start: Table, goal: Table, condition: str) -> str | None:
    """A condition on `start`: some row of `goal` that it leads to meets `condition`."""
    chain = upward(catalog, start.name, goal.name) or catalog.path([start.name], goal.name)
    if chain is None or any(len(key.columns) > 1 for key in chain):
        return None
    inner = goal
    for key in reversed(chain):
        outer = _table(catalog, key.other(inner.name))
        ends = (key.columns[0], key.target_columns[0])
        near, far = ends if outer.name == key.table else ends[::-1]
        rows = f"SELECT {qualified(inner, far, catalog.dialect)} FROM {quote_table(inner, catalog.dialect)}"
        condition = f"{qualified(outer, near, catalog.dialect)} IN ({rows}{condition and f' WHERE {condition}'})"
        inner = outer
    return condition


def having(catalog: Catalog, parent: Table, child: Table, total: str, condition: str) -> str | None:
    """A condition on `parent`: its rows in `child` that meet `condition` together meet `total`."""
    chain, dialect = upward(catalog, child.name, parent.name), catalog.dialect
    if not chain or any(len(key.columns) > 1 for key in chain):
        return None
    tables = quote_table(child, dialect)
    for key in chain[:-1]:
        own, target = _table(catalog, key.table), _table(catalog, key.target)
        link = f"{qualified(own, key.columns[0], dialect)} = {qualified(target, key.target_columns[0], dialect)}"
        tables += f" JOIN {quote_table(target, dialect)} ON {link}"
    pointer = qualified(_table(catalog, chain[-1].table), chain[-1].columns[0], dialect)
    rows = f"SELECT {pointer} FROM {tables}{condition and f' WHERE {condition}'} GROUP BY {pointer} HAVING {total}"
    return f"{qualified(parent, chain[-1].target_columns[0], dialect)} IN ({rows})"


def opposite(condition: str, catalog: Catalog) -> str:
    """Every other row. A plain NOT would lose those for which the condition is NULL."""
    test, dialect = exp.condition(condition, dialect=catalog.dialect).unnest(), catalog.dialect
    if isinstance(test, exp.Not) and isinstance(test.this.unnest(), exp.Is | exp.Coalesce):
        return test.this.sql(dialect)
    inner = test.args["query"].unnest().selects if isinstance(test, exp.In) and test.args.get("query") else []
    plain = isinstance(test, exp.In) or (isinstance(test, exp.EQ) and isinstance(test.expression, exp.Literal))
    if not isinstance(test, exp.Is) and not (plain and all(_never_null(each, catalog) for each in (test.this, *inner))):
        return f"NOT COALESCE({condition}, FALSE)"
    return (test.this.neq(test.expression) if isinstance(test, exp.EQ) else exp.not_(test)).sql(dialect)


def _never_null(node: exp.Expr, catalog: Catalog) -> bool:
    table = catalog.table(node.table) if isinstance(node, exp.Column) else None
    column = table.column(node.name) if table else None
    return bool(table and column and (not column.nullable or table.primary_key == (column.name,)))


def _table(catalog: Catalog, name: str) -> Table:
    table = catalog.table(name)
    assert table
    return table

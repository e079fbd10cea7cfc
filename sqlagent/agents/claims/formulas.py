"""What each column of a result really computes, whatever its query calls it."""

from dataclasses import dataclass, replace
from typing import Literal

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlagent.core.catalog import Catalog
from sqlagent.core.records import Outcome
from sqlagent.sql.joins import points_at
from sqlagent.sql.query import Field, Statement, conjuncts

# "derived" is arithmetic on figures, or a window. "other" is a maximum, a median and the like.
Kind = Literal["stored", "sum", "count", "mean", "derived", "other"]


@dataclass(frozen=True)
class Formula:
    kind: Kind
    field: Field | None = None  # the one stored column that it shows, sums or averages
    counted: str = ""  # the table or the column whose members it counts
    conditions: tuple[exp.Expr, ...] = ()  # within the aggregate


def statements_of(outcome: Outcome, catalog: Catalog) -> list[Statement]:
    """A correlation has two. There are none for a user's own tool, or for SQL that cannot be read."""
    sql = outcome.sql or ""
    try:
        trees = sqlglot.parse(sql, read=catalog.dialect)
    except SqlglotError:
        return []
    return [Statement(sql, tree, catalog.dialect, catalog) for tree in trees if tree]


def formulas_of(outcome: Outcome, statements: list[Statement]) -> dict[str, Formula]:
    columns = outcome.result.columns
    computes = any(each.tree.find(exp.AggFunc, exp.Window) for each in statements)
    found = dict.fromkeys(columns, Formula("derived" if computes else "stored"))
    for statement in statements:
        query = statement.tree
        if not isinstance(query, exp.Select):  # each part of a UNION may compute something else
            return dict.fromkeys(columns, Formula("other" if computes else "stored"))
        is_spelt_out = len(statements) == 1 and not query.is_star and len(query.selects) == len(columns)
        for place, name in enumerate(columns):
            item = query.selects[place] if is_spelt_out else _named(name, query)
            if item:
                found[name] = formula_of(item, statement)
    return found


def formula_of(item: exp.Expr, statement: Statement) -> Formula:
    node = _bare(item)
    if isinstance(node, exp.Column):
        return _of_column(node, statement)
    if isinstance(node, exp.Filter):
        whole = formula_of(node.this, statement)
        return replace(whole, conditions=(*whole.conditions, *conjuncts(node.expression)))
    if isinstance(node, exp.Count):
        return Formula("count", counted=_counted(node, statement), conditions=_conditions(node))
    if isinstance(node, exp.Sum | exp.Avg):
        return _of_sum_or_mean(node, statement)
    if isinstance(node, exp.AggFunc):
        return Formula("other")
    parts = [formula_of(each, statement) for each in node.find_all(exp.Column)]
    is_of_figures = node.find(exp.AggFunc, exp.Window) or any(each.kind != "stored" for each in parts)
    return Formula("derived" if is_of_figures else "stored")


def _bare(node: exp.Expr) -> exp.Expr:
    """Without what leaves a figure as it is."""
    while isinstance(node, exp.Alias | exp.Paren | exp.Cast | exp.Round) or _fills_gaps(node):
        node = node.this
    return node


def _fills_gaps(node: exp.Expr) -> bool:
    return isinstance(node, exp.Coalesce) and all(isinstance(each, exp.Literal) for each in node.expressions)


def _named(name: str, query: exp.Expr) -> exp.Expr | None:
    """The one expression that is given this name, at any depth."""
    items = [each for each in query.find_all(exp.Alias) if each.alias.lower() == name.lower()]
    return items[0] if len(items) == 1 else None


def _of_column(column: exp.Column, statement: Statement) -> Formula:
    field = statement.field(column)
    if field:
        return Formula("stored", field)
    inner = next((each.inner for each in statement.owners(column)), None)
    if isinstance(inner, exp.Select):
        items = [each for each in inner.selects if each.alias_or_name.lower() == column.name.lower()]
        is_recursive = any(each is column for each in inner.find_all(exp.Column))
        if items and not is_recursive:
            return formula_of(items[0], statement)
    return Formula("other" if statement.tree.find(exp.AggFunc, exp.Window) else "stored")


def _of_sum_or_mean(call: exp.Sum | exp.Avg, statement: Statement) -> Formula:
    argument = _bare(call.this)
    if isinstance(argument, exp.Case) and len(argument.args["ifs"]) == 1:
        argument = argument.args["ifs"][0].args["true"]
    inner = formula_of(argument, statement)
    conditions = (*inner.conditions, *_conditions(call))
    if inner.kind == "other" or isinstance(argument, exp.Distinct):
        return Formula("other")
    if isinstance(call, exp.Avg):  # the mean of monthly sums is not the mean of the column
        return Formula("mean", inner.field, conditions=conditions) if inner.kind == "stored" else Formula("derived")
    if argument.is_number:
        return Formula("count", counted=_rows_of(call, statement), conditions=conditions)
    if inner.kind in ("mean", "derived"):
        return Formula("derived")
    return replace(inner, kind="count" if inner.kind == "count" else "sum", conditions=conditions)


def _conditions(call: exp.Expr) -> tuple[exp.Expr, ...]:
    tests = [each.this for each in call.find_all(exp.If)]
    if isinstance(_bare(call.this or call), exp.Predicate):
        tests.append(call.this)
    return tuple(part for test in tests for part in conjuncts(test))


def _counted(call: exp.Count, statement: Statement) -> str:
    if not isinstance(call.this, exp.Distinct):
        return _rows_of(call, statement)
    field = formula_of(call.this.expressions[0], statement).field
    if not field or len(call.this.expressions) > 1:
        return ""
    return field.table.bare_name if _is_own_key(field) else field.column.name


def _is_own_key(field: Field) -> bool:
    """Files and data frames declare no keys."""
    return field.table.primary_key == (field.column.name,) or field.column.name.lower() == "id"


def _rows_of(call: exp.Expr, statement: Statement) -> str:
    """Of orders joined to their customers, each row is an order."""
    select = call.parent_select
    if not select:
        return ""
    parents = []
    for equality in select.find_all(exp.EQ):
        left, right = statement.field(equality.left), statement.field(equality.right)
        for child, parent in ((left, right), (right, left)):
            if child and parent and (points_at(child, parent) or _is_own_key(parent)):
                parents.append(parent.source)
    finest = [each.table for each in statement.sources(select) if each not in parents]
    return finest[0].bare_name if len(finest) == 1 and finest[0] else ""

"""What each column of a result really computes, whatever its query calls it."""

from dataclasses import dataclass, replace
from typing import Literal

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlagent.core.catalog import Catalog
from sqlagent.core.records import Outcome
from sqlagent.sql.joins import points_at
from sqlagent.sql.query import Field, Source, Statement, conjuncts

Kind = Literal[
    "stored",
    "sum",
    "count",
    "mean",
    "derived",  # arithmetic on sums and counts
    "averaged",  # arithmetic with a mean in it, a division by a count, or a mean of figures
    "borrowed",  # it may be of other rows than its own, as a window or a subquery is
    "other",  # a maximum, a median and the like
]
_INHERITED: tuple[Kind, ...] = ("other", "borrowed", "averaged")  # arithmetic is of the first that a part has


@dataclass(frozen=True)
class Formula:
    kind: Kind
    field: Field | None = None  # the one stored column that it shows, sums or averages
    counted: str = ""  # the table or the column whose members it counts
    conditions: tuple[exp.Expr, ...] = ()  # within it, at any depth
    inputs: tuple[Field, ...] = ()  # every stored column that its value comes from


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
            elif query.is_star and computes:
                found[name] = Formula("borrowed")
    return found


def formula_of(item: exp.Expr, statement: Statement) -> Formula:
    node = _bare(item)
    if isinstance(node, exp.Column):
        return _of_column(node, statement)
    if isinstance(node, exp.Window | exp.Query):
        return Formula("borrowed")
    if isinstance(node, exp.Filter):
        whole = formula_of(node.this, statement)
        return replace(whole, conditions=(*whole.conditions, *conjuncts(node.expression)))
    if isinstance(node, exp.Predicate):
        return _of_test(node)
    if isinstance(node, exp.If):
        return _of_branch(node, statement)
    if isinstance(node, exp.Nullif):
        return _of_nullif(node, statement)
    if isinstance(node, exp.Div):
        return _of_quotient(node, statement)
    if isinstance(node, exp.Count):
        return _of_count(node, statement)
    if isinstance(node, exp.Sum | exp.Avg):
        return _of_sum_or_mean(node, statement)
    if isinstance(node, exp.AggFunc):
        return Formula("other")
    return _combined(_parts(node, statement))


def _parts(node: exp.Expr, statement: Statement) -> list[Formula]:
    return [formula_of(each, statement) for each in node.iter_expressions()]


def _combined(parts: list[Formula]) -> Formula:
    """Arithmetic hides nothing that is true of its parts."""
    kinds = {"averaged" if each.kind == "mean" else each.kind for each in parts}
    plain: Kind = "stored" if kinds <= {"stored"} else "derived"
    return Formula(
        next((kind for kind in _INHERITED if kind in kinds), plain),
        conditions=tuple(condition for each in parts for condition in each.conditions),
        inputs=tuple(field for each in parts for field in each.inputs),
    )


def _bare(node: exp.Expr) -> exp.Expr:
    """Without what leaves a figure as it is."""
    if isinstance(node, exp.Alias | exp.Paren | exp.Cast | exp.Round) or _fills_gaps(node):
        return _bare(node.this)
    if isinstance(node, exp.Mul | exp.Div) and _is_one(node.right):
        return _bare(node.left)
    if isinstance(node, exp.Mul) and _is_one(node.left):
        return _bare(node.right)
    return node


def _is_one(node: exp.Expr) -> bool:
    return node.is_number and node.to_py() == 1


def _fills_gaps(node: exp.Expr) -> bool:
    return isinstance(node, exp.Coalesce) and all(isinstance(each, exp.Literal) for each in node.expressions)


def _named(name: str, query: exp.Expr) -> exp.Expr | None:
    """The one expression that is given this name, at any depth."""
    items = [each for each in query.find_all(exp.Alias) if each.alias.lower() == name.lower()]
    return items[0] if len(items) == 1 else None


def _of_column(column: exp.Column, statement: Statement) -> Formula:
    field = statement.field(column)
    if field:
        return Formula("stored", field, inputs=(field,))
    source = next(iter(statement.owners(column)), None)
    if source and isinstance(source.inner, exp.Select):
        items = [each for each in source.inner.selects if each.alias_or_name.lower() == column.name.lower()]
        is_recursive = any(each is column for each in source.inner.find_all(exp.Column))
        if items and not is_recursive:
            return Formula("borrowed") if _is_repeated(source, statement) else formula_of(items[0], statement)
    return Formula("other" if statement.tree.find(exp.AggFunc, exp.Window) else "stored")


def _is_repeated(source: Source, statement: Statement) -> bool:
    """A grand total that is joined to rows is the figure of none of them."""
    select = source.node.parent_select
    beside = statement.sources(select) if select else []
    return _is_grand_total(source) and not all(map(_is_grand_total, beside))


def _is_grand_total(source: Source) -> bool:
    query = source.inner
    if not isinstance(query, exp.Select) or query.args.get("group"):
        return False
    return any(each.find(exp.AggFunc) and not each.find(exp.Window) for each in query.selects)


def _of_test(test: exp.Expr) -> Formula:
    """What is only tested is no input."""
    return Formula("stored", conditions=tuple(conjuncts(test)))


def _of_branch(branch: exp.If, statement: Statement) -> Formula:
    values = [formula_of(each, statement) for each in branch.iter_expressions() if each is not branch.this]
    return _combined([_of_test(branch.this), *values])


def _of_nullif(call: exp.Nullif, statement: Statement) -> Formula:
    """It takes a stored value out of a count or a mean. Of a figure, it only guards a division."""
    value = formula_of(call.this, statement)
    return replace(value, conditions=(*value.conditions, call)) if value.kind == "stored" else value


def _of_quotient(quotient: exp.Div, statement: Statement) -> Formula:
    above, below = formula_of(quotient.left, statement), formula_of(quotient.right, statement)
    whole = _combined([above, below])
    if whole.kind != "derived" or below.kind != "count":
        return whole
    is_of_its_rows = above.kind == "sum" and above.field and above.field.table.bare_name == below.counted
    return replace(whole, kind="averaged", field=above.field if is_of_its_rows else None)


def _of_sum_or_mean(call: exp.Sum | exp.Avg, statement: Statement) -> Formula:
    whole = _combined(_parts(call, statement))
    argument = _bare(call.this)
    if isinstance(argument, exp.Distinct):
        return Formula("other")
    if whole.kind in _INHERITED:
        return whole
    if isinstance(argument, exp.Case) and len(argument.args["ifs"]) == 1:
        argument = argument.args["ifs"][0].args["true"]
    inner = formula_of(argument, statement)
    if isinstance(call, exp.Avg):
        is_of_figures = inner.kind != "stored"  # the mean of monthly sums is not the mean of the column
        return replace(whole, kind="averaged") if is_of_figures else replace(whole, kind="mean", field=inner.field)
    if argument.is_number:
        return replace(whole, kind="count", counted=_rows_of(call, whole, statement))
    if inner.kind == "derived":
        return whole
    return replace(whole, kind="count" if inner.kind == "count" else "sum", field=inner.field, counted=inner.counted)


def _of_count(call: exp.Count, statement: Statement) -> Formula:
    whole = _combined(_parts(call, statement))
    is_distinct = isinstance(call.this, exp.Distinct)
    counted = _members_of(call.this, statement) if is_distinct else _rows_of(call, whole, statement)
    return replace(whole, kind="count", counted=counted)


def _members_of(distinct: exp.Distinct, statement: Statement) -> str:
    field = formula_of(distinct.expressions[0], statement).field
    if not field or len(distinct.expressions) > 1:
        return ""
    return field.table.bare_name if _is_own_key(field) else field.column.name


def _is_own_key(field: Field) -> bool:
    """Files and data frames declare no keys."""
    return field.table.primary_key == (field.column.name,) or field.column.name.lower() == "id"


def _rows_of(call: exp.Expr, argument: Formula, statement: Statement) -> str:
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
    finest = [each for each in statement.sources(select) if each not in parents]
    if len(finest) != 1 or not finest[0].table:
        return ""
    # An outer join also has a row for a customer with no order. Only a column of the orders passes over that.
    reads_it = any(each.source is finest[0] for each in argument.inputs)
    is_sure = reads_it or not _may_be_absent(finest[0], select)
    return finest[0].table.bare_name if is_sure else ""


def _may_be_absent(source: Source, select: exp.Select) -> bool:
    for join in select.args.get("joins") or []:
        keeps_the_others = "LEFT" if join.this is source.node else "RIGHT"
        if join.side in (keeps_the_others, "FULL"):
            return True
    return False

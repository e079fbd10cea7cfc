"""Clauses that make the engine do more than the rows need."""

from sqlglot import exp

from sqlagent.sql.checks.probes import group_keys
from sqlagent.sql.query import Query, conjuncts


def or_to_in(node: exp.Expr, query: Query) -> exp.Expr | None:
    if not isinstance(node, exp.Or) or not node.find_ancestor(exp.Where):
        return None
    tests = list(node.flatten())
    if not all(isinstance(t, exp.EQ) and isinstance(t.right, exp.Literal) and t.left == tests[0].this for t in tests):
        return None
    return exp.In(this=tests[0].this.copy(), expressions=[test.expression.copy() for test in tests])


def or_to_union(node: exp.Expr, query: Query) -> exp.Expr | None:
    """Each side can then use its own index. The second leaves out the rows of the first, so none is doubled or lost."""
    if node is not query.tree or not isinstance(node, exp.Select) or node.find(exp.AggFunc, exp.Window):
        return None
    if not has_only(node, "expressions", "from_", "joins", "where") or not node.args.get("where"):
        return None
    either = node.args["where"].this.unnest()
    sides = list(either.flatten()) if isinstance(either, exp.Or) else []
    fields = {query.field(side.this) if isinstance(side, exp.Predicate) else None for side in sides}
    if len(sides) != 2 or len(fields - {None}) != 2:
        return None
    unmet = exp.not_(exp.Coalesce(this=sides[0].copy(), expressions=[exp.false()]))
    first, second = node.where(sides[0].copy(), append=False), node.where(sides[1].copy(), unmet, append=False)
    return exp.union(first, second, distinct=False)


def drop_distinct(node: exp.Expr, query: Query) -> exp.Expr | None:
    if not isinstance(node, exp.Select) or not node.args.get("distinct") or node.args["distinct"].args.get("on"):
        return None
    sources = query.sources(node)
    table = sources[0].table if len(sources) == 1 and not node.args.get("group") else None
    shown = {field.column.name for output in node.expressions if (field := query.field(output.unalias()))}
    everything = any(output == exp.Star() for output in node.expressions)
    if not (table and table.primary_key and (everything or shown.issuperset(table.primary_key))):
        return None
    node.set("distinct", None)
    return node


def having_to_where(node: exp.Expr, query: Query) -> exp.Expr | None:
    if not isinstance(node, exp.Select) or not (group := node.args.get("group")):
        return None
    if group.find(exp.Rollup, exp.Cube, exp.GroupingSets):
        return None
    keys = {query.field(key) for key in group_keys(query, node)} - {None}
    early, late = list[exp.Expr](), list[exp.Expr]()
    for condition in conjuncts(node.args.get("having")):
        on_keys = all(query.field(column) in keys for column in condition.find_all(exp.Column))
        (early if on_keys and not condition.find(exp.AggFunc, exp.Anonymous, exp.Select) else late).append(condition)
    if not early:
        return None
    node.set("having", exp.Having(this=exp.and_(*late)) if late else None)
    return node.where(*early, copy=False)


def has_only(select: exp.Expr, *clauses: str) -> bool:
    return all(name in clauses for name, value in select.args.items() if value)

"""One spelling for expressions that differ only in the order of their operands, or in their brackets."""

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from sqlagent.core.catalog import Catalog
from sqlagent.knowledge.importers.draft import Term
from sqlagent.knowledge.names import Names
from sqlagent.knowledge.records import Formula, Join, Metric
from sqlagent.sql.query import conjuncts

_MIRRORED: dict[type[exp.Expr], type[exp.Expr]] = {
    exp.EQ: exp.EQ,
    exp.NEQ: exp.NEQ,
    exp.Mul: exp.Mul,
    exp.LT: exp.GT,
    exp.GT: exp.LT,
    exp.LTE: exp.GTE,
    exp.GTE: exp.LTE,
}


def canonical(node: exp.Expr) -> exp.Expr:
    """A copy, in which `9 != (status)` and `status NOT IN (9)` have both become `status <> 9`."""
    holder = exp.Tuple(expressions=[node.unnest().copy()])
    for each in reversed(list(holder.expressions[0].dfs())):
        each.comments = None
        plain = _plain(each)
        if plain is not each:
            each.replace(plain)
    result: exp.Expr = holder.expressions[0]
    return result


def signature(entry: Join | Term, catalog: Catalog) -> object:
    """Equal for two entries that compute the same, whatever their names and spelling."""
    if isinstance(entry, Formula):
        return entry.formula
    if isinstance(entry, Join):
        own, theirs = ([name.lower() for name in end] for end in entry.ends)
        return frozenset(map(frozenset, zip(own, theirs, strict=True)))
    table = Names(catalog).find(entry.table)
    if not table:
        return entry

    def parts(sql: str) -> frozenset[str]:
        tree = parse_one(sql, dialect=catalog.dialect)
        for column in list(tree.find_all(exp.Column)):
            column.replace(exp.column(column.name.lower(), (column.table or table.bare_name).lower()))
        return frozenset(canonical(part).sql() for part in conjuncts(tree))

    where = entry.where if isinstance(entry, Metric) else ""
    try:
        return table.name, parts(entry.sql), parts(where) if where else None
    except SqlglotError:
        return entry


def _plain(node: exp.Expr) -> exp.Expr:
    """One node, whose children are plain already."""
    if isinstance(node, exp.Paren) and isinstance(node.this, exp.Column | exp.Literal | exp.AggFunc | exp.Paren):
        return node.this
    if isinstance(node, exp.Count) and isinstance(node.this, exp.Literal | exp.Placeholder):
        return exp.Count(this=exp.Star())
    if isinstance(node, exp.Not) and isinstance(node.this.unnest(), exp.EQ):
        equality = node.this.unnest()
        return exp.NEQ(this=equality.left, expression=equality.right)
    if isinstance(node, exp.In) and len(node.expressions) == 1:
        return exp.EQ(this=node.this, expression=node.expressions[0])
    if isinstance(node, exp.In) and node.expressions:
        node.set("expressions", sorted(node.expressions, key=_rank))
    if isinstance(node, exp.And | exp.Or):
        combine = exp.and_ if isinstance(node, exp.And) else exp.or_
        return combine(*sorted(node.flatten(), key=_rank))
    if isinstance(node, exp.Binary) and type(node) in _MIRRORED and _may_swap(node):
        return _MIRRORED[type(node)](this=node.right, expression=node.left)
    return node


def _may_swap(node: exp.Binary) -> bool:
    # `a / b * c` is not `c * a / b` where division is by whole numbers.
    is_chain = isinstance(node.left, exp.Binary if isinstance(node, exp.Mul) else exp.Predicate)
    return not is_chain and _rank(node.right) < _rank(node.left)


def _rank(node: exp.Expr) -> tuple[bool, str]:
    """Columns come before values."""
    return not node.find(exp.Column, exp.AggFunc), node.sql().lower()

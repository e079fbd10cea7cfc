"""Name the first way in which a query with wrong rows differs from the gold query."""

from collections import Counter
from collections.abc import Sequence

from sqlglot import exp

_TESTS = (exp.Predicate, exp.Not, exp.Or)


def difference(ours: exp.Expr, gold: exp.Expr) -> str:
    """A hint for sorting failures, not a proof: equivalent queries can differ in form."""
    return next((kind for kind, aspect in _ASPECTS if aspect(ours) != aspect(gold)), "columns")


def is_ordered(query: exp.Expr) -> bool:
    return bool(query.args.get("order") or query.unnest().args.get("order"))


def _tables(query: exp.Expr) -> object:
    named_here = {cte.alias.lower() for cte in query.find_all(exp.CTE)}
    return {table.name.lower() for table in query.find_all(exp.Table)} - named_here


def _filter(query: exp.Expr) -> object:
    clauses = list(query.find_all(exp.Where, exp.Having))
    tests = {test.key for clause in clauses for test in clause.find_all(*_TESTS)}
    return tests, _leaves(clauses), {node.key for node in query.find_all(exp.SetOperation)}


def _aggregation(query: exp.Expr) -> object:
    functions = Counter(node.key for node in query.find_all(exp.AggFunc) if not node.find_ancestor(exp.Order))
    return functions, _leaves(list(query.find_all(exp.Group))), bool(query.find(exp.Distinct))


def _order(query: exp.Expr) -> object:
    directions = [bool(key.args.get("desc")) for key in query.find_all(exp.Ordered)]
    return directions, _leaves(list(query.find_all(exp.Order, exp.Limit, exp.Offset)))


def _joins(query: exp.Expr) -> object:
    joins = list(query.find_all(exp.Join))
    return _leaves(joins), sorted(join.side for join in joins)


def _leaves(clauses: Sequence[exp.Expr]) -> set[str]:
    """Names and values, without table aliases. Quoting is ignored, since SQLite reads "text" as a value."""
    leaves = (leaf for clause in clauses for leaf in clause.find_all(exp.Column, exp.Literal))
    return {
        leaf.name if isinstance(leaf, exp.Literal) or leaf.this.args.get("quoted") else leaf.name.lower()
        for leaf in leaves
    }


# An earlier mistake usually causes the later ones.
_ASPECTS = (
    ("tables", _tables),
    ("filter", _filter),
    ("aggregation", _aggregation),
    ("order", _order),
    ("join", _joins),
)

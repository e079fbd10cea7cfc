"""Subqueries that run once for each row."""

from itertools import count

from sqlglot import exp

from sqlagent.sql.query import Query, clause_of, conjuncts
from sqlagent.sql.rewrites.clauses import has_only

_PLAIN = ("expressions", "from_", "joins", "where")
_FIGURES = (exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max)
_MEANS_SOME = {
    (exp.GT, "0"): True,
    (exp.GTE, "1"): True,
    (exp.NEQ, "0"): True,
    (exp.EQ, "0"): False,
    (exp.LT, "1"): False,
}
_Pair = tuple[exp.Expr, exp.Expr]  # a column of the subquery, and the outer one that it must equal


def count_to_exists(node: exp.Expr, query: Query) -> exp.Expr | None:
    if not isinstance(node, exp.Binary) or not isinstance(node.left, exp.Subquery) or not node.right.is_int:
        return None
    inner, some = node.left.this, _MEANS_SOME.get((type(node), query.text(node.right)))
    if (
        some is None
        or not _is_plain(inner)
        or [query.text(e.unalias()) for e in inner.selects] not in (["COUNT(*)"], ["COUNT(1)"])
    ):
        return None
    exists = exp.Exists(this=inner.select("1", append=False))
    return exists if some else exp.Not(this=exists)


def scalar_to_join(node: exp.Expr, query: Query) -> exp.Expr | None:
    """Only the aggregates move, so that what is done with them still applies to a row with no match."""
    if not isinstance(node, exp.Subquery) or isinstance(node.parent, exp.From | exp.Join | exp.In | exp.Any | exp.All):
        return None
    if not _is_plain(inner := node.this) or len(inner.selects) != 1:
        return None
    value = exp.paren(inner.selects[0].unalias())
    calls = list(value.find_all(exp.AggFunc))
    if not calls or value.find(exp.Window, exp.Filter, exp.Select, exp.Anonymous):
        return None
    loose = any(not column.find_ancestor(exp.AggFunc) for column in value.find_all(exp.Column))
    if loose or not all(isinstance(call, _FIGURES) and not call.expressions for call in calls):
        return None
    if not (name := _join(node, inner, query, figures=calls)):
        return None
    for number, call in enumerate(calls, 1):
        figure = exp.column(f"{name}_value{number}", name)
        zero = exp.Coalesce(this=figure.copy(), expressions=[exp.Literal.number(0)])
        call.replace(zero if isinstance(call, exp.Count) else figure)
    result = value if isinstance(value.this, exp.Binary | exp.Unary | exp.Predicate) else value.this
    return exp.alias_(result, node.args["alias"].this) if node.alias else result


def exists_to_join(node: exp.Expr, query: Query) -> exp.Expr | None:
    negated = isinstance(node, exp.Not)
    test = node.this if negated else node
    if not isinstance(test, exp.Exists) or not _is_plain(inner := test.this) or inner.find(exp.AggFunc, exp.Anonymous):
        return None
    name = _join(node, inner, query)
    return _matched(name, negated) if name else None


def in_to_join(node: exp.Expr, query: Query) -> exp.Expr | None:
    """NOT IN finds nothing once a NULL is involved, so it is rewritten only where none can be."""
    negated = isinstance(node, exp.Not)
    test = node.this if negated else node
    if not isinstance(test, exp.In) or not test.args.get("query") or not _is_plain(inner := test.args["query"].this):
        return None
    outer, pair = node.parent_select, (inner.selects[0].unalias(), test.this)
    if not outer or not any(node is each for each in conjuncts(outer.args.get("where"))):
        return None
    fields = [query.field(column) for column in pair]
    padded = any(join.side for join in outer.find_all(exp.Join))
    if negated and (
        padded or any(not f or (f.column.nullable and (f.column.name,) != f.table.primary_key) for f in fields)
    ):
        return None
    name = _join(node, inner, query, pair=pair)
    return _matched(name, negated) if name else None


def _is_plain(inner: exp.Expr) -> bool:
    return isinstance(inner, exp.Select) and has_only(inner, *_PLAIN)


def _matched(name: str, negated: bool) -> exp.Expr:
    missing = exp.Is(this=exp.column(f"{name}_key1", name), expression=exp.Null())
    return missing if negated else exp.Not(this=missing)


def _join(
    node: exp.Expr, inner: exp.Select, query: Query, figures: list[exp.AggFunc] | None = None, pair: _Pair | None = None
) -> str | None:
    """Join the subquery, grouped to one row a key, to the SELECT around it. Gives its alias."""
    outer = node.parent_select
    if outer is None or not _can_join(node, outer, query):
        return None
    pairs, rest = [pair] if pair else [], []
    for condition in conjuncts(inner.args.get("where")):
        sides = [condition.left, condition.right] if isinstance(condition, exp.EQ) else []
        outside = [isinstance(side, exp.Column) and query.is_outer(side, inner) for side in sides]
        if sum(outside) == 1:
            pairs.append((sides[outside[0]], sides[outside[1]]))
        else:
            rest.append(condition)
    moved = [column for column in inner.find_all(exp.Column) if query.is_outer(column, inner)]
    if not pairs or any(all(column is not theirs for _, theirs in pairs) for column in moved):
        return None
    for own, theirs in pairs:  # unlike types could match one row with several groups
        a, b = query.field(own), query.field(theirs)
        if not a or not b or a.column.kind != b.column.kind or b.source not in query.sources(outer):
            return None
    name = next(name for number in count(1) if (name := f"sub{number}") not in query.sql.lower())
    keys = [exp.alias_(own, f"{name}_key{n}") for n, (own, _) in enumerate(pairs, 1)]
    values = [exp.alias_(call, f"{name}_value{n}") for n, call in enumerate(figures or [], 1)]
    grouped = inner.select(*keys, *values, append=False).group_by(*(own.copy() for own, _ in pairs))
    grouped.set("where", exp.Where(this=exp.and_(*rest)) if rest else None)
    on = [exp.column(key.alias, name).eq(theirs) for key, (_, theirs) in zip(keys, pairs, strict=True)]
    for star in [output for output in outer.expressions if isinstance(output, exp.Star)]:
        own_columns = [
            exp.Column(this=exp.Star(), table=s.identifier and s.identifier.copy()) for s in query.sources(outer)
        ]
        star.replace(own_columns)
    outer.append("joins", exp.Join(this=grouped.subquery(name), side="LEFT", on=exp.and_(*on)))
    return name


def _can_join(node: exp.Expr, outer: exp.Select, query: Query) -> bool:
    """Whether the node is worked out for single rows, and a star can be kept from taking in the new columns."""
    clause, joins = clause_of(node, outer).arg_key, outer.args.get("joins") or []
    totals = (call for output in outer.expressions for call in output.find_all(exp.AggFunc))
    grouped = outer.args.get("group") or any(call.parent_select is outer for call in totals)
    per_row = not grouped or isinstance(node.find_ancestor(exp.AggFunc, exp.Select), exp.AggFunc)
    stars = [output for output in outer.expressions if isinstance(output, exp.Star)]
    merged = any(join.args.get("using") or join.method for join in joins)
    if stars and (merged or stars != [exp.Star()] or not all(source.identifier for source in query.sources(outer))):
        return False
    return clause == "where" or (clause in ("expressions", "order") and per_row)

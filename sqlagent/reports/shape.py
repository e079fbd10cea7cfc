"""What a query's text proves about the columns of its result."""

from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlagent.core.records import Outcome


@dataclass(frozen=True)
class Shape:
    grouped: frozenset[str] = frozenset()
    totals: frozenset[str] = frozenset()  # sums and counts, whatever they are called
    additive: frozenset[str] = frozenset()  # totals over every group, so that rows can be added up
    ordered: bool = False
    ranked_by: str | None = None  # the column whose first rows a LIMIT keeps


def shape_of(outcome: Outcome) -> Shape:
    try:
        query = sqlglot.parse_one(outcome.sql or "", read="sqlite")  # it reads every style of quoting
    except SqlglotError:
        return Shape()
    order, group = query.args.get("order"), query.args.get("group")
    if not isinstance(query, exp.Select) or query.is_star or len(query.selects) != len(outcome.result.columns):
        return Shape(ordered=bool(order))
    selected = dict(zip(outcome.result.columns, query.selects, strict=True))

    def column(term: exp.Expr) -> str | None:
        for place, (name, item) in enumerate(selected.items(), 1):
            by_name = isinstance(term, exp.Column) and term.name.lower() == item.alias_or_name.lower()
            if term == item.unalias() or term.sql() == str(place) or by_name:
                return name
        return None

    totals = {name: total for name, item in selected.items() if (total := _total(item))}
    partial = outcome.result.truncated or any(query.args.get(k) for k in ("limit", "offset", "having", "qualify"))
    overlapping = not group or group.find(exp.Rollup, exp.Cube, exp.GroupingSets) or query.args.get("distinct")
    terms = group.expressions if group else []
    if group and group.args.get("all") and not terms:
        terms = [item.unalias() for item in query.selects if not item.find(exp.AggFunc)]
    return Shape(
        grouped=frozenset(name for term in terms if (name := column(term))),
        totals=frozenset(totals),
        additive=frozenset(n for n, t in totals.items() if not (partial or overlapping or t.find(exp.Distinct))),
        ordered=bool(order),
        ranked_by=column(order.expressions[0].this) if order and query.args.get("limit") else None,
    )


def _total(node: exp.Expr) -> exp.Expr | None:
    """The SUM or COUNT that an expression only rescales."""
    if isinstance(node, exp.Sum | exp.Count):
        return node
    other = node.args.get("expression") or node.args.get("decimals")
    constant = other.name if isinstance(other, exp.Literal) and other.is_number else ""
    harmless = (
        isinstance(node, exp.Alias | exp.Paren)
        or (isinstance(node, exp.Cast) and node.to.is_type("double"))
        or (isinstance(node, exp.Coalesce) and [item.sql() for item in node.expressions] == ["0"])
        or (isinstance(node, exp.Mul) and constant)
        or (isinstance(node, exp.Div) and "." in constant)  # integer division loses a remainder in each row
        or (isinstance(node, exp.Round) and constant.isdigit() and int(constant) >= 2)
    )
    return _total(node.this) if harmless else None

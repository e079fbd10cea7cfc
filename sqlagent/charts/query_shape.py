"""What is known of a result's columns: from their roles in a typed query, or else from the SQL's text."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlagent.charts.columns import cells, number
from sqlagent.core.records import Outcome, Role
from sqlagent.core.words import words

_LEVELS = {"avg", "average", "mean", "median", "min", "max", "rate", "ratio", "price", "age", "rating", "per"}
_SHARES = {"percent", "percentage", "pct", "share"}


@dataclass(frozen=True)
class Shape:
    grouped: frozenset[str] = frozenset()
    totals: frozenset[str] = frozenset()  # sums and counts, whatever they are called
    additive: frozenset[str] = frozenset()  # totals over every group, so that rows can be added up
    ordered: bool = False
    sorted_by: str | None = None
    ranked_by: str | None = None  # the column whose first rows a LIMIT keeps
    unsummable: frozenset[str] = frozenset()  # averages, ratios, distinct counts and totals beside their subtotals


def can_be_summed(outcome: Outcome, name: str) -> bool:
    """Whether the rows may be shown as parts of their sum. Only `Shape.additive` proves that sum to be the whole."""
    shape, said = shape_of(outcome), set(words(name))
    if name in outcome.roles:
        return outcome.roles[name] == "total"
    if name in shape.totals:
        return name not in shape.unsummable
    if name in shape.unsummable or said & (_LEVELS | _SHARES) or re.search("平均|率|单价", name):
        total = math.fsum(number(cell) or 0 for cell in cells(outcome.result, name))
        return not said & _LEVELS and any(math.isclose(total, whole, rel_tol=0.002) for whole in (1, 100))
    return True


def shape_of(outcome: Outcome) -> Shape:
    written = _shape(outcome.sql or "", tuple(outcome.result.columns), outcome.result.truncated)
    return _by_roles(outcome, written) if outcome.roles else written


def _by_roles(outcome: Outcome, written: Shape) -> Shape:
    """Compiled SQL is always sorted, so only an order that was asked for counts."""

    def having(role: Role) -> frozenset[str]:
        return frozenset(name for name, its in outcome.roles.items() if its == role)

    asked = outcome.query or {}
    is_whole = outcome.has_every_group and not outcome.result.truncated
    is_ordered = "order" in asked or "limit" in asked
    return replace(
        written,
        grouped=having("group"),
        totals=having("total"),
        additive=having("total") if is_whole else frozenset(),
        unsummable=having("level"),
        ordered=is_ordered,
        sorted_by=written.sorted_by if is_ordered else None,
    )


@lru_cache(maxsize=64)
def _shape(sql: str, columns: tuple[str, ...], truncated: bool) -> Shape:
    try:
        query = sqlglot.parse_one(sql, read="sqlite")  # it reads every style of quoting
    except SqlglotError:
        return Shape()
    order, group = query.args.get("order"), query.args.get("group")
    if not isinstance(query, exp.Select) or query.is_star or len(query.selects) != len(columns):
        return Shape(ordered=bool(order))
    selected = dict(zip(columns, query.selects, strict=True))

    def column(term: exp.Expr) -> str | None:
        for place, (name, item) in enumerate(selected.items(), 1):
            by_name = isinstance(term, exp.Column) and term.name.lower() == item.alias_or_name.lower()
            if term == item.unalias() or term.sql() == str(place) or by_name:
                return name
        return None

    totals = {name: total for name, item in selected.items() if (total := _total(item))}
    partial = truncated or any(query.args.get(k) for k in ("limit", "offset", "having", "qualify"))
    subtotals = group and group.find(exp.Rollup, exp.Cube, exp.GroupingSets)
    overlapping = not group or subtotals or query.args.get("distinct")
    terms = group.expressions if group else []
    if group and group.args.get("all") and not terms:
        terms = [item.unalias() for item in query.selects if not item.find(exp.AggFunc)]
    sorted_by = column(order.expressions[0].this) if order else None
    return Shape(
        grouped=frozenset(name for term in terms if (name := column(term))),
        totals=frozenset(totals),
        additive=frozenset(n for n, t in totals.items() if not (partial or overlapping or t.find(exp.Distinct))),
        ordered=bool(order),
        sorted_by=sorted_by,
        ranked_by=sorted_by if query.args.get("limit") else None,
        unsummable=frozenset(
            name
            for name, item in selected.items()
            if subtotals or item.find(exp.Distinct) or (name not in totals and _is_level(item))
        ),
    )


def _is_level(item: exp.Expr) -> bool:
    ratio = any(not isinstance(part.expression, exp.Literal) for part in item.find_all(exp.Div))
    calls = item.find_all(exp.AggFunc, exp.Window)
    return ratio or any(not isinstance(call, exp.Sum | exp.Count) for call in calls)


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

"""Conditions that can never be true, or never false."""

from collections.abc import Iterator
from itertools import combinations

from sqlglot import exp

from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.joining import listed
from sqlagent.sql.checks.probes import any_group, profile
from sqlagent.sql.query import Query, conjuncts


def null_comparison(query: Query) -> Iterator[Fault]:
    for test in query.tree.find_all(exp.EQ, exp.NEQ):
        for value, null in ((test.left, test.right), (test.right, test.left)):
            if isinstance(null, exp.Null):
                right = exp.Is(this=value.copy(), expression=exp.Null())
                message = f"{query.text(test)} is never true: only IS NULL and IS NOT NULL can test for NULL."
                yield Fault("null_comparison", message, test, right if isinstance(test, exp.EQ) else right.not_())


def not_in_null(query: Query) -> Iterator[Fault]:
    for test in query.tree.find_all(exp.In):
        parent = test.parent.parent if isinstance(test.parent, exp.Paren) else test.parent
        if not isinstance(parent, exp.Not):
            continue
        if any(isinstance(item, exp.Null) for item in test.expressions):
            yield Fault("not_in_null", "NOT IN is never true, because its list holds NULL.", test)
        if (output := listed(test)) is None or (inner := output.parent_select) is None:
            continue
        field, outer = query.field(output), any(join.side for join in inner.args.get("joins") or [])
        if field and not outer and (seen := profile(query, field)).complete and not seen.nulls:
            continue
        if not inner.args.get("limit") and any_group(query, inner, f"COUNT(*) > COUNT({query.text(output)})"):
            message = f"NOT IN is never true, because {field or query.text(output)} holds NULL."
            yield Fault("not_in_null", message, inner, inner.where(output.is_(exp.Null()).not_()))


def contradiction(query: Query) -> Iterator[Fault]:
    for where in query.tree.find_all(exp.Where):
        tests = [c for c in conjuncts(where) if isinstance(c, exp.EQ) and isinstance(c.right, exp.Literal)]
        for one, other in combinations(tests, 2):
            field = query.field(one.left)
            if field and field == query.field(other.left) and one.right.name.lower() != other.right.name.lower():
                message = f"No row has both {query.text(one)} and {query.text(other)}."
                yield Fault("contradiction", f"{message} Use IN for either, or INTERSECT for both.", where)


def self_comparison(query: Query) -> Iterator[Fault]:
    for test in query.tree.find_all(exp.EQ):
        if isinstance(test.left, exp.Column) and test.left == test.right:
            message = f"{query.text(test)} compares a column with itself. Name the table on each side."
            yield Fault("self_comparison", message, test)

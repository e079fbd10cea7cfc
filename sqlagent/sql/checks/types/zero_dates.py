"""MySQL's 0000-00-00 stands for no date, yet it counts as one, and as the earliest."""

import re
from collections.abc import Iterator

from sqlglot import exp

from sqlagent.core.catalog import Column
from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.probes import name, profile, stored
from sqlagent.sql.checks.storage import RANGES
from sqlagent.sql.checks.types.origins import columns_holding, stored_field
from sqlagent.sql.moments import without_zero_date
from sqlagent.sql.query import Field, Query, conjuncts

_DATE_PARTS = (exp.TsOrDsToDate, exp.TsOrDsToTimestamp, exp.Year, exp.Quarter, exp.Month, exp.Extract, exp.TimeToStr)
_MISLED = (exp.Min, exp.Count, exp.Coalesce, exp.Is)
_LAST_PLACEHOLDER_YEAR = 1970


def zero_date(query: Query) -> Iterator[Fault]:
    """`shipped_on < '2025-01-01'` holds for every parcel that was never shipped."""
    has_zeros: dict[str, bool] = {}
    for column, field in columns_holding(query, _may_be_zero):
        if not _is_misleading(column) or _is_tested_beside(query, column, field):
            continue
        if str(field) not in has_zeros:
            has_zeros[str(field)] = _has_zeros(query, field)
        if has_zeros[str(field)]:
            message = f"{field} holds 0000-00-00 where it has no date, and MySQL counts that as the earliest date."
            node, right = _without_zeros(column)
            yield Fault("type_mismatch", message, node, None if _may_seek_zeros(query, column, field) else right)


def _may_seek_zeros(query: Query, column: exp.Column, field: Field) -> bool:
    """`shipped_on < '1900-01-01'` and `YEAR(shipped_on) < 1` are ways to find them."""
    tests = column.parent_select.find_all(exp.LT, exp.LTE, exp.GT, exp.GTE) if column.parent_select else ()
    for test in tests:
        lower, upper = (test.this, test.expression)
        if isinstance(test, exp.GT | exp.GTE):
            lower, upper = upper, lower
        if _is_early(upper) and stored_field(query, lower.find(exp.Column) or lower) == field:
            return True
    return False


def _is_early(bound: exp.Expr) -> bool:
    literal = bound.find(exp.Literal)
    year = re.match(r"\d{1,4}", literal.name) if literal and not bound.find(exp.Interval, exp.Column) else None
    return year is not None and int(year[0]) <= _LAST_PLACEHOLDER_YEAR


def _without_zeros(column: exp.Column) -> tuple[exp.Expr, exp.Expr]:
    """What to replace, and with what. A bound in WHERE keeps its bare column, so that an index serves it."""
    test = column.parent
    if isinstance(test, RANGES) and any(test is each for each in conjuncts(column.find_ancestor(exp.Where))):
        return test, exp.and_(column.copy() > 0, test.copy())
    return column, without_zero_date(column)


def _may_be_zero(column: Column, dialect: str) -> bool:
    return dialect == "mysql" and column.kind == "date"


def _is_misleading(column: exp.Column) -> bool:
    node: exp.Expr = column
    while isinstance(node.parent, (*_DATE_PARTS, exp.Cast, exp.Distinct, exp.Paren)):
        node = node.parent
    user = node.parent
    if isinstance(user, exp.LT | exp.LTE):
        return user.this is node
    if isinstance(user, exp.GT | exp.GTE):
        return user.this is not node
    if isinstance(user, exp.Ordered) and node is column:
        return not user.args.get("desc") and bool(column.parent_select and column.parent_select.args.get("limit"))
    is_a_label = node is not column and isinstance(user, exp.Select | exp.Alias | exp.Group | exp.Ordered)
    return is_a_label or isinstance(user, _MISLED)


def _is_tested_beside(query: Query, column: exp.Column, field: Field) -> bool:
    """Whether another condition on the column has settled what becomes of the zeros."""
    where = column.parent_select.args.get("where") if column.parent_select else None
    settling = [test for test in conjuncts(where) if _is_lower_bound(test) or _names_zero(test)]
    node: exp.Expr = column
    while (parent := node.parent) and not isinstance(parent, exp.Select):
        if isinstance(parent, exp.And):
            settling += filter(_is_lower_bound, conjuncts(parent))
        if isinstance(parent, exp.Connector | exp.Predicate):
            settling += filter(_names_zero, parent.find_all(exp.Predicate))
        node = parent
    subjects = (test.this.find(exp.Column) for test in settling)
    return any(subject and stored_field(query, subject) == field for subject in subjects)


def _is_lower_bound(test: exp.Expr) -> bool:
    return isinstance(test, exp.GT | exp.GTE | exp.Between | exp.EQ)


def _names_zero(test: exp.Expr) -> bool:
    values = (each.name for each in test.iter_expressions() if isinstance(each, exp.Literal))
    return isinstance(test, exp.Predicate) and any(not value.strip("0-: ") for value in values)


def _has_zeros(query: Query, field: Field) -> bool:
    seen = profile(query, field)
    is_all_dates = seen.complete and not seen.nulls  # a zero date is read as NULL
    return not is_all_dates and bool(stored(query, field, f"{name(query, field)} = 0"))

"""Conditions, written as entries of a typed query's `where`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any

from sqlglot import exp

from sqlagent.core.calendar import Span
from sqlagent.core.cells import is_number
from sqlagent.core.errors import QueryError
from sqlagent.metrics.aggregates import dated
from sqlagent.metrics.breakdowns import ALIASED, read_breakdown
from sqlagent.metrics.expressions import Expression, bracketed, parse
from sqlagent.metrics.routes import Ref
from sqlagent.sql.data import Data


@dataclass(frozen=True)
class Among:
    """A test of one column against some values, each a SQL literal or NULL."""

    ref: Ref
    values: tuple[exp.Expr, ...]
    excluded: bool


def written(expression: Expression, data: Data) -> str:
    return expression.fill(lambda ref: exp.Var(this=ref.as_path(data.catalog))).sql(data.catalog.dialect)


def literal(value: Any) -> exp.Expr:
    """A value of a result, as a query compares with it."""
    if is_number(value) and not isinstance(value, bool):
        return exp.Literal.number(value)
    if value is None or isinstance(value, bool | date | bytes):
        return exp.convert(value)
    return exp.Literal.string(str(value))


def one_of(subject: Expression, values: Sequence[exp.Expr], excluded: bool = False) -> Expression:
    """Rows with no value stay when others are excluded, unless NULL is among those."""
    named = [value for value in values if not isinstance(value, exp.Null)]
    has_null = len(named) < len(values)
    operand = bracketed(subject.tree)
    is_null = operand.is_(exp.null())
    if not named:
        return Expression(is_null.not_() if excluded else is_null, subject.refs)
    test: exp.Expr
    if len(named) == 1:
        test = operand.neq(named[0]) if excluded else operand.eq(named[0])
    else:
        test = operand.isin(*named).not_() if excluded else operand.isin(*named)
    keeps_null = has_null != excluded
    return Expression(exp.or_(test, is_null) if keeps_null else test, subject.refs)


def read_among(expression: Expression, data: Data) -> Among | None:
    """The reverse of `one_of`, for a condition on a plain column."""
    tree, keeps_null = expression.tree.unnest(), False
    if isinstance(tree, exp.Or) and _tests_null(tree.right):
        tree, keeps_null = tree.left.unnest(), True
    excluded = isinstance(tree, exp.Not | exp.NEQ) or bool(tree.args.get("negate"))
    test = tree.this.unnest() if isinstance(tree, exp.Not) else tree
    if len(expression.refs) != 1 or not isinstance(test.this, exp.Placeholder):
        return None
    if isinstance(test, exp.In):
        values = list(test.expressions)
    elif isinstance(test, exp.EQ | exp.Is) or (isinstance(test, exp.NEQ) and test is tree):
        values = [test.expression]
    else:
        return None
    if not values or not all(isinstance(value, exp.Literal | exp.Boolean | exp.Null) for value in values):
        return None
    if any(isinstance(value, exp.Null) for value in values):
        is_plain_test = isinstance(test, exp.Is) and not keeps_null  # `= NULL` holds for no row
        return Among(expression.refs[0], tuple(values), excluded) if is_plain_test else None
    may_be_null = expression.refs[0].found_in(data.catalog)[1].nullable
    drops_null = excluded and not keeps_null and may_be_null and not isinstance(test, exp.Is)
    if drops_null or (keeps_null and not excluded):
        values.append(exp.null())
    return Among(expression.refs[0], tuple(values), excluded)


def column_of(entry: str, data: Data) -> Ref:
    expression = read_breakdown(data, entry)[0].expression
    if not expression or not expression.only_ref:
        raise QueryError(f"“{entry[:200]}” is no column.", "unknown_column")
    return expression.only_ref


def among_entry(column: str, values: Sequence[str], excluded: bool, data: Data) -> str:
    literals = [parse(value, data.catalog.dialect) for value in values]
    return written(one_of(Expression.of(column_of(column, data)), literals, excluded), data)


def days_entry(ref: Ref, span: Span, data: Data) -> str:
    clock = dated(data, ref).clock
    return written(Expression.of(ref, lambda column: clock.within(column, span)), data)


def numbers_entry(subject: str, low: str | None, high: str | None) -> str:
    """`subject` is a column, or a metric as `figure_subject` gives it. Both ends are included."""
    ends = [(sign, _number(text)) for sign, text in ((">=", low), ("<=", high)) if text]
    if len(ends) == 2 and ends[0][1] > ends[1][1]:
        raise QueryError(f"No number is at least {low} and at most {high}. Swap the two.", "bad_query")
    return " AND ".join(f"{subject} {sign} {number:f}" for sign, number in ends)


def is_computed(entry: str) -> bool:
    """Whether an entry of `metrics` is more than a metric's name."""
    return bool(re.search("[(){}]", entry))


def figure_subject(entry: str) -> str:
    """An entry of `metrics`, as part of a longer one."""
    if not is_computed(entry):
        return f"{{{entry}}}"
    aliased = ALIASED.fullmatch(entry)
    return f"({aliased[1].rstrip() if aliased else entry})"


def _tests_null(node: exp.Expr) -> bool:
    test = node.unnest()
    is_of_column = isinstance(test, exp.Is) and isinstance(test.this, exp.Placeholder)
    return is_of_column and isinstance(test.expression, exp.Null) and not test.args.get("negate")


def _number(text: str) -> Decimal:
    try:
        number = Decimal(text)
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite() or abs(number.adjusted()) > 30:
        raise QueryError(f"“{text[:40]}” is no number.", "bad_query")
    return number

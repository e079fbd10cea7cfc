"""Arithmetic that gives the same number on every engine."""

from sqlglot import exp

from sqlagent.core.catalog import Catalog
from sqlagent.metrics.expressions import Expression, bracketed, swap
from sqlagent.sql.quoting import dialect_named

_ROUNDS_DECIMALS = ("mysql", "trino", "tsql", "snowflake", "redshift", "clickhouse")  # a quotient keeps few places


def divide(top: exp.Expr, bottom: exp.Expr, dialect: str) -> exp.Expr:
    """Never by whole numbers, and by zero it gives NULL."""
    engine, bottom = dialect_named(dialect), bottom.unnest() if isinstance(bottom, exp.Paren) else bottom
    if dialect in _ROUNDS_DECIMALS:
        top = _as_double(top)
    elif engine.TYPED_DIVISION and not (_has_fraction(top) or _has_fraction(bottom)):
        top = exp.Mul(this=exp.Literal.number("1.0"), expression=bracketed(top))
    is_safe = isinstance(bottom, exp.Nullif) and bottom.expression.name == "0"
    if not is_safe and not (bottom.is_number and bottom.to_py()):
        bottom = exp.Nullif(this=bottom, expression=exp.Literal.number(0))
    top = top if isinstance(top, exp.Mul | exp.Div) else bracketed(top)
    return exp.Div(this=top, expression=bottom, typed=engine.TYPED_DIVISION, safe=engine.SAFE_DIVISION)


def percentage(part: exp.Expr, whole: exp.Expr, dialect: str) -> exp.Expr:
    return divide(exp.Mul(this=exp.Literal.number("100.0"), expression=bracketed(part)), whole, dialect)


def with_exact_division(tree: exp.Expr, dialect: str) -> exp.Expr:
    for quotient in reversed(list(tree.find_all(exp.Div))):
        tree = swap(tree, quotient, divide(quotient.this, quotient.expression, dialect))
    return tree


def widened(call: Expression, catalog: Catalog) -> Expression:
    """A sum of 4-byte floats drifts, and MySQL and Trino round a mean of exact numbers to a few places."""
    dialect = catalog.dialect
    if dialect not in (*_ROUNDS_DECIMALS, "postgres"):
        return call
    tree = call.tree.copy()
    function = tree.this if isinstance(tree, exp.Filter) else tree
    if not isinstance(function, exp.Sum | exp.Avg):
        return call
    places = [place for place in function.find_all(exp.Placeholder) if not place.find_ancestor(exp.Predicate)]
    columns = [call.refs[int(place.name)].found_in(catalog)[1] for place in places]
    may_be_interval = dialect == "trino" and not all(column.is_numeric for column in columns)
    if isinstance(function, exp.Avg) and dialect in _ROUNDS_DECIMALS and not may_be_interval:
        argument = function.this.expressions[0] if isinstance(function.this, exp.Distinct) else function.this
        argument.replace(_as_double(argument.copy()))
    elif dialect == "tsql":  # there a sum of INT is an INT, and overflows
        for place, column in zip(places, columns, strict=True):
            if column.kind == "integer":
                place.replace(exp.Cast(this=place.copy(), to=exp.DType.BIGINT.into_expr()))
    elif dialect in ("postgres", "trino"):
        for place, column in zip(places, columns, strict=True):
            if column.type.upper() in ("REAL", "FLOAT4"):
                place.replace(_as_double(place.copy()))
    return Expression(tree, call.refs)


def _as_double(node: exp.Expr) -> exp.Expr:
    return exp.Cast(this=node.unnest() if isinstance(node, exp.Paren) else node, to=exp.DType.DOUBLE.into_expr())


def _has_fraction(node: exp.Expr) -> bool:
    if isinstance(node, exp.Paren):
        return _has_fraction(node.this)
    if isinstance(node, exp.Mul | exp.Div):
        return _has_fraction(node.this) or _has_fraction(node.expression)
    return isinstance(node, exp.Literal) and node.is_number and not node.is_int

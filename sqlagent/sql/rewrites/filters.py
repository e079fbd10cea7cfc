"""Filters that hide a column from its index, inside a function or arithmetic."""

import re
from datetime import date, timedelta

from sqlglot import exp

from sqlagent.sql.moments import period_form, period_subject, written_date
from sqlagent.sql.query import Query, conjuncts

COMPARISONS = (exp.EQ, exp.GT, exp.GTE, exp.LT, exp.LTE)
_MIRRORED = {exp.EQ: exp.EQ, exp.GT: exp.LT, exp.GTE: exp.LTE, exp.LT: exp.GT, exp.LTE: exp.GTE}
_LENGTHS = {"%Y": 4, "%Y-%m": 7, "%Y-%m-%d": 10}


def period_to_range(node: exp.Expr, query: Query) -> exp.Expr | None:
    """`YEAR(d) = 2024` is `d >= '2024-01-01' AND d < '2025-01-01'`."""
    tests: list[tuple[type[exp.Expr], exp.Expr]]
    if isinstance(node, exp.Between) and _filters(node) and not node.args.get("symmetric"):
        call, tests = node.this, [(exp.GTE, node.args["low"]), (exp.LTE, node.args["high"])]
    elif found := _comparison(node):
        call, tests = found[1], [(found[0], found[2])]
    else:
        return None
    column, length = _period_of(call)
    field = query.field(column)
    if not (column and field and length):
        return None
    if query.dialect == "sqlite" or field.column.kind != "date":
        as_text = query.dialect == "sqlite" and all(value.is_string for _, value in tests)
        if not as_text or query.data.profile(field.table.name, field.column.name).storage not in ("date", "timestamp"):
            return None
    bounds = []
    for test, value in tests:
        if not (span := _span(written_date(value), length, isinstance(call, exp.DateTrunc | exp.TimestampTrunc))):
            return None
        start, end = (exp.Literal.string(day.isoformat()) for day in span)
        limits: dict[type, list[tuple[type[exp.Expr], exp.Expr]]] = {
            exp.GTE: [(exp.GTE, start)],
            exp.GT: [(exp.GTE, end)],
            exp.LT: [(exp.LT, start)],
            exp.LTE: [(exp.LT, end)],
        }
        for operator, day in limits.get(test, [(exp.GTE, start), (exp.LT, end)]):
            bounds.append(
                operator(this=column.copy(), expression=exp.cast(day, "date") if query.dialect == "trino" else day)
            )
    return exp.and_(*bounds)


def prefix_to_range(node: exp.Expr, query: Query) -> exp.Expr | None:
    """`SUBSTR(c, 1, 2) = 'ab'`, and on SQLite `c LIKE 'ab%'`, which ignores case and so the index."""
    column, prefix, found = None, "", _comparison(node)
    if found and found[0] is exp.EQ and found[2].is_string:
        column, length = _start_of(found[1])
        prefix = found[2].name if length == len(found[2].name) else ""
    elif isinstance(node, exp.Like) and query.dialect == "sqlite" and _filters(node) and not node.args.get("negate"):
        plain = node.expression.is_string and not isinstance(node.parent, exp.Escape)
        column, prefix = node.this, re.split("[%_]", node.expression.name)[0] if plain else ""
    field = query.field(column)
    if not (column and field and field.column.kind == "text" and re.fullmatch(r"[\w ./:-]+", prefix, re.ASCII)):
        return None
    if query.dialect in ("postgres", "mysql"):  # their collations do not sort by code point
        pattern = exp.Literal.string(prefix.replace("_", r"\_") + "%")
        return exp.Like(this=column.copy(), expression=pattern)
    low, high = (prefix.upper(), prefix.lower()) if isinstance(node, exp.Like) else (prefix, prefix)
    start = exp.GTE(this=column.copy(), expression=exp.Literal.string(low))
    end = exp.LT(this=column.copy(), expression=exp.Literal.string(high[:-1] + chr(ord(high[-1]) + 1)))
    if not isinstance(node, exp.Like):
        return exp.and_(start, end)
    done = node.parent and any(other == start for other in node.parent.find_all(exp.GTE))
    return None if done else exp.and_(start, end, node.copy())


def move_arithmetic(node: exp.Expr, query: Query) -> exp.Expr | None:
    """`n + 1 = 5` is `n = 4`. Whole numbers only: fractions would round otherwise."""
    if not (found := _comparison(node)) or not isinstance(found[1], exp.Add | exp.Sub | exp.Mul):
        return None
    test, sum_, value = found
    column, operand = sum_.this, sum_.expression
    if column.is_int and not isinstance(sum_, exp.Sub):
        column, operand = operand, column
    if not (_is_whole(column, query) and operand.is_int and value.is_int):
        return None
    total, step = int(value.to_py()), int(operand.to_py())
    if isinstance(sum_, exp.Mul) and (step <= 0 or total % step):
        return None
    moved = total // step if isinstance(sum_, exp.Mul) else total - step if isinstance(sum_, exp.Add) else total + step
    return test(this=column.copy(), expression=exp.Literal.number(moved))


def drop_cast(node: exp.Expr, query: Query) -> exp.Expr | None:
    """`CAST(n AS TEXT) = '5'` is `n = 5`."""
    if (
        not (found := _comparison(node))
        or not isinstance(cast := found[1], exp.Cast)
        or not _is_whole(cast.this, query)
    ):
        return None
    test, _, value = found
    as_text = cast.to.is_type(*exp.DataType.TEXT_TYPES) and test is exp.EQ and value.is_string
    as_number = cast.to.is_type("int", "bigint", "decimal", "double") and value.is_int
    if cast.to.expressions or not (as_number or (as_text and re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value.name))):
        return None
    return test(this=cast.this.copy(), expression=exp.Literal.number(value.name) if as_text else value.copy())


def drop_coalesce(node: exp.Expr, query: Query) -> exp.Expr | None:
    """`COALESCE(c, 0) = 5` is `c = 5`, where unknown counts as false."""
    found, where = _comparison(node), node.find_ancestor(exp.Where)
    if not (found and found[0] is exp.EQ and isinstance(found[1], exp.Coalesce) and query.field(found[1].this)):
        return None
    (default, *others), value = found[1].expressions or [exp.Null()], found[2]
    if others or not any(node is each for each in conjuncts(where)):
        return None
    texts = default.is_string and value.is_string and default.name.strip().lower() != value.name.strip().lower()
    numbers = default.is_number and value.is_number and default.to_py() != value.to_py()
    return exp.EQ(this=found[1].this.copy(), expression=value.copy()) if texts or numbers else None


def _filters(node: exp.Expr) -> bool:
    return isinstance(node.find_ancestor(exp.Where, exp.Join, exp.Select), exp.Where | exp.Join)


def _comparison(node: exp.Expr) -> tuple[type[exp.Expr], exp.Expr, exp.Expr] | None:
    """A filter as its operator, its subject and the constant that it is compared with."""
    if not isinstance(node, COMPARISONS) or not _filters(node):
        return None
    left, right = node.left.unnest(), node.right.unnest()
    return (type(node), left, right) if left.find(exp.Column) else (_MIRRORED[type(node)], right, left)


def _is_whole(node: exp.Expr, query: Query) -> bool:
    field = query.field(node)
    return bool(field and field.column.kind == "integer")


def _start_of(call: exp.Expr) -> tuple[exp.Expr | None, int]:
    """The text and the length of `SUBSTR(text, 1, length)` or `LEFT(text, length)`."""
    from_first = isinstance(call, exp.Substring) and call.text("start") == "1"
    length = call.args.get("length") if from_first else call.expression if isinstance(call, exp.Left) else None
    return (call.this, int(length.to_py())) if length and length.is_int else (None, 0)


def _period_of(call: exp.Expr) -> tuple[exp.Expr | None, int]:
    """The date that a call takes a period from, and how many characters name that period."""
    if call.args.get("zone") or call.expressions:
        return None, 0
    if period_form(call) in _LENGTHS:
        subject = period_subject(call)
        return subject.this if isinstance(subject, exp.TsOrDsToTimestamp) else subject, _LENGTHS[period_form(call)]
    if isinstance(call, exp.Date | exp.TsOrDsToDate) or (isinstance(call, exp.Cast) and call.to.is_type("date")):
        return call.this, 10
    text, length = _start_of(call)
    return text, length if length in _LENGTHS.values() else 0


def _span(value: exp.Expr, length: int, as_first_day: bool) -> tuple[date, date] | None:
    """The first day of the period that a constant names, and of the next."""
    text = value.name if isinstance(value, exp.Literal) else ""
    first = text[:length] + "0000-01-01"[length:]
    if text != (first if as_first_day else first[:length]) or not re.fullmatch(r"\d{4}-\d\d-\d\d", first):
        return None
    try:
        start = date.fromisoformat(first)
        later = start + timedelta({4: 366, 7: 31, 10: 1}[length])
    except (ValueError, OverflowError):
        return None
    return start, later if length == 10 else later.replace(day=1)

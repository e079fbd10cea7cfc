"""Values of one type used as another, in a query that the engine has rejected."""

import re

from sqlglot import exp

from sqlagent.core.records import Finding
from sqlagent.sql.checks.probes import profile
from sqlagent.sql.checks.storage import RANGES, operands
from sqlagent.sql.query import Field, Query
from sqlagent.sql.repairs.notes import note

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d(:\d\d(\.\d+)?)?)?")


def figure_as_text(query: Query, question: str) -> Finding | None:
    """LIKE or SUBSTR on a number or a date."""
    for user in query.tree.find_all(exp.Like, exp.ILike, exp.Substring, exp.Left) if query.dialect != "mysql" else ():
        if (field := query.field(user.this)) and (field.column.is_numeric or field.column.kind == "date"):
            return _change(query, user.this, exp.cast(user.this, "TEXT"))
    return None


def text_as_date(query: Query, question: str) -> Finding | None:
    """A part of a date that is stored as text."""
    for call in query.tree.find_all(exp.Extract, exp.TimeToStr, exp.TimestampTrunc, exp.Year, exp.Month):
        subject = call.expression if isinstance(call, exp.Extract) else call.this
        field = query.field(subject)
        if field and field.column.kind == "text" and profile(query, field).storage in ("date", "timestamp"):
            return _change(query, subject, exp.cast(subject, "TIMESTAMP"))
    return None


def unlike_comparison(query: Query, question: str) -> Finding | None:
    for test in query.tree.find_all(exp.EQ, exp.NEQ, exp.In, *RANGES) if query.dialect != "mysql" else ():
        field = query.field(test.this)
        for value in operands(test):
            if field and field.column.kind == "text" and value.is_number:
                if profile(query, field).storage == "numeric_text":
                    return _change(query, test.this, exp.cast(test.this, "DECIMAL(38, 10)"))
                if not isinstance(test, RANGES):
                    return _change(query, value, exp.Literal.string(query.text(value)))
            elif right := _retyped(query, test.this, field, value):
                return _change(query, value, right)
    return None


def round_double(query: Query, question: str) -> Finding | None:
    """PostgreSQL rounds only NUMERIC to a number of places."""
    for call in query.tree.find_all(exp.Round) if query.dialect == "postgres" else ():
        exact = isinstance(call.this, exp.Cast) and call.this.to.is_type("decimal")
        if call.args.get("decimals") and not exact:
            return _change(query, call.this, exp.cast(call.this, "DECIMAL"))
    return None


def _retyped(query: Query, subject: exp.Expr, field: Field | None, value: exp.Expr) -> exp.Expr | None:
    kind = field.column.kind if field else ""
    if kind == "boolean" and value.is_int and value.name in ("0", "1"):
        return exp.Boolean(this=value.name == "1")
    if query.dialect != "trino" or not value.is_string:
        return None  # the others read text as the type that it is compared with
    if (kind in ("integer", "number") or isinstance(subject, exp.Extract | exp.Year)) and _NUMBER.fullmatch(value.name):
        return exp.Literal.number(value.name)
    dated = kind == "date" or isinstance(subject, exp.Date | exp.TimestampTrunc)
    if (dated or (isinstance(subject, exp.Cast) and subject.to.is_type("date"))) and _MOMENT.fullmatch(value.name):
        return exp.cast(value, "TIMESTAMP" if " " in value.name else "DATE")
    return None


def _change(query: Query, node: exp.Expr, right: exp.Expr) -> Finding:
    node.replace(right)
    return note(f"Changed {query.text(node)} to {query.text(right)}, the type that is needed there.")

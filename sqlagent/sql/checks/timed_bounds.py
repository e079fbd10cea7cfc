"""A bound with a time of day, against dates that are stored without one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from sqlglot import exp

from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.probes import fetch, is_large, name, profile, stored
from sqlagent.sql.checks.storage import operands
from sqlagent.sql.moments import written_date
from sqlagent.sql.query import Query
from sqlagent.sql.translation.calendar import is_date

_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d.*)")
_MIDNIGHT = re.compile(r"00:00(:00(\.0+)?)?Z?")
_LAST_MINUTE = "23:59"
_SIGNS = {exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<=", exp.EQ: "=", exp.NEQ: "=", exp.In: "="}
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">=", "=": "="}


@dataclass(frozen=True)
class _Bound:
    """`subject >= '2024-03-01 10:00'`, with the subject on the left."""

    subject: exp.Expr
    sign: str
    node: exp.Expr
    day: str
    time: str


def timed_bound(query: Query) -> Iterator[Fault]:
    for test in query.tree.find_all(exp.Between, *_SIGNS):
        for subject, sign, node in _comparisons(test):
            moment = _MOMENT.fullmatch(_written(query, node))
            if not moment or not is_date(moment[1]) or not _holds_days(query, subject):
                continue
            bound = _Bound(subject, sign, node, moment[1], moment[2])
            if _is_misplaced(query, bound) and _has_day(query, bound):
                message = (
                    f"{query.text(subject)} holds days with no time, so {query.text(node)} "
                    "can put the rows of that day on the wrong side."
                )
                yield Fault("date_boundary", message, node, _as_day(bound))


def _is_misplaced(query: Query, bound: _Bound) -> bool:
    if _MIDNIGHT.fullmatch(bound.time):
        # As text, '2024-03-01' sorts before '2024-03-01 00:00:00'.
        return bound.sign in (">=", "<", "=") and _is_compared_as_text(query, bound)
    if not written_date(bound.node).is_string:
        return False  # the clock's time, as in "the last 7 days"
    if _is_up_to_the_days_end(bound):
        return not _is_compared_as_text(query, bound) and _loses_its_time(query, bound)
    return not (bound.time.startswith(_LAST_MINUTE) and bound.sign in ("<=", ">"))


def _as_day(bound: _Bound) -> exp.Expr | None:
    """None for a time within the day, since the data cannot tell the rows before it from those after."""
    if _is_up_to_the_days_end(bound):
        return exp.Literal.string(str(date.fromisoformat(bound.day) + timedelta(1)))
    if not _MIDNIGHT.fullmatch(bound.time):
        return None
    if written_date(bound.node).is_string:
        return exp.Literal.string(bound.day)
    return exp.Anonymous(this="DATE", expressions=[bound.node.copy()])


def _is_up_to_the_days_end(bound: _Bound) -> bool:
    return bound.sign == "<" and bound.time.startswith(_LAST_MINUTE) and bound.day != str(date.max)


def _comparisons(test: exp.Expr) -> list[tuple[exp.Expr, str, exp.Expr]]:
    """Each as a subject, a sign and a value, with the subject on the left."""
    if isinstance(test, exp.Between):
        return [(test.this, ">=", test.args["low"]), (test.this, "<=", test.args["high"])]
    sign = next(sign for kind, sign in _SIGNS.items() if isinstance(test, kind))
    if test.expression and not test.this.find(exp.Column):
        return [(test.expression, _MIRRORED[sign], test.this)]
    return [(test.this, sign, value) for value in operands(test)]


def _written(query: Query, bound: exp.Expr) -> str:
    """A bound's text. What SQLite's DATETIME makes of constants is text too."""
    if written_date(bound).is_string:
        return written_date(bound).name
    is_made = query.dialect == "sqlite" and isinstance(bound, exp.Func) and not bound.find(exp.Column)
    if not is_made or not query.text(bound).upper().startswith("DATETIME("):
        return ""
    rows = fetch(query, f"SELECT {query.text(bound)}")
    return str(rows[0][0]) if rows else ""


def _holds_days(query: Query, subject: exp.Expr) -> bool:
    field = query.field(subject)
    if field:
        return profile(query, field).storage == "date"
    return query.dialect == "sqlite" and isinstance(subject, exp.Date)


def _is_compared_as_text(query: Query, bound: _Bound) -> bool:
    field = query.field(bound.subject)
    return query.dialect == "sqlite" or bool(field and field.column.kind == "text" and bound.node.is_string)


def _has_day(query: Query, bound: _Bound) -> bool:
    """Whether a row may lie on the bound's day."""
    field = query.field(bound.subject)
    if not field or is_large(query.data, field.table):
        return True
    return stored(query, field, f"{name(query, field)} = '{bound.day}'") != []


def _loses_its_time(query: Query, bound: _Bound) -> bool:
    """PostgreSQL and DuckDB cut a text down to its day when they compare it with a date."""
    is_kept = f"CAST('{bound.day}' AS DATE) < {query.text(bound.node)}"
    return fetch(query, f"SELECT CASE WHEN {is_kept} THEN 1 ELSE 0 END") == [(0,)]

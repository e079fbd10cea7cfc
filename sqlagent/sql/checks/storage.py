"""Dates and numbers used as what they are not stored as."""

import re
from collections.abc import Iterator

from sqlglot import exp, parse_one

from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.probes import is_large, name, profile, stored
from sqlagent.sql.moments import written_date
from sqlagent.sql.query import Field, Query

RANGES = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_YEAR = re.compile(r"[12]\d{3}")
_DATE_CALLS = ("DATE", "DATETIME", "TIME", "JULIANDAY", "STRFTIME")


def date_boundary(query: Query) -> Iterator[Fault]:
    for test in query.tree.find_all(exp.Between, exp.LTE, exp.GT, exp.EQ):
        end, field = operands(test)[-1], query.field(test.this)
        if not (field and is_day(end) and profile(query, field).storage == "timestamp"):
            continue
        if not _has_times(query, field, end):
            continue
        day = written_date(end).name
        message = f"{field} holds times of day, so {query.text(test)} puts the rows of {day} on the wrong side."
        by_day = all(map(is_day, operands(test)))
        right = _with_subject(query, test, _day_of(query, field, query.text(test.this)))
        # `> day` may mean after that day or from its start.
        yield Fault("date_boundary", message, test, right if by_day and not isinstance(test, exp.GT) else None)


def date_part_as_number(query: Query) -> Iterator[Fault]:
    for test in query.tree.find_all(exp.EQ, exp.NEQ, exp.In, *RANGES):
        part, values = query.expand(test.this), operands(test)
        if query.dialect != "sqlite" or not isinstance(part, exp.TimeToStr) or not values:
            continue
        unpadded = part.text("format") in ("%m", "%d", "%H") and any(re.fullmatch(r"\d", v.name) for v in values)
        if all(isinstance(v, exp.Literal) and v.name.isdigit() for v in values) and (unpadded or values[0].is_int):
            right = _with_subject(query, test, f"CAST({query.text(part)} AS INTEGER)")
            for value in operands(right):
                value.replace(exp.Literal.number(int(value.name)))
            message = f"{query.text(part)} gives zero-padded text, which does not compare with a plain number."
            yield Fault("type_mismatch", message, test, right)


def year_as_date(query: Query) -> Iterator[Fault]:
    for test in query.tree.find_all(exp.EQ, *RANGES):
        field, values = query.field(test.this), operands(test)
        if not field or not all(isinstance(v, exp.Literal) and _YEAR.fullmatch(v.name) for v in values):
            continue
        if field.column.kind == "text" and isinstance(test, exp.GTE | exp.LT):
            continue  # compared as text, a year is the start of its dates
        if profile(query, field).storage in ("date", "timestamp"):
            native = query.dialect != "sqlite" and field.column.kind == "date"
            year = "STRFTIME('%Y', {})" if query.dialect == "sqlite" else "SUBSTR({}, 1, 4)"
            right = _with_subject(
                query, test, ("EXTRACT(YEAR FROM {})" if native else year).format(query.text(test.this))
            )
            for value in operands(right):
                value.replace(exp.Literal(this=value.name, is_string=not native))
            yield Fault("type_mismatch", f"{field} holds whole dates, which do not compare with a year.", test, right)


def epoch_as_date(query: Query) -> Iterator[Fault]:
    """On SQLite, whose dates are text. `types/epochs.py` has the other engines."""
    for column in query.columns() if query.dialect == "sqlite" else ():
        user = column.parent.parent if isinstance(column.parent, exp.TsOrDsToTimestamp) else column.parent
        if not isinstance(user, exp.Func | exp.Predicate) or not (field := query.field(column)):
            continue
        if (storage := profile(query, field).storage) not in ("epoch_seconds", "epoch_milliseconds"):
            continue
        seconds = query.text(column) + (" / 1000" if storage == "epoch_milliseconds" else "")
        message = f"{field} holds {str(storage).removeprefix('epoch_')} since 1970, and is not read as such."
        call, values = query.text(user), operands(user) if user.this is column else []
        if isinstance(user, exp.Predicate):
            forms = {_time_form(query, value) for value in values}
            if forms and forms <= {"DATE", "DATETIME"}:
                right = _with_subject(query, user, f"{max(forms)}({seconds}, 'unixepoch')")
                yield Fault("type_mismatch", message, user, right)
            elif forms == {"seconds"} and storage == "epoch_milliseconds":
                yield Fault("type_mismatch", message, user, _with_subject(query, user, f"CAST({seconds} AS INTEGER)"))
        elif call.partition("(")[0].upper() in _DATE_CALLS and "'auto'" not in call.lower():
            if "'unixepoch'" not in call.lower():
                moment = parse_one(f"DATETIME({seconds}, 'unixepoch')", read=query.dialect)
                yield Fault("type_mismatch", message, column, moment)
            elif storage == "epoch_milliseconds":
                yield Fault("type_mismatch", message, column, parse_one(seconds, read=query.dialect))


def number_as_text(query: Query) -> Iterator[Fault]:
    for column in query.columns():
        user = column.parent
        ranged = isinstance(user, RANGES) and user.this is column
        ranged = ranged and user is not None and all(v.is_number or v.find(exp.Avg) for v in operands(user))
        ranged = ranged and query.dialect == "sqlite"  # the others compare as numbers, or refuse
        if not (ranged or isinstance(user, exp.Ordered | exp.Min | exp.Max)) or not (field := query.field(column)):
            continue
        if query.dialect != "sqlite" and field.column.kind != "text":
            continue
        seen = profile(query, field)
        if seen.storage != "numeric_text" or not column.parent_select:
            continue
        values = [str(value) for value in seen.common]
        values += [value.name for value in operands(user) if isinstance(value, exp.Literal)] if user and ranged else []
        numbers = [value for value in values if re.fullmatch(r"-?\d+(\.\d+)?", value)]
        if sorted(numbers) == sorted(numbers, key=float) and seen.distinct <= len(seen.common):
            continue  # the two orders agree
        if len({len(number.partition(".")[0]) for number in numbers}) > 1:
            # A placeholder such as '' would be cast to 0.
            real, whole = ("REAL", "INTEGER") if query.dialect == "sqlite" else ("DOUBLE", "BIGINT")
            right = exp.cast(column, real if "." in "".join(numbers) else whole) if numbers == values else None
            message = f"{field} holds numbers as text, which puts '9' after '10'."
            yield Fault("type_mismatch", message, column, right)


def operands(test: exp.Expr) -> list[exp.Expr]:
    """What a comparison compares its subject with."""
    if isinstance(test, exp.Between):
        return [test.args["low"], test.args["high"]]
    return [test.expression] if test.expression else list(test.expressions)


def _has_times(query: Query, field: Field, end: exp.Expr) -> bool:
    """Whether a row lies on that day, after its start. For a large table, any time of day in its profile will do."""
    if is_large(query.data, field.table):
        return any(re.search("[1-9]", str(value)[10:19]) for value in profile(query, field).common)
    column, day = name(query, field), query.text(end)
    return bool(stored(query, field, f"{column} > {day} AND {_day_of(query, field, column)} = {day}"))


def _day_of(query: Query, field: Field, value: str) -> str:
    if query.dialect == "sqlite":
        return f"DATE({value})"
    return f"CAST({value} AS DATE)" if field.column.kind == "date" else f"SUBSTR({value}, 1, 10)"


def _time_form(query: Query, value: exp.Expr) -> str:
    """How a value states a moment: as DATE, DATETIME or seconds, or in none of these ways."""
    if value.is_string and _DAY.match(value.name):
        return "DATE" if is_day(value) else "DATETIME"
    if value.is_int:
        return "seconds" if len(value.name) == 10 else ""
    call = query.text(value).partition("(")[0].upper() if isinstance(value, exp.Func) else ""
    if call == "UNIXEPOCH" or (call == "STRFTIME" and value.text("format") == "%s"):
        return "seconds"
    return call if call in ("DATE", "DATETIME") else ""


def is_day(node: exp.Expr) -> bool:
    node = written_date(node)
    return node.is_string and bool(_DAY.fullmatch(node.name))


def _with_subject(query: Query, test: exp.Expr, subject: str) -> exp.Expr:
    changed = test.copy()
    changed.set("this", parse_one(subject, read=query.dialect))
    return changed

"""Adding to dates and subtracting them."""

import math
import re
from collections.abc import Sequence

from sqlglot import exp

from sqlagent.sql.translation import calendar
from sqlagent.sql.translation.calendar import MONTHS, SECONDS
from sqlagent.sql.translation.job import Job
from sqlagent.sql.translation.kinds import MOMENTS, WHOLE, kind

Steps = Sequence[tuple[exp.Expr | float, str]]

_UNITS = {"mon": "month", "min": "minute", "sec": "second", "yr": "year", "hr": "hour", "dayofyear": "doy"}
_UNITS |= {"isoweek": "week", "weekiso": "week", "iso_week": "week", "dayofweekiso": "isodow", "day_of_year": "doy"}
_ORACLE_UNITS = {"mm": "month", "yyyy": "year", "yy": "year", "q": "quarter", "dd": "day", "iw": "week", "hh": "hour"}
_FRACTIONS = {"millisecond": 1e3, "microsecond": 1e6}
_ADDS = (exp.DateAdd, exp.TsOrDsAdd, exp.TimestampAdd, exp.DatetimeAdd)
_SUBTRACTS = (exp.DateSub, exp.TimestampSub, exp.DatetimeSub)


def unit_name(text: str) -> str:
    text = text.lower().removesuffix("s")
    return _UNITS.get(text) or _ORACLE_UNITS.get(text, text)


def has_intervals(job: Job) -> bool:
    return job.read != "sqlite" and {job.read, job.write} == {"postgres", "duckdb"}


def arithmetic(node: exp.Expr, job: Job) -> exp.Expr | None:
    if isinstance(node, (*_ADDS, *_SUBTRACTS, exp.AddMonths)) and node.expression:
        unit = "month" if isinstance(node, exp.AddMonths) else unit_name(node.text("unit") or "day")
        steps = _steps(node.expression, job) or [(_amount(node.expression), unit)]
        if node.args.get("preserve_end_of_month"):
            job.differs("ADD_MONTHS keeps a month's last day the last; the translation keeps the day's number.")
        return _moved(node.this, steps, -1 if isinstance(node, _SUBTRACTS) else 1, job)
    if not isinstance(node, exp.Add | exp.Sub):
        return None
    left, right, sign = node.this, node.expression, -1 if isinstance(node, exp.Sub) else 1
    if sign > 0 and (kind(right) in MOMENTS or _steps(left, job)):
        left, right = right, left
    if steps := _steps(right, job):
        if has_intervals(job):
            left.replace(left if kind(left) == "interval" else calendar.moment(left, job))
            node.meta["kind"] = "interval" if kind(left) == "interval" else "timestamp"
            return None
        moved = None if kind(left) == "interval" else _moved(left, steps, sign, job)
        if moved:
            moved.meta["stamp"] = job.read in ("postgres", "duckdb")
        return moved
    if job.read in ("sqlite", "mysql"):
        if kind(left) in MOMENTS:
            job.differs("The original does arithmetic on a date's digits, not on its days.")
        return None
    if kind(left) in MOMENTS and kind(right) in (*WHOLE, "decimal"):
        return _moved(left, [(_amount(right), "day")], sign, job)
    if sign > 0 or not (kind(left) in MOMENTS or kind(right) in MOMENTS):
        return None
    if kind(right) is None:
        job.differs("A value of unknown type is taken from a date; it was read as a date.")
    timed = any(kind(side) == "timestamp" or side.meta.get("stamp") for side in (left, right))
    job.note(f"Wrote the difference of two dates with {job.target}'s date functions.")
    if not timed:
        return calendar.days_between(right, left, job)
    if has_intervals(job):
        return job.build("{0} - {1}", "interval", *(calendar.as_timestamp(side, job) for side in (left, right)))
    seconds = calendar.seconds_between(right, left, job)
    return (
        job.build("{0} / 86400.0", "float", seconds) if job.read == "oracle" else job.build("{0}", "interval", seconds)
    )


def interval_output(node: exp.Expr, job: Job) -> exp.Expr | None:
    """Without an interval type, a length of time travels as seconds and is shown as days."""
    if has_intervals(job):
        return None
    if isinstance(node, exp.Predicate):
        for side in list(node.iter_expressions()):
            if kind(node.this) == "interval" and (seconds := in_seconds(side, job)):
                side.replace(seconds)
    elif isinstance(node, exp.Select) and not node.parent_select:
        for output in [each.unalias() for each in node.expressions if kind(each) == "interval"]:
            if not output.find(exp.Interval):
                output.replace(job.build("{0} / 86400e0", "float", output))
                job.differs("An interval is given as a number of days.")
    return None


def in_seconds(node: exp.Expr, job: Job) -> exp.Expr | None:
    steps = _steps(exp.Interval(this=node.copy()) if node.is_string else node, job)
    sizes = SECONDS | {"month": 30 * 86400, "year": 360 * 86400}  # as PostgreSQL compares intervals
    known = [amount * sizes[unit] for amount, unit in steps if isinstance(amount, float) and unit in sizes]
    return job.build(f"{sum(known):.0f}", "interval") if steps and len(known) == len(steps) else None


def _amount(node: exp.Expr) -> exp.Expr | float:
    text = node.name if node.is_string else node.sql()
    return float(text) if re.fullmatch(r"[-+]?\d+(\.\d+)?", text) else node


def _steps(node: exp.Expr, job: Job) -> Steps:
    """An interval as amounts of units; empty if the node is something else."""
    node = node.unnest()
    if isinstance(node, exp.Mul):
        for interval, factor in ((node.this, node.expression), (node.expression, node.this)):
            if steps := _steps(interval, job):
                return [(factor if n == 1 else _times(factor, n, job), unit) for n, unit in steps]
    if not isinstance(node, exp.Interval | exp.Cast) or kind(node) not in ("interval", None) or not node.this:
        return []
    if node.text("unit"):
        return [(_amount(node.this), unit_name(node.text("unit")))]
    if built := node.this.unnest().meta.get("step"):
        return [(job.build("{0}", "integer", built[0]), built[1])]
    form = r"\s*([-+]?\d+(?:\.\d+)?)\s*([a-zA-Z]+)\s*"
    if node.this.is_string and re.fullmatch(f"(?:{form})+", node.this.name):
        return [(float(amount), unit_name(unit)) for amount, unit in re.findall(form, node.this.name)]
    return []


def _times(amount: exp.Expr, factor: exp.Expr | float, job: Job) -> exp.Expr:
    return job.build("{0} * {1}", kind(amount), amount, factor if isinstance(factor, exp.Expr) else f"{factor:.15g}")


def _moved(value: exp.Expr, steps: Steps, sign: int, job: Job) -> exp.Expr | None:
    for amount, unit in steps:
        if unit in _FRACTIONS and isinstance(amount, float):
            job.differs("A fraction of a second in an interval is rounded down to whole seconds.")
            value = calendar.shift(value, math.floor(sign * amount / _FRACTIONS[unit]), "second", job)
            continue
        if unit not in MONTHS and unit not in SECONDS:
            return None
        base, size = ("month", MONTHS[unit]) if unit in MONTHS else ("day", 7) if unit == "week" else (unit, 1)
        if isinstance(amount, exp.Expr):
            value = calendar.shift(value, amount if sign * size == 1 else _times(amount, sign * size, job), base, job)
        elif (amount * size) % 1 == 0:
            value = calendar.shift(value, int(amount * size) * sign, base, job)
        elif unit in SECONDS:
            value = calendar.shift(value, round(amount * SECONDS[unit]) * sign, "second", job)
        else:
            return None
    job.note(f"Wrote date arithmetic with {job.target}'s date functions.")
    return value


RULES = (arithmetic, interval_output)

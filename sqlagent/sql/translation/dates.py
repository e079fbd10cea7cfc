"""Dates and intervals as every engine but SQLite writes them."""

import re
from collections.abc import Sequence

from sqlglot import exp

from sqlagent.sql.translation import calendar
from sqlagent.sql.translation.calendar import MONTHS, SECONDS
from sqlagent.sql.translation.formats import formatted, from_picture
from sqlagent.sql.translation.job import Job, called, string
from sqlagent.sql.translation.kinds import MOMENTS, NUMBERS, WHOLE, kind

Steps = Sequence[tuple[exp.Expr | float, str]]

_UNITS = {"mon": "month", "min": "minute", "sec": "second", "yr": "year", "hr": "hour", "dayofyear": "doy"}
_UNITS |= {"isoweek": "week", "weekiso": "week", "iso_week": "week", "dayofweekiso": "isodow", "day_of_year": "doy"}
_ORACLE_UNITS = {"mm": "month", "yyyy": "year", "yy": "year", "q": "quarter", "dd": "day", "iw": "week", "hh": "hour"}
_PARTS = {exp.Year: "year", exp.Quarter: "quarter", exp.Month: "month", exp.Day: "day", exp.DayOfMonth: "day"}
_PARTS |= {exp.Hour: "hour", exp.Minute: "minute", exp.Second: "second", exp.DayOfYear: "doy", exp.TimeToUnix: "epoch"}
_PARTS |= {exp.DayOfWeekIso: "isodow", exp.WeekOfYear: "week", exp.Week: "week", exp.DayOfWeek: "dayofweek"}
_FROM_SUNDAY = ("mysql", "tsql", "bigquery", "oracle")  # where weeks are not ISO's
_ADDS = (exp.DateAdd, exp.TsOrDsAdd, exp.TimestampAdd, exp.DatetimeAdd)
_SUBTRACTS = (exp.DateSub, exp.TimestampSub, exp.DatetimeSub)


def _unit(text: str) -> str:
    text = text.lower().removesuffix("s")
    return _UNITS.get(text) or _ORACLE_UNITS.get(text, text)


def _has_intervals(job: Job) -> bool:
    return job.read != "sqlite" and {job.read, job.write} == {"postgres", "duckdb"}


def conversion(node: exp.Expr, job: Job) -> exp.Expr | None:
    if isinstance(node, exp.CurrentTimestamp | exp.Localtimestamp) or called(node) in ("now", "sysdate"):
        return calendar.now(job)
    if isinstance(node, exp.CurrentDate) and not node.this:
        return job.build("CURRENT_DATE", "date")
    if isinstance(node, exp.UnixToTime) and not any(map(node.args.get, ("scale", "zone", "format"))):
        return calendar.from_epoch(node.this, job)
    if isinstance(node, exp.TsOrDsToTimestamp | exp.TimeStrToTime):
        return calendar.moment(node.this, job)
    plain = isinstance(node, exp.Date | exp.TsOrDsToDate) and len(list(node.iter_expressions())) <= 1 + ("default_date" in node.args)
    if isinstance(node, exp.StrToDate | exp.StrToTime) and node.text("format") in ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S"):
        return (calendar.as_date if isinstance(node, exp.StrToDate) else calendar.as_timestamp)(node.this, job)
    if isinstance(node, exp.StrToDate) and node.text("format") == "%Y-%m" and job.write in ("sqlite", "mysql"):
        return calendar.as_date(job.build(job.pick("{0} || '-01'", mysql="CONCAT({0}, '-01')"), "text", node.this), job)
    if (plain and node.this) or (isinstance(node, exp.Cast) and kind(node) in MOMENTS):
        if isinstance(node, exp.TryCast) or isinstance(node.this, exp.Null):
            return None
        if isinstance(node, exp.TsOrDsToDate) and type(node.parent) in _PARTS or isinstance(node.parent, exp.TimeToStr) and plain:
            return calendar.moment(node.this, job)  # sqlglot's own wrapper
        if job.write == "sqlite" and kind(node) == "timestamp" and kind(node.this) not in (*MOMENTS, *NUMBERS):
            return job.build("DATETIME({0})", "timestamp", node.this)
        return (calendar.as_timestamp if kind(node) == "timestamp" else calendar.as_date)(node.this, job)
    if isinstance(node, exp.DateFromParts) or called(node) == "make_date":
        parts = list(node.iter_expressions())
        template = job.pick(
            "MAKE_DATE({0}, {1}, {2})",
            sqlite="DATE(PRINTF('%04d-%02d-%02d', {0}, {1}, {2}))",
            mysql="DATE(CONCAT_WS('-', {0}, {1}, {2}))",
            trino="DATE(FORMAT('%04d-%02d-%02d', {0}, {1}, {2}))",
        )
        return job.build(template, "date", *parts) if len(parts) == 3 else None
    return None


def truncation(node: exp.Expr, job: Job) -> exp.Expr | None:
    if isinstance(node, exp.LastDay) and _unit(node.text("unit")) in ("", "month"):
        first = calendar.start_of("month", node.this, job) or node
        first.meta["first"] = True
        return calendar.shift(calendar.shift(first, 1, "month", job), -1, "day", job)
    if not isinstance(node, exp.DateTrunc | exp.TimestampTrunc | exp.DatetimeTrunc) or node.args.get("zone"):
        return None
    unit = _unit(node.text("unit"))
    if unit == "week" and job.read in _FROM_SUNDAY and "i" not in node.text("unit").lower():
        monday = calendar.start_of(unit, calendar.shift(node.this, 1, "day", job), job)
        return monday and calendar.shift(monday, -1, "day", job)
    if start := calendar.start_of(unit, node.this, job):
        start.meta.update(first=unit in MONTHS, stamp=job.read == "postgres")
        job.note(f"Wrote DATE_TRUNC with {job.target}'s date functions.")
    return start


def extraction(node: exp.Expr, job: Job) -> exp.Expr | None:
    if isinstance(node, exp.Extract):
        written, value = node.name, node.expression
    elif type(node) in _PARTS:
        written, value = _PARTS[type(node)], node.this
    elif called(node) in ("weekday", "unix_timestamp") and job.read == "mysql":
        value = next(iter(node.expressions), calendar.now(job))
        found = calendar.part("isodow" if called(node) == "weekday" else "epoch", value, job) or value
        return job.build("{0} - 1" if called(node) == "weekday" else "{0}", "integer", found)
    else:
        return None
    name, inner = _unit(written), value.unnest()
    if name == "week" and job.read in _FROM_SUNDAY and "iso" not in written.lower() and type(node) is not exp.WeekOfYear:
        job.differs(f"{job.target} numbers weeks as ISO 8601 does; the original starts them on Sunday.")
    if called(inner) == "age":
        result = None if _has_intervals(job) else _of_age(name, inner.expressions, job)
    elif kind(value) == "interval":
        result = None if _has_intervals(job) else _of_interval(name, value, job)
    elif name in ("dayofweek", "weekday", "dow"):
        result = calendar.part("isodow" if job.read in ("trino", "presto") else "dow", value, job)
        result = job.build("{0} + 1", "integer", result) if result and job.read in _FROM_SUNDAY else result
    else:
        result = calendar.part(name, value, job)
    if result is None and not _has_intervals(job):
        job.left(f"EXTRACT({written.upper()})")
    return job.build("{0}", "decimal", result) if result and job.read == "postgres" else result


def _of_interval(name: str, seconds: exp.Expr, job: Job) -> exp.Expr | None:
    if isinstance(seconds.unnest(), exp.Interval):
        seconds = in_seconds(seconds, job) or seconds
    if name == "epoch":
        return job.build("{0}", "decimal", seconds)
    if name not in ("day", "hour", "minute", "second"):
        return None
    whole = job.build(job.pick("CAST({0} AS BIGINT)", sqlite="CAST({0} AS INTEGER)", mysql="{0}"), "bigint", seconds)
    count = calendar.quotient(whole, SECONDS[name], job)
    return count if name == "day" else job.build("{0} % {1}", "integer", count, "24" if name == "hour" else "60")


def _of_age(name: str, moments: list[exp.Expr], job: Job) -> exp.Expr | None:
    end, start = moments if len(moments) == 2 else (job.build("CURRENT_DATE", "date"), moments[0])
    months = _whole_months(start, end, job)
    if name == "year":
        return calendar.quotient(months, 12, job)
    return job.build("{0} % 12", "integer", months) if name == "month" else None


def _month_number(value: exp.Expr, job: Job) -> exp.Expr:
    return job.build("{0} * 12 + {1}", "integer", *(calendar.part(name, value, job) or value for name in ("year", "month")))


def _whole_months(start: exp.Expr, end: exp.Expr, job: Job) -> exp.Expr:
    months = job.build("{0} - {1}", "integer", _month_number(end, job), _month_number(start, job))
    within = [formatted(each, "%d%H%M%S", job) or each for each in (start, end)]
    template = "{0} + CASE WHEN {0} > 0 AND {2} < {1} THEN -1 WHEN {0} < 0 AND {2} > {1} THEN 1 ELSE 0 END"
    return job.build(template, "integer", months, *within)


def difference(node: exp.Expr, job: Job) -> exp.Expr | None:
    """Some engines count the boundaries crossed, and others the whole units passed."""
    if not isinstance(node, exp.DateDiff | exp.TimestampDiff | exp.DatetimeDiff) or not node.expression:
        return None
    start, end, unit = node.expression, node.this, _unit(node.text("unit") or "day")
    crossed = isinstance(node, exp.DateDiff) and job.read not in ("trino", "presto", "athena")
    if unit in ("month", "quarter", "year") and not crossed:
        return calendar.quotient(_whole_months(start, end, job), MONTHS[unit], job)
    if crossed and unit == "week" and job.read == "duckdb":
        return calendar.quotient(calendar.days_between(start, end, job), 7, job)
    if crossed and unit == "week" and job.read in _FROM_SUNDAY:
        start, end = (calendar.shift(each, 1, "day", job) for each in (start, end))
    if crossed:
        start, end = (calendar.start_of(unit, each, job) or each for each in (start, end))
    if unit in ("month", "quarter", "year"):
        months = job.build("{0} - {1}", "integer", _month_number(end, job), _month_number(start, job))
        return calendar.quotient(months, MONTHS[unit], job)
    if unit in ("day", "week") and kind(start) == kind(end) == "date":
        return calendar.quotient(calendar.days_between(start, end, job), 7 if unit == "week" else 1, job)
    return calendar.quotient(calendar.seconds_between(start, end, job), SECONDS[unit], job) if unit in SECONDS else None


def arithmetic(node: exp.Expr, job: Job) -> exp.Expr | None:
    if isinstance(node, (*_ADDS, *_SUBTRACTS, exp.AddMonths)) and node.expression:
        unit = "month" if isinstance(node, exp.AddMonths) else _unit(node.text("unit") or "day")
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
    if _has_intervals(job):
        return job.build("{0} - {1}", "interval", *(calendar.as_timestamp(side, job) for side in (left, right)))
    seconds = calendar.seconds_between(right, left, job)
    return job.build("{0} / 86400.0", "float", seconds) if job.read == "oracle" else job.build("{0}", "interval", seconds)


def interval_output(node: exp.Expr, job: Job) -> exp.Expr | None:
    """Without an interval type, a length of time travels as seconds and is shown as days."""
    if _has_intervals(job):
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
        return [(_amount(node.this), _unit(node.text("unit")))]
    if built := node.this.unnest().meta.get("step"):
        return [(job.build("{0}", "integer", built[0]), built[1])]
    form = r"\s*([-+]?\d+(?:\.\d+)?)\s*([a-zA-Z]+)\s*"
    if node.this.is_string and re.fullmatch(f"(?:{form})+", node.this.name):
        return [(float(amount), _unit(unit)) for amount, unit in re.findall(form, node.this.name)]
    return []


def _times(amount: exp.Expr, factor: exp.Expr | float, job: Job) -> exp.Expr:
    return job.build("{0} * {1}", kind(amount), amount, factor if isinstance(factor, exp.Expr) else f"{factor:.15g}")


def _moved(value: exp.Expr, steps: Steps, sign: int, job: Job) -> exp.Expr | None:
    for amount, unit in steps:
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


def formatting(node: exp.Expr, job: Job) -> exp.Expr | None:
    if called(node) == "to_char" and len(node.expressions) == 2:
        value, picture = node.expressions
        form = from_picture(picture.name, job) if picture.is_string and kind(value) not in (*NUMBERS, "interval") else None
        return formatted(value, form, job) if form and "%" in form else None
    if isinstance(node, exp.Dayname | exp.Monthname):
        code = "%A" if isinstance(node, exp.Dayname) else "%B"
        return formatted(node.this, code.lower() if node.args.get("abbreviated") else code, job)
    if isinstance(node, exp.TimeToStr) and node.args.get("format", string("")).is_string and not node.args.get("zone"):
        if job.read == "mysql" and "%W" in node.text("format"):
            job.differs("MySQL's %u numbers the first week of a year differently.")
        return formatted(node.this, re.sub("strict", "", node.text("format")), job)
    return None


RULES = (conversion, truncation, extraction, difference, arithmetic, interval_output, formatting)

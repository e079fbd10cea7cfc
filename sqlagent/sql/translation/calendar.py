"""How each engine does each thing with a date. The rules on dates are written with these."""

import re
from datetime import datetime

from sqlglot import exp

from sqlagent.sql.translation.job import Job, string
from sqlagent.sql.translation.kinds import MOMENTS, NUMBERS, kind

SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}
_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?")

_CODES = {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H", "minute": "%M", "second": "%S"}
_THURSDAY = "{0}, '-3 days', 'weekday 4'"  # an ISO week belongs to the year of its Thursday
_PARTS = {
    "sqlite": {part: f"CAST(STRFTIME('{code}', {{0}}) AS INTEGER)" for part, code in _CODES.items()}
    | {
        "dow": "CAST(STRFTIME('%w', {0}) AS INTEGER)",
        "doy": "CAST(STRFTIME('%j', {0}) AS INTEGER)",
        "isodow": "(STRFTIME('%w', {0}) + 6) % 7 + 1",
        "quarter": "(STRFTIME('%m', {0}) + 2) / 3",
        "week": f"(STRFTIME('%j', {_THURSDAY}) + 6) / 7",
        "isoyear": f"CAST(STRFTIME('%Y', {_THURSDAY}) AS INTEGER)",
        "epoch": "CAST(STRFTIME('%s', {0}) AS INTEGER)",
    },
    "mysql": {
        "dow": "DAYOFWEEK({0}) - 1",
        "doy": "DAYOFYEAR({0})",
        "isodow": "WEEKDAY({0}) + 1",
        "week": "WEEKOFYEAR({0})",
        "isoyear": "YEARWEEK({0}, 3) DIV 100",
        "epoch": "TIMESTAMPDIFF(SECOND, '1970-01-01', {0})",
    },
    "trino": {
        "dow": "DAY_OF_WEEK({0}) % 7",
        "isodow": "DAY_OF_WEEK({0})",
        "isoyear": "YEAR_OF_WEEK({0})",
        "epoch": "DATE_DIFF('second', TIMESTAMP '1970-01-01', CAST({0} AS TIMESTAMP))",
    },
    "postgres": {
        "second": "CAST(FLOOR(EXTRACT(SECOND FROM CAST({0} AS TIMESTAMP))) AS INTEGER)",
        "epoch": "CAST(FLOOR(EXTRACT(EPOCH FROM {0})) AS BIGINT)",
    },
    "duckdb": {"epoch": "CAST(FLOOR(EPOCH({0})) AS BIGINT)"},
}
_STARTS = {
    "sqlite": {
        "year": "DATE({0}, 'start of year')",
        "quarter": "DATE({0}, 'start of month', '-' || ((STRFTIME('%m', {0}) - 1) % 3) || ' months')",
        "month": "DATE({0}, 'start of month')",
        "week": "DATE({0}, '-6 days', 'weekday 1')",
        "hour": "STRFTIME('%Y-%m-%d %H:00:00', {0})",
        "minute": "STRFTIME('%Y-%m-%d %H:%M:00', {0})",
        "second": "DATETIME({0})",
    },
    "mysql": {
        "year": "MAKEDATE(YEAR({0}), 1)",
        "quarter": "MAKEDATE(YEAR({0}), 1) + INTERVAL (QUARTER({0}) - 1) QUARTER",
        "month": "CAST(DATE_FORMAT({0}, '%Y-%m-01') AS DATE)",
        "week": "DATE({0}) - INTERVAL WEEKDAY({0}) DAY",
        "hour": "CAST(DATE_FORMAT({0}, '%Y-%m-%d %H:00:00') AS DATETIME)",
        "minute": "CAST(DATE_FORMAT({0}, '%Y-%m-%d %H:%i:00') AS DATETIME)",
        "second": "CAST({0} AS DATETIME)",
    },
}


def is_date(text: str) -> bool:
    try:
        return bool(_ISO.fullmatch(text) and datetime.fromisoformat(text))
    except ValueError:  # such as 31 April
        return False


def now(job: Job) -> exp.Expr:
    node = job.build(job.pick("LOCALTIMESTAMP", sqlite="CURRENT_TIMESTAMP", mysql="NOW()"), "timestamp")
    node.meta["now"] = True
    return node


def moment(value: exp.Expr, job: Job) -> exp.Expr:
    """The value as a date or a timestamp, whatever it is stored as."""
    storage = value.meta.get("storage") or ""
    if storage.startswith("epoch"):
        return from_epoch(job.build("{0} / 1000", "bigint", value) if "milli" in storage else value, job)
    if kind(value) in MOMENTS:
        return value
    if value.is_string and value.name.lower() == "now":
        return now(job)
    if value.is_string and is_date(value.name):
        text = value.name.replace("T", " ")
        found, text = "date" if len(text) == 10 else "timestamp", text + ":00" * (len(text) == 16)
        return job.build(job.pick(f"{found.upper()} {{0}}", sqlite="{0}"), found, string(text))
    if kind(value) in NUMBERS:
        job.differs(f"A number is used as a date; check how {job.target} should read it.")
    if job.write in ("sqlite", "mysql"):
        return job.build("{0}", storage if storage in MOMENTS else "timestamp", value)
    if storage == "date":
        return job.build("CAST({0} AS DATE)", "date", value)
    if value.meta.get("odd") and job.write == "trino":
        value = job.build("REPLACE({0}, 'T', ' ')", "text", value)
    return job.build("CAST({0} AS TIMESTAMP)", "timestamp", value)


def as_date(value: exp.Expr, job: Job) -> exp.Expr:
    value = moment(value, job)
    if value.meta.get("now"):
        return job.build("CURRENT_DATE", "date")
    template = job.pick("CAST({0} AS DATE)", sqlite="DATE({0})", mysql="DATE({0})")
    return job.build("{0}" if kind(value) == "date" else template, "date", value)


def as_timestamp(value: exp.Expr, job: Job) -> exp.Expr:
    value = moment(value, job)
    if kind(value) == "timestamp" and not (job.write == "sqlite" and value.meta.get("odd")):
        return value
    template = job.pick("CAST({0} AS TIMESTAMP)", sqlite="DATETIME({0})", mysql="CAST({0} AS DATETIME)")
    return job.build(template, "timestamp", value)


def from_epoch(seconds: exp.Expr, job: Job) -> exp.Expr:
    template = job.pick(
        "TO_TIMESTAMP({0}) AT TIME ZONE 'UTC'",
        sqlite="DATETIME({0}, 'unixepoch')",
        duckdb="MAKE_TIMESTAMP(CAST({0} * 1e6 AS BIGINT))",
        mysql="TIMESTAMP '1970-01-01 00:00:00' + INTERVAL {0} SECOND",
        trino="CAST(FROM_UNIXTIME({0}, 'UTC') AS TIMESTAMP)",
    )
    return job.build(template, "timestamp", seconds)


def part(name: str, value: exp.Expr, job: Job) -> exp.Expr | None:
    if name not in _PARTS["sqlite"]:
        return None
    usual = f"EXTRACT({name.upper()} FROM {{0}})"
    template = _PARTS[job.write].get(name) or job.pick(usual, postgres=f"CAST({usual} AS INTEGER)")
    value = as_timestamp(value, job) if name in ("hour", "minute") and job.write != "sqlite" else moment(value, job)
    return job.build(template, "integer", value)


def start_of(unit: str, value: exp.Expr, job: Job) -> exp.Expr | None:
    """Weeks start on Monday."""
    if unit == "day":
        return as_date(value, job)
    if unit not in _STARTS["sqlite"]:
        return None
    timed, usual = SECONDS.get(unit, 86400) < 86400, f"DATE_TRUNC('{unit}', {{0}})"
    template = _STARTS.get(job.write, {}).get(unit, usual if timed else f"CAST({usual} AS DATE)")
    return job.build(template, "timestamp" if timed else "date", (as_timestamp if timed else moment)(value, job))


def shift(value: exp.Expr, amount: exp.Expr | int, unit: str, job: Job) -> exp.Expr:
    """Add months, days or seconds. A day past the end of a month falls back to its last day."""
    value = as_timestamp(value, job) if unit not in ("month", "day") else moment(value, job)
    found, count = kind(value), str(amount) if isinstance(amount, int) else amount
    if job.write == "sqlite":
        step = f"'{amount:+} {unit}s'" if isinstance(amount, int) else f"{{1}} || ' {unit}s'"
        call = "DATE" if found == "date" else "DATETIME"
        template = f"{call}({{0}}, {step})"
        if unit == "month" and not value.meta.get("first"):
            last = f"DATE({{0}}, 'start of month', {step}, '+1 months', '-1 days')"
            template = (
                f"MIN({template}, {last})" if found == "date" else f"MIN({template}, {last} || ' ' || TIME({{0}}))"
            )
    elif job.write == "trino":
        template = f"DATE_ADD('{unit}', {{1}}, {{0}})"
    elif job.write == "mysql":
        template = f"DATE_ADD({{0}}, INTERVAL {{1}} {unit.upper()})"
    elif found == "date" and unit == "day":
        template = (
            f"{{0}} {'-' if amount < 0 else '+'} {abs(amount)}"
            if isinstance(amount, int)
            else "{0} + CAST({1} AS INTEGER)"
        )
    else:
        template = (
            f"{{0}} + INTERVAL '{amount} {unit}'" if isinstance(amount, int) else f"{{0}} + {{1}} * INTERVAL '1 {unit}'"
        )
        template = f"CAST({template} AS DATE)" if found == "date" else template
    result = job.build(template, found, value, count)
    result.meta["first"] = unit == "month" and value.meta.get("first")
    return result


def days_between(start: exp.Expr, end: exp.Expr, job: Job) -> exp.Expr:
    template = job.pick(
        "{1} - {0}",
        sqlite="CAST(JULIANDAY({1}) - JULIANDAY({0}) AS INTEGER)",
        mysql="DATEDIFF({1}, {0})",
        trino="DATE_DIFF('day', {0}, {1})",
    )
    return job.build(template, "integer", as_date(start, job), as_date(end, job))


def seconds_between(start: exp.Expr, end: exp.Expr, job: Job) -> exp.Expr:
    template = job.pick(
        "CAST(EXTRACT(EPOCH FROM {1} - {0}) AS BIGINT)",
        sqlite="STRFTIME('%s', {1}) - STRFTIME('%s', {0})",
        mysql="TIMESTAMPDIFF(SECOND, {0}, {1})",
        trino="DATE_DIFF('second', {0}, {1})",
    )
    convert = moment if job.write in ("sqlite", "mysql") else as_timestamp
    return job.build(template, "bigint", convert(start, job), convert(end, job))


def quotient(whole: exp.Expr, divisor: int, job: Job) -> exp.Expr:
    template = job.pick("{0} / {1}", duckdb="{0} // {1}", mysql="{0} DIV {1}")
    return whole if divisor == 1 else job.build(template, "integer", whole, str(divisor))

"""A date column in each engine's SQL: its periods, their labels, and tests on it, however the dates are stored."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from typing import Literal

from sqlglot import exp, parse_one

from sqlagent.core.calendar import Span
from sqlagent.core.catalog import Column, Table
from sqlagent.core.words import words
from sqlagent.sql.data import Data
from sqlagent.sql.layout import without_positions
from sqlagent.sql.moments import from_epoch, has_offset, without_zero_date

Form = Literal["native", "text", "zoned_text", "epoch_seconds", "epoch_milliseconds", "month", "year"]

_EPOCH = date(1970, 1, 1)
_TICKS_A_DAY = {"epoch_seconds": 86_400, "epoch_milliseconds": 86_400_000}
# Text such as '' and 'n/a' lies outside these, so an open end does not take it for a date.
_EARLIEST, _LATEST = date(1000, 1, 1), date(9998, 12, 31)
_ISO_DAY, _ISO_MONTH = re.compile(r"\d{4}-\d\d-\d\d.*"), re.compile(r"\d{4}-(0[1-9]|1[0-2])")
_YEAR_NAMES = ("year", "yr", "年", "年份")

# In each template `x` is the date. An engine that is not listed gets PostgreSQL's, in its own words.
_STARTS = {
    "sqlite": {
        "day": "DATE(x)",
        "week": "DATE(x, '-6 days', 'weekday 1')",
        "month": "DATE(x, 'start of month')",
        "quarter": "DATE(x, 'start of month', -((STRFTIME('%m', x) - 1) % 3) || ' months')",
        "year": "DATE(x, 'start of year')",
    },
    "mysql": {
        "day": "CAST(x AS DATE)",
        "week": "SUBDATE(CAST(x AS DATE), WEEKDAY(x))",
        "month": "CAST(DATE_FORMAT(x, '%Y-%m-01') AS DATE)",
        "quarter": "MAKEDATE(YEAR(x), 1) + INTERVAL (QUARTER(x) - 1) QUARTER",
        "year": "MAKEDATE(YEAR(x), 1)",
    },
    "tsql": {  # DATETRUNC came only in 2022, and its week depends on the session's language
        "day": "CAST(x AS DATE)",
        "week": "DATEADD(DAY, -(DATEDIFF(DAY, CAST('0001-01-01' AS DATE), CAST(x AS DATE)) % 7), CAST(x AS DATE))",
        "month": "DATEFROMPARTS(YEAR(x), MONTH(x), 1)",
        "quarter": "DATEFROMPARTS(YEAR(x), DATEPART(QUARTER, x) * 3 - 2, 1)",
        "year": "DATEFROMPARTS(YEAR(x), 1, 1)",
    },
}
# These engines' own weeks start on Sunday, or may be set to.
_MONDAYS = {
    "bigquery": "DATE_TRUNC(CAST(x AS DATE), ISOWEEK)",
    "snowflake": "DATEADD(DAY, 1 - DAYOFWEEKISO(x), CAST(x AS DATE))",
    "clickhouse": "toMonday(x)",
}
# On Trino each zone would have a start of its own. On the others a date and a timestamp do not always mix.
_TRUNCATE_DAYS = ("trino", "snowflake", "clickhouse")
_QUARTER_LABELS = {
    "sqlite": "STRFTIME('%Y', x) || '-Q' || ((STRFTIME('%m', x) + 2) / 3)",
    "mysql": "CONCAT(YEAR(x), '-Q', QUARTER(x))",
    "postgres": "TO_CHAR(x, 'YYYY') || '-Q' || CAST(EXTRACT(QUARTER FROM x) AS TEXT)",
    "tsql": "FORMAT(x, 'yyyy') + '-Q' + CAST(DATEPART(QUARTER, x) AS VARCHAR(1))",
}
_PATTERNS = {"day": "%Y-%m-%d", "week": "%Y-%m-%d", "month": "%Y-%m", "year": "%Y"}


@dataclass(frozen=True)
class Clock:
    """How one column holds its dates."""

    form: Form
    dialect: str

    @property
    def finest(self) -> str:
        """The shortest period that it tells apart."""
        return self.form if self.form in ("month", "year") else "day"

    @property
    def _may_be_zero(self) -> bool:
        """MySQL may hold 0000-00-00 for no date."""
        return self.form == "native" and self.dialect == "mysql"

    def moment(self, column: exp.Expr) -> exp.Expr:
        """The column as the engine's date functions take it."""
        if self.form in _TICKS_A_DAY:
            return _fill(from_epoch("x", self.form, self.dialect), self.dialect, column)
        if self._may_be_zero:
            return without_zero_date(column)
        if self.form == "native" or (self.form == "text" and self.dialect == "sqlite"):
            return column
        # The first ten characters of zoned text are its local day. SQLite's functions would move it to UTC.
        texts = {"year": "CAST(CAST(x AS INT) AS TEXT) || '-01-01'", "month": "x || '-01'"}
        text = texts.get(self.form, "SUBSTR(x, 1, 10)")
        if self.dialect == "sqlite":
            return _fill(text, "sqlite", column)
        is_date = "x > 999" if self.form == "year" else "x >= '1000' AND x < '9999-99'"
        return _fill(f"CASE WHEN {is_date} THEN CAST({text} AS DATE) END", "postgres", column)

    def comparable(self, column: exp.Expr) -> exp.Expr:
        """The column as it compares with a `day_literal`. Text that is no date becomes NULL."""
        moment = self.moment(column)
        return period_start(moment, "day", self.dialect) if self.dialect in ("sqlite", "bigquery") else moment

    def within(self, column: exp.Expr, span: Span) -> exp.Expr:
        """A test on the bare column, so that an index serves it. The last day is whole."""
        after = min(span.last, _LATEST) + timedelta(1)
        since = exp.GTE(this=column.copy(), expression=self._stored(max(span.first, _EARLIEST)))
        until = exp.LT(this=column.copy(), expression=self._stored(after))
        if self.form == "native" and span.is_open and span.first != date.min:
            return since
        if self.form == "native" and span.is_open and not self._may_be_zero:
            return until
        return exp.and_(since, until, copy=False)

    def day_of(self, stored: object) -> date:
        """The day of a stored value. Raises `ValueError` if it has none."""
        if self.form in _TICKS_A_DAY:
            return _EPOCH + timedelta(float(str(stored)) // _TICKS_A_DAY[self.form])
        if self.form == "year":
            return date(int(float(str(stored))), 1, 1)
        return date.fromisoformat(f"{stored}-01"[:10])

    def _stored(self, day: date) -> exp.Expr:
        if self.form in _TICKS_A_DAY:
            return exp.Literal.number((day - _EPOCH).days * _TICKS_A_DAY[self.form])
        if self.form == "year":
            return exp.Literal.number(day.year)
        if self.form == "native" and self.dialect != "bigquery":  # there only text compares with every kind of date
            return day_literal(day, self.dialect)
        return exp.Literal.string(day.isoformat()[: 7 if self.form == "month" else 10])


def clock_of(data: Data, table: Table, column: Column) -> Clock | None:
    """None if the column's values cannot be compared as dates."""
    form = _form(data, table, column)
    return Clock(form, data.catalog.dialect) if form else None


def _form(data: Data, table: Table, column: Column) -> Form | None:
    if column.kind == "date" and data.catalog.dialect != "sqlite":
        return "native"
    seen = data.profile(table.name, column.name)
    if seen.storage in ("epoch_seconds", "epoch_milliseconds"):
        return seen.storage
    texts = [value for value in seen.common if isinstance(value, str)]
    is_text = bool(texts) and len(texts) == len(seen.common)
    if seen.storage in ("date", "timestamp") or (is_text and all(map(_ISO_DAY.fullmatch, texts))):
        return "zoned_text" if any(map(has_offset, texts)) else "text"
    if is_text and all(map(_ISO_MONTH.fullmatch, texts)):
        return "month"
    if not any(seen.common):
        return "text" if column.kind in ("date", "text") else None
    holds_years = column.is_numeric and all(value in range(1000, 3000) for value in seen.common)
    return "year" if holds_years and set(words(column.name)).intersection(_YEAR_NAMES) else None


def day_literal(day: date, dialect: str) -> exp.Expr:
    text = exp.Literal.string(day.isoformat())
    return text if dialect == "sqlite" else exp.Cast(this=text, to=exp.DType.DATE.into_expr())


def period_start(moment: exp.Expr, grain: str, dialect: str) -> exp.Expr:
    """The first day of the period that holds a moment."""
    if dialect in _STARTS:
        return _fill(_STARTS[dialect][grain], dialect, moment)
    if grain == "day":
        return _fill("CAST(x AS DATE)", "postgres", moment)
    if grain == "week" and dialect in _MONDAYS:
        return _fill(_MONDAYS[dialect], dialect, moment)
    if dialect == "bigquery":
        return _fill(f"DATE_TRUNC(CAST(x AS DATE), {grain})", dialect, moment)
    day = "CAST(x AS DATE)" if dialect in _TRUNCATE_DAYS else "x"
    return _fill(f"DATE_TRUNC('{grain}', {day})", "postgres", moment)


def period_label(moment: exp.Expr, grain: str, dialect: str) -> exp.Expr:
    """Text that sorts in time: 2025, 2025-Q1, 2025-03, or a day. For a week, pass its Monday."""
    if grain == "quarter":
        written_for = dialect if dialect in _QUARTER_LABELS else "postgres"
        return _fill(_QUARTER_LABELS[written_for], written_for, moment)
    return as_text(moment, _PATTERNS[grain])


def as_text(moment: exp.Expr, pattern: str) -> exp.Expr:
    return exp.TimeToStr(this=moment.copy(), format=exp.Literal.string(pattern))


def later(start: exp.Expr, count: int, unit: Literal["day", "month"], dialect: str) -> exp.Expr:
    if dialect == "sqlite":
        return _fill(f"DATE(x, '+{count} {unit}s')", dialect, start)
    if dialect in ("tsql", "snowflake", "redshift"):
        return _fill(f"DATEADD({unit}, {count}, x)", dialect, start)
    if dialect == "bigquery":  # a sum would be a DATETIME
        return _fill(f"DATE_ADD(x, INTERVAL {count} {unit})", dialect, start)
    return _fill(f"x + INTERVAL '{count}' {unit}", "postgres", start)


def _fill(template: str, dialect: str, value: exp.Expr) -> exp.Expr:
    tree = _parsed(template, dialect).copy()
    for place in list(tree.find_all(exp.Column)):
        place.replace(value.copy())
    return tree


@cache
def _parsed(template: str, dialect: str) -> exp.Expr:
    return without_positions(parse_one(template, read=dialect))

"""The date of a measure's rows, as SQL for each length of period."""

import re
from dataclasses import dataclass
from datetime import date

from sqlagent.core.calendar import Span
from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.metrics.dimensions import dates
from sqlagent.metrics.measures import Measure, is_named
from sqlagent.sql.data import Data
from sqlagent.sql.moments import formatted, from_epoch

_FORMATS = {"day": ("%Y-%m-%d", 10), "month": ("%Y-%m", 7), "year": ("%Y", 4)}
_ZONE = re.compile(r":\d\d(\.\d+)? ?[+-]\d\d(:?\d\d)?$")


@dataclass(frozen=True)
class Dating:
    table: Table
    column: Column
    span: Span
    undated: bool  # whether some rows have no date


def find_dating(data: Data, measure: Measure, goal: str) -> Dating | None:
    found = sorted(dates(data, measure.reach), key=lambda pair: not is_named(goal, pair[1].spoken, pair[1].synonyms))
    for table, column in found:
        profile = data.profile(table.name, column.name)
        if not profile.storage and any(isinstance(value, int | float) for value in profile.common):
            continue  # SQLite would read 20240131 as a Julian day
        day = period(data, measure, table, column, "day")
        sql = f"SELECT MIN({day}), MAX({day}), COUNT(*) - COUNT({day})\n{measure.source(table)}"
        try:
            [(first, last, undated)] = data.execute(sql).rows
            if first != last:
                return Dating(table, column, Span(date.fromisoformat(first), date.fromisoformat(last)), bool(undated))
        except (QueryError, TypeError, ValueError):
            continue
    return None


def period(data: Data, measure: Measure, table: Table, column: Column, grain: str) -> str:
    """Each row's period as text that sorts in time. A week is named by its Monday."""
    dialect = data.catalog.dialect
    if grain == "quarter":
        year, month = (period(data, measure, table, column, part) for part in ("year", "month"))
        ends = " ".join(f"WHEN SUBSTR({month}, 6, 2) <= '{3 * n:02}' THEN '-Q{n}'" for n in range(1, 5))
        return f"CONCAT({year}, CASE {ends} END)" if dialect == "mysql" else f"{year} || CASE {ends} END"
    if grain == "week":
        day = period(data, measure, table, column, "day")
        if dialect == "sqlite":
            return f"DATE({day}, '-6 days', 'weekday 1')"
        monday = f"SUBDATE({day}, WEEKDAY({day}))" if dialect == "mysql" else f"DATE_TRUNC('week', CAST({day} AS DATE))"
        return formatted(monday, "%Y-%m-%d", dialect)
    pattern, length = _FORMATS[grain]
    stored, profile = measure.reach.column(table.name, column.name), data.profile(table.name, column.name)
    epochs = {"epoch_seconds": f"{stored}, 'unixepoch'", "epoch_milliseconds": f"{stored} / 1000, 'unixepoch'"}
    if dialect == "sqlite":
        if any(_ZONE.search(str(value)) for value in profile.common):  # STRFTIME would move these to UTC
            return f"SUBSTR({stored}, 1, {length})"
        return f"STRFTIME('{pattern}', {epochs.get(profile.storage or '', stored)})"
    if column.kind == "text":
        return f"NULLIF(SUBSTR({stored}, 1, {length}), '')"
    native = from_epoch(stored, str(profile.storage), dialect) if profile.storage in epochs else stored
    return formatted(native, pattern, dialect)

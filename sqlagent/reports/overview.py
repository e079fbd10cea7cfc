"""The queries of an overview, from the catalog alone: headline figures, a trend and breakdowns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import Any

from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.words import words
from sqlagent.reports.dimensions import Dimension, dates, dimensions, each_row
from sqlagent.reports.measures import Measure, choose_measures, plural
from sqlagent.semantics.knowledge import Metric
from sqlagent.sql.data import Data
from sqlagent.sql.moments import formatted, from_epoch
from sqlagent.sql.quoting import quote

_HEADLINES = 4
_BREAKDOWNS = 4
_MOST_GROUPS = 12
_TOP = 10
# Each grain with the most days that it suits, its format, and the length of what that gives.
_GRAINS = (("day", 92, "%Y-%m-%d", 10), ("month", 6 * 366, "%Y-%m", 7), ("year", float("inf"), "%Y", 4))
_ZONE = re.compile(r":\d\d(\.\d+)? ?[+-]\d\d(:?\d\d)?$")


@dataclass(frozen=True)
class Suggestion:
    title: str
    sql: str
    unit: str = ""  # of the last column, which is the measure


def overview(data: Data, metrics: Sequence[Metric], goal: str) -> list[Suggestion]:
    subject = re.split(r"\b(?:by|per|across)\b", goal, flags=re.IGNORECASE)[0]  # the rest names dimensions
    measures = choose_measures(data, metrics, subject)
    if not measures:
        return []
    main = measures[0]
    trends = (_trend(data, main, table, column) for table, column in dates(data, main.reach))
    return [
        *map(_headline, measures[:_HEADLINES]),
        *islice(filter(None, trends), 1),
        *islice(filter(None, _breakdowns(data, measures, goal)), _BREAKDOWNS),
    ]


def _breakdowns(data: Data, measures: list[Measure], goal: str) -> Iterator[Suggestion | None]:
    main = measures[0]
    yield from (_breakdown(data, main, dimension) for dimension in dimensions(data, main, goal))
    # With few categories to split by, the rows themselves are ranked.
    figure = next((m for m in measures if m.reach.root == main.reach.root and not _is_count(m)), None)
    if figure and (rows := each_row(data, main.reach.root)):
        yield _breakdown(data, replace(figure, name=figure.name.removeprefix("average ")), rows)


def _is_count(measure: Measure) -> bool:
    return measure.sql.upper().startswith("COUNT")


def _headline(measure: Measure) -> Suggestion:
    title = f"{measure.name} ({measure.formula})" if measure.formula else measure.name
    return _suggest(title, measure, f"SELECT {_figure(measure)}\n{_source(measure)}")


def _trend(data: Data, measure: Measure, table: Table, column: Column) -> Suggestion | None:
    stored, profile = measure.reach.column(table.name, column.name), data.profile(table.name, column.name)
    dialect = data.catalog.dialect
    epochs = {"epoch_seconds": f"{stored}, 'unixepoch'", "epoch_milliseconds": f"{stored} / 1000, 'unixepoch'"}
    moment = epochs.get(profile.storage or "", stored)
    if not profile.storage and any(isinstance(value, int | float) for value in profile.common):
        return None  # SQLite would read 20240131 as a Julian day
    zoned = any(_ZONE.search(str(value)) for value in profile.common)  # STRFTIME would move these to UTC

    def period(pattern: str, length: int) -> str:
        if dialect == "sqlite":
            return f"SUBSTR({stored}, 1, {length})" if zoned else f"STRFTIME('{pattern}', {moment})"
        if column.kind == "text":
            return f"NULLIF(SUBSTR({stored}, 1, {length}), '')"
        native = from_epoch(stored, str(profile.storage), dialect) if profile.storage in epochs else stored
        return formatted(native, pattern, dialect)

    day, source = period("%Y-%m-%d", 10), _source(measure, table)
    try:
        [(first, last, undated)] = _probe(data, f"SELECT MIN({day}), MAX({day}), COUNT(*) - COUNT({day})\n{source}")
        days = (date.fromisoformat(last) - date.fromisoformat(first)).days
    except (TypeError, ValueError):
        return None
    if not days:
        return None
    grain, _, pattern, length = next(grain for grain in _GRAINS if days <= grain[1])
    when = period(pattern, length)
    # The others put NULL last unasked.
    order = {"sqlite": "1 NULLS LAST", "mysql": f"MIN({when}) IS NULL, 1"}.get(dialect, "1") if undated else "1"
    sql = f"SELECT {when} AS {grain}, {_figure(measure, grain)}\n{source}\nGROUP BY {when}\nORDER BY {order}"
    which = f" ({column.spoken})" if len(dates(data, measure.reach)) > 1 else ""
    return _suggest(f"{measure.name} by {grain}{which}", measure, sql)


def _breakdown(data: Data, measure: Measure, dimension: Dimension) -> Suggestion | None:
    joins, table = measure.reach, dimension.table
    shown = [joins.column(table.name, name) for name in dimension.shown]
    groups = ", ".join(dict.fromkeys([*(joins.column(table.name, name) for name in dimension.key), *shown]))
    source = _source(measure, table)
    count = len(_probe(data, f"SELECT DISTINCT {groups}\n{source}\nLIMIT {_MOST_GROUPS + 1}"))
    if count < 2:
        return None
    alias = _alias(dimension.name)
    labels = ", ".join(shown) if shown[1:] else f"{shown[0]} AS {quote(alias, joins.dialect)}"
    most = f"{len(shown) + 1} DESC{' NULLS LAST' if joins.dialect == 'postgres' else ''}"
    sql = f"SELECT {labels}, {_figure(measure, alias)}\n{source}\nGROUP BY {groups}\nORDER BY {most}, 1"
    if count > _MOST_GROUPS:
        by = f"number of {measure.name}" if measure.sql == "COUNT(*)" and measure.name.endswith("s") else measure.name
        return _suggest(f"top {_TOP} {plural(dimension.name)} by {by}", measure, f"{sql}\nLIMIT {_TOP}")
    return _suggest(f"{measure.name} by {dimension.name}", measure, sql)


def _figure(measure: Measure, taken: str = "") -> str:
    alias = _alias(measure.name)
    return f"{measure.sql} AS {quote(f'{alias}_total' if alias == taken else alias, measure.reach.dialect)}"


def _source(measure: Measure, *tables: Table) -> str:
    return measure.reach.source([*measure.tables, *tables]) + (f"\nWHERE {measure.where}" if measure.where else "")


def _alias(name: str) -> str:
    return "_".join(words(name)) or "value"


def _suggest(title: str, measure: Measure, sql: str) -> Suggestion:
    return Suggestion(title[:1].upper() + title[1:], sql, measure.unit)


def _probe(data: Data, sql: str) -> list[tuple[Any, ...]]:
    try:
        return data.execute(sql).rows
    except QueryError:
        return []

"""The tiles of an overview, each written from a measure."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.words import words
from sqlagent.dashboards.spec import Display, TileSpec
from sqlagent.metrics.dimensions import Dimension, dates
from sqlagent.metrics.measures import Measure, plural, spoken
from sqlagent.metrics.trends import Dating, period
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import quote

_MOST_GROUPS = 12
_MOST_POINTS = 1_000
_TOP = 10


def headline(measure: Measure, compare: str = "") -> TileSpec:
    sql = f"SELECT {_figure(measure)}\n{measure.source()}"
    return _tile(measure.name, measure, sql, "", "quarter", measure.formula, compare)


def trend(data: Data, measure: Measure, dating: Dating, grain: str, kind: str) -> TileSpec:
    when = period(data, measure, dating.table, dating.column, grain)
    nulls_last = {"sqlite": "1 NULLS LAST", "mysql": f"MIN({when}) IS NULL, 1"}  # the others do so unasked
    order = nulls_last.get(data.catalog.dialect, "1") if dating.undated else "1"
    source = measure.source(dating.table)
    sql = f"SELECT {when} AS {grain}, {_figure(measure, grain)}\n{source}\nGROUP BY {when}\nORDER BY {order}"
    which = spoken(dating.table, dating.column) if len(dates(data, measure.reach)) > 1 else ""
    return _tile(f"{measure.name} by {grain}", measure, sql, kind or "line", "full", which)


def breakdown(
    data: Data, measure: Measure, by: Dimension, kind: str = "", top: int = 0, beside: Sequence[Measure] = ()
) -> TileSpec | None:
    """None where there is nothing to compare. The measures `beside` it must be over the same rows."""
    joins = measure.reach
    shown = [joins.column(by.table.name, name) for name in by.shown]
    groups = ", ".join(dict.fromkeys([*(joins.column(by.table.name, name) for name in by.key), *shown]))
    source = measure.source(by.table, *(table for other in beside for table in other.tables))
    # A share is of the whole, so a pie needs every group, as a scatter does.
    most = top or (_MOST_POINTS if kind in ("pie", "donut", "scatter") else _MOST_GROUPS)
    count = len(probe(data, f"SELECT DISTINCT {groups}\n{source}\nLIMIT {most + 1}"))
    if count < 2:
        return None
    alias = slug(by.name)
    labels = shown if shown[1:] else [f"{shown[0]} AS {quote(alias, joins.dialect)}"]
    selected = [*labels, *(_figure(each, alias) for each in (*beside, measure))]
    order = f"{len(selected)} DESC{' NULLS LAST' if joins.dialect == 'postgres' else ''}"
    sql = f"SELECT {', '.join(selected)}\n{source}\nGROUP BY {groups}\nORDER BY {order}, 1"
    figures = " and ".join(each.name for each in (*beside, measure))
    title = f"{plural(by.name)} in detail" if kind == "table" and beside else f"{figures} by {by.name}"
    if count > most:
        name = f"number of {measure.name}" if measure.sql == "COUNT(*)" and measure.name.endswith("s") else measure.name
        title, sql = f"top {top or _TOP} {plural(by.name)} by {name}", f"{sql}\nLIMIT {top or _TOP}"
        title += ", in detail" if kind == "table" and beside else ""
    return _tile(title, measure, sql, kind or "bar", "full" if kind == "table" and beside else "half")


def distribution(measure: Measure, column: Column) -> TileSpec:
    sql = f"SELECT {measure.reach.column(measure.reach.root.name, column.name)}\n{measure.source()}"
    return _tile(f"distribution of {column.spoken}", replace(measure, unit=column.unit), sql, "histogram", "half")


def crossing(measure: Measure, groups: Mapping[str, str], tables: Sequence[Table], kind: str) -> TileSpec:
    """The measure by two things at once. `groups` has each one's SQL under its name."""
    labels = ", ".join(f"{sql} AS {quote(slug(name), measure.reach.dialect)}" for name, sql in groups.items())
    grouping = f"GROUP BY {', '.join(groups.values())}\nORDER BY 1, 2"
    sql = f"SELECT {labels}, {_figure(measure)}\n{measure.source(*tables)}\n{grouping}"
    return _tile(f"{measure.name} by {' and '.join(groups)}", measure, sql, kind, "full")


def probe(data: Data, sql: str) -> list[tuple[Any, ...]]:
    try:
        return data.execute(sql).rows
    except QueryError:
        return []


def slug(name: str) -> str:
    return "_".join(words(name)) or "value"


def _figure(measure: Measure, taken: str = "") -> str:
    alias = slug(measure.name)
    return f"{measure.sql} AS {quote(f'{alias}_total' if alias == taken else alias, measure.reach.dialect)}"


def _tile(
    title: str, measure: Measure, sql: str, kind: str, width: str, aside: str = "", compare: str = ""
) -> TileSpec:
    name = slug(" ".join([title, *measure.scope]))
    if asides := ", ".join(filter(None, (*measure.scope, aside))):
        title += f" ({asides})"
    return TileSpec(name, title[:1].upper() + title[1:], sql, Display(kind), width, unit=measure.unit, compare=compare)

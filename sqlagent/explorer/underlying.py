"""The rows of the data that a point's figure was computed from, as a typed query that lists them."""

from dataclasses import dataclass, replace

from sqlagent.core.catalog import Table
from sqlagent.core.errors import QueryError
from sqlagent.explorer.entries import written
from sqlagent.explorer.points import Point
from sqlagent.metrics.categories import name_columns
from sqlagent.metrics.naming import spoken
from sqlagent.metrics.plan import Aggregate, Operand, Plan, View
from sqlagent.metrics.query import MetricQuery, as_period
from sqlagent.metrics.references import key_of
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import Ref, table_named
from sqlagent.metrics.scans import time_conditions
from sqlagent.sql.data import Data

_MOST_COLUMNS = 24


@dataclass(frozen=True)
class RowSet:
    """Aggregates that read the same rows."""

    aggregates: tuple[Aggregate, ...]
    table: str  # in words
    running: bool  # those of every period so far

    @property
    def metrics(self) -> list[str]:
        names = dict.fromkeys(each.said for each in self.aggregates)
        return [f"running {name}" if self.running else name for name in names]


def row_sets(plan: Plan, data: Data) -> list[RowSet]:
    """What a figure takes from an earlier period, or from all groups together, is not among them."""
    alike: dict[tuple[str, bool, object], list[Aggregate]] = {}
    for operand in plan.operands:
        aggregate, running = operand.aggregate, operand.view.running
        if operand.view == View(running=running):
            alike.setdefault((aggregate.root, running, (aggregate.conditions, aggregate.timing)), []).append(aggregate)
    return [
        RowSet(tuple(found), spoken(table_named(data.catalog, root)), running)
        for (root, running, _), found in alike.items()
    ]


def rows_behind(point: Point, place: int) -> MetricQuery:
    """`place` is among the `row_sets` of the point's plan."""
    data, sets = point.data, row_sets(point.plan, point.data)
    if place >= len(sets):
        raise QueryError("The query has no such rows.", "bad_query")
    aggregates = sets[place].aggregates
    aggregate, alone, span = aggregates[0], point.alone(), point.span
    if sets[place].running and point.running_span:
        span = point.running_span
        alone = replace(alone, period=as_period(span))
    latest_first = (f"-{aggregate.timing.date.ref.as_path(data.catalog)}",) if aggregate.timing else ()
    listing = MetricQuery(by=_columns(aggregates, data), where=alone.where, order=latest_first)
    own = [written(each, data) for each in aggregate.conditions]
    # A metric may be dated otherwise than its table, and a balance is of the rows in force.
    by_period = replace(listing, period=alone.period)
    if alone.period and _listed_timing(by_period, point) == aggregate.timing:
        return replace(by_period, where=(*listing.where, *own))
    in_time = replace(point.plan, grain="", span=span)
    days = [written(each, data) for each in time_conditions(Operand(aggregate), in_time, data)]
    return replace(listing, where=(*listing.where, *own, *days))


def _listed_timing(listing: MetricQuery, point: Point) -> object:
    try:
        return resolve(listing, point.data, point.definitions).aggregates[0].timing
    except QueryError:
        return None


def _columns(aggregates: tuple[Aggregate, ...], data: Data) -> tuple[str, ...]:
    """The table's first columns, and all that the figure reads. A key is shown as the name that it points at."""
    table = table_named(data.catalog, aggregates[0].root)
    own = [Ref(table.name, (), column.name) for column in table.columns if column.kind != "other"]
    read = [ref for each in aggregates for ref in each.call.refs if not ref.repeats]
    timing = aggregates[0].timing
    dates = [each.ref for each in (timing.date, timing.end) if each] if timing else []
    refs = dict.fromkeys([*own[:_MOST_COLUMNS], *dates, *read])
    return tuple(ref.as_path(data.catalog) + (".*" if _points_at_names(ref, table, read, data) else "") for ref in refs)


def _points_at_names(ref: Ref, table: Table, read: list[Ref], data: Data) -> bool:
    key = None if ref.route or ref in read else key_of(data.catalog, ref)
    if not key or len(key.columns) > 1 or key.target == table.name:
        return False
    return bool(name_columns(data, table_named(data.catalog, key.target)))

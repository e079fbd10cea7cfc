"""A tile under a dashboard's filters, ready to run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlagent.core.errors import QueryError
from sqlagent.core.records import Finding
from sqlagent.dashboards.spec import TileSpec
from sqlagent.dashboards.sql_filters import narrow
from sqlagent.dashboards.sql_filters.conditions import Restriction
from sqlagent.dashboards.sql_filters.finer import from_finer
from sqlagent.dashboards.tile_runs import kept
from sqlagent.dashboards.typed_filters import narrow_query
from sqlagent.db.database import Database
from sqlagent.metrics.compiler import compile_plan
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.plan import Plan
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.resolving import resolve


@dataclass(frozen=True)
class Filtered:
    sql: str  # empty where a typed query does not compile
    query: MetricQuery | None = None
    ignored: dict[str, str] = field(default_factory=dict)  # by filter: why it is not applied
    notes: list[Finding] = field(default_factory=list)
    plan: Plan | None = None  # of a typed query that compiles


def filtered(
    tile: TileSpec, database: Database, definitions: Definitions, filters: Mapping[str, Restriction], period_filter: str
) -> Filtered:
    if tile.query:
        return _typed(tile.query, database, definitions, filters, period_filter)
    if not filters:
        return Filtered(tile.sql)
    settings = ((name, each.place, each.keys, each.clock, repr(each.values)) for name, each in filters.items())
    try:
        return kept(
            database, ("narrowed", tile.sql, *settings), lambda: _free(tile.sql, database, definitions, filters)
        )
    except QueryError:  # running it will say why
        return Filtered(tile.sql, ignored=dict.fromkeys(filters, "its SQL cannot be read"))


def _typed(
    query: MetricQuery, database: Database, definitions: Definitions, filters: Mapping[str, Restriction], period: str
) -> Filtered:
    try:
        resolve(query, database, definitions)
        query, ignored, notes = narrow_query(query, database, definitions, filters, period)
        plan = resolve(query, database, definitions)
        return Filtered(compile_plan(plan, database).sql, query, ignored, notes, plan)
    except QueryError:  # running it will say why
        return Filtered("", query)


def _free(sql: str, database: Database, definitions: Definitions, filters: Mapping[str, Restriction]) -> Filtered:
    """A metric that a filter cannot split may have a variant that it can."""
    text, ignored, notes = narrow(sql, database, filters)
    for metric in definitions.known.metrics if ignored else ():
        own, *variants = metric.forms
        for variant in (each for each in variants if each.where == own.where):
            finer = from_finer(sql, database, (own.table, own.sql), (variant.table, variant.sql))
            if not finer:
                continue
            finer_text, still_ignored, finer_notes = narrow(finer, database, filters)
            if set(still_ignored) < set(ignored):
                message = f"To follow the filters, {metric.name} is computed from {variant.table}."
                return Filtered(
                    finer_text, None, still_ignored, [*finer_notes, Finding("finer_metric", "info", message)]
                )
    return Filtered(text, None, ignored, notes)

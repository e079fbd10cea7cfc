"""Hold a typed query to a dashboard's filters. One that would change what its figures mean is left out."""

from collections.abc import Mapping
from dataclasses import replace

from sqlglot import exp

from sqlagent.core.calendar import Span
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Finding
from sqlagent.dashboards.sql_filters.conditions import Restriction, date_words
from sqlagent.dashboards.sql_filters.placing import Unfit
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.findings import finer_refs, period_words
from sqlagent.metrics.naming import spoken, table_words
from sqlagent.metrics.plan import Plan, View
from sqlagent.metrics.query import MetricQuery, as_period
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import AmbiguousError, Ref, passes_shared_parent, table_named
from sqlagent.sql.data import Data


def narrow_query(
    query: MetricQuery, data: Data, definitions: Definitions, filters: Mapping[str, Restriction], period_filter: str
) -> tuple[MetricQuery, dict[str, str], list[Finding]]:
    """The query under each filter that fits all of it, why the others do not, and which dates were used.

    The filter named `period_filter` sets the period, which holds each metric to its own date.
    """
    ignored, notes = {}, []
    for name, restriction in filters.items():
        try:
            if name == period_filter:
                narrowed = _in_period(query, resolve(query, data, definitions), restriction.span)
                notes += _other_dates(resolve(narrowed, data, definitions), data, restriction)
            else:
                narrowed = _with_condition(query, data, restriction)
                _check_condition(resolve(narrowed, data, definitions), data, restriction)
        except AmbiguousError:
            ignored[name] = f"its rows lead to {_start_words(data, restriction)} in more than one way"
        except (Unfit, QueryError) as reason:
            ignored[name] = str(reason).partition(". ")[0].rstrip(".")  # the rest tells how to mend a query
        else:
            query = narrowed
    return query, ignored, notes


def _start_words(data: Data, restriction: Restriction) -> str:
    return table_words(table_named(data.catalog, restriction.start))


def _in_period(query: MetricQuery, plan: Plan, span: Span) -> MetricQuery:
    own = plan.span or span
    first, last = max(span.first, own.first), min(span.last, own.last)
    if first > last:
        raise Unfit(f"it has its own period, {period_words(own)}")
    return replace(query, period=as_period(Span(first, last)))


def _other_dates(plan: Plan, data: Data, restriction: Restriction) -> list[Finding]:
    flows = (each for each in plan.aggregates if each.timing and each.kind != "balance")
    dates = {each.said: each.timing.date.ref for each in flows if each.timing}
    return [
        Finding(
            "filter_date", "info", f"For {metric}, the period goes by {date_words(*column.found_in(data.catalog))}."
        )
        for metric, column in dates.items()
        if str(column) != restriction.place
    ]


def _with_condition(query: MetricQuery, data: Data, restriction: Restriction) -> MetricQuery:
    dialect = data.catalog.dialect
    path = restriction.path or Ref(restriction.table.name, (), restriction.column.name)
    column = exp.Var(this=path.as_path(data.catalog))
    return replace(query, where=(*query.where, restriction.test(column).sql(dialect)))


def _check_condition(plan: Plan, data: Data, restriction: Restriction) -> None:
    """A count may follow a finer filter: orders with a kettle. Their totals are not the kettles' revenue."""
    only_this = replace(plan, conditions=plan.conditions[-1:])
    for aggregate in plan.aggregates:
        for ref in finer_refs(aggregate, only_this, data):
            if not aggregate.is_count or passes_shared_parent(ref.route):
                raise Unfit(f"{aggregate.metric} cannot be split by {spoken(restriction.table)}")
    looks_back = any(
        each.view != View(whole=each.view.whole) or each.aggregate.kind != "flow" for each in plan.operands
    )
    dates = {str(each.timing.date.ref) for each in plan.aggregates if each.timing}
    if looks_back and restriction.place in dates:
        raise Unfit("its figures need the rows of earlier days")

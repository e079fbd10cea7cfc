"""The date of an overview's main figure."""

from dataclasses import dataclass, replace

from sqlagent.core.calendar import Span
from sqlagent.core.errors import QueryError
from sqlagent.dashboards.overview.figures import PageFigure
from sqlagent.knowledge.records import Formula
from sqlagent.metrics.dates import date_columns
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.monthly_rows import has_one_date_a_month
from sqlagent.metrics.naming import is_named, spoken
from sqlagent.metrics.periods import date_range
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import table_named
from sqlagent.sql.data import Data


@dataclass(frozen=True)
class Dating:
    column: str  # table.column
    span: Span
    finest: str  # the shortest period that it tells apart
    aside: str  # for a trend's title, where another date could be meant


def find_dating(data: Data, definitions: Definitions, figure: PageFigure) -> Dating | None:
    try:
        plan = resolve(MetricQuery((figure.term.name,), ("year",)), data, definitions.plus([figure.term]))
        timing = plan.aggregates[0].timing
        span = timing and date_range(data, timing.date)
    except QueryError:
        return None
    if not timing or not span or span.days == 1:
        return None
    date, dates = timing.date, {each.timing.date.ref for each in plan.aggregates if each.timing}
    has_rivals = len(date_columns(data, table_named(data.catalog, figure.table))) > 1
    aside = spoken(*date.ref.found_in(data.catalog)) if has_rivals and len(dates) == 1 else ""
    if timing.kind != "flow":
        aside = "at the end of each"
    is_monthly = timing.kind == "flow" and date.clock.finest == "day" and has_one_date_a_month(date, span, data)
    finest = "month" if is_monthly else date.clock.finest
    return Dating(str(date.ref), span.widened(finest), finest, aside)


def on_named_date(data: Data, figure: PageFigure, text: str) -> PageFigure:
    """The figure on another of its table's dates, if the goal names one, as in "by ship date"."""
    dates = date_columns(data, table_named(data.catalog, figure.table))
    own = figure.parts[0].time or next((f"{table.name}.{column.name}" for table, column in dates), "")
    named = [(table, column) for table, column in dates if is_named(text, column.spoken, column.synonyms)]
    times = [f"{table.name}.{column.name}" for table, column in named]
    if not times or own in times or not isinstance(own, str) or len({part.table for part in figure.parts}) > 1:
        return figure
    if not figure.is_defined:
        return replace(figure, term=figure.term.model_copy(update={"time": times[0]}))
    name = f"{figure.name} ({spoken(*named[0])})"
    return replace(figure, term=Formula(name=name, formula=f"{{{figure.term.name}}}", time=times[0]))

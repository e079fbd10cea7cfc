"""From a typed query to its plan. Whatever cannot be resolved is an error that names the nearest right thing."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from sqlglot import exp

from sqlagent.core.calendar import GRAINS, Span
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Finding
from sqlagent.knowledge.formulas import term_key
from sqlagent.language.periods import read_period
from sqlagent.metrics.aggregates import Aggregator, Setting, finest_table, names_no_table
from sqlagent.metrics.breakdowns import check_grain, read_breakdown
from sqlagent.metrics.conditions import ConditionReader
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.expressions import Expression
from sqlagent.metrics.figures import FigureReader
from sqlagent.metrics.named_years import whole_year
from sqlagent.metrics.plan import Aggregate, Dimension, Figure, Operand, Plan, Sort, Timing, View
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.references import did_you_mean
from sqlagent.metrics.routes import table_named
from sqlagent.metrics.term_notes import term_note
from sqlagent.sql.data import Data


def resolve(query: MetricQuery, data: Data, definitions: Definitions, today: date | None = None) -> Plan:
    if not query.metrics and not query.by:
        hint = f" The metrics are: {', '.join(definitions.metric_names[:8])}." if definitions.metric_names else ""
        raise QueryError(f"The query asks for nothing. Give it metrics, or columns in by.{hint}", "unknown_metric")
    today = today or date.today()
    span = read_period(query.period, today, definitions.fiscal_year) if query.period else None
    breakdowns = {entry: read_breakdown(data, entry) for entry in query.by}
    dimensions = _distinct([each for found in breakdowns.values() for each in found])
    grain = _grain(dimensions)
    where = ConditionReader(data, definitions)
    for entry in query.where:
        where.read(entry)

    grouped = _tables([each.expression for each in dimensions])
    filtered = _tables([each.expression for each in where.on_rows])
    aggregator = Aggregator(
        data, grouped, filtered, needs_date=bool(grain or span), year=None if grain else whole_year(span)
    )
    reader = FigureReader(aggregator, definitions, where.tests)
    figures = {entry: reader.read(entry) for entry in query.metrics}
    tests = tuple(reader.read_tree(tree, written) for tree, written in where.on_metrics)
    entries = _Entries(data, breakdowns, figures, reader)
    order = [sort for entry in query.order for sort in entries.sorts(entry)]
    per = tuple(each for entry in query.per for each in entries.group(entry))
    if per and not query.limit:
        raise QueryError("per needs a limit: the number of rows to keep in each group.", "bad_query")

    listed = None
    if not figures and not reader.operands:
        listed = _listed_rows(aggregator)
    elif not figures and grouped:  # so that a condition such as `{orders} = 0` finds its rows
        reader.operand(_listed_rows(replace(aggregator, needs_date=bool(grain))), View())
    plan = Plan(
        tuple(dimensions),
        tuple(figures.values()),
        tuple(reader.operands),
        tuple(where.on_rows),
        tests,
        grain,
        span,
        tuple(order or _default_order(dimensions, list(figures.values()), per)),
        query.limit,
        per,
        today,
        listed,
        partial(_notes, reader, where, dimensions),
        (*reader.terms, *where.terms),
    )
    _check_bare_counts(aggregator, plan)
    for operand in [Operand(listed)] if listed else plan.operands:
        _check_time(operand, plan)
    return plan


class _Entries:
    """Finds what `order` and `per` point at."""

    def __init__(
        self, data: Data, breakdowns: dict[str, list[Dimension]], figures: dict[str, Figure], reader: FigureReader
    ) -> None:
        self._data, self._breakdowns, self._figures, self._reader = data, breakdowns, figures, reader

    def sorts(self, entry: str) -> list[Sort]:
        text, *direction = re.split(r"(?i)\s+(asc|desc)$", entry.removeprefix("-").strip())  # as SQL says it
        descending = entry.startswith("-") or "".join(direction).lower() == "desc"
        for written, figure in self._figures.items():
            if term_key(text) in (term_key(written), term_key(figure.name)):
                return [Sort(figure, descending)]
        if dimensions := self._dimensions(text):
            return [Sort(each, descending) for each in dimensions]
        is_column = any(table.column(text.rpartition(".")[2]) for table in self._data.catalog.tables)
        only_lists = not self._figures and is_column  # its rows must not be merged to sum that column
        try:
            if not only_lists:
                return [Sort(self._reader.read(text), descending)]
        except QueryError as error:
            if error.code != "unknown_metric":
                raise
        hint = did_you_mean(text, [*self._figures, *self._breakdowns, *self._reader.defined_names])
        raise QueryError(f"order takes entries of metrics or by, or a metric's name; not '{text}'.{hint}", "bad_query")

    def group(self, entry: str) -> list[Dimension]:
        if found := self._dimensions(entry):
            return found
        raise QueryError(f"per takes entries of by; not '{entry}'.{did_you_mean(entry, self._breakdowns)}", "bad_query")

    def _dimensions(self, text: str) -> list[Dimension]:
        for written, found in self._breakdowns.items():
            if term_key(text) in (term_key(written), term_key(found[0].name)):
                return found
        try:
            meant = read_breakdown(self._data, text)
        except QueryError:
            return []
        return next((found for found in self._breakdowns.values() if found == meant), [])


def _notes(reader: FigureReader, where: ConditionReader, dimensions: Sequence[Dimension]) -> tuple[Finding, ...]:
    choosing = [each.expression for each in where.on_rows]
    choosing += [each.expression for each in dimensions if each.expression and not each.grain]
    choosing += [condition for each in reader.operands for condition in each.aggregate.conditions]
    refs = [ref for each in choosing for ref in each.refs]
    meanings = [term_note(term, refs, where.data, where.definitions) for term in (*reader.terms, *where.terms)]
    return tuple(dict.fromkeys([*reader.notes, *meanings]))


def _distinct(dimensions: Sequence[Dimension]) -> list[Dimension]:
    """A table's key is shown if the query also names it."""
    shown = {each: each for each in reversed(dimensions) if each.shown}
    return list(dict.fromkeys(shown.get(each, each) for each in dimensions))


def _grain(dimensions: Sequence[Dimension]) -> str:
    grains = sorted({each.grain for each in dimensions if not each.expression}, key=GRAINS.index)
    if grains[1:] and grains[0] == "week":
        raise QueryError(f"A week can lie in two {grains[1]}s. Use week alone, or day.", "bad_query")
    return grains[0] if grains else ""


def _tables(expressions: Sequence[Expression | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ref.start for each in expressions if each for ref in each.refs))


def _listed_rows(aggregator: Aggregator) -> Aggregate:
    """Those of the finest table that `by` names."""
    data, tables = aggregator.data, aggregator.grouped
    if not tables:
        raise QueryError("A period alone lists nothing. Add a metric, or a column in by.", "unknown_metric")
    table = table_named(data.catalog, finest_table(data, tables) or tables[0])
    return aggregator.aggregate(exp.Count(this=exp.Star(), big_int=True), Setting(table.name, table))


def _default_order(dimensions: list[Dimension], figures: list[Figure], per: Sequence[Dimension]) -> list[Sort]:
    """Time ascends, and within a period the largest comes first."""
    periods = [each for each in dimensions if each.grain and each not in per]
    periods.sort(key=lambda each: -GRAINS.index(each.grain))
    has_groups = any(not each.grain for each in dimensions)
    return [*map(Sort, periods), *(Sort(each, descending=True) for each in figures[:1] if has_groups)]


def _is_period_of(dimension: Dimension, timing: Timing) -> bool:
    refs = dimension.expression.refs if dimension.expression else ()
    is_column = bool(dimension.expression and dimension.expression.only_ref)
    return (is_column or bool(dimension.grain)) and str(timing.date.ref) in map(str, refs)


def _check_bare_counts(aggregator: Aggregator, plan: Plan) -> None:
    """`COUNT(*)` is clear only where the whole query is about one table."""
    tables = list(dict.fromkeys(each.root for each in plan.aggregates))
    if aggregator.bare_counts and len(tables) > 1:
        raise names_no_table(aggregator.bare_counts[0], tables)


def _check_time(operand: Operand, plan: Plan) -> None:
    name, timing, view = operand.aggregate.said, operand.aggregate.timing, operand.view
    if view.running and not plan.grain:
        raise QueryError(f"running needs a period in by, such as month, to add {name} up over.", "bad_query")
    if view.running and timing and timing.kind != "flow":
        raise QueryError(f"{name} is a {timing.kind}, so it has no running total. Ask for it alone.", "bad_query")
    if view.shifts and not plan.grain and (not plan.span or plan.span.is_open):
        message = f"To compare {name} with an earlier time, give a period with both ends, or put month or year in by."
        raise QueryError(message, "bad_query")
    if view.shifts and operand.aggregate.year:
        message = f"{name} is for {operand.aggregate.year} alone, so it has no earlier figure. Name that year's column."
        raise QueryError(message, "no_date")
    if not timing:
        return
    dated_groups = [each for each in plan.keys if _is_period_of(each, timing)]
    if dated_groups and (view.shifts or view.running):
        grain = dated_groups[0].grain or timing.date.clock.finest
        raise QueryError(f"To compare {name} over time, write {grain} in by, in place of its own date.", "bad_query")
    if plan.grain:
        check_grain(timing.date, plan.grain)
    finest = timing.date.clock.finest
    if plan.span and plan.span.widened(finest) != plan.span:
        whole = Span.around(min(plan.span.last, plan.today), finest).label()
        message = f"{timing.date.ref} holds only the {finest}, so the period must be whole {finest}s, such as {whole}."
        raise QueryError(message, "bad_period")

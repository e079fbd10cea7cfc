"""The passes over the data that a plan needs. Operands share one wherever their rows allow it."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from sqlglot import exp

from sqlagent.core.calendar import ALWAYS, Span
from sqlagent.metrics.clock import day_literal, period_start
from sqlagent.metrics.expressions import Expression, slot
from sqlagent.metrics.periods import closing_day, shifted
from sqlagent.metrics.plan import Aggregate, Dated, Operand, Plan, Timing, View
from sqlagent.metrics.rows import rows_of
from sqlagent.sql.data import Data

_TAKE_A_CASE = (exp.Sum, exp.Count, exp.Avg, exp.Min, exp.Max)


@dataclass(frozen=True)
class ScanValue:
    """One aggregate of a scan, over those of its rows that meet `conditions`."""

    call: Expression
    conditions: tuple[Expression, ...]
    aggregate: Aggregate = field(compare=False)
    span: Span | None = field(default=None, compare=False)  # where one of its conditions is a flow's period


@dataclass(frozen=True)
class Source:
    """What operands must have in common to share a scan."""

    root: str
    grouped: bool  # or it gives one row, the whole
    timing: Timing | None = None  # where rows are placed in periods
    listed_view: View | None = None  # where the periods are listed in the SQL, and joined to the rows
    whole_periods: bool = True  # false where the query's period cuts the first or the last
    own: object = None  # whatever else keeps it apart


@dataclass
class Scan:
    source: Source
    operands: dict[Operand, ScanValue] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)  # the days to read, where rows are placed in periods

    @property
    def measures(self) -> list[ScanValue]:
        return list(dict.fromkeys(self.operands.values()))


def windowed_base(operand: Operand, plan: Plan, data: Data) -> Operand | None:
    """The operand that a window adds up to give this one, where a sum of its groups is right."""
    aggregate, view = operand.aggregate, operand.view
    if not aggregate.adds_up or not (view.running or view.whole):
        return None
    if view.whole:
        is_flow = not plan.grain or aggregate.kind == "flow"
        sums_to_whole = is_flow and not view.shifts and not overlapping(aggregate, plan, data)
        return Operand(aggregate) if sums_to_whole else None
    has_own_start = view.lag and plan.span and plan.span.first != date.min
    return None if has_own_start else Operand(aggregate, View(view.shifts))


def overlapping(aggregate: Aggregate, plan: Plan, data: Data) -> list[Expression]:
    """The groups of which one row can be in several."""
    groups = [plan.reached(each.expression, aggregate.root, data) for each in plan.keys if each.expression]
    if plan.grain and aggregate.timing:
        groups.append(Expression.of(aggregate.timing.date.ref))
    return [group for group in groups if any(ref.repeats for ref in group.refs)]


def plan_scans(plan: Plan, data: Data) -> list[Scan]:
    operands = [windowed_base(each, plan, data) or each for each in plan.operands]
    if plan.grain:  # the result has the periods in which the metrics themselves have rows
        operands += [Operand(each.aggregate) for each in operands]
    scans: dict[Source, Scan] = {}
    for operand in dict.fromkeys(operands):
        source = _source(operand, plan)
        scan = scans.setdefault(source, Scan(source))
        conditions = (*operand.aggregate.conditions, *time_conditions(operand, plan, data))
        span = plan.span and shifted(plan.span, operand.view.shifts, plan.grain)
        own_span = span if operand.aggregate.kind == "flow" and not source.timing else None
        scan.operands[operand] = ScanValue(operand.aggregate.call, conditions, operand.aggregate, own_span)
        if source.timing and operand.view.running:
            scan.spans.append(_running_span(operand.view, plan))
        elif source.timing and span:
            scan.spans.append(span)
    return list(scans.values())


def _running_span(view: View, plan: Plan) -> Span:
    """From the start of a running total on. The list of periods ends it."""
    return Span(shifted(plan.span or ALWAYS, view.start_shifts, plan.grain).first, date.max)


def _source(operand: Operand, plan: Plan) -> Source:
    aggregate, view, timing = operand.aggregate, operand.view, operand.aggregate.timing
    source = Source(aggregate.root, grouped=not view.whole)
    if not _can_share(aggregate):
        source = replace(source, own=(aggregate.conditions, timing, view))
    if not plan.grain or view.whole or not timing:
        return source
    if timing.kind == "balance" or view.running:
        return replace(source, timing=timing, listed_view=view)
    is_cut = plan.span is not None and plan.span.widened(plan.grain) != plan.span
    return replace(source, timing=timing, whole_periods=bool(view.shifts) or not is_cut)


def _can_share(aggregate: Aggregate) -> bool:
    """Whether its conditions can move into a CASE inside the call."""
    call, timing = aggregate.call.tree, aggregate.timing
    refs = [ref for condition in aggregate.conditions for ref in condition.refs]
    refs += [each.ref for each in (timing.date, timing.end) if each] if timing else []
    has_one_argument = not (aggregate.is_distinct and len(call.this.expressions) > 1)
    has_subquery = any(condition.tree.find(exp.Select) for condition in aggregate.conditions)
    fits_a_case = isinstance(call, _TAKE_A_CASE) and has_one_argument and not has_subquery
    return fits_a_case and aggregate.kind != "snapshot" and not any(ref.repeats for ref in refs)


def time_conditions(operand: Operand, plan: Plan, data: Data) -> list[Expression]:
    """The tests of time that belong to this operand alone."""
    timing, view = operand.aggregate.timing, operand.view
    if not timing:
        return []
    grain = "" if view.whole else plan.grain
    span = plan.span and shifted(plan.span, view.shifts, plan.grain)
    if timing.kind == "snapshot":
        return [_on_last_date(operand.aggregate, timing, span, grain, data)]
    if grain:
        return []
    if timing.kind == "balance":
        until = day_literal(balance_day(plan.span, view, plan) + timedelta(1), data.catalog.dialect)
        ends = [each.ref for each in (timing.date, timing.end) if each]
        return [Expression(in_force(timing, slot(0), slot(1), until), tuple(ends))]
    return [Expression.of(timing.date.ref, lambda column: timing.date.clock.within(column, span))] if span else []


def balance_day(span: Span | None, view: View, plan: Plan) -> date:
    """An earlier balance is that at the end of the earlier period."""
    return closing_day(span and shifted(span, view.shifts, plan.grain), plan.today)


def in_force(timing: Timing, start: exp.Expr, end: exp.Expr, until: exp.Expr) -> exp.Expr:
    """At the end of the day before `until`. A row that ends on that day is no longer in force."""
    has_started = timing.date.clock.comparable(start) < until
    return exp.and_(has_started, lasts_until(timing.end, end, until)) if timing.end else has_started


def lasts_until(dated: Dated, end: exp.Expr, until: exp.Expr) -> exp.Expr:
    last_day = dated.clock.comparable(end)
    return exp.or_(last_day.is_(exp.null()), last_day >= until)


def _on_last_date(aggregate: Aggregate, timing: Timing, span: Span | None, grain: str, data: Data) -> Expression:
    """The last date is that of all the metric's rows, whatever the query's groups and filters."""
    ref, clock, dialect = timing.date.ref, timing.date.clock, data.catalog.dialect
    day = Expression.of(ref, lambda column: period_start(clock.moment(column), "day", dialect))
    dates = Expression.of(ref, lambda column: clock.within(column, span or ALWAYS))
    rows = rows_of(data.catalog, aggregate.root, [day], [*aggregate.conditions, dates], may_repeat=True)
    last_dates = rows.select.select(exp.Max(this=rows.sql(day)), copy=False)
    if grain:
        last_dates.group_by(period_start(clock.moment(rows.sql(Expression.of(ref))), grain, dialect), copy=False)
    return Expression(exp.In(this=day.tree, query=exp.Subquery(this=last_dates)), day.refs)

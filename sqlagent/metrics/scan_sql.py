"""One scan as a grouped SELECT."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from sqlglot import exp

from sqlagent.core.calendar import ALWAYS, Span
from sqlagent.metrics.clock import day_literal, period_label, period_start
from sqlagent.metrics.expressions import Expression, slot
from sqlagent.metrics.periods import shifted
from sqlagent.metrics.plan import Dimension, Plan, Timing, View
from sqlagent.metrics.rows import rows_of
from sqlagent.metrics.scan_conditions import split_conditions, within_any
from sqlagent.metrics.scans import Scan, ScanValue, balance_day, in_force, lasts_until
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import column_node, identifier

PERIOD_COLUMNS = ("period_start", "counted_until")  # of a list of periods; the last day is not counted


@dataclass(frozen=True)
class Grouping:
    """A SELECT that still lacks its outputs and its GROUP BY."""

    select: exp.Select
    keys: list[exp.Expr]  # one for each of the plan's keys
    moment: exp.Expr | None  # the date of each row, where it has one
    period: exp.Expr | None  # the first day of its period
    values: dict[ScanValue, exp.Expr]


def group_scan(scan: Scan, plan: Plan, data: Data, periods_name: str = "") -> Grouping:
    source, measures, dialect = scan.source, scan.measures, data.catalog.dialect
    shared, calls = split_conditions(measures, dialect)
    conditions = [*shared, *(plan.reached(each.expression, source.root, data) for each in plan.conditions)]

    keys = [
        plan.reached(each.expression, source.root, data) for each in plan.keys if each.expression and source.grouped
    ]
    timing, needed = source.timing, [*keys, *calls.values()]
    if timing and scan.spans and timing.kind == "balance":
        conditions += _in_force_during(timing, scan.spans[0], dialect)
    elif timing and scan.spans:
        conditions.append(within_any(timing, scan.spans))
    if timing and source.listed_view:
        needed += [Expression.of(each.ref) for each in (timing.date, timing.end) if each]
    elif timing:
        needed.append(_period_start(timing, plan.grain, dialect))

    may_repeat = all(each.aggregate.ignores_repeats for each in measures)
    rows = rows_of(data.catalog, source.root, needed, conditions, may_repeat)
    moment = period = None
    if timing and source.listed_view:
        dates = [rows.sql(Expression.of(each.ref)) for each in (timing.date, timing.end or timing.date)]
        period = _join_periods(rows.select, timing, dates, periods_name, dialect)
    elif timing:
        period = rows.sql(needed[-1])
        moment = None if timing.date.ref.repeats else timing.date.clock.moment(rows.sql(Expression.of(timing.date.ref)))
    values = {each: rows.sql(call) for each, call in calls.items()}
    return Grouping(rows.select, [rows.sql(key) for key in keys], moment, period, values)


def list_rows(plan: Plan, data: Data) -> tuple[exp.Select, dict[Dimension, exp.Expr]]:
    """With no metric, the rows themselves: a SELECT that lacks its outputs, and how it spells each."""
    assert plan.listed
    root, timing, dialect = plan.listed.root, plan.listed.timing, data.catalog.dialect

    def column(dimension: Dimension) -> Expression:
        if dimension.expression:
            return plan.reached(dimension.expression, root, data)
        assert timing
        start = _period_start(timing, dimension.grain, dialect)
        return Expression(period_label(start.tree, dimension.grain, dialect), start.refs)

    columns = {dimension: column(dimension) for dimension in plan.dimensions}
    conditions = [plan.reached(each.expression, root, data) for each in plan.conditions]
    conditions += [within_any(timing, [plan.span])] if timing and plan.span else []
    rows = rows_of(data.catalog, root, list(columns.values()), conditions, may_repeat=False)
    return rows.select, {dimension: rows.sql(each) for dimension, each in columns.items()}


def periods_table(periods: Sequence[Span], view: View, timing: Timing, plan: Plan, dialect: str) -> exp.Values:
    """A row for each period of the result, with the day on which its count stops."""
    asked = plan.span or ALWAYS
    rows = []
    for period in periods:
        counted = Span(max(period.first, asked.first), min(period.last, asked.last))
        if timing.kind == "balance":
            last = balance_day(counted, view, plan)
        else:
            last = shifted(counted, view.shifts, plan.grain).last
        rows.append(exp.Tuple(expressions=[day_literal(day, dialect) for day in (period.first, last + timedelta(1))]))
    return exp.Values(expressions=rows)


def _join_periods(select: exp.Select, timing: Timing, dates: list[exp.Expr], name: str, dialect: str) -> exp.Expr:
    period, until = (column_node(column, name, dialect) for column in PERIOD_COLUMNS)
    if timing.kind == "balance":
        link = in_force(timing, dates[0], dates[1], until)
    else:
        link = timing.date.clock.comparable(dates[0]) < until
    if dialect == "duckdb":  # or it sorts all rows for a merge join, which is slower with so few periods
        link = exp.Paren(this=link).is_(exp.true())
    select.append("joins", exp.Join(this=exp.Table(this=identifier(name, dialect)), on=link))
    return period


def _period_start(timing: Timing, grain: str, dialect: str) -> Expression:
    return Expression.of(timing.date.ref, lambda column: period_start(timing.date.clock.moment(column), grain, dialect))


def _in_force_during(timing: Timing, span: Span, dialect: str) -> list[Expression]:
    """Only these rows need to meet each period."""
    tests = []
    if span.last != date.max:
        after = day_literal(span.last + timedelta(1), dialect)
        tests.append(Expression(timing.date.clock.comparable(slot(0)) < after, (timing.date.ref,)))
    if timing.end and span.first != date.min:
        tests.append(Expression(lasts_until(timing.end, slot(0), day_literal(span.first, dialect)), (timing.end.ref,)))
    return tests

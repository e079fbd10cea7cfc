"""What the reader of a typed query's rows should know about how they were counted."""

import datetime
from collections.abc import Iterator

from sqlagent.core.calendar import Span, month_end
from sqlagent.core.records import Finding, Rows
from sqlagent.core.words import phrase
from sqlagent.metrics.breakdowns import column_dimension
from sqlagent.metrics.compiler import Compiled
from sqlagent.metrics.doubts import plan_doubts
from sqlagent.metrics.monthly_rows import has_one_date_a_month
from sqlagent.metrics.named_years import named_year
from sqlagent.metrics.naming import spoken
from sqlagent.metrics.periods import date_range
from sqlagent.metrics.plan import Aggregate, Dated, Dimension, Plan
from sqlagent.metrics.routes import Ref, passes_shared_parent, table_named
from sqlagent.metrics.scans import overlapping
from sqlagent.sql.data import Data

_QUIET_DAYS = 3  # the last few days of a whole period may just have had no rows


def plan_findings(plan: Plan, data: Data) -> list[Finding]:
    found = list(plan.notes)
    for aggregate in plan.aggregates if not plan.listed else ():
        found += [*_overlaps(aggregate, plan, data), *_finer_filters(aggregate, plan, data), *_dated_by_name(aggregate)]
    return list(dict.fromkeys([*found, *plan_doubts(plan, data), *_cut_periods(plan)]))


def finer_refs(aggregate: Aggregate, plan: Plan, data: Data) -> list[Ref]:
    """The columns of the query's conditions of which one row has several."""
    conditions = (plan.reached(each.expression, aggregate.root, data) for each in plan.conditions)
    return [ref for condition in conditions for ref in condition.refs if ref.repeats]


def data_findings(plan: Plan, data: Data, compiled: Compiled, result: Rows) -> list[Finding]:
    """Where the dates end before the periods do. It costs a query for each date."""
    dates = {each.timing.date for each in plan.aggregates if each.timing and each.timing.kind == "flow"}
    periods = [name for name, each in compiled.columns.items() if each == Dimension(plan.grain, grain=plan.grain)]
    labels = {row[result.columns.index(name)] for name in periods for row in result.rows}
    is_empty = all(value in (0, None) for row in result.rows for value in row)
    is_compared = any(each.view.shifts for each in plan.operands)
    found = []
    for date in sorted(dates, key=lambda each: str(each.ref)) if is_empty or is_compared or plan.grain else ():
        held = date_range(data, date)
        if not held:
            continue
        last = Span.around(held.last, plan.grain) if plan.grain else plan.span
        ends_early = last and date.clock.finest == "day" and _covered_until(date, held, data) < last.last
        if plan.span and not (plan.span.first <= held.last and held.first <= plan.span.last):
            days = f"{_in_its_table(date.ref, data)} runs from {held.first} to {held.last}"
            message = f"{days}, so there are no rows in {period_words(plan.span)}."
            found.append(Finding("empty_result", "info", message))
        elif last and ends_early and (not plan.grain or period_name(last, plan.grain) in labels):
            message = f"{_in_its_table(date.ref, data)} ends on {held.last}, so {period_words(last)} may be incomplete."
            found.append(Finding("partial_period", "info", message))
    return list(dict.fromkeys(found))


def _covered_until(date: Dated, held: Span, data: Data) -> datetime.date:
    """A budget that is dated on 1 December covers the whole of December."""
    if has_one_date_a_month(date, held, data):
        return month_end(held.last)
    return held.last + datetime.timedelta(_QUIET_DAYS - 1)


def period_name(period: Span, grain: str) -> str:
    """As the result labels it."""
    first = period.first
    names = {"year": f"{first:%Y}", "quarter": f"{first:%Y}-Q{(first.month + 2) // 3}", "month": f"{first:%Y-%m}"}
    return names.get(grain, first.isoformat())


def period_words(span: Span) -> str:
    if not span.is_open:
        return span.label()
    return f"the time up to {span.last}" if span.first.year == 1 else f"the time from {span.first}"


def _overlaps(aggregate: Aggregate, plan: Plan, data: Data) -> Iterator[Finding]:
    for ref in (ref for group in overlapping(aggregate, plan, data) for ref in group.refs if ref.repeats):
        title = column_dimension(data, Ref(ref.table, (), ref.column)).title
        misleads = passes_shared_parent(ref.route) or not aggregate.is_count
        message = (
            f"A row of {_said(aggregate.root, data)} can belong to several values of "
            f"“{title}”{_through(ref, data)}, and counts once in each. "
            f"So the groups of {aggregate.said} overlap, and do not add up to its total."
        )
        yield Finding("overlapping_groups", "warning" if misleads else "info", message)


def _finer_filters(aggregate: Aggregate, plan: Plan, data: Data) -> Iterator[Finding]:
    for ref in finer_refs(aggregate, plan, data):
        message = (
            f"For {aggregate.said}, a row of {_said(aggregate.root, data)} counts whole, and once, "
            f"if any of its rows in {_said(ref.table, data)}{_through(ref, data)} meets the condition."
        )
        yield Finding("finer_filter", "warning" if passes_shared_parent(ref.route) else "info", message)


def _in_its_table(ref: Ref, data: Data) -> str:
    table, column = ref.found_in(data.catalog)
    return f"In {phrase(table.plain_name)}, “{spoken(table, column)}”"


def _dated_by_name(aggregate: Aggregate) -> Iterator[Finding]:
    if aggregate.year:
        column = next(ref.column for ref in aggregate.call.refs if named_year(ref.column))
        message = f"“{column}” has no date. It is taken to be for the whole of {aggregate.year}, as its name says."
        yield Finding("named_year", "info", message)


def _said(table: str, data: Data) -> str:
    return phrase(table_named(data.catalog, table).plain_name)


def _through(ref: Ref, data: Data) -> str:
    between = [_said(step.target, data) for step in ref.route[:-1]]
    return f" (through {' and '.join(between)})" if between else ""


def _cut_periods(plan: Plan) -> Iterator[Finding]:
    has_flow = any(each.timing and each.timing.kind == "flow" for each in plan.aggregates)
    if not (plan.grain and plan.span and has_flow):
        return
    whole = plan.span.widened(plan.grain)
    for asked, full, verb in ((plan.span.first, whole.first, "starts"), (plan.span.last, whole.last, "ends")):
        if asked != full:
            cut = Span.around(asked, plan.grain)
            name = f"the week of {cut.first}" if plan.grain == "week" else period_words(cut)
            yield Finding("partial_period", "info", f"The period {verb} on {asked}, so {name} is cut.")

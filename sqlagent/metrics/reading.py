"""One line that says what a typed query computed. It is printed from its plan, and leaves nothing out."""

from sqlagent.metrics.breakdowns import column_dimension
from sqlagent.metrics.expression_words import reader_of
from sqlagent.metrics.findings import period_words
from sqlagent.metrics.naming import spoken
from sqlagent.metrics.periods import closing_day
from sqlagent.metrics.plan import Condition, Dimension, Figure, Plan, Timing
from sqlagent.metrics.query import MetricQuery
from sqlagent.sql.data import Data
from sqlagent.sql.reading import listed


def read_plan(plan: Plan, data: Data) -> str:
    return _said(plan, _conditions(plan, data), _time(plan, data))


def plan_title(plan: Plan, data: Data, query: MetricQuery) -> str:
    return _said(plan, _conditions(plan, data), _period_as_asked(plan, query))


def reading_and_title(plan: Plan, data: Data, query: MetricQuery) -> tuple[str, str]:
    """Both at once, since each condition is parsed to be put in words."""
    conditions = _conditions(plan, data)
    return _said(plan, conditions, _time(plan, data)), _said(plan, conditions, _period_as_asked(plan, query))


def _period_as_asked(plan: Plan, query: MetricQuery) -> str:
    """A title keeps "last 12 months", which moves."""
    if isinstance(query.period, str):
        return query.period
    return period_words(plan.span) if plan.span else ""


def _conditions(plan: Plan, data: Data) -> list[str]:
    return [condition_words(each, data) for each in plan.conditions]


def _said(plan: Plan, conditions: list[str], time: str) -> str:
    groups = listed([title(each) for each in plan.dimensions if each.shown])
    head = listed([figure.said for figure in plan.figures])
    parts = [f"{head} by {groups}" if head and groups else head or groups]
    parts += conditions
    parts += [f"where {test.said}" for test in plan.tests]
    parts += [time, _ranking(plan)]
    return ", ".join(dict.fromkeys(filter(None, parts)))


def title(part: Dimension | Figure) -> str:
    return part.title or part.name


def condition_words(condition: Condition, data: Data) -> str:
    if condition.is_defined:
        return f"for {condition.written}"
    reader = reader_of(condition.expression, data, lambda ref: column_dimension(data, ref).title)
    return reader.filters([reader.node])[0] if reader else f"where {condition.written}"


def _time(plan: Plan, data: Data) -> str:
    """The period, and the date that each metric is counted on."""
    metrics: dict[str, list[str]] = {}
    for aggregate in plan.aggregates:
        if aggregate.timing:
            metrics.setdefault(_dated_by(aggregate.timing, plan, data), []).append(aggregate.said)
    if len(metrics) > 1:
        dates = "; ".join(f"{listed(list(dict.fromkeys(names)))}: {date}" for date, names in metrics.items())
    else:
        dates = "".join(metrics)
    period = f"for {period_words(plan.span)}" if plan.span else ""
    return f"{period} ({dates})" if period and dates else period or (dates and f"counted by {dates}")


def _dated_by(timing: Timing, plan: Plan, data: Data) -> str:
    date = spoken(*timing.date.ref.found_in(data.catalog))
    if timing.kind == "balance":
        when = f"at the end of each {plan.grain}" if plan.grain else f"on {closing_day(plan.span, plan.today)}"
        return f"rows in force {when}"
    return f"the last {date}{f' of each {plan.grain}' if plan.grain else ''}" if timing.kind == "snapshot" else date


def _ranking(plan: Plan) -> str:
    if not plan.limit:
        return ""
    within = f" in each {listed([title(each) for each in plan.per if each.shown])}" if plan.per else ""
    if not plan.order:
        return f"the first {plan.limit}{within}"
    first = plan.order[0]
    if isinstance(first.by, Figure):
        return f"{'top' if first.descending else 'bottom'} {plan.limit}{within} by {title(first.by)}"
    return f"first {plan.limit}{within} by {title(first.by)}{', descending' if first.descending else ''}"

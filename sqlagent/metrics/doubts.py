"""Where a typed query is computed just as it is written, and may still not be what its asker means."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product

from sqlglot import exp

from sqlagent.core.records import Finding
from sqlagent.core.words import capitalised
from sqlagent.metrics.breakdowns import column_dimension
from sqlagent.metrics.column_words import column_words
from sqlagent.metrics.columns import judged_quantities
from sqlagent.metrics.expressions import Expression
from sqlagent.metrics.monthly_rows import is_dated_by_month
from sqlagent.metrics.naming import spoken, table_words
from sqlagent.metrics.plan import Aggregate, Plan
from sqlagent.metrics.routes import Ref, reaches_one, routes, table_named
from sqlagent.sql.data import Data


def plan_doubts(plan: Plan, data: Data) -> list[Finding]:
    about_joins = [*_different_ways(plan, data), *_denied_finer_filters(plan, data)]
    about_time = [*_future_balances(plan), *_cut_months(plan, data)]
    return [*about_joins, *_repeated_values(plan, data), *_repeated_targets(plan, data), *about_time]


def _cut_months(plan: Plan, data: Data) -> Iterator[Finding]:
    """A budget that is dated on each month's first day is lost whole by a period that starts on the second."""
    if not plan.span or plan.span.widened("month") == plan.span:
        return
    for aggregate in plan.aggregates:
        timing = aggregate.timing
        if timing and timing.kind == "flow" and is_dated_by_month(timing.date, data):
            message = (
                f"{capitalised(aggregate.said)} has one date for each month, and the period cuts a month. "
                "That month counts whole or not at all. Choose whole months."
            )
            yield Finding("cut_month", "warning", message)


def _different_ways(plan: Plan, data: Data) -> Iterator[Finding]:
    """Sales by the buyer's home store, beside visits by the store visited."""
    expressions = [each.expression for each in plan.dimensions if each.expression and each.shown]
    expressions += [each.expression for each in plan.conditions]
    for one, other in permutations(plan.aggregates, 2):
        if one.root == other.root:
            continue
        for expression in expressions:
            refs, other_refs = (plan.reached(expression, each.root, data).refs for each in (one, other))
            for ref, other_ref in zip(refs, other_refs, strict=True):
                if not _could_take(data, other_ref, ref):
                    continue
                shared, own = (_way_words(each, data) for each in (ref, other_ref))
                message = (
                    f"For {one.said}, “{spoken(*ref.found_in(data.catalog))}” is {shared}, "
                    f"and for {other.said} it is {own}. "
                    f"Write {_last_step(ref).as_path(data.catalog)} to have the first for both."
                )
                yield Finding("different_ways", "warning" if _are_combined(plan, one, other) else "info", message)


def _could_take(data: Data, ref: Ref, model: Ref) -> bool:
    """Whether it ends in another key than `model` does, though its rows lead to that key too."""
    if not ref.route or not model.route:
        return False
    last = model.route[-1]
    if not last.upward or last.key == ref.route[-1].key or not reaches_one(data, ref.start, last.key.table):
        return False
    # To reach a store's one row of targets and come back is to reach the same store.
    comes_back = any(step.key == last.key for way in routes(data, ref.start, last.key.table) for step in way)
    return not (last.key.by_name and comes_back)


def _way_words(ref: Ref, data: Data) -> str:
    step = _last_step(ref)
    return f"the {column_dimension(data, step).title} of {_table_words(step.start, data)}"


def _table_words(name: str, data: Data) -> str:
    return table_words(table_named(data.catalog, name))


def _last_step(ref: Ref) -> Ref:
    start = ref.route[-2].target if len(ref.route) > 1 else ref.start
    return Ref(start, ref.route[-1:], ref.column)


def _are_combined(plan: Plan, one: Aggregate, other: Aggregate) -> bool:
    figures = (*plan.figures, *plan.tests)
    parts = ([plan.operands[number].aggregate for number in figure.operand_numbers] for figure in figures)
    return any(one in each and other in each for each in parts)


def _denied_finer_filters(plan: Plan, data: Data) -> Iterator[Finding]:
    """To have a line that is not discounted is not to have no discounted line."""
    denials = [each for each in plan.conditions if each.is_defined and each.expression.tree.find(exp.Not)]
    for condition in denials:
        denied = [condition.expression.part(node) for node in condition.expression.tree.find_all(exp.Coalesce)]
        for parent, child in finer_tables(plan, data, denied):
            message = (
                f"“{condition.written}” keeps a row of {_table_words(parent, data)} "
                f"if any one of its rows in {_table_words(child, data)} "
                "fails the filter, even where another meets it. To keep those with none, write NOT EXISTS (…)."
            )
            yield Finding("finer_filter", "warning", message)


def finer_tables(plan: Plan, data: Data, tests: Sequence[Expression]) -> list[tuple[str, str]]:
    """Each measured table, with a tested one that has several rows for each of its own."""
    pairs = (
        (aggregate.root, ref.table)
        for aggregate, test in product(plan.aggregates, tests)
        for ref in plan.reached(test, aggregate.root, data).refs
        if ref.repeats
    )
    return list(dict.fromkeys(pairs))


def _repeated_values(plan: Plan, data: Data) -> Iterator[Finding]:
    """An order's freight, which a flat file has on each of the order's lines."""
    for aggregate in plan.aggregates:
        call = aggregate.call.tree
        is_plain = isinstance(call, exp.Sum | exp.Avg) and len(aggregate.call.refs) == 1 and not aggregate.is_distinct
        # A definition's own condition may pick one line of each.
        if not is_plain or aggregate.conditions:
            continue
        ref = aggregate.call.refs[0]
        table, column = ref.found_in(data.catalog)
        quantity = judged_quantities(data, table).get(column.name)
        if quantity and quantity.document:
            message = (
                f"{column_words(table, column)} has the same value on every line of each {quantity.document}. "
                f"So {aggregate.said} counts it once for each line, and not once for each {quantity.document}."
            )
            yield Finding("repeated_value", "warning", message)


def _repeated_targets(plan: Plan, data: Data) -> Iterator[Finding]:
    """`SUM(orders.amount - targets.amount)` takes a store's target off each of its orders."""
    for aggregate in plan.aggregates:
        places = aggregate.call.tree.find_all(exp.Placeholder) if isinstance(aggregate.function, exp.Sum) else ()
        terms = (aggregate.call.refs[int(each.name)] for each in places if isinstance(each.parent, exp.Add | exp.Sub))
        for ref in terms:
            if any(step.key.by_name for step in ref.route):
                message = (
                    f"{capitalised(aggregate.said)} counts {column_words(*ref.found_in(data.catalog))} "
                    f"once for each row of {_table_words(aggregate.root, data)}. Sum each by itself."
                )
                yield Finding("repeated_value", "warning", message)


def _future_balances(plan: Plan) -> Iterator[Finding]:
    has_balance = any(each.kind == "balance" for each in plan.aggregates)
    if has_balance and plan.span and plan.span.first > plan.today:
        message = "The period has not begun. Its balances hold only the starts and ends that are already recorded."
        yield Finding("future_period", "info", message)

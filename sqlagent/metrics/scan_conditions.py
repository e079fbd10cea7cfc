"""The conditions of the aggregates that share a scan: which go in its WHERE, and which inside each call."""

from collections.abc import Sequence
from datetime import date

from sqlglot import exp

from sqlagent.core.calendar import Span
from sqlagent.metrics.expressions import Expression, slot
from sqlagent.metrics.periods import joined_up
from sqlagent.metrics.plan import Timing
from sqlagent.metrics.routes import Ref
from sqlagent.metrics.scans import ScanValue

_HAVE_FILTER = ("duckdb", "postgres")


def split_conditions(
    measures: Sequence[ScanValue], dialect: str
) -> tuple[list[Expression], dict[ScanValue, Expression]]:
    """The tests for WHERE, and each measure's call over its own rows among those."""
    first = measures[0].aggregate
    spans = {each: each.span for each in measures if each.span}
    are_alike = all(
        (each.aggregate.conditions, each.aggregate.timing) == (first.conditions, first.timing) for each in measures
    )
    if first.timing and are_alike and len(spans) == len(measures):
        shared = [*first.conditions, within_any(first.timing, list(spans.values()))]
        own = {each: _own_days(first.timing, span, list(spans.values())) for each, span in spans.items()}
    else:
        shared = [test for test in measures[0].conditions if all(test in each.conditions for each in measures)]
        own = {each: [test for test in each.conditions if test not in shared] for each in measures}
        if all(own.values()):
            shared.append(_any_of([_all_of(tests) for tests in own.values()]))
    return shared, {each: _restricted(each.call, own[each], dialect) for each in measures}


def within_any(timing: Timing, spans: Sequence[Span]) -> Expression:
    tests = [timing.date.clock.within(slot(0), span) for span in joined_up(spans)]
    return Expression(exp.or_(*tests, copy=False) if tests[1:] else tests[0], (timing.date.ref,))


def _own_days(timing: Timing, span: Span, read: Sequence[Span]) -> list[Expression]:
    """An end that WHERE has tested already is not tested again."""
    is_first = span.first == min(each.first for each in read)
    is_last = span.last == max(each.last for each in read)
    if is_first and is_last:
        return []
    untested = Span(date.min if is_first else span.first, date.max if is_last else span.last)
    return [within_any(timing, [untested if timing.date.clock.form == "native" else span])]


def _restricted(call: Expression, conditions: Sequence[Expression], dialect: str) -> Expression:
    """`SUM(x)` becomes `SUM(x) FILTER (WHERE ...)`, or `SUM(CASE WHEN ... THEN x END)`."""
    if not conditions:
        return call
    (tree, test), refs = _renumbered([call, _all_of(conditions)])
    argument = tree.this.expressions[0] if isinstance(tree.this, exp.Distinct) else tree.this
    cannot_fail = isinstance(argument, exp.Placeholder | exp.Star)  # DuckDB computes it for the other rows too
    if dialect in _HAVE_FILTER and cannot_fail:
        return Expression(exp.Filter(this=tree, expression=exp.Where(this=test)), refs)
    value = exp.Literal.number(1) if argument.is_star else argument.copy()
    argument.replace(exp.Case(ifs=[exp.If(this=test, true=value)]))
    return Expression(tree, refs)


def _all_of(conditions: Sequence[Expression]) -> Expression:
    trees, refs = _renumbered(conditions)
    return Expression(exp.and_(*trees, copy=False), refs)


def _any_of(conditions: Sequence[Expression]) -> Expression:
    trees, refs = _renumbered(list(dict.fromkeys(conditions)))
    return Expression(exp.or_(*trees, copy=False), refs)


def _renumbered(expressions: Sequence[Expression]) -> tuple[list[exp.Expr], tuple[Ref, ...]]:
    """The trees, over one list of refs."""
    refs = tuple(dict.fromkeys(ref for expression in expressions for ref in expression.refs))
    return [expression.fill(lambda ref: slot(refs.index(ref))) for expression in expressions], refs

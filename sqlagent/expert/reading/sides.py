"""The model puts rows on one side of a period. Where code has read the word before it, the two must agree."""

from dataclasses import replace
from datetime import date

from sqlglot import exp

from sqlagent.core.calendar import Span
from sqlagent.expert.reading.dates import WITHIN, in_force_on, span_of, within
from sqlagent.expert.reading.draft import Draft
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.trees import is_call
from sqlagent.metrics.grain import grain
from sqlagent.metrics.routes import Ref, table_named
from sqlagent.question.phrases import phrases_of
from sqlagent.question.question import Question
from sqlagent.sql.query import conjuncts


def with_sides_as_said(scope: Scope, draft: Draft, question: Question) -> Draft:
    phrases = [each for each in phrases_of(question).listed if each.kind == "periods"]
    tests = [each for each in draft.where if is_call(each.unnest(), WITHIN)]
    if len(question.periods) != 1 or len(tests) != 1 or phrases[0].link:
        return draft
    said, test = question.periods[0].what.span, tests[0].unnest()
    kept, column = span_of(test), test.expressions[0]
    if kept == said and said.months in (1, 3):
        return _without_idle_parts(scope, draft, column, said)
    if said and phrases[0].is_plain and kept == Span(said.first, date.max):
        if not phrases_of(question).are_plain:  # a word further off may say "or later"
            scope.overrule("within_not_since", period=question.said(question.periods[0]))
        return _replaced(draft, tests, within(column, said))
    ref = scope.ref(column)
    if ref and kept.first == date.min and (goes_on := _goes_on(scope, draft, ref)):
        scope.overrule("in_force_then", day=kept.last.isoformat())
        return _replaced(draft, [*tests, goes_on], in_force_on(scope, ref.table, kept.last))
    return draft


def _without_idle_parts(scope: Scope, draft: Draft, column: exp.Expr, said: Span) -> Draft:
    """A model writes `month(day) = 2` for the second quarter. Another month within the quarter is meant as it is."""
    parts = [each for each in draft.where if _tests_part_of_year(each, column)]
    in_quarter = [str(said.first.month + later) for later in range(3)] if said.months == 3 else []
    narrowing = [each for each in parts if is_call(each.this, "month_number") and each.expression.name in in_quarter]
    if any(each.expression.name == "1" for each in narrowing):  # January, or the first quarter
        scope.overrule("quarter_not_month", period=said.label())
        narrowing = []
    return replace(draft, where=tuple(each for each in draft.where if each in narrowing or each not in parts))


def _tests_part_of_year(test: exp.Expr, column: exp.Expr) -> bool:
    """`year(day) = 2021 AND month(day) = 2`. The first test has become the whole period that was said."""
    is_part = isinstance(test, exp.EQ) and is_call(test.this, "month_number", "quarter_number")
    return is_part and test.this.expressions[0] == column


def _goes_on(scope: Scope, draft: Draft, ref: Ref) -> exp.Expr | None:
    """`started <= a day AND ended IS NULL` misses the rows that ran on that day and have ended since."""
    lifespan = grain(scope.data, table_named(scope.data.catalog, ref.table)).lifespan
    if not lifespan or lifespan[0] != ref.column:
        return None
    test = scope.node(Ref(ref.start, ref.route, lifespan[1])).is_(exp.null())
    return test if test in draft.where else None


def _replaced(draft: Draft, old: list[exp.Expr], new: exp.Expr) -> Draft:
    return replace(draft, where=(*(each for each in draft.where if each not in old), *conjuncts(new)))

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
        return replace(draft, where=tuple(each for each in draft.where if not _tests_part_of_year(each, column)))
    if said and phrases[0].is_plain and kept == Span(said.first, date.max):
        if not phrases_of(question).are_plain:  # a word further off may say "or later"
            scope.overrule("within_not_since", period=question.said(question.periods[0]))
        return _replaced(draft, tests, within(column, said))
    ref = scope.ref(column)
    if ref and kept.first == date.min and (goes_on := _goes_on(scope, draft, ref)):
        scope.overrule("in_force_then", day=kept.last.isoformat())
        return _replaced(draft, [*tests, goes_on], in_force_on(scope, ref.table, kept.last))
    return draft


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

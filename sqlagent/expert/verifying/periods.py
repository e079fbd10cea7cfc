"""A period of the question that the query keeps only a part of.

The conditions on a date are tried on the stored dates, so it does not matter how they are written.
"""

from collections.abc import Iterator
from datetime import timedelta

from sqlglot import exp

from sqlagent.core.calendar import Span
from sqlagent.expert.brief import Brief
from sqlagent.language.messages import say
from sqlagent.metrics.clock import clock_of
from sqlagent.question.phrases import phrases_of
from sqlagent.sql.checks.probes import fetch, is_large, name, unqualified
from sqlagent.sql.query import Field, Query, conjuncts
from sqlagent.sql.quoting import quote_table

_SLACK = timedelta(weeks=1)  # a test of the weekday or the hour rightly leaves out the days at each end


def period_doubts(query: Query, brief: Brief) -> Iterator[str]:
    question = brief.question
    phrases = [each for each in phrases_of(question).listed if each.kind == "periods"]
    is_one_plain_period = len(question.periods) == 1 and phrases[0].is_plain and not phrases[0].link
    if not is_one_plain_period or brief.terms or len(query.selects()) > 1:
        return
    period = question.periods[0].what
    if period.span is None or period.relative:
        return  # it has more than one fair reading
    for field, tests in _tests_by_column(query).items():
        if _keeps_only_a_part(query, field, tests, period.span):
            yield say(brief.asked, "part_of_period", said=period.said, column=field)


def _tests_by_column(query: Query) -> dict[Field, list[exp.Expr]]:
    """The conditions that read one column and no other."""
    found: dict[Field, list[exp.Expr]] = {}
    for test in conjuncts(query.tree.args.get("where")):
        fields = {query.field(column) for column in test.find_all(exp.Column)}
        field = fields.pop() if len(fields) == 1 else None
        if field:
            found.setdefault(field, []).append(test)
    return found


def _keeps_only_a_part(query: Query, field: Field, tests: list[exp.Expr], period: Span) -> bool:
    clock = clock_of(query.data, field.table, field.column)
    if clock is None or is_large(query.data, field.table):
        return False
    date = name(query, field)
    kept_date = f"CASE WHEN {unqualified(query, exp.and_(*tests))} THEN {date} END"
    table = quote_table(field.table, query.dialect)
    within = query.text(clock.within(exp.var(date), period))
    ends = f"MIN({date}), MAX({date}), MIN({kept_date}), MAX({kept_date})"
    rows = fetch(query, f"SELECT {ends} FROM {table} WHERE {within}")
    if not rows or None in rows[0]:
        return False
    try:
        first, last, first_kept, last_kept = map(clock.day_of, rows[0])
    except ValueError:
        return False
    return first_kept - first > _SLACK or last - last_kept > _SLACK

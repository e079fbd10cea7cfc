"""Conditions that hold the question's words, and keep other rows than it means."""

from collections.abc import Iterator

from sqlglot import exp

from sqlagent.core.words import fold, words
from sqlagent.expert.brief import Brief
from sqlagent.expert.verifying.selected import only_bare_outputs, place_of, targets
from sqlagent.language.cues import after, is_english
from sqlagent.language.messages import say
from sqlagent.question.question import Place
from sqlagent.sql.checks.dependence import settled
from sqlagent.sql.checks.probes import fetch, is_large, name, stored
from sqlagent.sql.checks.storage import RANGES
from sqlagent.sql.query import Query


def condition_doubts(query: Query, brief: Brief) -> list[str]:
    return [
        *_finer_denials(query, brief),
        *_equal_for_a_range(query, brief),
        *_pattern_for_a_value(query, brief),
        *_first_of_several(query, brief.asked),
        *_chained_equalities(query, brief.asked),
    ]


def _finer_denials(query: Query, brief: Brief) -> Iterator[str]:
    """To have a pet that is no cat is not to have no cat."""
    if "negation" not in brief.cues:
        return
    for select in query.selects():
        where, shown = select.args.get("where"), only_bare_outputs(query, select)
        if not where or not shown:
            continue
        # A foreign key stands for the row that it points at, not for the row that holds it.
        rows = [field.source for field in shown if not targets(field)]
        for test in (test for test in where.walk() if test.parent_select is select):
            denied = query.field(_ruled_out(test))
            if denied and denied not in shown and denied.source not in settled(query, select, shown, rows):
                yield say(brief.asked, "denied_in_finer_table", column=denied, table=denied.table.name)


def _ruled_out(test: exp.Expr) -> exp.Expr | None:
    """The `x` of `x <> 'a'` or `x NOT IN ('a', 'b')`."""
    if isinstance(test, exp.NEQ) and isinstance(test.right, exp.Literal):
        return test.left
    denied = test.this.unnest() if isinstance(test, exp.Not) and not test.find(exp.Select) else None
    return denied.this if isinstance(denied, exp.EQ | exp.In) else None


def _equal_for_a_range(query: Query, brief: Brief) -> Iterator[str]:
    if "comparison" not in brief.cues or query.tree.find(*RANGES):
        return
    bound = words(after("comparison", brief.wording))[:2]
    for test in query.tree.find_all(exp.EQ, exp.NEQ):
        if test.right.is_number and test.right.name in bound:
            yield say(brief.asked, "equal_for_a_range", number=test.right.name)


def _pattern_for_a_value(query: Query, brief: Brief) -> Iterator[str]:
    """The question gives a whole stored value, and LIKE also takes in longer ones."""
    if "pattern" in brief.cues or not is_english(brief.asked):
        return
    given = {(Place(match.table, match.column), fold(match.value)): match.phrase for match in brief.grounding.values}
    for test in query.tree.find_all(exp.Like, exp.ILike):
        field, pattern = query.field(test.this), test.expression
        if not field or "%" not in pattern.name or is_large(query.data, field.table):
            continue
        said = given.get((place_of(field), fold(pattern.name.strip("%"))))
        condition = f"{name(query, field)} {test.key.upper()} {query.text(pattern)}"
        if said and len(stored(query, field, condition, 2) or []) > 1:
            yield say(brief.asked, "pattern_for_a_value", said=said, column=field)


def _first_of_several(query: Query, asked: str) -> Iterator[str]:
    if query.dialect != "sqlite":
        return  # the others refuse it
    for test in query.tree.find_all(exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE):
        inner = test.right.unnest()
        if not isinstance(inner, exp.Select) or inner.args.get("limit"):
            continue
        is_one_figure = isinstance(inner.expressions[0].unalias(), exp.AggFunc) and not inner.args.get("group")
        if is_one_figure or any(query.is_outer(column, inner) for column in inner.find_all(exp.Column)):
            continue
        if len(fetch(query, f"SELECT DISTINCT * FROM ({query.text(inner)}) LIMIT 2", 2) or []) > 1:
            yield say(asked, "first_of_several")


def _chained_equalities(query: Query, asked: str) -> Iterator[str]:
    if any(isinstance(test.left, exp.EQ) for test in query.tree.find_all(exp.EQ)):
        yield say(asked, "chained_equalities")

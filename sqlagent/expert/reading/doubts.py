"""Where a query is sound, and a model is known to write it for a request that means something else."""

from collections.abc import Iterator
from itertools import product

from sqlglot import exp

from sqlagent.core.records import Finding
from sqlagent.core.words import mentions
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.trees import is_sum_of
from sqlagent.knowledge.records import Metric
from sqlagent.language.cues import cues
from sqlagent.language.messages import say
from sqlagent.metrics.doubts import finer_tables
from sqlagent.metrics.plan import Plan
from sqlagent.question.glossary import Glossary
from sqlagent.sql.data import Data


def reading_doubts(plan: Plan, scope: Scope, glossary: Glossary, asked: str) -> list[Finding]:
    return [*_denials(plan, scope.data, asked), *_lookalikes(plan, scope, glossary, asked)]


def _denials(plan: Plan, data: Data, asked: str) -> Iterator[Finding]:
    """To have a pet that is no cat is not to have no cat."""
    written = [each.expression for each in plan.conditions if not each.is_defined]
    denials = [each.part(node) for each in written for node in each.tree.walk() if _rules_out_a_value(node)]
    for parent, child in finer_tables(plan, data, denials):
        yield Finding("finer_filter", "warning", say(asked, "may_mean_none", parent=parent, child=child))


def _rules_out_a_value(node: exp.Expr) -> bool:
    is_denial = isinstance(node, exp.NEQ | exp.Not)
    return is_denial and not node.find(exp.Select) and node.find(exp.Literal) is not None


def _lookalikes(plan: Plan, scope: Scope, glossary: Glossary, asked: str) -> Iterator[Finding]:
    """The sum of a team's metric without its condition, where the request had some other word for that metric."""
    meanings = map(glossary.meaning, glossary.entries)
    metrics = [each for each in meanings if isinstance(each, Metric) and each.where and each not in plan.terms]
    tests = [each.expression for each in plan.conditions]
    groups = [each.expression for each in plan.keys if each.expression]
    decided = [ref.column for part in (*tests, *groups) for ref in part.refs]
    for aggregate, metric in product(plan.aggregates, metrics):
        refs = aggregate.call.refs
        is_bare_sum = isinstance(aggregate.function, exp.Sum) and len(refs) == 1 and not aggregate.conditions
        is_alike = is_bare_sum and any(is_sum_of(scope, form, refs[0]) for form in metric.forms)
        if is_alike and not any(mentions(metric.where, column) for column in decided):
            # Anyone may say "total", whatever the column is called.
            is_asked_for = scope.is_named(refs[0]) and not cues(refs[0].column)
            message = say(asked, "like_a_metric", name=metric.name, condition=metric.where)
            yield Finding("like_a_metric", "info" if is_asked_for else "warning", message)

"""To have a pet that is no cat is not to have no cat. A model writes the one, and the asker often means the other."""

from collections.abc import Iterator
from itertools import product

from sqlglot import exp

from sqlagent.core.records import Finding
from sqlagent.language.messages import say
from sqlagent.metrics.plan import Plan
from sqlagent.sql.data import Data


def denial_doubts(plan: Plan, data: Data, asked: str) -> Iterator[Finding]:
    written = [each.expression for each in plan.conditions if not each.is_defined]
    denials = [each.part(node) for each in written for node in each.tree.walk() if _rules_out_a_value(node)]
    for aggregate, denial in product(plan.aggregates, denials):
        for ref in plan.reached(denial, aggregate.root, data).refs:
            if ref.repeats:
                message = say(asked, "may_mean_none", parent=aggregate.root, child=ref.table)
                yield Finding("finer_filter", "warning", message)


def _rules_out_a_value(node: exp.Expr) -> bool:
    is_denial = isinstance(node, exp.NEQ | exp.Not)
    return is_denial and not node.find(exp.Select) and node.find(exp.Literal) is not None

"""Run the typed query that a request was read as."""

from dataclasses import replace

from sqlagent.core.records import Finding, Outcome
from sqlagent.expert.execution import with_findings
from sqlagent.metrics.compiler import compile_plan
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.findings import plan_findings
from sqlagent.metrics.plan import Plan
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.reading import read_plan
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import Ref, reaches_one
from sqlagent.metrics.running import run_query
from sqlagent.sql.data import Data


def run_reading(query: MetricQuery, data: Data, definitions: Definitions, execute: bool) -> Outcome:
    if not execute:
        return only_checked(query, data, definitions)
    outcome = run_query(query, data, definitions)
    blank = _blank_groups(query, outcome, data, definitions)
    if not blank:
        return outcome
    named = replace(query, where=(*query.where, *(f"{path} IS NOT NULL" for path in blank)))
    said = Finding("blank_rows", "info", f"The rows with no {' or '.join(blank)} are left out.")
    return with_findings(run_query(named, data, definitions), [said])


def only_checked(query: MetricQuery, data: Data, definitions: Definitions) -> Outcome:
    plan = resolve(query, data, definitions)
    sql, reading = compile_plan(plan, data).sql, read_plan(plan, data)
    checked = Outcome("", "answered", sql, reading=reading, confidence="high", ran=False, query=query.to_dict())
    return with_findings(checked, plan_findings(plan, data))


def _blank_groups(query: MetricQuery, outcome: Outcome, data: Data, definitions: Definitions) -> list[str]:
    """The rows that belong to nobody are not the top customer, nor one who passes a test, nor anybody's boss."""
    if not query.metrics or outcome.status != "answered" or not any(None in row for row in outcome.result.rows):
        return []
    plan = resolve(query, data, definitions)
    is_ranking = bool(query.limit or query.per)
    refs = [each.expression and each.expression.only_ref for each in plan.dimensions if each.shown]
    blank = [ref for place, ref in enumerate(refs) if ref and any(row[place] is None for row in outcome.result.rows)]
    return [ref.as_path(data.catalog) for ref in blank if is_ranking or not _is_part_of_whole(ref, plan, data)]


def _is_part_of_whole(group: Ref, plan: Plan, data: Data) -> bool:
    """Whether the groups, with the blank one, add up to a total that people know."""
    is_hierarchy = any(step.key.table == step.key.target for step in group.route)
    tests_other_things = bool(plan.tests) and all(each.root != group.table for each in plan.aggregates)
    if is_hierarchy or tests_other_things:
        return False
    return all(reaches_one(data, each.root, group.table) for each in plan.aggregates)

"""What a page needs to explore an answer: its chips, and what a click on one of its rows can do."""

from dataclasses import asdict
from typing import Any

from sqlagent.core.errors import QueryError
from sqlagent.core.records import Outcome
from sqlagent.core.words import has_chinese
from sqlagent.expert.lifting import likely_form
from sqlagent.expert.team import Team
from sqlagent.explorer.chips import chips_of
from sqlagent.explorer.points import plain_figures, row_mark
from sqlagent.explorer.underlying import row_sets
from sqlagent.metrics.breakdowns import read_breakdown
from sqlagent.metrics.plan import Plan
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.reading import plan_title
from sqlagent.metrics.resolving import resolve
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query


def explore_view(team: Team, outcome: Outcome) -> dict[str, Any]:
    if outcome.status != "answered" or outcome.intent != "query" or not outcome.sql:
        return {"explore": None, "may_be_typed": False}
    if outcome.query:
        return {"explore": _of_typed(team, outcome), "may_be_typed": False}
    typed = likely_form(Query(outcome.sql, team.database), team.expert.definitions)
    return {"explore": None, "may_be_typed": typed is not None}


def _of_typed(team: Team, outcome: Outcome) -> dict[str, Any] | None:
    query, data, definitions = MetricQuery.of(outcome.query or {}), team.database, team.expert.definitions
    try:
        plan = resolve(query, data, definitions)
    except QueryError:  # it rests on a definition that only its question had
        return None
    chips = chips_of(query, plan, data, definitions, has_chinese(outcome.question))
    sets = [{"table": each.table, "metrics": each.metrics} for each in row_sets(plan, data)]
    group_count = sum(each.shown for each in plan.dimensions)
    return {
        "title": outcome.title or plan_title(plan, data, query),
        "chips": [asdict(chip) for chip in chips],
        "groups": [] if plan.listed else [_group(entry, plan, data) for entry in query.by],
        "rows": sets,
        "marks": [] if plan.listed else [row_mark(row[:group_count]) for row in outcome.result.rows],
        "explainable": [{"place": place, "name": plan.figures[place].said} for place in plain_figures(plan)],
    }


def _group(entry: str, plan: Plan, data: Data) -> dict[str, Any]:
    shown = [each for each in plan.dimensions if each.shown]
    own = [each for each in read_breakdown(data, entry) if each.shown]
    return {"entry": entry, "columns": [shown.index(each) for each in own], "is_period": bool(own[0].grain)}

"""Change a typed query, and list what it could become. No model is involved."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from sqlagent.assistant import team_of
from sqlagent.charts import KINDS
from sqlagent.conversation.by_hand import Refinement, query_as_turn, why_as_turn
from sqlagent.core.records import Steps
from sqlagent.expert.team import Team
from sqlagent.expert.typed_form import typed_form
from sqlagent.explorer.changes import changed, in_days
from sqlagent.explorer.choices import Choice, Chooser
from sqlagent.explorer.entries import among_entry, numbers_entry
from sqlagent.explorer.points import point_at
from sqlagent.explorer.underlying import rows_behind
from sqlagent.explorer.values import values_of
from sqlagent.interfaces.web import explore_bodies as bodies
from sqlagent.interfaces.web import replies
from sqlagent.interfaces.web.routes.conversations import take_turn
from sqlagent.interfaces.web.service import Calling, PathId, WithView
from sqlagent.interfaces.web.source import Source
from sqlagent.interfaces.web.work import Tell
from sqlagent.metrics.query import MetricQuery
from sqlagent.reports.point_change import point_comparison
from sqlagent.results.chat import answer_as_turn

router = APIRouter(tags=["explore"])


@router.post("/explore/choices", response_model=replies.Choices)
async def list_choices(body: bodies.Choices, call: Calling) -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        team, query = _ready(source), MetricQuery.of(dict(body.query))
        chooser = Chooser(query, team.database, team.expert.definitions, body.search, body.language == "zh")
        return _listed(chooser.choices(body.part))

    return await call.run(job)


@router.post("/explore/values", response_model=replies.Choices)
async def list_values(body: bodies.Values, call: Calling) -> Response:
    def job(source: Source, _: Tell) -> dict[str, Any]:
        return _listed(values_of(body.column, body.search, _ready(source).database, body.language == "zh"))

    return await call.run(job)


@router.post("/conversations/{id}/explore", response_model=replies.Turn)
async def explore(id: PathId, body: bodies.Exploration, call: Calling, view: WithView = False) -> Response:
    if body.display and body.display not in KINDS:
        raise HTTPException(400, f"There is no such display. Use one of: {', '.join(KINDS)}.")

    def job(source: Source, _: Tell) -> dict[str, Any]:
        team, query, chinese = team_of(source.assistant), MetricQuery.of(dict(body.query)), body.language == "zh"
        if isinstance(body.change, bodies.OfFigure) and body.change.action == "why":
            _ready(source)
            point = point_at(query, body.change.row, body.change.mark, team.database, team.expert.definitions)
            both = point_comparison(point, body.change.place, body.unused, chinese)
            steps = why_as_turn(team, id, both)
            return take_turn(source, id, both.subject.question, view, lambda chat: answer_as_turn(chat, steps))
        turn = take_turn(source, id, "", view, lambda chat: answer_as_turn(chat, _refining(team, id, query, body)))
        return turn | {"question": turn["answer"]["sql"], "refines": body.refines}

    return await call.run(job)


def _refining(team: Team, id: str, query: MetricQuery, body: bodies.Exploration) -> Steps:
    """The change is made within the turn, which has just brought the catalog up to date."""
    refinement = Refinement(_changed(team, query, body), body.refines, body.unused, body.display, body.language == "zh")
    return (yield from query_as_turn(team, id, refinement))


def _changed(team: Team, query: MetricQuery, body: bodies.Exploration) -> MetricQuery:
    data, definitions = team.database, team.expert.definitions
    match body.change:
        case bodies.Entry(part=part, old=old, new=new):
            return changed(query, part, old, new, data, definitions)
        case bodies.Among(old=old, subject=subject, values=values, excluded=excluded):
            return changed(query, "where", old, among_entry(subject, values, excluded, data), data, definitions)
        case bodies.Between(action="days", old=old, subject=subject, low=low, high=high):
            return in_days(query, subject, old, (low, high), data, definitions)
        case bodies.Between(old=old, subject=subject, low=low, high=high):
            return changed(query, "where", old, numbers_entry(subject or "", low, high), data, definitions)
        case bodies.OfGroup(action=action, row=row, mark=mark, entry=entry):
            point = point_at(query, row, mark, data, definitions)
            return {"only": point.only, "without": point.without, "split": point.split}[action](entry)
        case bodies.OfFigure(row=row, mark=mark, place=place):
            return rows_behind(point_at(query, row, mark, data, definitions), place)
        case bodies.FromSql(sql=sql):
            return typed_form(sql, data, definitions)
    return query


def _ready(source: Source) -> Team:
    source.database.refresh()
    source.database.infer_keys()
    return team_of(source.assistant)


def _listed(choices: list[Choice]) -> dict[str, Any]:
    return {"choices": [asdict(each) for each in choices]}

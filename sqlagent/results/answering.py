"""The steps of a job become the answer that a user holds."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from sqlagent.core.records import Event, Finding, Outcome, Steps
from sqlagent.dashboards.board import Board
from sqlagent.expert.execution import knowledge_notes
from sqlagent.expert.team import Team
from sqlagent.metrics.query import MetricQuery
from sqlagent.results.answer import Answer
from sqlagent.results.dashboard import Dashboard
from sqlagent.review.recording import Request, describe
from sqlagent.review.team import logged, logged_steps


def answering(team: Team, steps: Steps, request: Request | None = None, intent: str = "") -> Iterator[Event | Answer]:
    """Each step as it happens, and then the answer. Without a `request`, the steps are a turn's, and describe it."""
    started, trace = time.perf_counter(), []
    steps = logged_steps(team, request or Request("chat"), prepared(team, steps))
    try:
        while True:
            trace.append(next(steps))
            yield trace[-1]
    except StopIteration as end:
        outcome = end.value
    finally:
        steps.close()
    yield finished_answer(team, replace(outcome, intent=intent or outcome.intent), trace, started)


def prepared(team: Team, steps: Steps) -> Steps:
    team.prepare()
    return (yield from steps)


def finished_answer(team: Team, outcome: Outcome, trace: list[Event], started: float) -> Answer:
    """With the time since `started`, the knowledge that was skipped, and the models that stood in."""
    if isinstance(outcome.artifact, Board):
        outcome = replace(outcome, artifact=Dashboard(team, outcome.artifact))
    usage = replace(outcome.usage, seconds=round(time.perf_counter() - started, 3))
    notes = tuple(knowledge_notes(outcome, team.expert.known.warnings, team.database))
    stand_ins = dict.fromkeys(event.message for event in trace if event.kind == "fallback")
    notes += tuple(Finding("fallback", "info", message) for message in stand_ins)
    notes += tuple(team.notices)
    team.notices.clear()
    whole = replace(outcome, usage=usage, findings=outcome.findings + notes)
    return Answer(whole, trace, team.database.files, partial(typed_answer, team))


def direct_answer(team: Team, request: Request, work: Callable[[], Outcome]) -> Answer:
    """For work on today's catalog that has no steps and needs no model."""
    started = time.perf_counter()

    def refreshed() -> Outcome:
        team.database.refresh()
        return work()

    return finished_answer(team, logged(team, request, refreshed), [], started)


def typed_answer(team: Team, parts: MetricQuery | Mapping[str, Any]) -> Answer:
    def work() -> Outcome:
        query = parts if isinstance(parts, MetricQuery) else MetricQuery.of(parts)
        given = {name: value for name, value in query.to_dict().items() if value}
        describe("query", given=json.dumps(given, ensure_ascii=False))
        team.database.infer_keys()
        return team.expert.run_typed(query)

    return direct_answer(team, Request("query"), work)

"""The steps of a job become the answer that a user holds."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sqlagent.core.records import Event, Finding, Outcome, Steps
from sqlagent.dashboards.board import Board
from sqlagent.expert.execution import knowledge_notes
from sqlagent.expert.team import Team
from sqlagent.metrics.query import MetricQuery
from sqlagent.results.answer import Answer
from sqlagent.results.dashboard import Dashboard


def answering(team: Team, steps: Steps, intent: str = "") -> Iterator[Event | Answer]:
    """Each step as it happens, and then the answer."""
    started, trace = time.perf_counter(), []
    team.prepare()
    try:
        while True:
            trace.append(next(steps))
            yield trace[-1]
    except StopIteration as end:
        outcome = end.value
    yield finished_answer(team, replace(outcome, intent=intent or outcome.intent), trace, started)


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


def typed_answer(team: Team, query: MetricQuery) -> Answer:
    started = time.perf_counter()
    team.database.refresh()
    team.database.infer_keys()
    return finished_answer(team, team.expert.run_typed(query), [], started)

"""A workflow's run is one request in the log, whatever its steps ask."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from sqlagent.core.records import Event, Outcome
from sqlagent.expert.team import Team
from sqlagent.results.answer import Answer, outcome_of
from sqlagent.results.report import Report, document_of
from sqlagent.review.recording import Request
from sqlagent.review.team import logged
from sqlagent.workflow.flow import Flow
from sqlagent.workflow.graph import flattened
from sqlagent.workflow.running import Run, run_workflow


def run_logged(
    team: Team, flow: Flow | str | os.PathLike[str], given: Mapping[str, Any], progress: Callable[[Event], object]
) -> Run:
    finished: list[Run] = []

    def work() -> Outcome:
        finished.append(run_workflow(team, flow, given, progress))
        return _summary(finished[0])

    name = Path(flow).name if isinstance(flow, str | os.PathLike) else ""
    logged(team, Request("workflow", given=name), work)
    return finished[0]


def _summary(run: Run) -> Outcome:
    values = flattened(list(run.values.values()))
    answers = [outcome_of(each) for each in values if isinstance(each, Answer)]
    reports = [Outcome("", "answered", artifact=document_of(each)) for each in values if isinstance(each, Report)]
    is_doubted = any(answer.confidence == "low" for answer in answers)
    return Outcome(
        "",
        "failed" if run.failures else "answered",
        confidence="low" if is_doubted else "medium",
        usage=run.usage,
        artifact=[*answers, *reports],
    )

"""A goal becomes a written report."""

from dataclasses import replace

from sqlagent.core.records import Steps
from sqlagent.orchestration.team import Team
from sqlagent.reports.document import Document, Section


def report(team: Team, goal: str) -> Steps:
    outcome = yield from team.query(goal)
    document = Document(goal, (Section(goal, outcome.reading, outcome),))
    return replace(outcome, intent="report", text=document.summary, artifact=document)

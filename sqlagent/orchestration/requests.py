"""Take a request to the job that it asks for."""

from sqlagent.core.records import Steps
from sqlagent.orchestration.team import Team


def handle(team: Team, text: str, execute: bool = True) -> Steps:
    return (yield from team.query(text, execute))

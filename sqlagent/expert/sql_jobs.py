"""The expert's jobs on SQL that someone else wrote."""

from sqlagent.core.records import Steps
from sqlagent.expert.jobs import explaining, optimizing, translating
from sqlagent.expert.team import Team


def translate(team: Team, sql: str, read: str = "postgres", write: str | None = None, use_model: bool = True) -> Steps:
    model = team.model("expert") if use_model else None
    return translating.translate(sql, read, write, team.database, model, team.policy.share)


def optimize(team: Team, sql: str) -> Steps:
    model = team.model("expert")
    return optimizing.optimize(sql, team.expert, None if model.embedded else model)


def explain(team: Team, sql: str) -> Steps:
    return explaining.explain(sql, team.database)

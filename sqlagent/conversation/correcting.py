"""A correction becomes a right answer and a memory."""

from dataclasses import replace

from sqlagent.conversation.lessons import reflect
from sqlagent.core.records import Steps
from sqlagent.expert.execution import with_findings
from sqlagent.expert.team import Team
from sqlagent.memory import corrections, teaching
from sqlagent.sql.extract import extract_sql


def correct(team: Team, question: str, wrong: str | None, correction: str) -> Steps:
    database, expert = team.database, team.expert
    if correction.startswith("```"):
        correction = extract_sql(correction, database.catalog.dialect) or correction
    if not teaching.is_sql(correction):
        learned = corrections.from_words(team.memory, question, wrong, correction, database)
        return with_findings((yield from team.query(question)), learned)
    outcome = expert.run(correction, question)
    pair = teaching.pair(outcome, database, importance=2)
    lessons, usage = yield from reflect(
        question, wrong or "", correction, database, expert.known, expert.model, team.policy.share
    )
    learned = corrections.keep(team.memory, question, wrong, [pair, *lessons], database)
    return with_findings(replace(outcome, confidence="verified", usage=usage), learned)

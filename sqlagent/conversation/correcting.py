"""A correction becomes a right answer and a memory."""

from copy import copy
from dataclasses import replace

from sqlagent.conversation.lessons import reflect
from sqlagent.core.records import Finding, Steps
from sqlagent.expert.execution import with_findings
from sqlagent.expert.team import Team
from sqlagent.memory import corrections, teaching
from sqlagent.sql.extract import extract_sql


def correct(team: Team, question: str, wrong: str | None, correction: str) -> Steps:
    database, expert = team.database, team.expert
    if correction.startswith("```"):
        correction = extract_sql(correction, database.catalog.dialect) or correction
    if not teaching.is_sql(correction):
        return (yield from _in_words(team, question, wrong, correction))
    outcome = expert.run(correction, question)
    pair = teaching.pair(outcome, database, importance=2)
    lessons, usage = yield from reflect(
        question, wrong or "", correction, database, expert.known, expert.model, team.policy.share
    )
    learned = corrections.keep(team.memory, question, wrong, [pair, *lessons], database)
    return with_findings(replace(outcome, confidence="verified", usage=usage), learned)


def _in_words(team: Team, question: str, wrong: str | None, words: str) -> Steps:
    """Memory changes only once the new answer has run."""
    entries = corrections.from_words(team.memory, question, wrong, words, team.database)
    trial = corrections.on_trial(team.memory, question, wrong, entries, team.database)
    outcome = yield from replace(team, memory=trial, expert=copy(team.expert).bind(trial)).query(question)
    if outcome.status != "answered":
        return with_findings(
            outcome, [Finding("not_learned", "info", "The correction gave no answer, so it is not kept.")]
        )
    return with_findings(outcome, corrections.keep(team.memory, question, wrong, entries, team.database))

"""A correction becomes a right answer and a memory."""

from copy import copy
from dataclasses import replace

from sqlagent.conversation.lessons import reflect
from sqlagent.core.records import Finding, Outcome, Steps
from sqlagent.expert.execution import with_findings
from sqlagent.expert.team import Team
from sqlagent.language.messages import say
from sqlagent.memory import corrections, teaching
from sqlagent.review.team import log_correction
from sqlagent.sql.extract import extract_sql


def correct(team: Team, answer: Outcome, correction: str) -> Steps:
    outcome = yield from _corrected(team, answer, correction)
    if outcome.status == "answered":
        log_correction(team, answer, correction, outcome)
    return outcome


def _corrected(team: Team, answer: Outcome, correction: str) -> Steps:
    database, expert, question, wrong = team.database, team.expert, answer.question, answer.sql
    if correction.startswith("```"):
        correction = extract_sql(correction, database.catalog.dialect) or correction
    if not teaching.is_sql(correction):
        return (yield from _in_words(team, answer, correction))
    outcome = expert.run(correction, question)
    pair = teaching.pair(outcome, database, importance=2)
    lessons, usage = yield from reflect(
        question, wrong or "", correction, database, expert.known, expert.model, team.policy.share
    )
    learned = corrections.keep(team.memory, question, wrong, [pair, *lessons], database)
    return with_findings(replace(outcome, confidence="verified", usage=usage), learned)


def _in_words(team: Team, answer: Outcome, words: str) -> Steps:
    """Memory changes only once the new answer has run."""
    question, wrong = answer.question, answer.sql
    entries = corrections.from_words(team.memory, question, wrong, words, team.database)
    trial = corrections.on_trial(team.memory, question, wrong, entries, team.database)
    trying = replace(team, memory=trial, expert=copy(team.expert).bind(trial))
    defines_a_word = any(entry.kind == "lesson" for entry in entries)
    outcome = Outcome(question, "failed")
    if wrong and answer.status == "answered" and not defines_a_word:
        outcome = yield from trying.changed(words, answer)
    if outcome.status != "answered":
        afresh = yield from trying.query(question)
        outcome = replace(afresh, usage=outcome.usage + afresh.usage)
    if outcome.status != "answered":
        return with_findings(outcome, [Finding("not_learned", "info", say(question, "not_learned"))])
    learned = corrections.keep(team.memory, question, wrong, entries, team.database)
    return with_findings(replace(outcome, question=question), learned)

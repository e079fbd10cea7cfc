"""Take a request to the job that it asks for."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import replace

from sqlagent.agents.agent import Profile
from sqlagent.agents.executor import single
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Event, Outcome, Steps
from sqlagent.dashboards.build import dashboard
from sqlagent.expert import sql_jobs
from sqlagent.expert.execution import run_sql, with_findings
from sqlagent.expert.handoff import NEW_TOPIC
from sqlagent.expert.team import Team
from sqlagent.language import job_words
from sqlagent.question.phrases import phrases_of
from sqlagent.reports.build import report
from sqlagent.routing.declining import not_run, too_vague, turned_away, unanswerable
from sqlagent.routing.menu import MENU
from sqlagent.routing.pasted_sql import Pasted, named_dialects, pasted_sql
from sqlagent.routing.schema_answers import look_up
from sqlagent.routing.sql_job import job_for
from sqlagent.routing.subjects import Subjects

_LONGEST_PLAIN = 500
# For each job: the words that name it, and those that it takes for granted.
_PLAIN_JOBS = {
    "dashboard": (job_words.DASHBOARD, job_words.OF_DASHBOARDS),
    "report": (job_words.WHY, job_words.OF_REPORTS),
}
_AT_WORK = ContextVar[tuple[str, ...]]("at_work", default=())  # an agent's own questions never come back to it


def handle(team: Team, text: str, execute: bool = True) -> Steps:
    """Unless its words are plain, the call that would write a request's query also says if it wants something else."""
    if pasted := pasted_sql(text, team.database.catalog):
        return replace((yield from _on_sql(team, text, pasted, execute)), question=text)
    if intent := _plain_job(team, text):
        outcome = Outcome(text, "refused", intent=intent)
    else:
        added = tuple(profile for profile, _ in team.added.values() if profile.name not in _AT_WORK.get())
        outcome = yield from single("query", team.query(text, execute, (*MENU, *added)))
    is_answered = outcome.intent in ("query", NEW_TOPIC) or (outcome.intent == "clarify" and outcome.text)
    if is_answered:
        return outcome
    yield Event("route", f"Taking this as: {outcome.intent.replace('_', ' ')}")
    done = yield from _dispatch(team, Subjects(text, team.expert.glossary), outcome.intent, execute, outcome.text)
    doubts = [each for each in outcome.findings if each.code == "readings_differ"]
    return replace(with_findings(done, doubts), question=text, usage=outcome.usage + done.usage)


def _plain_job(team: Team, text: str) -> str:
    """As in "Build a sales dashboard", unless that word names something in the data."""
    for job, (names, idle) in _PLAIN_JOBS.items():
        if len(text) > _LONGEST_PLAIN or not job_words.says_any(text, names) or team.memory.verified(text):
            continue
        question = team.expert.mentions(text)
        is_data = any(job_words.says_any(question.said(each), names) for each in question.mentions)
        if not is_data and not phrases_of(question, idle).unknown:
            return job
    return ""


def register(
    team: Team, name: str, description: str, examples: Sequence[str], work: Callable[[str], Outcome | str]
) -> None:
    listed = [examples] if isinstance(examples, str) else examples
    if not isinstance(listed, list | tuple) or not all(
        isinstance(each, str) and each.strip() for each in (name, description, *listed)
    ):
        raise SetupError("An agent's name, its description and each of its examples must be some text.")
    if name in (*(each.name for each in MENU), *job_words.SQL_JOBS):
        raise SetupError(f"{name!r} is the name of a built-in agent. Choose another.")

    def answer(text: str) -> Outcome:
        token = _AT_WORK.set((*_AT_WORK.get(), name))
        try:
            given = work(text)
        finally:
            _AT_WORK.reset(token)
        if not isinstance(given, Outcome | str):
            raise SetupError(f"The agent {name} returned a {type(given).__name__}. Return an Answer or text.")
        return given if isinstance(given, Outcome) else Outcome(text, "answered", text=given or "Done.")

    team.added[name] = Profile(name, name, description, examples=tuple(listed)), answer


def _dispatch(team: Team, found: Subjects, intent: str, execute: bool, said: str) -> Steps:
    text = found.text
    if intent == "unanswerable":
        return unanswerable(found, said)
    if intent == "clarify":
        return too_vague(found)
    if intent in ("off_topic", "write_request"):
        return turned_away(found, intent)
    if intent == "schema_question":
        return look_up(found, team.expert.known)
    if not execute:
        return not_run(text, intent)
    if intent in team.added:
        return replace((yield from single(intent, _added_agent(team, intent, text))), intent=intent)
    job = dashboard if intent == "dashboard" else report
    return replace((yield from single(intent, job(team, text))), intent=intent)


def _added_agent(team: Team, name: str, text: str) -> Steps:
    yield Event("act", f"Asking the agent {name}")
    return team.added[name][1](text)


def _on_sql(team: Team, text: str, pasted: Pasted, execute: bool) -> Steps:
    intent, usage = yield from team.surviving(lambda: job_for(pasted, team.model("router")))
    outcome = yield from _job_on_sql(team, text, pasted, intent, execute)
    return replace(outcome, usage=usage + outcome.usage)


def _job_on_sql(team: Team, text: str, pasted: Pasted, intent: str, execute: bool) -> Steps:
    sql = pasted.sql
    if intent == "write_request":
        return turned_away(Subjects(text, team.expert.glossary), intent)
    if intent == "query":
        yield Event("review", "Checking and running the query" if execute else "Checking the query")
        outcome = team.expert.run(sql) if execute else run_sql(sql, team.database, (), text, execute=False)
        broken = outcome.status == "failed" or any(each.code == "syntax_error" for each in outcome.findings)
        if not broken or not execute:
            return outcome
        intent = "fix"
    yield Event("route", f"Taking this as: {intent}")
    if not execute:
        return not_run(text, intent)
    return replace((yield from single(intent, _sql_job(team, intent, pasted))), intent=intent)


def _sql_job(team: Team, intent: str, pasted: Pasted) -> Steps:
    if intent == "fix":
        return team.expert.fix(pasted.sql, "", True)
    if intent == "translate":
        read, write = named_dialects(pasted.words)
        own = team.database.catalog.dialect
        return sql_jobs.translate(
            team, pasted.sql, read or (own if write not in (None, own) else "postgres"), write, True
        )
    return (sql_jobs.optimize if intent == "optimize" else sql_jobs.explain)(team, pasted.sql)

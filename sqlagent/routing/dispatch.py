"""Take a request to the job that it asks for."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import replace

from sqlagent.agents.agent import Profile
from sqlagent.agents.executor import single
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Event, Finding, Outcome, Steps
from sqlagent.dashboards.build import dashboard
from sqlagent.expert import sql_jobs
from sqlagent.expert.execution import run_sql, with_findings
from sqlagent.expert.team import Team
from sqlagent.reports.build import report
from sqlagent.routing.missing_concepts import unanswerable
from sqlagent.routing.open_points import too_vague
from sqlagent.routing.pasted_sql import Pasted, named_dialects, pasted_sql
from sqlagent.routing.rules import SQL_JOBS, Route, route, route_sql
from sqlagent.routing.schema_answers import look_up
from sqlagent.routing.schema_match import Evidence, in_their_language, some_tables
from sqlagent.routing.similarity import profiles, router

_LONGEST_ROUTED = 2_000
_AT_WORK = ContextVar[tuple[str, ...]]("at_work", default=())  # an agent's own questions never come back to it


def handle(team: Team, text: str, execute: bool = True) -> Steps:
    if pasted := pasted_sql(text, team.database.catalog):
        return replace((yield from _on_sql(team, text, pasted, execute)), question=text)
    found = Evidence(text, team.expert.glossary)
    added = tuple(profile for profile, _ in team.added.values() if profile.name not in _AT_WORK.get())
    embedder = team.embedder if team.model("expert").embedded else None
    settled = len(text) > _LONGEST_ROUTED or team.memory.verified(text) or team.memory.notes(text)
    way = Route() if settled else route(found, team.expert.known, embedder, added)
    if way.intent != "query":
        yield Event("route", f"Taking this as: {way.intent.replace('_', ' ')}")
        outcome = way.outcome or (yield from _dispatch(team, found, way.intent, execute))
    elif way.measure:
        said = in_their_language(text, f"Ranked by {way.measure}, as no measure was named.", f"按 {way.measure} 排名。")
        outcome = yield from single("query", team.query(f"{text.rstrip('?？.。 ')} by {way.measure}", execute))
        outcome = with_findings(outcome, [Finding("assumption", "info", said)])
    else:
        menu = tuple(each for each in (*profiles(), *added) if each.name not in ("query", *SQL_JOBS))
        outcome = first = yield from single("query", team.query(text, execute, () if embedder else menu))
        if first.intent != "query" and not (first.intent == "clarify" and first.text):  # the model named an intent
            yield Event("route", f"Taking this as: {first.intent.replace('_', ' ')}")
            outcome = yield from _dispatch(team, found, first.intent, execute, first.text)
            outcome = replace(outcome, usage=first.usage + outcome.usage)
    return replace(outcome, question=text)


def register(
    team: Team, name: str, description: str, examples: Sequence[str], work: Callable[[str], Outcome | str]
) -> None:
    listed = [examples] if isinstance(examples, str) else examples
    if not isinstance(listed, list | tuple) or not all(
        isinstance(each, str) and each.strip() for each in (name, description, *listed)
    ):
        raise SetupError("An agent's name, its description and each of its examples must be some text.")
    if name in (each.name for each in profiles()):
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


def _dispatch(team: Team, found: Evidence, intent: str, execute: bool, said: str = "") -> Steps:
    text = found.text
    if intent == "unanswerable":
        return unanswerable(found, said)
    if intent == "clarify":
        return too_vague(found)
    if intent in ("off_topic", "write_request"):
        return _turned_away(team, text, intent)
    if intent == "schema_question":
        kind = router().scores(found.masked(router().vocabulary, with_values=False), None).kind(intent)
        told = look_up(kind, found, team.expert.known)
        return told or (yield from single("query", team.query(text, execute)))
    if not execute:
        return _not_run(text, intent)
    if intent in team.added:
        return replace((yield from single(intent, _added_agent(team, intent, text))), intent=intent)
    job = dashboard if intent == "dashboard" else report
    return replace((yield from single(intent, job(team, text))), intent=intent)


def _added_agent(team: Team, name: str, text: str) -> Steps:
    yield Event("act", f"Asking the agent {name}")
    return team.added[name][1](text)


def _on_sql(team: Team, text: str, pasted: Pasted, execute: bool) -> Steps:
    intent, sql = route_sql(pasted), pasted.sql
    if intent == "write_request":
        return _turned_away(team, text, intent)
    if intent == "query":
        yield Event("review", "Checking and running the query" if execute else "Checking the query")
        outcome = team.expert.run(sql) if execute else run_sql(sql, team.database, (), text, execute=False)
        broken = outcome.status == "failed" or any(each.code == "syntax_error" for each in outcome.findings)
        if not broken or not execute:
            return outcome
        intent = "fix"
    yield Event("route", f"Taking this as: {intent}")
    if not execute:
        return _not_run(text, intent)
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


def _turned_away(team: Team, text: str, intent: str) -> Outcome:
    if intent == "write_request":
        english = "Sorry, I only read data, so nothing was changed. I can show you the rows that it would affect."
        chinese = "抱歉，我只能读取数据，没有做任何修改。我可以帮你查出会受影响的记录。"
    else:
        tables = ", ".join(table.name for table in some_tables(team.database.catalog, 5))
        english = (
            f"Sorry, I can only help with this database. Ask me about its tables{tables and f', such as {tables}'}."
        )
        chinese = f"抱歉，我只能回答与这个数据库有关的问题。你可以问这些表：{tables}。"
    return Outcome(text, "refused", intent=intent, text=in_their_language(text, english, chinese))


def _not_run(text: str, intent: str) -> Outcome:
    english = (
        f"This is a request for “{intent}”, which may run queries, so nothing was done. Ask again and let them run."
    )
    chinese = f"这个请求（{intent}）可能需要执行查询，因此没有处理。请允许执行后再试。"
    return Outcome(text, "refused", ran=False, intent=intent, text=in_their_language(text, english, chinese))

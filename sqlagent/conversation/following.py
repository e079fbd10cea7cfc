"""A request that may go on from the last answer."""

from collections.abc import Sequence
from dataclasses import replace

from sqlagent.core.records import Finding, Option, Outcome, Rows, Steps, Usage
from sqlagent.expert.clarifying import picked
from sqlagent.expert.execution import run_sql, with_findings
from sqlagent.expert.team import Team
from sqlagent.language.chart_words import named_kind, without_chart_words
from sqlagent.language.job_words import OF_CHARTS
from sqlagent.language.messages import say
from sqlagent.language.small_words import Gap, read_gap
from sqlagent.memory.needed_names import names_in_query
from sqlagent.memory.turns import Turn
from sqlagent.metrics.query import MetricQuery
from sqlagent.routing.dispatch import handle
from sqlagent.sql.query import Query


def redrawn(team: Team, text: str, last: Turn, shown: Outcome | None, execute: bool) -> Outcome | None:
    """The last answer, where the text only names a kind of chart. `shown` is that answer, if it is still held."""
    kind, rest = named_kind(text), without_chart_words(text)
    says_more = rest != text and read_gap(rest, OF_CHARTS) != Gap("", ())
    if not kind or says_more:
        return None
    if shown and execute:
        return replace(shown, usage=Usage(), display=kind)
    outcome = _no_surer(_run(team, Option(last.sql or "", last.query), execute), last)
    return replace(outcome, question=last.standalone, display=kind)


def chosen_reading(team: Team, text: str, last: Turn, execute: bool) -> Outcome | None:
    """Where the text picks one of the last answer's readings."""
    choice = picked(last.choices, text) if last.options else None
    if not choice:
        return None
    outcome = _run(team, last.options[last.choices.index(choice)], execute)
    confidence = "medium" if outcome.confidence == "high" else outcome.confidence
    return replace(outcome, question=last.standalone, confidence=confidence)


def _run(team: Team, option: Option, execute: bool) -> Outcome:
    if option.query and execute:
        return team.expert.run_typed(MetricQuery.of(option.query))
    return run_sql(option.sql, team.database, team.expert.known.metrics, execute=execute)


def follow(team: Team, text: str, thread: Sequence[Turn], execute: bool, rows: Rows) -> Steps:
    """The outcome keeps the text as its question only if it does not go on from the thread."""
    last = thread[-1]
    outcome = yield from handle(team.after(text, thread, rows), text, execute)
    if outcome.intent != "query" or _is_new_topic(team, outcome, last):
        return outcome
    outcome = replace(outcome, question=last.topic.then(text).standalone, display=named_kind(text))
    if outcome.status != "answered":
        return outcome
    is_same_shape = last.query and outcome.query and last.query.get("by") == outcome.query.get("by")
    outcome = replace(outcome, display=outcome.display or (last.display if is_same_shape else ""))
    read_as = Finding("follow_up", "info", say(text, "read_as", reading=outcome.reading))
    return with_findings(_no_surer(outcome, last), [read_as])


def _is_new_topic(team: Team, outcome: Outcome, last: Turn) -> bool:
    """A server's model may forget to say so."""
    if any(finding.code == "new_topic" for finding in outcome.findings):
        return True
    if outcome.status != "answered" or not outcome.sql or outcome.query:
        return False
    tables = {table for table, _ in names_in_query(Query(outcome.sql, team.database))}
    return tables.isdisjoint(table for table, _ in last.names)


def _no_surer(outcome: Outcome, last: Turn) -> Outcome:
    if outcome.confidence == "verified" or outcome.status != "answered":
        return outcome
    if last.confidence == "low":
        return with_findings(outcome, [Finding("unsure_follow_up", "warning", say(last.question, "builds_on_doubt"))])
    is_surer = (last.confidence, outcome.confidence) == ("medium", "high")
    return replace(outcome, confidence="medium") if is_surer else outcome

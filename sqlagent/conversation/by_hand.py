"""Turns that are made with the mouse: a typed query, or why one of its figures changed. No model is involved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlagent.conversation.turn_taking import hides_values, keep
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Event, Finding, Steps
from sqlagent.expert.execution import with_findings
from sqlagent.expert.team import Team
from sqlagent.language.messages import say
from sqlagent.memory.turns import Topic
from sqlagent.metrics.query import MetricQuery
from sqlagent.reports.analysis.comparison import Comparison
from sqlagent.reports.build import explained_change
from sqlagent.review.recording import describe


@dataclass(frozen=True)
class Refinement:
    query: MetricQuery
    refines: int  # the number of the turn that it changes, or 0 for none
    unused: Sequence[str] = ()  # what was said of the words that the first reading left out
    display: str = ""
    chinese: bool = False


def query_as_turn(team: Team, id: str, refinement: Refinement) -> Steps:
    """A query that does not run is an error and no turn, so the last answer stands."""
    describe("chips")
    yield Event("review", "Checking and running the query")
    title = say(True, "made_by_hand") if refinement.chinese else ""  # an answer is worded in its title's language
    outcome = team.expert.run_typed(refinement.query, title)
    if outcome.status != "answered" or not outcome.sql:
        errors = (each.message for each in outcome.findings if each.severity == "error")
        raise QueryError(outcome.text or " ".join(errors))
    sql = outcome.sql
    topic = Topic(say(refinement.chinese, "made_by_hand") if hides_values(team) else outcome.title)
    outcome = replace(outcome, display=refinement.display)
    outcome = with_findings(outcome, [Finding("unused", "warning", message) for message in refinement.unused])
    return keep(team, id, sql, topic, outcome, follows=refinement.refines > 0, refines=refinement.refines)


def why_as_turn(team: Team, id: str, both: Comparison) -> Steps:
    describe("why", given=both.subject.name)  # its question may name a row of the last result
    outcome = yield from explained_change(team, both)
    question = both.subject.question
    outcome = replace(outcome, intent="report", text=outcome.artifact.summary)
    return keep(team, id, question, Topic(question, from_rows=True), outcome, follows=False)

"""One turn of a conversation: read it after the turns before, answer it, and keep it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from sqlagent.conversation import correcting
from sqlagent.conversation.following import chosen_reading, follow, redrawn
from sqlagent.conversation.reopening import with_its_days
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.records import Event, Finding, Outcome, Rows, Steps
from sqlagent.expert.clarifying import resolved
from sqlagent.expert.execution import with_findings
from sqlagent.expert.gather_brief import without_values
from sqlagent.expert.handoff import NEW_TOPIC
from sqlagent.expert.team import Team
from sqlagent.language.messages import say
from sqlagent.llm.fallbacks import stays_here
from sqlagent.memory.needed_names import names_in_query, names_in_words
from sqlagent.memory.turns import Topic, Turn
from sqlagent.review.recording import describe
from sqlagent.routing.dispatch import handle
from sqlagent.routing.pasted_sql import pasted_sql
from sqlagent.sql.query import Query

_LONGEST_FOLLOW_UP = 500


def converse(team: Team, id: str, text: str, execute: bool, shown: Outcome | None = None) -> Steps:
    """`shown` is the last answer, where the caller still holds it."""
    describe("chat", text)
    recent = list(takewhile(team.conversations.may_show, reversed(team.conversations.turns(id))))[::-1]
    thread, completed = _thread(recent), _completed_question(recent, text)
    if completed or not thread or _stands_alone(team, text):
        outcome = yield from handle(team, completed or text, execute)
        return keep(team, id, text, Topic(completed or text), outcome, follows=False)
    last = thread[-1] = with_its_days(team, thread[-1])
    if chosen := chosen_reading(team, text, last, execute):
        return keep(team, id, last.question, last.topic, chosen, last.follows, correction=text)
    shown = shown if shown and shown.sql == last.sql and shown.ran else None
    if outcome_again := redrawn(team, text, last, shown, execute):
        return keep(team, id, text, last.topic, outcome_again, follows=True)
    outcome = yield from follow(team, text, thread, execute, shown.result if shown else Rows())
    if outcome.intent == NEW_TOPIC:
        yield Event("follow_up", say(text, "new_topic"))
        fresh = yield from handle(team, text, execute)
        outcome = replace(fresh, usage=outcome.usage + fresh.usage)
    follows = outcome.question != text
    return keep(team, id, text, last.topic.then(text) if follows else Topic(text), outcome, follows)


def run_as_turn(team: Team, id: str, sql: str) -> Steps:
    describe("run", given=sql)
    team.conversations.turns(id)  # a store that cannot be read is reported before any work
    yield Event("review", "Checking and running the query")
    outcome = team.expert.run(sql)
    topic = Topic(without_values(sql, "") if hides_values(team) else outcome.reading or sql)
    return keep(team, id, sql, topic, outcome, follows=True)


def hides_values(team: Team) -> bool:
    """If so, a topic may hold none: it counts as the asker's own words, which a server may be sent."""
    return team.policy.share == "schema" and not stays_here(team.expert.model)


def correct_last(team: Team, id: str, correction: str) -> Steps:
    describe("correction", given=correction)
    asked = [turn for turn in team.conversations.turns(id) if _is_question(turn)]
    if not asked or not team.conversations.may_show(asked[-1]):
        raise SetupError("There is no answer to correct. Ask a question first.")
    return (yield from correct(team, id, asked[-1], asked[-1].sql, correction))


def correct(team: Team, id: str, turn: Turn, wrong_sql: str | None, correction: str) -> Steps:
    """Answer a turn's question again, as a new turn."""
    describe("correction", turn.standalone, correction)
    if turn.topic.from_rows and not stays_here(team.expert.model) and team.policy.share != "rows":
        raise SetupError("That question names rows of a result, which may not go to a server. Ask it in full first.")
    query = with_its_days(team, turn).query if wrong_sql == turn.sql else None
    wrong = Outcome(turn.standalone, "answered", wrong_sql, query=query)
    outcome = yield from correcting.correct(team, wrong, correction)
    return keep(team, id, turn.question, turn.topic, outcome, turn.follows, correction=correction)


def question_behind(turns: Mapping[int, Turn], number: int) -> Turn:
    """The turn that holds a turn's question: itself, or for SQL that was edited by hand, an earlier one."""
    while number in turns and turns[number].question == turns[number].sql and turns[number].follows:
        number = min(turns[number].refines or number, number - 1)
    if number not in turns or not _is_question(turns[number]):
        raise SetupError("That turn does not answer a question about the data. Give a question and SQL.")
    return turns[number]


def keep(
    team: Team,
    id: str,
    text: str,
    topic: Topic,
    outcome: Outcome,
    follows: bool,
    refines: int | None = None,
    correction: str = "",
) -> Outcome:
    said = " ".join(
        [text, correction, topic.standalone, outcome.text, outcome.sql or "", *outcome.result.columns, *outcome.choices]
    )
    names = names_in_words(said, team.database.catalog)
    with suppress(QueryError):
        names = (*names_in_query(Query(outcome.sql, team.database)), *names) if outcome.sql else names
    standalone = outcome.question if outcome.status == "needs_input" else topic.standalone
    words = team.conversations.words(outcome)
    turn = Turn(
        text, standalone, outcome.sql, words, outcome.status, outcome.intent, outcome.display,
        datetime.now().astimezone().replace(microsecond=0), outcome.choices, topic, tuple(dict.fromkeys(names)),
        follows, outcome.confidence, outcome.query, outcome.options, refines, correction,
    )  # fmt: skip
    try:
        team.conversations.add(id, turn)
    except SetupError as error:
        return with_findings(outcome, [Finding("not_saved", "warning", say(text, "not_saved", error=error))])
    return outcome


def _is_question(turn: Turn) -> bool:
    return turn.intent == "query" and turn.question != turn.sql


def _thread(turns: list[Turn]) -> list[Turn]:
    """The answered queries since the topic last changed."""
    thread: list[Turn] = []
    for turn in turns:
        if turn.intent == "query" and turn.status != "refused":
            thread = thread if turn.follows else []
            thread += [turn] if turn.status == "answered" and turn.sql else []
    return thread


def _completed_question(recent: list[Turn], text: str) -> str | None:
    """Where the text answers what was asked back."""
    if not recent or (last := recent[-1]).status != "needs_input":
        return None
    return resolved(Outcome(last.standalone, last.status, text=last.text, choices=last.choices), text)


def _stands_alone(team: Team, text: str) -> bool:
    is_known = team.memory.verified(text) or team.memory.notes(text)
    return bool(len(text) > _LONGEST_FOLLOW_UP or is_known or pasted_sql(text, team.database.catalog))

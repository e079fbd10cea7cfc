"""One turn of a conversation: read it after the turns before, answer it, and keep it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from sqlagent.conversation import correcting
from sqlagent.conversation.follow_ups.edits import edited, with_groups_shown
from sqlagent.conversation.follow_ups.reading import Reading, joined, reading_of
from sqlagent.conversation.follow_ups.references import held_to
from sqlagent.core.caches import digest
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.records import Event, Finding, Outcome, Rows, Steps, Usage
from sqlagent.core.words import has_chinese
from sqlagent.expert.clarifying import asking, resolved
from sqlagent.expert.execution import run_sql, with_findings
from sqlagent.expert.history import for_server
from sqlagent.expert.team import Team
from sqlagent.llm.fallbacks import stays_here
from sqlagent.memory.needed_names import names_in_query, names_in_words
from sqlagent.memory.turns import Topic, Turn
from sqlagent.routing.dispatch import handle
from sqlagent.sql.query import Query

_LONGEST_FOLLOW_UP = 500


def converse(team: Team, id: str, text: str, execute: bool, shown: Outcome | None = None) -> Steps:
    """`shown` is the last answer, where the caller still holds it."""
    recent = list(takewhile(team.conversations.may_show, reversed(team.conversations.turns(id))))[::-1]
    thread = _thread(recent)
    shown = shown if shown and thread and shown.sql == thread[-1].sql and shown.ran else None
    doubts: list[Finding] = []

    def rows() -> Rows:
        result = shown.result if shown else team.database.execute(thread[-1].sql or "")
        if thread[-1].digest != _digest(result):
            doubts.append(_doubt("The earlier result has changed since it was shown. Check which rows were taken."))
        return result

    reading = _reply(recent, text) or Reading(Topic(text), follows=False)
    if thread and reading.topic.base == text and len(text) <= _LONGEST_FOLLOW_UP:
        try:
            reading = reading_of(text, thread[-1], team.expert.glossary, rows if execute and _is_local(team) else None)
        except QueryError:
            reading = Reading(joined(thread[-1].topic, text))
    if reading.open and not _is_local(team):
        reading = replace(reading, topic=joined(thread[-1].topic, text), follows=True)
    topic = reading.topic
    if reading.follows:
        yield Event("follow_up", f"Read as: {topic.standalone}")
    if reading.choices:
        outcome = asking(text, "你指的是哪一个？" if has_chinese(text) else "Which one do you mean?", reading.choices)
        topic = replace(topic, from_rows=True)
    elif not reading.follows and not topic.from_rows:
        outcome = yield from handle(team, topic.base, execute)
    elif shown and reading.sql == shown.sql and execute:
        outcome = replace(shown, usage=Usage(), findings=_without_notes(shown))
    elif team.memory.verified(topic.standalone):
        outcome = yield from team.query(topic.standalone, execute)
    elif reading.sql:
        outcome = _as_edit(team, reading.sql, thread[-1], execute)
    elif _is_local(team):
        outcome = yield from _rewritten(team, topic, execute)
    else:
        room, share = team.expert.model.context // 2, team.policy.share
        history = for_server(text, topic.standalone, thread, share, room, shown.result if shown else Rows())
        routed = text if topic.from_rows or reading.open else topic.standalone
        outcome = yield from handle(replace(team, expert=team.expert.after(history)), routed, execute)
        topic = replace(topic, doubt="")
        if reading.open and _is_on_other_tables(team, outcome, thread[-1]):
            topic, reading = Topic(text), replace(reading, follows=False)
            outcome = replace(outcome, question=text)
    if reading.follows and outcome.status == "answered" and outcome.intent == "query":
        if has_chinese(text) and not has_chinese(topic.standalone):
            topic = replace(topic, spoken=f"{thread[-1].standalone if thread else topic.standalone}（{text}）")
        notes = [Finding("follow_up", "info", f"Read as: {topic.standalone}"), *doubts]
        outcome = with_findings(replace(outcome, question=topic.standalone), notes + _doubts(topic) * (not reading.sql))
    outcome = replace(outcome, display=reading.display or outcome.display)
    return keep(team, id, text, topic, outcome, reading.follows)


def run_as_turn(team: Team, id: str, sql: str) -> Steps:
    team.conversations.turns(id)  # a store that cannot be read is reported before any work
    yield Event("review", "Checking and running the query")
    outcome = team.expert.run(sql)
    topic = Topic(
        outcome.reading or sql, doubt="The last query was written by hand. Check that this one keeps its sense."
    )
    return keep(team, id, sql, topic, outcome, follows=True)


def correct_last(team: Team, id: str, correction: str) -> Steps:
    asked = [turn for turn in team.conversations.turns(id) if _is_question(turn)]
    if not asked or not team.conversations.may_show(asked[-1]):
        raise SetupError("There is no answer to correct. Ask a question first.")
    return (yield from correct(team, id, asked[-1], asked[-1].sql, correction))


def correct(team: Team, id: str, turn: Turn, wrong_sql: str | None, correction: str) -> Steps:
    """Answer a turn's question again, as a new turn."""
    if turn.topic.from_rows and not _is_local(team) and team.policy.share != "rows":
        raise SetupError("That question names rows of a result, which may not go to a server. Ask it in full first.")
    outcome = yield from correcting.correct(team, turn.standalone, wrong_sql, correction)
    return keep(team, id, turn.question, turn.topic, outcome, turn.follows)


def question_behind(turns: Mapping[int, Turn], number: int) -> Turn:
    """The turn that holds a turn's question: itself, or for SQL that was edited by hand, an earlier one."""
    while number in turns and turns[number].question == turns[number].sql and turns[number].follows:
        number -= 1
    if number not in turns or not _is_question(turns[number]):
        raise SetupError("That turn does not answer a question about the data. Give a question and SQL.")
    return turns[number]


def keep(team: Team, id: str, text: str, topic: Topic, outcome: Outcome, follows: bool) -> Outcome:
    said = " ".join(
        [text, topic.standalone, outcome.text, outcome.sql or "", *outcome.result.columns, *outcome.choices]
    )
    names = names_in_words(said, team.database.catalog)
    with suppress(QueryError):
        names = (*names_in_query(Query(outcome.sql, team.database)), *names) if outcome.sql else names
    standalone = outcome.question if outcome.status == "needs_input" else topic.standalone
    words = team.conversations.words(outcome)
    turn = Turn(
        text, standalone, outcome.sql, words, outcome.status, outcome.intent, outcome.display,
        datetime.now().astimezone().replace(microsecond=0), outcome.choices, topic, tuple(dict.fromkeys(names)),
        _digest(outcome.result), follows, outcome.confidence,
    )  # fmt: skip
    try:
        team.conversations.add(id, turn)
    except SetupError as error:
        return with_findings(outcome, [Finding("not_saved", "warning", f"A follow-up will not know of this. {error}")])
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


def _reply(recent: list[Turn], text: str) -> Reading | None:
    if not recent or (last := recent[-1]).status != "needs_input":
        return None
    question = resolved(Outcome(last.standalone, last.status, text=last.text, choices=last.choices), text)
    return Reading(Topic(question, from_rows=last.topic.from_rows), follows=False) if question else None


def _is_on_other_tables(team: Team, outcome: Outcome, last: Turn) -> bool:
    if outcome.status != "answered" or outcome.intent != "query" or not outcome.sql:
        return False
    tables = {table for table, _ in names_in_query(Query(outcome.sql, team.database))}
    return tables.isdisjoint(table for table, _ in last.names)


def _is_local(team: Team) -> bool:
    return stays_here(team.expert.model)


def _as_edit(team: Team, sql: str, last: Turn, execute: bool) -> Outcome:
    """An edit is no surer than the query that it starts from."""
    outcome = run_sql(sql, team.database, team.expert.known.metrics, last.standalone, execute)
    if last.confidence == "low" and outcome.status == "answered":
        return with_findings(outcome, [_doubt("This builds on an answer that was in doubt.")])
    return (
        replace(outcome, confidence="medium")
        if (last.confidence, outcome.confidence) == ("medium", "high")
        else outcome
    )


def _rewritten(team: Team, topic: Topic, execute: bool) -> Steps:
    """The embedded model answers the whole question, and code then does again what it did to the last query."""
    private = topic.from_rows and not team.model("router").embedded
    outcome = yield from team.query(topic.base, execute) if private else handle(team, topic.base, execute)
    if outcome.status != "answered" or outcome.intent != "query" or not outcome.sql:
        return outcome
    sql, lost = with_groups_shown(outcome.sql, team.database), list[str]()
    if sql == outcome.sql and not (topic.scope or topic.edits):
        return outcome
    if topic.scope:
        held = held_to(sql, topic.scope, team.database, topic.base)
        sql, lost = held or sql, [] if held else [topic.scope.label]
    for words in topic.edits:
        changed = edited(sql, words, team.database)
        sql, lost = changed or sql, lost if changed else [*lost, words]
    again = run_sql(sql, team.database, team.expert.known.metrics, topic.standalone, execute)
    if outcome.confidence in ("low", "medium") and again.confidence == "high":
        again = replace(again, confidence=outcome.confidence)
    earlier = [finding for finding in outcome.findings if finding not in again.findings]
    missed = [_doubt(f'"{words}" could not be applied to this query.') for words in lost]
    return with_findings(replace(again, usage=outcome.usage), [*earlier, *missed])


def _without_notes(outcome: Outcome) -> tuple[Finding, ...]:
    return tuple(finding for finding in outcome.findings if finding.code != "follow_up")


def _doubts(topic: Topic) -> list[Finding]:
    return [_doubt(topic.doubt)] if topic.doubt else []


def _doubt(message: str) -> Finding:
    return Finding("unsure_follow_up", "warning", message)


def _digest(result: Rows) -> str:
    return digest(len(result.rows), result.rows[:500])

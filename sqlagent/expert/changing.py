"""Change the query behind an answer, as some words ask."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlagent.core.records import Outcome, Rows, Steps
from sqlagent.expert.history import history_of
from sqlagent.expert.team import Team
from sqlagent.memory.needed_names import names_in_words
from sqlagent.memory.turns import Topic, Turn


def after_turns(team: Team, words: str, turns: Sequence[Turn], rows: Rows) -> Team:
    """The team for a request that may go on from the last of the turns, whose result began with `rows`."""
    history = history_of(words, turns, team.policy.share, team.expert.model.context // 2, rows)
    return replace(team, expert=team.expert.after(history))


def changed(team: Team, words: str, answer: Outcome) -> Steps:
    """For a correction or a tile, which has no conversation."""
    question, names = answer.question, names_in_words(answer.sql or "", team.database.catalog)
    turn = Turn(question, question, answer.sql, "", "answered", "query", "", datetime.now())
    turn = replace(turn, topic=Topic(question), names=names, query=answer.query)
    return (yield from after_turns(team, words, [turn], Rows()).expert.answer(words))

"""Conversations by their ids: one turn at a time, with its title and its feedback."""

import shutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from starlette.exceptions import HTTPException

from sqlagent.conversation.turn_taking import question_behind
from sqlagent.core.records import Event
from sqlagent.expert.team import Team
from sqlagent.interfaces.web.past_answers import PastAnswers
from sqlagent.memory.question_match import has_moved
from sqlagent.memory.turns import Saved, Turn
from sqlagent.results.answer import Answer
from sqlagent.results.chat import Chat, correct_turn

_MOST_EMPTY, _MOST_RECENT = 2_000, 32  # a recent one holds its last rows
_UNKNOWN = "There is no such conversation. Start a new one."
_WAIT_SECONDS = 2  # for a turn that was just stopped


class Chats:
    def __init__(self, team: Team, folder: Path) -> None:
        self._team, self._store, self._folder = team, team.conversations, folder / "turns"
        self.past = PastAnswers(team, self._folder)
        self._empty: dict[str, Chat] = {}
        self._recent: dict[str, Chat] = {}
        self._busy: set[str] = set()
        self._changed = threading.Condition()

    def create(self) -> str:
        chat = Chat(self._team)
        with self._changed:
            _hold(self._empty, chat, _MOST_EMPTY)
        return chat.id

    def listed(self, search: str) -> list[Saved]:
        self._team.database.refresh()
        return self._store.listed(search)

    def title(self, id: str, turns: Mapping[int, Turn]) -> str:
        return self._store.title(id, turns[min(turns)]) if turns else ""

    def rename(self, id: str, title: str) -> None:
        if not self.turns(id):
            raise HTTPException(400, "A conversation is saved from its first turn on. Ask something first.")
        self._store.rename(id, title)

    def turns(self, id: str) -> dict[int, Turn]:
        """By number, less those that name something now hidden."""
        saved = self.saved(id)
        self._team.database.refresh()
        return {number: turn for number, turn in enumerate(saved, 1) if self._store.may_show(turn)}

    @contextmanager
    def taking_turn(self, id: str) -> Iterator[tuple[Chat, int]]:
        """The conversation for the caller alone, and the number of its next turn."""
        with self._changed:
            if not self._changed.wait_for(lambda: id not in self._busy, _WAIT_SECONDS):
                raise HTTPException(409, "This conversation is still answering. Wait for it, or stop it.")
            self._busy.add(id)
        try:
            number = self._store.count(id) + 1
            if number == 1 and id not in self._empty:
                raise HTTPException(404, _UNKNOWN)
            chat = self._recent.get(id) or self._empty.get(id) or Chat(self._team, id)
            yield chat, number
            if self._store.count(id):
                with self._changed:
                    self._empty.pop(id, None)
                    _hold(self._recent, chat, _MOST_RECENT)
        finally:
            with self._changed:
                self._busy.remove(id)
                self._changed.notify_all()

    def delete(self, id: str) -> None:
        with self.taking_turn(id) as (chat, _):
            chat.delete()
            with self._changed:
                self._empty.pop(id, None)
                self._recent.pop(id, None)
            for shown in self._folder.parent.parent.glob(f"*/turns/{id}"):
                shutil.rmtree(shown, ignore_errors=True)

    def asked(self, id: str, number: int) -> tuple[Turn, str | None]:
        """The turn that holds the question behind a turn, and the latter's SQL."""
        turns = self.turns(id)
        sql = turn_in(turns, number).sql
        return question_behind(turns, number), sql

    def correct(self, chat: Chat, number: int, correction: str) -> Iterator[Event | Answer]:
        turn, sql = self.asked(chat.id, number)
        return correct_turn(chat, turn, sql, correction)

    def pair_of(self, id: str, number: int) -> tuple[str, str]:
        """The question and the SQL to remember of a turn."""
        turn, sql = self.asked(id, number)
        if not sql:
            raise HTTPException(400, "That answer has no SQL to confirm. Correct it instead.")
        if has_moved(turn.standalone, sql, turn.when.date(), date.today()):
            raise HTTPException(400, "That question means other days today. Ask it again, and confirm the new answer.")
        return turn.standalone, sql

    def remembered(self, turn: Turn) -> int | None:
        """The id of the pair that confirms a turn."""
        if not turn.sql:
            return None
        if turn.question != turn.sql:
            pair = self._team.memory.pair_with(turn.sql, turn.standalone)
            return pair.id if pair else None
        # SQL that was typed or set by hand may answer any question. An older pair is another's, and not for it to undo.
        pair = self._team.memory.pair_with(turn.sql, None)
        return pair.id if pair and pair.when >= turn.when else None

    def unconfirm(self, id: str, number: int) -> None:
        turn = turn_in(self.turns(id), number)
        pair_id = self.remembered(turn)
        if pair_id:
            self._team.memory.unconfirm(pair_id)

    def saved_turn(self, id: str, number: int) -> Turn | None:
        return self._store.turn(id, number)

    def saved(self, id: str) -> list[Turn]:
        """Hidden ones included."""
        known = id in self._empty
        if not (turns := self._store.turns(id)) and not known:
            raise HTTPException(404, _UNKNOWN)
        return turns


def _hold(held: dict[str, Chat], chat: Chat, most: int) -> None:
    held.pop(chat.id, None)
    held[chat.id] = chat
    if len(held) > most:
        del held[next(iter(held))]


def turn_in(turns: Mapping[int, Turn], number: int) -> Turn:
    if number not in turns:
        raise HTTPException(404, "This conversation has no such turn.")
    return turns[number]

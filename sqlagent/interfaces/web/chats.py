"""Conversations by their ids: one turn at a time, and shown again with no model."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from sqlagent.conversation.turn_taking import question_behind
from sqlagent.core.caches import digest, read_cache, write_cache
from sqlagent.core.records import Event, Finding, Outcome, Rows
from sqlagent.expert.team import Team
from sqlagent.language.messages import say
from sqlagent.memory.turns import Turn
from sqlagent.results.answer import Answer
from sqlagent.results.chat import Chat, correct_turn

_FORMAT = 1
_MOST_EMPTY, _MOST_RECENT = 2_000, 32  # a recent one holds its last rows
_WAIT_SECONDS = 2  # for a turn that was just stopped


class Chats:
    def __init__(self, team: Team, folder: Path) -> None:
        self._team, self._store, self._folder = team, team.conversations, folder / "turns"
        self._empty: dict[str, Chat] = {}
        self._recent: dict[str, Chat] = {}
        self._busy: set[str] = set()
        self._changed = threading.Condition()

    def create(self) -> str:
        chat = Chat(self._team)
        with self._changed:
            _hold(self._empty, chat, _MOST_EMPTY)
        return chat.id

    def turns(self, id: str) -> dict[int, Turn]:
        """By number, less those that name something now hidden."""
        saved = self._saved(id)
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
            number = len(self._saved(id)) + 1
            chat = self._recent.get(id) or self._empty.get(id) or Chat(self._team, id)
            yield chat, number
            if self._store.turns(id):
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
        if number not in turns:
            raise HTTPException(404, "This conversation has no such turn.")
        return question_behind(turns, number), turns[number].sql

    def correct(self, chat: Chat, number: int, correction: str) -> Iterator[Event | Answer]:
        turn, sql = self.asked(chat.id, number)
        return correct_turn(chat, turn, sql, correction)

    def note(self, id: str, number: int, answer: dict[str, Any]) -> None:
        """Keep what running a turn's SQL again would not bring back. No row of the data is among it."""
        kept = {name: answer[name] for name in ("findings", "reading", "artifact")}
        listing = [answer["columns"], answer["rows"]] if answer["intent"] == "schema_question" else [[], []]
        kept |= {"digest": _digest(answer), "listing": [[], []] if answer["sql"] else listing}
        write_cache(self._path(id, number), _FORMAT, id, kept)

    def again(self, id: str, number: int, turn: Turn) -> tuple[Answer, dict[str, str] | None]:
        """A turn's answer on today's data, and its dashboard or report. It is never surer than it was."""
        kept = read_cache(self._path(id, number), _FORMAT, id) or {}
        findings = tuple(Finding(**each) for each in kept.get("findings", ()))
        if turn.status == "answered" and turn.sql and turn.intent in ("query", "fix", "schema_question"):
            now = self._team.expert.run(turn.sql, "" if turn.question == turn.sql else turn.standalone)
            if kept.get("digest") != _digest(Answer(now, []).to_dict()):
                doubts = (each for each in findings if each.severity != "info")
                findings = tuple(dict.fromkeys([*now.findings, *doubts, *([_changed(turn)] if kept else [])]))
            sure = turn.confidence if now.status == "answered" and now.confidence != "low" else "low"
            outcome = replace(now, findings=findings, confidence=sure)
        else:
            rows = Rows(*kept.get("listing", ()))
            outcome = Outcome(
                turn.standalone, turn.status, turn.sql, rows, "", findings, turn.confidence, text=turn.text
            )
        same = {"intent": turn.intent, "display": turn.display, "choices": turn.choices}
        answer = Answer(replace(outcome, reading=kept.get("reading") or outcome.reading, **same), [])  # type: ignore[arg-type]
        return answer, kept.get("artifact")

    def _saved(self, id: str) -> list[Turn]:
        known = id in self._empty
        if not (turns := self._store.turns(id)) and not known:
            raise HTTPException(404, "There is no such conversation. Start a new one.")
        return turns

    def _path(self, id: str, number: int) -> Path:
        return self._folder / id / f"{number}.json"


def _hold(held: dict[str, Chat], chat: Chat, most: int) -> None:
    held.pop(chat.id, None)
    held[chat.id] = chat
    if len(held) > most:
        del held[next(iter(held))]


def _digest(answer: dict[str, Any]) -> str:
    return digest(answer["status"], answer["rows"])


def _changed(turn: Turn) -> Finding:
    return Finding("data_changed", "info", say(turn.question, "data_changed"))

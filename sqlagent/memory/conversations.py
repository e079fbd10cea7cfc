"""One database's conversations, in a SQLite file that processes share."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlagent.core.errors import SetupError
from sqlagent.core.records import Option, Outcome
from sqlagent.db.database import Database
from sqlagent.memory.needed_names import missing
from sqlagent.memory.state_file import CHECK_FOLDER, StateFile, is_out_of_reach, state_path
from sqlagent.memory.turns import Saved, Topic, Turn

_VERSION = 3
_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS turns (
        id INTEGER PRIMARY KEY AUTOINCREMENT, conversation TEXT NOT NULL, turn TEXT NOT NULL)""",
    "CREATE INDEX IF NOT EXISTS turns_conversation ON turns (conversation)",
    "CREATE TABLE IF NOT EXISTS titles (conversation TEXT PRIMARY KEY, title TEXT NOT NULL)",
)
_FIRST_WITH_TITLES = 3
_ADD_TURN = "INSERT INTO turns VALUES (NULL, ?, ?)"
_SET_TITLE = "INSERT OR REPLACE INTO titles VALUES (?, ?)"
_LONGEST_TITLE = 80


class Conversations:
    """Those about data that does not last, such as a DataFrame, are held in memory."""

    def __init__(self, database: Database, words: Callable[[Outcome], str], identity: str = "") -> None:
        """`words` gives an answer's text. `identity` is a user's, or one that the database had before."""
        self._database, self.words = database, words
        self._path = state_path("conversations", identity or database.identity) if database.lasting else None
        self._file = StateFile(self._path)

    def turns(self, id: str) -> list[Turn]:
        """Oldest first, hidden ones included."""
        return [turn for _, turn in self._read("WHERE conversation = ? ORDER BY id", id)]

    def turn(self, id: str, number: int) -> Turn | None:
        """The first has the number 1."""
        found = self._read("WHERE conversation = ? ORDER BY id LIMIT 1 OFFSET ?", id, number - 1)
        return found[0][1] if found else None

    def count(self, id: str) -> int:
        if not self._file.exists():
            return 0
        with self._transaction(writing=False) as db:
            if not self._version(db):
                return 0
            return int(db.execute("SELECT COUNT(*) FROM turns WHERE conversation = ?", (id,)).fetchone()[0])

    def may_show(self, turn: Turn) -> bool:
        return not missing(turn.names, self._database.catalog)

    def listed(self, search: str = "") -> list[Saved]:
        """Those that hold every word of `search`. The one that was last used comes first."""
        shown: dict[str, list[Turn]] = {}
        for id, turn in self._read("ORDER BY id"):
            if self.may_show(turn):
                earlier = shown.pop(id, [])  # so that it moves to the end
                shown[id] = [*earlier, turn]
        titles = self._titles()
        saved = [Saved(id, titles.get(id) or _first_title(turns[0]), turns[-1].when) for id, turns in shown.items()]
        return [each for each in reversed(saved) if _holds(search, each.title, shown[each.id])]

    def title(self, id: str, first: Turn) -> str:
        """`first` is the first of its turns that may be shown."""
        return self._titles().get(id) or _first_title(first)

    def rename(self, id: str, title: str) -> None:
        with self._writing() as db:
            db.execute(_SET_TITLE, (id, " ".join(title.split())))

    def add(self, id: str, turn: Turn) -> None:
        with self._writing() as db:
            db.execute(_ADD_TURN, (id, _as_json(turn)))

    def copy_from(self, identity: str) -> int:
        """Add the conversations that are kept under another identity, and not yet here."""
        own = {id for id, _ in self._read("")}
        theirs = Conversations(self._database, self.words, identity)
        added = [(id, _as_json(turn)) for id, turn in theirs._read("ORDER BY id") if id not in own]
        titles = [(id, title) for id, title in theirs._titles().items() if id not in own]
        if added:
            with self._writing() as db:
                db.executemany(_ADD_TURN, added)
                db.executemany(_SET_TITLE, titles)
        return len({id for id, _ in added})

    def delete(self, id: str) -> None:
        if self.turns(id):
            with self._writing() as db:
                db.execute("DELETE FROM turns WHERE conversation = ?", (id,))
                db.execute("DELETE FROM titles WHERE conversation = ?", (id,))

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._transaction(writing=True) as db:
            if self._version(db) < _VERSION:
                for step in _SCHEMA:
                    db.execute(step)
                db.execute(f"PRAGMA user_version = {_VERSION}")  # turns of earlier formats stay as they are
            yield db

    def _titles(self) -> dict[str, str]:
        """Those that a user gave, by conversation."""
        if not self._file.exists():
            return {}
        with self._transaction(writing=False) as db:
            if self._version(db) < _FIRST_WITH_TITLES:
                return {}
            return dict(db.execute("SELECT conversation, title FROM titles"))

    def _read(self, clause: str, *values: str | int) -> list[tuple[str, Turn]]:
        if not self._file.exists():
            return []
        with self._transaction(writing=False) as db:
            rows = db.execute(f"SELECT conversation, turn FROM turns {clause}", values) if self._version(db) else ()
            return [(id, _turn(text)) for id, text in rows]

    @contextmanager
    def _transaction(self, writing: bool) -> Iterator[sqlite3.Connection]:
        try:
            with self._file.transaction(writing) as db:
                yield db
        except (OSError, sqlite3.Error, ValueError, TypeError, KeyError) as error:
            cure = CHECK_FOLDER if is_out_of_reach(error) else "Restore the file, or move it away to start again."
            raise SetupError(f"The conversations in {self._path} cannot be used: {error}. {cure}") from None

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > _VERSION:
            raise SetupError(
                f"The conversations in {self._path} have format {version}, and this sqlagent reads up to "
                f"{_VERSION}. Upgrade sqlagent, or set SQLAGENT_HOME to another folder."
            )
        return version


def _first_title(turn: Turn) -> str:
    is_made_by_hand = turn.refines is not None
    words = turn.topic.base if is_made_by_hand else turn.question
    return " ".join(words.split())[:_LONGEST_TITLE]


def _holds(search: str, title: str, turns: Sequence[Turn]) -> bool:
    said = [text for turn in turns for text in (turn.question, turn.correction, turn.topic.base, turn.text)]
    whole = " ".join([title, *said]).casefold()
    return all(word in whole for word in search.casefold().split())


def _as_json(turn: Turn) -> str:
    return json.dumps(asdict(turn) | {"when": turn.when.isoformat()})


def _turn(text: str) -> Turn:
    saved = json.loads(text)
    if "digest" in saved:
        saved = _from_format_1(saved)
    topic = Topic(**saved["topic"] | {"edits": tuple(saved["topic"]["edits"])})
    saved |= {"when": datetime.fromisoformat(saved["when"]), "choices": tuple(saved["choices"])}
    saved["options"] = tuple(Option(**each) for each in saved.get("options", ()))
    return Turn(**saved | {"topic": topic, "names": tuple(map(tuple, saved["names"]))})


def _from_format_1(saved: dict[str, Any]) -> dict[str, Any]:
    """Its topic held a rewritten question in parts, which `standalone` has whole."""
    topic = {"base": saved["standalone"], "edits": [], "from_rows": saved["topic"]["from_rows"]}
    return {name: value for name, value in saved.items() if name != "digest"} | {"topic": topic}

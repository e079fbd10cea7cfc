"""One database's conversations, in a SQLite file that processes share."""

import json
import sqlite3
from collections.abc import Callable, Iterator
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

_VERSION = 2
_SCHEMA = (
    "CREATE TABLE turns (id INTEGER PRIMARY KEY AUTOINCREMENT, conversation TEXT NOT NULL, turn TEXT NOT NULL)",
    "CREATE INDEX turns_conversation ON turns (conversation)",
)
_LONGEST_TITLE = 80


class Conversations:
    """Those about data that does not last, such as a DataFrame, are held in memory."""

    def __init__(self, database: Database, words: Callable[[Outcome], str], identity: str = "") -> None:
        """`words` gives an answer's text. `identity` is one that the database had before."""
        self._database, self.words = database, words
        self._path = state_path("conversations", identity or database.identity) if database.lasting else None
        self._file = StateFile(self._path)

    def turns(self, id: str) -> list[Turn]:
        """Oldest first, hidden ones included."""
        return [turn for _, turn in self._read("WHERE conversation = ? ORDER BY id", id)]

    def may_show(self, turn: Turn) -> bool:
        return not missing(turn.names, self._database.catalog)

    def listed(self) -> list[Saved]:
        """The one that was last used comes first."""
        found: dict[str, Saved] = {}
        for id, turn in self._read("ORDER BY id"):
            if self.may_show(turn):
                title = found.pop(id).title if id in found else " ".join(turn.question.split())[:_LONGEST_TITLE]
                found[id] = Saved(id, title, turn.when)
        return list(reversed(found.values()))

    def add(self, id: str, turn: Turn) -> None:
        self._write([(id, turn)])

    def copy_from(self, identity: str) -> int:
        """Add the conversations that are kept under another identity, and not yet here."""
        own = {id for id, _ in self._read("")}
        theirs = Conversations(self._database, self.words, identity)._read("ORDER BY id")  # noqa: SLF001
        added = [(id, turn) for id, turn in theirs if id not in own]
        if added:
            self._write(added)
        return len({id for id, _ in added})

    def delete(self, id: str) -> None:
        if self.turns(id):
            with self._transaction(writing=True) as db:
                db.execute("DELETE FROM turns WHERE conversation = ?", (id,))

    def _write(self, turns: list[tuple[str, Turn]]) -> None:
        rows = [(id, json.dumps(asdict(turn) | {"when": turn.when.isoformat()})) for id, turn in turns]
        with self._transaction(writing=True) as db:
            for step in () if self._version(db) else _SCHEMA:
                db.execute(step)
            db.execute(f"PRAGMA user_version = {_VERSION}")  # turns of format 1 stay as they are
            db.executemany("INSERT INTO turns VALUES (NULL, ?, ?)", rows)

    def _read(self, clause: str, *values: str) -> list[tuple[str, Turn]]:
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

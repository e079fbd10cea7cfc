"""One database's memories, in a SQLite file that processes share."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from sqlagent.core.errors import SetupError
from sqlagent.memory.state_file import CHECK_FOLDER, StateFile, is_out_of_reach

Kind = Literal["pair", "lesson", "instruction", "note"]

# Step n takes a store from version n to n + 1. Add steps; never change one that was released.
_MIGRATIONS = (
    """CREATE TABLE memories (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, subject TEXT NOT NULL, text TEXT NOT NULL,
        sql TEXT NOT NULL, names TEXT NOT NULL, importance INTEGER NOT NULL, created TEXT NOT NULL)""",
)


@dataclass(frozen=True)
class Entry:
    kind: Kind
    subject: str  # a lesson's term, or the question of a pair or note
    text: str
    sql: str = ""
    names: tuple[tuple[str, str], ...] = ()  # each (table, column) that it needs; either may be empty
    importance: int = 1  # 2 where it came from a correction
    when: datetime = field(default_factory=lambda: datetime.now().astimezone().replace(microsecond=0))
    id: int = 0
    is_approved: bool = False  # for everyone. It is not stored: the store that holds it tells


class Store:
    """Without a path, it lasts as long as this object."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._file = StateFile(self._path)
        self._mark: tuple[int, ...] = ()
        self._entries: tuple[Entry, ...] = ()

    def entries(self) -> tuple[Entry, ...]:
        """Newest first. The same object while nothing changed."""
        if not self._file.exists():
            return ()
        with self._transaction(writing=False) as db:
            if not self._version(db):
                return ()
            # Rows never change and ids are never reused, so this tells every state from every other.
            mark = db.execute("SELECT COUNT(*), MAX(id) FROM memories").fetchone()
            mark += (self._path.stat().st_mtime_ns,) if self._path else ()
            if mark != self._mark:
                self._entries, self._mark = _read(db), mark
            return self._entries

    def change(self, added: Sequence[Entry], drops: Callable[[Entry], bool]) -> tuple[list[Entry], list[Entry]]:
        """Drop and add in one step. Gives what was added, with its ids, and what was dropped."""
        with self._transaction(writing=True) as db:
            dropped = [entry for entry in _read(db) if drops(entry)]
            db.executemany("DELETE FROM memories WHERE id = ?", [(entry.id,) for entry in dropped])
            return [replace(entry, id=_insert(db, entry)) for entry in added], dropped

    @contextmanager
    def _transaction(self, writing: bool) -> Iterator[sqlite3.Connection]:
        try:
            with self._file.transaction(writing) as db:
                version = self._version(db)
                if version < len(_MIGRATIONS) and (writing or version):
                    for step in _MIGRATIONS[version:]:
                        db.execute(step)
                    db.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")
                yield db
        except (OSError, sqlite3.Error, ValueError, TypeError) as error:
            if is_out_of_reach(error):
                raise SetupError(f"The memory in {self._path} cannot be used: {error}. {CHECK_FOLDER}") from None
            cure = "Restore it from a backup, or move it away to start again."
            raise SetupError(f"The memory in {self._path} is damaged: {error}. {cure}") from None

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(_MIGRATIONS):
            raise SetupError(
                f"The memory in {self._path} has format {version}, and this sqlagent reads up to "
                f"{len(_MIGRATIONS)}. Upgrade sqlagent, or set SQLAGENT_HOME to another folder."
            )
        if version < 1 and db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise ValueError("it has no format version")
        return version


def _read(db: sqlite3.Connection) -> tuple[Entry, ...]:
    """By date, since an entry that was carried over has a newer id than its age."""
    rows = db.execute("SELECT kind, subject, text, sql, names, importance, created, id FROM memories ORDER BY id DESC")
    entries = (
        Entry(kind, subject, text, sql, tuple(map(tuple, json.loads(names))), weight, datetime.fromisoformat(when), id_)
        for kind, subject, text, sql, names, weight, when, id_ in rows
    )
    return tuple(sorted(entries, key=lambda entry: entry.when.timestamp(), reverse=True))


def _insert(db: sqlite3.Connection, entry: Entry) -> int:
    texts = (entry.kind, entry.subject, entry.text, entry.sql, json.dumps(entry.names))
    row = (*texts, entry.importance, entry.when.isoformat())
    return db.execute("INSERT INTO memories VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0

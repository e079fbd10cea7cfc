"""Who asked what, and how it went, in a SQLite file that processes share.

No row of a result is in it, and no text of an answer, a finding or an error, since these may quote one.
"""

import json
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from sqlagent.core.errors import SetupError
from sqlagent.core.given_text import as_unicode
from sqlagent.memory.state_file import CHECK_FOLDER, StateFile, is_out_of_reach

Concern = Literal["", "failed", "doubted", "corrected"]

_VERSION = 1
_SCHEMA = (
    """CREATE TABLE requests (
        id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, user TEXT NOT NULL, way TEXT NOT NULL,
        on_upload INTEGER NOT NULL, question TEXT NOT NULL, given TEXT NOT NULL, sql TEXT NOT NULL,
        status TEXT NOT NULL, confidence TEXT NOT NULL, codes TEXT NOT NULL, unmatched TEXT NOT NULL,
        calls INTEGER NOT NULL, prompt_tokens INTEGER NOT NULL, completion_tokens INTEGER NOT NULL,
        seconds REAL NOT NULL, concern TEXT NOT NULL, correction TEXT NOT NULL, corrected_sql TEXT NOT NULL)""",
    "CREATE INDEX requests_at ON requests (at)",
    "CREATE INDEX requests_user ON requests (user)",
    "CREATE TABLE passed_over (user TEXT NOT NULL, memory INTEGER NOT NULL, PRIMARY KEY (user, memory))",
)
_DAYS, _DAYS_VARIABLE = 90, "SQLAGENT_LOG_DAYS"
_WAIT_SECONDS = 2  # an answer waits no longer for another process's lock
_SWEEP_SECONDS = 3_600
_LONGEST_TEXT = 100_000
_output = logging.getLogger(__name__)


@dataclass(frozen=True)
class Row:
    at: float  # in seconds since 1970
    user: str  # empty for a program that named none
    way: str
    on_upload: bool
    question: str
    given: str  # what was not a question: SQL, a typed query, a correction or a file's name
    sql: str
    status: str
    confidence: str
    codes: Sequence[str]  # of its findings, or the class of its error
    unmatched: Sequence[str]
    calls: int
    prompt_tokens: int
    completion_tokens: int
    seconds: float
    concern: Concern  # why an admin should look at it, until one has
    correction: str = ""  # what its asker later said of it
    corrected_sql: str = ""
    id: int = 0


_COLUMNS = [each.name for each in fields(Row) if each.name != "id"]
_ADD = f"INSERT INTO requests ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"


@dataclass
class _Batch:
    rows: list[Row] = field(default_factory=list)
    is_written: bool = False


class Log:
    """Without a path, it lasts as long as this object. Each use first erases what is older than `days`."""

    def __init__(self, path: Path | None) -> None:
        self.days = _retention()
        self.lost = 0  # how many rows this object could not write
        self._path, self._file = path, StateFile(path, _WAIT_SECONDS)
        self._batch = _Batch()
        self._joining, self._writing = threading.Lock(), threading.Lock()
        self._closed = threading.Event()
        self._sweep()
        threading.Thread(target=self._sweep_while_idle, name="sqlagent-log", daemon=True).start()

    def add(self, row: Row) -> bool:
        """Whether it was written. The rows that arrive during one write share the next."""
        with self._joining:
            batch = self._batch
            batch.rows.append(row)
        with self._writing:
            if batch is self._batch:
                with self._joining:
                    self._batch = _Batch()
                self._write(batch)
        return batch.is_written

    def mark_corrected(self, user: str, question: str, sql: str, correction: str, corrected_sql: str) -> None:
        """Of the user's requests with this question and SQL, the last."""
        last = "SELECT MAX(id) FROM requests WHERE user = ? AND question = ? AND sql = ?"
        change = f"UPDATE requests SET concern = 'corrected', correction = ?, corrected_sql = ? WHERE id = ({last})"
        try:
            with self._transaction() as db:
                db.execute(change, [*map(_stored, (correction, corrected_sql, user, question, sql))])
        except SetupError as error:
            _output.warning("%s", error)

    def rows(self, limit: int, before: int | None = None, user: str | None = None, to_check: bool = False) -> list[Row]:
        """Newest first. `before` is an id."""
        tests = ["(:before IS NULL OR id < :before)", "(:user IS NULL OR user = :user)"]
        if to_check:
            tests.append("concern <> ''")
        query = (
            f"SELECT {', '.join(_COLUMNS)}, id FROM requests WHERE {' AND '.join(tests)} ORDER BY id DESC LIMIT :limit"
        )
        with self._transaction() as db:
            return [_row(values) for values in db.execute(query, {"before": before, "user": user, "limit": limit})]

    def unmatched(self, limit: int) -> list[tuple[str, int, int, str]]:
        """The commonest words first, each with how many requests and users had it, and the last such question."""
        query = """SELECT word.value, COUNT(*), COUNT(DISTINCT user), question, MAX(requests.id) AS last
            FROM requests, json_each(unmatched) AS word GROUP BY word.value ORDER BY 2 DESC, last DESC LIMIT ?"""
        with self._transaction() as db:
            return [found[:4] for found in db.execute(query, (limit,))]

    def dismiss(self, id: int) -> None:
        """It stays in the log, and is no longer to be checked."""
        with self._transaction() as db:
            db.execute("UPDATE requests SET concern = '' WHERE id = ?", (id,))

    def pass_over(self, user: str, memory_id: int) -> None:
        with self._transaction() as db:
            db.execute("INSERT OR IGNORE INTO passed_over VALUES (?, ?)", (user, memory_id))

    def passed_over(self) -> set[tuple[str, int]]:
        """The memories that an admin has left to their users, by user and id."""
        with self._transaction() as db:
            return set(db.execute("SELECT user, memory FROM passed_over"))

    def close(self) -> None:
        self._closed.set()

    def _write(self, batch: _Batch) -> None:
        try:
            with self._transaction() as db:
                db.executemany(_ADD, [[_stored(getattr(row, name)) for name in _COLUMNS] for row in batch.rows])
            batch.is_written = True
        except SetupError as error:
            self.lost += len(batch.rows)
            _output.warning("%s", error)

    def _sweep_while_idle(self) -> None:
        while not self._closed.wait(_SWEEP_SECONDS):
            self._sweep()

    def _sweep(self) -> None:
        if not self._file.exists():
            return
        try:
            with self._transaction():
                pass
        except SetupError as error:
            _output.warning("%s", error)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._file.transaction(writing=True) as db:
                self._check_format(db)
                db.execute("DELETE FROM requests WHERE at < ?", (time.time() - self.days * 86_400,))
                yield db
        except (OSError, sqlite3.Error, ValueError) as error:
            cure = CHECK_FOLDER if is_out_of_reach(error) else "Restore the file, or move it away to start again."
            raise SetupError(f"The log in {self._path} cannot be used: {error}. {cure}") from None

    def _check_format(self, db: sqlite3.Connection) -> None:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > _VERSION:
            raise SetupError(
                f"The log in {self._path} has format {version}, and this sqlagent reads up to {_VERSION}. "
                "Upgrade sqlagent, or move the file away."
            )
        if not version:
            for step in _SCHEMA:
                db.execute(step)
            db.execute(f"PRAGMA user_version = {_VERSION}")


def _retention() -> int:
    written = os.environ.get(_DAYS_VARIABLE, "").strip() or str(_DAYS)
    if not written.isdecimal() or not 1 <= int(written[:6]) <= 36_500:
        raise SetupError(f"{_DAYS_VARIABLE} must be a whole number of days from 1 to 36500, such as {_DAYS}.")
    return int(written)


def _stored(value: object) -> object:
    if isinstance(value, str):
        return as_unicode(value[:_LONGEST_TEXT])
    return json.dumps(value) if isinstance(value, list | tuple) else value


def _row(values: Sequence[Any]) -> Row:
    saved = dict(zip([*_COLUMNS, "id"], values, strict=True))
    saved["on_upload"] = bool(saved["on_upload"])
    saved["codes"], saved["unmatched"] = json.loads(saved["codes"]), json.loads(saved["unmatched"])
    return Row(**saved)

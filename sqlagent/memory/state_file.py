"""A SQLite file of ours that processes share, or without a path a database in memory."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlagent.core.settings import home
from sqlagent.db.engines.sqlite_files import sqlite_uri

CHECK_FOLDER = "Check that its folder has room and may be written, or set SQLAGENT_HOME to another."
_creating = threading.Lock()


class StateFile:
    def __init__(self, path: Path | None, wait_seconds: float = 30) -> None:
        self._path, self._wait_seconds = path, wait_seconds
        self._held: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def exists(self) -> bool:
        return os.path.exists(self._path) if self._path else bool(self._held)  # noqa: PTH110 (never raises)

    @contextmanager
    def transaction(self, writing: bool) -> Iterator[sqlite3.Connection]:
        with self._lock, self._connection(writing) as db, db:
            db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield db

    @contextmanager
    def _connection(self, writing: bool) -> Iterator[sqlite3.Connection]:
        if self._path is None:
            if self._held is None:
                self._held = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
                weakref.finalize(self, self._held.close)
            yield self._held
            return
        if writing:
            _create(self._path)
        address = f"{sqlite_uri(self._path.absolute())}?mode=rw"
        with closing(sqlite3.connect(address, self._wait_seconds, isolation_level=None, uri=True)) as db:
            db.execute("PRAGMA secure_delete = ON")  # what is forgotten does not stay in the file
            yield db


def state_path(store: str, identity: str) -> Path:
    return home() / store / f"{identity}.sqlite"


def is_out_of_reach(error: Exception) -> bool:
    """Whether the fault is the disk's or the folder's, and the file itself may be sound."""
    code = getattr(error, "sqlite_errorname", "")
    return isinstance(error, OSError) or any(kind in code for kind in ("BUSY", "FULL", "READONLY", "CANTOPEN", "IOERR"))


def _create(path: Path) -> None:
    # Closing a file drops the locks that this process has on it, so no other thread may get to it meanwhile.
    with _creating:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))

"""Open a SQLite file, also on a network share or in a folder that may not be written to.

To read a file in WAL mode, SQLite needs a `-wal` and a `-shm` file beside it. Where they are absent and cannot be
made, it reads the file only as `immutable`: without locks, and blind to any change. So we watch for changes ourselves.
"""

import os
import sqlite3
from pathlib import Path
from urllib.parse import quote

_CANNOT_MAKE_LOG = ("SQLITE_READONLY_DIRECTORY", "SQLITE_CANTOPEN")  # the second on a read-only disk


class UnsteadyFileError(sqlite3.OperationalError):
    """Reading the file without locks would give old or mixed rows."""

    def __init__(self, message: str, cure: str) -> None:
        super().__init__(message)
        self.cure = cure


class UnlockedConnection(sqlite3.Connection):
    def __init__(self, path: Path) -> None:
        self._path, self._opened_as = path, _stamp(path)
        super().__init__(f"{sqlite_uri(path)}?mode=ro&immutable=1", uri=True, check_same_thread=False)

    @property
    def was_rewritten(self) -> bool:
        return _stamp(self._path) != self._opened_as

    @property
    def is_outdated(self) -> bool:
        # In this order, since a writer moves its log into the file and then removes it.
        return bool(_unmerged_log(self._path)) or self.was_rewritten


def sqlite_uri(path: Path) -> str:
    """Slashes are escaped too. `Path.as_uri` makes a host of a share's server, and SQLite refuses any host."""
    return f"file:{quote(os.fsencode(path), safe='')}"


def open_for_reading(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{sqlite_uri(path)}?mode=ro", uri=True, check_same_thread=False)
    try:
        connection.execute("PRAGMA schema_version").close()  # the first read is what opens the log
    except sqlite3.Error as error:
        connection.close()
        if error.sqlite_errorname not in _CANNOT_MAKE_LOG:
            raise
        return _open_unlocked(path)
    return connection


def _open_unlocked(path: Path) -> UnlockedConnection:
    if log := _unmerged_log(path):
        raise UnsteadyFileError(
            f"its latest changes are in {log.name}, which SQLite cannot open in this folder",
            "Copy both files to a folder that you may write to, and name that copy.",
        )
    return UnlockedConnection(path)


def _unmerged_log(path: Path) -> Path | None:
    logs = (Path(f"{path}{suffix}") for suffix in ("-wal", "-journal"))
    return next((log for log in logs if _stamp(log)[0]), None)


def _stamp(path: Path) -> tuple[int, ...]:
    """The size comes first, and is 0 for a file that is not there."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return (0,)
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns

"""What is particular to SQLite: opening a file, staying read-only, and stopping a query."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine

from sqlagent.core.errors import QueryError, SetupError


def open_file(path: Path) -> Engine:
    if not path.exists():
        raise SetupError(f"There is no database file at {path}. Check the path.")
    if not path.is_file():
        raise SetupError(f"{path} is not a file. Name a SQLite database file.")
    location = path.resolve()

    def connect() -> sqlite3.Connection:
        return sqlite3.connect(f"{location.as_uri()}?mode=ro", uri=True, check_same_thread=False)

    return create_engine(URL.create("sqlite", database=str(location)), creator=connect, max_overflow=-1)


@contextmanager
def reading(connection: Connection, timeout: float) -> Iterator[None]:
    """Lock the connection against writes and limit its time. It may be the user's own, so put all back."""
    raw = connection.connection.driver_connection
    assert isinstance(raw, sqlite3.Connection)
    deadline = time.monotonic() + timeout
    was_read_only, text_factory = raw.execute("PRAGMA query_only").fetchone()[0], raw.text_factory
    raw.execute("PRAGMA query_only = 1")
    raw.text_factory = lambda data: data.decode("utf-8", "replace")
    raw.set_authorizer(_authorize)
    raw.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    try:
        yield
    except Exception as error:
        cause = getattr(error, "orig", error)
        if getattr(cause, "sqlite_errorname", "") != "SQLITE_INTERRUPT":
            raise
        if time.monotonic() <= deadline:  # sqlite3 swallows a Ctrl-C that arrives in the handler
            raise KeyboardInterrupt from None
        message = f"The query was stopped after {timeout:g} seconds. Narrow it, or raise the timeout."
        raise QueryError(message, "timeout") from None
    finally:
        if not connection.invalidated:
            raw.set_progress_handler(None, 0)
            raw.set_authorizer(None)
            raw.text_factory = text_factory
            raw.execute(f"PRAGMA query_only = {was_read_only}")


def schema_version(connection: Connection) -> int:
    return int(connection.exec_driver_sql("PRAGMA schema_version").scalar_one())


def file_stamp(engine: Engine) -> tuple[int, ...]:
    """Changes when the data does. The first number changes when the file is replaced."""
    stamp: list[int] = []
    for suffix in ("", "-wal"):
        try:
            status = Path(f"{engine.url.database}{suffix}").stat()
        except OSError:
            continue
        stamp += [status.st_ino, status.st_mtime_ns, status.st_size] if status.st_size else []
    return tuple(stamp)


def _authorize(action: int, name: str | None, value: str | None, *_: str | None) -> int:
    # A read-only connection can still create files, by ATTACH or VACUUM INTO.
    sets = action == sqlite3.SQLITE_PRAGMA and value is not None and not str(name).endswith(("info", "list"))
    denied = action == sqlite3.SQLITE_ATTACH or sets
    return sqlite3.SQLITE_DENY if denied else sqlite3.SQLITE_OK

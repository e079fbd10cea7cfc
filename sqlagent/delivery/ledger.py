"""Each schedule's last run, in a SQLite file that processes share."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from sqlagent.core.caches import digest
from sqlagent.core.errors import SetupError
from sqlagent.delivery.schedule import Schedule
from sqlagent.memory.state_file import CHECK_FOLDER, StateFile, is_out_of_reach

# The first three are of a run under way, or of one whose process was stopped.
State = Literal["preparing", "preparing again", "sending", "sent", "not met", "still met", "failed"]

VERSION = 1
_TABLES = (
    """CREATE TABLE timings (
        name TEXT NOT NULL, timing TEXT NOT NULL, first_seen TEXT NOT NULL, PRIMARY KEY (name, timing))""",
    """CREATE TABLE runs (
        name TEXT PRIMARY KEY, due TEXT NOT NULL, state TEXT NOT NULL, detail TEXT NOT NULL, alerted TEXT NOT NULL,
        reported TEXT NOT NULL, reported_at TEXT)""",
)


@dataclass(frozen=True)
class Run:
    due: datetime
    state: State
    detail: str = ""
    alerted: frozenset[str] = frozenset()  # a digest for each address that was told since the condition came to hold
    reported: str = ""  # the failure that a message was last sent about
    reported_at: datetime | None = None


class Ledger:
    def __init__(self, path: Path) -> None:
        self._path, self._file = path, StateFile(path)
        with self._transaction():  # a file that cannot be used stops the start
            pass

    @contextmanager
    def locking(self, name: str) -> Iterator[bool]:
        """Gives False while another process runs the schedule. The system frees the lock of one that is killed."""
        lock = FileLock(self._path.with_name(f"{self._path.stem}-{digest(name)}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()

    def note(self, schedule: Schedule, now: datetime) -> None:
        """A schedule's times count from when they were first seen, so new or changed ones send nothing of the past."""
        with self._transaction() as db:
            db.execute("INSERT OR IGNORE INTO timings VALUES (?, ?, ?)", (*_key(schedule), now.isoformat()))

    def done_until(self, schedule: Schedule) -> datetime | None:
        """No run is due up to this moment. None if the schedule was never noted."""
        with self._transaction() as db:
            seen = db.execute("SELECT first_seen FROM timings WHERE name = ? AND timing = ?", _key(schedule)).fetchall()
            ran = db.execute("SELECT due FROM runs WHERE name = ?", (schedule.name,)).fetchall()
            return max(datetime.fromisoformat(moment) for [moment] in seen + ran) if seen else None

    def last_run(self, name: str) -> Run | None:
        with self._transaction() as db:
            row = db.execute("SELECT * FROM runs WHERE name = ?", (name,)).fetchone()
            if not row:
                return None
            _, due, state, detail, alerted, reported, at = row
            reported_at = datetime.fromisoformat(at) if at else None
            return Run(
                datetime.fromisoformat(due), state, detail, frozenset(json.loads(alerted)), reported, reported_at
            )

    def keep(self, name: str, run: Run) -> None:
        reported_at = run.reported_at.isoformat() if run.reported_at else None
        alerted = json.dumps(sorted(run.alerted))
        row = (name, run.due.isoformat(), run.state, run.detail, alerted, run.reported, reported_at)
        with self._transaction() as db:
            db.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        about = f"The record of deliveries in {self._path}"
        try:
            with self._file.transaction(writing=True) as db:
                [version] = db.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise SetupError(f"{about} has format {version}, and this sqlagent reads {VERSION}. Upgrade it.")
                if not version:
                    for table in _TABLES:
                        db.execute(table)
                    db.execute(f"PRAGMA user_version = {VERSION}")
                yield db
        except (OSError, sqlite3.Error, ValueError) as error:
            if is_out_of_reach(error):
                raise SetupError(f"{about} cannot be used: {error}. {CHECK_FOLDER}") from None
            raise SetupError(f"{about} is damaged: {error}. Move it away; each schedule then counts as new.") from None


def _key(schedule: Schedule) -> tuple[str, str]:
    return schedule.name, f"{schedule.timing.cron} {schedule.timing.zone.key}"

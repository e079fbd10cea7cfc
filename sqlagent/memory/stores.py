"""The memories of an access file's users: a store for each, and one of what an admin approved for everyone."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlagent.db.database import Database
from sqlagent.memory.state_file import state_path
from sqlagent.memory.store import Entry, Store

_FIRST_ID = 1_000_000  # far above a user's own ids, so that no id can mean both
_SETTLED_SECONDS = 3  # more than the coarsest clock of a file system


class ApprovedStore(Store):
    """Every user reads it several times a question, so its file is opened only if it may have changed."""

    def __init__(self, identity: str, lasting: bool) -> None:
        super().__init__(state_path("approved", identity) if lasting else None)
        self._shifted: tuple[tuple[Entry, ...], tuple[Entry, ...]] = ((), ())  # as stored, and with the ids shown
        self._settled: tuple[object, tuple[Entry, ...]] = (None, ())

    def entries(self) -> tuple[Entry, ...]:
        stamp = self._stamp()
        known_stamp, known = self._settled
        if stamp and stamp == known_stamp:
            return known
        stored = super().entries()
        shifted = self._shifted
        if stored is not shifted[0]:
            shifted = self._shifted = stored, tuple(map(_with_shown_id, stored))
        self._settled = stamp, shifted[1]
        return shifted[1]

    def change(self, added: Sequence[Entry], drops: Callable[[Entry], bool]) -> tuple[list[Entry], list[Entry]]:
        kept, dropped = super().change(added, lambda old: drops(_with_shown_id(old)))
        return [*map(_with_shown_id, kept)], [*map(_with_shown_id, dropped)]

    def _stamp(self) -> tuple[int, int] | None:
        """None while the file is so fresh that another write could leave the same time on it."""
        try:
            found = self._path.stat() if self._path else None
        except OSError:
            return None
        if not found or time.time() - found.st_mtime < _SETTLED_SECONDS:
            return None
        return found.st_ino, found.st_mtime_ns


class Stores:
    """Of one database. Where it does not last, they are in memory, so all its assistants must share this object."""

    def __init__(self, database: Database) -> None:
        self._lasting = database.lasting
        self.approved = ApprovedStore(database.identity, database.lasting)
        self._own: dict[str, Store] = {}
        self._lock = threading.Lock()

    def own(self, state_id: str) -> Store:
        with self._lock:
            if state_id not in self._own:
                self._own[state_id] = Store(state_path("memory", state_id) if self._lasting else None)
            return self._own[state_id]


def _with_shown_id(entry: Entry) -> Entry:
    return replace(entry, id=_FIRST_ID + entry.id, is_approved=True)

"""Knowledge that an admin changes while assistants run."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from sqlagent.core.errors import SetupError
from sqlagent.db.database import Database
from sqlagent.knowledge.annotate import annotate
from sqlagent.knowledge.load import load_knowledge
from sqlagent.knowledge.records import Knowledge
from sqlagent.memory.folder_edits import mark_path


class FolderKnowledge:
    """A knowledge folder, which is read again after sqlagent has edited it, in this process or another."""

    def __init__(self, folder: Path, known: Knowledge) -> None:
        self._folder, self._known = folder, known
        self._mark_path = mark_path(folder)
        self._mark = b""  # so the first call cannot miss an edit that was made since `known` was read
        self._lock = threading.Lock()

    def latest(self) -> Knowledge:
        """The same object while nothing changed."""
        try:
            mark = self._mark_path.read_bytes()
        except OSError:
            return self._known
        with self._lock:
            if mark != self._mark:
                self._known, self._mark = self._read_again(), mark
            return self._known

    def _read_again(self) -> Knowledge:
        try:
            known = load_knowledge(self._folder)
        except SetupError as error:
            warning = f"The knowledge folder cannot be read again, so it is used as it was. {error}"
            return self._known.model_copy(update={"warnings": (*self._known.warnings, warning)})
        # Row rules follow the joins, so those change only at a start, where the rules are checked.
        return known.model_copy(update={"joins": self._known.joins})


class FollowingDatabase(Database):
    """Another database's rows and rules, whose `refresh` also takes up new knowledge. To close it closes that one."""

    def __init__(
        self, database: Database, latest: Callable[[], Knowledge], on_change: Callable[[Knowledge], None]
    ) -> None:
        self._latest, self._on_change = latest, on_change
        self.knowledge = latest()
        self._opened = ExitStack()
        self._opened.callback(database.close)
        store = database._store  # noqa: SLF001
        self._stand_on(store, database.limits, partial(annotate, self.knowledge), database.hiding)

    def refresh(self) -> None:
        with self._refreshing:
            latest = self._latest()
            if latest is not self.knowledge:
                self.knowledge, self.annotate = latest, partial(annotate, latest)
                self._on_change(latest)
                self._declared = None  # for a new catalog, on which all that is derived from the knowledge hangs
        super().refresh()

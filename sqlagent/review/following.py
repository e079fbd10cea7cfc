"""Knowledge that an admin changes while assistants run."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sqlagent.core.errors import SetupError
from sqlagent.db.database import Annotate, Database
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


def follow_knowledge(
    database: Database, latest: Callable[[], Knowledge], on_change: Callable[[Knowledge], None]
) -> None:
    """From now on, the database's `refresh` also takes up new knowledge."""
    known: Knowledge | None = None

    def newer() -> Annotate | None:
        nonlocal known
        found = latest()
        if found is known:
            return None
        known = found
        on_change(found)
        return partial(annotate, found)

    database.newer_annotate = newer
    database.refresh()

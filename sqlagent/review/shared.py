"""What the assistants of one access file have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sqlagent.db.database import Database
from sqlagent.expert.team import Team
from sqlagent.knowledge.dialects import for_duckdb
from sqlagent.knowledge.records import Knowledge
from sqlagent.memory.state_file import state_path
from sqlagent.memory.stores import Stores
from sqlagent.review.following import FolderKnowledge
from sqlagent.review.log import Log


@dataclass(frozen=True)
class Shared:
    log: Log
    stores: Stores | None = None  # None on an upload, which is one user's alone
    latest_knowledge: Callable[[], Knowledge] | None = None  # None where it cannot change

    @property
    def is_on_upload(self) -> bool:
        return self.stores is None

    def on_upload(self, beside: Team | None) -> "Shared":
        """`beside` is the team whose database the upload is joined to."""
        latest = _Translated(beside).latest if beside and self.latest_knowledge else None
        return Shared(self.log, None, latest)


def open_shared(database: Database, known: Knowledge, folder: Path | None) -> Shared:
    log = Log(state_path("log", database.identity) if database.lasting else None)
    latest = FolderKnowledge(folder, known).latest if folder and folder.is_dir() else None
    return Shared(log, Stores(database), latest)


class _Translated:
    """A team's knowledge, in the SQL of several sources."""

    def __init__(self, team: Team) -> None:
        self._team = team
        self._known: tuple[Knowledge, Knowledge] | None = None  # as the team has it, and translated

    def latest(self) -> Knowledge:
        self._team.database.refresh()
        original = self._team.expert.known
        if self._known is None or self._known[0] is not original:
            self._known = original, for_duckdb(original, self._team.database)
        return self._known[1]

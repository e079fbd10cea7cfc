"""Whose a dashboard is, and who else may see or change it.

Each user has a folder. An empty file `ID.shared` beside a dashboard shares it with the other users.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from starlette.exceptions import HTTPException

from sqlagent.access.people import User, state_id
from sqlagent.core.settings import home
from sqlagent.expert.team import Team
from sqlagent.interfaces.web.bodies import ID

MISSING = "There is no such dashboard. Choose one from the list."


@dataclass(frozen=True)
class BoardFile:
    path: Path
    owner: User | None  # None without an access file

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def shared_mark(self) -> Path:
        return self.path.with_suffix(".shared")

    @property
    def history(self) -> Path:
        return self.path.with_suffix(".earlier")


class BoardFolders:
    """The dashboards' files, as the team's user may reach them."""

    def __init__(self, team: Team, can_be_shared: bool) -> None:
        self._team, self._root = team, home() / "dashboards"
        self._can_be_shared = can_be_shared and team.user is not None
        users = team.access.users.values() if team.access and self._can_be_shared else ()
        self._others = [user for user in users if user is not team.user]

    def own(self, id: str) -> BoardFile:
        return self._file(self._team.user, id)

    def visible(self) -> Iterator[BoardFile]:
        patterns = [(self._team.user, "*.yaml"), *((user, "*.shared") for user in self._others)]
        for owner, pattern in patterns:
            ids = (path.stem for path in self._folder(owner).glob(pattern))
            yield from (self._file(owner, id) for id in ids if re.fullmatch(ID, id))

    def find(self, id: str) -> BoardFile:
        """Another's private dashboard does not exist, even to an admin."""
        file = self.own(id)
        if not file.path.exists():
            theirs = (self._file(user, id) for user in self._others)
            file = next((each for each in theirs if each.shared_mark.exists()), file)
        if not file.path.exists():
            raise HTTPException(404, MISSING)
        return file

    def is_own(self, file: BoardFile) -> bool:
        return file.owner is self._team.user

    def can_edit(self, file: BoardFile) -> bool:
        return self.is_own(file) or self._team.is_admin

    def can_share(self, file: BoardFile) -> bool:
        return self.is_own(file) and self._can_be_shared

    def _file(self, owner: User | None, id: str) -> BoardFile:
        return BoardFile(self._folder(owner) / f"{id}.yaml", owner)

    def _folder(self, owner: User | None) -> Path:
        return self._root / state_id(self._team.database.identity, owner)

"""One user's dashboards and those shared with them, as YAML files whose names we make. Processes share them.

The versions before each edit are numbered files of the same format, in a folder beside the dashboard's.
"""

import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from starlette.exceptions import HTTPException

from sqlagent.core.errors import SetupError
from sqlagent.core.writing import drafting
from sqlagent.dashboards.running import run_board
from sqlagent.dashboards.spec import Spec, Target, TileSpec
from sqlagent.dashboards.spec_file import read_spec, spec_text
from sqlagent.expert.team import Team
from sqlagent.interfaces.web.board_folders import MISSING, BoardFile, BoardFolders
from sqlagent.language.messages import say
from sqlagent.results.dashboard import MOST_UNDONE, Dashboard, board_of

_WAIT_SECONDS = 5  # a model may hold the lock for much longer, and waiting takes a thread from other dashboards


class Boards:
    """Whoever owns a dashboard, it runs with this team, and so on this user's rows."""

    def __init__(self, team: Team, can_be_shared: bool) -> None:
        self._team, self._folders = team, BoardFolders(team, can_be_shared)

    def listed(self) -> list[dict[str, Any]]:
        self._team.database.refresh()
        found = []
        for file in self._folders.visible():
            with suppress(SetupError, HTTPException, OSError):  # one damaged file does not cost the list
                found.append((file.path.stat().st_mtime, file.id, self._spec(file), self._sharing(file)))
        return [
            {"id": id, "title": spec.title, "tiles": len(spec.tiles), "when": _moment(changed)} | sharing
            for changed, id, spec, sharing in sorted(found, key=lambda each: each[:2], reverse=True)
        ]

    def empty(self, title: str) -> Dashboard:
        return Dashboard(self._team, run_board(self._team, Spec(title, ())))

    def add(self, dashboard: Dashboard) -> str:
        file = self._folders.own(secrets.token_hex(8))
        _write(file, dashboard)
        return file.id

    def open(self, id: str, filters: Mapping[str, Any]) -> Dashboard:
        return Dashboard(self._team, run_board(self._team, self.spec(id), filters))

    def spec(self, id: str) -> Spec:
        self._team.database.refresh()
        return self._spec(self._folders.find(id))

    def about(self, id: str) -> dict[str, Any]:
        """Whose it is, and what this user may do with it."""
        file = self._folders.find(id)
        can_undo = self._folders.can_edit(file) and bool(self._undoable(file))
        return {"id": id, "can_undo": can_undo} | self._sharing(file)

    @contextmanager
    def editing(self, id: str, filters: Mapping[str, Any]) -> Iterator[Dashboard]:
        """It is saved if the block ends well. `filters` are one viewer's, so they do not become its defaults."""
        with self._changing(id) as file:
            dashboard = self.open(id, filters)
            before = board_of(dashboard).spec
            yield dashboard
            if board_of(dashboard).spec != before:
                _write(file, dashboard)

    def share(self, id: str, is_shared: bool) -> None:
        file = self._folders.find(id)
        if not self._folders.is_own(file):
            raise HTTPException(403, "Only its owner can share a dashboard, or make it private.")
        if not self._folders.can_share(file):
            raise HTTPException(400, "Only a dashboard of the database can be shared, on a server that has users.")
        if is_shared:
            file.shared_mark.touch()
        else:
            file.shared_mark.unlink(missing_ok=True)

    def undo(self, id: str) -> None:
        with self._changing(id) as file:
            title, versions = self.spec(id).title, self._undoable(file)
            if not versions:
                raise SetupError(say(title, "board_nothing_to_undo"))
            if self._names_hidden(_naming_texts(read_spec(versions[-1]))):
                raise SetupError(say(title, "board_undo_hidden"))
            versions[-1].replace(file.path)
            file.path.touch()

    def delete(self, id: str) -> None:
        with self._changing(id) as file:
            file.shared_mark.unlink(missing_ok=True)
            file.path.unlink(missing_ok=True)
            shutil.rmtree(file.history, ignore_errors=True)

    @contextmanager
    def _changing(self, id: str) -> Iterator[BoardFile]:
        file = self._folders.find(id)
        if not self._folders.can_edit(file):
            raise HTTPException(403, "Only its owner or an admin can change this dashboard.")
        try:
            held = FileLock(file.path.with_name(f".{id}.lock")).acquire(_WAIT_SECONDS)
        except Timeout:
            raise HTTPException(409, "Someone else is changing this dashboard. Try again in a moment.") from None
        with held:
            yield file

    def _undoable(self, file: BoardFile) -> list[Path]:
        """A version that was replaced before the dashboard was shared is its owner's alone."""
        if self._folders.is_own(file):
            return _versions(file)
        try:
            shared_at = file.shared_mark.stat().st_mtime_ns
            return [version for version in _versions(file) if version.stat().st_mtime_ns > shared_at]
        except FileNotFoundError:  # its owner has just changed it, or made it private
            return []

    def _sharing(self, file: BoardFile) -> dict[str, Any]:
        return {
            "owner": file.owner and file.owner.name,
            "shared": file.owner is not None and file.shared_mark.exists(),
            "can_edit": self._folders.can_edit(file),
            "can_share": self._folders.can_share(file),
        }

    def _spec(self, file: BoardFile) -> Spec:
        spec = read_spec(file.path)
        texts = list(_naming_texts(spec))
        if not self._folders.is_own(file):
            texts += map(_with_its_columns, spec.tiles)
        if self._names_hidden(texts):
            raise HTTPException(404, MISSING)
        # The file's name is ours, and means nothing to the user.
        return replace(spec, tiles=tuple(replace(tile, place="") for tile in spec.tiles))

    def _names_hidden(self, naming: Iterable[str]) -> bool:
        """It may have been made while more was visible, or by someone who sees more."""
        hidden = self._team.database.hidden
        texts = [text.casefold() for text in naming]
        return any(
            all(part in text and re.search(rf"(?<!\w){re.escape(part)}(?!\w)", text) for part in parts)
            for parts in (name.casefold().split(".") for name in hidden)
            for text in texts
        )


def _write(file: BoardFile, dashboard: Dashboard) -> None:
    try:
        file.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with drafting(file.path) as draft:
            draft.write_bytes(spec_text(board_of(dashboard).spec).encode())
            read_spec(draft)  # or one odd title would lose the whole dashboard
            _keep_version(file)
    except SetupError:
        raise HTTPException(400, "The dashboard cannot be saved with that text. Use plainer characters.") from None
    except OSError as error:
        raise SetupError(f"Cannot write {file.path}: {error.strerror}. Make room, or allow it.") from None


def _keep_version(file: BoardFile) -> None:
    if not file.path.exists():
        return
    versions = _versions(file)
    number = int(versions[-1].stem) + 1 if versions else 1
    file.history.mkdir(mode=0o700, exist_ok=True)
    with drafting(file.history / f"{number}.yaml") as draft:
        shutil.copy(file.path, draft)
    for oldest in _versions(file)[:-MOST_UNDONE]:
        oldest.unlink()


def _versions(file: BoardFile) -> list[Path]:
    """The oldest first."""
    numbered = (path for path in file.history.glob("*.yaml") if path.stem.isdecimal())
    return sorted(numbered, key=lambda path: int(path.stem))


def _naming_texts(spec: Spec) -> Iterator[str]:
    """Each part of a dashboard that may name tables and columns."""
    yield from (each.column for each in spec.filters)
    sources: list[TileSpec | Target] = [*spec.tiles, *(each.target for each in spec.tiles if each.target)]
    for source in sources:
        query = source.query
        yield " ".join([*query.metrics, *query.by, *query.where, *query.order]) if query else source.sql
    for term in spec.definitions:
        yield _all_text(term.model_dump(exclude={"name", "synonyms", "description"}))


def _with_its_columns(tile: TileSpec) -> str:
    """After `SELECT *`, only the display names a column."""
    return " ".join([tile.sql, tile.display.x, *tile.display.y, tile.display.series]) if tile.sql else ""


def _all_text(value: Any) -> str:
    parts = list(value.values()) if isinstance(value, dict) else value
    return " ".join(map(_all_text, parts)) if isinstance(parts, list | tuple) else str(parts or "")


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(int(seconds)).astimezone().isoformat()

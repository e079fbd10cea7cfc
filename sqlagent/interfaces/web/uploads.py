"""Uploaded files, each in a folder whose name we make. One id asks a file alone, and another with the database."""

import secrets
import shutil
import threading
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from sqlagent.assistant import connect_beside, connect_like, share_lessons, team_of
from sqlagent.core.caches import digest, read_cache, write_cache
from sqlagent.core.catalog import MAIN
from sqlagent.core.cells import printable
from sqlagent.core.settings import home
from sqlagent.db.files.paths import table_name
from sqlagent.expert.team import Team
from sqlagent.interfaces.web.privacy import Privacy
from sqlagent.interfaces.web.source import Source
from sqlagent.interfaces.web.trial import TooLargeError, try_reading

_FORMAT = 1
_SUFFIXES = ("csv", "tsv", "xlsx")
_MOST = 100
_ABANDONED_SECONDS = 3_600
_PUBLIC = ("id", "name", "when", "tables", "notes")
_SCHEMA = "upload"
_NO_UPLOAD = "There is no such upload. Send the file again."


class Uploads:
    def __init__(self, team: Team, privacy: Privacy) -> None:
        self._team, self._privacy = team, privacy
        self._folder = home() / "uploads" / team.database.identity
        self._open: dict[str, Source] = {}
        self._lock = threading.Lock()

    def listed(self) -> list[dict[str, Any]]:
        found = filter(None, (self._about(folder.name) for folder in self._folder.glob("*")))
        return [_public(about) for about in sorted(found, key=lambda about: about["when"], reverse=True)]

    def place(self, name: str) -> Path:
        """Where to write a new file. Of its name, only the letters and digits that will name its table are used."""
        stem, _, suffix = name.replace("\\", "/").rpartition("/")[2].rpartition(".")
        if suffix.lower() not in _SUFFIXES:
            raise HTTPException(400, "Only CSV and Excel files are read. Send one that ends in .csv, .tsv or .xlsx.")
        for left in self._folder.glob("*"):  # by a process that was killed
            with suppress(OSError):
                if not (left / "about.json").exists() and time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(left)
        if len(list(self._folder.glob("*"))) >= _MOST:
            raise HTTPException(429, f"There are already {_MOST} uploads. Delete one first.")
        folder = self._folder / secrets.token_hex(8)
        folder.mkdir(mode=0o700, parents=True)
        return folder / f"_{table_name(stem)[:50]}.{suffix.lower()}"  # the `_` rules out a device's name, such as NUL

    def add(self, path: Path, name: str, options: dict[str, str | None]) -> dict[str, Any]:
        try:
            try_reading(path, options)
        except TooLargeError as error:
            raise HTTPException(413, str(error)) from None
        id, when = path.parent.name, datetime.now().astimezone().isoformat()
        about: dict[str, Any] = {"id": id, "name": printable(name), "when": when, "file": path.name}
        about["options"] = options
        source = self._connect(about)
        about["tables"] = [table.name for table in source.database.catalog.tables]
        about["notes"] = source.findings(note.finding for note in source.database.notes)
        write_cache(path.with_name("about.json"), _FORMAT, id, about)  # from here on it exists
        source.assistant.close()
        if not self._about(id):
            raise HTTPException(503, "The file cannot be kept. Make room on the server's disk.")
        return _public(about)

    def source(self, id: str) -> Source:
        alone = self._about(id)
        about = alone or self._about(_twin(id))
        if not about:
            raise HTTPException(404, _NO_UPLOAD)
        with self._lock:
            if id not in self._open:
                self._open[id] = self._connect(about) if alone else self._connect_beside(about)
            source = self._open[id]
        if not alone:
            share_lessons(self._team, team_of(source.assistant))
        return source

    def delete(self, id: str) -> None:
        """The file, its copy, and all that was kept about it, alone or with the database."""
        if not self._about(id):
            raise HTTPException(404, _NO_UPLOAD)
        databases = [self.source(each).database for each in (id, _twin(id))]
        with self._lock:
            shutil.rmtree(self._folder / id, ignore_errors=True)
            self._open.pop(id, None)
            self._open.pop(_twin(id), None)
        kept = [databases[0].members[MAIN].copy_folder]
        for database in databases:
            database.close()
            names = (database.identity, digest(database.identity), digest(database.identity, database.hiding))
            kept += [path for name in names for path in home().glob(f"*/{name}*")]
        for path in filter(None, kept):
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def close(self) -> None:
        for source in list(self._open.values()):
            source.assistant.close()

    def _about(self, id: str) -> dict[str, Any] | None:
        return read_cache(self._folder / id / "about.json", _FORMAT, id)

    def _connect(self, about: dict[str, Any]) -> Source:
        assistant = connect_like(self._team, self._folder / about["id"] / about["file"], **about["options"])
        return Source(assistant, about["name"], self._privacy)

    def _connect_beside(self, about: dict[str, Any]) -> Source:
        named = {_SCHEMA: self._folder / about["id"] / about["file"]}
        return Source(connect_beside(self._team, named, **about["options"]), about["name"], self._privacy)


def _public(about: dict[str, Any]) -> dict[str, Any]:
    return {key: about[key] for key in _PUBLIC} | {"with_database": _twin(about["id"])}


def _twin(id: str) -> str:
    """The id of a file with the database from that of the file alone, and back."""
    return f"{int(id, 16) ^ 1:016x}"

"""Uploaded files. Each is a source of its own, in a folder whose name we make."""

import secrets
import shutil
import threading
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from sqlagent.assistant import connect_like
from sqlagent.core.caches import digest, read_cache, write_cache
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


class Uploads:
    def __init__(self, team: Team, privacy: Privacy) -> None:
        self._team, self._privacy = team, privacy
        self._folder = home() / "uploads" / team.database.identity
        self._open: dict[str, Source] = {}
        self._lock = threading.Lock()

    def listed(self) -> list[dict[str, Any]]:
        found = filter(None, (self._about(folder.name) for folder in self._folder.glob("*")))
        return [{key: about[key] for key in _PUBLIC} for about in sorted(found, key=lambda a: a["when"], reverse=True)]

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

    def add(self, path: Path, name: str, date_order: str | None, decimal: str | None) -> dict[str, Any]:
        try:
            try_reading(path, date_order, decimal)
        except TooLargeError as error:
            raise HTTPException(413, str(error)) from None
        id, when = path.parent.name, datetime.now().astimezone().isoformat()
        about: dict[str, Any] = {"id": id, "name": printable(name), "when": when, "file": path.name}
        about["options"] = {"date_order": date_order, "decimal": decimal}
        source = self._connect(about)
        about["tables"] = [table.name for table in source.database.catalog.tables]
        about["notes"] = source.findings(note.finding for note in source.database.notes)
        write_cache(path.with_name("about.json"), _FORMAT, id, about)  # from here on it exists
        source.assistant.close()
        if not self._about(id):
            raise HTTPException(503, "The file cannot be kept. Make room on the server's disk.")
        return {key: about[key] for key in _PUBLIC}

    def source(self, id: str) -> Source:
        if not (about := self._about(id)):
            raise HTTPException(404, "There is no such upload. Send the file again.")
        with self._lock:
            if id not in self._open:
                self._open[id] = self._connect(about)
            return self._open[id]

    def delete(self, id: str) -> None:
        """The file, its copy, and all that was kept about it."""
        database = self.source(id).database
        with self._lock:
            shutil.rmtree(self._folder / id, ignore_errors=True)
            self._open.pop(id, None)
        database.close()
        names = (database.identity, digest(database.identity), digest(database.identity, database.hiding))
        copies = [database.copy_folder] if database.copy_folder else []
        for kept in (*copies, *(path for name in names for path in home().glob(f"*/{name}*"))):
            with suppress(OSError):
                shutil.rmtree(kept) if kept.is_dir() else kept.unlink()

    def close(self) -> None:
        for source in list(self._open.values()):
            source.assistant.close()

    def _about(self, id: str) -> dict[str, Any] | None:
        return read_cache(self._folder / id / "about.json", _FORMAT, id)

    def _connect(self, about: dict[str, Any]) -> Source:
        assistant = connect_like(self._team, self._folder / about["id"] / about["file"], **about["options"])
        return Source(assistant, about["name"], self._privacy)

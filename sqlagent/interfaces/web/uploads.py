"""One user's files, each in a folder whose name we make. One id asks a file alone, and another with the database."""

import secrets
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from sqlagent.assistant import connect_beside, connect_like, share_lessons, team_of
from sqlagent.core.caches import digest, read_cache, write_cache
from sqlagent.core.cells import printable
from sqlagent.core.errors import SetupError
from sqlagent.core.settings import home
from sqlagent.db.database import Database
from sqlagent.db.files.paths import table_name
from sqlagent.db.files.source import copy_folder_of
from sqlagent.db.source import Reading
from sqlagent.expert.team import Team
from sqlagent.interfaces.web.file_notes import as_note, as_refusal
from sqlagent.interfaces.web.privacy import Privacy
from sqlagent.interfaces.web.source import Source
from sqlagent.interfaces.web.trial import TooLargeError, try_reading

About = dict[str, Any]  # what is kept beside a file

_FORMAT = 1
_SUFFIXES = ("csv", "tsv", "xlsx")
_MOST = 100
_ABANDONED_SECONDS = 3_600
_PUBLIC = ("id", "name", "when", "tables")
_SCHEMA = "upload"
_NO_UPLOAD = "There is no such upload. Send the file again."


class Uploads:
    def __init__(self, team: Team, privacy: Privacy, hiding: str) -> None:
        self._team, self._privacy, self._hiding = team, privacy, hiding
        self._folder = home() / "uploads" / team.state_id
        self._open: dict[str, tuple[About, Source]] = {}
        self._lock = threading.Lock()

    def listed(self) -> list[dict[str, Any]]:
        found = filter(None, (self._about(folder.name) for folder in self._folder.glob("*")))
        return [_public(about) for about in sorted(found, key=lambda about: about["when"], reverse=True)]

    def place(self, name: str) -> Path:
        """Where to write a new file. Of its name, only the letters and digits that will name its table are used."""
        stem, _, suffix = name.replace("\\", "/").rpartition("/")[2].rpartition(".")
        if suffix.lower() not in _SUFFIXES:
            raise HTTPException(400, "Only CSV and Excel files are read. Send one that ends in .csv, .tsv or .xlsx.")
        if len(self.listed()) >= _MOST:
            raise HTTPException(429, f"There are already {_MOST} uploads. Delete one first.")
        return self._new_place(f"_{table_name(stem)[:50]}.{suffix.lower()}")  # the `_` rules out a device, such as NUL

    def place_beside(self, id: str) -> Path:
        """Where to write the file that is to replace an upload."""
        return self._new_place(self._known(id)["file"])

    def add(self, path: Path, name: str, reading: Reading) -> dict[str, Any]:
        about = {"id": path.parent.name, "name": printable(name), "file": path.name, "when": _now()}
        about, _ = self._read(path, about, reading)
        self._keep(about)  # from here on it exists
        return _public(about)

    def replace(self, id: str, path: Path, reading: Reading) -> dict[str, Any]:
        return self._put_in_place(path, self._known(id) | {"when": _now()}, reading)

    def read_again(self, id: str, reading: Reading) -> dict[str, Any]:
        about, path = self._known(id), self.place_beside(id)
        try:
            shutil.copyfile(self._path(about), path)
        except OSError:
            _erase(path.parent)
            raise
        return self._put_in_place(path, about, reading)

    def source(self, id: str) -> Source:
        with self._lock:
            alone = self._about(id)
            about = alone or self._known(_twin(id))
            if id in self._open and self._open[id][0] != about:  # another process has changed it
                self._close(about["id"])
            if id not in self._open:
                self._open[id] = about, self._connect(about) if alone else self._connect_beside(about)
            source = self._open[id][1]
        if not alone:
            share_lessons(self._team, team_of(source.assistant))
        return source

    def delete(self, id: str) -> None:
        """The file, its copy, and all that was kept about it, alone or with the database."""
        about = self._known(id)
        databases = [self.source(each).database for each in (id, _twin(id))]
        with self._lock:
            self._close(id)
            _erase(self._folder / id)
        _erase_copy(self._path(about), Reading(**about["options"]))
        for database in databases:
            _erase_kept(database)

    def close(self) -> None:
        for _, source in list(self._open.values()):
            source.assistant.close()

    def _new_place(self, file: str) -> Path:
        for left in self._folder.glob("*"):  # by a process that was killed
            with suppress(OSError):
                if not (left / "about.json").exists() and time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(left)
        folder = self._folder / secrets.token_hex(8)
        folder.mkdir(mode=0o700, parents=True)
        return folder / file

    def _read(self, path: Path, about: About, reading: Reading) -> tuple[About, Database]:
        """With what reading the file found. The database is closed."""
        options = asdict(reading)
        try:
            try_reading(path, options)
        except TooLargeError as error:
            raise HTTPException(413, str(error)) from None
        except SetupError as error:
            raise SetupError(as_refusal(str(error), about["file"], about["name"])) from None
        with connect_like(self._team, path, **options) as assistant:
            database = team_of(assistant).database
            tables = [table.name for table in database.catalog.tables]
            notes = [asdict(note.finding) | {"message": self._privacy.note(note.message)} for note in database.notes]
        return about | {"options": options, "tables": tables, "notes": notes}, database

    def _put_in_place(self, path: Path, about: About, reading: Reading) -> dict[str, Any]:
        """The file is tried where it lies, so that one that cannot be read leaves the upload as it was."""
        try:
            about, tried = self._read(path, about, reading)
            _erase_kept(tried)
            self._swap(path, about)
        finally:
            _erase_copy(path, reading)
            _erase(path.parent)
        return _public(about)

    def _swap(self, path: Path, about: About) -> None:
        """The file takes the upload's own path, which its conversations, dashboards and memory are kept under."""
        with self._lock:
            before = self._known(about["id"])
            self._keep(about)
            self._close(about["id"])
            try:
                path.replace(self._path(about))
            except OSError:
                self._keep(before)
                raise
            _erase_copy(self._path(before), Reading(**before["options"]))

    def _keep(self, about: About) -> None:
        write_cache(self._folder / about["id"] / "about.json", _FORMAT, about["id"], about)
        if self._about(about["id"]) != about:
            raise HTTPException(503, "The file cannot be kept. Make room on the server's disk.")

    def _close(self, id: str) -> None:
        for each in (id, _twin(id)):
            if each in self._open:
                self._open.pop(each)[1].assistant.close()

    def _about(self, id: str) -> About | None:
        return read_cache(self._folder / id / "about.json", _FORMAT, id)

    def _known(self, id: str) -> About:
        about = self._about(id)
        if not about:
            raise HTTPException(404, _NO_UPLOAD)
        return about

    def _path(self, about: About) -> Path:
        return self._folder / str(about["id"]) / str(about["file"])

    def _connect(self, about: About) -> Source:
        assistant = connect_like(self._team, self._path(about), **about["options"])
        return Source(assistant, about["name"], self._privacy, hiding="", stored_as=about["file"])

    def _connect_beside(self, about: About) -> Source:
        assistant = connect_beside(self._team, {_SCHEMA: self._path(about)}, **about["options"])
        return Source(assistant, about["name"], self._privacy, self._hiding, stored_as=about["file"])


def _public(about: About) -> dict[str, Any]:
    notes = [note | {"message": as_note(note["message"], about["file"], about["name"])} for note in about["notes"]]
    more = {"notes": notes, "options": asdict(Reading(**about["options"])), "with_database": _twin(about["id"])}
    return {key: about[key] for key in _PUBLIC} | more


def _now() -> str:
    return datetime.now().astimezone().isoformat()


def _twin(id: str) -> str:
    """The id of a file with the database from that of the file alone, and back."""
    return f"{int(id, 16) ^ 1:016x}"


def _erase_copy(path: Path, reading: Reading) -> None:
    _erase(copy_folder_of(path, (reading.date_order, reading.decimal, reading.encoding)))


def _erase_kept(database: Database) -> None:
    """Its conversations, dashboards, memory and caches."""
    for name in (database.identity, digest(database.identity), digest(database.identity, database.hiding)):
        for path in list(home().glob(f"*/{name}*")):
            _erase(path)


def _erase(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()

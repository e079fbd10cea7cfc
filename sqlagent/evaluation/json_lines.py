"""JSON lines files that grow as a run goes on, and survive its being killed."""

import json
from pathlib import Path
from typing import Any

from sqlagent.core.errors import SetupError
from sqlagent.core.writing import cannot_write

_VERSION = 1


def read_lines(path: Path, kind: str) -> list[Any]:
    """The header and the entries, without a torn last line."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SetupError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if not data.startswith(json.dumps({"format": kind})[:-1].encode()) or b"\n" not in data:
        raise SetupError(f"{path} is not a {kind} file. Name another file.")
    entries = []
    for number, line in enumerate(data.split(b"\n")[:-1], 1):
        try:
            entries.append(json.loads(line))
        except ValueError:
            raise SetupError(f"{path}, line {number}: damaged. Delete that line, or name another file.") from None
    if entries[0].get("version") != _VERSION:
        raise SetupError(f"{path} was written by another version of sqlagent. Upgrade, or name another file.")
    return entries


def open_lines(path: Path, kind: str, **header: Any) -> list[Any]:
    """`read_lines`, starting the file if it is new."""
    if not path.exists() or not path.stat().st_size:
        append_line(path, {"format": kind, "version": _VERSION, **header})
    return read_lines(path, kind)


def append_line(path: Path, entry: Any) -> None:
    try:
        with path.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            if file.read(1) not in (b"", b"\n"):  # torn by an earlier run
                file.truncate(path.read_bytes().rfind(b"\n") + 1)
            file.write(json.dumps(entry).encode() + b"\n")
    except OSError as error:
        raise cannot_write(path, error, "Name a file in a folder that exists.") from None

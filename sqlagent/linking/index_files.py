"""Where a database's indexes are kept. Each choice of `include` and `exclude` has its own."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from sqlagent.core.caches import cache_path, digest, read_cache, write_cache
from sqlagent.core.settings import home
from sqlagent.db.database import Database

FORMAT = 2


def schema_path(database: Database) -> Path:
    return cache_path("index", database.identity, database.hiding)


def spellings_path(database: Database) -> Path:
    return cache_path("spellings", database.identity, database.hiding)


def related_path(database: Database) -> Path:
    return home() / "index" / f"{database.identity}.{digest(database.hiding)}.json"


def erase(database: Database, titles: Collection[str]) -> None:
    """Take the notes and examples with these titles off the disk now, and not only at the next question."""
    if not titles:
        return
    folder = related_path(database).parent
    for path in folder.glob(f"{database.identity}.*.json"):
        with suppress(OSError), FileLock(folder / f"{database.identity}.lock"):
            try:
                saved = read_cache(path, FORMAT, "")
                kept = [node for node in saved["nodes"] if node["metadata"].get("title") not in titles]
            except (AttributeError, KeyError, TypeError):  # damaged
                path.unlink()
                continue
            if len(kept) < len(saved["nodes"]):
                write_cache(path, FORMAT, "", saved | {"nodes": kept})

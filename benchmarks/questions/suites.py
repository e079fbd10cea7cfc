"""Build the databases that the question sets ask about."""

import importlib.util
import sqlite3
from contextlib import closing
from pathlib import Path

HERE = Path(__file__).parent


def database(name: str, folder: Path) -> Path:
    path = folder / f"{name}.sqlite"
    if not path.exists():
        spec = importlib.util.spec_from_file_location(name, HERE / "databases" / f"{name}.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        with closing(sqlite3.connect(path)) as db, db:
            module.build(db)
    return path


def knowledge(name: str) -> Path | None:
    folder = HERE / "knowledge" / name
    return folder if folder.is_dir() else None

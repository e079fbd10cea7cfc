"""The sample shop and its knowledge base."""

import hashlib
import runpy
import sqlite3
from pathlib import Path

from sqlagent.core import settings
from sqlagent.core.errors import SetupError
from sqlagent.core.writing import drafting

_PACKAGE = Path(__file__).resolve().parents[1]


def sample_database() -> Path:
    """The shop's SQLite file, generated on first use and again whenever the generator changes."""
    generator = _bundled("sample_db") / "shop.py"
    path = settings.home() / f"shop-{hashlib.sha256(generator.read_bytes()).hexdigest()[:12]}.db"
    try:
        if not path.exists():
            _generate(generator, path)
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SetupError(
            f"The sample database cannot be written in {path.parent}: {cause}. Set SQLAGENT_HOME to a writable folder."
        ) from None
    return path


def sample_knowledge() -> Path:
    return _bundled("knowledge")


def _bundled(name: str) -> Path:
    """A folder that is inside the package in a wheel, and beside it in a checkout."""
    inside = _PACKAGE / "_bundled" / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


def _generate(generator: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with drafting(path, cache=True) as draft:
            # An import would write bytecode into the installed package.
            runpy.run_path(str(generator))["generate"](draft)
    except PermissionError:
        # Racing processes make the same data, so any of them may win. Windows cannot replace an open file.
        if not path.exists():
            raise

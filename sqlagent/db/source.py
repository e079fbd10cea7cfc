"""From what the user named to a SQLAlchemy engine."""

import os
import re
from pathlib import Path

from sqlalchemy import Engine, make_url
from sqlalchemy.exc import ArgumentError, NoSuchModuleError

from sqlagent.core.errors import SetupError
from sqlagent.db import sqlite

DataSource = str | os.PathLike[str] | Engine
_CURE = "Name a SQLite file, or a URL such as sqlite:///shop.db."


def open_engine(source: DataSource) -> Engine:
    if isinstance(source, Engine):
        if source.driver != "pysqlite":
            raise SetupError(f"sqlagent reads SQLite only, and this engine is {source.name}+{source.driver}. {_CURE}")
        return source
    if not isinstance(source, str | os.PathLike):
        raise SetupError(f"A {type(source).__name__} is not a database. {_CURE}")
    if not str(source).strip():
        raise SetupError(f"The database's name is empty. {_CURE}")
    is_url = isinstance(source, str) and re.match(r"[\w+]{2,}:/|.*://", source)
    return sqlite.open_file(Path(_file_in(str(source)) if is_url else source).expanduser())


def _file_in(text: str) -> str:
    # The URL may hold a password, so no message repeats it.
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise SetupError(f"The database URL is malformed. {_CURE}") from None
    if url.get_backend_name() != "sqlite":
        try:
            url.get_dialect().import_dbapi()
        except (NoSuchModuleError, ImportError):
            cause = f"No driver is installed for {url.drivername}:// URLs, and sqlagent reads SQLite only."
            raise SetupError(f"{cause} {_CURE}") from None
        raise SetupError(f"sqlagent reads SQLite only, not {url.get_backend_name()}. {_CURE}")
    if url.host or url.database in (None, "", ":memory:"):
        raise SetupError("The URL names no file. Write sqlite:///relative.db or sqlite:////absolute.db.")
    return str(url.database).removeprefix("file:" if url.query.get("uri") else "")

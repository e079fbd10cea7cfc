"""The one door to a user's database."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from sqlagent.core.catalog import Catalog, ColumnProfile
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.records import Rows
from sqlagent.db import sqlite
from sqlagent.db.profile import profile_table
from sqlagent.db.reflect import reflect
from sqlagent.db.source import DataSource, open_engine
from sqlagent.sql.guard import guard

_CURES = {
    "SQLITE_NOTADB": "Name a SQLite database file.",
    "SQLITE_CORRUPT": "Restore it from a backup.",
    "SQLITE_CANTOPEN": "Check that it exists and that you may read it.",
    "SQLITE_BUSY": "Try again when the program that is writing to it has finished.",
    "SQLITE_IOERR": "Check the disk that holds it.",
}


class Database:
    def __init__(
        self,
        source: DataSource,
        max_rows: int = 10_000,
        timeout: float = 30,
        annotate: Callable[[Catalog], Catalog] = lambda catalog: catalog,
    ) -> None:
        self._engine = open_engine(source)
        self._owns_engine = self._engine is not source
        self._max_rows, self._timeout, self._annotate = max_rows, timeout, annotate
        self._lock = threading.Lock()
        self._profiles: dict[str, dict[str, ColumnProfile]] = {}
        self._version: int | None = None
        self.location = self._engine.url.database or "The database"
        self.stamp: tuple[int, ...] = ()
        try:
            self.refresh()
        except SetupError:
            self.close()
            raise

    def refresh(self) -> None:
        """Notice what others have changed. Cheap when they changed nothing."""
        with self._lock:
            stamp = sqlite.file_stamp(self._engine)
            if stamp[:1] != self.stamp[:1]:  # open connections still read the old file
                self.close()
                self._version = None
            with self._connect() as connection:
                version = sqlite.schema_version(connection)
                if version != self._version:
                    self.catalog = self._annotate(reflect(connection))
            if not self.catalog.tables:
                raise SetupError(f"{self.location} has no tables. Load data into it, or name another database.")
            if (stamp, version) != (self.stamp, self._version):
                self._profiles = {}
            self.stamp, self._version = stamp, version

    def execute(self, sql: str, max_rows: int | None = None) -> Rows:
        guard(sql, self.catalog.dialect)
        cap = max_rows or self._max_rows
        with (
            self._connect() as connection,
            sqlite.reading(connection, self._timeout),
            connection.exec_driver_sql(sql, execution_options={"no_parameters": True}) as result,
        ):
            names, rows = _distinct(result.keys()), [tuple(row) for row in result.fetchmany(cap + 1)]
        return Rows(names, rows[:cap], len(rows) > cap)

    def profile(self, table: str, column: str) -> ColumnProfile:
        profiles, found = self._profiles, self.catalog.table(table)
        if found and table not in profiles:
            profiles[table] = profile_table(self, found)
        return profiles[table][column]

    def close(self) -> None:
        if self._owns_engine:
            self._engine.dispose()

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            fault = "_".join(getattr(error.orig, "sqlite_errorname", "").split("_")[:2])
            if fault in _CURES or self._version is None:
                cure = _CURES.get(fault, _CURES["SQLITE_CANTOPEN"])
                raise SetupError(f"{self.location} cannot be read: {error.orig}. {cure}") from None
            raise QueryError(f"The database rejected the query: {error.orig}.") from None
        except UnicodeError as error:
            raise QueryError(f"The query holds text that is not valid Unicode: {error}.") from None


def _distinct(names: Iterable[str]) -> list[str]:
    given, taken = list(names), list[str]()
    for name in given:
        unique, number = name, 1
        while unique in taken or (number > 1 and unique in given):
            number += 1
            unique = f"{name}_{number}"
        taken.append(unique)
    return taken

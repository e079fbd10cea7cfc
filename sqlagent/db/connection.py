"""An open database and its whole schema. Only `SingleSource` and the row rules may send it SQL."""

import threading
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, TypeVar

from sqlalchemy import Connection, StaticPool
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from sqlagent.core.catalog import Catalog
from sqlagent.core.errors import DatabaseError, QueryError, SetupError, SqlAgentError
from sqlagent.core.records import Rows
from sqlagent.db.catalogs import current_catalog, identity_of
from sqlagent.db.engines import adapter_for
from sqlagent.db.fetch import fetch
from sqlagent.db.source import DataSource, Reading, open_source, without_secrets
from sqlagent.db.stacks import with_stacks

T = TypeVar("T")
_PLAN_ROWS = 10_000
_CHECK_ACCESS = "Check that it is there and that you may read it: its address, name, account and password."
_WAIT_FOR_IT = "The connection was lost. Check that the server is running, and try again."


class Connected:
    """All users of a source share one. `name` is its name among several sources."""

    whole: Catalog  # a new object only if the schema changed
    stamp: tuple[Any, ...]

    def __init__(self, source: DataSource, reading: Reading, name: str = "") -> None:
        self._name = name
        self.source = open_source(source, reading)
        self._borrowed = self.source.engine is source
        self._refreshing = threading.Lock()
        self._turn = threading.RLock() if isinstance(self.source.engine.pool, StaticPool) else nullcontext()
        self._reflected: Catalog | None = None
        self.location: str = self.source.location
        # A database in memory is not the same one next time, so nothing about it is kept on disk.
        self.lasting = bool(self.source.identity_text) and not isinstance(source, Mapping)
        self.identity = identity_of(self.source.identity_text)
        try:
            self._adapter = adapter_for(self.source.engine.name)
            self.refresh()
        except BaseException:
            self.close()
            raise

    def refresh(self) -> None:
        with self._refreshing:
            if self.source.refresh():
                self._reflected = None
            kept_as = self.identity if self.lasting else ""
            found = self.using(lambda db: current_catalog(db, self._adapter.dialect, kept_as, self._reflected))
            if not found.tables:
                raise SetupError(f"{self.location} has no tables. Load data into it, or name another database.")
            if found is not self._reflected:
                self.whole = with_stacks(replace(found, source=self._name), self.source.stacks)
            self._reflected, self.stamp = found, (*self.source.stamp, found.fingerprint)

    def rows(self, text: str, most: int, timeout: float) -> Rows:
        """In a read-only session. The text must have passed the guard."""

        def read(connection: Connection) -> Rows:
            with self._adapter.reading(connection, timeout) as reader:
                return fetch(reader, text, most, timeout)

        return self.using(read, users_sql=True)

    def plan_rows(self, text: str, timeout: float) -> Rows:
        def read(connection: Connection) -> Rows:
            with self._adapter.planning(connection, timeout) as reader:
                return fetch(reader, text, _PLAN_ROWS, timeout)

        return self.using(read, users_sql=True)

    def close(self) -> None:
        self.source.close()

    def using(self, work: Callable[[Connection], T], users_sql: bool = False) -> T:
        """Does `work` on a connection, and sorts its errors by who must act."""
        connected = lost = False
        try:
            with self._turn, self.source.engine.connect() as connection:
                if self._borrowed and self._adapter.goes_stale:
                    _revive(connection)
                connected = True
                try:
                    return work(connection)
                except Exception as error:
                    lost = _lost(connection, error)
                    if lost:
                        connection.invalidate()
                    raise
        except SqlAgentError:
            raise
        except Exception as error:
            driver_error = self.source.engine.dialect.loaded_dbapi.Error
            expected = isinstance(error, (driver_error, SQLAlchemyError, OSError)) or self._adapter.cure(error)
            if connected and not users_sql and not expected:
                raise
            failure = self._explain(getattr(error, "orig", None) or error, connected and users_sql, lost)
        raise failure  # out here it has no link to the driver's error, which may hold a password

    def _explain(self, error: Exception, in_query: bool, lost: bool) -> SqlAgentError:
        message, cure = self._adapter.message(error), _WAIT_FOR_IT if lost else self._adapter.cure(error)
        bad_sql = in_query and not cure and not isinstance(error, OSError)
        if bad_sql and isinstance(error, UnicodeError):
            return QueryError(f"The query or its result holds text that is not valid Unicode: {error}.")
        if bad_sql:
            return QueryError(f"The database rejected the query: {_one_line(message)}.")
        message = _one_line(without_secrets(message, self.source.engine.url))
        return DatabaseError(f"{self.location} cannot be read: {message}. {cure or _CHECK_ACCESS}")


def _revive(connection: Connection) -> None:
    """A user's pool may hand out a dead connection. SQLAlchemy replaces it after one failure."""
    try:
        connection.exec_driver_sql("SELECT 1").close()
    except DBAPIError:
        connection.rollback()
        connection.exec_driver_sql("SELECT 1").close()
    connection.rollback()


def _lost(connection: Connection, error: Any) -> bool:
    dialect = connection.dialect
    if not isinstance(error, dialect.loaded_dbapi.Error):
        return False
    # An adapter gives a connection up when it cannot even roll back.
    return connection.invalidated or dialect.is_disconnect(error, connection.connection, None)


def _one_line(message: str) -> str:
    return " ".join(message.split()).rstrip(".")

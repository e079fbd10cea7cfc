"""The one door to a user's database."""

import hashlib
import json
import threading
import uuid
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection, StaticPool
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlglot import exp

from sqlagent.core.caches import cache_path
from sqlagent.core.cancel import Cancelled, current
from sqlagent.core.catalog import Catalog, ColumnProfile, Table
from sqlagent.core.errors import HidingError, QueryError, SetupError, SqlAgentError
from sqlagent.core.joins import ForeignKey
from sqlagent.core.notes import TableNote
from sqlagent.core.records import Rows
from sqlagent.db.catalogs import current_catalog
from sqlagent.db.engines import adapter_for
from sqlagent.db.fetch import fetch
from sqlagent.db.inferred_keys import KeyInference
from sqlagent.db.plans import Plan, leading_columns, read_plan
from sqlagent.db.profile import profile_table
from sqlagent.db.source import DataSource, open_source, without_secrets
from sqlagent.sql.guard import guard
from sqlagent.sql.hiding import Hiding

T = TypeVar("T")
_PLAN_ROWS = 10_000
_CHECK_ACCESS = "Check that it is there and that you may read it: its address, name, account and password."


class Database:
    def __init__(
        self,
        source: DataSource,
        max_rows: int = 10_000,
        timeout: float = 30,
        annotate: Callable[[Catalog, Collection[str]], Catalog] = lambda catalog, hidden: catalog,
        include: Iterable[str] = (),
        exclude: Iterable[str] = (),
        date_order: str | None = None,
        decimal: str | None = None,
    ) -> None:
        self.max_rows, self.timeout, self._annotate = max_rows, timeout, annotate
        self._include, self._exclude = _patterns(include), _patterns(exclude)
        self.hiding = json.dumps([self._include, self._exclude]) if self._include or self._exclude else ""
        self._source = open_source(source, date_order, decimal)
        self._borrowed = self._source.engine is source
        self._refreshing = threading.Lock()
        self._turn = threading.RLock() if isinstance(self._source.engine.pool, StaticPool) else nullcontext()
        self._profiles: dict[str, dict[str, ColumnProfile]] = {}
        self._whole: Catalog | None = None
        self._keys: KeyInference | None = None
        self.location: str = self._source.location
        # A database in memory is not the same one next time, so nothing about it is kept on disk.
        self.lasting = bool(self._source.identity_text) and not isinstance(source, Mapping)
        self.identity = hashlib.sha256(ascii(self._source.identity_text or uuid.uuid4()).encode()).hexdigest()[:24]
        self.stamp: tuple[Any, ...] = ()
        try:
            self._adapter = adapter_for(self._source.engine.name)
            self.refresh()
        except BaseException:
            self.close()
            raise

    @property
    def notes(self) -> tuple[TableNote, ...]:
        """What the reader of data files had to guess or leave out."""
        return (*self._hiding.notes(self._source.notes), *(self._keys.notes if self._keys else ()))

    @property
    def files(self) -> tuple[Path, ...]:
        """The user's files that hold the data."""
        return self._source.files

    @property
    def copy_folder(self) -> Path | None:
        """Where our own copy of the user's data files is kept, if there is one."""
        return self._source.copy_folder

    @property
    def hidden(self) -> frozenset[str]:
        """Each table and `table.column` that exists and may not be seen."""
        return _names(self._whole) - _names(self.catalog) if self.hiding and self._whole else frozenset()

    @property
    def untested_keys(self) -> list[ForeignKey]:
        """Joins that only names suggest. They may rank tables, and must not shape a query."""
        return self._keys.untested if self._keys else []

    def refresh(self) -> None:
        """Notice what others have changed. Cheap when they changed nothing."""
        with self._refreshing:
            if self._source.refresh():
                self._whole = None
            kept_as = self.identity if self.lasting else ""
            whole = self._using(lambda db: current_catalog(db, self._adapter.dialect, kept_as, self._whole))
            if not whole.tables:
                raise SetupError(f"{self.location} has no tables. Load data into it, or name another database.")
            if whole is not self._whole:
                self._hiding = Hiding(whole, self._include, self._exclude)
                if not self._hiding.catalog.tables:
                    raise HidingError("include and exclude leave no table to read. Check their patterns.")
                self.catalog = self._annotate(
                    self._hiding.catalog, _names(whole) - _names(self._hiding.catalog) if self.hiding else ()
                )
                self._keys = None
            stamp = (*self._source.stamp, whole.fingerprint)
            if whole is not self._whole or stamp != self.stamp:
                self._profiles = {}
            self._whole, self.stamp = whole, stamp

    def infer_keys(self) -> None:
        """Add the undeclared keys that the data bears out. The catalog is a new object only if its keys changed."""
        with self._refreshing:
            if self._keys is None:
                path = cache_path("keys", self.identity, self.hiding) if self.lasting else None
                self._keys = KeyInference(self.catalog, self._hiding.catalog, path)
            self._keys.advance(self, self.stamp)
            self.catalog = self._keys.catalog

    def execute(self, sql: str, max_rows: int | None = None) -> Rows:
        if current().is_set:
            raise Cancelled
        guard(sql, self.catalog.dialect)
        text = self._hiding.conceal(sql)

        def read(connection: Connection) -> Rows:
            with self._adapter.reading(connection, self.timeout) as reader:
                return fetch(reader, text, max_rows or self.max_rows, self.timeout)

        return self._using(read, users_sql=True)

    def plan(self, sql: str) -> Plan:
        """How the engine would run a query, which passes the same guard and is not run."""
        tables = guard(sql, self.catalog.dialect).find_all(exp.Table)
        names, text = [name for table in tables for name in (table.name, table.alias)], self._hiding.conceal(sql)

        def read(connection: Connection) -> Rows:
            with self._adapter.planning(connection, self.timeout) as reader:
                return fetch(reader, text, _PLAN_ROWS, self.timeout)

        return read_plan(self._using(read, users_sql=True), self.catalog.dialect, names)

    def indexed(self, table: Table) -> frozenset[str]:
        """The visible columns that an index starts with."""
        return self._using(lambda connection: leading_columns(connection, table))

    def profile(self, table: str, column: str) -> ColumnProfile:
        profiles, found = self._profiles, self.catalog.table(table)
        if found and table not in profiles:
            profiles[table] = profile_table(self, found)
        return profiles[table][column]

    def close(self) -> None:
        self._source.close()

    def _using(self, work: Callable[[Connection], T], users_sql: bool = False) -> T:
        """Does `work` on a connection, and sorts its errors by who must act."""
        connected = False
        try:
            with self._turn, self._source.engine.connect() as connection:
                if self._borrowed and self._adapter.goes_stale:
                    _revive(connection)
                connected = True
                try:
                    return work(connection)
                except Exception as error:
                    if _lost(connection, error):
                        connected = False
                        connection.invalidate()
                    raise
        except SqlAgentError:
            raise
        except Exception as error:
            driver_error = self._source.engine.dialect.loaded_dbapi.Error
            expected = isinstance(error, (driver_error, SQLAlchemyError, OSError)) or self._adapter.cure(error)
            if connected and not users_sql and not expected:
                raise
            failure = self._explain(getattr(error, "orig", None) or error, bad_sql=connected and users_sql)
        raise failure  # out here it has no link to the driver's error, which may hold a password

    def _explain(self, error: Exception, bad_sql: bool) -> SqlAgentError:
        message, cure = self._adapter.message(error), self._adapter.cure(error)
        if bad_sql and isinstance(error, UnicodeError):
            return QueryError(f"The query or its result holds text that is not valid Unicode: {error}.")
        if bad_sql and not cure:
            return QueryError(f"The database rejected the query: {_one_line(message)}.")
        message = _one_line(without_secrets(message, self._source.engine.url))
        return SetupError(f"{self.location} cannot be read: {message}. {cure or _CHECK_ACCESS}")


def _names(catalog: Catalog) -> frozenset[str]:
    return frozenset(n for t in catalog.tables for n in (t.name, *(f"{t.name}.{c.name}" for c in t.columns)))


def _patterns(given: Iterable[str] | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())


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
    return dialect.is_disconnect(error, None if connection.invalidated else connection.connection, None)


def _one_line(message: str) -> str:
    return " ".join(message.split()).rstrip(".")

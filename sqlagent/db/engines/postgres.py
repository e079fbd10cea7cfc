"""PostgreSQL: a read-only transaction and a cursor on the server."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine

from sqlagent.db.engines.adapter import CONNECT_SECONDS, Adapter, Reader, driver_connection, server_limit_ms

_DEFAULTS = {
    "connect_timeout": str(CONNECT_SECONDS),
    "application_name": "sqlagent",
    "client_encoding": "utf8",
    "keepalives_idle": "30",
}
# All local to the transaction, so a pooler may share the connection. Strings are read as the guard reads them.
_BEGIN = """SET TRANSACTION READ ONLY; SET LOCAL statement_timeout = {}; SET LOCAL standard_conforming_strings = on;
SET LOCAL cursor_tuple_fraction = 1"""
_OUTAGES = ("08", "28", "53100", "53300", "57P", "58", "XX001", "XX002")  # SQLSTATE


class Postgres(Adapter):
    driver, extra, goes_stale = "postgresql+psycopg", "postgres", True

    def create(self, url: URL) -> Engine:
        if url.drivername != self.driver:
            return super().create(url)
        url = url.set(query={**_DEFAULTS, **url.query})
        return create_engine(url, pool_pre_ping=True, max_overflow=-1, connect_args={"prepare_threshold": None})

    @contextmanager
    def reading(self, connection: Connection, timeout: float) -> Iterator[Reader]:
        raw, driver = driver_connection(connection), connection.dialect.driver
        autocommit, raw.autocommit = raw.autocommit, False
        cursor = raw.cursor("sqlagent") if driver.startswith("psycopg") else raw.cursor()
        try:
            with closing(raw.cursor()) as setup:
                setup.execute(_BEGIN.format(server_limit_ms(timeout)))
            if driver == "psycopg":
                for name in ("date", "time", "timetz", "timestamp", "timestamptz", "interval"):
                    cursor.adapters.register_loader(name, _lenient_loader())
            yield Reader(cursor.execute, cursor, lambda: getattr(raw, "cancel_safe", raw.cancel)())
        finally:
            with suppress(Exception):  # the rollback closes it in any case
                cursor.close()
            try:
                raw.rollback()
                raw.autocommit = autocommit
            except Exception:
                connection.invalidate()

    @contextmanager
    def planning(self, connection: Connection, timeout: float) -> Iterator[Reader]:
        """A cursor on the server cannot explain. Binary results keep the server to one statement, as that did."""
        options = {"binary": True} if connection.dialect.driver == "psycopg" else {}
        with self.reading(connection, timeout) as reader, closing(driver_connection(connection).cursor()) as cursor:
            yield Reader(
                lambda sql: cursor.execute(f"EXPLAIN (FORMAT JSON) {sql}", **options), cursor, reader.interrupt
            )

    def cure(self, error: Exception) -> str | None:
        return "Check the server." if (getattr(error, "sqlstate", None) or "").startswith(_OUTAGES) else None

    def message(self, error: Exception) -> str:
        report: Any = getattr(error, "diag", None)
        if not report or not report.message_primary:
            return str(error)
        return ". ".join(filter(None, (report.message_primary, report.message_hint)))


@cache
def _lenient_loader() -> type:
    """Gives as text what Python's dates cannot hold: 'infinity', 44 BC, 24:00."""
    import psycopg
    from psycopg.adapt import Loader

    class Lenient(Loader):
        def __init__(self, oid: int, context: Any = None) -> None:
            super().__init__(oid, context)
            strict: Any = psycopg.adapters.get_loader(oid, self.format)
            self._strict = strict(oid, context)

        def load(self, data: Any) -> Any:
            try:
                return self._strict.load(data)
            except (psycopg.DataError, NotImplementedError):
                return bytes(data).decode()

    return Lenient

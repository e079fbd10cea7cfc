"""PostgreSQL: a read-only transaction and a cursor on the server."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from decimal import Decimal
from functools import cache, partial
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
_MONEY_TYPES = (790, 791)  # money, and an array of it
_OUTAGES = ("08", "28", "53100", "53300", "57P", "58", "XX001", "XX002")  # SQLSTATE
_FETCHED_AT_ONCE = 1_000  # the server sets these rows aside before it sends the first
_CONFLICTS = ("40", "55P03", "57014", "72000")  # with a replica's recovery, a lock, an administrator or a vacuum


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
            reader = Reader(cursor.execute, cursor, lambda: getattr(raw, "cancel_safe", raw.cancel)())
            if driver == "psycopg":  # its `fetchmany` holds a whole batch, however large its rows are
                reader.execute = partial(_declare, cursor)
                reader.stream = lambda most: _streamed(cursor, most)
            elif driver == "psycopg2":  # it cannot stream, and each batch is a round trip
                reader.batch = 100
            yield reader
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
        state = getattr(getattr(error, "diag", None), "sqlstate", None) or ""
        if state.startswith(_CONFLICTS):
            return "The server broke the query off for other work. Try again."
        return "Check the server." if state.startswith(_OUTAGES) else None

    def message(self, error: Exception) -> str:
        report: Any = getattr(error, "diag", None)
        if not report or not report.message_primary:
            return str(error)
        return ". ".join(filter(None, (report.message_primary, report.message_hint)))


def _streamed(cursor: Any, most: int) -> Generator[Any, None, None]:
    while most > 0:
        wanted, arrived = min(most, _FETCHED_AT_ONCE), 0
        with closing(cursor.stream(f"FETCH FORWARD {wanted} FROM {cursor.name}")) as rows:
            for row in rows:
                arrived += 1
                yield row
        if arrived < wanted:
            return
        most -= arrived


def _declare(cursor: Any, sql: str) -> None:
    """Only the server knows how many decimals its money has, so it is asked where a result holds any."""
    cursor.execute(sql)
    if any(column.type_code in _MONEY_TYPES for column in cursor.description or ()):
        with closing(cursor.connection.cursor()) as asking:
            [(decimals,)] = asking.execute("SELECT scale('0'::money::numeric)").fetchall()
        cursor.adapters.register_loader("money", _money_loader(decimals))


@cache
def _money_loader(decimals: int) -> type:
    """Money comes with all its decimals, as the server's locale writes it: ($1,200.50), or -1.200,50 €."""
    from psycopg.adapt import Loader

    class Money(Loader):
        def load(self, data: Any) -> Decimal:
            text = bytes(data).decode(errors="replace")
            sign = "-" if re.search("[-(\u2212]", text) else ""
            return Decimal(f"{sign}{re.sub('[^0-9]', '', text)}E-{decimals}")

    return Money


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

"""How much `optimize` gains on a large table: python benchmarks/optimize.py [POSTGRESQL_URL]

On PostgreSQL it makes a database of its own, and drops it. It fails if a gain is under five times.
"""

import os
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

import sqlalchemy

import sqlagent
from sqlagent.assistant import team_of

TARGET = 5
NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) "
DAYS = {"sqlite": "datetime('2015-01-01', '+' || (i / 80) || ' days')", "postgresql": "DATE '2015-01-01' + i / 80"}
ONE_DAY = {"sqlite": "date(taken_at)", "postgresql": "CAST(taken_at AS DATE)"}
QUERIES = {
    "correlated subquery": "SELECT m.id, (SELECT SUM(r.amount) FROM readings r WHERE r.meter_id = m.id) AS total "
    "FROM meters m",
    "filter that defeats an index": "SELECT SUM(amount) AS total FROM readings WHERE {} = '2020-02-03'",
}


def fill(url: sqlalchemy.URL) -> None:
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    with engine.begin() as connection:
        for statement in (
            "CREATE TABLE meters (id INTEGER PRIMARY KEY)",
            "CREATE TABLE readings (id INTEGER PRIMARY KEY, meter_id INTEGER, taken_at TIMESTAMP, amount INTEGER)",
            NUMBERS.format(100) + "INSERT INTO meters SELECT i FROM n",
            NUMBERS.format(300_000) + f"INSERT INTO readings SELECT i, i % 97, {DAYS[engine.name]}, i % 13 FROM n",
            "CREATE INDEX by_time ON readings (taken_at)",
            "ANALYZE",
        ):
            connection.execute(sqlalchemy.text(statement))


def seconds(sa: sqlagent.Assistant, sql: str) -> float:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        team_of(sa).database.execute(sql)
        times.append(time.perf_counter() - started)
    return median(times)


def gains(url: sqlalchemy.URL) -> Iterator[float]:
    fill(url)
    with sqlagent.connect(url.render_as_string(hide_password=False)) as sa:
        for name, form in QUERIES.items():
            sql = form.format(ONE_DAY[url.get_backend_name()])
            before, after = seconds(sa, sql), seconds(sa, sa.optimize(sql).sql)
            print(
                f"{url.get_backend_name()}, {name}: {before * 1000:.1f} to {after * 1000:.1f} ms, {before / after:.1f}x"
            )
            yield before / after


@contextmanager
def scratch(server: str) -> Iterator[sqlalchemy.URL]:
    url, name = sqlalchemy.make_url(server).set(drivername="postgresql+psycopg"), f"bench_{uuid.uuid4().hex[:12]}"
    with sqlalchemy.create_engine(url, isolation_level="AUTOCOMMIT").connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"SQLAGENT_HOME": folder, "SQLAGENT_EMBEDDING_MODEL": "none"}
        found = list(gains(sqlalchemy.make_url(f"sqlite:///{folder}/large.db")))
        for server in sys.argv[1:]:
            with scratch(server) as url:
                found += gains(url)
    sys.exit(min(found) < TARGET)

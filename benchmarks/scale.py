"""Ten times the tables or rows may cost at most twelve times the time.

python benchmarks/scale.py [--tables 200] [--rows 100000] [--postgres URL]

The PostgreSQL account must be allowed to create databases. Each one that is made here is dropped again.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy

import sqlagent
from sqlagent.core.settings import home

LIMIT = 12
RUNS = 3


def wide(tables: int) -> list[str]:
    fields = ", ".join(f"field_{i} TEXT" for i in range(15))
    script = []
    for i in range(tables):
        script.append(f"CREATE TABLE part_{i} (id INT PRIMARY KEY, up INT REFERENCES part_{i // 2} (id), {fields})")
        script.append(f"INSERT INTO part_{i} (id, field_0) VALUES (1, 'label {i}')")
    return [*script, *tall(10)]


def tall(rows: int) -> list[str]:
    numbers = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {rows})"
    return [f"CREATE TABLE visits AS {numbers} SELECT i AS minutes, 'gate ' || (i / 1000) AS gate FROM n"]


def run(url: str, script: list[str]) -> None:
    target = sqlalchemy.make_url(url)
    if target.drivername != "sqlite":
        target = target.set(drivername="postgresql+psycopg")
    engine = sqlalchemy.create_engine(target, isolation_level="AUTOCOMMIT", poolclass=sqlalchemy.NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql(
            "PRAGMA synchronous = OFF" if engine.name == "sqlite" else "SET synchronous_commit = off"
        )
        for statement in script:
            connection.exec_driver_sql(statement)


@contextmanager
def scratch(server: str | None) -> Iterator[str]:
    if not server:
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/scale.db"
        return
    name = f"scale_{uuid.uuid4().hex[:12]}"
    run(server, [f"CREATE DATABASE {name}"])
    try:
        yield sqlalchemy.make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        run(server, [f"DROP DATABASE {name} WITH (FORCE)"])


def session(url: str) -> float:
    """Connect, link a question and run a checked query."""
    started = time.perf_counter()
    with sqlagent.connect(url) as sa:
        assert "visits" in sa.link("minutes of visits by gate").tables
        assert sa.run("SELECT gate, SUM(minutes) FROM visits GROUP BY gate").status == "answered"
    return time.perf_counter() - started


def finish_indexing(url: str) -> None:
    """A large schema's values are read over several questions."""
    sizes: list[int] = []
    with sqlagent.connect(url) as sa:
        while len(sizes) < 2 or sizes[-1] != sizes[-2]:
            sa.link("visits")
            sizes.append(sum(file.stat().st_size for file in home().glob("values/*.json")))


def measure(server: str | None, script: list[str]) -> tuple[float, float]:
    """Median seconds with an empty state folder, and with a complete one."""
    with scratch(server) as url, tempfile.TemporaryDirectory() as folder:
        run(url, script)
        first = []
        for attempt in range(RUNS):
            os.environ["SQLAGENT_HOME"] = f"{folder}/{attempt}"
            first.append(session(url))
        finish_indexing(url)
        return statistics.median(first), statistics.median(session(url) for _ in range(RUNS))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--postgres", metavar="URL")
    options = parser.parse_args()
    measure(None, tall(10))  # pays for imports
    worst = 0.0
    for name, server in [("SQLite", None), *([("PostgreSQL", options.postgres)] if options.postgres else [])]:
        for unit, make, size in (("tables", wide, options.tables), ("rows", tall, options.rows)):
            small, large = measure(server, make(size)), measure(server, make(10 * size))
            for state, few, many in zip(("first", "again"), small, large, strict=True):
                worst = max(worst, many / few)
                print(
                    f"{name}, {size:,} to {10 * size:,} {unit}, {state}: {few:.2f} s to {many:.2f} s, x{many / few:.1f}"
                )
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())

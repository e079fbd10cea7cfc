"""What sqlagent adds on a server: memory for a huge result, and time for a large aggregate.

python benchmarks/engines.py [--rows 10000000] [--schema sf1] [--repeats 7]

Uses the tests' servers: those named by SQLAGENT_TEST_POSTGRES and SQLAGENT_TEST_TRINO, or else new ones.
"""

import argparse
import os
import resource
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil
import sqlalchemy
import trino

import sqlagent

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
import scratch
import servers

AGGREGATE = """SELECT returnflag, linestatus, SUM(quantity), AVG(extendedprice), COUNT(*)
FROM lineitem GROUP BY returnflag, linestatus"""


def timed(work):
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def postgres_memory(rows):
    with servers.running("postgres") as url, scratch.on_server("postgres", url) as database:
        database.run(
            "CREATE UNLOGGED TABLE events AS SELECT i AS id, md5(i::text) AS code, i % 997 * 0.01 AS amount, "
            f"DATE '2020-01-01' + i % 2000 AS day FROM generate_series(1, {rows}) AS i; ANALYZE events"
        )
        with sqlagent.connect(database.url) as sa:
            before = psutil.Process().memory_info().rss
            answer, seconds = timed(lambda: sa.run("SELECT * FROM events"))
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    assert answer.status == "answered", answer.findings
    added = max(0, peak - before) / 2**20
    print(f"PostgreSQL, SELECT * on {rows:,} rows: {added:.0f} MB added, {seconds:.2f} s (target: under 100 MB)")
    return added < 100


def trino_time(schema, repeats):
    with servers.running("trino") as server:
        url = sqlalchemy.make_url(server).set(database=f"tpch/{schema}")
        driver = trino.dbapi.connect(url.host, url.port, url.username, catalog="tpch", schema=schema)
        with closing(driver), sqlagent.connect(url.render_as_string(hide_password=False)) as sa:
            bare, ours = [], []
            for _ in range(repeats + 1):  # in turns; the first warms the cluster and profiles the table
                rows, seconds = timed(lambda: driver.cursor().execute(AGGREGATE).fetchall())
                bare.append(seconds)
                answer, seconds = timed(lambda: sa.run(AGGREGATE))
                ours.append(seconds)
                assert sorted(row[-1] for row in answer.rows) == sorted(row[-1] for row in rows), answer.findings
    theirs, mine = statistics.median(bare[1:]), statistics.median(ours[1:])
    print(
        f"Trino, an aggregate over {sum(row[-1] for row in rows):,} rows: {mine:.2f} s (the first {ours[0]:.2f} s), "
        f"bare driver {theirs:.2f} s: {mine / theirs:.2f} times (target: at most 1.2)"
    )
    return mine / theirs <= 1.2


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--schema", default="sf1", help="a schema of the tpch catalog")
    parser.add_argument("--repeats", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["SQLAGENT_HOME"]:
        met = [postgres_memory(arguments.rows), trino_time(arguments.schema, arguments.repeats)]
    sys.exit(not all(met))

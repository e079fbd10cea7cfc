"""Join a sheet of 10,000 rows to an aggregate of five million PostgreSQL rows, against that aggregate alone.

Uses the server that SQLAGENT_TEST_POSTGRES names, or else a new one.
"""

import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import psutil

import sqlagent

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
import scratch
import servers

SALES = """CREATE UNLOGGED TABLE sales AS SELECT i AS id, i % 10000 AS store_id, i % 997 * 0.01 AS amount
FROM generate_series(1, 5000000) AS i; ANALYZE sales"""
ALONE = "SELECT store_id, SUM(amount) AS sold FROM {}sales GROUP BY store_id"
JOINS = {
    "to a subquery": f"SELECT store_id, sold - target FROM ({ALONE.format('shop.')}) JOIN targets USING (store_id)",
    "grouped afterwards": """SELECT t.store_id, SUM(s.amount) - MAX(t.target) FROM plan.targets t
        JOIN shop.sales s ON s.store_id = t.store_id GROUP BY 1""",
}


def seconds(sa, sql):
    started = time.perf_counter()
    answer = sa.run(sql)
    assert len(answer.rows) == 10_000, answer.findings
    return time.perf_counter() - started


with (
    servers.running("postgres") as url,
    scratch.on_server("postgres", url) as shop,
    tempfile.TemporaryDirectory() as folder,
):
    shop.run(SALES)
    sheet = Path(folder) / "plan.xlsx"
    pd.DataFrame({"store_id": range(10_000), "target": 2_000}).to_excel(sheet, sheet_name="targets", index=False)
    with sqlagent.connect(shop.url) as one:
        seconds(one, ALONE.format(""))
        before = psutil.Process().memory_info().rss
        with sqlagent.connect({"shop": shop.url, "plan": sheet}) as several:
            for name, sql in JOINS.items():
                turns = [(seconds(one, ALONE.format("")), seconds(several, sql)) for _ in range(6)][1:]
                alone, joined = map(statistics.median, zip(*turns, strict=True))
                print(f"Joined {name}: {joined:.2f} s against {alone:.2f} s, {joined / alone:.2f} times (target: 2)")
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(f"Memory added, with reading the sheet: {(peak - before) / 2**20:.0f} MB (target: under 300)")

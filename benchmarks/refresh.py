"""What a warm refresh costs beside its queries: python benchmarks/refresh.py

Twelve tiles over a million rows in SQLite. It fails if a refresh takes over 1.2 times the tiles' queries, run one
after another on a bare connection. "Changed" is the same after a write, when the checks run again; it has no target.
"""

import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

import yaml

import sqlagent

TARGET = 1.2
DATA = """
CREATE TABLE shops (id INTEGER PRIMARY KEY, city TEXT, region TEXT);
CREATE TABLE sales (id INTEGER PRIMARY KEY, shop_id INTEGER REFERENCES shops, sold_on TEXT, channel TEXT, amount REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)
INSERT INTO sales SELECT i, i % 200, date('2021-01-01', '+' || (i / 800) || ' days'), 'c' || (i % 7), i % 997 FROM n;
INSERT INTO shops SELECT DISTINCT shop_id, 'city ' || (shop_id % 40), 'region ' || (shop_id % 5) FROM sales;
"""
JOINED = "sales JOIN shops ON shops.id = sales.shop_id"
HEADLINES = [
    f"SELECT {each} AS figure FROM sales" for each in ("SUM(amount)", "AVG(amount)", "MAX(amount)", "COUNT(*)")
]
OTHERS = [
    "SELECT strftime('%Y-%m', sold_on) AS month, SUM(amount) AS amount FROM sales GROUP BY 1",
    "SELECT strftime('%Y', sold_on) AS year, COUNT(*) AS sales FROM sales GROUP BY 1",
    "SELECT channel, SUM(amount) AS amount FROM sales GROUP BY 1",
    "SELECT channel, COUNT(DISTINCT shop_id) AS shops FROM sales GROUP BY 1",
    f"SELECT region, SUM(amount) AS amount FROM {JOINED} GROUP BY 1",
    f"SELECT city, SUM(amount) AS amount FROM {JOINED} GROUP BY 1 ORDER BY 2 DESC LIMIT 10",
    f"SELECT region, channel, AVG(amount) AS amount FROM {JOINED} GROUP BY 1, 2",
    "SELECT id, sold_on, amount FROM sales ORDER BY amount DESC, id LIMIT 20",
]
FILTERS = [
    {"name": "date", "kind": "date", "column": "sales.sold_on"},
    {"name": "region", "kind": "category", "column": "shops.region"},
]


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def main(folder: Path) -> bool:
    os.environ["SQLAGENT_HOME"] = str(folder / "home")
    tiles = [{"title": sql, "sql": sql, "compare": "year" if sql in HEADLINES else ""} for sql in HEADLINES + OTHERS]
    (folder / "sales.yaml").write_text(yaml.safe_dump({"version": 1, "filters": FILTERS, "tiles": tiles}))
    with closing(sqlite3.connect(folder / "sales.db")) as bare:
        bare.executescript(DATA)
        with sqlagent.connect(folder / "sales.db") as assistant:
            board = assistant.open_dashboard(folder / "sales.yaml")
            assert all(tile.rows for tile in board.tiles)
            serial = seconds(lambda: [bare.execute(tile["sql"]).fetchall() for tile in tiles])
            warm = seconds(board.refresh)
            bare.executescript("UPDATE sales SET amount = amount + 1 WHERE id = 1")
            changed = seconds(board.refresh, 1)
    print(f"One after another {serial:.2f} s, on {os.cpu_count()} cores")
    print(f"Warm {warm:.2f} s ({warm / serial:.2f} times); changed {changed:.2f} s ({changed / serial:.2f} times)")
    return warm <= TARGET * serial


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))

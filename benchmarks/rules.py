"""A query under a row rule, against the same query with its filter written in. Run it on an idle machine.

    python benchmarks/rules.py [sqlite duckdb postgres mysql]

Both go through `run`, in turn, and each time is the median of 9. The rule leaves a fifth of the customers.
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlagent

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import servers
from scratch import Scratch, on_server

RUNS, MOST = 9, 1.2
ACCESS = """
version: 1
roles: {desk: {rows: {customers: "customers.region = :region"}}}
users: {desk: {role: desk, attributes: {region: 2}}}
"""
NUMBERS = "(SELECT a.n + 100 * b.n + 10000 * c.n + 1 AS i FROM hundred a, hundred b, hundred c WHERE c.n < {}) numbers"
DATA = [
    "CREATE TABLE hundred (n INTEGER)",
    "INSERT INTO hundred VALUES " + ", ".join(f"({n})" for n in range(100)),
    "CREATE TABLE customers (id INTEGER PRIMARY KEY, region INTEGER NOT NULL, segment INTEGER)",
    "CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL, channel INTEGER, total INTEGER, "
    "FOREIGN KEY (customer_id) REFERENCES customers (id))",
    "CREATE TABLE items (id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL, product INTEGER, amount INTEGER, "
    "FOREIGN KEY (order_id) REFERENCES orders (id))",
    f"INSERT INTO customers SELECT i, i % 5, i % 7 FROM {NUMBERS.format(2)}",
    f"INSERT INTO orders SELECT i, (i * 7919) % 20000 + 1, i % 3, i % 97 FROM {NUMBERS.format(20)}",
    f"INSERT INTO items SELECT i, (i * 31) % 200000 + 1, i % 50, i % 89 FROM {NUMBERS.format(60)}",
    "CREATE INDEX orders_customer ON orders (customer_id)",
    "CREATE INDEX items_order ON items (order_id)",
]
TO_CUSTOMERS = "JOIN customers c ON c.id = o.customer_id"
TO_ORDERS = "JOIN orders o ON o.id = i.order_id"
# Each with the joins that its filter needs.
QUERIES = {
    "customers by segment": ("SELECT c.segment, COUNT(*) FROM customers c {} WHERE {} GROUP BY c.segment", ""),
    "orders by channel": ("SELECT o.channel, SUM(o.total) FROM orders o {} WHERE {} GROUP BY o.channel", TO_CUSTOMERS),
    "items by product": (
        "SELECT i.product, SUM(i.amount) FROM items i {} WHERE {} GROUP BY i.product",
        f"{TO_ORDERS} {TO_CUSTOMERS}",
    ),
    "all three joined": (
        f"SELECT c.segment, SUM(i.amount) FROM items i {TO_ORDERS} {TO_CUSTOMERS} {{}} WHERE {{}} GROUP BY c.segment",
        "",
    ),
    "one order's items": (
        "SELECT i.product, i.amount FROM items i {} WHERE i.order_id = 1004 AND {}",
        f"{TO_ORDERS} {TO_CUSTOMERS}",
    ),
}


@contextmanager
def database(name: str, folder: Path) -> Iterator[Scratch]:
    if name in ("sqlite", "duckdb"):
        yield Scratch(name, f"{name}:///{folder / f'shop.{name}'}")
        return
    with servers.running(name) as url, on_server(name, url) as scratch:
        yield scratch


def timed(assistant: sqlagent.Assistant, sql: str) -> tuple[float, list[tuple[object, ...]]]:
    started = time.perf_counter()
    rows = assistant.run(sql).rows
    return 1000 * (time.perf_counter() - started), sorted(rows)


def measure(everyone: sqlagent.Assistant) -> bool:
    holds = True
    for name, (shape, joins) in QUERIES.items():
        ruled, written = [], []
        for _ in range(RUNS):
            took, rows = timed(everyone.as_user("desk"), shape.format("", "1 = 1"))
            ruled.append(took)
            took, expected = timed(everyone, shape.format(joins, "c.region = 2"))
            written.append(took)
            assert rows and rows == expected, name
        under_rule, by_hand = statistics.median(ruled), statistics.median(written)
        print(f"  {name:22} {under_rule:6.1f} ms against {by_hand:6.1f}: {under_rule / by_hand:.2f} times", flush=True)
        holds &= under_rule <= MOST * by_hand
    return holds


def main() -> int:
    holds = True
    with tempfile.TemporaryDirectory() as made:
        folder = Path(made)
        os.environ["SQLAGENT_HOME"] = str(folder / "home")
        (folder / "access.yaml").write_text(ACCESS)
        for name in sys.argv[1:] or ("sqlite", "duckdb", "postgres", "mysql"):
            print(name)
            with database(name, folder) as scratch:
                analyse = "ANALYZE TABLE customers, orders, items" if name == "mysql" else "ANALYZE"
                scratch.run([*DATA, analyse])
                with sqlagent.connect(scratch.url, access=folder / "access.yaml") as everyone:
                    holds &= measure(everyone)
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())

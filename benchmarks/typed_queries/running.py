"""How fast the compiled SQL runs, beside SQL written for the purpose: python benchmarks/typed_queries/running.py

Five million orders, in DuckDB and PostgreSQL. The two statements run turn by turn on a bare connection, and must give
the same rows. It fails if the best run of any compiled query takes over 1.2 times the best of its counterpart.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import shop

import sqlagent
from sqlagent.assistant import team_of
from sqlagent.metrics.compiler import compile_plan
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.resolving import resolve

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
import scratch
import servers

TARGET, ORDERS = 1.2, 5_000_000
ROUNDS = {"duckdb": 15, "postgres": 4}
JOINED = "orders o LEFT JOIN customers c ON c.id = o.customer_id"
IN_2024 = "placed >= DATE '2024-01-01' AND placed < DATE '2025-01-01'"
ALL_BY_COUNTRY = f"SELECT country, COUNT(*) FROM {JOINED} GROUP BY 1"
CASES = [
    (
        {"metrics": ["revenue"], "by": ["month"]},
        "SELECT date_trunc('month', placed), SUM(total) FROM orders GROUP BY 1",
    ),
    (
        {"metrics": ["margin", "web_revenue"], "by": ["customers.country"], "period": 2024},
        "SELECT country, 1.0 * SUM(profit) / SUM(total), COALESCE(SUM(total) FILTER (WHERE channel = 'c1'), 0) "
        f"FROM {JOINED} WHERE {IN_2024} GROUP BY 1",
    ),
    (
        {"metrics": ["tickets_per_order"], "by": ["customers.country"]},
        f"WITH o AS (SELECT country, COUNT(*) AS n FROM {JOINED} GROUP BY 1), t AS (SELECT country, COUNT(*) AS n "
        "FROM tickets LEFT JOIN customers c ON c.id = customer_id GROUP BY 1) "
        "SELECT country, 1.0 * COALESCE(t.n, 0) / o.n FROM o LEFT JOIN t USING (country)",
    ),
    (
        {"metrics": ["share(revenue)"], "by": ["orders.channel"]},
        "SELECT channel, 100.0 * SUM(total) / SUM(SUM(total)) OVER () FROM orders GROUP BY 1",
    ),
    (
        {"metrics": ["growth(revenue)", "running(revenue)"], "by": ["month"], "period": 2024},
        "WITH m AS (SELECT date_trunc('month', placed) AS month, SUM(total) AS t FROM orders "
        "WHERE placed >= DATE '2023-12-01' AND placed < DATE '2025-01-01' GROUP BY 1) "
        "SELECT a.month, 100.0 * (a.t - b.t) / b.t, SUM(a.t) OVER (ORDER BY a.month) "
        "FROM m a JOIN m b ON b.month = a.month - INTERVAL '1 month'",
    ),
    (
        {"metrics": ["revenue", "year_ago(revenue)"], "period": 2024},
        "SELECT SUM(total) FILTER (WHERE placed >= DATE '2024-01-01'), SUM(total) FILTER (WHERE placed < "
        "DATE '2024-01-01') FROM orders WHERE placed >= DATE '2023-01-01' AND placed < DATE '2025-01-01'",
    ),
    (
        {"metrics": ["revenue"], "where": ["lines.kind = 'k3'"]},
        "SELECT SUM(total) FROM orders WHERE id IN (SELECT order_id FROM lines WHERE kind = 'k3')",
    ),
    (
        {"metrics": ["revenue"], "by": ["lines.kind"], "period": 2024},
        "SELECT kind, SUM(total) FROM (SELECT DISTINCT kind, o.id, total FROM orders o "
        f"LEFT JOIN lines l ON l.order_id = o.id WHERE {IN_2024}) x GROUP BY 1",
    ),
    (
        {"metrics": ["revenue"], "by": ["year", "customers.country"], "limit": 2, "per": ["year"]},
        "SELECT year, country, t FROM (SELECT year, country, t, ROW_NUMBER() OVER (PARTITION BY year "
        "ORDER BY t DESC, country) AS place FROM (SELECT date_trunc('year', placed) AS year, country, SUM(total) AS t "
        f"FROM {JOINED} GROUP BY 1, 2) x) y WHERE place <= 2",
    ),
    (
        {"metrics": ["backlog"], "by": ["month"], "period": 2024},
        "WITH m AS (SELECT CAST(month AS DATE) AS month, CAST(month + INTERVAL '1 month' AS DATE) AS next "
        "FROM generate_series(TIMESTAMP '2024-01-01', TIMESTAMP '2024-12-01', INTERVAL '1 month') AS g(month)) "
        "SELECT month, COUNT(*) FROM m JOIN tickets ON opened < next AND (closed IS NULL OR closed >= next) GROUP BY 1",
    ),
]


def best_times(connection, statements: list[str], rounds: int) -> list[float]:
    times = {text: [] for text in statements}
    for text in statements * rounds:
        started = time.perf_counter()
        connection.exec_driver_sql(text).fetchall()
        times[text].append(time.perf_counter() - started)
    return [min(each) for each in times.values()]


def measure(database: scratch.Scratch, knowledge: Path) -> bool:
    database.run(shop.script(ORDERS) + (["VACUUM"] if database.name == "postgres" else []))
    with sqlagent.connect(database.url, knowledge) as sa:
        team = team_of(sa)
        plans = [resolve(MetricQuery.of(query), team.database, team.expert.definitions) for query, _ in CASES]
        compiled = [compile_plan(plan, team.database).sql for plan in plans]
    ratios, rounds = [], ROUNDS[database.name]
    with servers.writer(database.name, database.url).connect() as connection:
        for (query, written), sql in zip(CASES, compiled, strict=True):
            rows = [shop.comparable(connection.exec_driver_sql(text).fetchall()) for text in (sql, written)]
            assert rows[0] and rows[0] == rows[1], query
            own, other = best_times(connection, [sql, written], rounds)
            ratios.append(own / other)
            print(f"{database.name}: {own / other:.2f} times {other:.3f} s: {query}", flush=True)
        kept, lost = best_times(connection, [ALL_BY_COUNTRY, ALL_BY_COUNTRY.replace("LEFT ", "")], rounds)
    print(f"{database.name}: keeping the orders of no customer takes {kept / lost:.2f} times an inner join")
    print(f"{database.name}: from {min(ratios):.2f} to {max(ratios):.2f} times (target: {TARGET})")
    return max(ratios) <= TARGET


def main(folder: Path) -> bool:
    os.environ["SQLAGENT_HOME"] = str(folder / "home")
    (folder / "terms.yaml").write_text(shop.KNOWLEDGE)
    on_duckdb = measure(scratch.Scratch("duckdb", f"duckdb:///{folder / 'shop.duckdb'}"), folder / "terms.yaml")
    with servers.running("postgres") as url, scratch.on_server("postgres", url) as database:
        return measure(database, folder / "terms.yaml") and on_duckdb


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(not main(Path(temporary)))

"""An orchard's harvest, and typed queries that must give the same rows on a warehouse as on DuckDB."""

from datetime import date, datetime, timedelta
from decimal import Decimal

import duckdb
import sqlglot

import sqlagent

GROWERS = [(1, "Aino", "Lapland"), (2, "O'Hara", "Kerry"), (3, "Wen", "Åland"), (4, "Idle", None)]
START = datetime(2023, 12, 20, 23, 30)
CRATES = [
    (
        number,
        number % 3 + 1 if number % 17 else None,
        ("pear", "plum", "quince")[number % 7 % 3],
        number * 7 % 11 + 1,
        Decimal(number * 37 % 1000) / 100,
        START + timedelta(days=5 * number),
        1_704_000_000 + 400_000 * number,
    )
    for number in range(1, 100)
]
LEASES = [(1, 1, date(2024, 1, 15), date(2024, 3, 10)), (2, 2, date(2024, 2, 1), None)]
TABLES = {
    "growers": ("id INT NOT NULL, name VARCHAR(40), region VARCHAR(40)", GROWERS),
    "crates": (
        "id INT NOT NULL, grower_id INT, fruit VARCHAR(20), kilos INT, price DECIMAL(9, 2), picked_at TIMESTAMP, "
        "scanned_ts BIGINT",
        CRATES,
    ),
    "leases": ("id INT NOT NULL, grower_id INT, starts DATE, ends DATE", LEASES),
}
KNOWLEDGE = """
version: 2
metrics:
  - {name: weight, table: crates, sql: SUM(crates.kilos), time: crates.picked_at}
  - {name: scans, table: crates, sql: COUNT(*), time: crates.scanned_ts}
  - {name: plots, table: leases, sql: COUNT(*), time: [leases.starts, leases.ends]}
"""
QUERIES = [
    *({"metrics": ["weight"], "by": [grain]} for grain in ("day", "week", "month", "quarter", "year")),
    {"metrics": ["AVG(crates.kilos)", "AVG(crates.price)", "SUM(crates.price) / SUM(crates.kilos)"]},
    {"metrics": ["weight", "share(weight)"], "by": ["growers.region"], "order": ["-weight"], "limit": 3},
    {"metrics": ["weight", "COUNT(growers.id)"], "by": ["growers.name"]},
    {"metrics": ["weight", "growth(weight)", "running(weight)"], "by": ["month"], "period": "2024"},
    {"metrics": ["weight", "previous(weight)"], "by": ["week"], "period": "2024-Q1"},
    {"metrics": ["weight", "year_ago(weight)"], "by": ["quarter"]},
    {"metrics": ["running(weight)"], "by": ["year"]},
    {"metrics": ["weight"], "by": ["year", "crates.fruit"], "order": ["-weight"], "limit": 1, "per": ["year"]},
    {"metrics": ["weight"], "by": ["crates.fruit"], "where": ["growers.name LIKE 'O_Hara'", "{weight} > 55"]},
    {"metrics": ["weight"], "where": ["growers.region = 'Åland'"]},
    {"metrics": ["MIN(crates.kilos)", "COUNT(crates.id)"], "where": ["crates.kilos > 99"]},
    {"metrics": ["COUNT(growers.id)"], "where": ["crates.fruit = 'plum'"]},
    {"metrics": ["plots"], "by": ["month"], "period": "2024-Q1"},
    {"metrics": ["scans"], "by": ["quarter"], "period": "2024"},
    {"by": ["growers.name", "growers.region"], "order": ["growers.region"], "limit": 2},
]


def statements(dialect="duckdb"):
    for name, (columns, rows) in TABLES.items():
        yield f"CREATE TABLE {name} ({columns})"
        values = sqlglot.exp.values([tuple(str(v) if isinstance(v, date) else v for v in row) for row in rows])
        yield f"INSERT INTO {name} VALUES {', '.join(row.sql(dialect) for row in values.expressions)}"


def planted(path=":memory:"):
    connection = duckdb.connect(str(path))
    for statement in statements():
        connection.execute(statement)
    return connection


def connect(source, folder, **settings):
    (folder / "orchard.yaml").write_text(KNOWLEDGE)
    return sqlagent.connect(source, knowledge=folder / "orchard.yaml", **settings)


def differences(source, folder, **settings):
    """The typed queries whose rows on `source` are not DuckDB's."""
    planted(folder / "orchard.duckdb").close()
    found = []
    with connect(folder / "orchard.duckdb", folder) as usual, connect(source, folder, **settings) as warehouse:
        for query in QUERIES:
            wanted, got = usual.query(**query), warehouse.query(**query)
            assert wanted.rows, wanted.text
            if _plain(got.rows) != _plain(wanted.rows):
                found.append((query, got.sql, got.text, _plain(got.rows)[:3], _plain(wanted.rows)[:3]))
    return found


def _plain(rows):
    plain = ([round(float(v), 9) if isinstance(v, int | float | Decimal) else v for v in row] for row in rows or [])
    return sorted(plain, key=str)

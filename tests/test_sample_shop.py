import os
import runpy
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

import sqlagent
from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.errors import SetupError
from sqlagent.db import sample
from sqlagent.knowledge.load import load_knowledge
from sqlagent.knowledge.usable import usable

GENERATOR = Path(__file__).parents[1] / "sample_db" / "shop.py"
generate = runpy.run_path(str(GENERATOR))["generate"]


@pytest.fixture(scope="module")
def shop_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("shop") / "shop.db"
    generate(path)
    return path


@pytest.fixture(scope="module")
def query(shop_file):
    with closing(sqlite3.connect(shop_file)) as db:
        yield lambda sql: db.execute(sql).fetchall()


@pytest.fixture(scope="module")
def columns(query):
    names = [name for (name,) in query("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {name: [column[1] for column in query(f"PRAGMA table_info({name})")] for name in names}


@pytest.fixture(scope="module")
def rows(query, columns):
    """Each table's rows by id, so that expected answers are worked out without SQL."""
    return {
        table: {r[0]: SimpleNamespace(**dict(zip(names, r, strict=True))) for r in query(f"SELECT * FROM {table}")}
        for table, names in columns.items()
    }


@pytest.fixture(scope="module")
def shop_knowledge():
    return load_knowledge(sample.sample_knowledge())


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return hash(tuple(db.iterdump()))


def test_the_seed_decides_the_data(shop_file, tmp_path):
    generate(tmp_path / "same.db")
    generate(tmp_path / "other.db", seed=1)
    assert dump(tmp_path / "same.db") == dump(shop_file) != dump(tmp_path / "other.db")


def test_an_existing_file_is_left_alone(shop_file):
    with pytest.raises(FileExistsError):
        generate(shop_file)


@pytest.mark.parametrize(
    "violations",
    [
        "PRAGMA foreign_key_check",
        "SELECT 1 FROM orders o WHERE total_cents IS NOT"
        " (SELECT SUM(quantity * unit_price_cents) FROM order_items WHERE order_id = o.id)",
        "SELECT 1 FROM orders JOIN customers c ON c.id = customer_id WHERE ordered_at < signed_up_at",
        "SELECT 1 FROM orders o JOIN shipments ON o.id = order_id WHERE status IN (1, 9) OR shipped_at < ordered_at",
        "SELECT 1 FROM orders o JOIN refunds ON o.id = order_id"
        " GROUP BY o.id HAVING status <> 3 OR SUM(amount_cents) > total_cents",
    ],
)
def test_the_data_is_consistent(query, violations):
    assert query(violations) == []


def test_seasons_and_growth(rows):
    years = Counter(order.ordered_at[:4] for order in rows["orders"].values())
    months = Counter(order.ordered_at[:7] for order in rows["orders"].values())
    assert list(years) == ["2023", "2024", "2025"] and years["2023"] < years["2024"] < years["2025"]
    assert 11_000 < years.total() < 13_000
    assert months["2024-12"] > 1.5 * months["2025-01"]


def test_the_traps_are_there(query):
    assert query("SELECT DISTINCT status FROM orders ORDER BY 1") == [(1,), (2,), (3,), (9,)]
    assert query("SELECT COUNT(*) FROM customers GROUP BY name HAVING COUNT(*) > 1") == [(2,)]
    assert query("SELECT 1 FROM orders WHERE ordered_at > '2024-12-31' AND ordered_at < '2025-01-01'")
    assert query("SELECT 1 FROM refunds GROUP BY order_id HAVING COUNT(*) > 1")
    assert query("SELECT 1 FROM products WHERE id NOT IN (SELECT product_id FROM order_items)")
    for table, column in [("customers", "email"), ("orders", "coupon"), ("shipments", "delivered_at")]:
        assert query(f"SELECT 1 FROM {table} WHERE {column} IS NULL")
    top = "SELECT name FROM orders JOIN customers c ON c.id = customer_id GROUP BY {} ORDER BY SUM(total_cents) DESC"
    assert query(top.format("name"))[:3] != query(top.format("c.id"))[:3]


def test_the_knowledge_fits_the_shop(shop_knowledge, columns):
    tables = tuple(Table(table, tuple(Column(c, "", "other") for c in names)) for table, names in columns.items())
    assert shop_knowledge.warnings == ()
    assert usable(shop_knowledge, Catalog("sqlite", tables)).warnings == ()
    assert shop_knowledge.metrics[0].name == "revenue"


def test_the_metrics_are_right(shop_knowledge, query, rows):
    totals = [order.total_cents / 100 for order in rows["orders"].values() if order.status != 9]
    got = {m.name: query(f"SELECT {m.sql} FROM {m.table} WHERE {m.where or 1}")[0][0] for m in shop_knowledge.metrics}
    assert got == pytest.approx(
        {
            "revenue": sum(totals),
            "order count": len(totals),
            "average order value": sum(totals) / len(totals),
            "refunded amount": sum(refund.amount_cents for refund in rows["refunds"].values()) / 100,
        }
    )


def test_the_refund_rate_counts_each_part_on_its_own_date(rows):
    paid_back = sum(each.amount_cents for each in rows["refunds"].values() if each.refunded_at.startswith("2025-01"))
    orders = (each for each in rows["orders"].values() if each.ordered_at.startswith("2025-01") and each.status != 9)
    with sqlagent.connect() as assistant:
        [(rate,)] = assistant.query(["refund rate"], period="2025-01").rows
    assert rate == pytest.approx(paid_back / sum(order.total_cents for order in orders))


def test_the_filters_are_right(shop_knowledge, query, rows):
    rules = {
        "open order": lambda row: row.status not in (3, 9),
        "large order": lambda row: row.total_cents / 100 >= 500,
        "European customer": lambda row: row.country not in ("USA", "Canada", "Japan", "Australia"),
        "bad review": lambda row: row.rating in (1, 2),
    }
    for named in shop_knowledge.filters:
        got = {row_id for (row_id,) in query(f"SELECT id FROM {named.table} WHERE {named.sql}")}
        assert got and got == {row.id for row in rows[named.table].values() if rules[named.name](row)}


def grouped(pairs, combine=sum):
    """(key, total) pairs, largest first."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return sorted(((key, combine(values)) for key, values in groups.items()), key=lambda pair: -pair[1])


def test_the_examples_are_right(shop_knowledge, query, rows):
    orders, customers, products = rows["orders"], rows["customers"], rows["products"]
    sales = [(order, order.total_cents / 100) for order in orders.values() if order.status != 9]
    lines = [(products[i.product_id], i) for i in rows["order_items"].values() if orders[i.order_id].status != 9]
    expected = [
        sorted(grouped((o.ordered_at[:7], usd) for o, usd in sales if o.ordered_at.startswith("2024"))),
        grouped((customers[o.customer_id].segment, usd) for o, usd in sales),
        grouped((rows["categories"][p.category_id].name, i.quantity * i.unit_price_cents / 100) for p, i in lines),
        [(customers[key].name, usd) for key, usd in grouped((o.customer_id, usd) for o, usd in sales)[:10]],
        grouped((p.name, i.quantity) for p, i in lines)[:5],
        grouped(((rows["channels"][o.channel_id].name, usd) for o, usd in sales), lambda v: sum(v) / len(v)),
        sorted(grouped((o.ordered_at[:4], 1) for o in orders.values() if o.status == 9)),
        grouped((refund.reason, refund.amount_cents / 100) for refund in rows["refunds"].values()),
    ]
    for example, answer in zip(shop_knowledge.examples, expected, strict=True):
        assert "\n" not in example.sql
        assert query(example.sql) == [(key, pytest.approx(value)) for key, value in answer], example.question


def test_racing_processes_leave_one_whole_file(shop_file, tmp_path):
    command = [sys.executable, "-c", "from sqlagent.db.sample import sample_database; sample_database()"]
    environment = os.environ | {"SQLAGENT_HOME": str(tmp_path / "home")}
    racers = [subprocess.Popen(command, env=environment) for _ in range(3)]
    assert [racer.wait() for racer in racers] == [0, 0, 0]
    (path,) = (tmp_path / "home").iterdir()
    assert dump(path) == dump(shop_file)


@pytest.fixture
def bundled(tmp_path, monkeypatch):
    """The generator where a wheel puts it."""
    folder = tmp_path / "sqlagent" / "_bundled" / "sample_db"
    folder.mkdir(parents=True)
    monkeypatch.setattr(sample, "_PACKAGE", tmp_path / "sqlagent")
    monkeypatch.setenv("SQLAGENT_HOME", str(tmp_path / "home"))
    return Path(shutil.copy(GENERATOR, folder))


def test_it_is_generated_once_for_each_generator(bundled):
    first = sample.sample_database()
    written = first.stat().st_mtime_ns
    assert sample.sample_database().stat().st_mtime_ns == written
    bundled.write_bytes(bundled.read_bytes() + b"# changed\n")
    assert sample.sample_database() != first
    assert list(bundled.parent.iterdir()) == [bundled]


def test_an_interrupted_run_leaves_nothing(bundled, tmp_path):
    bundled.write_text("def generate(path):\n    path.touch()\n    raise KeyboardInterrupt\n")
    with pytest.raises(KeyboardInterrupt):
        sample.sample_database()
    assert list((tmp_path / "home").iterdir()) == []


def test_an_unwritable_home_names_the_cure(bundled, tmp_path):
    (tmp_path / "home").touch()
    with pytest.raises(SetupError, match="Set SQLAGENT_HOME"):
        sample.sample_database()

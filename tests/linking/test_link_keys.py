import shutil
from pathlib import Path

import pytest

import sqlagent
from sqlagent.core.state import cache_path
from sqlagent.db import inferred_keys
from sqlagent.db.database import Database


def rows(table, values):
    return f"INSERT INTO {table} VALUES {', '.join(f'({each})' for each in values)};"


def shop(parent="customers", key="id", pointer="customer_id", keys=range(1, 21), pointers=(1, 1, 2, 5), other="n"):
    return (
        f"CREATE TABLE {parent}({key} INT, {other} INT); CREATE TABLE orders(o_total INT, {pointer} INT);"
        + rows(parent, (f"{each}, 0" for each in keys))
        + rows("orders", (f"9, {each}" for each in pointers))
    )


def keys_in(database):
    database.infer_keys()
    return [f"{k.columns[0]} > {k.target}.{k.target_columns[0]}" for k in database.catalog.keys_of("orders")]


def test_an_undeclared_join_is_found_on_every_engine(engine):
    engine.run(shop())
    with sqlagent.connect(engine.url) as sa:
        links = sa.link("totals of orders by customer")
    assert links.joins == ["orders.customer_id = customers.id"]
    assert "borne out by the data" in links.reasons[links.joins[0]]


@pytest.mark.parametrize(
    ("parent", "key", "pointer", "other"),
    [
        ("customers", "id", "billing_customer_id", "n"),
        ("Customers", "Id", "CustomerID", "n"),
        ("tbl_customer", "id", "id_customer", "n"),
        ("customer", "c_custkey", "o_custkey", "c_n"),
        ("agent", "aid", "aid", "n"),
        ("people", "badge_no", "badge_no", "n"),
    ],
)
def test_styles_of_naming(make_db, parent, key, pointer, other):
    assert keys_in(Database(make_db(shop(parent, key, pointer, other=other)))) == [f"{pointer} > {parent}.{key}"]


@pytest.mark.parametrize(
    "script", [shop(keys=(1, 2, 2, 5)), shop(pointers=(1, 70, 80)), shop(pointer="id"), shop(pointers=("NULL",))]
)
def test_what_the_data_does_not_bear_out_is_no_key(make_db, script):
    assert keys_in(Database(make_db(script))) == []


def test_an_amount_that_ends_like_an_id_is_no_key(make_db):
    assert keys_in(Database(make_db(shop(key="amount_paid", pointer="amount_paid")))) == []


@pytest.mark.parametrize(("index", "found"), [("", 0), ("CREATE UNIQUE INDEX by_id ON customers(id);", 1)])
def test_a_large_table_is_searched_past_its_start_only_by_an_index(make_db, monkeypatch, index, found):
    monkeypatch.setattr(inferred_keys, "_PARENT_ROWS", 5)
    database = Database(make_db(shop(pointers=(18, 19)) + index))
    assert (len(keys_in(database)), len(database.untested_keys)) == (found, 1 - found)


def test_the_catalog_changes_only_with_its_keys(make_db):
    database = Database(make_db(shop(pointers=("NULL",))))
    before = database.catalog
    assert keys_in(database) == [] and database.catalog is before
    make_db("INSERT INTO orders VALUES (3, 4)")
    database.refresh()
    assert keys_in(database) == ["customer_id > customers.id"]
    after = database.catalog
    make_db("INSERT INTO orders VALUES (3, 5)")
    database.refresh()
    assert keys_in(database) and database.catalog is after


def test_a_hidden_table_is_never_a_target(make_db):
    assert keys_in(Database(make_db(shop()), exclude=["customers"])) == []


@pytest.mark.parametrize(("spelling", "kept"), [("x{}", False), (" K{} ", True)])
def test_a_declared_key_that_matches_nothing_is_set_aside(make_db, spelling, kept):
    path = make_db(
        "CREATE TABLE depots(code TEXT PRIMARY KEY); CREATE TABLE orders(place TEXT REFERENCES depots(code));"
        + rows("depots", (f"'k{n}'" for n in range(20)))
        + rows("orders", (f"'{spelling.format(n)}'" for n in range(20)))
    )
    sa = sqlagent.connect(path)
    assert bool(sa.link("orders by depot").joins) == kept
    findings = sa.fix("SELECT COUNT(*) FROM orders", use_model=False).findings
    assert any("set aside" in finding.message for finding in findings) != kept


def test_verdicts_are_read_from_format_1(make_db, monkeypatch):
    monkeypatch.setattr(inferred_keys, "digest", lambda *parts: parts[0] if len(parts) == 4 else "")
    database = Database(make_db(shop(pointers=(70, 80))))
    path = cache_path("keys", database.identity, database.hiding)
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).parents[1] / "formats/keys_v1.json", path)
    assert keys_in(database) == ["customer_id > customers.id"]

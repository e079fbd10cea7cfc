import shutil
from contextlib import closing
from pathlib import Path

import pytest

import sqlagent
from sqlagent.core.caches import cache_path
from sqlagent.db import inferred_keys, key_verdicts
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
    monkeypatch.setattr(key_verdicts, "_PARENT_ROWS", 5)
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


def all_keys(source):
    with closing(Database(source)) as database:
        database.infer_keys()
        keys = [key for table in database.catalog.tables for key in table.foreign_keys]
    return [f"{k.table}({', '.join(k.columns)}) > {k.target}({', '.join(k.target_columns)})" for k in keys]


def harvests(plans=("1, '2024-01-01'", "1, '2024-02-01'", "2, '2024-01-01'", "2, '2024-02-01'"), key=""):
    picked = ("1, '2024-01-01'", "1, '2024-01-01'", "2, '2024-01-01'", "2, '2024-02-01'")
    return (
        f"CREATE TABLE plans(field INT, season DATE, wanted INT{key});"
        + "CREATE TABLE harvests(season DATE, field INT, crates INT);"
        + rows("plans", (f"{each}, 5".replace("'2", "DATE '2") for each in plans))
        + rows("harvests(field, season, crates)", (f"{each}, 3".replace("'2", "DATE '2") for each in picked))
    )


def test_a_key_of_two_columns_is_found_on_every_engine(engine):
    engine.run(harvests().replace("DATE '", "'") if engine.name == "sqlite" else harvests())
    assert all_keys(engine.url) == ["harvests(field, season) > plans(field, season)"]


@pytest.mark.engines("duckdb", "postgres", "mysql")
def test_a_declared_key_of_two_columns_is_found(engine):
    engine.run(harvests(key=", PRIMARY KEY (season, field)"))
    assert all_keys(engine.url) == ["harvests(season, field) > plans(season, field)"]


@pytest.mark.parametrize(
    "plans",
    [
        ("1, '2024-01-01'", "1, '2024-01-01'", "2, '2024-01-01'", "2, '2024-02-01'"),  # not unique
        ("1, '2024-02-01'", "1, '2024-03-01'", "2, '2024-01-01'", "2, '2024-03-01'"),  # each column matches alone
    ],
)
def test_two_columns_that_the_data_does_not_bear_out_are_no_key(make_db, plans):
    assert all_keys(make_db(harvests(plans).replace("DATE '", "'"))) == []


def test_half_of_a_declared_key_is_no_key_though_it_is_unique_so_far(make_db):
    path = make_db(
        "CREATE TABLE orders(tenant_id INT, id INT, total INT, PRIMARY KEY (tenant_id, id));"
        "CREATE TABLE parcels(tenant_id INT, order_id INT, grams INT);"
        "INSERT INTO orders VALUES (1, 1, 5), (1, 2, 5), (2, 3, 5);"
        "INSERT INTO parcels VALUES (1, 1, 9), (1, 1, 9), (2, 3, 9)"
    )
    assert all_keys(path) == ["parcels(tenant_id, order_id) > orders(tenant_id, id)"]


def test_a_copy_of_a_table_is_not_its_parent(make_db):
    script = "CREATE TABLE a(year INT, town TEXT, n INT);" + rows("a", ("1,'x',1", "1,'y',1", "2,'x',1", "2,'y',1"))
    assert all_keys(make_db(script + "CREATE TABLE b AS SELECT * FROM a")) == []


def sheet_with_returns(sheet="orders", key="", returned=(3, 7)):
    return (
        f"CREATE TABLE {sheet}(order_no INT, amount INT); CREATE TABLE returns(order_no INT{key}, reason VARCHAR(9));"
        + rows(sheet, (f"{number // 2}, 5" for number in range(40)))
        + rows("returns", (f"{number}, 'broken'" for number in returned))
    )


def test_a_sheet_leads_to_a_list_of_some_of_its_orders_on_every_engine(engine):
    engine.run(sheet_with_returns())
    assert all_keys(engine.url) == ["orders(order_no) > returns(order_no)"]


@pytest.mark.parametrize("sheet", ["orders", "sales"])
@pytest.mark.parametrize("key", ["", " PRIMARY KEY"])
def test_the_list_is_the_parent_whatever_is_named_or_declared(make_db, sheet, key):
    assert all_keys(make_db(sheet_with_returns(sheet, key))) == [f"{sheet}(order_no) > returns(order_no)"]


@pytest.mark.parametrize("returned", [(3, 3, 7), (3, 70, 80)])
def test_a_list_that_repeats_or_is_of_other_orders_is_not_joined(make_db, returned):
    assert all_keys(make_db(sheet_with_returns(returned=returned))) == []

"""What the catalog says of real schemas, on every engine."""

import uuid
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import sqlalchemy

import sqlagent
from sqlagent.core.errors import QueryError
from sqlagent.core.joins import ForeignKey
from sqlagent.db import catalogs
from sqlagent.db.database import Database
from sqlagent.db.reflect import inspected
from sqlagent.db.reflect.assemble import assemble
from sqlagent.sql.quoting import quote

WITH_KEYS = ("sqlite", "duckdb", "postgres", "mysql")
KEYED = """
CREATE TABLE shelf (room INT, spot INT, tag VARCHAR(9) UNIQUE, PRIMARY KEY (spot, room));
CREATE TABLE box (id INT PRIMARY KEY, a INT, b INT, FOREIGN KEY (b, a) REFERENCES shelf (spot, room));
CREATE VIEW boxes AS SELECT id FROM box
"""


def catalog_of(url):
    with closing(Database(url)) as database:
        return database.catalog


def names(items):
    return [item.name for item in items]


@contextmanager
def account(engine):
    """A new account with no rights, and its URL."""
    name = f"reader_{uuid.uuid4().hex[:8]}"
    who = name if engine.name == "postgres" else f"{name}@'127.0.0.1'"
    engine.run(f"CREATE USER {who}")
    try:
        yield who, str(sqlalchemy.make_url(engine.url).set(username=name))
    finally:
        engine.run(f"DROP OWNED BY {who}; DROP USER {who}" if engine.name == "postgres" else f"DROP USER {who}")


def test_odd_names_views_and_profiles(engine):
    table, cost, amount = (quote(name, engine.name) for name in ("order", "unit cost %s", "金额"))
    engine.run(f"""
        CREATE TABLE {table} ({cost} DECIMAL(8, 2), {amount} INT, town VARCHAR(20), sold DATE, paid BOOLEAN);
        INSERT INTO {table} VALUES (1.5, 2, 'Malmö', {"" if engine.name == "sqlite" else "DATE"} '2024-01-02', TRUE);
        CREATE VIEW towns AS SELECT town FROM {table}""")
    with closing(Database(engine.url)) as database:
        order, view = database.catalog.tables
        assert (order.name, order.schema, order.is_view, view.name, view.is_view) == ("order", "", False, "towns", True)
        assert names(order.columns) == ["unit cost %s", "金额", "town", "sold", "paid"]
        assert [column.kind for column in order.columns] == ["number", "integer", "text", "date", "boolean"]
        assert database.execute(view.definition).rows == [("Malmö",)]
        assert database.profile("order", "town").common == ("Malmö",)
        assert database.profile("order", "sold").storage == "date"
    with sqlagent.connect(engine.url) as sa:
        assert sa.link("anything about malmo?").tables == ["order"]


@pytest.mark.engines(*WITH_KEYS)
def test_keys(engine):
    engine.run(KEYED)
    catalog = catalog_of(engine.url)
    assert catalog.table("shelf").primary_key == ("spot", "room")
    assert ("tag",) in catalog.table("shelf").unique
    assert catalog.keys_of("shelf") == [ForeignKey("box", ("b", "a"), "shelf", ("spot", "room"))]


def test_another_engine_is_read_through_the_inspector(make_db):
    path = make_db(KEYED)
    with sqlalchemy.create_engine(f"sqlite:///{path}", poolclass=sqlalchemy.NullPool).connect() as connection:
        catalog = assemble(inspected.listing(connection), "")
    for table in catalog_of(path).tables:
        found = catalog.table(table.name)
        assert (found.columns, found.primary_key) == (table.columns, table.primary_key)
        assert (found.foreign_keys, found.is_view) == (table.foreign_keys, table.is_view)


@pytest.mark.engines("duckdb", "postgres")
def test_schemas_are_kept_apart(engine):
    engine.run("""
        CREATE SCHEMA archive; CREATE TABLE orders (id INT PRIMARY KEY);
        CREATE TABLE archive.orders (id INT PRIMARY KEY, why TEXT); INSERT INTO archive.orders VALUES (1, 'lost');
        CREATE TABLE archive.lines (o INT REFERENCES archive.orders (id))""")
    with closing(Database(engine.url)) as database:
        catalog = database.catalog
        assert database.profile("archive.orders", "why").common == ("lost",)
    assert names(catalog.tables) == ["orders", "archive.lines", "archive.orders"]
    assert catalog.table("orders", catalog.default_schema, catalog.database).name == "orders"
    assert catalog.table("orders", "archive").schema == "archive"
    assert catalog.keys_of("archive.orders") == [ForeignKey("archive.lines", ("o",), "archive.orders", ("id",))]


@pytest.mark.engines("mysql", "trino")
def test_a_url_without_a_schema_reads_all_but_the_systems(engine):
    engine.run("CREATE TABLE orders (id INT)")
    server, _, schema = engine.url.rpartition("/")
    catalog = catalog_of(server)
    assert catalog.table("orders", schema).name == f"{schema}.orders"
    assert not {"mysql", "sys", "information_schema"} & {table.schema for table in catalog.tables}


def test_changes_are_noticed(engine, monkeypatch):
    monkeypatch.setattr(catalogs, "_REST_SECONDS", 0)
    engine.run("CREATE TABLE a (x INT); CREATE TABLE b (x INT); CREATE VIEW v AS SELECT 41 AS n")
    with closing(Database(engine.url)) as database:

        def after(script):
            engine.run(script)
            database.refresh()
            return database.catalog

        first = database.catalog
        assert after("INSERT INTO a VALUES (1)") is first or engine.name == "duckdb"  # whose file is opened anew
        assert names(after("DROP TABLE b").tables) == ["a", "v"]
        assert "42" in after("DROP VIEW v; CREATE VIEW v AS SELECT 42 AS n").table("v").definition
        if engine.name != "trino":  # its memory connector cannot alter a table
            assert names(after("ALTER TABLE a RENAME COLUMN x TO y").table("a").columns) == ["y"]
            assert names(after("ALTER TABLE a ADD COLUMN z INT").table("a").columns) == ["y", "z"]
        if engine.name == "mysql":
            assert after("ALTER TABLE a COMMENT 'Sales'").table("a").description == "Sales"
            assert after("ALTER TABLE a ADD x INT COMMENT 'Net'").table("a").column("x").description == "Net"
        elif engine.name != "sqlite":
            column = "x" if engine.name == "trino" else "y"
            assert after("COMMENT ON TABLE a IS 'Sales'").table("a").description == "Sales"
            assert after(f"COMMENT ON COLUMN a.{column} IS 'Net'").table("a").column(column).description == "Net"


def test_a_file_with_the_same_schema_version_is_another_schema(make_db):
    path = make_db("CREATE TABLE a (x)")
    assert names(catalog_of(path).tables) == ["a"]
    make_db("CREATE TABLE b (x)", "other.db").replace(path)
    assert names(catalog_of(path).tables) == ["b"]


def test_a_view_that_raises_is_skipped_with_a_note(engine):
    script = "CREATE TABLE gone (x INT); CREATE VIEW broken AS SELECT x FROM gone; DROP TABLE gone"
    engine.run("CREATE VIEW broken AS SELECT 1 / 0 AS x" if engine.name == "postgres" else script)
    engine.run("CREATE TABLE kept (x INT); CREATE VIEW sound AS SELECT x FROM kept")
    catalog = catalog_of(engine.url)
    assert names(catalog.tables) == ["kept", "sound"]
    assert names(catalog.skipped) == ["broken"]


@pytest.mark.engines("postgres", "mysql")
def test_permissions_are_respected_and_followed(engine, monkeypatch):
    monkeypatch.setattr(catalogs, "_REST_SECONDS", 0)
    engine.run("CREATE TABLE staff (id INT, pay INT, PRIMARY KEY (id, pay)); CREATE TABLE vault (x INT)")
    with account(engine) as (who, url):
        engine.run(f"GRANT SELECT (id) ON staff TO {who}; GRANT INSERT ON vault TO {who}")
        with closing(Database(url)) as database:
            (staff,) = database.catalog.tables
            assert (names(staff.columns), staff.primary_key) == (["id"], ())
            assert names(database.catalog.skipped) == ["vault"]
            engine.run(f"GRANT SELECT ON vault TO {who}")
            database.refresh()
            assert names(database.catalog.tables) == ["staff", "vault"]


@pytest.mark.engines(*WITH_KEYS)
def test_a_generated_column_has_its_expression(engine):
    stored = "STORED" if engine.name == "postgres" else "VIRTUAL"
    engine.run(f"""CREATE TABLE staff (pay DECIMAL(8, 2), yearly INT GENERATED ALWAYS AS (ROUND(pay, 0) * 12) {stored});
        INSERT INTO staff (pay) VALUES (2)""")
    pay, yearly = catalog_of(engine.url).table("staff").columns
    assert pay.expression == ""
    assert engine.rows(f"SELECT {yearly.expression} FROM staff") == [(24,)]


@pytest.mark.engines("postgres")
def test_children_fold_into_their_parent_and_case_tells_names_apart(engine):
    engine.run("""
        CREATE TABLE item (id INT PRIMARY KEY, "Id" TEXT); CREATE TABLE "Item" (other INT);
        CREATE TABLE sale (item INT, y INT) PARTITION BY LIST (y); CREATE TABLE sale_1 PARTITION OF sale DEFAULT;
        ALTER TABLE sale_1 ADD FOREIGN KEY (item) REFERENCES item; CREATE TABLE old_item () INHERITS ("Item");
        INSERT INTO item SELECT generate_series(1, 50); ANALYZE item;
        CREATE MATERIALIZED VIEW totals AS SELECT COUNT(*) FROM sale""")
    catalog = catalog_of(engine.url)
    assert names(catalog.tables) == ["Item", "item", "sale", "totals"]
    assert names(catalog.table("Item").columns) == ["other"]
    assert [catalog.table("item").column(name).kind for name in ("id", "Id", "ID")] == ["integer", "text", "integer"]
    assert catalog.keys_of("sale") == [ForeignKey("sale", ("item",), "item", ("id",))]
    assert catalog.table("item").estimated_rows == 50
    assert catalog.table("totals").is_view


@pytest.mark.engines("duckdb", "postgres", "trino")
def test_rich_types_have_kinds_and_profiles(engine):
    enum = "mood"
    if engine.name == "trino":
        enum = "VARCHAR"
    else:
        engine.run("CREATE TYPE mood AS ENUM ('gloomy', 'sunny')")
    engine.run(f"""CREATE TABLE t AS SELECT CAST('gloomy' AS {enum}) AS m, CAST('{uuid.UUID(int=1)}' AS UUID) AS u,
        ARRAY[1, 2] AS a, CAST('1' AS JSON) AS j, TIMESTAMP '2024-01-02 00:00:00' AS seen""")
    with closing(Database(engine.url)) as database:
        columns = database.catalog.table("t").columns
        assert [column.kind for column in columns] == ["text", "other", "other", "other", "date"]
        assert [database.profile("t", column.name).distinct for column in columns] == [1] * 5
        assert [database.profile("t", column.name).storage for column in columns] == [None] * 4 + ["timestamp"]
    with sqlagent.connect(engine.url) as sa:
        assert sa.link("who is gloomy?").tables == ["t"]


@pytest.mark.engines("trino")
def test_a_huge_table_is_sampled(engine):
    with closing(Database(engine.url.partition("/memory")[0] + "/tpch/sf1000")) as database:
        profile = database.profile("region", "name"), database.profile("supplier", "name")
    assert [(each.rows, each.complete) for each in profile] == [(5, True), (5_000, False)]


@pytest.mark.engines("postgres")
def test_the_whole_search_path_is_honoured_by_names_and_by_hiding(engine):
    engine.run("""
        CREATE SCHEMA first; CREATE SCHEMA later; CREATE SCHEMA apart;
        CREATE TABLE first.bins AS SELECT 1 AS n; CREATE TABLE later.bins AS SELECT 2 AS n;
        CREATE TABLE first."Pay" AS SELECT 3 AS n; CREATE TABLE later.pay AS SELECT 4 AS n;
        CREATE TABLE later.staff AS SELECT 5 AS n, 'x' AS secret; CREATE TABLE apart.far AS SELECT 6 AS n;
        CREATE VIEW later.heads AS SELECT n FROM later.staff; CREATE VIEW first.leak AS SELECT n FROM later.pay""")
    url = f"{engine.url}?options=-csearch_path%3Dfirst,later"

    def found(sa, *tables):
        return [sa.run(f"SELECT * FROM {table}").rows for table in tables]

    for _ in ("reflected", "cached"):
        assert catalog_of(url).unqualified == ("later.pay", "later.staff", "later.heads")
    with sqlagent.connect(url) as sa:
        assert found(sa, "bins", "pay", '"Pay"', "far") == [[(1,)], [(4,)], [(3,)], []]
        assert [finding.code for finding in sa.check("SELECT nope FROM staff")] == ["unknown_column"]
        assert sa.query(["SUM(staff.n)"]).rows == [(5,)]
    with sqlagent.connect(url, exclude=["first.bins", "later.pay", "staff.secret"]) as sa:
        assert found(sa, "staff", "heads", "later.bins", '"Pay"') == [[(5,)], [(5,)], [(2,)], [(3,)]]
        assert found(sa, "bins", "pay", "leak") == [[], [], []]
    with closing(Database(url, exclude=["later.pay"])) as database, pytest.raises(QueryError, match="no table pay"):
        database.execute("SELECT * FROM pay")
    with sqlagent.connect(url, include=["heads"]) as sa:
        assert found(sa, "heads", "staff") == [[(5,)], []]


def test_the_search_path_of_a_users_duckdb_is_honoured():
    theirs = sqlalchemy.create_engine("duckdb:///:memory:", poolclass=sqlalchemy.StaticPool)
    with theirs.begin() as connection:
        connection.exec_driver_sql("""
            CREATE SCHEMA z; CREATE SCHEMA y; CREATE SCHEMA apart; CREATE TABLE z.a (n INT); CREATE TABLE y.a (n INT);
            CREATE TABLE y.b (n INT); CREATE TABLE b (n INT); CREATE TABLE c (n INT); CREATE TABLE apart.d (n INT);
            SET search_path = 'z,y'""")
    catalog = catalog_of(theirs)
    assert [table and table.name for table in map(catalog.table, "abcd")] == ["a", "y.b", "main.c", None]


@pytest.mark.engines("postgres", "mysql")
def test_a_table_that_is_denied_is_mentioned_only_where_it_is_named(engine, server):
    engine.run(
        "CREATE TABLE desks (id INT); CREATE TABLE salaries (pay INT); CREATE VIEW bonuses AS SELECT * FROM salaries"
    )
    server.replies[:] = ["SELECT COUNT(*) FROM desks"]

    def skipped(answer):
        return [finding.message.split()[0] for finding in answer.findings if finding.code == "skipped"]

    with account(engine) as (who, url):
        engine.run(f"GRANT SELECT ON desks TO {who}; GRANT INSERT ON salaries TO {who}")
        if engine.name == "postgres":  # the view is granted, and what it reads is not
            engine.run(f"GRANT SELECT ON bonuses TO {who}; ALTER VIEW bonuses SET (security_invoker = true)")
        with sqlagent.connect(url, **server.settings) as sa:
            assert skipped(sa.run("SELECT COUNT(*) FROM desks")) == []
            assert skipped(sa.run("SELECT pay FROM salaries")) == ["salaries"]
            assert skipped(sa.ask("How many desks have a salary?")) == ["salaries"]
        Path("terms.yaml").write_text("metrics: [{name: payroll, table: salaries, sql: SUM(pay)}]")
        with sqlagent.connect(url, "terms.yaml") as sa:
            assert skipped(sa.run("SELECT COUNT(*) FROM desks")) == []
            assert len(skipped(sa.run("SELECT pay FROM salaries"))) == 2

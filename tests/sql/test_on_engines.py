"""Names, checks, repairs and dashboards mean the same on every engine."""

import re
from contextlib import ExitStack
from decimal import Decimal

import pytest
from scratch import ENGINES, Scratch, on_server
from scripted import ScriptedServer

import sqlagent
from sqlagent.sql.checks import probes

FARM = """
CREATE TABLE growers (id INTEGER PRIMARY KEY, name VARCHAR(20), city VARCHAR(20), acres INTEGER, zone CHAR(8));
CREATE TABLE sales (
    id INTEGER PRIMARY KEY, grower_id INTEGER REFERENCES growers (id), sold_at TIMESTAMP NULL, amount_cents INTEGER,
    fee DECIMAL(8, 2), weight DOUBLE PRECISION, channel VARCHAR(20), lot VARCHAR(8), logged_at BIGINT
);
CREATE TABLE "StockItem" (id INTEGER, "Unit Cost" INTEGER, "order" INTEGER, "金额" INTEGER, "ItemName" VARCHAR(20));
INSERT INTO growers VALUES
    (1, 'Ann', 'Oslo', 10, 'north'), (2, 'Bo', 'Oslo', 20, 'north'), (3, 'Cy', 'Lima', NULL, 'south');
INSERT INTO sales VALUES
    (1, 1, TIMESTAMP '2023-11-05 09:00:00', 101, 1.25, 1.234, 'market', '9', 1699174800),
    (2, 1, TIMESTAMP '2024-03-31 18:30:00', 202, 2.50, 2.0, 'market', '10', 1711909800),
    (3, 2, TIMESTAMP '2024-05-10 08:00:00', 304, NULL, 3.0, 'web', '100', 1715328000),
    (4, 2, NULL, 400, 4.00, 4.0, 'web', '11', NULL);
INSERT INTO "StockItem" VALUES (1, 5, 2, 7, 'Rake'), (2, 6, 1, 8, 'Hoe');
CREATE VIEW farms AS SELECT id, acres FROM growers
"""
ARCHIVE = """
CREATE SCHEMA {old};
CREATE TABLE {old}.growers (id INTEGER, retired INTEGER);
CREATE TABLE {old}.barns (id INTEGER, grower_id INTEGER, bays INTEGER);
INSERT INTO {old}.growers VALUES (1, 1999);
INSERT INTO {old}.barns VALUES (1, 1, 4), (2, 2, 6)
"""
ALL = " ".join(ENGINES)
NATIVE = "duckdb postgres mysql trino"
SCHEMAS = "duckdb postgres"
JOINED = "FROM growers g JOIN sales s ON s.grower_id = g.id"


def script(name):
    text = FARM + (f";{ARCHIVE.format(old='archive')}" if name in SCHEMAS else "")
    if name == "trino":
        return re.sub(r" PRIMARY KEY| REFERENCES growers \(id\)|(?<=TIMESTAMP) NULL", "", text)
    return {"sqlite": text.replace("TIMESTAMP '", "'"), "mysql": text.replace('"', "`")}.get(name, text)


@pytest.fixture(scope="module")
def farm_urls(server_url, tmp_path_factory):
    with ExitStack() as stack:
        urls = {}

        def url(name):
            if name not in urls:
                if name in ("sqlite", "duckdb"):
                    scratch = Scratch(name, f"{name}:///{tmp_path_factory.mktemp('farm') / f'farm.{name}'}")
                else:
                    scratch = stack.enter_context(on_server(name, server_url(name)))
                scratch.run(script(name))
                urls[name] = scratch.url
            return urls[name]

        yield url


@pytest.fixture(scope="module")
def assistants():
    with ExitStack() as stack:
        yield stack, stack.enter_context(ScriptedServer("No.")), {}


@pytest.fixture
def farm(name, farm_urls, assistants):
    stack, model, opened = assistants
    if name not in opened:
        opened[name] = stack.enter_context(sqlagent.connect(farm_urls(name), **model.settings))
    return opened[name]


def on(*cases):
    return [(name, *case) for engines, *case in cases for name in engines.split()]


def plain(rows):
    return [tuple(round(float(v), 3) if isinstance(v, Decimal | float) else v for v in row) for row in rows]


RIGHT = on(
    (ALL, "SELECT id FROM growers g WHERE EXISTS (SELECT 1 FROM sales WHERE grower_id = g.id)"),
    (ALL, f"SELECT SUM(s.fee) {JOINED} WHERE g.city = 'Oslo'"),
    ("duckdb postgres mysql", "SELECT COUNT(*) FROM sales; -- all of them"),
    (NATIVE, "WITH growers AS (SELECT id FROM growers) SELECT id FROM growers"),
    (NATIVE, f"SELECT g.id {JOINED} ORDER BY id"),
    (NATIVE, "SELECT COUNT(*) FROM growers WHERE zone = 'north'"),
    (NATIVE, "SELECT localtimestamp, current_date FROM growers"),
    (SCHEMAS, "SELECT retired FROM archive.growers"),
    (
        SCHEMAS,
        "SELECT archive.growers.retired, g.name FROM archive.growers JOIN growers g ON g.id = archive.growers.id",
    ),
    (SCHEMAS, "SELECT g, user FROM growers g"),
    (SCHEMAS, "SELECT n FROM generate_series(1, 3) AS t(n)"),
    (SCHEMAS, "SELECT a, city FROM growers AS g(a)"),
    ("postgres trino", "SELECT x.id FROM growers g, LATERAL (SELECT acres + id AS id) x"),
    ("duckdb postgres trino", "SELECT n, name FROM growers CROSS JOIN UNNEST(ARRAY[1, 2]) AS u(n)"),
    ("duckdb postgres trino", "SELECT a FROM (VALUES (1), (2)) AS v(a)"),
    ("postgres", "SELECT count FROM (SELECT COUNT(*) FROM sales) s"),
    ("postgres", "SELECT city, COUNT(*) FROM growers GROUP BY city ORDER BY count"),
    ("postgres", "SELECT ctid, xmin, (g).name, row_to_json(g) FROM growers g"),
    ("postgres", "SELECT public.growers.name FROM public.growers"),
    ("postgres", "SELECT SUM(logged_at) / COUNT(*) FROM sales"),
    ("duckdb", "FROM growers"),
    ("duckdb", "SELECT acres + 1 AS more, more * 2, rowid FROM growers"),
    ("duckdb", "SELECT name, rank() OVER (ORDER BY acres) AS r FROM growers QUALIFY r = 1"),
    ("duckdb", f"SELECT * EXCLUDE (id) {JOINED}"),
    ("duckdb", "SELECT town FROM (SELECT * RENAME (city AS town) FROM growers)"),
    ("duckdb", "SELECT city, COUNT(*) FROM growers GROUP BY ALL ORDER BY ALL"),
    ("duckdb", "SELECT acres FROM (SELECT COLUMNS('a.*') FROM growers)"),
    ("duckdb", "SELECT web FROM sales PIVOT (SUM(fee) FOR channel IN ('web', 'market'))"),
    ("duckdb", "SELECT web FROM (PIVOT sales ON channel IN ('web') USING SUM(fee))"),
    ("duckdb", "SELECT p.a, t.p.a FROM (SELECT {'a': id} AS p FROM growers) t"),
    ("duckdb", "SELECT list_transform([id], lambda x: x + 1), [y * 2 FOR y IN [id]] FROM growers"),
    ("duckdb", "SELECT id FROM growers g SEMI JOIN sales s ON s.grower_id = g.id"),
    ("duckdb", "SELECT n FROM growers g, (SELECT g.id + 1 AS n)"),
    ("duckdb mysql", "SELECT SUM(amount_cents) / COUNT(*) FROM sales"),
    ("mysql", "SELECT utc_date FROM DUAL"),
    ("mysql", "SELECT id FROM growers WHERE city = 'oslo' OR city = \"Lima\""),
    ("trino", "SELECT transform(ARRAY[id], x -> x + 1) FROM growers"),
    ("trino", "SELECT p.a FROM (SELECT CAST(ROW(id) AS ROW(a INTEGER)) AS p FROM growers) t"),
)


@pytest.mark.parametrize(("name", "sql"), RIGHT)
def test_a_right_query_is_left_alone(farm, sql):
    answer = farm.fix(sql, use_model=False)
    assert (answer.status, answer.sql) == ("answered", sql), answer.findings
    assert [finding for finding in answer.findings if finding.severity != "info"] == []


CAUGHT = on(
    (ALL, "SELECT nosuch FROM growers", "unknown_column"),
    (ALL, "SELECT 1 FROM nosuch", "unknown_table"),
    (ALL, f"SELECT id {JOINED}", "ambiguous_column"),
    (ALL, f"SELECT SUM(g.acres) {JOINED}", "fanout"),
    (ALL, "SELECT SUM(f.acres) FROM farms f JOIN sales s ON s.grower_id = f.id", "fanout"),
    (ALL, "SELECT SUM(f.a) FROM (SELECT id, acres AS a FROM growers) f JOIN sales s ON s.grower_id = f.id", "fanout"),
    (ALL, "SELECT id FROM growers WHERE city = 'Rome'", "unknown_value"),
    (
        ALL,
        "SELECT g.id, COUNT(s.id) FROM growers g LEFT JOIN sales s ON s.grower_id = g.id WHERE s.fee > 2 GROUP BY 1",
        "left_join",
    ),
    (SCHEMAS, "SELECT name FROM archive.growers", "unknown_column"),
    ("sqlite mysql", "SELECT city, name, COUNT(*) FROM growers GROUP BY city", "ungrouped_column"),
    ("postgres", "SELECT id FROM StockItem", "unknown_table"),
    ("postgres", "SELECT name FROM growers ORDER BY acres DESC LIMIT 1", "nulls_first"),
    ("mysql", 'SELECT SUM("Unit Cost") FROM StockItem', "name_as_text"),
)


@pytest.mark.parametrize(("name", "sql", "code"), CAUGHT)
def test_a_fault_is_named(farm, sql, code):
    assert {finding.code for finding in farm.check(sql)} == {code}


MENDED = on(
    (ALL, "SELECT ItemName FROM StockItem WHERE StockItem.id = 1", [("Rake",)]),
    (ALL, 'SELECT SUM("Unit Cost"), MAX("order"), MIN("金额") FROM stockitem', [(11, 2, 7)]),
    (ALL, "SELECT MAX(ItemName) FROM (SELECT T1.ItemName FROM stock_items T1)", [("Rake",)]),
    (ALL, 'SELECT COUNT(*) FROM growers WHERE city = "Oslo"', [(2,)]),
    (ALL, "SELECT COUNT(*) FROM growers WHERE city = 'oslo'", [(2,)]),
    (ALL, "SELECT COUNT(*) FROM growers WHERE city LIKE 'os%'", [(2,)]),
    (ALL, "SELECT COUNT(*) FROM growers WHERE city ILIKE 'os%'", [(2,)]),
    (ALL, "SELECT SUM(T1.fee) FROM sales T1 WHERE growers.name = 'Ann'", [(3.75,)]),
    (ALL, "SELECT SUM(amount_cents) / COUNT(*) FROM sales", [(251.75,)]),
    (ALL, "SELECT SUM(amount_cents) / 100.0 FROM sales", [(10.07,)]),
    (ALL, "SELECT COUNT(*) FROM sales WHERE sold_at BETWEEN '2024-01-01' AND '2024-03-31'", [(1,)]),
    (ALL, "SELECT COUNT(*) FROM sales WHERE sold_at = 2024", [(2,)]),
    (ALL, "SELECT COUNT(*) FROM sales WHERE logged_at <= '2024-03-31'", [(2,)]),
    (ALL, "SELECT COUNT(*) FROM sales WHERE sold_at LIKE '2024-03%'", [(1,)]),
    (ALL, "SELECT COUNT(*) FROM sales WHERE strftime('%Y', sold_at) = '2024'", [(2,)]),
    (ALL, "SELECT COUNT(*) FROM sales WHERE YEAR(sold_at) = 2024", [(2,)]),
    (ALL, "SELECT COUNT(*) FROM sales WHERE lot > 10", [(2,)]),
    (ALL, "SELECT MAX(lot) FROM sales", [(100,)]),
    (ALL, "SELECT ROUND(MIN(weight), 2) FROM sales", [(1.23,)]),
    (ALL, "SELECT city, COUNT(*) AS n FROM growers GROUP BY city HAVING n > 1", [("Oslo", 2)]),
    (ALL, "SELECT acres + 1 AS more FROM growers WHERE more * 2 = 22", [(11,)]),
    (ALL, f"SELECT g.name, COUNT(*) {JOINED} GROUP BY s.grower_id ORDER BY 1", [("Ann", 2), ("Bo", 2)]),
    (ALL, "SELECT DISTINCT channel FROM sales ORDER BY weight DESC", [("web",), ("market",)]),
    (ALL, "SELECT name FROM growers ORDER BY acres DESC LIMIT 1", [("Bo",)]),
    (NATIVE, "SELECT name FROM growers ORDER BY acres LIMIT 1", [("Ann",)]),
    (NATIVE, "SELECT COUNT(*) FROM sales WHERE sold_at <= DATE '2024-03-31'", [(2,)]),
    (SCHEMAS, "SELECT SUM(barns.bays) FROM barns", [(10,)]),
    (SCHEMAS, "SELECT SUM(bays) FROM growers WHERE name = 'Bo'", [(6,)]),
    (SCHEMAS, "SELECT retired FROM archive.grower", [(1999,)]),
)


@pytest.mark.parametrize(("name", "sql", "rows"), MENDED)
def test_a_mended_query_gives_the_right_rows(farm, sql, rows):
    answer = farm.fix(sql, use_model=False)
    assert plain(answer.rows) == rows, (answer.sql, answer.findings)


@pytest.mark.parametrize("name", ["postgres", "trino"])
def test_a_column_that_would_split_groups_is_not_grouped(farm):
    assert farm.fix("SELECT city, name, COUNT(*) FROM growers GROUP BY city", use_model=False).status == "failed"


@pytest.mark.parametrize("name", NATIVE.split())
def test_a_native_year_is_read_aloud_and_marked_as_partial(farm):
    answer = farm.run("SELECT EXTRACT(YEAR FROM sold_at) AS y, COUNT(*) FROM sales GROUP BY 1")
    assert "by year of sold at" in answer.reading
    assert [finding.code for finding in answer.findings] == ["partial_period"]


@pytest.mark.parametrize("name", ENGINES)
def test_the_catalog_dashboard_is_true(farm):
    tiles = {tile.title: plain(tile.rows) for tile in farm.dashboard("Sales overview").tiles}
    assert tiles["Total sale amount"] == [(10.07,)]
    assert tiles["Number of sales"] == [(4,)]
    trend = next(rows for title, rows in tiles.items() if "by month" in title)
    assert trend == [("2023-11", 1.01), ("2024-03", 2.02), ("2024-05", 3.04), (None, 4)]
    assert tiles["Total sale amount by channel"] == [("web", 7.04), ("market", 3.03)]


@pytest.mark.engines("duckdb", "postgres")
def test_enums_and_a_dashboard_in_another_schema(engine, server):
    engine.run("""
        CREATE TYPE stage AS ENUM ('Open', 'Closed');
        CREATE SCHEMA shop;
        CREATE TABLE shop."Sales" (stage stage, "Amount" DECIMAL(8, 2), sold DATE);
        INSERT INTO shop."Sales" VALUES ('Open', 1.25, '2024-01-05'), ('Closed', 2, '2024-06-05')
    """)
    with sqlagent.connect(engine.url, **server.settings) as sa:
        assert sa.fix("SELECT COUNT(*) FROM sales WHERE stage = 'open'", use_model=False).rows == [(1,)]
        server.replies[:] = ["No."]
        assert [("2024-01", 1.25), ("2024-06", 2)] in [plain(tile.rows) for tile in sa.dashboard("Sales").tiles]


@pytest.mark.engines("trino")
def test_an_aggregate_over_a_large_table_is_not_read_twice(engine, server, monkeypatch):
    sent = []
    monkeypatch.setattr(probes, "_LARGE_ON_SERVER", 1000)
    with sqlagent.connect(engine.url.partition("/memory")[0] + "/tpch/tiny", **server.settings) as sa:
        sql = "SELECT year(shipdate), SUM(quantity) FROM lineitem WHERE shipmode = 'AIR' GROUP BY 1 ORDER BY 2 LIMIT 3"
        sa.run(sql)
        execute = sa._database.execute
        monkeypatch.setattr(sa._database, "execute", lambda text, *rest: sent.append(text) or execute(text, *rest))
        assert len(sa.run(sql).rows) == 3
        assert sent == [sql]
        repeated = "SELECT SUM(o.totalprice) FROM orders o JOIN lineitem l ON l.orderkey = o.orderkey"
        assert [finding.code for finding in sa.check(repeated)] == ["fanout"]
        assert sa.check(repeated.replace("o.totalprice", "l.quantity")) == []

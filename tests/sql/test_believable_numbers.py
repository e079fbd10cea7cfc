"""Queries that give a believable wrong number, on each engine and across sources."""

import pandas as pd
import pytest

import sqlagent
from sqlagent.db.database import Database

FARM = """
CREATE TABLE fields (farm_id INT, plot INT, crop VARCHAR(20), PRIMARY KEY (farm_id, plot));
CREATE TABLE harvests (
    id INT PRIMARY KEY, farm_id INT, plot INT, kilos INT, picked DATE, noted VARCHAR(10), paid DECIMAL(8, 2){key}
);
INSERT INTO fields VALUES (1, 1, 'rye'), (1, 2, 'oats'), (2, 1, 'flax');
INSERT INTO harvests VALUES
    (1, 1, 1, 2, DATE '2024-01-02', '2024-01-02', 7), (2, 1, 2, 4, DATE '2024-12-30', '2024-12-30', 12.5),
    (3, 2, 1, 8, DATE '2025-01-02', '2025-01-02', 20);
CREATE TABLE bills (id INT PRIMARY KEY, total INT);
CREATE TABLE items (id INT PRIMARY KEY, bill_id INT);
INSERT INTO bills VALUES (1, 50);
INSERT INTO items VALUES (1, 1), (2, 1);
CREATE TABLE tools (id INT PRIMARY KEY, name VARCHAR(20), price INT, freight_cost INT);
CREATE TABLE tool_stock (id INT PRIMARY KEY, tool_id INT, shed_no INT);
CREATE TABLE stock_levels (id INT PRIMARY KEY, tool_id INT, pieces INT);
CREATE TABLE ratings (id INT PRIMARY KEY, tool_id INT);
INSERT INTO tools VALUES (1, 'hoe', 10, 1), (2, 'saw', 30, 2);
INSERT INTO tool_stock VALUES (1, 1, 4), (2, 1, 5), (3, 2, 4);
INSERT INTO stock_levels VALUES (1, 1, 6), (2, 1, 7);
INSERT INTO ratings VALUES (1, 1), (2, 1);
CREATE TABLE stock_alerts (id INT PRIMARY KEY, tool_id INT, serial_no VARCHAR(5));
INSERT INTO stock_alerts VALUES (1, 1, 'a'), (2, 1, 'b'), (3, 2, 'c');
CREATE TABLE fairs (town VARCHAR(9) PRIMARY KEY, cost INT);
CREATE TABLE visits (id INT PRIMARY KEY, town VARCHAR(9), period NUMERIC(6, 0));
INSERT INTO fairs VALUES ('Ely', 100), ('Rye', 50);
INSERT INTO visits VALUES (1, 'Ely', 202401), (2, 'Ely', 202402), (3, 'Rye', 202501);
CREATE TABLE grades (letter VARCHAR(1) PRIMARY KEY, points INT);
CREATE TABLE crates (id INT PRIMARY KEY, letter VARCHAR(1));
INSERT INTO grades VALUES ('A', 4), ('B', 1);
INSERT INTO crates VALUES (1, 'A'), (2, 'A'), (3, 'B');
CREATE TABLE yields (crop VARCHAR(20), founded INT, "2021" INT, "2022" INT, "2022-03" INT, "3" INT, "1" INT);
INSERT INTO yields VALUES ('rye', 2021, 1, 10, 100, 5, 7), ('oats', 1990, 2, 30, 200, 6, 7);
CREATE TABLE "order" (id INT, "group" VARCHAR(5), "from" INT, "desc" INT, "user" VARCHAR(5));
INSERT INTO "order" VALUES (1, 'x', 3, 9, 'ana'), (2, 'y', 4, 8, 'ben');
"""
KEY = ", FOREIGN KEY (farm_id, plot) REFERENCES fields (farm_id, plot)"
HALF = "FROM harvests h JOIN fields f ON f.plot = h.plot"
STOCK = "SELECT SUM(t.price) FROM tools t JOIN tool_stock s ON s.tool_id = t.id"
KILOS = "SELECT SUM(kilos) FROM harvests WHERE"

MENDED = [
    ("SELECT SUM(2022) FROM yields", "unquoted_name", [(40,)]),
    ("SELECT SUM(2022 - 2021), MAX(2022-03), SUM(3) FROM yields", "unquoted_name", [(37, 200, 11)]),
    ("SELECT crop, 2022 FROM yields WHERE 2021 > 1 ORDER BY 2022", "unquoted_name", [("oats", 30)]),
    ("SELECT SUM(CASE WHEN founded = 2021 THEN 2021 ELSE 0 END) FROM yields", "unquoted_name", [(1,)]),
    ("SELECT id, group FROM \"order\" WHERE group = 'y'", "unquoted_name", [(2, "y")]),
    ("SELECT from, desc FROM order o ORDER BY desc DESC", "syntax_error", [(3, 9), (4, 8)]),
    (f"{KILOS} noted >= '2024-12-30 00:00:00'", "date_boundary", [(12,)]),
    (f"{KILOS} '2024-12-30 00:00' > noted", "date_boundary", [(2,)]),
    (f"{KILOS} noted BETWEEN '2024-01-02 00:00:00' AND '2024-12-30 23:59:59'", "date_boundary", [(6,)]),
]
WARNED = [
    ("SELECT SUM(b.total) FROM bills b JOIN items i ON i.bill_id = b.id", "fanout"),
    ("SELECT SUM(t.price) FROM ratings r JOIN tools t ON r.tool_id = t.id", "fanout"),
    ("SELECT SUM(t.price) FROM tools t JOIN stock_levels s ON s.tool_id = t.id", "fanout"),
    (f"{STOCK} JOIN ratings r ON r.tool_id = t.id", "fanout"),
    (STOCK.replace("price", "freight_cost"), "fanout"),
    ("SELECT AVG(t.price) FROM tools t JOIN stock_alerts s ON s.tool_id = t.id", "fanout"),
    ("SELECT SUM(f.cost) FROM fairs f JOIN visits v ON v.town = f.town", "fanout"),
    (f"SELECT f.crop, SUM(h.kilos) {HALF} GROUP BY f.crop", "partial_key"),
    ('SELECT SUM("2022"), AVG(2022) FROM yields', "unquoted_name"),
    (f"SELECT h.id, f.crop {HALF}", "partial_key"),
    ("SELECT crop, MAX(kilos) FROM harvests JOIN fields USING (plot) GROUP BY crop", "partial_key"),
    (f"SELECT SUM(h.kilos) {HALF} WHERE f.farm_id = 1", "partial_key"),
    ("SELECT crop, 2022 AS tons FROM yields", "unquoted_name"),
    (f"{KILOS} picked >= '2024-12-30 14:00:00'", "date_boundary"),
]
QUIET = [
    STOCK,
    "SELECT AVG(g.points) FROM crates c JOIN grades g ON g.letter = c.letter",
    f"SELECT h.id, f.crop {HALF} AND f.farm_id = h.farm_id",
    f"SELECT h.id, f.crop {HALF} WHERE f.farm_id <> h.farm_id",
    f"SELECT h.id, f.crop {HALF} WHERE f.crop = 'oats'",
    "SELECT crop, kilos FROM harvests JOIN fields USING (farm_id, plot)",
    'SELECT 2022 AS y, "2022" FROM yields WHERE founded = 2021 ORDER BY 1 LIMIT 3',
    'SELECT ("2022" - "2021") * (2022 - 2021), CASE WHEN "2022" > "2021" THEN 2022 ELSE 2021 END FROM yields',
    'SELECT SUM(1), COUNT(1), SUM("2021" * 3), ROUND(SUM("1"), 3) FROM yields',
    'SELECT "group" FROM "order" GROUP BY "group" ORDER BY "group" DESC',
    f"{KILOS} noted > '2024-01-02 00:00:00' AND noted <= '2024-12-30 23:59:59'",
    f"{KILOS} noted >= '2024-06-01 00:00:00'",
]
BY_WEEK = {
    "postgres": ("EXTRACT(YEAR FROM picked), EXTRACT(WEEK FROM picked)", "TO_CHAR(picked, 'YYYY-IW')"),
    "duckdb": (
        "YEAR(picked), WEEK(picked)",
        "DATE_PART('year', picked) * 100 + WEEKOFYEAR(picked)",
        "STRFTIME(picked, '%Y-%V')",
    ),
    "mysql": (
        "YEAR(picked), WEEK(picked, 3)",
        "100 * YEAR(picked) + WEEKOFYEAR(picked)",
        "DATE_FORMAT(picked, '%Y-%v')",
        "DATE_FORMAT(picked, '%Y-%V')",
    ),
    "sqlite": (),
}
CUT_WEEKS = {"sqlite": "STRFTIME('%Y-%W', picked)", "mysql": "YEAR(picked), WEEK(picked)"}


def in_dialect(sql, engine):
    sql = sql.replace('"', "`") if engine == "mysql" else sql
    return sql.replace("DATE '", "'") if engine == "sqlite" else sql


def doubts(findings):
    return {finding.code for finding in findings if finding.severity != "info"}


def mended(sa, sql, code):
    assert code in doubts(sa.check(sql)), sql
    answer = sa.fix(sql, use_model=False)
    assert not doubts(answer.findings), answer.sql
    return answer.rows


def check_the_farm(sa, dialect):
    for sql, code, rows in MENDED:
        assert mended(sa, in_dialect(sql, dialect), code) == rows, sql
    for sql, code in WARNED:
        assert code in doubts(sa.fix(in_dialect(sql, dialect), use_model=False).findings), sql
    for sql in (in_dialect(sql, dialect) for sql in QUIET):
        answer = sa.fix(sql, use_model=False)
        assert (answer.sql, doubts(answer.findings)) == (sql, set())
    of_the_farm = "SELECT SUM(h.kilos) FROM harvests h JOIN fields f ON f.farm_id = h.farm_id WHERE f.crop = 'rye'"
    assert sa.fix(of_the_farm, use_model=False).rows == [(6,)]
    for week in BY_WEEK[dialect]:
        assert mended(sa, f"SELECT SUM(kilos) FROM harvests GROUP BY {week} ORDER BY 1", "week_year") == [(2,), (12,)]
        assert not sa.check(f"{KILOS} picked BETWEEN '2024-02-01' AND '2024-11-30' GROUP BY {week}")
    # Whatever an engine makes of these, the number is right or doubted.
    for sql, right in (
        ("SELECT paid / kilos FROM harvests WHERE id = 1", 3.5),
        ("SELECT SUM(paid) / SUM(kilos) FROM harvests WHERE id <> 2", 2.7),
        (f"{KILOS} picked >= '2024-12-30 00:00:00'", 12),
        (f"{KILOS} picked < '2024-12-30 23:59:59'", 6),
    ):
        assert float(sa.fix(sql, use_model=False).rows[0][0]) == right, sql


@pytest.mark.engines("sqlite", "postgres", "mysql")
def test_on_each_engine(engine):
    """DuckDB meets the same cases among several sources."""
    engine.run(in_dialect(FARM.format(key=KEY), engine.name))
    with sqlagent.connect(engine.url) as sa:
        check_the_farm(sa, engine.name)
        assert sa.fix(in_dialect('SELECT user FROM "order" WHERE id = 1', engine.name), use_model=False).rows == [
            ("ana",)
        ]
        if engine.name in CUT_WEEKS:
            answer = sa.run(f"SELECT SUM(kilos) FROM harvests GROUP BY {CUT_WEEKS[engine.name]}")
            assert [(f.code, f.severity) for f in answer.findings] == [("partial_period", "info")]


@pytest.fixture
def farm(make_db):
    return make_db(in_dialect(FARM.format(key=KEY), "sqlite"))


def test_among_several_sources(farm):
    plan = pd.DataFrame({"farm_id": [1, 1, 2], "plot": [1, 2, 1], "aim": [5.5, 6.5, 7.5]})
    with sqlagent.connect({"main": farm, "plan": plan}) as sa:
        check_the_farm(sa, "duckdb")
        across = "SELECT h.id, p.aim FROM harvests h JOIN plan.plan p ON p.plot = h.plot"
        assert "partial_key" in doubts(sa.fix(across, use_model=False).findings)
        assert not doubts(sa.fix(f"{across} AND p.farm_id = h.farm_id", use_model=False).findings)


def test_a_year_that_chooses_the_rows_is_mended_only_beside_a_week(farm):
    with sqlagent.connect({"main": farm}) as sa:
        assert mended(sa, f"{KILOS} YEAR(picked) = 2025 AND WEEK(picked) = 1", "week_year") == [(12,)]
        of_a_year = f"{KILOS} YEAR(picked) = 2024 GROUP BY WEEK(picked)"
        assert doubts(sa.fix(of_a_year, use_model=False).findings) == {"week_year"}
        assert not sa.check(f"{of_a_year}, ISOYEAR(picked)")
        assert not sa.check("SELECT SUM(kilos) FROM harvests GROUP BY YEAR(picked), MONTH(picked), WEEK(picked)")


def test_a_year_stays_the_calendars_where_weeks_are_not_grouped(farm):
    with sqlagent.connect({"main": farm}) as sa:
        for sql, rows in (
            ("SELECT SUM(kilos), COUNT(DISTINCT WEEK(picked)) FROM harvests", [(6, 1), (8, 1)]),
            (f"{KILOS} WEEK(picked) < 30", [(6,), (8,)]),
        ):
            answer = sa.fix(f"{sql} GROUP BY YEAR(picked) ORDER BY 1", use_model=False)
            assert (answer.rows, doubts(answer.findings)) == (rows, set())


def test_a_division_by_a_constant_may_be_meant_to_drop_the_fraction(farm):
    with sqlagent.connect(farm) as sa:
        for sql, value in (
            ("SELECT COUNT(*) FROM visits WHERE period / 100 = 2024", 2),
            ("SELECT period / 100 FROM visits WHERE id = 1", 2024),
            (f"{KILOS} paid / 2 = 3", 2),
            (f"{KILOS} kilos / (2 + 1) = 1", 4),
            ("SELECT paid / 2 AS pairs FROM harvests WHERE pairs = 3", 3),
        ):
            assert sa.fix(sql, use_model=False).rows == [(value,)], sql


def test_what_only_sqlite_gets_wrong(farm):
    with sqlagent.connect(farm) as sa:
        assert mended(sa, "SELECT paid / 2 FROM harvests WHERE id = 1", "integer_division") == [(3.5,)]
        assert not sa.check("SELECT SUM(paid) / COUNT(*) FROM harvests")
        (finding,) = sa.check("SELECT CAST(kilos AS DECIMAL(8, 2)) / plot FROM harvests")
        assert "Cast it to REAL" in finding.message
        assert mended(sa, f"{KILOS} picked >= DATETIME('2024-12-30')", "date_boundary") == [(12,)]
        assert mended(sa, f"{KILOS} DATE(picked) = '2024-12-30 00:00:00'", "date_boundary") == [(4,)]


def hives(owners):
    keepers = ", ".join(f"({n}, 'keeper {n}')" for n in range(1, 13))
    kept = ", ".join(f"({n}, {owner}, 5)" for n, owner in enumerate(owners))
    return f"""
        CREATE TABLE keepers (id INT PRIMARY KEY, name VARCHAR(20)); INSERT INTO keepers VALUES {keepers};
        CREATE TABLE hives (id INT PRIMARY KEY, owner INT, honey INT{{}}); INSERT INTO hives VALUES {kept};
    """


OWNED = "FROM hives h JOIN keepers k ON k.id = h.owner"
OWNER = "FOREIGN KEY (owner) REFERENCES keepers (id)"


@pytest.mark.engines("sqlite", "postgres", "mysql")
def test_a_key_that_the_data_contradicts(engine):
    script = hives(range(101, 113))
    engine.run(
        {
            "sqlite": script.format(f", {OWNER}"),
            "postgres": f"{script.format('')} ALTER TABLE hives ADD {OWNER} NOT VALID",
            "mysql": f"SET FOREIGN_KEY_CHECKS = 0; {script.format(f', {OWNER}')}",
        }[engine.name]
    )
    for source in (engine.url, {"main": engine.url}):
        with sqlagent.connect(source) as sa:
            for sql in (
                f"SELECT k.name {OWNED}",
                "SELECT k.id, COUNT(h.id) FROM keepers k LEFT JOIN hives h ON h.owner = k.id GROUP BY k.id",
                "SELECT name FROM keepers WHERE id NOT IN (SELECT owner FROM hives)",
            ):
                assert doubts(sa.fix(sql, use_model=False).findings) == {"unmatched_key"}, sql
            assert not sa.check("SELECT h.id FROM hives h LEFT JOIN keepers k ON k.id = h.owner WHERE k.id IS NULL")
            assert not sa.check("SELECT id FROM hives WHERE owner NOT IN (SELECT id FROM keepers)")


def test_a_few_rows_with_no_partner_matter_to_a_total(make_db):
    with sqlagent.connect(make_db(hives([1, 2, 3, 99]).format(f", {OWNER}"))) as sa:
        assert doubts(sa.check(f"SELECT SUM(h.honey) {OWNED}")) == {"unmatched_key"}
        assert not sa.check(f"SELECT k.name, h.honey {OWNED}")
        assert not sa.check(f"SELECT SUM(h.honey) {OWNED} WHERE k.name = 'keeper 1'")


@pytest.mark.engines("sqlite", "duckdb", "postgres", "mysql")
def test_a_long_list_takes_no_more_probes_than_a_short_one(engine, monkeypatch):
    rows = ", ".join(f"('LOT-{n}')" for n in range(300))
    engine.run(f"CREATE TABLE lots (code VARCHAR(10)); INSERT INTO lots VALUES {rows}")
    sent, execute = [], Database.execute
    monkeypatch.setattr(Database, "execute", lambda *given: sent.append(given[1]) or execute(*given))

    def fixed(codes):
        sent.clear()
        return sa.fix(f"SELECT COUNT(*) FROM lots WHERE code IN ({', '.join(map(repr, codes))})", use_model=False)

    with sqlagent.connect(engine.url) as sa:
        fixed(f"LOT-{n}" for n in range(295, 305))
        for_ten = len(sent)
        answer = fixed(f"LOT-{n}" for n in range(250, 350))
        assert len(sent) <= for_ten
        (finding,) = answer.findings
        assert answer.rows == [(50,)] and "'LOT-300'" in finding.message and "and 30 more" in finding.message
        answer = fixed(["LOT-7", *(f"lot-{n}" for n in range(100, 199))])
        assert answer.rows == [(100,)] and not doubts(answer.findings)

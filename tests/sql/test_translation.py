import sqlite3
from contextlib import closing

import pytest

from sqlagent.core.errors import QueryError, SetupError
from sqlagent.db.database import Database
from sqlagent.sql.translation import dialect_name, translate


def on_sqlite(sql):
    with closing(sqlite3.connect(":memory:")) as connection:
        return connection.execute(sql).fetchall()


@pytest.mark.parametrize(
    ("typed", "name"), [("PostgreSQL", "postgres"), ("pg", "postgres"), ("MariaDB", "mysql"), ("SQL Server", "tsql")]
)
def test_a_dialect_is_known_by_its_usual_names(typed, name):
    assert dialect_name(typed) == name


def test_an_unknown_dialect_lists_the_choices():
    with pytest.raises(SetupError, match=r"'posgres'.*duckdb.*postgres"):
        dialect_name("posgres")


@pytest.mark.parametrize("sql", ["", "hello", "SELECT (1", "SELECT 'open", "SELECT " + "(" * 3000 + "1"], ids=range(5))
def test_what_does_not_parse_is_a_syntax_error(sql):
    with pytest.raises(QueryError) as caught:
        translate(sql, "sqlite", "postgres")
    assert caught.value.code == "syntax_error"


@pytest.mark.parametrize(
    ("read", "sql", "row"),
    [
        (
            "tsql",
            "SELECT DATEADD(month, 1, '2025-01-31'), DATEDIFF(year, '2024-12-31', '2025-01-01')",
            ("2025-02-28", 1),
        ),
        ("tsql", "SELECT TOP 1 'a' + 'b', 7 / 2, CAST(2.7 AS INT), DATEPART(quarter, '2025-05-01')", ("ab", 3, 2, 2)),
        ("snowflake", "SELECT 7 / 2, TO_CHAR('2025-03-09'::date, 'YYYY-MM'), 'a' LIKE 'A'", (3.5, "2025-03", 0)),
        (
            "bigquery",
            "SELECT DATE_TRUNC(DATE '2025-03-12', WEEK), DATE_SUB(DATE '2025-03-01', INTERVAL 1 DAY)",
            ("2025-03-09", "2025-02-28"),
        ),
        ("oracle", "SELECT TRUNC(DATE '2025-03-12', 'MM'), 'a' || NULL, 7 / 2 FROM dual", ("2025-03-01", "a", 3.5)),
    ],
)
def test_other_sources_give_their_documented_values(read, sql, row):
    assert on_sqlite(translate(sql, read, "sqlite").sql) == [row]


@pytest.mark.parametrize(
    ("read", "write", "sql", "code", "word"),
    [
        ("sqlite", "postgres", "SELECT randomblob(4)", "untranslated", "RANDOMBLOB"),
        ("sqlite", "duckdb", "SELECT date(d, 'no such thing') FROM t", "untranslated", "DATE"),
        ("postgres", "sqlite", "SELECT initcap(a) FROM t", "untranslated", "INITCAP"),
        ("postgres", "sqlite", "SELECT a FROM t GROUP BY ROLLUP (a)", "untranslated", "ROLLUP"),
        ("postgres", "sqlite", "SELECT string_agg(a, ',' ORDER BY a) FROM t", "differs", "order"),
        ("sqlite", "mysql", "SELECT a / b FROM t", "differs", "fraction"),
        ("sqlite", "mysql", "SELECT name, MAX(pay) FROM t", "differs", "name"),
        ("mysql", "postgres", "SELECT 1 FROM t WHERE a = 'x'", "differs", "case"),
        ("postgres", "sqlite", "SELECT a LIKE 'x%' FROM t", "translated", "LIKE"),
    ],
)
def test_findings_tell_what_happened(read, write, sql, code, word):
    assert any(each.code == code and word in each.message for each in translate(sql, read, write).findings)


def test_a_statement_that_writes_is_translated_as_text():
    assert translate("DELETE FROM t WHERE a LIKE 'x%'", "sqlite", "pg").sql == "DELETE FROM t WHERE a ILIKE 'x%'"


def test_sqlite_dates_reach_any_dialect():
    assert "STRFTIME" not in translate("SELECT strftime('%Y', date(d, '+1 day')) FROM t", "sqlite", "snowflake").sql


@pytest.mark.engines("duckdb", "postgres")
def test_without_a_catalog_only_whole_numbers_divide_whole(engine):
    sql = translate("SELECT a / b, c / b FROM t", "sqlite", engine.name).sql
    engine.run("CREATE TABLE t (a INT, b INT, c DOUBLE PRECISION); INSERT INTO t VALUES (7, 2, 7)")
    assert list(map(tuple, engine.rows(sql))) == [(3, 3.5)]


@pytest.mark.engines("postgres")
def test_names_get_the_spelling_of_the_target(engine):
    engine.run(
        """CREATE TABLE "Band" ("BandId" INT PRIMARY KEY, "Name" TEXT NOT NULL); CREATE SCHEMA "Old";
        CREATE TABLE "Old"."Disc" ("BandId" INT, "Year" INT); INSERT INTO "Band" VALUES (1, 'Ann');
        INSERT INTO "Old"."Disc" VALUES (1, 1999), (1, 2001)"""
    )
    with closing(Database(engine.url)) as database:
        for sql in (
            "SELECT x.name, N FROM (SELECT name, COUNT(year) AS n FROM band JOIN old.disc USING (bandid) GROUP BY 1) X",
            'SELECT band.name, COUNT(*) AS "Discs" FROM band JOIN old.disc d ON d.bandid = band.bandid '
            'WHERE name = "Ann" GROUP BY d.bandid HAVING discs > 1 ORDER BY discs',
        ):
            assert database.execute(translate(sql, "sqlite", "postgres", database).sql).rows == [("Ann", 2)]
        plain = translate("SELECT name, nope FROM band ORDER BY name", "sqlite", "postgres", database)
    assert plain.sql == 'SELECT "Name", nope FROM "Band" ORDER BY "Name"'

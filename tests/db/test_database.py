import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy

import sqlagent
from sqlagent.db import single
from sqlagent.db.database import Database

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n"


@pytest.mark.parametrize("own_engine", [False, True])
@pytest.mark.parametrize(
    "sql", ["DELETE FROM books", "VACUUM INTO 'x.db'", "ATTACH 'x.db' AS x", "PRAGMA query_only=0"]
)
def test_the_connection_is_read_only_without_the_guard(library, tmp_path, monkeypatch, own_engine, sql):
    monkeypatch.setattr(single, "guard", lambda *_: None)
    door = Database(sqlalchemy.create_engine(f"sqlite:///{library}") if own_engine else library)
    with pytest.raises(sqlagent.SqlAgentError, match=r"readonly|authoriz"):
        door.execute(sql)
    assert door.execute("SELECT COUNT(*) FROM books").rows == [(4,)]
    assert list(tmp_path.iterdir()) == [library]


def test_a_users_engine_is_left_as_it_was():
    engine = sqlalchemy.create_engine("sqlite://")
    with engine.begin() as db:
        db.exec_driver_sql("CREATE TABLE t AS SELECT 1 AS a")
    with sqlagent.connect(engine) as sa:
        assert sa.run("SELECT a FROM t").rows == [(1,)]
    with engine.begin() as db:
        assert db.exec_driver_sql("UPDATE t SET a = 2").rowcount == 1


def test_the_row_cap_limits_the_output_only(library):
    sa = sqlagent.connect(library, max_rows=2)
    capped = sa.run("SELECT id FROM books")
    assert (capped.rows, capped.truncated, capped.findings[0].code) == ([(1,), (2,)], True, "row_cap")
    assert "there are more" in capped.text
    assert not sa.run("SELECT id FROM books LIMIT 2").truncated
    assert sa.run("SELECT SUM(pages) FROM books").rows == [(1075,)]


def test_an_endless_query_is_stopped(library):
    sa = sqlagent.connect(library, timeout=0.2)
    assert [finding.code for finding in sa.run(ENDLESS).findings] == ["timeout"]
    assert sa.run("SELECT COUNT(*) FROM books").rows == [(4,)]


def test_values_are_exact_and_export_as_strict_json(sa):
    answer = sa.run("SELECT 9007199254740993 AS id, '01581' AS id, x'ff' AS b, 1e999 AS i, CAST(x'41ff' AS TEXT) AS t")
    assert answer.columns == ["id", "id_2", "b", "i", "t"]
    exported = json.loads(json.dumps(answer.to_dict(), allow_nan=False))
    assert exported["rows"] == [[9007199254740993, "01581", "0xff", "Infinity", "A\ufffd"]]


def test_changes_by_others_are_seen(sa, make_db, library):
    assert sa.run("SELECT COUNT(*) FROM reviews").rows == [(3,)]
    make_db("INSERT INTO reviews VALUES (4, 1, 1); ALTER TABLE reviews RENAME stars TO score;")
    assert sa.run("SELECT COUNT(score) FROM reviews").rows == [(4,)]
    assert "reviews.score" in sa.link("review score").columns
    make_db("CREATE TABLE fresh AS SELECT 7 AS n", "new.db").replace(library)
    assert sa.run("SELECT n FROM fresh").rows == [(7,)]


def test_no_lock_is_left_behind(library):
    sa = sqlagent.connect(library, max_rows=1)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(sa.run, ["SELECT * FROM loans", "SELECT nothing(id) FROM loans"] * 25))
    assert [answer.status for answer in answers] == ["answered", "failed"] * 25
    writer = sqlite3.connect(library, timeout=0)
    writer.execute("BEGIN EXCLUSIVE")
    writer.close()


def test_odd_names_and_a_broken_view(make_db):
    path = make_db(
        """CREATE TABLE "order" ("Unit Cost" REAL, "金额", up REFERENCES gone); INSERT INTO "order" VALUES (2, 3, 4);
        CREATE VIEW broken AS SELECT * FROM gone;""",
        "a b?#%.db",
    )
    answer = sqlagent.connect(path).run('SELECT "Unit Cost" * "金额" FROM "order"')
    assert answer.rows == [(6.0,)]
    assert "broken cannot be read" in answer.findings[0].message

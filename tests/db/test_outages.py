"""What the server does to a query is never blamed on the query."""

import os
import socket
from contextlib import closing

import pytest
import sqlalchemy
from scripted import Calls
from servers import DRIVERS

import sqlagent
from sqlagent.core.errors import DatabaseError, QueryError
from sqlagent.db import fetch
from sqlagent.db.database import Database
from sqlagent.db.engines import adapter_for

# A function that fails as the server would, and the codes of: a replica's conflict, a deadlock, a lock, a bad value.
FAILING = {
    "postgres": (
        "CREATE FUNCTION fail_{0}() RETURNS INT LANGUAGE plpgsql AS $$ BEGIN RAISE SQLSTATE '{0}'; END $$",
        ("40001", "40P01", "55P03", "22012"),
    ),
    "mysql": (
        "CREATE FUNCTION fail_{0}() RETURNS INT BEGIN SIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = {0}; RETURN 1; END",
        (1047, 1213, 1205, 1365),
    ),
}


@pytest.mark.engines("postgres", "mysql")
def test_a_conflict_or_a_connection_that_ends_without_a_word_is_an_outage(engine, monkeypatch):
    create, (*conflicts, own_fault) = FAILING[engine.name]
    engine.run(["CREATE TABLE t (a INT)", *(create.format(code) for code in (*conflicts, own_fault))])
    theirs = sqlalchemy.create_engine(sqlalchemy.make_url(engine.url).set(drivername=DRIVERS[engine.name]))

    def crashing(reader, *arguments):
        raw = reader.cursor.connection
        with socket.socket(fileno=os.dup((raw if engine.name == "postgres" else raw._sock).fileno())) as line:
            line.shutdown(socket.SHUT_RDWR)
        return fetch.fetch(reader, *arguments)

    with closing(Database(theirs)) as database:
        for code in conflicts:
            with pytest.raises(DatabaseError, match=r"Try again|Check the server"):
                database.execute(f"SELECT fail_{code}()")
        with pytest.raises(QueryError, match="rejected"):
            database.execute(f"SELECT fail_{own_fault}()")
        with monkeypatch.context() as patch, pytest.raises(DatabaseError, match="connection was lost"):
            patch.setattr("sqlagent.db.connection.fetch", crashing)
            database.execute("SELECT a FROM t")
        assert database.execute("SELECT COUNT(*) FROM t").rows == [(0,)]
    theirs.dispose()


def test_a_cluster_that_forgot_a_query_has_an_outage():
    exceptions = pytest.importorskip("trino.exceptions")
    errors = [
        exceptions.TrinoUserError({"errorType": "USER_ERROR", "errorName": name})
        for name in ("UNKNOWN_TRANSACTION", "DIVISION_BY_ZERO")
    ]
    assert [bool(adapter_for("trino").cure(error)) for error in errors] == [True, False]


@pytest.mark.parametrize(
    "reply", ['{"metrics": ["MAX(jars.grams)"]}', Calls("query_metrics", {"metrics": ["MAX(jars.grams)"]})]
)
def test_an_outage_under_a_typed_query_does_not_go_back_to_the_model(make_db, server, monkeypatch, reply):
    def failing(reader, sql, *arguments):
        if server.requests and "MAX(" in sql:
            raise ConnectionResetError("reset by peer")
        return fetch.fetch(reader, sql, *arguments)

    path = make_db("CREATE TABLE jars (grams INT); INSERT INTO jars VALUES (5)")
    knowledge = path.with_name("terms.yaml")
    knowledge.write_text("version: 2\nmetrics:\n  - {name: heft, table: jars, sql: SUM(jars.grams)}\n")
    server.replies[:] = [reply]
    monkeypatch.setattr("sqlagent.db.connection.fetch", failing)
    with sqlagent.connect(path, knowledge, **server.settings) as sa, pytest.raises(DatabaseError, match="reset"):
        sa.ask("How does the fullest jar compare with our heft?")
    assert len(server.requests) == 1


@pytest.mark.engines("sqlite", "duckdb", "postgres", "mysql")
def test_reading_stops_at_the_row_that_passes_the_result_limit(engine, monkeypatch):
    rows = ", ".join(f"({number}, '{'x' * 3_000 * (1_100 < number < 1_130)}')" for number in range(1_200))
    engine.run(["CREATE TABLE notes (id INT, body TEXT)", f"INSERT INTO notes VALUES {rows}"])
    measured, size = [], fetch._size
    with closing(Database(engine.url)) as database:
        assert [row[0] for row in database.execute("SELECT id FROM notes ORDER BY id").rows] == list(range(1_200))
        assert database.execute("SELECT id FROM notes WHERE id < 0").columns == ["id"]
        monkeypatch.setattr(fetch, "MAX_RESULT_BYTES", size((1, "")) * 1_100 + 10_000)
        monkeypatch.setattr(fetch, "_size", lambda value: measured.append(value) or size(value))
        with pytest.raises(QueryError, match="Select fewer"):
            database.execute("SELECT id, body FROM notes ORDER BY id")
        assert 1_100 < max(row[0] for row in measured if isinstance(row, tuple)) < 1_110
        assert database.execute("SELECT COUNT(*) FROM notes").rows == [(1_200,)]

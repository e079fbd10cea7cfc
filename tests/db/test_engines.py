"""The same behaviour on every engine."""

import json
import os
import signal
import socket
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from decimal import Decimal
from urllib.parse import quote

import pytest
import sqlalchemy
from servers import DRIVERS

import sqlagent
from sqlagent.core.cancel import Cancel, Cancelled, cancellable
from sqlagent.core.cells import to_json, to_text
from sqlagent.core.errors import QueryError, RefusedError, SetupError
from sqlagent.db import fetch, single
from sqlagent.db.database import Database
from sqlagent.results.frame import to_frame

SLOW = {
    "sqlite": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) AS slow FROM n",
    "duckdb": "SELECT SUM(hash(range)) AS slow FROM range(1000000000000)",
    "postgres": "SELECT pg_sleep(60) AS slow",
    "mysql": "SELECT SLEEP(60) AS slow",
    "trino": "SELECT MAX(comment) AS slow FROM tpch.sf1000.lineitem",
}
BUSY = {
    "postgres": "SELECT query FROM pg_stat_activity WHERE datname = current_database() AND state <> 'idle' "
    "AND backend_type = 'client backend' AND pid <> pg_backend_pid()",
    "mysql": "SELECT info FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID() AND "
    "(command <> 'Sleep' OR id IN (SELECT trx_mysql_thread_id FROM information_schema.innodb_trx))",
    "trino": "SELECT query FROM system.runtime.queries WHERE source = 'sqlagent' AND query LIKE '%tpch.sf1000%' "
    "AND state NOT IN ('FINISHED', 'FAILED')",
}
COUNT = "SELECT COUNT(*) FROM t"


@pytest.fixture
def door(engine):
    engine.run("CREATE TABLE t (a INTEGER); INSERT INTO t VALUES (1), (2), (3)")
    with closing(Database(engine.url)) as opened:
        yield opened


@pytest.fixture
def unguarded(monkeypatch):
    monkeypatch.setattr(single, "guard", lambda *_: None)
    monkeypatch.setattr(single.Hiding, "conceal", lambda _, sql, tree, fenced=False: sql)


def own_engine(engine, **options):
    url = sqlalchemy.make_url(engine.url)
    return sqlalchemy.create_engine(url.set(drivername=DRIVERS.get(engine.name, url.drivername)), **options)


def assert_idle(engine):
    """Sooner than the server's own time limit would stop the query."""
    deadline = time.monotonic() + 1.5
    while engine.name in BUSY and (busy := engine.rows(BUSY[engine.name])):
        assert time.monotonic() < deadline, busy
        time.sleep(0.15)


def drop_connections(engine):
    if engine.name == "postgres":
        others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        engine.rows(f"SELECT pg_terminate_backend(pid, 2000) FROM {others}")
    else:
        ours = engine.rows(
            "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()"
        )
        engine.run([f"KILL {number}" for (number,) in ours])


def test_rows_are_capped_exact_and_current(engine, door):
    capped = door.execute("SELECT a, a FROM t ORDER BY 1;", max_rows=2)
    assert (capped.columns, capped.rows, capped.truncated) == (["a", "a_2"], [(1, 1), (2, 2)], True)
    assert not door.execute("SELECT a FROM t", max_rows=3).truncated
    assert door.execute("SELECT a FROM t WHERE a > 9").columns == ["a"]
    assert door.execute("SELECT '5% :x %s %(y)s ? 北京😀'").rows == [("5% :x %s %(y)s ? 北京😀",)]
    engine.run("INSERT INTO t VALUES (4)")
    assert door.execute(COUNT).rows == [(4,)]


@pytest.mark.parametrize("borrowed", [False, True])
def test_the_session_is_read_only_without_the_guard(engine, door, unguarded, borrowed):
    writes = ["INSERT INTO t VALUES (9)", "CREATE TABLE u AS SELECT 1 AS a", "DROP TABLE t"]
    if engine.name == "postgres":  # its cursor takes nothing but a query
        engine.run("CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM t'; CREATE SEQUENCE s")
        writes = ["SELECT wipe()", "SELECT nextval('s')"]
    theirs = own_engine(engine, **({} if engine.name == "trino" else {"isolation_level": "AUTOCOMMIT"}))
    door = Database(theirs) if borrowed else door
    for sql in writes:
        with pytest.raises(QueryError, match=r"(?i)read.?only|authoriz"):
            door.execute(sql)
    with pytest.raises(QueryError):
        door.execute("SELECT 1; COMMIT; SET SESSION TRANSACTION READ WRITE; DELETE FROM t")
    assert door.execute(COUNT).rows == [(3,)]
    with theirs.begin() as connection:
        connection.exec_driver_sql("INSERT INTO t VALUES (4)")
    theirs.dispose()
    assert engine.rows(COUNT) == [(4,)]


def test_the_guard_refuses_without_the_session(engine, door, monkeypatch):
    monkeypatch.setattr("sqlagent.db.connection.fetch", lambda reader, sql, *_: engine.run([sql]))
    for sql in ("INSERT INTO t VALUES (9)", "DROP TABLE t", "SELECT 1; DELETE FROM t"):
        with pytest.raises(RefusedError):
            door.execute(sql)
    assert engine.rows(COUNT) == [(3,)]


@pytest.mark.engines("duckdb")
def test_duckdb_reaches_no_other_file(door, unguarded, tmp_path):
    (tmp_path / "private.csv").write_text("note\nprivate\n")
    for sql in ("FROM 'private.csv'", "COPY t TO 'scratch.duckdb'", "SET enable_external_access = true"):
        with pytest.raises(QueryError):
            door.execute(sql)
    locks = "SELECT current_setting('lock_configuration'), current_setting('autoload_known_extensions')"
    assert door.execute(locks).rows == [(True, False)]
    assert Database(tmp_path / "scratch.duckdb").execute(COUNT).rows == [(3,)]


@pytest.mark.engines("postgres", "mysql")
def test_strings_are_read_as_the_guard_reads_them(engine, door):
    theirs = own_engine(engine, pool_size=1, max_overflow=0, isolation_level="AUTOCOMMIT")
    setting, show, sql, row = {
        "postgres": ("standard_conforming_strings = off", "SHOW standard_conforming_strings", r"'a\b'", (r"a\b",)),
        "mysql": ("sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'", "SELECT @@sql_mode", r"""'a\'b', "c" """, ("a'b", "c")),
    }[engine.name]
    borrowed = Database(theirs)
    with theirs.connect() as connection:
        connection.exec_driver_sql(f"SET {setting}")
        before = connection.exec_driver_sql(show).all()
    assert borrowed.execute(f"SELECT {sql}").rows == [row]
    with theirs.connect() as connection:
        assert connection.exec_driver_sql(show).all() == before
    theirs.dispose()


def test_a_timeout_stops_the_query_on_the_server(engine, door, unguarded):
    with closing(Database(engine.url, timeout=0.4)) as hasty, pytest.raises(QueryError) as caught:
        hasty.execute(SLOW[engine.name])
    assert caught.value.code == "timeout"
    assert_idle(engine)


def test_another_thread_can_cancel(engine, door, unguarded):
    with cancellable(Cancel()) as token, pytest.raises(Cancelled):
        threading.Timer(0.4, token.cancel).start()
        door.execute(SLOW[engine.name])
    assert_idle(engine)
    assert door.execute(COUNT).rows == [(3,)]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_stops_the_query_on_the_server(engine, door, unguarded):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.6, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
            door.execute(SLOW[engine.name])
    finally:
        signal.signal(signal.SIGINT, before)
    assert_idle(engine)
    assert door.execute(COUNT).rows == [(3,)]


def test_an_endless_result_is_left_unread(engine, door, unguarded):
    endless = {
        "sqlite": SLOW["sqlite"].replace("COUNT(*)", "i"),
        "duckdb": "SELECT * FROM range(1000000000000)",
        "postgres": "SELECT generate_series(1, 1000000000000)",
        "mysql": "SELECT * FROM seq_1_to_1000000000000",
        "trino": "SELECT orderkey FROM tpch.sf1000.lineitem",
    }
    result = door.execute(endless[engine.name], max_rows=500)
    assert (len(result.rows), result.truncated) == (500, True)
    assert_idle(engine)
    assert door.execute(COUNT).rows == [(3,)]


@pytest.mark.engines("sqlite", "mysql")
def test_a_huge_result_is_refused(door, monkeypatch):
    monkeypatch.setattr(fetch, "MAX_RESULT_BYTES", 2000)
    with pytest.raises(QueryError, match="Select fewer"):
        door.execute(f"SELECT '{'x' * 1000}' FROM t")
    assert door.execute(COUNT).rows == [(3,)]


def test_many_questions_at_once_leave_nothing_open(engine, door):
    def ask(number):
        try:
            return door.execute(f"SELECT {'nothing' if number % 2 else number} FROM t", max_rows=1).rows
        except QueryError:
            return None

    numbers = range(10 if engine.name == "trino" else 50)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, numbers)) == [None if number % 2 else [(number,)] for number in numbers]
    assert_idle(engine)
    engine.run("DROP TABLE t")  # an open transaction would block it


@pytest.mark.engines("postgres", "mysql")
def test_a_dropped_connection_is_reopened_and_is_never_bad_sql(engine, door, unguarded):
    theirs = own_engine(engine)
    borrowed = Database(theirs)
    drop_connections(engine)
    assert door.execute(COUNT).rows == borrowed.execute(COUNT).rows == [(3,)]
    theirs.dispose()
    dropping = threading.Timer(0.3, drop_connections, (engine,))
    dropping.start()
    with pytest.raises(SetupError):
        door.execute(SLOW[engine.name])
    dropping.join()
    assert door.execute(COUNT).rows == [(3,)]


@pytest.mark.engines("postgres", "mysql", "trino")
@pytest.mark.parametrize("form", ["no:{quoted}@{host}/no", "no@{host}/no?password={quoted}", "no:{plain}@{host}/no"])
def test_no_error_holds_the_password(engine, form, caplog):
    url, plain = sqlalchemy.make_url(engine.url), "hun@ter2/ %'é#ter2"
    rest = form.format(plain=plain, quoted=quote(plain, safe=""), host=f"{url.host}:{url.port}")
    source = f"{url.drivername}://{rest}"
    caplog.set_level("DEBUG")
    with pytest.raises(SetupError) as caught:
        sqlagent.connect(source)
    assert "ter2" not in "".join(traceback.format_exception(caught.value)) + caplog.text
    assert caught.value.__context__ is None
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(("scheme", "module"), [("postgres", "psycopg"), ("mysql", "pymysql")])
def test_a_missing_driver_names_its_extra(monkeypatch, scheme, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(SetupError, match=rf'pip install "\.\[{scheme}\]"'):
        sqlagent.connect(f"{scheme}://me@/shop")


@pytest.mark.engines("postgres", "mysql", "duckdb", "trino")
def test_every_type_is_the_drivers_own_and_becomes_strict_json(engine, door):
    uuid = "CAST('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' AS UUID)"
    odd = {
        "postgres": f"{uuid}, 'NaN'::numeric, 'inf'::float8, INTERVAL '-1 hour', ARRAY[1.5], '{{}}'::json, 'a'::bytea",
        "duckdb": f"{uuid}, 'nan'::DOUBLE, INTERVAL 1 HOUR, [1.5], {{'a': [1]}}, MAP {{1: 2}}, 'a'::BLOB",
        "mysql": "x'ff', CAST('-01:00:00' AS TIME), CAST('2024-02-29' AS DATE)",
        "trino": f"{uuid}, infinity(), INTERVAL '1' HOUR, INTERVAL '1' YEAR, ARRAY[1.5], ROW(1, 'a'), X'ff'",
    }[engine.name]
    sql = f"SELECT NULLIF(9007199254740993 * a, 18014398509481986), '01581', 0.10, {odd} FROM t ORDER BY a"
    result = door.execute(sql)
    assert repr(result.rows) == repr(engine.rows(sql))
    assert result.rows[0][:3] == (9007199254740993, "01581", Decimal("0.10"))
    assert json.loads(json.dumps(to_json(result.rows), allow_nan=False))[0][:3] == [9007199254740993, "01581", 0.1]
    assert all(map(to_text, result.rows[0]))
    assert to_frame(result).iloc[0, 0] == 9007199254740993


@pytest.mark.engines("postgres", "duckdb", "trino")
def test_times_are_not_shifted(door):
    zoned = "CAST('2024-06-01 12:00:00+02:00' AS TIMESTAMP WITH TIME ZONE)"
    result = door.execute(f"SELECT TIMESTAMP '2024-06-01 12:00:00', {zoned}")
    expected = [datetime(2024, 6, 1, 12), datetime(2024, 6, 1, 10, tzinfo=UTC)]
    assert list(result.rows[0]) == list(to_frame(result).iloc[0]) == expected


@pytest.mark.engines("postgres")
def test_dates_beyond_python_come_as_text(door):
    rows = door.execute("SELECT 'infinity'::timestamptz, '0044-03-15 BC'::date, '24:00'::time").rows
    assert rows == [("infinity", "0044-03-15 BC", "24:00:00")]


@pytest.mark.engines("postgres", "mysql")
def test_a_negative_duration_reads_as_one(engine, door):
    kind = "INTERVAL" if engine.name == "postgres" else "TIME"
    [(duration,)] = door.execute(f"SELECT CAST('-1:00' AS {kind})").rows
    assert to_text(duration) == "-1:00:00"


@pytest.mark.engines("postgres", "mysql")
def test_an_account_that_may_only_select_can_read_and_cancel(engine, door, unguarded):
    url, password = sqlalchemy.make_url(engine.url), "hun@ter2/%#"
    user = url.database
    make, drop = {
        "postgres": (
            f"CREATE ROLE {user} LOGIN PASSWORD '{password}'; GRANT SELECT ON t TO {user}",
            f"DROP OWNED BY {user}; DROP ROLE {user}",
        ),
        "mysql": (
            f"CREATE USER {user}@localhost IDENTIFIED BY '{password}'; GRANT SELECT ON {user}.* TO {user}@localhost",
            f"DROP USER {user}@localhost",
        ),
    }[engine.name]
    engine.run(make)
    try:
        source = url.set(username=user, password=password).render_as_string(hide_password=False)
        with closing(Database(source, timeout=0.4)) as limited:
            assert limited.execute(COUNT).rows == [(3,)]
            assert "ter2" not in limited.location
            assert limited.identity != door.identity
            with pytest.raises(QueryError, match="stopped after"):
                limited.execute(SLOW[engine.name])
            assert_idle(engine)
    finally:
        engine.run(drop)


@pytest.mark.parametrize("scheme", ["postgres", "mysql", "trino"])
def test_a_server_that_is_down_is_a_setup_error(scheme):
    pytest.importorskip({"postgres": "psycopg", "mysql": "pymysql"}.get(scheme, scheme))
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(SetupError, match="cannot be read"):
            sqlagent.connect(f"{scheme}://me@127.0.0.1:{silent.getsockname()[1]}/shop")


def test_a_users_duckdb_in_memory_is_read_and_not_remembered():
    theirs = sqlalchemy.create_engine("duckdb:///:memory:")
    with theirs.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE t AS SELECT 1 AS a")
    borrowed = Database(theirs)
    assert (borrowed.execute(COUNT).rows, borrowed.lasting) == ([(1,)], False)


def test_a_file_is_known_by_its_content(make_db, tmp_path):
    assert Database(make_db("CREATE TABLE t (a)", "shop.csv")).catalog.dialect == "sqlite"
    (tmp_path / "t.csv").write_text("name,a\nx,1\n")
    with closing(Database(tmp_path / "t.csv")) as files:
        identity, stamp = files.identity, files.stamp
        (tmp_path / "t.csv").write_text("name,a\nx,1\ny,2\n")
        files.refresh()
        assert files.execute(COUNT).rows == [(2,)]
        assert (files.identity == identity, files.stamp == stamp) == (True, False)

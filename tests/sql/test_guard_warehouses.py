"""The guard on the dialects of warehouses. Nothing here is run."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.errors import RefusedError
from sqlagent.sql.guard import guard
from sqlagent.sql.hiding import Hiding
from sqlagent.sql.quoting import literal, quote

WAREHOUSES = ("tsql", "snowflake", "bigquery", "redshift", "clickhouse")
FOLLOWERS = """DELETE FROM parts|DELETE parts|UPDATE parts SET n = 1|INSERT parts SELECT 1|TRUNCATE TABLE parts|COMMIT
    |ROLLBACK|SHUTDOWN|CHECKPOINT|RECONFIGURE|REVERT|SETUSER|RETURN|BREAK|EXEC tidy|EXECUTE('x')|KILL 53|USE master
    |DBCC FREEPROCCACHE|WAITFOR DELAY '1:00'|PRINT 'a'|DROP TABLE parts|BEGIN TRAN|SAVE TRAN a|OPEN c|CLOSE c|FETCH c
    |FETCH NEXT FROM c|DEALLOCATE c|SET NOCOUNT ON|GOTO a|DISABLE TRIGGER a ON parts|END CONVERSATION @a|SELECT 2
    |(SELECT 2)|RAISERROR('a', 20, 1)|DENY SELECT TO a|again:|{call tidy}""".split("|")  # noqa: SIM905
LEADERS = ["SELECT 1 ", "SELECT n FROM parts ", "SELECT 'a'", "SELECT [n]", "SELECT (1)", "SELECT 1/**/", "SELECT 1;"]
REFUSED = {
    "tsql": [
        "SELECT 1delete FROM parts",
        "SELECT 1.delete FROM parts",
        "SELECT 1edelete FROM parts",
        "SELECT 0xshutdown",
        "SELECT $1shutdown",
        "SELECT $1EXEC('x')",
        "SELECT $1.EXEC tidy",
        "SELECT 0xAEXEC tidy",
        "SELECT 1\u200bshutdown",
        "SELECT 1\x01shutdown",
        "SELECT n\u00a0shutdown",
        "SELECT 1 ＳＨＵＴＤＯＷＮ",
        "SELECT 1 -- a\rSHUTDOWN",
        "SELECT 1 /* /* */ ' */ SHUTDOWN --'",
        "SELECT 'a\\' SHUTDOWN --'",
        "SELECT 1 {# SHUTDOWN #}",
        "FROM parts",
        "SELECT JSON_OBJECT('a':1) again: SELECT 2",
        "SELECT n INTO #kept FROM parts",
        "SELECT n FROM parts (TABLOCKX)",
        "SELECT n FROM parts HOLDLOCK",
        "SELECT NEXT VALUE FOR counter",
        "SELECT * FROM sys.fn_get_audit_file('a', DEFAULT, DEFAULT)",
    ],
    "snowflake": [
        "SELECT counter.nextval",
        "SELECT SYSTEM$CANCEL_ALL_QUERIES(1)",
        "SELECT $1 FROM @files",
        "SELECT $1 FROM '@files/a.csv'",
        "SELECT * FROM TABLE('pay')",
        "SELECT * FROM IDENTIFIER('pay')",
        "SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))",
        "SELECT 1 ->> DELETE FROM parts",
        "SELECT 1 // '\n; DROP TABLE parts --'",
        "WITH p AS PROCEDURE () RETURNS INT AS 'x' CALL p()",
    ],
    "bigquery": [
        "SELECT * FROM EXTERNAL_QUERY('a', 'b')",
        "EXPORT DATA OPTIONS (uri = 'a') AS SELECT 1",
        "SELECT 1 # '\n; DROP TABLE parts --'",
        "SELECT r'\\''; DROP TABLE parts --'",
    ],
    "redshift": ["SELECT pg_terminate_backend(1)", "SELECT 1 INTO kept", "UNLOAD ('SELECT 1') TO 'a'"],
    "clickhouse": [
        "SELECT * FROM file('a.csv')",
        "SELECT * FROM merge('shop', '.*')",
        "SELECT 1 SETTINGS readonly = 0",
        "SELECT 1 INTO OUTFILE 'a'",
        "SELECT ‘a’",
    ],
}
ALLOWED = {
    "tsql": [
        ";WITH a AS (SELECT 1 AS n) SELECT n FROM a UNION ALL SELECT 2 EXCEPT (SELECT 3);",
        "(SELECT 1) UNION SELECT 2",
        "SELECT TOP (3) [delete], \"set\", updated, N'DROP TABLE t', 'C:\\', 1e3, 0x1F, größe, 金额 FROM t -- commit",
        "SELECT JSON_OBJECT('a':1, 'b':n, 'c':(SELECT 2) ABSENT ON NULL) FROM t",
        "SELECT 1.5E-3, $1.50, q1a, t1.e, 金额2024年 FROM t1",
        "SELECT CASE WHEN n IN (SELECT 1) THEN IIF(n > 1, 1, 0) END, COALESCE((SELECT 1), 2) FROM t /* a /* b */ */",
        "SELECT n FROM t WHERE EXISTS (SELECT 1) AND n > ALL (SELECT 2) ",
        "SELECT n FROM t ORDER BY n OFFSET 2 ROWS FETCH NEXT 5 ROWS ONLY",
        "SELECT a.n FROM t CROSS APPLY (SELECT 1 AS n) a\r\nWHERE @@ROWCOUNT = 0",
    ],
    "snowflake": ["SELECT $$it's$$, v:a.b::int, t.identifier FROM t, TABLE(FLATTEN(v)) // it's"],
    "bigquery": ["SELECT '''it's''', \"a\", r'\\d', b'a' FROM `my-project.shop.parts` # it's"],
    "redshift": ["SELECT 'it''s', GETDATE() FROM t"],
    "clickhouse": ["SELECT `a b`, sumMerge(n), '‘' FROM t FINAL"],
}


def accepted(statements, dialect):
    found = []
    for sql in statements:
        try:
            guard(sql, dialect)
        except RefusedError:
            continue
        found.append(sql)
    return found


def test_sql_server_runs_nothing_after_a_query():
    batches = [leader + follower.strip() for leader in LEADERS for follower in FOLLOWERS]
    assert accepted(batches, "tsql") == []


def test_the_refusal_names_the_word_and_how_to_use_it_as_a_name():
    with pytest.raises(RefusedError, match=r"SHUTDOWN is not allowed.*\[brackets\]") as refusal:
        guard("SELECT 2 shutdown", "tsql")
    assert refusal.value.code == "not_read_only"


@pytest.mark.parametrize("dialect", WAREHOUSES)
def test_only_reading_passes(dialect):
    assert accepted(REFUSED[dialect], dialect) == []
    assert accepted(ALLOWED[dialect], dialect) == ALLOWED[dialect]


@pytest.mark.parametrize("dialect", WAREHOUSES)
def test_our_own_names_pass(dialect):
    names = ["print", "Open", "SAVE", "updlock", "end", "fetch", "unit cost", "it's", "a]b"]
    assert guard(f"SELECT {', '.join(quote(name, dialect) for name in names)} FROM t", dialect)


PIECES = ["'", '"', "`", "\\", "--", "/*", "*/", "$$", "#", "//", "\n", ";", "[", "]", "e"]


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.sampled_from(WAREHOUSES), st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_a_value_of_ours_is_never_refused_and_hides_nothing(dialect, text):
    query = f"SELECT {literal(text, dialect)}"
    assert accepted([query, f"{query}; DROP TABLE t"], dialect) == [query]


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("snowflake", 'WITH "pay" AS (SELECT 1 AS n) SELECT n FROM pay'),
        ("clickhouse", "SELECT 1 IN PAY"),
        ("clickhouse", "SELECT 1 IN (PAY)"),
    ],
)
def test_a_hidden_table_is_not_reached_by_the_engines_own_reading(dialect, sql):
    tables = tuple(Table(name, (Column("N", "INT", "integer"),)) for name in ("PAY", "PARTS"))
    with pytest.raises(RefusedError):
        Hiding(Catalog(dialect, tables), exclude=["PAY"]).conceal(sql, guard(sql, dialect))

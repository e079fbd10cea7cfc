"""The guard alone, with no session behind it. Nothing here is run."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scratch import ENGINES

from sqlagent.core.errors import RefusedError
from sqlagent.sql.guard import guard

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
REFUSED = {
    "sqlite": [
        "SELECT \"load_extension\"('x')",
        "SELECT * FROM pragma_optimize(2)",
        "SELECT 1 {# , writefile('a', 'b') #}",
        "SELECT 1 AS [a]], writefile('a', 'b') AS [b]",
    ],
    "duckdb": [
        "FROM 'notes.txt'",
        'FROM "notes.csv"',
        "FROM notes.parquet",
        "FROM (SUMMARIZE 'notes.csv')",
        "FROM main.read_text('notes')",
        "FROM read_parquet('notes')",
        "FROM glob('*')",
        "FROM histogram('notes.csv', a)",
        "FROM query('SELECT 1')",
        "FROM t, LATERAL query_table('t')",
        "SELECT 'counter'.nextval()",
        "FROM enable_logging()",
    ],
    "postgres": [
        "SELECT query_to_xml('SELECT 1', true, true, '')",
        "SELECT * FROM dblink('a', 'b') AS t(a int)",
        "SELECT ('notes'::text).pg_read_file",
        "SELECT n.pg_sleep FROM generate_series(1, 2) n",
        'SELECT pg_catalog."pg_advisory_lock"/**/(1)',
        'SELECT U&"pg_sl\\0065ep"(1)',
        "SELECT lo_import('notes')",
        "SELECT pg_terminate_backend(1)",
        "SELECT 1 FROM t ORDER BY setval('s', 1)",
        "SELECT 1 FROM t FOR NO KEY UPDATE",
        "SELECT E'a'\n'\\' || ' , pg_sleep(1) --'",
        "SELECT 1 /*/* */ ' */, pg_sleep(1) --'",
    ],
    "mysql": [
        "SELECT @n := 1",
        "SELECT 1 INTO @n",
        "SELECT 1 /*M! , SLEEP(1) */",
        "SELECT /*+ SET_VAR(sql_mode = '') */ 1",
        "SELECT 1 --\u00a0, SLEEP(1)",
        "SELECT BENCHMARK(9, 1)",
        "SELECT NEXT VALUE FOR s",
        "SELECT NEXTVAL(s)",
        "SELECT 1 FROM t LOCK IN SHARE MODE",
    ],
    "trino": ["SELECT * FROM TABLE(pg.system.query(query => 'SELECT 1'))", "SET SESSION a = 1", "CALL system.x()"],
    "tsql": ["SELECT * FROM OPENROWSET('a', 'b', 'c')", "SELECT * FROM t WITH (TABLOCKX)"],
}
ALLOWED = {
    "sqlite": ["SELECT x'ab', 0xab, [a b], `c`, a GLOB 'b*', glob('a', b) FROM t -- it's\r more"],
    "duckdb": [
        "PIVOT t ON a USING sum(b)",
        "SELECT histogram(a), {'k': [1]}, struct_pack(k := 1), e'it\\'s' FROM 'orders'",
    ],
    "postgres": [
        "SELECT /* a /* b */ c */ $x$ it's $$ $x$, E'it\\'s', U&'\\0061', b'01', a$b, pg_typeof(1), 'a'\n'b'",
        "SELECT t.lo_quantity, t.pg_rating, t.sleep, t.schedule, 1. FROM pg_catalog.pg_replication_slots t ORDER BY 1",
    ],
    "mysql": ["SELECT /*+ NO_INDEX(t) */ 'it\\'s', \"a\", N'b', _utf8mb4'c', 1--1, 2nd FROM t # it's"],
    "trino": ["SELECT query, '\\' FROM TABLE(sequence(start => 1, stop => 3))"],
}


def cases(by_dialect):
    return [(dialect, sql) for dialect, statements in by_dialect.items() for sql in statements]


@pytest.mark.parametrize(("dialect", "sql"), cases(REFUSED))
def test_refused(dialect, sql):
    with pytest.raises(RefusedError):
        guard(sql, dialect)


@pytest.mark.parametrize(("dialect", "sql"), cases(ALLOWED))
def test_allowed(dialect, sql):
    assert guard(sql, dialect)


@pytest.mark.parametrize("dialect", ENGINES)
def test_names_like_functions_and_invented_functions_are_left_to_the_engine(dialect):
    assert guard("WITH sleep (hours) AS (SELECT 8) SELECT invented(hours) AS nextval FROM sleep", dialect)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT '" + "a" * 100_000 + "'",
        "SELECT " + "(" * 41 + "1" + ")" * 41,
        "SELECT 1" + " + 1" * 600,
        "SELECT " + "NOT " * 5000 + "1",
        "SELECT " + "DATE(" * 35 + "1" + ")" * 35,
        "SELECT 1 FROM t" + " JOIN t" * 40,
    ],
    ids=lambda sql: sql[:24],
)
def test_too_large(sql):
    with pytest.raises(RefusedError) as refusal:
        guard(sql, "postgres")
    assert refusal.value.code == "too_large"


PIECES = ["'", '"', "`", "\\", "--", "/*", "*/", "$$", "#", "\n", "\r", ";", " ", "(", ")", "[", "]", "e", "1", ","]
NOISE = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@SEEDED
@given(st.sampled_from(ENGINES), NOISE | st.text(max_size=30))
def test_any_text_gives_a_tree_or_a_refusal(dialect, text):
    try:
        assert guard(f"SELECT {text}", dialect).key in ("select", "union")
    except RefusedError as refusal:
        assert refusal.code in ("syntax_error", "not_read_only")


@SEEDED
@given(st.sampled_from(ENGINES), NOISE)
def test_a_string_hides_nothing_and_is_never_refused(dialect, text):
    escaped = (text.replace("\\", "\\\\") if dialect == "mysql" else text).replace("'", "''")
    assert guard(f"SELECT '{escaped}; DROP TABLE t'", dialect)
    for tail in ("; DROP TABLE t", ", sleep(1)"):
        with pytest.raises(RefusedError):
            guard(f"SELECT '{escaped}'{tail}", dialect)

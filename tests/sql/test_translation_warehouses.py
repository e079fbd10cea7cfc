"""To and from the dialects that no test can run. Expected values are from the vendors' documentation."""

import pytest

from sqlagent.sql.translation import translate

DAY, MOMENT = "CAST('2024-11-09' AS DATE)", "CAST('2024-11-09 17:05:08' AS DATETIME)"
VALUES = [
    ("tsql", f"CONVERT(varchar(7), {DAY}, 120)", "2024-11"),
    ("tsql", f"CONVERT(varchar, {DAY}, 120)", "2024-11-09"),
    ("tsql", f"CONVERT(varchar(16), {MOMENT}, 121)", "2024-11-09 17:05"),
    ("tsql", f"CONVERT(varchar(19), {MOMENT}, 126)", "2024-11-09T17:05:08"),
    ("tsql", f"CONVERT(char(6), {MOMENT}, 112)", "202411"),
    ("tsql", f"CONVERT(nvarchar(max), {MOMENT}, 103)", "09/11/2024"),
    ("tsql", f"CONVERT(varchar, {DAY}, 1)", "11/09/24"),
    ("tsql", f"CONVERT(varchar, {DAY}, 107)", "Nov 09, 2024"),
    ("tsql", f"CONVERT(varchar(5), {MOMENT}, 108)", "17:05"),
    ("tsql", "YEAR(CONVERT(date, '2024-11-09', 23))", 2024),
    ("tsql", "CONVERT(int, 8.9)", 8),
    ("tsql", "CONVERT(varchar(2), 'plum')", "pl"),
    ("tsql", f"LEN(CAST('{'x' * 40}' AS varchar))", 30),
    ("tsql", f"LEN(CAST('{'x' * 40}' AS varchar(max)))", 40),
    ("tsql", "LEN(' é  ')", 2),
    ("tsql", "LEN(1234)", 4),
    ("tsql", "CAST(5 AS BIT)", 1),
    ("postgres", "'plum'::varchar(3)", "plu"),
    ("sqlite", "CAST('plum' AS VARCHAR(3))", "plum"),
    ("mysql", "LENGTH('é')", 2),
]


def warnings(sql, read, write):
    return [each.message for each in translate(sql, read, write).findings if each.severity != "info"]


def test_values_are_kept(engine):
    for read, expression, value in VALUES:
        sql = f"SELECT {expression}"
        assert engine.rows(translate(sql, read, engine.name).sql) == [(value,)], expression
        assert warnings(sql, read, engine.name) == [], expression


@pytest.mark.parametrize(
    ("read", "write", "expression"),
    [
        ("tsql", "duckdb", "CONVERT(varchar, d, 100)"),
        ("tsql", "duckdb", "CONVERT(varchar, d, 120)"),
        ("tsql", "duckdb", f"CONVERT(varchar, {MOMENT}, 121)"),
        ("tsql", "duckdb", f"CONVERT(varchar, {MOMENT})"),
        ("tsql", "duckdb", "CONVERT(varchar, price, 1)"),
        ("tsql", "postgres", "CONVERT(date, s, 103)"),
        ("tsql", "postgres", "TRY_CONVERT(int, s)"),
        ("tsql", "postgres", "AVG(n)"),
        ("tsql", "postgres", "POWER(2, -1)"),
        ("tsql", "postgres", "CHARINDEX('a', s)"),
        ("tsql", "sqlite", "'No. ' + s"),
        ("tsql", "duckdb", "IIF(s LIKE '[1-3]%', 1, 0)"),
        ("tsql", "snowflake", "LEN(s)"),
        ("duckdb", "tsql", "LENGTH(s)"),
        ("duckdb", "tsql", "AVG(n)"),
        ("duckdb", "bigquery", "DATE_TRUNC('week', d)"),
        ("duckdb", "snowflake", "CAST(n AS INT)"),
        ("duckdb", "clickhouse", "DATE '1960-01-01'"),
    ],
)
def test_what_may_change_a_value_warns(read, write, expression):
    assert warnings(f"SELECT {expression} FROM t", read, write)


@pytest.mark.parametrize("write", ["snowflake", "bigquery", "tsql", "redshift", "clickhouse", "oracle"])
def test_a_plain_filter_and_sum_reach_a_warehouse_without_a_warning(write):
    period = "d >= DATE '2024-11-09' AND d < TIMESTAMP '2025-01-02 03:04:05'"
    sql = f"SELECT k, SUM(n), COUNT(*) FROM t WHERE {period} GROUP BY k"
    assert warnings(sql, "duckdb", write) == []


def test_sql_server_gets_unicode_and_a_real_time():
    sql = translate("SELECT '苹果', TIMESTAMP '2025-01-02 03:04:05'", "duckdb", "tsql").sql
    assert sql == "SELECT N'苹果', CAST('2025-01-02 03:04:05' AS DATETIME2)"

"""Typed queries on a small market. Each amount is a power of two, so a sum names the very rows that it holds."""

import pytest
from market import knowledge, script

import sqlagent
from sqlagent import SqlAgentError

TERMS = {
    "fiscal_year": "April",
    "metrics": [
        {"name": "takings", "table": "sales", "sql": "SUM(sales.total)", "time": "sales.sold_at"},
        {"name": "goods sold", "table": "items", "sql": "COUNT(*)", "time": "sales.sold_at"},
        {"name": "broken", "table": "sales", "sql": "SUM(sales.gone)"},
    ],
    "filters": [{"name": "northern", "table": "regions", "sql": "regions.name = 'North'"}],
}


@pytest.fixture
def market(make_db):
    with sqlagent.connect(make_db(script()), knowledge(**TERMS)) as assistant:
        yield assistant


def test_a_plain_question_gives_a_plain_select(market):
    answer = market.query(["takings"], by=["buyers.name"], period=2024)
    assert answer.sql == (
        "SELECT buyers.name, SUM(sales.total) AS takings\n"
        "FROM sales\n"
        "LEFT JOIN buyers ON buyers.id = sales.buyer_id\n"
        "WHERE sales.sold_at >= '2024-01-01'\n"
        "  AND sales.sold_at < '2025-01-01'\n"
        "GROUP BY buyers.name\n"
        "ORDER BY takings DESC, buyers.name"
    )
    assert answer.reading == "takings by buyer name, for 2024 (sold at)"
    assert (answer.rows, answer.confidence, answer.usage.calls) == ([("Cy", 384), ("Ann", 96)], "high", 0)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ({"metrics": "takings", "period": "FY2024"}, [(504,)]),
        ({"metrics": "takings", "where": "NOT {northern}"}, [(408,)]),
        ({"metrics": "takings / {goods sold} AS each", "period": 2023}, [(6.2,)]),
        ({"metrics": "share(goods sold)", "by": "year"}, [("2023", 500 / 9), ("2024", 400 / 9)]),
        ({"metrics": "COUNT(*)", "where": "sales.total > 10"}, [(3,)]),
        ({"metrics": "COUNT(buyers.*)", "where": "sales.id IS NULL"}, [(1,)]),
        ({"metrics": "takings", "by": "total > 50 AS large"}, [(1, 480), (0, 31)]),
        ({"metrics": "takings", "by": "year(sales.paid_ts)"}, [("2023", 31), ("2024", 480)]),
        ({"metrics": "SUM(trips.km)", "by": "trips.to_id.name"}, [("North", 20), ("O'Hara", 10)]),
        ({"metrics": "takings", "by": "year", "order": "SUM(sales.total) DESC", "limit": 1}, [("2024", 480)]),
        ({"metrics": "takings", "by": "sales.id % 2"}, [(0, 408), (1, 103)]),
        ({"metrics": "SUM(total) / SUM(SUM(total)) OVER ()", "by": "year"}, [("2023", 31 / 511), ("2024", 480 / 511)]),
        ({"by": "buyers.name", "where": "{takings} = 0"}, [("Di",)]),
        ({"by": ["sales.id", "buyers.name"], "order": "-sales.id", "limit": 2}, [(4, "Cy"), (3, "Ann")]),
        ({"metrics": "takings", "where": "buyers.name <> '{takings}'"}, [(511,)]),
    ],
)
def test_each_way_of_writing_a_part(market, query, rows):
    assert market.query(**query).rows == rows


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"metrics": "takngs"}, "Did you mean takings?"),
        ({"metrics": "share({good sold})"}, "Did you mean goods sold?"),
        ({"metrics": "takings net"}, "No metric is named 'takings net'"),
        ({"metrics": "broken"}, "knowledge check"),
        ({"metrics": "northern"}, "Put it in where"),
        ({"metrics": "SUM(sales.totl)"}, "Did you mean sales.total?"),
        ({"metrics": "SUM(sales.total * trips.km)"}, "would repeat rows"),
        ({"metrics": "COUNT(*)"}, "names no table"),
        ({"metrics": "takings / COUNT(*)", "where": "buyers.name = 'Ann'"}, "COUNT(sales.*) or COUNT(buyers.*)"),
        ({"metrics": "growth(1)", "by": "year"}, "holds no metric"),
        ({"metrics": "year_ago(takings)", "by": "month(sales.sold_at)", "period": 2024}, "write month in by"),
        ({"metrics": "takings", "by": "byers.name"}, "Did you mean buyers?"),
        ({"metrics": "takings", "by": "months"}, "Did you mean month?"),
        ({"metrics": "takings", "by": "memos.body"}, "No join leads from sales to memos.body"),
        ({"metrics": "takings", "by": "SUM(sales.total)"}, "Put it in metrics"),
        ({"metrics": "takings", "where": "nothern"}, "Did you mean northern?"),
        ({"metrics": "takings", "where": "takings"}, "Compare it"),
        ({"metrics": "takings", "where": "sales.total > (SELECT gone FROM memos)"}, "gone"),
        ({"metrics": "takings", "period": "Marhc 2024"}, "March 2024"),
        ({"metrics": "COUNT(buyers.*)", "period": 2024}, "no date of its own"),
        ({"metrics": "growth(takings)"}, "give a period"),
        ({"metrics": "running(takings)", "by": "buyers.name"}, "needs a period in by"),
        ({"metrics": "takings", "by": "year", "order": "-takngs"}, "Did you mean takings?"),
        ({"metrics": "takings", "by": "year", "per": "year"}, "per needs a limit"),
        ({}, "The metrics are: takings, goods sold"),
    ],
)
def test_a_mistake_gets_no_number_and_names_the_cure(market, query, message):
    answer = market.query(**query)
    assert (answer.status, answer.rows) == ("failed", [])
    assert message in answer.text


@pytest.mark.parametrize("part", ["metrics", "by", "where", "order"])
@pytest.mark.parametrize("text", ["COUNT(*); DELETE FROM sales", "(SELECT load_extension('x')) = sales.id"])
def test_no_part_can_carry_more_than_a_read(market, part, text):
    answer = market.query(**{"metrics": "takings", part: text})
    assert (answer.status, answer.rows) == ("refused", [])


@pytest.mark.parametrize("query", [{"limit": 0}, {"limit": True}, {"by": [1]}, {"where": [""]}, {"period": [1, 2, 3]}])
def test_an_argument_of_the_wrong_kind_is_named(market, query):
    with pytest.raises(SqlAgentError, match=next(iter(query))):
        market.query(["takings"], **query)


def test_of_two_ways_none_is_guessed(market):
    asked = market.query(["SUM(trips.km)"], by=["regions.name"])
    assert (asked.status, asked.choices) == ("needs_input", ["trips.from_id.name", "trips.to_id.name"])
    assert asked.refine(by=asked.choices[0]).rows == [("O'Hara", 20), ("North", 10)]


def test_refine_replaces_only_the_parts_that_it_is_given(market):
    answer = market.query(["takings"], by=["year"], where=["northern"], period=2024).refine(by=None, period=2023)
    assert (answer.query, answer.rows) == ({"metrics": ["takings"], "where": ["northern"], "period": "2023"}, [(7,)])
    free = market.run("SELECT 1")
    assert free.query is None
    with pytest.raises(SqlAgentError, match="typed query"):
        free.refine(by=["year"])


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ({"metrics": "takings", "by": "kinds.name"}, "overlapping_groups"),
        ({"metrics": "takings", "where": "kinds.name = 'Fruit'"}, "finer_filter"),
        ({"metrics": "takings", "where": "kinds.name = 'Frut'"}, "unknown_value"),
        ({"metrics": "goods sold", "by": "sales.id", "limit": 2}, "tie"),
        ({"metrics": "goods sold", "by": ["year", "sales.id"], "limit": 1, "per": "year"}, "tie"),
        ({"metrics": "takings", "by": "month"}, "partial_period"),
        ({"metrics": "takings", "period": 2030}, "empty_result"),
    ],
)
def test_what_the_reader_should_know_is_said(market, query, code):
    assert code in [finding.code for finding in market.query(**query).findings]


def test_a_limit_that_cuts_no_tie_says_nothing(market):
    answer = market.query(["goods sold"], by=["sales.id"], limit=1)
    assert {finding.code for finding in answer.findings} == {"definition", "skipped"}


def test_a_year_or_month_column_serves_as_a_date(engine):
    engine.run(
        "CREATE TABLE census (year INT, district VARCHAR(9), births INT);"
        "CREATE TABLE plans (month VARCHAR(7), goal INT);"
        "INSERT INTO census VALUES (2020, 'a', 10), (2020, 'b', 30), (2021, 'a', 50);"
        "INSERT INTO plans VALUES ('2024-03', 1), ('2024-04', 2), ('2024-06', 4)"
    )
    with sqlagent.connect(engine.url) as assistant:
        assert assistant.query(["births", "growth(births)"], by=["year"], period=2021).rows == [("2021", 50, 25)]
        assert assistant.query(["SUM(plans.goal)"], by=["quarter"]).rows == [("2024-Q1", 1), ("2024-Q2", 6)]
        assert "holds only the year" in assistant.query(["births"], period="2021-Q1").text


def test_a_date_whose_name_holds_a_dot(make_db):
    make_db('CREATE TABLE s ("Order.Date" DATE, amount INT)')
    with sqlagent.connect(make_db("INSERT INTO s VALUES ('2024-01-05', 1), ('2025-01-05', 2)")) as assistant:
        assert assistant.query(["amount"], by=["year"], period=2025).rows == [("2025", 2)]


@pytest.mark.engines("duckdb", "postgres")
def test_a_definition_keeps_two_schemas_apart(engine):
    engine.run("CREATE SCHEMA eu; CREATE SCHEMA us; CREATE TABLE eu.orders AS SELECT 3 AS total")
    engine.run("CREATE TABLE us.orders AS SELECT 12 AS total")
    metric = {"name": "ratio", "table": "eu.orders", "sql": "SUM(eu.orders.total) / SUM(us.orders.total)"}
    with sqlagent.connect(engine.url, knowledge(joins=[], metrics=[metric])) as assistant:
        assert assistant.query(["ratio"]).rows == [(0.25,)]

"""A query that is computed as written, but may not be what was meant, says so."""

import pytest
from market import knowledge

import sqlagent

LIBRARY = """
CREATE TABLE branches (id INTEGER PRIMARY KEY, town TEXT);
CREATE TABLE readers (id INTEGER PRIMARY KEY, home_id INTEGER REFERENCES branches (id), job TEXT);
CREATE TABLE fines (id INTEGER PRIMARY KEY, reader_id INTEGER REFERENCES readers (id), amount INTEGER);
CREATE TABLE loans (id INTEGER PRIMARY KEY, reader_id INTEGER REFERENCES readers (id),
    branch_id INTEGER REFERENCES branches (id), lent_on DATE, back_on DATE);
CREATE TABLE repairs (id INTEGER PRIMARY KEY, branch_id INTEGER REFERENCES branches (id));
INSERT INTO branches VALUES (1, 'Ghent'), (2, 'Porto');
INSERT INTO readers VALUES (1, 1, 'cook'), (2, 2, 'nurse'), (3, 2, NULL);
INSERT INTO fines VALUES (1, 1, 8), (2, 2, 2), (3, 3, 4);
INSERT INTO loans VALUES (1, 1, 1, '2024-01-01', NULL), (2, 1, 2, '2024-01-02', NULL), (3, 2, 2, '2024-01-03', NULL);
INSERT INTO repairs VALUES (1, 1)
"""
TERMS = {
    "metrics": [
        {"name": "fined", "table": "fines", "sql": "SUM(fines.amount)"},
        {"name": "lent", "table": "loans", "sql": "COUNT(*)"},
        {"name": "books out", "table": "loans", "sql": "COUNT(*)", "time": ["loans.lent_on", "loans.back_on"]},
    ],
    "filters": [{"name": "cooks", "table": "readers", "sql": "readers.job = 'cook'"}],
}


@pytest.fixture
def library(make_db):
    with sqlagent.connect(make_db(LIBRARY), knowledge(**TERMS)) as assistant:
        yield assistant


def severities(answer, code):
    return [finding.severity for finding in answer.findings if finding.code == code]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"metrics": "fined / lent", "by": "town"}, ["warning"]),
        ({"metrics": "fined / lent", "where": "town = 'Ghent'"}, ["warning"]),
        ({"metrics": ["fined", "lent"], "by": "town"}, ["info"]),
        ({"metrics": ["fined", "lent"], "by": "branches"}, ["info"]),
        ({"metrics": "lent / COUNT(repairs.*)", "by": "town"}, []),
        ({"metrics": "fined / lent", "by": "job"}, []),
    ],
)
def test_two_ways_to_one_table_are_named(library, query, expected):
    answer = library.query(**query)
    assert (answer.status, severities(answer, "different_ways")) == ("answered", expected)


def test_the_path_that_is_offered_serves_both(library):
    mixed = library.query(["fined / lent"], by=["town"])
    assert any("Write readers.home_id.town" in finding.message for finding in mixed.findings)
    mended = mixed.refine(by=["readers.home_id.town"])
    assert (mended.rows, mended.confidence) == ([("Porto", 6), ("Ghent", 4)], "high")


@pytest.mark.parametrize("test", ["job <> 'cook'", "job NOT IN ('cook')", "job NOT LIKE 'c%'", "NOT (job = 'cook')"])
def test_leaving_out_a_value_says_that_blanks_go_too(library, test):
    typed = library.query(["fined"], where=[test])
    free = library.run(f"SELECT SUM(amount) FROM fines JOIN readers ON readers.id = reader_id WHERE {test}")
    for answer in (typed, free):
        assert (answer.rows, severities(answer, "blank_rows")) == ([(2,)], ["info"])


@pytest.mark.parametrize("test", ["not cooks", "NOT {cooks}", "job <> 'cook' OR job IS NULL", "town <> 'Ghent'"])
def test_nothing_is_said_where_no_blank_is_lost(library, test):
    answer = library.query(["fined"], where=[test])
    assert (answer.rows, severities(answer, "blank_rows")) == ([(6,)], [])


@pytest.mark.parametrize(("test", "expected"), [("not cooks", {"info", "warning"}), ("cooks", {"info"})])
def test_not_before_a_filter_on_finer_rows_is_doubted(library, test, expected):
    assert set(severities(library.query(["COUNT(branches.*)"], where=[test]), "finer_filter")) == expected


@pytest.mark.parametrize(("period", "expected"), [("2099", ["info"]), ("2024", [])])
def test_a_balance_in_the_future_is_no_forecast(library, period, expected):
    answer = library.query(["books out"], period=period)
    assert (answer.rows, severities(answer, "future_period")) == ([(3,)], expected)


@pytest.mark.parametrize(
    ("metric", "expected"), [("SUM(postage)", ["warning"]), ("postage", ["warning"]), ("SUM(amount)", [])]
)
def test_a_value_that_each_line_repeats_is_doubted(tmp_path, metric, expected):
    lines = [
        f"P{order},2024-03-{order:02},{order * 7 % 11 + 3},{order * 3 + line}.5"
        for order in range(1, 25)
        for line in range(order % 3 + 1)
    ]
    (tmp_path / "lines.csv").write_text("\n".join(["order_id,ordered_on,postage,amount", *lines]))
    with sqlagent.connect(tmp_path / "lines.csv") as assistant:
        assert severities(assistant.query([metric]), "repeated_value") == expected

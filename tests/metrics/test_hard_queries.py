"""Typed queries that are easy to get wrong, each with its right rows."""

import pytest
from market import knowledge, script

import sqlagent

METRICS = [
    {"name": "takings", "table": "sales", "sql": "SUM(sales.total)", "time": "sales.day"},
    {"name": "payers", "table": "sales", "sql": "COUNT(DISTINCT sales.buyer_id)", "time": "sales.day"},
    {"name": "last takings", "table": "sales", "sql": "SUM(sales.total)", "time": "sales.day", "snapshot": True},
    {"name": "on file", "table": "sales", "sql": "COUNT(*)", "time": ["sales.day", None]},
]


def open_market(engine, more=""):
    engine.run(script(engine.name) + more)
    return sqlagent.connect(engine.url, knowledge(metrics=METRICS))


on_sqlite = pytest.mark.engines("sqlite")


@on_sqlite
def test_a_choice_serves_the_other_metrics_too(engine):
    with open_market(engine, "INSERT INTO regions VALUES (3, 'Far')") as sa:
        asked = sa.query(["SUM(trips.km)", "COUNT(regions.*)", "takings"], by=["regions.name"])
        assert asked.choices == ["trips.from_id.name", "trips.to_id.name"]
        assert asked.refine(by=asked.choices[0]).rows == [
            ("O'Hara", 20, 1, 24),
            ("North", 10, 1, 103),
            (None, 0, 0, 384),
            ("Far", 0, 1, 0),
        ]


@on_sqlite
def test_a_path_alone_is_never_cut_short(engine):
    with open_market(engine) as sa:
        assert sa.query(["COUNT(regions.*)"], where=["trips.from_id.name = 'North'"]).status == "needs_input"
        of_large_buyers = sa.query(["takings", "COUNT(buyers.*)"], where=["buyers.sales.buyer_id.total = 96"])
        assert of_large_buyers.rows == [(103, 1)]


@on_sqlite
def test_metrics_that_need_different_paths_are_not_asked_about_forever(engine):
    engine.run(
        "CREATE TABLE ports (id INT PRIMARY KEY, land TEXT);"
        "CREATE TABLE ferries (from_id INT REFERENCES ports, to_id INT REFERENCES ports);"
        "CREATE TABLE sailors (born_id INT REFERENCES ports, home_id INT REFERENCES ports)"
    )
    with sqlagent.connect(engine.url) as sa:
        answer = sa.query(["COUNT(ferries.*)", "COUNT(sailors.*)"], by=["ports.land"])
    assert (answer.status, answer.choices) == ("failed", [])
    assert "ferries.from_id.land or ferries.to_id.land" in answer.text


@on_sqlite
@pytest.mark.parametrize(
    ("metric", "values"),
    [
        ("share(running(takings))", [20, 100]),
        ("previous(running(takings))", [None, 96]),
        ("growth(running(takings))", [None, 400]),
        ("running(previous(takings))", [24, 120]),
        ("year_ago(running(payers))", [1, 1]),
        ("previous(previous(payers))", [None, 1]),
    ],
)
def test_one_wrapper_around_another(engine, metric, values):
    with open_market(engine) as sa:
        rows = sa.query([metric], by=["month"], period=2024).rows
    assert rows == list(zip(["2024-01", "2024-03"], values, strict=True))


def test_a_year_ago_around_a_leap_day(engine):
    days = {"2023-02-28": 1, "2024-02-28": 2, "2024-02-29": 4, "2025-02-28": 8, "2025-03-01": 16}
    rows = ", ".join(f"('{day}', {total})" for day, total in days.items())
    with open_market(engine, f"INSERT INTO sales (day, total) VALUES {rows}") as sa:
        by_day = sa.query(["year_ago(takings)"], by=["day"], where=["sales.id IS NULL"])
        assert by_day.rows == list(zip(days, [None, 1, None, 2, None], strict=True))
        assert by_day.refine(by="week").rows == [("2023-02-27", None), ("2024-02-26", 1), ("2025-02-24", 6)]


@on_sqlite
def test_a_running_total_of_a_running_total_is_refused(engine):
    with open_market(engine) as sa:
        assert "Leave one out" in sa.query(["running(running(takings))"], by=["month"]).text


@on_sqlite
def test_rows_with_no_date_have_no_running_total(engine):
    with open_market(engine, "INSERT INTO sales (id, buyer_id, total) VALUES (5, 4, 1000)") as sa:
        rows = sa.query(["takings", "running(takings)", "running(payers)"], by=["year"]).rows
    assert rows == [("2023", 31, 31, 2), ("2024", 480, 511, 3), (None, 1000, None, None)]


@on_sqlite
def test_a_snapshot_of_no_rows_is_unknown(engine):
    with open_market(engine) as sa:
        assert sa.query(["last takings"], period=2020).rows == [(None,)]


@on_sqlite
def test_each_side_of_an_or_needs_its_finer_row(engine):
    """Di bought nothing, so she has no sale that lacks a total."""
    with open_market(engine) as sa:
        assert sa.query(by=["buyers.name"], where=["sales.total IS NULL OR buyers.name = 'Bo'"]).rows == [("Bo",)]
        assert sa.query(by=["regions.name"], where=["sales.total IS NULL OR buyers.name = 'Bo'"]).rows == [("O'Hara",)]


@pytest.mark.engines("mysql")
def test_no_group_is_computed_again_to_sort_by(engine):
    """MySQL's default mode refuses that, though MariaDB's does not."""
    with open_market(engine, "INSERT INTO sales (id, total) VALUES (5, 1000)") as sa:
        answer = sa.query(["takings"], by=["year"])
    assert answer.rows == [("2023", 31), ("2024", 480), (None, 1000)]
    assert "ORDER BY MAX(" in answer.sql.replace("\n ", "")


def test_a_mean_keeps_its_places(engine):
    with open_market(engine) as sa:
        means = ["AVG(buyers.region_id)", "AVG(CASE WHEN buyers.id = 1 THEN 1.0 ELSE 0.0 END)"]
        assert [float(each) for each in sa.query(means).rows[0]] == pytest.approx([4 / 3, 0.25], rel=1e-9)


@pytest.mark.engines("sqlite", "mysql")
def test_a_balance_has_a_row_for_each_of_many_days(engine):
    with open_market(engine) as sa:
        rows = sa.query(["on file"], by=["day"], period=["2023-01-01", "2024-12-31"]).rows
    assert (len(rows), rows[0], rows[-1]) == (731, ("2023-01-01", 1), ("2024-12-31", 4))


@on_sqlite
def test_too_many_days_ask_for_a_shorter_period(engine):
    metrics = ["on file", "previous(on file)", "year_ago(on file)", "running(payers)"]
    with open_market(engine) as sa:
        assert "Give a shorter period" in sa.query(metrics, by=["day"], period=["2022-01-01", "2024-12-31"]).text


@on_sqlite
@pytest.mark.parametrize("time", [["sales.day", None], ["sales.day", "sales.sold_at"]])
def test_a_balance_with_several_starts_for_a_row_gives_no_number(engine, time):
    engine.run(script(engine.name))
    metric = {"name": "regulars", "table": "buyers", "sql": "COUNT(*)", "time": time}
    with sqlagent.connect(engine.url, knowledge(metrics=[metric])) as sa:
        answer = sa.query(["regulars"], by=["year"])
    assert answer.status == "failed"
    assert "a row of buyers can have more than one sales.day" in answer.text


@pytest.mark.engines("duckdb", "postgres")
def test_a_metric_is_not_computed_for_the_rows_of_its_neighbour(engine):
    engine.run("CREATE TABLE facts (kind TEXT, said TEXT); INSERT INTO facts VALUES ('size', '4'), ('tone', 'red')")
    size = {"name": "size", "table": "facts", "sql": "SUM(CAST(facts.said AS INT))", "where": "facts.kind = 'size'"}
    with sqlagent.connect(engine.url, knowledge(joins=[], metrics=[size])) as sa:
        assert sa.query(["size", "COUNT(facts.*)"]).rows == [(4, 2)]

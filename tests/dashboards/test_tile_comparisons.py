"""A headline's period, and what a tile is held against: last year, a rolling line and a target."""

import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import openpyxl
import pytest
import yaml

import sqlagent
from sqlagent import SqlAgentError
from sqlagent.core.calendar import add_months
from sqlagent.dashboards.page.views import board_data
from sqlagent.results import dashboard

SAMPLE = Path(__file__).parents[1] / "formats" / "dashboard_v4" / "kiosk.yaml"
KIOSK = """
CREATE TABLE stalls (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE sales (id INTEGER PRIMARY KEY, stall_id INT REFERENCES stalls, sold DATE, amount INT, late INT);
CREATE TABLE budget (month DATE, amount INT);
CREATE TABLE quotas (stall_id INT REFERENCES stalls, amount INT);
INSERT INTO stalls VALUES (1, 'Pier'), (2, 'Park');
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 1084)
INSERT INTO sales SELECT i, 1 + i % 2, DATE('2022-01-01', i || ' days'), 1000 + i * 5 + i % 7, i % 9 < i / 300 FROM n;
DELETE FROM sales WHERE stall_id = 1 AND sold LIKE '2024-05%';
INSERT INTO budget SELECT DISTINCT DATE(sold, 'start of month'), 100000 + strftime('%m', sold) FROM sales;
INSERT INTO quotas VALUES (1, 700), (2, 900);
"""
TERMS = """
version: 2
metrics:
  - {name: takings, table: sales, sql: SUM(sales.amount), unit: USD, better: higher}
  - {name: late rate, table: sales, sql: AVG(sales.late), format: percent, better: lower}
  - {name: planned, table: budget, sql: SUM(budget.amount), time: budget.month}
"""
FILTERS = [
    {"name": "date", "kind": "date", "column": "sales.sold"},
    {"name": "stall", "kind": "category", "column": "stalls.name"},
]
TOTAL = {"query": {"metrics": ["takings"]}}
BY_MONTH = {"query": {"metrics": ["takings"], "by": ["month"]}}
BY_MONTH_IN_SQL = {"sql": "SELECT DATE(sold, 'start of month') AS month, SUM(amount) AS takings FROM sales GROUP BY 1"}


@pytest.fixture
def kiosk(make_db, server):
    server.replies[:] = ["No."]
    Path("terms.yaml").write_text(TERMS)
    with sqlagent.connect(make_db(KIOSK), "terms.yaml", **server.settings) as assistant:
        yield assistant


def value(where, figure="SUM(amount)"):
    with closing(sqlite3.connect("data.db")) as db:
        return db.execute(f"SELECT {figure} FROM sales WHERE {where}").fetchone()[0]


def board_of(assistant, *tiles, filters=FILTERS):
    tiles = [{"title": "Takings", **tile} for tile in tiles]
    Path("board.yaml").write_text(yaml.safe_dump({"version": 4, "title": "Kiosk", "filters": filters, "tiles": tiles}))
    return assistant.open_dashboard("board.yaml")


def line(tile, name):
    [trace] = [trace for trace in tile.figure.data if trace.name == name]
    assert set(trace.customdata) == {None}
    return dict(zip(*((trace.y, trace.x) if trace.orientation == "h" else (trace.x, trace.y)), strict=True))


def messages(tile):
    return " ".join(finding.message for finding in tile.findings)


def test_the_summary_gives_a_figure_and_its_change_for_one_period(kiosk):
    board = board_of(kiosk, TOTAL | {"compare": "year"})
    now, before = value("sold LIKE '2024%'"), value("sold BETWEEN '2023-01-01' AND '2023-12-20'")
    moved = f"up {now / before - 1:.1%} on 1 Jan – 20 Dec 2023"
    assert board.summary == f"Takings, 1 Jan – 20 Dec 2024: ${now:,}, {moved}."
    assert board.tiles[0].rows == [(value("1"),)]


def test_a_rolling_period_works_as_a_filter_and_as_a_tiles_own(kiosk, make_db):
    today = date.today()
    year_ago = add_months(today, -12)
    days = [add_months(today, -30), year_ago - timedelta(9), year_ago, today - timedelta(1), today]
    rows = ", ".join(f"('{day}', {2**place})" for place, day in enumerate(days))
    make_db(f"DELETE FROM sales; INSERT INTO sales (sold, amount) VALUES {rows}")
    own = {"query": {"metrics": ["takings"], "period": "last 12 months"}, "compare": "month"}
    by_filter = board_of(kiosk, TOTAL | {"compare": "month"}).filter(date="last 12 months")
    for board in (by_filter, board_of(kiosk, own)):
        [tile] = board.tiles
        assert (tile.rows, tile.change.current, tile.change.previous) == ([(28,)], 12, 2)
        assert tile.change.previous_period.startswith(str(add_months(year_ago, -12))[:7])
        assert "Whole period: <span>$</span>28" in board._repr_html_()


def test_a_loss_changes_by_an_amount(kiosk):
    board = board_of(kiosk, {"query": {"metrics": ["{takings} - 1500000"]}, "compare": "year"}).filter(date=2023)
    gain = value("sold LIKE '2023%'") - value("sold LIKE '2022%'")
    assert f"up {gain:,} on 2022" in board.summary


@pytest.mark.engines("duckdb")
def test_a_duration_has_its_change_and_its_lines(engine):
    engine.run("CREATE TABLE calls (made DATE, took INTERVAL)")
    days = {"2023-01-01": 4, "2023-02-28": 4, "2024-01-01": 6, "2024-02-29": 5, "2024-12-31": 4}
    engine.run("INSERT INTO calls VALUES " + ", ".join(f"('{day}', INTERVAL {n} HOUR)" for day, n in days.items()))
    longest = {"sql": "SELECT MAX(took) AS longest FROM calls", "compare": "year"}
    trend = {"sql": "SELECT date_trunc('month', made) AS month, MAX(took) AS longest FROM calls GROUP BY 1"}
    with sqlagent.connect(engine.url) as assistant:
        dates = [{"name": "date", "kind": "date", "column": "calls.made"}]
        board = board_of(assistant, longest, trend | {"overlay": "last year", "target": 7200}, filters=dates)
        board = board.filter(date=2024)
    assert board.summary.startswith("Takings, 2024: 6:00:00, up 50.0% on 2023. Takings: Jan 2024 is highest")
    assert line(board.tiles[1], "A year earlier")["2024-02"] == pytest.approx(4)
    assert line(board.tiles[1], "Target")["2024-02"] == pytest.approx(2)


@pytest.mark.parametrize("tile", [BY_MONTH, BY_MONTH_IN_SQL, BY_MONTH | {"display": "bar"}])
def test_last_year_follows_the_filters_and_is_cut_on_the_same_day(kiosk, tile):
    board = board_of(kiosk, tile | {"overlay": "last year"})
    drawn = line(board.filter(date="2024-02-01..2024-06-10", stall="Pier").tiles[0], "A year earlier")
    pier = "stall_id = 1 AND sold <= '2023-06-10'"
    assert drawn == {f"2024-0{n}": value(f"{pier} AND sold LIKE '2023-0{n}%'") for n in range(2, 7)}
    whole = line(board.tiles[0], "A year earlier")
    assert (whole["2022-12"], whole["2023-01"]) == (None, value("sold LIKE '2022-01%'"))


def test_last_year_of_a_week_a_leap_year_and_a_rate(kiosk):
    queries = [("takings", "week", "2024-03-04..2024-03-17"), ("takings", "month", "2023-01..2023-02")]
    queries += [("takings", "day", "2024-02-28..2024-03-01"), ("late rate", "quarter", "2024-01..2024-06")]
    tiles = [{"query": {"metrics": [m], "by": [by], "period": days.split("..")}} for m, by, days in queries]
    board = board_of(kiosk, *(tile | {"overlay": "last year"} for tile in tiles), filters=[])
    weeks, months, days, rates = (line(tile, "A year earlier") for tile in board.tiles)
    assert weeks["2024-03-04"] == value("sold BETWEEN '2023-03-06' AND '2023-03-12'")
    assert months["2023-02"] == value("sold LIKE '2022-02%'")
    assert list(days.values()) == [value("sold = '2023-02-28'"), None, value("sold = '2023-03-01'")]
    assert rates["2024 Q2"] == pytest.approx(value("sold BETWEEN '2023-04-01' AND '2023-06-30'", "100 * AVG(late)"))


@pytest.mark.parametrize("tile", [BY_MONTH, BY_MONTH_IN_SQL])
@pytest.mark.parametrize(("kind", "name", "parts"), [("sum", "3-month total", 1), ("average", "3-month average", 3)])
def test_a_rolling_line_reaches_before_the_period_and_spares_an_incomplete_month(kiosk, tile, kind, name, parts):
    board = board_of(kiosk, tile | {"rolling": {kind: 3}})
    drawn = line(board.filter(date="2024-01-15..", stall="Pier").tiles[0], name)
    assert drawn["2024-01"] == value("stall_id = 1 AND sold BETWEEN '2023-11-01' AND '2024-01-31'") / parts
    assert drawn["2024-06"] == value("stall_id = 1 AND sold BETWEEN '2024-04-01' AND '2024-06-30'") / parts
    assert drawn["2024-12"] is None
    assert list(line(board.tiles[0], name).values())[:3] == [None, None, value("sold < '2022-04-01'") / parts]


@pytest.mark.parametrize(
    ("tile", "said"),
    [
        ({"query": {"metrics": ["late rate"], "by": ["month"]}, "rolling": {"sum": 3}}, "do not add up"),
        ({"query": {"metrics": ["share(takings)"], "by": ["month"]}, "rolling": {"average": 3}}, "with the period"),
        ({"query": {"metrics": ["takings"], "by": ["stalls"]}, "overlay": "last year"}, "needs a line, area or bar"),
        ({"query": BY_MONTH["query"] | {"where": ["sales.sold > '2023-01-20'"]}, "overlay": "last year"}, "its days"),
        (BY_MONTH | {"target": {"query": {"metrics": ["planned"], "by": ["year"]}}}, "of the same length"),
        (BY_MONTH | {"target": {"query": {"metrics": ["planned"], "by": ["quarter"]}}}, "of the same length"),
        (BY_MONTH | {"target": {"sql": "SELECT amount FROM budget"}}, "must give one number"),
        (BY_MONTH | {"target": {"sql": "DELETE FROM budget"}}, "The target's query failed"),
    ],
)  # fmt: skip
def test_a_line_that_would_mislead_is_not_drawn_and_the_tile_says_why(kiosk, tile, said):
    [shown] = board_of(kiosk, tile).filter(date=2024).tiles
    assert (shown.status, len(shown.figure.data)) == ("answered", 1)
    assert said in messages(shown)


def test_a_target_is_a_constant_or_has_a_figure_for_each_point(kiosk):
    by_stall = {"query": {"metrics": ["takings"], "by": ["stalls.name"]}}
    board = board_of(
        kiosk,
        BY_MONTH | {"target": {"query": {"metrics": ["planned"]}}},
        {"query": {"metrics": ["late rate"], "by": ["month"]}, "target": 0.25},
        by_stall | {"target": {"query": {"metrics": ["SUM(quotas.amount)"], "by": ["stalls.name"]}}},
    )
    planned, rate, _ = board.filter(date="2024-Q1").tiles
    assert line(planned, "Target") == {"2024-01": 100001, "2024-02": 100002, "2024-03": 100003}
    assert set(line(rate, "Target").values()) == {25}
    assert line(board.tiles[2], "Target") == {"Pier": 700, "Park": 900}
    assert "The target is not filtered by stall." in messages(board.filter(stall="Pier").tiles[0])
    assert "Takings" in board._repr_html_()


def test_a_headlines_target_is_of_its_period_and_is_not_judged_against_other_rows(kiosk):
    board = board_of(kiosk, TOTAL | {"compare": "year", "target": {"query": {"metrics": ["planned"]}}})
    year, last_year = value("sold LIKE '2024%'"), value("sold LIKE '2023%'")
    assert f"{year / 1200078:.0%} of target (<span>$</span>1,200,078) so far" in board._repr_html_()
    assert f"▲ {last_year / 1200078 - 1:.1%} (better) vs target" in board.filter(date=2023)._repr_html_()
    narrowed = board.filter(date=2023, stall="Pier")._repr_html_()
    assert "not filtered by stall" in narrowed and "vs target" not in narrowed


PLANNED = {"target": {"query": {"metrics": ["planned"]}}}


@pytest.mark.parametrize(
    ("tile", "filters", "said"),
    [
        (TOTAL | PLANNED, {"date": "2024-02-01..2024-02-10"}, "set by month"),
        (TOTAL | PLANNED | {"compare": "month"}, {"date": "2024-01-15..2024-03-31"}, "set by month"),
        (TOTAL | PLANNED, {}, "covers only Jan 2023 – Dec 2024"),
        (TOTAL | PLANNED, {"date": "2022..2023"}, "covers only"),
        ({"sql": "SELECT SUM(amount) AS n FROM sales WHERE sold >= '2024-06-01'"} | PLANNED, {}, "picks its days"),
        ({"query": {"metrics": ["takings"], "by": ["stalls.name"]}} | PLANNED, {"date": 2023}, "is not split"),
        (BY_MONTH | {"target": {"sql": "SELECT SUM(amount) FROM budget"}}, {}, "is not split"),
        (TOTAL | {"compare": "month", "target": 5}, {"stall": "Park"}, "latest period cannot be shown"),
    ],
)
def test_a_target_of_other_days_or_rows_is_doubted(kiosk, make_db, tile, filters, said):
    make_db("DELETE FROM budget WHERE month < '2023-01-01'; DELETE FROM sales WHERE stall_id = 2 AND id > 1000")
    board = board_of(kiosk, tile).filter(**filters)
    assert said in messages(board.tiles[0])
    assert "vs target" not in board._repr_html_() and "so far" not in board._repr_html_()


def test_a_target_is_not_judged_before_its_period_ends_and_names_a_period_of_its_own(kiosk):
    board = board_of(kiosk, TOTAL | PLANNED)
    assert "157% of target" in board.filter(date=2024)._repr_html_()
    assert "vs target" in board.filter(date=2023)._repr_html_()
    fixed = board_of(kiosk, TOTAL | {"target": {"query": {"metrics": ["planned"], "period": "2024"}}})
    assert "The target is for 2024" in messages(fixed.filter(date=2023).tiles[0])


def test_a_filter_that_a_tile_ignores_does_not_narrow_its_target(kiosk):
    tile = {"query": {"metrics": ["planned"]}, "target": {"query": {"metrics": ["SUM(quotas.amount)"]}}}
    assert "vs target (1,600)" in board_of(kiosk, tile).filter(stall="Pier")._repr_html_()


def test_a_headline_under_one_date_is_not_of_the_latest_period_of_another(kiosk, make_db):
    make_db("ALTER TABLE sales ADD paid DATE; UPDATE sales SET paid = DATE(sold, '20 days')")
    filters = [*FILTERS, {"name": "paid", "kind": "date", "column": "sales.paid"}]
    board = board_of(kiosk, {"query": {"metrics": ["COUNT(sales.*)"]}, "compare": "month"}, filters=filters)
    assert board.filter(date=2022).summary == "Takings: 365."
    assert board.filter(paid="2023-03").summary == "Takings, Mar 2023: 31, up 10.7% on Feb 2023."


def test_a_tile_that_is_asked_again_keeps_its_target_only_for_the_same_rows(kiosk):
    board = board_of(kiosk, TOTAL | {"compare": "month", "target": 5})
    board.reask(0, "total takings")
    assert board.tiles[0].change.period.startswith("2024-12") and "of target" in board._repr_html_()
    board.reask(0, "takings in 2023")
    assert "target:" not in board.save("again.yaml").read_text("utf-8")
    assert "its target was removed" in board.notes[-1]


def test_a_saved_sheet_keeps_the_results_columns_and_rows(kiosk):
    board = board_of(kiosk, {"query": {"metrics": ["takings"], "by": ["stalls.name"]}, "display": "table"})
    [tile] = board.tiles
    assert list(openpyxl.load_workbook(board.save("board.xlsx"))["Takings"].values) == [tuple(tile.columns), *tile.rows]


def test_a_tables_percentages_have_the_same_decimals(kiosk):
    board = board_of(kiosk, {"query": {"metrics": ["share(takings)"], "by": ["month"]}, "display": "table"})
    page = board.save("board.html").read_text("utf-8")
    assert '"0.85%"' in page and '"1.08%"' in page and "0.8462%" not in page


def test_a_week_or_a_part_of_a_month_is_not_named_as_another_period(kiosk):
    weeks = board_of(kiosk, {"query": {"metrics": ["takings"], "by": ["week"]}})
    assert "the week of 20 Mar 2023 is highest" in weeks.filter(date="2023-03").summary
    board = board_of(kiosk, BY_MONTH, BY_MONTH | {"display": "table"}).filter(date="2024-02-01..2024-02-10")
    for view in board_data(dashboard.board_of(board))["tiles"]:
        assert "February 2024 is cut" in " ".join(view["notes"])


def test_an_ignored_filter_names_tables_in_words(kiosk, make_db):
    make_db("CREATE TABLE StaffNotes (words TEXT)")
    board = board_of(kiosk, {"sql": "SELECT COUNT(*) AS n FROM StaffNotes"}).filter(stall="Pier")
    assert "from staff notes to stalls" in board.tiles[0].ignored["stall"]


@pytest.mark.parametrize("tile", [TOTAL, BY_MONTH, {"sql": "SELECT COUNT(*) AS n FROM sales"}])
def test_a_period_with_no_rows_says_where_the_data_ends(kiosk, tile):
    board = board_of(kiosk, tile)
    assert board.filter(date=2030).summary == "No rows in this period. The data ends on 20 Dec 2024."
    assert board.filter(date=2001).summary == "No rows in this period. The data starts on 1 Jan 2022."


def test_an_overview_draws_last_year_where_the_data_has_it(kiosk):
    def names(goal):
        [trend] = [tile for tile in kiosk.dashboard(goal).tiles if tile.kind == "line"]
        return [trace.name for trace in trend.figure.data]

    assert names("Takings in 2024") == ["Takings", "A year earlier"]
    assert names("Takings in 2022") == names("Takings by year") == ["Takings"]


def test_a_key_that_says_only_from_or_to_is_named_by_its_table(make_db, server):
    server.replies[:] = ["No."]
    path = make_db("""
        CREATE TABLE wallets (id INTEGER PRIMARY KEY, name TEXT);
        CREATE TABLE transfers (id INTEGER PRIMARY KEY, from_id INT REFERENCES wallets, to_id INT REFERENCES wallets,
            checked_by_id INT, amount INT);
        INSERT INTO wallets VALUES (1, 'a'), (2, 'b'), (3, 'c');
        INSERT INTO transfers VALUES (1, 1, 2, 70, 5), (2, 1, 3, 70, 7), (3, 2, 1, 80, 9), (4, 2, 1, 80, 11);
    """)
    with sqlagent.connect(path, **server.settings) as assistant:
        tiles = {tile.title: tile.rows for tile in assistant.dashboard("Transfers").tiles}
    assert (tiles["From wallets"], tiles["To wallets"]) == ([(2,)], [(3,)])


def test_the_sample_of_version_4_opens_and_saves_as_it_was(kiosk):
    board = kiosk.open_dashboard(SAMPLE)
    assert [tile.kind for tile in board.tiles] == ["headline", "line", "pivot", "text"]
    assert line(board.tiles[1], "Target")["2023-04"] == 100004
    assert board.save("again.yaml").read_text("utf-8") == SAMPLE.read_text("utf-8")
    assert board.save("again.xlsx").stat().st_size and "It opened again" in board._repr_html_()


@pytest.mark.parametrize(
    ("tile", "message"),
    [
        (TOTAL | {"target": "lots"}, r"board.yaml:\d+: a target is a plain number"),
        (TOTAL | {"target": {"sql": "SELECT 1", "query": {"metrics": "takings"}}}, "a target has either"),
        (TOTAL | {"rolling": {"average": 1}}, "periods from 2 to 366"),
        (TOTAL | {"rolling": 3}, "expected one of {average: 3}"),
        (TOTAL | {"overlay": "budget"}, "Use one of: last year"),
        (TOTAL | {"text": "Hello"}, "a tile with 'text' has no 'query'"),
    ],
)
def test_a_slip_in_a_new_key_names_its_line(kiosk, tile, message):
    with pytest.raises(SqlAgentError, match=message):
        board_of(kiosk, tile)


def test_a_title_that_is_left_with_no_subject_names_the_main_figure(kiosk):
    board = kiosk.dashboard("Monthly treasury pack")
    assert (board.title, board.tiles[0].change.period) == ("Takings overview", "2024-12-01 to 2024-12-20")

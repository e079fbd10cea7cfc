"""Totals and pivots, as the Excel export gives them, against SQL that is written here."""

import sqlite3
from contextlib import closing
from datetime import datetime
from io import BytesIO

import gym
import openpyxl
import pytest
import yaml

import sqlagent
from sqlagent.dashboards.cross_filters import CrossFiltered
from sqlagent.results.dashboard import board_of
from sqlagent.results.workbook import board_workbook

GUESTS = "COUNT(DISTINCT visits.member_id) AS guests"
ALL = "Total, including rows not shown"


@pytest.fixture
def database(make_db):
    with closing(sqlite3.connect(make_db(gym.SCRIPT))) as connection:
        yield connection


@pytest.fixture
def sheet(database, tmp_path):
    """Gives the rows of one tile's sheet, and its notes."""

    def saved(tile=None, display="table", filters=(), **query):
        tile = {"title": "Tile", "display": display} | (tile or {"query": query})
        spec = {"version": 4, "title": "Gym", "filters": list(filters), "tiles": [tile]}
        (tmp_path / "board.yaml").write_text(yaml.safe_dump(spec))
        with sqlagent.connect(tmp_path / "data.db", knowledge=gym.knowledge()) as sa:
            shown = CrossFiltered.with_no_choice(board_of(sa.open_dashboard("board.yaml")))
            book = openpyxl.load_workbook(BytesIO(board_workbook(shown, True)))
        return list(book["Tile"].values), book["About"]["D2"].value or ""

    return saved


def test_a_total_is_computed_and_not_added_up(sheet, database):
    rows, notes = sheet(metrics=["takings", "late rate", "AVG(visits.paid)", GUESTS], by=["visits.sport"])
    sql = "SELECT SUM(paid), AVG(late), AVG(paid), COUNT(DISTINCT member_id) FROM visits"
    assert rows[-2:] == [(None,) * 5, ("Total", *database.execute(sql).fetchone())]
    assert len(rows) == 6
    assert "Guests: a total is computed from all its data" in notes


def test_a_total_follows_the_filters(sheet, database):
    town = {"name": "town", "kind": "category", "column": "members.town", "default": ["Varna"]}
    rows, _ = sheet(metrics=["takings"], by=["day"], filters=[town])
    assert rows[1] == (datetime(2024, 2, 29), 300)
    assert rows[-1] == ("Total", *database.execute("SELECT SUM(paid) FROM visits WHERE member_id > 2").fetchone())


@pytest.mark.parametrize("cut", [{"limit": 2}, {"where": ["{takings} > 300"]}])
def test_a_total_says_when_it_counts_rows_that_are_not_shown(sheet, cut):
    rows, _ = sheet(metrics=["takings"], by=["visits.sport"], **cut)
    assert rows[1:] == [("squash", 600), ("yoga", 400), (None, None), (ALL, 1200)]


def test_overlapping_groups_count_once(sheet):
    rows, notes = sheet(metrics=["SUM(members.dues)"], by=["visits.sport"])
    assert sum(row[1] for row in rows[1:-2]) > 120
    assert rows[-1] == ("Total, each counted once", 120)
    assert "do not add up to the total" in notes


def test_over_time_a_balance_is_the_closing_one_and_a_change_has_no_total(sheet):
    metrics = ["monthly dues", "running(takings)", "growth(takings)", "share(takings)"]
    rows, notes = sheet(metrics=metrics, by=["month"], period=["2024-01-01", "2024-02-29"])
    assert [row[1] for row in rows[1:3]] == [50, 95]
    assert rows[-1] == ("Total", 95, None, None, 100)
    assert "closing balance" in notes
    assert "Running takings, Takings growth: there is no total over time" in notes


@pytest.mark.parametrize(("period", "total"), [(["2025-01-01", "2025-02-28"], 750), ("2025", None)])
def test_a_year_ago_has_a_total_only_if_the_rows_fill_the_period(sheet, database, period, total):
    later = "(9, 1, 1, '2025-01-06', 'yoga', 1, 0, 0), (10, 1, 1, '2025-02-06', 'yoga', 2, 0, 0)"
    database.executescript(f"INSERT INTO visits VALUES {later}")
    rows, _ = sheet(metrics=["takings", "year_ago(takings)"], by=["month"], period=period)
    assert rows[-1] == ("Total", 3, total)


def test_currencies_are_not_totalled_together(sheet, database):
    database.executescript("""
        CREATE TABLE bills (id INTEGER PRIMARY KEY, currency TEXT, kind TEXT, amount REAL);
        INSERT INTO bills VALUES (1, 'EUR', 'rent', 10.5), (2, 'JPY', 'rent', 900), (3, 'EUR', 'heat', 4.25);
    """)
    rows, notes = sheet(metrics=["SUM(bills.amount)", "COUNT(bills.*)"], by=["bills.currency"])
    assert rows[-1] == ("Total", None, 3)
    assert "no total across currencies" in notes
    rows, _ = sheet(metrics=["SUM(bills.amount)"], by=["bills.kind"], where=["bills.currency = 'EUR'"])
    assert rows[-1] == ("Total", 14.75)


def test_a_stock_that_each_month_states_again_is_not_totalled_over_time(sheet, database):
    values = [(f"2024-0{month}-01", item, 50 + month + len(item)) for month in range(1, 7) for item in ("mat", "towel")]
    database.execute("CREATE TABLE inventory (counted_on DATE, item TEXT, on_hand INTEGER)")
    database.executemany("INSERT INTO inventory VALUES (?, ?, ?)", values)
    database.commit()
    rows, notes = sheet(metrics=["SUM(inventory.on_hand)"], by=["inventory.item", "month"], display="pivot")
    assert rows[-1] == ("Total", *(108 + 2 * month for month in range(1, 7)))
    assert "no total over time" in notes


def test_free_sql_has_a_pivot_and_no_totals(sheet):
    sql = "SELECT sport, STRFTIME('%Y-%m', came_on) AS month, AVG(paid) AS paid FROM visits GROUP BY 1, 2 ORDER BY 3"
    assert len(sheet({"sql": sql})[0]) == 7
    rows, _ = sheet({"sql": sql}, display="pivot")
    assert rows == [
        ("Paid / Sport", "2024-01", "2024-02", "2024-03"),
        ("yoga", 50, 300, None),
        ("squash", 100, 150, 250),
        ("swimming", None, None, 200),
    ]


def test_a_pivot_keeps_namesakes_apart(sheet, database):
    database.executescript("UPDATE members SET name = 'Ada' WHERE id = 4")
    rows, _ = sheet(metrics=["takings"], by=["members", "visits.sport"], display="pivot")
    totals = {row[0]: row[-1] for row in rows[1:-2]}
    assert totals == {"Cy": 550, "Ada (#1)": 300, "Ada (#4)": 200, "Bo": 150}


def test_a_pivot_takes_its_sides_and_figures_from_the_display(sheet):
    display = {"kind": "pivot", "series": "town", "y": ["tips", "takings"]}
    rows, _ = sheet(metrics=["takings", "tips", "late rate"], by=["members.town", "year"], display=display)
    assert rows == [
        ("Year", "Figure", "Varna", "Tromsø", "", "Total"),
        ("2024", "Tips", 4.5, 3.5, None, 8),
        ("2024", "Takings (USD)", 750, 450, None, 1200),
        (None,) * 6,
        ("Total", "Tips", 4.5, 3.5, None, 8),
        ("Total", "Takings (USD)", 750, 450, None, 1200),
    ]


@pytest.mark.parametrize(
    ("tile", "reason"),
    [
        ({"query": {"metrics": ["takings"], "by": ["visits.sport"]}}, "needs two breakdowns"),
        ({"sql": "SELECT sport, host_id, paid FROM visits"}, "several rows belong in one cell"),
        ({"sql": "SELECT sport, came_on, paid FROM visits", "display": {"kind": "pivot", "x": "lost"}}, "“lost”"),
    ],
)
def test_what_cannot_be_a_pivot_is_a_table_and_says_why(sheet, tile, reason):
    rows, notes = sheet(tile, display="pivot")
    assert rows[0][0] == "Sport"
    assert reason in notes


def test_a_target_is_beside_the_figure_that_it_is_for(sheet):
    query = {"metrics": ["takings"], "by": ["visits.sport"], "order": ["takings"]}
    plan = {"sql": "SELECT 'yoga' AS sport, 500 AS plan UNION ALL SELECT 'squash', 550"}
    rows, _ = sheet({"query": query, "target": plan}, display="bar")
    assert rows == [
        ("Sport", "Takings (USD)", "Target"),
        ("swimming", 200, None),
        ("yoga", 400, 500),
        ("squash", 600, 550),
    ]

    dates = {"name": "date", "kind": "date", "column": "visits.came_on"}
    tile = {"query": {"metrics": ["takings"]}, "target": 500, "compare": "month"}
    rows, _ = sheet(tile, display="headline", filters=[dates])
    assert rows == [("Takings (USD)", "Takings (USD), 2024-03", "Target, 2024-03"), (1200, 450, 500)]


def test_a_text_tile_has_its_words_as_text(database, tmp_path):
    (tmp_path / "board.yaml").write_text('version: 4\ntitle: Gym\ntiles: [{title: Note, text: "=1+1\\nMore"}]')
    with sqlagent.connect(tmp_path / "data.db") as sa:
        sheet = openpyxl.load_workbook(sa.open_dashboard("board.yaml").save("board.xlsx"))["Note"]
    assert list(sheet.values) == [("Note",), ("=1+1",), ("More",)]
    assert sheet["A2"].data_type == "s"


def test_a_pivots_totals_are_right_on_every_engine(engine, tmp_path):
    engine.run(
        """
        CREATE TABLE loans (id INTEGER, reader INTEGER, branch VARCHAR(9), lent DATE, days INTEGER);
        INSERT INTO loans VALUES
            (1, 1, 'east', DATE '2024-01-03', 2), (2, 1, 'east', DATE '2024-02-03', 4),
            (3, 2, 'east', DATE '2024-02-09', 12), (4, 1, 'west', DATE '2024-02-11', 8),
            (5, 3, NULL, DATE '2024-01-20', 30)
    """.replace("DATE '", "'" if engine.name == "sqlite" else "DATE '")
    )
    for figure in ("COUNT(DISTINCT loans.reader)", "SUM(loans.days) * 10 / COUNT(loans.id)"):
        tile = {"title": "Tile", "display": "pivot", "query": {"metrics": [figure], "by": ["loans.branch", "month"]}}
        (tmp_path / "board.yaml").write_text(yaml.safe_dump({"version": 4, "title": "Loans", "tiles": [tile]}))
        with sqlagent.connect(engine.url) as sa:
            rows = list(openpyxl.load_workbook(sa.open_dashboard("board.yaml").save("board.xlsx"))["Tile"].values)

        def expected(condition, figure=figure):
            return float(engine.rows(f"SELECT {figure} FROM loans WHERE {condition}")[0][0])

        branches = {"east": "branch = 'east'", "west": "branch = 'west'", "(no value)": "branch IS NULL"}
        assert rows[0][1:] == ("2024-01", "2024-02", "", "Total")
        assert {row[0]: row[-1] for row in rows[1:4]} == {name: expected(test) for name, test in branches.items()}
        assert rows[-1] == ("Total", expected("id IN (1, 5)"), expected("id IN (2, 3, 4)"), None, expected("id > 0"))

"""A periodic review is about one whole period, and the words of its name choose no rows."""

import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
import yaml
from scripted import Drafts

import sqlagent
from sqlagent.assistant import assemble
from sqlagent.core.calendar import add_months

SORTS = {"legal": "department", "briefing": "document", "team": "department"}
SCHEMA = """
CREATE TABLE clients (id INTEGER PRIMARY KEY, name TEXT, sector TEXT, joined DATE, is_lapsed BOOLEAN);
INSERT INTO clients VALUES (1, 'Ash', 'Legal', '2022-01-05', 0), (2, 'Birch', 'Farming', '2023-07-09', 1),
    (3, 'Cedar', 'Farming', '2023-09-09', 1);
CREATE TABLE invoices (id INTEGER PRIMARY KEY, client_id INT REFERENCES clients, issued DATE, amount REAL);
"""


def invoices(last_month):
    """For 26 months. The last of them ends on its tenth day."""
    rows = []
    for back in range(26):
        month = add_months(last_month, -back)
        for client, day in ((1, 1), (2, 10), (3, 10)):
            rows.append(f"({client}, '{month.replace(day=day)}', {100 * client + back})")
    return f"INSERT INTO invoices (client_id, issued, amount) VALUES {', '.join(rows)};"


def reply(request):
    rules, asked = request["messages"][0]["content"], request["messages"][-1]["content"]
    return SORTS.get(asked, "other") if "word from a report's title" in rules else "No."


@pytest.fixture
def firm(make_db, server):
    server.replies[:] = [reply]

    def connect(script):
        path = make_db(script)
        return sqlagent.connect(path, **server.settings), path

    return connect


def total(path, where):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(f"SELECT SUM(amount) FROM invoices WHERE {where}").fetchall()


def trend_of(board):
    return next(tile for tile in board.tiles if tile.kind == "line")


def test_a_monthly_review_is_of_the_last_whole_month_with_a_year_of_history(firm):
    sa, path = firm(SCHEMA + invoices(date(2024, 6, 1)))
    board = sa.dashboard("Monthly briefing")

    [(may,)] = total(path, "issued LIKE '2024-05%'")
    assert board.title == "Monthly briefing"
    assert board.notes == ["In the title, “briefing” is only a name. No figure or filter was chosen by it."]
    assert board.tiles[0].rows == [(may,)]
    assert board.summary.startswith(f"Total invoice amount, May 2024: {may:.0f}, down 0.5% on Apr 2024.")
    by_sector = next(tile for tile in board.tiles if "sector" in tile.title)
    assert sum(amount for _, amount in by_sector.rows) == may
    months = trend_of(board).rows
    assert (len(months), months[0][0], months[-1]) == (12, "2023-06", ("2024-05", may))


def test_the_history_is_saved_and_moves_with_the_date_filter(firm):
    sa, path = firm(SCHEMA + invoices(date(2024, 6, 1)))
    sa.dashboard("Monthly overview").save("review.yaml")
    board = sa.open_dashboard("review.yaml")

    months = trend_of(board.filter(date="2023-12")).rows
    assert months[0] == ("2023-01", *total(path, "issued LIKE '2023-01%'")[0])
    assert len(months) == 12
    assert len(trend_of(board.filter(date=("2022-06-01", "2024-05-31"))).rows) == 24
    assert len(trend_of(board.filter(date=None)).rows) == 26


def test_a_review_of_data_that_is_up_to_date_moves_on_each_month(firm):
    sa, _ = firm(SCHEMA + invoices(date.today().replace(day=1)))
    sa.dashboard("Monthly overview").save("review.yaml")
    assert "default: last month" in Path("review.yaml").read_text()


@pytest.mark.parametrize("goal", ["Monthly amount", "Overview by month"])
def test_a_figure_by_month_is_no_review(firm, goal):
    sa, path = firm(SCHEMA + invoices(date(2024, 6, 1)))
    assert sa.dashboard(goal).tiles[0].rows == total(path, "1")


def test_a_department_in_the_name_is_no_filter_and_the_page_says_so(firm):
    sa, path = firm(SCHEMA + invoices(date(2024, 6, 1)))
    board = sa.dashboard("Legal briefing")
    assert board.title == "Legal briefing"
    assert board.tiles[0].rows == total(path, "1")
    assert board.notes[0].startswith("The page covers every sector. “Legal” was read as part of its name")


@pytest.mark.parametrize(
    ("goal", "column", "clients"),
    [("Overview for Legal", "sector", "1"), ("Farming overview", "sector", "2, 3"), ("Legal overview", "team", "1")],
)
def test_a_value_that_is_meant_stays_a_filter(firm, goal, column, clients):
    sa, path = firm(SCHEMA.replace("sector", column) + invoices(date(2024, 6, 1)))
    board = sa.dashboard(goal)
    assert board.tiles[0].rows == total(path, f"client_id IN ({clients})")
    assert board.notes == []


def test_beside_a_balance_the_counts_are_of_the_same_day(firm):
    sa, _ = firm("""
        CREATE TABLE leases (id INTEGER PRIMARY KEY, start_date DATE, end_date DATE, mrr REAL);
        INSERT INTO leases VALUES (1, '2023-01-01', NULL, 10), (2, '2023-03-01', '2023-12-15', 20),
            (3, '2024-02-10', NULL, 40), (4, '2024-04-10', NULL, 80);
    """)
    board = sa.dashboard("Monthly MRR overview")
    figures = {tile.title: tile.rows for tile in board.tiles if tile.kind == "headline"}
    assert figures["Leases (in force)"] == [(2,)]
    assert [(50,)] in figures.values()


@pytest.mark.parametrize(("which", "where"), [("clients", ""), ("lapsed clients", "WHERE is_lapsed = 1")])
def test_a_proposed_count_of_a_state_is_not_dated_by_another_day(make_db, which, where):
    question = f"How many {which} are there by month?"
    drafts = Drafts(f"1. {question}", f"SELECT month(joined), COUNT(*) FROM clients {where} GROUP BY 1")
    with assemble(make_db(SCHEMA + invoices(date(2024, 6, 1))), None, drafts) as assistant:
        titles = [tile.title for tile in assistant.dashboard("Overview").tiles]
    assert (question in titles) == (not where)


@pytest.mark.parametrize(
    ("tile", "fault"),
    [
        ("history: 12, sql: SELECT 1", "'history' needs a 'query' that is by one of"),
        ("history: 1, query: {metrics: [invoices], by: [month]}", "'history' takes a number of periods"),
    ],
)
def test_a_history_that_cannot_be_followed_is_an_error(firm, tile, fault):
    sa, _ = firm(SCHEMA)
    Path("board.yaml").write_text(f"version: 4\ntiles:\n  - {{title: A, {tile}}}\n")
    with pytest.raises(sqlagent.SqlAgentError, match=fault):
        sa.open_dashboard("board.yaml")


def with_history(sa, **tile):
    trend = {"title": "Fees", "history": 12, "query": {"metrics": ["SUM(invoices.amount)"], "by": ["month"]}} | tile
    filters = [{"name": "date", "kind": "date", "column": "invoices.issued"}]
    Path("board.yaml").write_text(yaml.safe_dump({"version": 4, "filters": filters, "tiles": [trend]}))
    return sa.open_dashboard("board.yaml")


def test_a_tile_says_where_its_history_goes_beyond_the_date_filter(firm):
    sa, _ = firm(SCHEMA + invoices(date(2024, 6, 1)))
    board = with_history(sa, display="table")
    said = "It starts before the date filter, and covers Jun 2023 – May 2024."
    assert said in board.filter(date="2024-05")._repr_html_()
    assert "It starts before" not in board.filter(date="2023")._repr_html_()


def test_a_history_goes_back_from_the_end_of_the_data_in_an_open_range(firm):
    sa, path = firm(SCHEMA + invoices(date(2024, 6, 1)))
    months = with_history(sa).filter(date=("2024-05-01", None)).tiles[0].rows
    assert len(months) == 12
    assert months[0] == ("2023-07", *total(path, "issued LIKE '2023-07%'")[0])


def test_a_month_that_the_history_makes_whole_is_not_called_incomplete(firm):
    sa, path = firm(SCHEMA + invoices(date(2024, 6, 1)))
    board = with_history(sa).filter(date=("2023-06-05", "2024-05-31"))
    assert board.tiles[0].rows[0] == ("2023-06", *total(path, "issued LIKE '2023-06%'")[0])
    assert "the filter starts" not in board.save("board.html").read_text()


def test_the_lines_of_a_trend_reach_over_its_history(firm):
    sa, path = firm(SCHEMA + invoices(date(2024, 6, 1)))
    target = {"query": {"metrics": ["SUM(invoices.amount)"], "where": ["invoices.client_id = 1"]}}
    board = with_history(sa, overlay="last year", rolling={"sum": 2}, target=target).filter(date="2024-05")
    in_june = {trace.name: trace.y[0] for trace in board.tiles[0].figure.data if trace.x[0] == "2023-06"}
    for where in ("LIKE '2022-06%'", "BETWEEN '2023-05' AND '2023-07'", "LIKE '2023-06%' AND client_id = 1"):
        assert total(path, f"issued {where}")[0][0] in in_june.values()


@pytest.mark.parametrize(("rows", "is_said"), [("issued LIKE '%-01'", False), ("1", True)])
def test_a_table_with_one_date_a_month_has_its_last_month_whole(firm, rows, is_said):
    sa, _ = firm(f"{SCHEMA}{invoices(date(2024, 6, 1))} DELETE FROM invoices WHERE NOT {rows};")
    page = with_history(sa).save("board.html").read_text()
    assert ("Jun 2024 is incomplete" in page) == is_said


def test_a_summary_names_a_split_of_another_figure(firm):
    sa, _ = firm(SCHEMA + invoices(date(2024, 6, 1)))
    query = {"metrics": ["SUM(invoices.amount) AS fees", "MAX(invoices.amount) AS largest"]}
    tiles = [
        {"title": "Fees", "display": {"kind": "headline", "y": "fees"}, "query": query},
        {"title": "Largest", "display": {"kind": "bar", "y": "largest"}, "query": query | {"by": ["clients.sector"]}},
    ]
    Path("board.yaml").write_text(yaml.safe_dump({"version": 4, "tiles": tiles}))
    assert sa.open_dashboard("board.yaml").summary.endswith("Largest: Farming is highest, at 325.")


def test_a_page_is_about_the_table_that_holds_the_value(firm):
    costs = """CREATE TABLE costs (id INTEGER PRIMARY KEY, client_id INT REFERENCES clients, kind TEXT, price REAL);
        INSERT INTO costs VALUES (1, 1, 'Postage', 3), (2, 2, 'Postage', 4), (3, 2, 'Paper', 50);"""
    sa, _ = firm(SCHEMA + invoices(date(2024, 6, 1)) + costs)
    board = sa.dashboard("Postage by sector")
    assert "FROM costs" in board.tiles[0].sql
    assert "'Postage'" in board.tiles[0].sql


def test_a_review_of_rows_that_are_dated_once_a_month_is_of_their_last_month(firm):
    months = ", ".join(f"('2024-{month:02}-01', {month})" for month in range(1, 7))
    sa, _ = firm(f"CREATE TABLE budgets (day DATE, amount REAL); INSERT INTO budgets VALUES {months}")
    assert sa.dashboard("Monthly overview").tiles[0].rows == [(6,)]

import sqlite3
from contextlib import closing

import pytest

import sqlagent

SQL = {
    "What is the highest fee?": "SELECT MAX(fee) AS highest_fee FROM loans",
    "How many books are there by genre?": "SELECT genre, COUNT(*) AS books FROM books GROUP BY genre",
    "What is the total budget?": "SELECT SUM(budget) FROM branches JOIN members ON members.branch_id = branches.id "
    "JOIN loans ON loans.member_id = members.id WHERE loans.fee > 0",
    "What is the profit?": "SELECT SUM(profit) FROM loans",
}
NURSERY = """
CREATE TABLE plants (id INTEGER PRIMARY KEY, name TEXT, family TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, placed DATE, country TEXT, total REAL);
CREATE TABLE order_lines (id INTEGER PRIMARY KEY, order_id INT REFERENCES orders, plant_id INT REFERENCES plants,
    amount REAL);
INSERT INTO plants VALUES (1, 'Fig', 'Tree'), (2, 'Oak', 'Tree'), (3, 'Mint', 'Herb'), (4, 'Sage', 'Herb');
INSERT INTO orders VALUES (1, '2023-01-01', 'Peru', 3), (2, '2023-11-05', 'Mali', 4), (3, '2024-02-03', 'Peru', 24),
    (4, '2024-03-04', 'Mali', 32), (5, '2024-08-10', 'Peru', 64);
INSERT INTO order_lines VALUES (1, 1, 1, 1), (2, 1, 3, 2), (3, 2, 2, 4), (4, 3, 1, 8), (5, 3, 4, 16), (6, 4, 3, 32),
    (7, 5, 2, 64);
"""
TERMS = """
version: 1
metrics:
  - {name: revenue, synonyms: [sales], table: orders, sql: SUM(orders.total), unit: EUR,
     variants: [{table: order_lines, sql: SUM(order_lines.amount)}]}
filters:
  - {name: big order, table: orders, sql: orders.total > 30}
"""


def model(request):
    if "plans dashboards" in request["messages"][0]["content"]:
        return "Here you are:\n" + "\n".join(f"{n}. **{question}**" for n, question in enumerate(SQL, 1))
    return next(sql for question, sql in SQL.items() if question in request["messages"][-1]["content"])


@pytest.fixture
def nursery(tmp_path, server):
    server.replies[:] = ["No."]
    with closing(sqlite3.connect(tmp_path / "nursery.db")) as connection:
        connection.executescript(NURSERY)
    (tmp_path / "terms.yaml").write_text(TERMS)
    with sqlagent.connect(tmp_path / "nursery.db", knowledge=tmp_path / "terms.yaml", **server.settings) as assistant:
        yield assistant


def test_sound_proposals_become_tiles_and_the_rest_are_named(sa, server):
    server.replies[:] = [model]
    board = sa.dashboard("Loans overview")
    written = [tile.sql for tile in board.tiles]
    assert {tile.title: tile.sql for tile in board.tiles}["Highest fee"] == SQL["What is the highest fee?"]
    for question in ("What is the total budget?", "What is the profit?"):
        assert SQL[question] not in written
        assert question in board.notes[-1]


def test_what_the_goal_names_gets_its_tile_or_filter(nursery):
    board = nursery.dashboard("Sales in 2024 by family and country, for Peru")
    tiles = {tile.title: tile.rows for tile in board.tiles}
    assert (board.title, board.notes) == ("Sales by family and country", [])
    assert tiles["Revenue"] == [(88,)]
    assert tiles["Revenue by plant family"] == [("Tree", 72), ("Herb", 16)]
    assert tiles["Revenue by country"] == [("Peru", 88)]
    assert board.summary.startswith("Revenue: €88, up 2,833.3% on 1 Jan – 10 Aug 2023.")


@pytest.mark.parametrize(
    ("goal", "title", "rows"),
    [
        ("Herb sales", "Revenue", [(50,)]),
        ("Sales since 2024", "Revenue", [(120,)]),
        ("Sales before 2024", "Revenue", [(7,)]),
        ("Sales in November", "Revenue", [(4,)]),
        ("2023年的 sales", "Revenue", [(7,)]),
        ("Sales excluding Peru", "Revenue (not Peru)", [(36,)]),
        ("Sales from big orders", "Revenue (big order)", [(96,)]),
        ("Top 2 plants by revenue", "Top 2 plants by revenue", [("Oak", 68), ("Mint", 34)]),
        ("Quarterly sales in 2024", "Revenue by quarter", [("2024-Q1", 56), ("2024-Q3", 64)]),
        ("Weekly sales in 2023", "Revenue by week", [("2022-12-26", 3), ("2023-10-30", 4)]),
    ],
)
def test_a_goal_is_read_without_a_model(nursery, goal, title, rows):
    board = nursery.dashboard(goal)
    assert {tile.title: tile.rows for tile in board.tiles}[title] == rows
    assert not board.notes


@pytest.mark.parametrize("kind", ["pie", "area", "heatmap", "histogram", "funnel"])
def test_a_named_chart_is_drawn(nursery, kind):
    assert kind in [tile.kind for tile in nursery.dashboard(f"Sales by country as a {kind} chart").tiles]


def test_an_unknown_place_is_not_claimed(nursery):
    board = nursery.dashboard("Sales in Atlantis")
    assert (board.title, board.notes) == ("Sales", ["No tile or filter was found for: Atlantis."])


def test_an_empty_database_is_an_error_and_not_a_blank_page(make_db, server):
    server.replies[:] = ["No."]
    with pytest.raises(sqlagent.SqlAgentError, match="nothing to show"):
        sqlagent.connect(make_db("CREATE TABLE t(a)"), **server.settings).dashboard("Overview")

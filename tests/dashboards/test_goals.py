"""What a goal says is applied, or else named in the notes and left out of the title."""

import pytest
from nursery import SCRIPT, knowledge, rows_of
from scripted import Drafts, Fails

import sqlagent
from sqlagent.assistant import assemble
from sqlagent.core.errors import ModelError


class Absent(Drafts):
    def load(self):
        raise ModelError("It must be downloaded first.")


@pytest.fixture
def nursery(make_db, server):
    server.replies[:] = ["No."]
    with sqlagent.connect(make_db(SCRIPT), knowledge(), **server.settings) as assistant:
        yield assistant


def is_planning(request):
    return "plans dashboards" in request["messages"][0]["content"]


def test_what_the_goal_names_gets_its_tile_or_filter(nursery):
    board = nursery.dashboard("Sales in 2024 by family and country, for Peru")
    tiles = rows_of(board)
    assert (board.title, board.notes) == ("Sales by family and country", [])
    assert tiles["Revenue"] == [(88,)]
    assert tiles["Revenue by plant family"] == [("Tree", 72), ("Herb", 16)]
    assert tiles["Revenue by ship country"] == [("Peru", 88)]
    assert board.summary.startswith("Revenue, 1 Jan – 10 Aug 2024: €88, up 2,833.3% on 1 Jan – 10 Aug 2023.")
    assert board.summary.endswith("The peak of the trend is Aug 2024, at €64. By plant family, Tree leads with €72.")


@pytest.mark.parametrize(
    ("goal", "title", "rows"),
    [
        ("Herb sales", "Revenue", [(50,)]),
        ("Cancelled sales", "Revenue", [(68,)]),
        ("Sales since 2024", "Revenue", [(120,)]),
        ("Sales after 2022", "Revenue", [(127,)]),
        ("Sales before 2024", "Revenue", [(135,)]),
        ("Sales until 2022", "Revenue", [(128,)]),
        ("Sales in November", "Revenue", [(4,)]),
        ("Sales since March", "Revenue", [(96,)]),
        ("Sales in 2022 and 2023", "Revenue", [(135,)]),
        ("Sales between 2022 and 2024", "Revenue", [(255,)]),
        ("Sales from November 2023 to March 2024", "Revenue", [(60,)]),
        ("Sales from February to March 2024", "Revenue", [(56,)]),
        ("Sales for 2024 against 2023", "Revenue", [(120,)]),
        ("Compare sales in 2023 and 2024", "Revenue", [(120,)]),
        ("2023年的 sales", "Revenue", [(7,)]),
        ("Sales excluding Peru", "Revenue (not Peru)", [(164,)]),
        ("Sales by country excluding Peru", "Revenue (not Peru)", [(164,)]),
        ("Annual sales since 2023", "Revenue by year", [("2023", 7), ("2024", 120)]),
        ("Sales without Herb", "Revenue (not Herb)", [(205,)]),
        ("Sales excluding cancelled", "Revenue (not cancelled)", [(187,)]),
        ("Sales from big orders", "Revenue (big order)", [(224,)]),
        ("Sales from big orders, excluding Peru, in 2024", "Revenue (big order, not Peru)", [(32,)]),
        ("Sales and big orders", "Revenue", [(255,)]),
        ("Top 2 plants by revenue", "Top 2 plants by revenue (leaving out rows with no plant)",
         [("Oak", 68), ("Mint", 34)]),
        ("Quarterly sales in 2024", "Revenue by quarter", [("2024-Q1", 56), ("2024-Q3", 64)]),
        ("Weekly sales in 2023", "Revenue by week", [("2022-12-26", 3), ("2023-10-30", 4)]),
    ],
)  # fmt: skip
def test_a_plain_goal_is_read_without_a_model(nursery, server, goal, title, rows):
    board = nursery.dashboard(goal)
    assert (rows_of(board).get(title), board.notes) == (rows, [])
    assert all(map(is_planning, server.requests))


@pytest.mark.parametrize(
    ("goal", "reading", "title", "total"),
    [
        ("Sales barring Peru", "barring Peru => where orders.ship_country <> 'Peru'", "Sales barring Peru", 164),
        ("Sales taking Mali alone", "taking Mali alone => where orders.ship_country = 'Mali'", "Sales", 36),
        ("Sales 2024 onwards", "2024 onwards => when orders.placed since 2024", "Sales", 120),
        (
            "Sales barring Peru and under 100",
            "barring Peru and under 100 => where orders.ship_country <> 'Peru'\nwhere orders.total < 100",
            "Sales barring Peru and under 100",
            36,
        ),
        (
            "Sales, weighing 2024 against 2023 closely",
            "weighing 2024 against 2023 closely => when orders.placed during 2023 to 2024",
            "Sales",
            120,
        ),
    ],
)
def test_the_model_reads_the_other_words(nursery, server, goal, reading, title, total):
    server.replies[:] = [reading, "No."]
    answer = nursery.dashboard(goal)
    assert (answer.tiles[0].rows, answer.title) == ([(total,)], title)


@pytest.mark.parametrize(
    ("goal", "unused"),
    [
        ("Sales in Atlantis", "Atlantis"),
        ("Sales in FY2025", "FY2025"),
        ("Sales barring Peru", "barring Peru"),
        ("Sales with Peru excluded", "with Peru, excluded"),
        ("Sales excluding 2023", "excluding 2023"),
        ("Sales in 2022 and 2024", "in 2022 and 2024"),
        ("Sales against 2023", "against 2023"),
        ("Sales without plants", "without plants"),
        ("Sales over 30", "over 30"),
        ("Sales per order", "per order"),
    ],
)
def test_what_cannot_be_read_is_named_and_neither_applied_nor_claimed(nursery, goal, unused):
    board = nursery.dashboard(goal)
    assert (board.title, board.tiles[0].rows) == ("Sales", [(255,)])
    assert board.notes == [f"No tile or filter was found for: {unused}."]


def test_a_reading_that_passes_over_what_it_quotes_is_not_used(nursery, server):
    server.replies[:] = ["barring Peru and under 100 => where orders.ship_country <> 'Peru'", "No."]
    board = nursery.dashboard("Sales barring Peru and under 100")
    assert (board.title, board.tiles[0].rows) == ("Sales", [(255,)])
    assert "under 100" in board.notes[0]


def test_a_denial_is_not_lost_in_a_list(nursery):
    board = nursery.dashboard("Sales excluding big orders and Peru")
    assert (board.title, board.tiles[0].rows) == ("Sales excluding big orders", [(31,)])
    assert "Peru" in board.notes[0]


def test_a_period_is_never_added_to_one_that_it_is_held_against(nursery):
    board = nursery.dashboard("Sales in 2024 vs 2022")
    assert (board.tiles[0].rows, board.notes) == ([(120,)], ["No tile or filter was found for: vs 2022."])


def test_notes_are_in_the_goals_language(nursery):
    assert nursery.dashboard("火星的 sales").notes == ["没有对应的图块或筛选：火星。"]


@pytest.mark.parametrize("kind", ["pie", "area", "heatmap", "histogram", "funnel"])
def test_a_named_chart_is_drawn(nursery, kind):
    assert kind in [tile.kind for tile in nursery.dashboard(f"Sales by country as a {kind} chart").tiles]


def test_the_notes_are_saved_and_outlast_a_refresh(nursery):
    board = nursery.dashboard("Sales in Atlantis")
    again = nursery.open_dashboard(board.save("board.yaml"))
    assert again.notes == again.refresh().filter(date=2024).notes == board.notes != []


def test_a_proposed_tile_keeps_to_the_pages_conditions(make_db):
    drafts = Drafts("1. What is the average total of orders?", "SELECT AVG(total) FROM orders")
    with assemble(make_db(SCRIPT), knowledge(), drafts) as assistant:
        board = assistant.dashboard("Sales excluding Mali")
    assert drafts.requests[0].messages[-1]["content"].endswith("Goal: Sales")
    assert (rows_of(board).get("Average total of orders (not Mali)"), board.notes) == ([(219 / 4,)], [])


def test_a_proposed_tile_that_cannot_take_them_is_named(nursery, server):
    server.replies[:] = ["1. How many plants are there?", "SELECT COUNT(*) FROM plants"]
    board = nursery.dashboard("Sales excluding Peru")
    assert all("not Peru" in tile.title for tile in board.tiles)
    assert board.notes == ["Left out, since “not Peru” could not be applied to them: “How many plants are there?”"]


@pytest.mark.parametrize(("goal", "total", "notes"), [("Sales in 2024", 120, 1), ("Sales barring Peru", 255, 2)])
def test_with_no_model_code_makes_the_dashboard_and_says_so(make_db, goal, total, notes):
    with assemble(make_db(SCRIPT), knowledge(), Absent()) as assistant:
        board = assistant.dashboard(goal)
    assert (board.tiles[0].rows, len(board.notes)) == ([(total,)], notes)
    assert board.notes[-1] == "No model was available, so code alone made this dashboard. It must be downloaded first."


def test_a_wrong_key_is_in_the_note(nursery, server):
    server.replies[:] = [Fails(401, "Incorrect API key")]
    [note] = nursery.dashboard("Sales").notes
    assert note.startswith("No model was available") and "OPENAI_API_KEY" in note


def test_a_page_on_one_year_adds_no_figure_of_all_time_and_says_which_rows_it_counts(make_db, tmp_path):
    jobs = ", ".join(
        f"({n}, '{2024 + n % 2}-0{n % 9 + 1}-05', '{'ab'[n % 3 % 2]}', '{'done' if n % 4 else 'open'}', {n * 3})"
        for n in range(1, 40)
    )
    path = make_db(
        "CREATE TABLE jobs (id INTEGER PRIMARY KEY, done_on DATE, trade TEXT, status TEXT, charge REAL);"
        "CREATE TABLE spares (id INTEGER PRIMARY KEY, job_id INT REFERENCES jobs, outlay REAL);"
        f"INSERT INTO jobs VALUES {jobs}; INSERT INTO spares SELECT id, id, id FROM jobs"
    )
    terms = tmp_path / "terms.yaml"
    terms.write_text(
        "metrics: [{name: takings, table: jobs, sql: SUM(charge), where: status = 'done'},"
        " {name: spares bill, table: spares, sql: SUM(outlay)}]"
    )
    board = assemble(path, terms, Absent()).dashboard("Takings and jobs in 2025 by trade")
    assert not any("outlay" in tile.sql for tile in board.tiles)
    assert "Jobs by trade (counted in takings)" in [tile.title for tile in board.tiles]


def test_a_proposed_sum_of_what_the_page_shows_as_a_balance_is_left_out(make_db, tmp_path):
    script = """CREATE TABLE leases (id INTEGER PRIMARY KEY, began DATE, ended DATE, rent INTEGER);
        INSERT INTO leases VALUES (1, '2024-01-05', NULL, 10), (2, '2024-02-05', '2024-03-20', 20)"""
    (tmp_path / "leases.yaml").write_text(
        "version: 2\nmetrics: [{name: roll, table: leases, sql: SUM(leases.rent), time: [leases.began, leases.ended]}]"
    )
    question = "How does the rent stand in each month?"
    drafts = Drafts(f"1. {question}", "SELECT month(began), SUM(rent) FROM leases GROUP BY 1")
    with assemble(make_db(script), tmp_path / "leases.yaml", drafts) as assistant:
        board = assistant.dashboard("Roll")
    assert question in str(drafts.requests[-1])
    assert all("stand" not in tile.title for tile in board.tiles)

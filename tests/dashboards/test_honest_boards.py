"""A built dashboard's labels say what was computed, and its notes say what is missing."""

from pathlib import Path

import pytest

import sqlagent

POOLS = """
CREATE TABLE pools (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE tariffs (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE swimmers (id INTEGER PRIMARY KEY, name TEXT, home_pool_id INT REFERENCES pools);
CREATE TABLE passes (id INTEGER PRIMARY KEY, swimmer_id INT REFERENCES swimmers, tariff_id INT REFERENCES tariffs,
    starts DATE, ends DATE, fee INT);
CREATE TABLE swims (id INTEGER PRIMARY KEY, swimmer_id INT REFERENCES swimmers, pool_id INT REFERENCES pools,
    swum DATE, lengths INT);
INSERT INTO pools VALUES (1, 'Lido', 'Ayr'), (2, 'Lido', 'Bath'), (3, 'Spa', 'Ayr');
INSERT INTO tariffs VALUES (1, 'Early'), (2, 'Late');
INSERT INTO swimmers VALUES (1, 'Ida', 1), (2, 'Joe', 2), (3, 'Kim', 3);
INSERT INTO passes VALUES (1, 1, 1, '2023-11-01', '2024-02-10', 1), (2, 2, 1, '2023-12-01', NULL, 8),
    (3, 3, 2, '2023-12-05', '2024-03-20', 2), (4, 1, 2, '2024-01-05', NULL, 4);
INSERT INTO swims VALUES (1, 1, 2, '2024-01-05', 1), (2, 2, 1, '2024-01-06', 2), (3, 3, 2, '2024-02-07', 4),
    (4, NULL, 3, '2024-02-08', 8);
"""
TERMS = """
version: 2
metrics:
  - {name: fees, table: passes, sql: SUM(passes.fee), time: passes.starts}
  - {name: distance, table: swims, sql: SUM(swims.lengths), time: swims.swum}
  - {name: holders, table: passes, sql: COUNT(*), time: [passes.starts, passes.ends]}
  - {name: lapses, table: passes, sql: COUNT(*), where: passes.ends IS NOT NULL, time: passes.ends}
  - {name: lapse rate, formula: "{lapses} / previous({holders})", format: percent}
filters:
  - {name: discounted, table: tariffs, sql: tariffs.name = 'Early'}
"""


@pytest.fixture
def pools(make_db, server):
    server.replies[:] = ["No."]
    Path("terms.yaml").write_text(TERMS)
    with sqlagent.connect(make_db(POOLS), "terms.yaml", **server.settings) as assistant:
        yield assistant


def rows_of(board):
    return {tile.title: tile.rows for tile in board.tiles}


def test_a_breakdown_named_after_a_key_follows_that_key_for_every_metric(pools):
    by_city = rows_of(pools.dashboard("Fees and distance by city"))["Distance by home pool city"]
    by_pool = rows_of(pools.dashboard("Fees and distance by home pool"))["Distance by home pool"]
    assert by_city == [(None, 8), ("Ayr", 5), ("Bath", 2)]
    assert [distance for _, distance in by_pool] == [8, 4, 2, 1]


def test_a_filter_named_after_a_key_follows_that_key_in_typed_and_free_tiles(pools):
    board = pools.dashboard("Fees and distance by city")
    board.add(sql="SELECT SUM(lengths) FROM swims", title="Free")
    board.save("board.yaml")
    tiles = rows_of(pools.open_dashboard("board.yaml").filter(home_pool_city="Bath"))
    assert (tiles["Fees"], tiles["Distance"], tiles["Free"]) == ([(8,)], [(2,)], [(2,)])


@pytest.mark.parametrize(("scope", "fees"), [("excluding discounted", 6), ("for discounted", 9)])
def test_a_named_metric_that_a_term_cannot_narrow_is_in_the_notes_and_not_in_the_title(pools, scope, fees):
    board = pools.dashboard(f"Fees and distance {scope}")
    [note] = board.notes
    assert note.startswith("“Distance” is left out: its rows do not each belong to one row of tariffs")
    assert board.title == f"Fees {scope}"
    assert board.tiles[0].rows == [(fees,)]
    assert pools.dashboard(f"Fees, distance and holders {scope}").title == f"Fees and holders {scope}"


def test_a_named_metric_that_a_named_breakdown_cannot_split_is_in_the_notes(pools):
    board = pools.dashboard("Fees and distance by tariff")
    assert board.notes == ["“Distance by tariff” is left out: its rows do not each belong to one tariff."]
    assert rows_of(board)["Distance"] == [(15,)]


@pytest.mark.parametrize("goal", ["Lapse rate and lapses by tariff", "Holders and lapse rate by tariff"])
def test_a_figure_that_needs_a_period_gets_the_last_whole_month_and_names_it(pools, goal):
    board = pools.dashboard(goal)
    tiles = rows_of(board)
    assert ({tile.status for tile in board.tiles}, board.notes) == ({"answered"}, [])
    assert tiles["Lapse rate (Feb 2024)"] == [(0.25,)]
    assert tiles["Lapse rate by tariff (Feb 2024)"] == [("Early", 0.5), ("Late", 0)]


def test_a_figure_that_needs_a_period_follows_the_date_filter(pools):
    board = pools.dashboard("Lapse rate and lapses")
    assert rows_of(board.filter(date="2024-Q1"))["Lapse rate (2024 Q1)"] == [(pytest.approx(2 / 3),)]
    assert rows_of(board.filter(date=(None, "2024-02-15")))["Lapse rate (Jan 2024)"] == [(0,)]


def test_a_ranking_leaves_out_rows_that_belong_to_nobody_and_says_so(pools):
    tiles = rows_of(pools.dashboard("Top 2 swimmers by distance"))
    assert tiles["Top 2 swimmers by distance (leaving out rows with no swimmer)"] == [("Kim", 4), ("Joe", 2)]
    assert tiles["Distance"] == [(15,)]


def test_two_rows_of_one_name_are_told_apart(pools):
    board = pools.dashboard("Fees by home pool")
    assert rows_of(board)["Fees by home pool"] == [("Lido (Bath)", 8), ("Lido (Ayr)", 5), ("Spa", 2)]
    assert "Lido (Bath) is highest" in board.summary


def test_a_proposed_tile_shows_names_in_place_of_keys(pools, server):
    def model(request):
        if "plans dashboards" in request["messages"][0]["content"]:
            return "1. What are the fees by tariff?"
        return "SELECT tariff_id, SUM(fees) FROM passes GROUP BY tariff_id"

    server.replies[:] = [model]
    assert rows_of(pools.dashboard("Distance"))["Fees by tariff"] == [("Early", 9), ("Late", 6)]


def test_a_tile_that_fails_is_left_out_with_its_reason(make_db, server):
    server.replies[:] = ["No."]
    overflowing = "  - {name: wake, table: swims, sql: SUM(swims.lengths + 4611686018427387904)}\nfilters:"
    Path("terms.yaml").write_text(TERMS.replace("filters:", overflowing))
    with sqlagent.connect(make_db(POOLS), "terms.yaml", **server.settings) as sa:
        board = sa.dashboard("Distance and wake")
    assert rows_of(board)["Distance"] == [(15,)] and "Wake" not in rows_of(board)
    assert board.notes == ["“Wake” is left out: The database rejected the query: integer overflow."]
    assert board.title == "Distance"

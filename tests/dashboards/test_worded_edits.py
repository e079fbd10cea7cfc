"""Edits in words that are no fixed command, and tiles that come from a conversation."""

import pytest
from nursery import SCRIPT, knowledge, rows_of
from scripted import Drafts

import sqlagent
from sqlagent import SqlAgentError
from sqlagent.assistant import assemble


@pytest.fixture
def nursery(make_db, server):
    server.replies[:] = ["No."]
    with sqlagent.connect(make_db(SCRIPT), knowledge(), **server.settings) as assistant:
        yield assistant


@pytest.fixture
def board(nursery, server):
    built = nursery.dashboard("Sales by country and family")
    server.requests.clear()
    return built


@pytest.mark.parametrize(
    ("edits", "total"),
    [
        (["only show 2024"], 120),
        (["只看2023年"], 7),
        (["since 2023", "just Peru"], 91),
        (["without Peru"], 164),
        (["only Peru and Mali", "without Peru"], 36),
    ],
)
def test_words_that_choose_rows_set_the_filters_defaults(nursery, board, server, edits, total):
    titles = list(rows_of(board))
    for words in edits:
        board.edit(words)
    again = nursery.open_dashboard(board.save("board.yaml"))
    assert (board.tiles[0].rows, again.tiles[0].rows) == ([(total,)], [(total,)])
    assert (list(rows_of(board)), server.requests) == (titles, [])


def test_rows_that_point_at_nothing_stay_when_a_value_is_left_out(nursery):
    assert nursery.dashboard("Herb sales").edit("without Herb").tiles[0].rows == [(205,)]


def test_the_model_reads_which_rows_are_meant(board, server):
    server.replies[:] = ["stick with Mali => where orders.ship_country = 'Mali'"]
    assert board.edit("stick with Mali").tiles[0].rows == [(36,)]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("only big orders", "None of its filters can do “big orders”"),
        ("only Fig in 2024", "None of its filters can do “Fig”"),
        ("not 2023", "could not be read: not 2023"),
        ("barring Peru", "could not be read: barring Peru"),
    ],
)
def test_what_no_filter_can_do_changes_nothing(board, words, reason):
    before = rows_of(board)
    with pytest.raises(SqlAgentError, match=f"unchanged.*{reason}"):
        board.edit(words)
    assert rows_of(board) == before


def test_a_tile_is_changed_and_titled_by_what_it_shows(board, server):
    board.edit("only 2024")
    before = board.tiles
    server.replies[:] = ["change 1", "SELECT SUM(total) AS revenue FROM orders WHERE ship_country = 'Mali'"]
    tile = board.edit("the first tile should have Mali alone").tiles[0]
    assert (tile.id, tile.rows, board.tiles[1:]) == (before[0].id, [(32,)], before[1:])
    assert "Mali" in tile.title and "2024" not in tile.title
    assert "2024" not in str(server.requests[-1]["messages"][-3:-1])
    assert board.filter(date=None).tiles[0].rows == [(36,)]


def test_the_embedded_model_changes_a_tile_too(make_db):
    drafts = Drafts("No.", "change 1", "SELECT revenue FROM orders WHERE ship_country = 'Mali'")
    with assemble(make_db(SCRIPT), knowledge(), drafts) as assistant:
        tile = assistant.dashboard("Sales").edit("the first tile should have Mali alone").tiles[0]
    assert (tile.rows, tile.query["metrics"]) == ([(36,)], ["revenue"])


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("SELECT nothing_here FROM orders", "gave no query that ran"),
        ("DELETE FROM orders", "gave no query that ran"),
        ("SELECT SUM(total) FROM orders WHERE ship_country = 'Atlantis'", "is in doubt"),
        ("SELECT COUNT(*) FROM plants", "another question"),
    ],
)
def test_a_failed_or_doubted_change_leaves_the_tile(board, server, sql, reason):
    before, server.replies[:] = board.tiles, ["change 1", sql]
    with pytest.raises(SqlAgentError, match=f"unchanged.*{reason}"):
        board.edit("make the first tile more useful")
    assert board.tiles == before


@pytest.mark.parametrize("words", ["remove Peru", "remove Peru from the revenue tile"])
def test_to_remove_a_value_removes_no_tile(board, words):
    count = len(board.retitle(0, "Revenue from Peru and elsewhere").tiles)
    with pytest.raises(SqlAgentError):
        board.edit(words)
    assert len(board.tiles) == count


def test_a_follow_up_keeps_its_query_and_is_titled_by_what_ran(make_db):
    with assemble(make_db(SCRIPT), knowledge(), Drafts("No.")) as assistant:
        chat = assistant.chat()
        answers = [chat.ask("revenue in Peru"), chat.ask("what about Mali?")]
        for given in (answers, chat.turns):
            first, second = assistant.dashboard("Kept", answers=given).tiles
            assert (first.title, second.rows, second.query) == ("Revenue in Peru", [(36,)], answers[1].query)
            assert second.query and "Mali" in second.title and "Peru" not in second.title


GRID = "SELECT ship_country, IIF(total > 20, 'large', 'small') AS size, SUM(total) AS revenue FROM orders GROUP BY 1, 2"


@pytest.fixture
def grid(nursery):
    answer = nursery.query(metrics=["revenue"], by=["orders.ship_country", "year"])
    return nursery.dashboard("Grid", answers=[answer]).retitle(0, "Takings")


@pytest.mark.parametrize(
    "words", ["show takings as a pivot", "turn tile 1 into a Pivot Table", "把第一个改成数据透视表"]
)
def test_a_pivot_is_asked_for_like_any_display(grid, server, words):
    server.requests.clear()
    assert grid.edit(words).tiles[0].kind == "pivot"
    assert "unchanged" in grid.edit(words).notes[-1]
    assert (grid.edit("show takings as a table").tiles[0].kind, server.requests) == ("table", [])


def test_a_tile_that_cannot_be_a_pivot_stays_as_it_is(board):
    before = board.tiles
    with pytest.raises(SqlAgentError, match=r"unchanged.*pivot"):
        board.edit("show tile 1 as a pivot")
    assert board.tiles == before


@pytest.mark.parametrize("command", ["add", "replace tile 1 with"])
def test_a_new_question_may_end_in_as_a_pivot(grid, server, command):
    server.replies[:] = [GRID]
    tile = grid.edit(f"{command} the money taken in each country, small and large apart as a pivot").tiles[-1]
    assert (tile.kind, tile.columns[0]) == ("pivot", "ship_country") and "pivot" not in tile.title

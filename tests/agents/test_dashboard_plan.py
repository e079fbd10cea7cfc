import pytest

import sqlagent

SQL = {
    "What is the total fee?": "SELECT SUM(fee) AS fees FROM loans",
    "How many books are there by genre?": "SELECT genre, COUNT(*) AS books FROM books GROUP BY genre",
    "What is the total budget?": "SELECT SUM(budget) FROM branches JOIN members ON members.branch_id = branches.id "
    "JOIN loans ON loans.member_id = members.id WHERE loans.fee > 0",
    "What is the profit?": "SELECT SUM(profit) FROM loans",
}


def model(request):
    if "plans dashboards" in request["messages"][0]["content"]:
        return "Here you are:\n" + "\n".join(f"{n}. **{question}**" for n, question in enumerate(SQL, 1))
    return next(sql for question, sql in SQL.items() if question in request["messages"][-1]["content"])


def test_sound_proposals_become_tiles_and_the_rest_are_named(sa, server):
    server.replies[:] = [model]
    board = sa.dashboard("Lending overview")
    tiles = {tile.title: tile for tile in board.tiles}
    assert tiles["Total fee"].rows == [(10.5,)]
    assert tiles["How many books are there by genre?"].sql == SQL["How many books are there by genre?"]
    page = board.save("board.html").read_text("utf-8")
    for question in ("What is the total budget?", "What is the profit?"):
        assert SQL[question] not in [tile.sql for tile in board.tiles]
        assert question in page


def test_with_no_proposals_the_catalog_fills_the_page_and_says_so(server):
    server.replies[:] = ["No."]
    board = sqlagent.connect(**server.settings).dashboard("Sales overview")
    assert len(board.tiles) >= 6
    assert "catalog" in board.notes[0]


def test_an_empty_database_is_an_error_and_not_a_blank_page(make_db, server):
    server.replies[:] = ["No."]
    with pytest.raises(sqlagent.SqlAgentError, match="nothing to show"):
        sqlagent.connect(make_db("CREATE TABLE t(a)"), **server.settings).dashboard("Overview")

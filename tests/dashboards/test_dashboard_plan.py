import pytest

import sqlagent

SQL = {
    "What is the highest fee?": "SELECT MAX(fee) AS highest_fee FROM loans",
    "How many books are there by genre?": "SELECT genre, COUNT(*) AS books FROM books GROUP BY genre",
    "What is the total budget?": "SELECT SUM(budget) FROM branches JOIN members ON members.branch_id = branches.id "
    "JOIN loans ON loans.member_id = members.id WHERE loans.fee > 0",
    "What is the profit?": "SELECT SUM(profit) FROM loans",
}


def model(request):
    if "plans dashboards" in request["messages"][0]["content"]:
        return "Here you are:\n" + "\n".join(f"{n}. **{question}**" for n, question in enumerate(SQL, 1))
    return next(sql for question, sql in SQL.items() if question in request["messages"][-1]["content"])


def test_sound_proposals_become_tiles_and_the_rest_leave_no_trace(sa, server):
    server.replies[:] = [model]
    board = sa.dashboard("Loans overview")
    written = [tile.sql for tile in board.tiles]
    assert {tile.title: tile.sql for tile in board.tiles}["Highest fee"] == SQL["What is the highest fee?"]
    for question in ("What is the total budget?", "What is the profit?"):
        assert SQL[question] not in written
        assert any(question in request["messages"][-1]["content"] for request in server.requests)
    assert board.notes == []


def test_an_empty_database_is_an_error_and_not_a_blank_page(make_db, server):
    server.replies[:] = ["No."]
    with pytest.raises(sqlagent.SqlAgentError, match="nothing to show"):
        sqlagent.connect(make_db("CREATE TABLE t(a)"), **server.settings).dashboard("Overview")

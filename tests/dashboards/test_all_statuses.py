"""A sum over all rows says so, until a condition chooses among them."""

import pytest

import sqlagent

INVOICES = """
CREATE TABLE invoices (id INTEGER PRIMARY KEY, issued DATE, status TEXT, town TEXT, amount INT);
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 119)
INSERT INTO invoices
SELECT i, DATE('2024-01-01', i || ' days'), IIF(i % 2, 'paid', 'void'), IIF(i % 3, 'Oslo', 'Bergen'), i FROM n;
"""


@pytest.fixture
def sa(make_db, server):
    server.replies[:] = ["No."]
    with sqlagent.connect(make_db(INVOICES), **server.settings) as assistant:
        yield assistant


def test_a_headline_says_all_statuses_only_while_no_filter_chooses_one(sa):
    board = sa.dashboard("Overview of paid invoices")
    assert (board.tiles[0].title, board.tiles[0].rows) == ("Total invoice amount", [(sum(range(1, 120, 2)),)])
    assert "all statuses" not in board.summary
    assert board.filter(invoice_status=None).tiles[0].title == "Total invoice amount (all statuses)"


@pytest.mark.parametrize(("value", "scope"), [("paid", "(paid)"), ("Oslo", "(all statuses, Oslo)")])
def test_a_report_says_all_statuses_unless_it_is_about_one(sa, value, scope):
    assert scope in sa.report(f"Why did the amount for {value} change in March 2024?")._repr_html_()

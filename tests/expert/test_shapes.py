"""A server's reply whose shape cannot answer the question is doubted, and its look-alike is not."""

import pytest

import sqlagent

HIRES = """
CREATE TABLE hires (order_no TEXT, day DATE, branch TEXT, tool TEXT, charge REAL);
INSERT INTO hires VALUES ('A', '2024-01-01', 'Quay', 'saw', 10), ('A', '2024-01-01', 'Quay', 'drill', 20),
    ('B', '2024-02-02', 'Mill', 'saw', 40), ('B', '2024-02-02', 'Mill', 'sander', 50);
"""
FENCED = (
    "```sql\nSELECT COUNT(DISTINCT branch) FROM hires\n```\n{}\n```sql\nSELECT COUNT(DISTINCT tool) FROM hires\n```"
)


@pytest.mark.parametrize(
    ("question", "wrong", "right"),
    [
        (
            "What share of the charge has each branch?",
            "SELECT branch, 100.0 * SUM(charge) / SUM(charge) FROM hires GROUP BY 1",
            "SELECT branch, 100.0 * SUM(charge) / SUM(SUM(charge)) OVER () FROM hires GROUP BY 1",
        ),
        (
            "Charge by month",
            "SELECT SUM(charge) FROM hires",
            "SELECT strftime('%Y-%m', day), SUM(charge) FROM hires GROUP BY 1",
        ),
        ("What is the total charge?", "SELECT charge FROM hires", "SELECT SUM(charge) FROM hires"),
        (
            "Count the hires for each branch and charge",
            "SELECT charge, COUNT(*) FROM hires GROUP BY charge",
            "SELECT branch, charge, COUNT(*) FROM hires GROUP BY branch, charge",
        ),
        ("How many orders?", "SELECT COUNT(*) FROM hires", "SELECT COUNT(DISTINCT order_no) FROM hires"),
        ("How many branches?", FENCED.format("And:"), FENCED.format("If you also want the tools:")),
    ],
)
def test_a_shape_that_cannot_answer_is_doubted(make_db, server, question, wrong, right):
    with sqlagent.connect(make_db(HIRES), effort="fast", **server.settings) as sa:
        server.replies[:] = [wrong, right]
        doubted, sound = sa.ask(question), sa.ask(question)
    codes = {"wrong_shape", "second_query"}
    assert doubted.confidence == "low" and codes & {finding.code for finding in doubted.findings}
    assert sound.confidence != "low", sound.findings

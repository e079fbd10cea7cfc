import pytest
from typer.testing import CliRunner

import sqlagent
from sqlagent.interfaces.cli.app import app

CASES = {
    "SELECT m.city, SUM(l.fee) AS fees FROM members m LEFT JOIN loans l ON l.member_id = m.id WHERE m.age > 18 "
    "GROUP BY 1 HAVING COUNT(*) > 1 ORDER BY fees DESC LIMIT 2": [
        "1. Take the rows of members",
        "no match are kept",
        "age of m is over 18",
        "one group for each city",
        "number of rows is over 1",
        'sum of fee of l, as "fees"',
        "highest first",
        "the first 2",
    ],
    "WITH long AS (SELECT * FROM books WHERE pages > 300) SELECT title FROM long": ['"long":', "over 300", "of long"],
    "SELECT name FROM members m WHERE NOT EXISTS (SELECT 1 FROM loans WHERE member_id = m.id)": [
        "Part 1, worked out for each row",
        "part 1 has no rows",
    ],
    "SELECT RANK() OVER (PARTITION BY genre ORDER BY price DESC), SUM(price) OVER (ORDER BY id) FROM books": [
        "within each genre by price (highest first)",
        "running sum of price",
    ],
    "SELECT city FROM members EXCEPT SELECT city FROM branches": ["of part 1 that are not in part 2"],
    "SELECT id FROM books WHERE (pages < 100 OR price > 15) AND genre <> 'History'": ["(pages is under 100 or price"],
    "SELECT SUM(b.budget) FROM branches b JOIN members m ON m.branch_id = b.id": ["in one", "What is suspect"],
    "SELECT moons FROM planets WHERE mass > 3": ["rows of planets", "mass is over 3", "What is suspect"],
    "DELETE FROM loans": ["Delete every row of loans", "would not run"],
    "UPDATE books SET price = 0 WHERE pages < 100": ["pages is under 100, set price to 0", "would not run"],
    "INSERT INTO reviews SELECT id, id, 1 FROM books": ["Add the rows of part 1 to reviews"],
    "SELECT * FROM books ORDER BY 2": ["Sort by column 2"],
    "DROP TABLE books": ["Remove books"],
}


@pytest.mark.parametrize("sql", CASES)
def test_the_steps_are_told_in_order(sa, server, sql):
    answer = sa.explain(sql)
    assert (answer.status, answer.intent, answer.rows, server.requests) == ("answered", "explain", [], [])
    places = [answer.text.find(words) for words in CASES[sql]]
    assert -1 not in places and places == sorted(places), answer.text


def test_codes_and_labels_come_from_the_knowledge_base(library, tmp_path):
    notes = tmp_path / "notes.yaml"
    notes.write_text(
        "version: 1\ntables:\n  reviews:\n    columns:\n      stars: {label: verdict, codes: {5: superb}}\n"
    )
    with sqlagent.connect(library, knowledge=notes) as sa:
        assert "verdict is superb" in sa.explain("SELECT id FROM reviews WHERE stars = 5").text


def test_an_endless_query_is_not_run(sa):
    answer = sa.explain("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT MAX(i) FROM n")
    assert "repeated until" in answer.text and not answer.findings


def test_the_command(library):
    done = CliRunner().invoke(app, ["explain", "--db", str(library), "-"], input="SELECT title FROM books")
    assert done.exit_code == 0 and done.stdout.startswith("1. Take the rows of books.\n2. Give title.")
    assert CliRunner().invoke(app, ["explain", "--db", str(library), "SELECT ((("]).exit_code == 1

"""The sentence of an answer says what was asked for, and claims only what is true of the rows."""

import gym
import pytest
from scripted import ScriptedServer

import sqlagent


@pytest.fixture
def club(make_db):
    with sqlagent.connect(make_db(gym.SCRIPT, "gym.db"), knowledge=gym.knowledge()) as assistant:
        yield assistant


@pytest.mark.parametrize(
    ("metrics", "parts", "text"),
    [
        (["takings"], {"where": ["racket sport"]}, "Takings: $600, for racket sport."),
        (["takings"], {"by": ["members"]}, "Cy has the highest takings: $550 of $1,200 in all."),
        (
            ["takings", "visit count"],
            {"by": ["members.town"]},
            "Varna has the highest takings: $750 of $1,200 in all (visit count 3), followed by Tromsø ($450).",
        ),
        (
            ["visit count"],
            {"by": ["members"], "order": ["visit count"]},
            "Di has the lowest visit count: 1 of 8 in all, followed by Bo and Cy (tied at 2).",
        ),
        (
            ["visit count"],
            {"by": ["members"], "limit": 2},
            "Ada has the highest visit count: 3, followed by Bo and at least 1 more (tied at 2).",
        ),
        (
            ["takings"],
            {"by": ["month"], "order": ["-takings"], "limit": 1},
            "February 2024 and at least 1 more tie for the highest takings: $450 each.",
        ),
        (
            ["takings"],
            {"by": ["members"], "where": ["{takings} > 180"], "order": ["takings"], "limit": 1},
            "Of those that match, Di has the lowest takings: $200.",
        ),
        (
            ["takings"],
            {"by": ["members"], "where": ["{takings} > 250"]},
            "2 members: Cy (takings $550) and Ada (takings $300).",
        ),
        (
            ["takings"],
            {"by": ["day"], "order": ["-day"]},
            "Takings went from $100 (2024-01-06) to $200 (2024-03-31), with a peak of $300 (2024-02-29).",
        ),
        (
            ["takings"],
            {"by": ["month"], "period": ["2024-01-10", "2024-02-29"]},
            "Takings went from $200 (January 2024) to $450 (February 2024). Jan 2024 may be incomplete.",
        ),
        (["running(takings)"], {"by": ["month"]}, "Running takings ends at $1,200 (March 2024)."),
        (
            ["takings"],
            {"by": ["members.town", "visits.sport"]},
            "Tromsø · squash has the highest takings: $350 of $1,200 in all.",
        ),
        (
            ["takings"],
            {"by": ["month", "visits.sport"]},
            "February 2024 · yoga has the highest takings: $300 of $1,200 in all. "
            "In the latest period, March 2024, the highest takings is that of squash ($250).",
        ),
        (
            ["takings"],
            {"by": ["members.town", "members"], "per": ["members.town"], "limit": 1},
            "The highest takings for each town: Tromsø, Ada ($300); Varna, Cy ($550).",
        ),
        (
            ["takings"],
            {"by": ["members.left_on"]},
            "The group with no left on has the highest takings: $1,050 of $1,200 in all, "
            "followed by 2024-03-10 ($150).",
        ),
        ([], {"by": ["members"]}, "4 members: Ada, Bo, Cy and 1 more."),
    ],
)
def test_a_typed_query(club, metrics, parts, text):
    assert club.query(metrics, **parts).text == text


@pytest.mark.parametrize(
    ("metric", "parts"),
    [
        ("AVG(visits.paid)", {}),
        ("COUNT(DISTINCT visits.member_id)", {}),
        ("share(takings)", {}),
        ("late rate", {}),
        ("SUM(members.dues)", {}),  # a member plays several sports
        ("takings", {"limit": 2}),
        ("takings", {"where": ["{takings} > 250"], "order": ["-takings"]}),
    ],
)
def test_no_whole_is_given_of_what_does_not_add_up(club, metric, parts):
    text = club.query([metric], by=["visits.sport"], **parts).text
    assert "the highest" in text
    assert "in all" not in text


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT genre, AVG(pages) FROM books GROUP BY 1",
        "SELECT status, COUNT(DISTINCT member_id) FROM loans GROUP BY 1",
        "SELECT genre, SUM(pages) FROM books GROUP BY 1 ORDER BY 2 DESC LIMIT 2",
        "SELECT genre, SUM(pages - 300) AS over FROM books GROUP BY 1",
        "SELECT l.member_id, SUM(b.price) FROM books b JOIN loans l ON l.book_id = b.id GROUP BY 1",
    ],
)
def test_no_whole_is_given_of_such_sql(sa, sql):
    text = sa.run(sql).text
    assert "the highest" in text
    assert "in all" not in text


@pytest.mark.parametrize(
    ("sql", "text"),
    [
        ("SELECT COUNT(*) AS n FROM books WHERE genre = 'Fiction'", "Number of books, where genre is Fiction: 2."),
        ("SELECT SUM(pages) AS pages, MAX(price) AS dearest FROM books", "Pages: 1,075, dearest: 20."),
        ("SELECT 1 + 1", "2."),
        ("SELECT title, pages FROM books WHERE id = 1", "Salt Roads (pages 320)."),
        ("SELECT title FROM books WHERE pages > 900", "No rows match."),
        ("SELECT * FROM members", "5 members: Ana Ruiz, Ben Okafor, Ana Ruiz and 2 more."),
        ("SELECT DISTINCT genre FROM books ORDER BY 1", "3 genres: Fiction, History and Science Fiction."),
        ("SELECT fee FROM loans", "6 rows, with fee from 0 to 4."),
        # A book that was lent three times is not three books.
        (
            "SELECT b.title FROM books b JOIN loans l ON l.book_id = b.id ORDER BY l.id",
            "6 rows: Salt Roads, The Glass Orchard, The Glass Orchard and 3 more.",
        ),
        (
            "SELECT due_on, fee FROM loans WHERE member_id = 1",
            "3 rows: 2024-02-15 (fee 0), 2024-04-30 (fee 2.50) and 2025-06-10 (fee 1).",
        ),
        (
            "SELECT genre, COUNT(*) AS books FROM books GROUP BY 1",
            "Fiction has the most books: 2 of 4 in all, followed by History and Science Fiction (tied at 1).",
        ),
        ("SELECT title, COUNT(*) AS copies FROM books GROUP BY 1", "All 4 have the same copies: 1."),
        ("SELECT * FROM books ORDER BY pages LIMIT 1", "Small Hours has the fewest pages: 95 (price 8, copies 3)."),
        ("SELECT title, pages FROM books ORDER BY pages DESC LIMIT 1 OFFSET 1", "Salt Roads (pages 320)."),
        (
            "SELECT title, pages FROM books WHERE pages < (SELECT MAX(pages) FROM books) ORDER BY pages DESC LIMIT 1",
            "Of those that match, Salt Roads has the most pages: 320.",
        ),
        # As text, 9 sorts after 100.
        ("SELECT title, copies FROM books ORDER BY copies DESC LIMIT 1", "Salt Roads (copies 9)."),
        (
            "SELECT member_id, status, SUM(fee) AS paid FROM loans GROUP BY 1, 2",
            "Member id 3 · OPEN has the highest paid: 4 of 10.50 in all.",
        ),
        (
            "SELECT strftime('%Y', lent_at) AS year, SUM(SUM(fee)) OVER (ORDER BY strftime('%Y', lent_at)) AS income"
            " FROM loans GROUP BY 1",
            "Income ends at 10.50 (2025). 2025 may be incomplete.",
        ),
    ],
)
def test_free_sql(sa, sql, text):
    assert sa.run(sql).text == text


def test_a_cut_result_has_a_leader_only_if_it_was_sorted(library):
    with sqlagent.connect(library, max_rows=2) as capped:
        by_name = capped.run("SELECT genre, SUM(price) AS worth FROM books GROUP BY 1 ORDER BY 1")
        by_size = capped.run("SELECT genre, SUM(price) AS worth FROM books GROUP BY 1 ORDER BY 2")
    cut = "The result is cut at row 2; there are more."
    assert by_name.text == f"{cut} It begins with Fiction (worth 20.50) and History (worth 20)."
    assert by_size.text == f"Science Fiction has the lowest worth: 15, followed by History (20). {cut}"


@pytest.mark.parametrize(
    ("sql", "text"),
    [
        ("SELECT COUNT(*) FROM books", "结果为 4。"),
        ("SELECT title FROM books", "共 4 行：Salt Roads、The Glass Orchard、Orbit及另外 1 项。"),
        ('SELECT title, SUM(pages) AS "页数" FROM books GROUP BY 1', "Orbit的页数最高：450，总计 1,075。"),
    ],
)
def test_a_chinese_question_gets_a_chinese_sentence(library, sql, text):
    with ScriptedServer(sql) as server, sqlagent.connect(library, **server.settings) as assistant:
        assert assistant.ask("图书的情况怎么样？").text == text

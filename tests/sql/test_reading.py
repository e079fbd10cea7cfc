import pytest


@pytest.mark.parametrize(
    ("sql", "reading"),
    [
        ("SELECT name, age FROM members WHERE age < 18", "name and age of members, where age is under 18"),
        ("SELECT COUNT(id) FROM books WHERE genre NOT IN ('History')", "number of books, where genre is not History"),
        (
            "SELECT m.name, COUNT(*) AS n FROM members m JOIN loans l ON l.member_id = m.id "
            "GROUP BY m.id, m.name HAVING n > 1 ORDER BY n DESC LIMIT 2",
            "number of loans, by member name, where number of loans is over 1, top 2",
        ),
        ("SELECT title FROM books ORDER BY price LIMIT 1", "title of books, bottom 1 by price"),
        (
            "SELECT strftime('%Y-%m', lent_at), AVG(fee) FROM loans WHERE strftime('%Y', lent_at) = '2024' GROUP BY 1",
            "average fee, by month of lent at, for 2024 (lent at)",
        ),
        (
            "SELECT COUNT(*) FROM books WHERE (pages > 300 OR price <= 8) AND genre IS NOT NULL",
            "number of books, where pages is over 300 or price is at most 8, where genre is not missing",
        ),
        (
            "SELECT title FROM books WHERE id NOT IN (SELECT book_id FROM loans)",
            "title of books, where id is not among (book id of loans)",
        ),
        (
            "SELECT city FROM members EXCEPT SELECT city FROM branches",
            "city of members; except city of branches",
        ),
        (
            "SELECT title FROM books JOIN reviews ON reviews.book_id = books.id",
            "book title of books, joined with reviews",
        ),
        ("SELECT COUNT(*) FROM books WHERE title GLOB 'O*'", "number of books, where title GLOB 'O*'"),
    ],
)
def test_reading(sa, sql, reading):
    assert sa.run(sql).reading == reading

import pytest


@pytest.mark.parametrize(
    ("sql", "text"),
    [
        ("SELECT SUM(pages) * 1.5 AS total FROM books", "1,612.50."),
        ("SELECT title, pages FROM books WHERE id < 3", "Salt Roads (pages 320); The Glass Orchard (pages 210)."),
        ("SELECT due_on, fee FROM loans", "6 rows. The highest is 2025-03-01 (fee 4)."),
        ("SELECT due_on, fee FROM loans ORDER BY fee, id", "6 rows. The first is 2024-02-15 (fee 0)."),
        ("SELECT title FROM books WHERE pages > 900", "No rows match."),
    ],
)
def test_the_answer_in_words(sa, sql, text):
    assert sa.run(sql).text == text

import pytest


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE books SET price = 0",
        "/* SELECT */ DELETE FROM loans",
        "WITH x AS (SELECT 1) DELETE FROM loans",
        "WITH x AS (DELETE FROM loans RETURNING id) SELECT * FROM x",
        "SELECT * INTO copy FROM books",
        "SELECT 1; SELECT 2",
        "PRAGMA query_only = 0",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'copy.db'",
        "REINDEX",
        "SELECT load_extension('x')",
        "SELECT 'open",
        "-- nothing",
        "SELECT " + "(" * 3000 + "1" + ")" * 3000,
    ],
    ids=lambda sql: sql[:40],
)
def test_refused(sa, library, tmp_path, sql):
    before = library.read_bytes()
    assert sa.run(sql).status == "refused"
    assert library.read_bytes() == before
    assert list(tmp_path.iterdir()) == [library]


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT 'drop; table :x ? %s' AS \"delete\"; -- done", [("drop; table :x ? %s",)]),
        ('SELECT COUNT(*) FROM members WHERE city = "Bergen"', [(2,)]),
        ("SELECT B.TITLE AS t FROM main.Books b WHERE t LIKE 'O%' ORDER BY t", [("Orbit",)]),
        ("SELECT MAX(rowid) FROM books", [(4,)]),
        ("SELECT id FROM books JOIN reviews USING (id) WHERE stars = 5", [(1,)]),
        ("WITH RECURSIVE n AS (SELECT 1 AS i UNION SELECT i + 1 FROM n WHERE i < 3) SELECT MAX(i) FROM n", [(3,)]),
        ("SELECT t.pages FROM (SELECT * FROM books) t WHERE t.id = 4", [(95,)]),
        ("SELECT id AS k FROM books UNION SELECT id FROM loans ORDER BY k DESC LIMIT 1", [(6,)]),
        ("SELECT (SELECT COUNT(*) FROM loans WHERE book_id = b.id) FROM books b WHERE id = 2", [(3,)]),
        ("SELECT SUM(value) FROM json_each('[1, 2]')", [(3,)]),
        ("SELECT COUNT(*) FROM pragma_table_info('reviews')", [(3,)]),
        ("SELECT COUNT(*) FROM sqlite_master WHERE type = 'table'", [(5,)]),
        ("SELECT COUNT(stars) FROM (books JOIN reviews ON reviews.book_id = books.id)", [(3,)]),
    ],
)
def test_allowed_and_run_as_written(sa, sql, rows):
    answer = sa.run(sql)
    assert (answer.status, answer.sql, answer.rows) == ("answered", sql, rows)


@pytest.mark.parametrize(
    ("sql", "code"),
    [
        ("SELECT * FROM volumes", "unknown_table"),
        ("SELECT colour FROM books", "unknown_column"),
        ('SELECT "colour" FROM books', "unknown_column"),
        ("SELECT id FROM books WHERE \"colour\" = 'red'", "unknown_column"),
        ("SELECT m.title FROM members m, books", "unknown_column"),
        ("SELECT pages FROM (SELECT id FROM books)", "unknown_column"),
        ("SELECT id FROM books JOIN loans ON book_id = books.id", "ambiguous_column"),
    ],
)
def test_a_name_that_does_not_resolve_fails(sa, sql, code):
    answer = sa.run(sql)
    assert (answer.status, [finding.code for finding in answer.findings]) == ("failed", [code])

import pytest

import sqlagent


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ("members WHERE sponsor_id = NULL", 2),
        ("members WHERE id NOT IN (SELECT sponsor_id FROM members)", 3),
        ("loans WHERE lent_at BETWEEN '2024-04-01' AND '2024-06-30'", 1),
        ("loans WHERE strftime('%Y', lent_at) = 2024", 3),
        ("loans WHERE lent_at >= '2025'", 3),
        ("loans WHERE scanned_at >= '2025-01-01'", 3),
        ("loans WHERE strftime('%Y', scanned_at) = '2025'", 3),
        ("books WHERE copies > 10", 2),
        ("books WHERE pages / id > 23.5", 4),
        ("(SELECT COUNT(*) FROM members m JOIN loans l ON l.member_id = m.id GROUP BY m.name)", 4),
        ("members WHERE city = 'Lyon'", 2),
        ("members WHERE city <> 'lyon'", 3),
        ("members WHERE city IN ('sao paulo', 'Bergen')", 3),
        ("loans WHERE status = 'cancelled'", 1),
        ("books WHERE title = 'History'", 1),
    ],
)
def test_mended(sa, rows, count):
    answer = sa.fix(f"SELECT COUNT(*) FROM {rows}", use_model=False)
    assert answer.rows == [(count,)]
    assert {finding.code for finding in answer.findings} == {"repaired"}


@pytest.mark.parametrize(
    "rows",
    [
        "books WHERE genre = 'Fiction'",
        "books WHERE genre = 'Science'",
        "members WHERE card = 'LIB-1047'",
        "members WHERE city = 'Bergan'",
        "members WHERE age > 90",
    ],
)
def test_left_alone(sa, rows):
    sql = f"SELECT COUNT(*) FROM {rows}"
    assert sa.fix(sql, use_model=False).sql == sql


@pytest.mark.parametrize(
    "condition",
    [
        "seen_at >= strftime('%s', '2025-01-01')",
        "seen_at >= 1735689600",
        "seen_at >= date('2025-01-01')",
        "date(seen_at, 'unixepoch') = '2025-02-01'",
    ],
)
def test_milliseconds_are_not_seconds(make_db, condition):
    path = make_db("CREATE TABLE visits (seen_at INT); INSERT INTO visits VALUES (1705312800000), (1738411200000);")
    with sqlagent.connect(path) as sa:
        assert sa.fix(f"SELECT COUNT(*) FROM visits WHERE {condition}", use_model=False).rows == [(1,)]

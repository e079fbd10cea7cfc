"""What a typed query says beside its rows."""

import pytest

import sqlagent

INVOICES = """
CREATE TABLE invoices (id INTEGER PRIMARY KEY, status TEXT, town TEXT, net_amount REAL);
INSERT INTO invoices VALUES (1, 'paid', 'Oslo', 10.5), (2, 'void', 'Oslo', 20), (3, 'paid', NULL, 40);
"""


def notes(answer):
    return " ".join(finding.message for finding in answer.findings)


@pytest.mark.parametrize(
    ("parts", "is_said"),
    [
        ({}, True),
        ({"where": ["invoices.town = 'Oslo'"]}, True),
        ({"where": ["invoices.status = 'paid'"]}, False),
        ({"by": ["invoices.status"]}, False),
        ({"metrics": ["part({total net amount}, invoices.status = 'paid')"]}, False),
    ],
)
def test_all_statuses_is_said_unless_the_query_chooses_among_them(make_db, parts, is_said):
    with sqlagent.connect(make_db(INVOICES)) as sa:
        said = notes(sa.query(**{"metrics": ["total net amount"]} | parts))
    assert "It is taken as the sum of net amount in invoices" in said
    assert ("all statuses" in said) == is_said


@pytest.mark.parametrize("where", ["invoices.town <> 'Oslo'", "invoices.town = 'Olso'", "invoices.net_amount > 99"])
def test_a_finding_names_a_column_in_words(make_db, where):
    with sqlagent.connect(make_db(INVOICES)) as sa:
        said = notes(sa.query(["COUNT(invoices.*)"], where=[where]))
    assert "” of invoices" in said
    assert "invoices.town" not in said and "invoices.net_amount" not in said


@pytest.mark.parametrize(
    ("days", "period", "incomplete"),
    [
        (["07-01", "08-01", "09-01"], None, []),
        (["07-25", "08-25", "09-25"], None, []),
        (["07-01", "08-01", "09-01"], ["2025-07-15", "2025-09-30"], []),
        (["07-01", "08-01", "08-14", "09-01"], None, ["Sep 2025"]),
        (["07-20", "08-14", "09-09"], ["2025-07-15", "2025-09-30"], ["Jul 2025", "Sep 2025"]),
    ],
)
def test_a_month_is_whole_where_rows_stand_for_months(make_db, days, period, incomplete):
    rows = ", ".join(f"('2025-{day}', {place + 1})" for place, day in enumerate(days))
    script = f"CREATE TABLE budgets (booked_on DATE, amount INTEGER); INSERT INTO budgets VALUES {rows};"
    with sqlagent.connect(make_db(script)) as sa:
        answer = sa.query(["SUM(budgets.amount)"], by=["month"], period=period)
        by_year = sa.query(["SUM(budgets.amount)"], by=["year"])
    doubted = [each.split(" may ")[0] for each in answer.text.split(". ") if "incomplete" in each]
    assert doubted == incomplete
    assert ("may be incomplete" in notes(answer)) == bool(incomplete)
    assert "2025 may be incomplete" in notes(by_year)

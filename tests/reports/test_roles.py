"""A card has a home branch, and its loans may be from the other one."""

import pytest

import sqlagent

LIBRARY = """
CREATE TABLE branches (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE cards (id INTEGER PRIMARY KEY, home_branch_id INT REFERENCES branches, opened DATE, closed DATE, dues INT);
CREATE TABLE fines (id INTEGER PRIMARY KEY, card_id INT REFERENCES cards, paid DATE, amount INT);
CREATE TABLE loans (id INTEGER PRIMARY KEY, card_id INT REFERENCES cards, branch_id INT REFERENCES branches, lent DATE);
INSERT INTO branches VALUES (1, 'Quay'), (2, 'Moor');
INSERT INTO cards VALUES (1, 1, '2025-02-01', NULL, 30), (2, 2, '2025-02-01', NULL, 10),
    (3, 1, '2025-02-02', '2025-03-31', 60), (4, 2, '2025-02-02', NULL, 10);
INSERT INTO fines VALUES (1, 1, '2025-02-01', 30), (2, 2, '2025-02-28', 2), (3, 1, '2025-03-01', 10),
    (4, 2, '2025-03-31', 6);
INSERT INTO loans VALUES (1, 1, 2, '2025-02-01'), (2, 1, 2, '2025-02-09'), (3, 1, 2, '2025-02-12'),
    (4, 2, 1, '2025-02-28'), (5, 1, 2, '2025-03-01'), (6, 2, 2, '2025-03-09'), (7, 2, 1, '2025-03-12'),
    (8, 2, 2, '2025-03-31');
"""
TERMS = """
version: 2
metrics:
  - {name: fined, table: fines, sql: SUM(fines.amount), time: fines.paid}
  - {name: lending, table: loans, sql: COUNT(*), time: loans.lent}
  - {name: dues held, table: cards, sql: SUM(cards.dues), time: [cards.opened, cards.closed]}
  - {name: fine per loan, formula: "{fined} / {lending}"}
  - {name: dues per loan, formula: "{dues held} / {lending}"}
"""


@pytest.mark.parametrize(
    ("figure", "quay", "moor"), [("fine per loan", (10, 10), (2, 2)), ("dues per loan", (30, 30), (20, 20 / 3))]
)
def test_a_breakdown_named_after_a_key_follows_it_for_every_part(make_db, server, tmp_path, figure, quay, moor):
    terms = tmp_path / "library.yaml"
    terms.write_text(TERMS)
    with sqlagent.connect(make_db(LIBRARY), knowledge=terms, **server.settings) as sa:
        written = sa.report(f"Why did {figure} fall in March 2025?")
    [section] = [each for each in written.sections if each.heading == "Change by home branch"]
    rows = {row[0]: row[1:5] for row in section.rows}
    assert rows == {"Quay": pytest.approx((*quay, 0.75, 0.25)), "Moor": pytest.approx((*moor, 0.25, 0.75))}
    assert "“Quay”, averaging" in written.text and "from 75.0% to 25.0% of lending" in written.text
    assert "loans.branch_id" not in written.text

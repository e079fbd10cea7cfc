"""A question's periods must be in the embedded model's SQL, and what only looks like one need not."""

import pytest
from scripted import Drafts

from sqlagent.assistant import assemble

PRESS = """
CREATE TABLE prints (id INTEGER PRIMARY KEY, editor TEXT, pages INTEGER, printed_on DATE);
INSERT INTO prints VALUES
    (1, 'Jan', 100, '2024-03-10'), (2, 'Jan', 2500, '2024-12-31'), (3, 'Mar', 300, '2025-01-01'),
    (4, 'Jan', 400, '2025-03-01'), (5, 'Ode', 2001, '2025-03-31'), (6, 'Ode', 600, '2025-06-30'),
    (7, 'Ode', 700, '2025-07-01');
"""
COUNT = "SELECT COUNT(*) FROM prints"


def ask(database, question, reply):
    with assemble(database, None, Drafts(reply), effort="fast") as sa:
        return sa.ask(question)


def between(first, last):
    return f"printed_on BETWEEN '{first}' AND '{last}'"


@pytest.mark.parametrize(
    ("words", "condition", "count"),
    [
        ("in H1 2025", between("2025-01-01", "2025-06-30"), 4),
        ("in 2025-H2", between("2025-07-01", "2025-12-31"), 1),
        ("in Mar 2025", between("2025-03-01", "2025-03-31"), 2),
        ("in 2025 Q1", between("2025-01-01", "2025-03-31"), 3),
        ("in 2025-06", between("2025-06-01", "2025-06-30"), 1),
        ("from Dec 2024 to Mar 2025", between("2024-12-01", "2025-03-31"), 4),
        ("after H1 2025", "printed_on > '2025-06-30'", 1),
    ],
)
def test_a_period_is_used_or_the_answer_is_doubted(make_db, words, condition, count):
    database, question = make_db(PRESS), f"How many prints were there {words}?"
    answer, without = ask(database, question, f"{COUNT} WHERE {condition}"), ask(database, question, COUNT)
    assert (answer.rows, answer.findings) == ([(count,)], [])
    assert without.rows == [(count,)] or "unused" in [each.code for each in without.findings]


@pytest.mark.parametrize(
    ("question", "condition", "count"),
    [
        ("How many prints have over 2000 pages?", "pages > 2000", 2),
        ("How many prints have the editor Jan?", "editor = 'Jan'", 3),
        ("How many prints have the editor Mar?", "editor = 'Mar'", 1),
    ],
)
def test_a_number_or_a_name_is_no_period(make_db, question, condition, count):
    answer = ask(make_db(PRESS), question, f"{COUNT} WHERE {condition}")
    assert (answer.rows, answer.findings) == ([(count,)], [])


def test_a_change_between_halves_is_not_one_between_years(make_db):
    question = "How did the number of prints change from H1 2024 to H1 2025?"
    answer = ask(make_db(PRESS), question, "SELECT growth(COUNT(*), '2024-H1', '2025-H1') FROM prints")
    assert answer.rows[0][:2] == (1, 4)


@pytest.mark.parametrize("label", ["H1 2025", "Mar 2025", "2025-Q1"])
def test_a_period_that_is_stored_as_a_label_is_still_a_value(make_db, label):
    plans = f"""
    CREATE TABLE plans (id INTEGER PRIMARY KEY, term TEXT, filed_on DATE);
    INSERT INTO plans VALUES (1, '{label}', '2024-11-01'), (2, '{label}', '2024-11-02'), (3, 'later', '2025-03-01');
    """
    reply = f"SELECT COUNT(*) FROM plans WHERE term = '{label}'"
    answer = ask(make_db(plans), f"How many plans are for the term {label}?", reply)
    assert answer.rows == [(2,)]


def test_a_column_of_months_still_holds_the_month(make_db):
    plans = """
    CREATE TABLE plans (id INTEGER PRIMARY KEY, month TEXT, year INTEGER);
    INSERT INTO plans VALUES (1, 'Jan', 2025), (2, 'Feb', 2025), (3, 'Jan', 2024), (4, 'Feb', 2024);
    """
    database, question = make_db(plans), "How many plans are there in Jan 2025?"
    right = ask(database, question, "SELECT COUNT(*) FROM plans WHERE month = 'Jan' AND year = 2025")
    wrong = ask(database, question, "SELECT COUNT(*) FROM plans WHERE year = 2025")
    assert (right.rows, right.findings) == ([(1,)], [])
    assert wrong.rows == [(1,)] or "“Jan 2025”" in wrong.findings[0].message

"""A reply in SQL, as the embedded model is taught to write it, gives the right rows."""

from collections import Counter
from pathlib import Path

import pytest
import yaml
from scripted import Drafts

from sqlagent.assistant import assemble

CASES = [
    (case["question"], case["reply"], [tuple(row) for row in case["rows"]])
    for case in yaml.safe_load((Path(__file__).parent / "sql_replies.yaml").read_text("utf-8"))
]
QUESTIONS = [case[0] for case in CASES]


@pytest.mark.parametrize(("question", "reply", "rows"), CASES, ids=QUESTIONS)
def test_a_reply_gives_its_rows(library, question, reply, rows):
    answer = assemble(library, None, Drafts(reply), effort="fast").ask(question)
    assert Counter(answer.rows) == Counter(rows), answer.sql


def test_a_metric_is_computed_as_defined():
    shop = assemble(None, None, Drafts("SELECT revenue FROM orders"))
    answer = shop.ask("What is the total revenue?")
    assert answer.columns == ["revenue"]
    assert answer.rows == shop.run("SELECT SUM(total_cents) / 100.0 FROM orders WHERE status <> 9").rows


def test_a_query_that_code_cannot_mend_is_shown_to_the_model_with_its_fault(library):
    model, broken = (
        Drafts("SELECT COUNT(*) FROM books WHERE pages > 200"),
        "SELECT COUNT(*) FROM books WHERE thickness > 200",
    )
    answer = assemble(library, None, model).fix(broken, question="How many books have over 200 pages?")
    assert (answer.rows, answer.findings[-1].code) == ([(3,)], "rewritten")
    asked, shown, fault = (message["content"] for message in model.requests[0].messages[-3:])
    assert (asked, shown) == ("How many books have over 200 pages?", broken)
    assert "There is no column thickness" in fault


@pytest.mark.parametrize(
    ("question", "reply", "rows"),
    [
        ("How many loads weigh over 2 tonnes?", "SELECT COUNT(*) FROM loads WHERE weight_kg > 2", [(1,)]),
        ("How many loads came in each year?", "SELECT year(came_on), COUNT(*) FROM loads GROUP BY 1", [("2024", 2)]),
        ("How many loads came in under 5 days?", "SELECT COUNT(*) FROM loads WHERE came_on - sent_on < 5 days", [(1,)]),
        ("有哪些仓库？", "SELECT DISTINCT仓库 FROM loads WHERE weight_kg > 2000", [("北",)]),
        (
            "What do 北区 and 南区 weigh?",
            "SELECT SUM(weight_kg) FROM loads WHERE 仓库 = '北' AND 仓库 = '南'",
            [(3400,)],
        ),
    ],
)
def test_a_small_models_slip_is_read_as_it_was_meant(make_db, question, reply, rows):
    path = make_db(
        "CREATE TABLE loads (id INTEGER PRIMARY KEY, sent_on DATE, came_on DATE, weight_kg INTEGER, 仓库 TEXT);"
        "INSERT INTO loads VALUES (1, '2024-01-01', '2024-01-03', 2500, '北'),"
        "(2, '2024-02-01', '2024-02-20', 900, '南'), (3, '2024-03-01', NULL, 50, '西')"
    )
    assert assemble(path, None, Drafts(reply), effort="fast").ask(question).rows == rows


@pytest.mark.parametrize(
    ("question", "reply", "rows"),
    [
        (
            "How many pilots come from each town?",
            "SELECT staff.town, COUNT(*) FROM pilots JOIN staff GROUP BY 1",
            [("Cork", 1)],
        ),
        (
            "What share of the trips that reach each town are late?",
            "SELECT ports.town, share(COUNT(*), late = 1) FROM trips JOIN ports WHERE trips.b = ports.id GROUP BY 1",
            [("Cork", 50)],
        ),
    ],
)
def test_what_a_reply_says_of_its_joins_is_kept(make_db, question, reply, rows):
    path = make_db(
        "CREATE TABLE staff (id INTEGER PRIMARY KEY, town TEXT);"
        "CREATE TABLE pilots (staff_id INTEGER PRIMARY KEY REFERENCES staff, hours INTEGER);"
        "CREATE TABLE ports (id INTEGER PRIMARY KEY, town TEXT);"
        "CREATE TABLE trips (id INTEGER PRIMARY KEY, a INT REFERENCES ports, b INT REFERENCES ports, late INT);"
        "INSERT INTO staff VALUES (1, 'Cork'), (2, 'Cork'), (3, 'Oban'); INSERT INTO pilots VALUES (1, 90);"
        "INSERT INTO ports VALUES (1, 'Oban'), (2, 'Cork'); INSERT INTO trips VALUES (1, 1, 2, 0), (2, 1, 2, 1)"
    )
    assert assemble(path, None, Drafts(reply), effort="fast").ask(question).rows == rows


@pytest.mark.parametrize(
    ("question", "test", "passes"),
    [
        ("How many passes were there on 30 June 2024?", "started_on <= '2024-06-30' AND ended_on IS NULL", 2),
        ("How many passes from before July 2024 still run?", "started_on < '2024-07-01' AND ended_on IS NULL", 1),
        ("new passes in 2024", "started_on >= '2024-01-01'", 2),
        ("new passes since 2024", "started_on >= '2024-01-01'", 3),
        ("How many passes go on?", "ended_on = NULL", 2),
    ],
)
def test_a_period_is_taken_on_the_side_that_was_said(make_db, question, test, passes):
    path = make_db(
        "CREATE TABLE passes (id INTEGER PRIMARY KEY, started_on DATE, ended_on DATE);"
        "INSERT INTO passes VALUES (1, '2023-01-05', '2023-09-01'), (2, '2024-02-01', '2025-03-01'),"
        "(3, '2024-03-01', NULL), (4, '2025-01-10', NULL)"
    )
    model = Drafts(f"SELECT COUNT(*) FROM passes WHERE {test}")
    assert assemble(path, None, model, effort="fast").ask(question).rows == [(passes,)]


def test_the_model_is_told_which_of_a_sheets_amounts_is_the_largest(make_db):
    rows = ", ".join(f"({number + 0.5}, {number * 7 + 0.25}, {number % 3 + 1})" for number in range(20))
    path = make_db(f"CREATE TABLE till (kept REAL, rung_up REAL, qty INTEGER); INSERT INTO till VALUES {rows}")
    model = Drafts("SELECT SUM(rung_up) FROM till")
    assemble(path, None, model, effort="fast").ask("What is our turnover?")
    assert any("The largest amount is rung_up." in each["content"] for each in model.requests[0].messages)

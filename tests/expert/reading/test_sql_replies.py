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

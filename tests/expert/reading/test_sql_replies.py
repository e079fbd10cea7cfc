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

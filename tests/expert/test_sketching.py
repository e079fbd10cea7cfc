"""The embedded model's path: code finishes a scripted draft, and real models write under the grammar."""

from collections import Counter
from pathlib import Path

import pytest
import yaml
from scripted import Drafts

import sqlagent
from sqlagent.assistant import assemble

CASES = [
    (case["question"], case["draft"], [tuple(row) for row in case["rows"]])
    for case in yaml.safe_load((Path(__file__).parent / "drafts.yaml").read_text("utf-8"))
]
QUESTIONS = [case[0] for case in CASES]


@pytest.mark.parametrize(("question", "draft", "rows"), CASES, ids=QUESTIONS)
def test_code_finishes_a_draft(library, question, draft, rows):
    answer = assemble(library, None, Drafts(draft), effort="fast").ask(question)
    assert Counter(answer.rows) == Counter(rows), answer.sql


def test_a_metric_is_computed_as_defined():
    shop = assemble(None, None, Drafts("SELECT SUM(revenue) FROM orders"))
    answer = shop.ask("What is the total revenue?")
    assert answer.columns == ["revenue"]
    assert answer.rows == shop.run("SELECT SUM(total_cents) / 100.0 FROM orders WHERE status <> 9").rows


@pytest.mark.parametrize(
    ("question", "offered"),
    [
        ("How many orders are over $500?", ["total_cents > 50000"]),
        ("How many orders used a coupon?", ["coupon IS NOT NULL"]),
        ("How many orders without a coupon were placed in 2025?", ["coupon IS NULL", "ordered_at = '2025'"]),
        ("How many reviews have 4 or 5 stars?", ["rating = 4", "or rating = 5"]),
        ("How many orders were pending or shipped?", ["status = 1", "or status = 2"]),
        ("How many customers with no orders are in France?", ["country = 'France'"]),
        ("How many customers are not in France or Spain?", ["country != 'France'", "country != 'Spain'"]),
        ("How many orders were placed after March 2024?", ["ordered_at > '2024-03-31'"]),
    ],
)
def test_the_sketch_holds_each_condition(monkeypatch, question, offered):
    sketches = []
    monkeypatch.setattr("sqlagent.expert.attempts.grammar", lambda sketch, _: sketches.append(sketch) or "")
    assemble(None, None, Drafts("SELECT COUNT(*) FROM orders"), effort="fast").ask(question)
    slots = [slot for slot in sketches[0].where if slot.required]
    assert [f"{'or ' * s.alternative}{test.place[1]}{test.rest}" for s in slots for test in s.tests] == offered


def test_a_word_that_nothing_accounts_for_is_named(library):
    answer = assemble(library, None, Drafts("SELECT SUM(fee) FROM loans")).ask("What is the total windfall of loans?")
    assert answer.confidence == "low"
    assert "windfall" in answer.findings[0].message


@pytest.mark.parametrize(
    "question", ["What is the median price of books?", "How many loans were in March?", "有多少本书？"]
)
def test_what_no_sketch_can_hold_is_written_freely(library, question):
    model = Drafts("SELECT COUNT(*) FROM books")
    assemble(library, None, model, effort="fast").ask(question)
    assert model.requests[0].grammar == ""


@pytest.mark.real_model
def test_under_the_grammar_even_a_tiny_model_names_only_what_exists(library):
    sa = sqlagent.connect(library, model="HuggingFaceTB/SmolLM2-135M-Instruct", effort="fast")
    answers = [sa.ask(question) for question in QUESTIONS]
    assert [(answer.sql, answer.usage.calls) for answer in answers if answer.usage.calls > 1] == []


@pytest.mark.real_model
def test_the_embedded_model_gets_most_of_them_right(library):
    sa = sqlagent.connect(library)
    answers = [(sa.ask(question), rows) for question, _, rows in CASES]
    wrong = [
        a.sql for a, rows in answers if len(a.rows) != len(rows) or not set(rows[0]) <= {v for r in a.rows for v in r}
    ]
    assert len(wrong) <= 3, wrong


@pytest.mark.parametrize("question", ["Total pages by genre", "pages per genre", "Show the total pages for each genre"])
def test_a_column_that_is_broken_down_can_only_be_summed(monkeypatch, library, question):
    sketches = []
    monkeypatch.setattr("sqlagent.expert.attempts.grammar", lambda sketch, _: sketches.append(sketch) or "")
    assemble(library, None, Drafts("SELECT genre, SUM(pages) FROM books GROUP BY genre"), effort="fast").ask(question)
    assert ("books", "pages") not in sketches[0].outputs
    assert {"sum", "count", "rows"} & set(sketches[0].may) == {"sum"}

"""An answer says "Used" of a definition only when its query computes it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml
from scripted import Drafts, ScriptedServer, for_the_model

import sqlagent
from sqlagent.assistant import assemble

HERE = Path(__file__).parent
TERMS = HERE / "stall.yaml"
SPELLINGS = yaml.safe_load((HERE / "spellings.yaml").read_text("utf-8"))
CASES = [(question, kind, sql) for question, kinds in SPELLINGS.items() for kind in kinds for sql in kinds[kind]]
TAKINGS = "SELECT SUM(cents) / 100.0 FROM tickets"


@pytest.fixture(scope="module")
def stall(tmp_path_factory):
    path = tmp_path_factory.mktemp("stall") / "stall.db"
    with closing(sqlite3.connect(path)) as db:
        db.executescript((HERE / "stall.sql").read_text("utf-8"))
    return path


@pytest.fixture(scope="module")
def ask(stall):
    with ScriptedServer() as server, sqlagent.connect(stall, TERMS, effort="fast", **server.settings) as sa:

        def asked(question, sql):
            server.replies[:] = [sql]
            return sa.ask(for_the_model(question))

        yield asked


def verdict(answer):
    codes = {finding.code for finding in answer.findings}
    names = {"ignored_definition": "ignored", "unconfirmed_definition": "unsure", "definition": "computed"}
    return next((name for code, name in names.items() if code in codes), None)


def rows(path, sql):
    with closing(sqlite3.connect(path)) as db:
        found = db.execute(sql).fetchall()
    return {tuple(round(cell, 4) if isinstance(cell, float) else cell for cell in row) for row in found}


@pytest.mark.parametrize(("question", "kind", "sql"), CASES)
def test_a_spelling_gets_its_verdict(stall, ask, question, kind, sql):
    is_right = rows(stall, sql) == rows(stall, SPELLINGS[question]["computed"][0])
    assert is_right == (kind in ("computed", "unsure"))
    assert verdict(ask(question, sql)) == kind.replace("missed", "unsure")


def test_a_sum_that_a_join_repeats_is_not_the_metric(ask):
    answer = ask("What are our takings?", f"{TAKINGS} JOIN items ON tickets.id = ticket_id WHERE state <> 7")
    assert (verdict(answer), answer.confidence) == ("unsure", "low")


def test_a_wrong_formula_is_tried_again_with_the_definition(stall, server):
    server.replies[:] = ["SELECT AVG(kilos) FROM items", SPELLINGS["What is the bag weight?"]["computed"][0]]
    answer = sqlagent.connect(stall, TERMS, **server.settings).ask(for_the_model("What is the bag weight?"))
    assert (answer.rows, verdict(answer)) == ([(pytest.approx(59 / 6),)], "computed")
    assert "ignores a definition: bag weight means" in json.dumps(server.requests[1])


@pytest.mark.parametrize(("test", "confidence"), [("tip > 0", "high"), ("ABS(tip) > 0", "medium")])
def test_an_unconfirmed_definition_is_not_high(stall, server, tmp_path, test, confidence):
    (tmp_path / "terms.yaml").write_text("filters: [{name: tip ticket, table: tickets, sql: tip > 0}]")
    server.replies[:] = [f"SELECT COUNT(*) FROM tickets WHERE {test}"]
    sa = sqlagent.connect(stall, tmp_path / "terms.yaml", effort="thorough", **server.settings)
    assert sa.ask("How many tip tickets are there?").confidence == confidence


def test_a_condition_that_the_question_lifts_is_not_claimed(ask):
    answer = ask("What are the takings including void tickets?", TAKINGS)
    assert [each.message for each in answer.findings] == ["Used “takings” without its condition, as the question asks."]


@pytest.mark.parametrize(
    ("question", "reply", "terms"),
    [
        *((f"What is the {name}?", f"SELECT {name} FROM tickets", 1) for name in ("spoilage", "lag", "gross")),
        ("What is the takings and the generosity?", "SELECT takings, generosity FROM tickets", 2),
        ("What is the reach and the spoilage?", "SELECT reach, spoilage FROM tickets", 2),
        ("What are the takings by fruit?", "SELECT fruit, takings FROM items GROUP BY fruit", 1),
        ("What is the footfall of regulars?", "SELECT footfall FROM tickets WHERE regular", 2),
        ("What share of takings is from southerners?", "SELECT share(takings, southerner) FROM tickets", 2),
        (
            "Compare the footfall of hefty tickets and live tickets",
            "SELECT SUM(CASE WHEN hefty_ticket THEN footfall END), "
            "SUM(CASE WHEN live_ticket THEN footfall END) FROM tickets",
            3,
        ),
        (
            "How many tickets are hefty or live tickets?",
            "SELECT COUNT(*) FROM tickets WHERE hefty_ticket OR live_ticket",
            2,
        ),
        (
            "How many buyers have no hefty tickets?",
            "SELECT COUNT(*) FROM buyers WHERE id NOT IN (SELECT buyer_id FROM tickets WHERE hefty_ticket)",
            1,
        ),
        ("How many buyers are not regulars?", "SELECT COUNT(*) FROM buyers WHERE NOT regular", 1),
    ],
)
def test_what_code_writes_is_used(stall, question, reply, terms):
    answer = assemble(stall, TERMS, Drafts(reply), effort="fast").ask(for_the_model(question))
    said = [each.code for each in answer.findings if "definition" in each.code]
    assert said == ["definition"] * terms, answer.sql


@pytest.mark.parametrize(("sql", "confidence"), [(f"{TAKINGS} WHERE state <> 7", "verified"), (TAKINGS, "low")])
def test_a_confirmed_query_that_contradicts_a_metric_is_doubted(stall, sql, confidence):
    with assemble(stall, TERMS, Drafts("")) as sa:
        kept = sa.remember("What did we have in takings?", sql)
        answer = sa.ask("What did we have in takings?")
        sa.forget(kept.id)
    assert (answer.sql, answer.confidence) == (sql, confidence)
    assert (verdict(answer) == "ignored") == (confidence == "low")

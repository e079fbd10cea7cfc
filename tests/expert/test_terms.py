"""A team's terms are applied by code, whether they are given as SQL or in prose."""

import json
from collections import Counter
from pathlib import Path

import pytest
import yaml
from scripted import Drafts, for_the_model

import sqlagent
from sqlagent.assistant import assemble

WORDS = Path(__file__).parent / "library_words.md"
CASES = yaml.safe_load((Path(__file__).parent / "terms.yaml").read_text("utf-8"))


def codes(answer):
    return [finding.code for finding in answer.findings]


@pytest.mark.parametrize(("question", "reply", "rows"), CASES, ids=[case[0] for case in CASES])
def test_a_term_is_applied_as_defined(library, question, reply, rows):
    answer = assemble(library, WORDS, Drafts(reply), effort="fast").ask(for_the_model(question))
    assert Counter(answer.rows) == Counter(map(tuple, rows)), answer.sql
    assert {code for code in codes(answer) if "definition" in code} == {"definition"}, answer.sql
    assert answer.confidence != "low", answer.findings


@pytest.mark.parametrize(
    ("again", "confidence", "finding"),
    [
        ("sponsor_id is null", "medium", "unconfirmed_definition"),
        ("age > 30", "low", "unchecked_definition"),
        ("age > 30 as old", "low", "unchecked_definition"),
    ],
)
def test_prose_that_code_cannot_place_is_read_by_the_model_once(library, again, confidence, finding):
    asked = "SELECT COUNT(*) FROM members WHERE champion"
    model = Drafts("SELECT * FROM members WHERE sponsor_id IS NULL", f"who recommends us => where {again}", asked)
    for calls in (4, 2):
        answer = assemble(library, WORDS, model).ask("How many champions are there?")
        assert (answer.rows, answer.confidence, answer.usage.calls) == ([(2,)], confidence, calls)
        assert any(each.code == finding and "sponsor_id IS NULL" in each.message for each in answer.findings)


def test_prose_that_the_model_cannot_read_either_is_not_passed_over(library):
    model = Drafts("SELECT nonsense(", "SELECT COUNT(*) FROM members")
    answer = assemble(library, WORDS, model).ask("How many champions are there?")
    assert (answer.confidence, "unchecked_definition" in codes(answer)) == ("low", True)
    assert "who recommends us" in model.requests[1].messages[-1]["content"]


def test_a_metric_is_taken_from_the_lines_where_a_join_would_repeat_its_rows():
    shop = assemble(None, None, Drafts("SELECT categories.name, revenue FROM categories GROUP BY categories.name"))
    answer = shop.ask("What is the revenue by category?")
    whole = shop.run("SELECT SUM(total_cents) / 100.0 FROM orders WHERE status <> 9").rows[0][0]
    assert sum(amount for _, amount in answer.rows) == pytest.approx(whole)
    assert "fanout" not in codes(answer)


def test_a_metrics_name_sets_no_condition(tmp_path, make_db):
    path = make_db(
        "CREATE TABLE parcels (id INTEGER PRIMARY KEY, state INT); INSERT INTO parcels VALUES (1, 0), (2, 4)"
    )
    (tmp_path / "words.yaml").write_text("""
        tables: {parcels: {columns: {state: {codes: {0: delivered, 4: returned}}}}}
        metrics: [{name: return rate, table: parcels, sql: AVG(parcels.state = 4)}]
    """)
    model = Drafts("SELECT return_rate FROM parcels")
    answer = assemble(path, tmp_path / "words.yaml", model).ask(for_the_model("What is the return rate?"))
    assert (answer.rows, "unused" in codes(answer)) == ([(0.5,)], False)
    assert "= 4" not in model.requests[0].messages[-1]["content"]


def test_a_standing_instruction_holds_until_the_question_speaks_of_it(library):
    sa = assemble(library, None, Drafts("SELECT COUNT(*) FROM loans"), effort="fast")
    sa.remember("Always leave out loans with status 'OPEN'")
    assert sa.ask("How many loans are there?").rows == [(4,)]
    assert sa.ask("How many loans are there, open ones too?").rows == [(6,)]


def test_a_server_reads_the_prose_and_what_it_builds_on(library, server):
    server.replies[:] = ["SELECT SUM(fee) / COUNT(DISTINCT member_id) FROM loans"]
    answer = sqlagent.connect(library, WORDS, **server.settings).ask(for_the_model("What is the yield?"))
    sent = json.dumps(server.requests)
    assert ("revenue per member" in sent, "sum of loan fees" in sent, "three or more" in sent) == (True, True, False)
    assert codes(answer) == ["definition"]


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("How many doorstops are there?", "SELECT COUNT(*) FROM books"),
        ("How many loans were made in fiscal year 2025?", "SELECT COUNT(*) FROM loans WHERE lent_at LIKE '2025%'"),
    ],
)
def test_a_servers_query_that_ignores_a_term_is_doubted(library, server, tmp_path, question, sql):
    (tmp_path / "words.yaml").write_text(
        "fiscal_year: {starts: 4}\nfilters: [{name: doorstop, table: books, sql: pages >= 300}]"
    )
    server.replies[:] = [sql]
    answer = sqlagent.connect(library, tmp_path / "words.yaml", **server.settings).ask(for_the_model(question))
    assert (answer.confidence, "ignored_definition" in codes(answer)) == ("low", True)


def test_terms_hold_on_every_engine(engine, tmp_path):
    engine.run(
        """
        CREATE TABLE rides (id INTEGER, town VARCHAR(9), fare INTEGER, seats INTEGER, taken DATE);
        INSERT INTO rides VALUES (1, 'Ghent', 7, 2, CAST('2025-03-31' AS DATE)),
            (2, NULL, 3, 2, CAST('2025-04-01' AS DATE))
    """.replace("AS DATE", "AS TEXT" if engine.name == "sqlite" else "AS DATE")
    )
    (tmp_path / "words.md").write_text(
        "- **Takings**: `rides.fare`.\n- **Local**: rides in Ghent. The rest is remote.\n"
        "- **Fiscal year**: starts in April, named for the year it ends in.\n"
    )
    model = Drafts("SELECT share(takings, remote) FROM rides")
    with assemble(engine.url, tmp_path / "words.md", model, effort="fast") as sa:
        answer = sa.ask("What share of takings is remote?")
        assert (answer.rows, codes(answer).count("definition")) == ([(30,)], 2)
        model.drafts = ["SELECT year(taken), takings FROM rides GROUP BY 1"]
        answer = sa.ask("What are the takings by fiscal year?")
        assert (sorted(answer.rows), codes(answer).count("definition")) == ([("2025", 7), ("2026", 3)], 2)


def test_a_confirmed_question_needs_no_model(sa, server, make_db):
    sa.remember("How many books do we hold?", "SELECT COUNT(*) FROM books")
    make_db("INSERT INTO books (id, title) VALUES (9, 'New')")
    answer = sa.ask("how many books do we hold")
    assert (answer.rows, answer.confidence, server.requests) == ([(5,)], "verified", [])


def test_a_confirmed_querys_values_are_not_shared_with_schema_only(library, server):
    sa = sqlagent.connect(library, share="schema", **server.settings)
    sa.remember("How many loans were called off?", "SELECT COUNT(*) FROM loans WHERE status = 'CANCELLED_BY_MEMBER'")
    sa.ask("How many loans were called off in 2024?")
    assert "called off?" in json.dumps(server.requests)
    assert "CANCELLED_BY_MEMBER" not in json.dumps(server.requests)


def test_an_instruction_that_code_cannot_read_is_not_passed_over(library):
    sa = assemble(library, None, Drafts("SELECT COUNT(*) FROM loans"), effort="fast")
    sa.remember("Always leave out suspicious loans")
    answer = sa.ask("How many loans are there?")
    assert (answer.confidence, codes(answer)) == ("low", ["unchecked_definition"])

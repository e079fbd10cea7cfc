import json

import pytest
from scripted import Raw

import sqlagent

QUESTION = "How many books have more than 200 pages?"
RIGHT = "SELECT COUNT(*) FROM books WHERE pages > 200"
ALSO_RIGHT = "SELECT COUNT(id) FROM books WHERE 200 < pages"
FORGETFUL = "SELECT COUNT(*) FROM books"
OTHER = "SELECT COUNT(*) FROM books WHERE pages < 200"


def with_logprob(sql, logprob):
    choice = {"message": {"content": sql}, "finish_reason": "stop", "logprobs": {"content": [{"logprob": logprob}]}}
    return Raw(json.dumps({"choices": [choice]}))


@pytest.fixture
def ask(library, server):
    def run(*replies, question=QUESTION, **options):
        server.replies[:], server.requests[:] = replies, []
        return sqlagent.connect(library, **server.settings, **options).ask(question)

    return run


def test_confidence_comes_from_evidence(ask):
    assert ask(RIGHT).confidence == "medium"
    assert ask(with_logprob(RIGHT, -0.1)).confidence == "high"
    assert ask(with_logprob(RIGHT, -9), OTHER).confidence == "low"


def test_a_hesitant_reply_is_asked_for_again(ask):
    answer = ask(with_logprob(RIGHT, -9), ALSO_RIGHT)
    assert (answer.sql, answer.usage.calls) == (RIGHT, 2)


@pytest.mark.parametrize(
    ("question", "sql", "said"),
    [
        (QUESTION, FORGETFUL, "“200”"),
        ("How many members live in Bergen?", "SELECT COUNT(*) FROM members", "Bergen"),
        ("Which books have no reviews?", "SELECT title FROM books", "rules something out"),
        ("What is the average price of books?", "SELECT SUM(price) FROM books", "average"),
        ("Which book is the longest?", "SELECT title FROM books", "ranks nothing"),
        ("How many loans were there last month?", "SELECT COUNT(*) FROM loans", "last month"),
        ("How many loans are there?", "SELECT COUNT(*) FROM loans WHERE status = 'OPEN'", "does not ask for"),
    ],
)
def test_a_doubt_that_stays_is_shown_with_the_answer(ask, server, question, sql, said):
    answer = ask(sql, question=question)
    assert (answer.status, answer.confidence, answer.usage.calls) == ("answered", "low", 2)
    assert [finding.code for finding in answer.findings] == ["uncovered"]
    assert said in answer.findings[0].message
    assert said in server.requests[1]["messages"][-1]["content"]


def test_balanced_retries_a_doubt_and_fast_does_not(ask):
    assert ask(FORGETFUL, RIGHT).rows == [(3,)]
    fast = ask(FORGETFUL, RIGHT, effort="fast")
    assert (fast.rows, fast.usage.calls, fast.confidence) == ([(4,)], 1, "low")


def test_an_empty_result_gets_a_second_look_but_is_not_loosened(ask):
    empty = "SELECT title FROM books WHERE pages > 900"
    for second in ("SELECT title FROM books", "SELECT title FROM books WHERE pages > 900 OR pages > 0"):
        answer = ask(empty, second, question="Which books have more than 900 pages?")
        assert (answer.sql, answer.rows, answer.usage.calls) == (empty, [], 2)
        assert "runs from 95 to 450" in answer.findings[1].message


def test_a_retry_cannot_drop_a_value_that_is_absent(ask):
    absent = "SELECT COUNT(*) FROM members WHERE city = 'Atlantis'"
    answer = ask(absent, "SELECT COUNT(*) FROM members", question="How many members are in atlantis?")
    assert (answer.rows, answer.findings[0].code) == ([(0,)], "unknown_value")


def test_thorough_lets_the_majority_win(ask, server):
    answer = ask(OTHER, f"First the table, then the filter.\n```sql\n{RIGHT}\n```", ALSO_RIGHT, effort="thorough")
    assert (answer.rows, answer.usage.calls, answer.confidence) == ([(3,)], 3, "high")
    assert "step by step" in server.requests[1]["messages"][-1]["content"]


def test_thorough_prunes_by_the_checks_and_a_reviewer_decides_ties(ask):
    answer = ask(OTHER, FORGETFUL, RIGHT, "Query 2.", effort="thorough")
    assert (answer.sql, answer.usage.calls, answer.confidence) == (RIGHT, 4, "low")


def test_fix_asks_the_model_only_for_what_code_cannot_mend(sa, server):
    server.replies[:] = [RIGHT]
    assert (sa.fix("SELECT COUNT(*) FROM book WHERE page > 200").rows, server.requests) == ([(3,)], [])
    answer = sa.fix("SELECT COUNT(*) FROM books WHERE thickness > 200")
    assert (answer.intent, answer.rows, answer.findings[-1].code) == ("fix", [(3,)], "rewritten")
    assert sa.fix("SELECT thickness FROM books", use_model=False).status == "failed"


def test_fix_does_not_let_the_model_drop_a_condition(sa, server):
    server.replies[:] = ["SELECT COUNT(*) FROM books WHERE pages > 200"]
    answer = sa.fix("SELECT COUNT(*) FROM books WHERE thickness > 200 AND genre = 'Fiction'", question="How many?")
    assert answer.status == "failed"


@pytest.mark.parametrize(
    ("asked", "stored"),
    [("zoe muller", "Zoë Müller"), ("Ben Okafr", "Ben Okafor"), ("SAO PAULO", "São Paulo"), ("LIB-1041", "LIB-1041")],
)
def test_stored_values_are_found_despite_case_accents_and_typos(ask, server, asked, stored):
    ask("SELECT age FROM members", question=f"What is the age for {asked}?")
    assert f"= '{stored}'" in server.requests[0]["messages"][-1]["content"]


def test_a_code_is_never_approximated(ask, server):
    ask("SELECT age FROM members", question="What is the age for LIB-1047?")
    assert "Stored values" not in server.requests[0]["messages"][-1]["content"]


def test_the_value_index_follows_the_data(ask, server, make_db):
    ask(FORGETFUL)
    make_db("INSERT INTO books(title) VALUES ('Winter Harbours')")
    ask("SELECT price FROM books", question="What is the price of winter harbours?")
    assert "'Winter Harbours'" in server.requests[0]["messages"][-1]["content"]


@pytest.mark.parametrize("effort", ["balanced", "thorough"])
def test_no_stored_value_reaches_a_server_that_may_see_only_the_schema(ask, server, effort):
    replies = (
        "SELECT age FROM members WHERE name = 'ben okafor' AND nothing(age)",
        "SELECT json_extract('{}', name) FROM members WHERE name = 'ben okafor'",
        "SELECT age FROM members WHERE name = 'ben okafor'",
    )
    assert ask(*replies, question="How old is ben okafor?", share="schema", effort=effort).rows == [(17,)]
    assert not [value for value in ("Ben Okafor", "Bergen", "RETURNED") if value in json.dumps(server.requests)]

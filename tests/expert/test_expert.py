import json
from datetime import date

import pytest
from scripted import Fails, Says, for_the_model

import sqlagent
from sqlagent.dashboards.reporter import Reporter
from sqlagent.db.database import Database
from sqlagent.expert.expert import SQLExpert

COUNT = "SELECT COUNT(*) FROM books"
QUESTION = "How many books are there?"


def codes(answer):
    return [finding.code for finding in answer.findings]


def test_a_clean_question_costs_one_call(sa, server):
    server.replies[:] = [COUNT]
    answer = sa.ask(QUESTION)
    assert (answer.status, answer.intent, answer.sql, answer.rows) == ("answered", "query", COUNT, [(4,)])
    assert (answer.text, answer.reading, answer.findings) == ("Number of books: 4.", "number of books", [])
    assert answer.usage.calls == len(server.requests) == 1
    assert answer.df.iloc[0, 0] == 4


def test_stream_gives_the_steps_and_then_the_answer(sa, server):
    server.replies[:] = [COUNT]
    *events, answer = sa.stream(QUESTION)
    assert {"link", "think", "review"} <= {event.kind for event in events}
    assert answer.trace == events
    assert answer.rows == [(4,)]


@pytest.mark.parametrize(
    ("first", "told"),
    [
        ("SELECT COUNT(publisher) FROM books", "no column publisher"),
        ("SELECT COUNT(*) FROM volumes", "no table volumes"),
        ("SELECT COUNT(*) FROM books WHERE", "does not parse"),
        ("SELECT frobnicate(id) FROM books", "no such function"),
        ("I would rather not.", "wrote no query"),
        (Says(None), "wrote no query"),
        (Says("SELECT COUNT(*) FROM loans", "length"), "cut off"),
    ],
)
def test_a_failure_is_fed_into_the_next_try(sa, server, first, told):
    server.replies[:] = [first, COUNT]
    answer = sa.ask(QUESTION)
    assert (answer.rows, answer.usage.calls, answer.findings) == ([(4,)], 2, [])
    assert told in server.requests[1]["messages"][-1]["content"]


def test_three_failures_end_in_a_failed_answer(sa, server):
    server.replies[:] = ["SELECT COUNT(publisher) FROM books"]
    answer = sa.ask(QUESTION)
    assert (answer.status, answer.rows, answer.figure, len(server.requests)) == ("failed", [], None, 3)
    assert "publisher" in answer.sql
    assert "no column publisher" in answer.text


def test_a_write_from_the_model_is_refused_at_once(sa, server):
    server.replies[:] = ["DELETE FROM books"]
    answer = sa.ask("Remove all books")
    assert (answer.status, answer.intent, len(server.requests)) == ("refused", "write_request", 1)
    assert sa.run(COUNT).rows == [(4,)]


def test_an_outage_raises_and_is_not_taken_for_bad_sql(sa, server):
    server.replies[:] = [Fails(401, "bad key")]
    with pytest.raises(sqlagent.SqlAgentError, match="OPENAI_API_KEY"):
        sa.ask(QUESTION)
    assert len(server.requests) == 1


def test_a_prompt_that_the_server_cut_is_sent_again_with_less(make_db, server):
    columns = ", ".join(f"field_{n} TEXT" for n in range(20))
    path = make_db("".join(f"CREATE TABLE area_{n}({columns});" for n in range(30)) + "CREATE TABLE books(id);")
    server.replies[:] = [Says("SELECT 99", usage={"prompt_tokens": 300}), COUNT]
    answer = sqlagent.connect(path, **server.settings).ask(QUESTION)
    first, second = (json.dumps(request["messages"]) for request in server.requests[:2])
    assert len(second) < len(first) / 2
    assert "books" in second
    assert answer.rows == [(0,)]
    assert "prompt_cut" in codes(answer)


def test_questions_share_a_prefix_and_know_the_date(sa, server):
    server.replies[:] = [COUNT]
    sa.ask(QUESTION)
    sa.ask("Count the books")
    first, second = (request["messages"] for request in server.requests)
    assert first[:-1] == second[:-1]
    assert date.today().isoformat() in first[-1]["content"]


def test_knowledge_reaches_the_prompt_and_the_answer(server):
    server.replies[:] = [
        "SELECT c.country, SUM(o.total_cents) / 100.0 AS revenue FROM orders o "
        "JOIN customers c ON c.id = o.customer_id "
        "WHERE o.status <> 9 AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01' GROUP BY 1"
    ]
    answer = sqlagent.connect(**server.settings).ask(for_the_model("What was the revenue by country in 2025?"))
    prompt = json.dumps(server.requests[0]["messages"])
    assert "9 = cancelled" in prompt
    assert "revenue means SUM(orders.total_cents) / 100.0" in prompt
    assert "revenue by customer segment" in prompt
    assert answer.reading == "sum of order total, by country, for 2025 (order date), cancelled orders left out"
    assert "has the highest revenue: $" in answer.text
    assert answer.figure.data[0].type == "bar"


@pytest.mark.parametrize(
    ("question", "sql", "found"),
    [
        ("What is our total revenue?", "SELECT SUM(total_cents) / 100.0 FROM orders", ["ignored_definition"]),
        ("What are total sales including cancelled orders?", "SELECT SUM(total_cents) / 100.0 FROM orders", []),
        ("How many sales channels are there?", "SELECT COUNT(*) FROM channels", []),
        ("How many orders are over $500?", "SELECT COUNT(*) FROM orders WHERE total_cents > 500", ["uncovered"]),
    ],
)
def test_a_servers_query_is_held_against_the_knowledge_but_not_rewritten(server, question, sql, found):
    server.replies[:] = [sql]
    answer = sqlagent.connect(**server.settings).ask(for_the_model(question))
    assert (answer.sql, [code for code in codes(answer) if code != "definition"]) == (sql, found)


def test_the_knowledge_folder_overrides_the_profile(library, server, tmp_path):
    (tmp_path / "notes.yaml").write_text("version: 1\nprofile:\n  role: our librarian\n")
    server.replies[:] = [COUNT]
    sqlagent.connect(library, tmp_path / "notes.yaml", **server.settings).ask(QUESTION)
    assert server.requests[0]["messages"][0]["content"].startswith("You are our librarian.")


def test_a_chinese_question_is_answered_in_chinese(sa, server):
    server.replies[:] = ["SELECT id FROM loans"]
    assert sa.ask("列出所有借阅").text.startswith("共 6 行")


def test_an_agent_takes_only_the_resources_that_it_needs(library):
    with pytest.raises(sqlagent.SqlAgentError, match="knowledge, model, memory"):
        SQLExpert().bind(Database(library)).build()
    with pytest.raises(sqlagent.SqlAgentError, match="no use for a Database"):
        Reporter().bind(Database(library))


def test_a_dry_run_gives_checked_sql_and_does_not_run_it(sa, server):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n, {}"
    server.replies[:] = [endless.format("book")]
    answer = sa.ask("How many books are there?", execute=False)
    assert (answer.status, answer.rows, answer.text) == ("answered", [], "The query was checked, and not run.")
    assert "books" in answer.sql
    server.replies[:] = ["DELETE FROM books"]
    assert sa.ask("How many books are there?", execute=False).status == "refused"


def test_the_trace_holds_exactly_what_was_sent(sa, server):
    server.replies[:] = ["SELECT nothing(1) FROM books", "SELECT COUNT(*) FROM books"]
    trace = sa.ask("How many books are there?").to_dict()["trace"]
    assert [event["messages"] for event in trace if event["messages"]] == [r["messages"] for r in server.requests]
    assert len(server.requests) == 2


def test_a_huge_question_is_refused_with_no_call(sa, server):
    answer = sa.ask("How many books are there? " * 1_000)
    assert (answer.status, answer.findings[0].code, server.requests) == ("refused", "too_large", [])


def test_a_saved_share_is_a_ceiling(library, server, tmp_path):
    (tmp_path / "sqlagent.toml").write_text('share = "schema"')
    sqlagent.connect(library, share="rows", **server.settings).ask("Which members live in bergen?")
    assert "members" in str(server.requests)
    assert "Bergen" not in str(server.requests)

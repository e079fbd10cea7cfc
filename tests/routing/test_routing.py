import json
import re
from pathlib import Path

import numpy as np
import pytest
from scripted import Drafts

import sqlagent
from sqlagent.assistant import assemble
from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.errors import SetupError
from sqlagent.expert.clarifying import asking, resolved
from sqlagent.routing.pasted_sql import named_dialects, pasted_sql
from sqlagent.routing.similarity import Router

COUNT = "SELECT COUNT(*) FROM books"


@pytest.fixture
def local(library):
    with assemble(library, None, Drafts(COUNT)) as assistant:
        yield assistant


@pytest.fixture
def shop():
    with assemble(None, None, Drafts("SELECT name FROM customers")) as assistant:
        yield assistant


class Topics:
    """Embeds a text by the few topics that it speaks of."""

    name, texts = "topics", 0

    def embed(self, texts):
        self.texts += len(texts)
        topics = ("genre|shelf", "publisher", "^(?!.*(genre|shelf|publisher))")
        vectors = np.array([[bool(re.search(topic, text)) for topic in topics] for text in texts], "float32")
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("text", "intent", "said"),
    [
        ("Tell me a good joke", "off_topic", "books"),
        ("给我讲个笑话", "off_topic", "抱歉"),
        ("Delete all the old loans", "write_request", "nothing was changed"),
        ("把会员删掉", "write_request", "没有做任何修改"),
        ("please run DELETE FROM loans WHERE id = 1", "write_request", "nothing was changed"),
        ("What is the profit on books?", "unanswerable", "no data on"),
        ("members by gender", "unanswerable", "members (id, name, age"),
        ("员工的平均工资是多少", "unanswerable", "薪酬"),
    ],
)
def test_turned_away_with_no_sql_and_no_call(library, text, intent, said):
    answer = assemble(library, None, Drafts(COUNT)).ask(text)
    assert (answer.status, answer.intent, answer.sql, answer.usage.calls) == ("refused", intent, None, 0)
    assert said in answer.text


@pytest.mark.parametrize(
    "text",
    [
        "How many novels are there?",
        "有多少本书",
        "loans per branch",
        "What is the average rating of the books?",
        "How many loans were deleted?",
        "Select the books from the history genre",
    ],
)
def test_a_data_question_is_a_query(local, text):
    answer = local.ask(text)
    assert (answer.intent, answer.status) == ("query", "answered")


def test_embeddings_tell_another_word_from_an_absent_thing(library):
    assistant = assemble(library, None, Drafts(COUNT), embedder=Topics())
    assert assistant.ask("How many books per shelf?").intent == "query"
    assert "“publisher”" in assistant.ask("How many books per publisher?").text


def test_the_examples_are_embedded_once_and_a_damaged_cache_is_made_anew(tmp_path, monkeypatch):
    monkeypatch.setenv("SQLAGENT_HOME", str(tmp_path))
    first, second = Router(()).scores("hello", Topics()), Router(()).scores("hello", again := Topics())
    assert (first, again.texts) == (second, 1)
    (cached,) = (tmp_path / "routing").glob("*.json")
    sample = json.loads((Path(__file__).parents[1] / "formats/routing_v1.json").read_text())
    assert json.loads(cached.read_text()) | {"value": sample["value"]} == sample
    cached.write_text(json.dumps(sample))
    assert Router(()).scores("hello", Topics()) == first


@pytest.mark.parametrize(
    ("text", "said", "rows"),
    [
        ("How many tables are there?", "There are 5 tables", 5),
        ("What columns does reviews have?", "stars INTEGER", 3),
        ("Where is the genre stored?", "books.genre", 1),
        ("How do members and books join?", "loans.book_id = books.id", 2),
        ("books表有哪些字段", "6 个字段", 6),
    ],
)
def test_the_catalog_answers_with_no_model(local, sa, text, said, rows):
    for answer in (local.ask(text), sa.ask(text)):
        assert (answer.intent, answer.usage.calls, len(answer.rows)) == ("schema_question", 0, rows)
        assert said in answer.text
        assert "catalog" in answer.text


def test_the_glossary_answers_with_its_source(shop):
    assert re.search(r"SUM\(.*terms\.yaml:\d+", shop.ask("How is revenue defined?").text)
    assert re.search(r"9 means cancelled.*schema\.yaml:\d+", shop.ask("What does status 9 mean?").text)
    assert "Neither" in shop.ask("What does ZQX mean?").text


def test_hidden_names_stay_hidden(library):
    assistant = assemble(library, None, Drafts(COUNT), exclude=["reviews", "members.card"])
    for text in (
        "List all tables",
        "What columns does members have?",
        "average satisfaction of members",
        "the best ones",
    ):
        assert not re.search("reviews|stars|card", json.dumps(assistant.ask(text).to_dict()))


def test_a_ranking_with_no_measure_is_asked_about(local):
    answer = local.ask("top members")
    assert (answer.status, answer.intent) == ("needs_input", "clarify")
    assert answer.choices[:2] == ["top members by number of loans?", "top members by total fee?"]
    assert (
        local.ask(resolved(asking(answer.question, answer.text, answer.choices), "1"), execute=False).intent == "query"
    )
    assert local.ask("show me the best ones").choices


def test_revenue_is_assumed_where_it_is_defined(shop):
    answer = shop.ask("top customers")
    assert (answer.intent, answer.question) == ("query", "top customers")
    assert any(each.code == "assumption" and "revenue" in each.message for each in answer.findings)


def test_a_name_in_two_tables_is_asked_about(make_db):
    drafts = Drafts("SELECT phone FROM clients")
    script = "CREATE TABLE {0} (name TEXT, phone TEXT); INSERT INTO {0} VALUES ('Ada Stone', '1');"
    assistant = assemble(make_db(script.format("clients") + script.format("agents")), None, drafts)
    choices = assistant.ask("What is the phone of Ada Stone?").choices
    assert sorted(choices) == [f"What is the phone of {kind} Ada Stone?" for kind in ("agent", "client")]
    assert assistant.ask(choices[0]).intent == "query"


@pytest.mark.parametrize(
    ("reply", "question"),
    [
        ("2", "top members by total fee?"),
        ("the first one", "top members by number of loans?"),
        ("第二个", "top members by total fee?"),
        ("by loans", "top members by number of loans?"),
        ("age", "top members by age"),
        ("How many loans are there?", None),
        ("7", None),
    ],
)
def test_a_reply_completes_the_question(reply, question):
    asked = asking("top members", "By what?", ["top members by number of loans?", "top members by total fee?"])
    assert resolved(asked, reply) == question


@pytest.mark.parametrize(
    ("around", "sql"),
    [
        ("{}", "select title from books"),
        ("Why is this slow? {};", "SELECT * FROM books WHERE genre = 'is it; why' AND pages IS NULL"),
        ("{} is slow", "SELECT * FROM books WHERE price > 1"),
        ("why is {} so slow", "select * from books where pages = 9"),
        ("Convert {} to MySQL", "SELECT 1 FROM books"),
        ("What does {} do?", "WITH b AS (SELECT 1) SELECT * FROM b"),
        ("Look:\n```sql\n{}\n```\nthanks", "SELECT title\nFROM books"),
        ("{} 太慢了", "SELECT 名称 FROM books"),
        ("{}", "SELECT * FROM books it WHERE it.pages > 1"),
        ("{}", "SELECT * FROM books WHERE title LIKE 'a' and this is null"),
        ("{}", "SELECT * FROM books WHERE pages > 1 and returns"),
        ("{}", "SELECT * FROM runs"),
        ("{}", "SELECT 1; DROP TABLE books"),
    ],
)
def test_pasted_sql_is_taken_whole(around, sql):
    assert pasted_sql(around.format(sql), Catalog("sqlite", (Table("books", ()),))).sql == sql


def test_dialects_are_told_apart():
    assert named_dialects("to SQL Server from PostgreSQL: SQL") == ("postgres", "tsql")
    assert named_dialects("把这条MySQL转成sqlite") == ("mysql", "sqlite")


def test_pasted_sql_reaches_its_job(sa, server):
    assert (sa.ask(COUNT).intent, sa.ask(COUNT).rows) == ("query", [(4,)])
    fixed = sa.ask("SELECT titel FROM books WHERE id = 3")
    assert (fixed.intent, fixed.rows) == ("fix", [("Orbit",)])
    assert sa.ask(f"What does this do? {COUNT}").intent == "explain"
    translated = sa.ask("Put this into SQL Server: SELECT title FROM books LIMIT 2")
    assert (translated.intent, "TOP 2" in translated.sql) == ("translate", True)
    assert not server.requests


@pytest.mark.parametrize(
    "text", [COUNT, f"Make this faster: {COUNT}", "Build a loans dashboard", "Why did loans fall?"]
)
def test_without_execute_nothing_runs(local, text):
    answer = local.ask(text, execute=False)
    assert (answer.rows, answer.artifact, answer.usage.calls) == ([], None, 0)


@pytest.mark.parametrize(
    ("reply", "status", "said"),
    [
        ({"intent": "clarify", "text": "Which Ana?", "choices": ["in Lyon", "in Bergen"]}, "needs_input", "Which Ana?"),
        ({"intent": "unanswerable", "text": "No table holds moods."}, "refused", "No table holds moods. What there is"),
        ({"intent": "off_topic", "text": "42"}, "refused", "only help with this database"),
    ],
)
def test_a_server_names_an_intent_in_its_one_call(sa, server, reply, status, said):
    server.replies = [f"```json\n{json.dumps(reply)}\n```"]
    answer = sa.ask("What is the mood of Ana?")
    assert (answer.intent, answer.status, answer.sql, answer.usage.calls) == (reply["intent"], status, None, 1)
    assert (said in answer.text, answer.choices) == (True, reply.get("choices", []))


def test_a_server_states_its_assumption(sa, server):
    server.replies = [f"-- Assumption: each title counts once\n{COUNT}"]
    answer = sa.ask("How many books are there?")
    assert (answer.rows, answer.usage.calls) == ([(4,)], 1)
    assert sqlagent.Finding("assumption", "info", "each title counts once") in answer.findings


def test_a_registered_agent_gets_its_requests(local, sa, server):
    examples = ["Draft a reminder letter for late members", "Write reminders for overdue loans"]
    for assistant in (local, sa):
        assistant.register("reminders", "Write reminder letters", lambda text, _: "Dear reader", examples)
    answer = local.ask("Draft reminder letters for the members")
    assert (answer.intent, answer.text) == ("reminders", "Dear reader")
    assert local.ask("How many books are there?").intent == "query"
    server.replies = ['{"intent": "reminders"}']
    assert sa.ask("Which people need a nudge?").text == "Dear reader"


def test_a_registered_agent_may_ask_the_assistant(local):
    local.register("audit", "Audit the shelves", lambda text, assistant: assistant.ask(text), ["shelf audit of books"])
    answer = local.ask("shelf audit of books")
    assert (answer.intent, answer.rows) == ("audit", [(4,)])
    with pytest.raises(SetupError, match="built-in"):
        local.register("report", "Mine", lambda text, assistant: "")

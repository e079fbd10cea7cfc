import json
import re

import pytest
from scripted import Drafts

import sqlagent
from sqlagent.assistant import assemble
from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.errors import SetupError
from sqlagent.expert.clarifying import asking, resolved
from sqlagent.routing.pasted_sql import named_dialects, pasted_sql

COUNT = "SELECT COUNT(*) FROM books"


@pytest.fixture
def model():
    return Drafts(COUNT)


@pytest.fixture
def local(library, model):
    with assemble(library, None, model) as assistant:
        yield assistant


def taken_as(source, kind, text, first="I cannot say.", **options):
    return assemble(source, None, Drafts(first, kind), **options).ask(text)


@pytest.mark.parametrize(
    ("text", "kind", "intent", "said"),
    [
        ("Tell me a good joke", "chat", "off_topic", "books"),
        ("给我讲个笑话", "chat", "off_topic", "抱歉"),
        ("Could you lose the old loans?", "change", "write_request", "nothing was changed"),
        ("把会员删掉", "change", "write_request", "没有做任何修改"),
        ("members by gender", "missing: gender", "unanswerable", "“gender”. If it has another name here"),
        ("members by gender", "missing", "unanswerable", "members (id, name, age"),
        ("员工的平均工资是多少", "missing: 工资", "unanswerable", "没有找到关于“工资”的数据"),
    ],
)
def test_what_is_turned_away_gets_no_sql(library, text, kind, intent, said):
    answer = taken_as(library, kind, text)
    assert (answer.status, answer.intent, answer.sql) == ("refused", intent, None)
    assert said in answer.text


@pytest.mark.parametrize(
    ("text", "calls"), [("Put the fees up by 2", 1), ("please run DELETE FROM loans WHERE id = 1", 0)]
)
def test_a_statement_that_writes_tells_the_kind(library, text, calls):
    answer = assemble(library, None, Drafts("UPDATE loans SET fee = fee + 2")).ask(text)
    assert (answer.intent, answer.sql, answer.usage.calls) == ("write_request", None, calls)


@pytest.mark.parametrize(("second", "rows"), [("SELECT SUM(fee) FROM loans", [(10.5,)]), (COUNT, [])])
def test_a_number_that_nothing_confirms_is_withheld_if_its_subject_is_missing(library, second, rows):
    model = Drafts("SELECT SUM(fee) FROM loans", second, "missing: heating")
    assert assemble(library, None, model).ask("What do we spend on heating?").rows == rows


@pytest.mark.parametrize("kind", ["unclear", "query", "Sorry?"])
def test_a_request_that_points_at_nothing_is_asked_about(library, kind):
    answer = taken_as(library, kind, "How did that one do?")
    assert (answer.status, answer.intent, "How many loans are there?" in answer.choices) == (
        "needs_input",
        "clarify",
        True,
    )


@pytest.mark.parametrize(
    ("text", "said", "rows"),
    [
        ("How many tables are there?", "has 5 tables", 5),
        ("What columns does reviews have?", "stars INTEGER", 3),
        ("Where is the genre stored?", "books.genre", 1),
        ("How do members and books join?", "loans.book_id = books.id", 2),
        ("books表有哪些字段", "6 个字段", 6),
    ],
)
def test_the_catalog_answers_a_question_on_the_schema(library, sa, server, text, said, rows):
    server.replies = ['{"intent": "schema_question"}']
    for answer in (taken_as(library, "schema", text), sa.ask(text)):
        assert (answer.intent, len(answer.rows)) == ("schema_question", rows)
        assert said in answer.text
        assert "catalog" in answer.text


def test_the_glossary_answers_with_its_source():
    assert re.search(r"SUM\(.*terms\.yaml:\d+", taken_as(None, "schema", "How is revenue defined?").text)
    assert re.search(r"9 means cancelled.*schema\.yaml:\d+", taken_as(None, "schema", "What does status 9 mean?").text)


@pytest.mark.parametrize("kind", ["schema", "missing", "unclear", "chat"])
@pytest.mark.parametrize("text", ["List all tables", "What columns does members have?"])
def test_hidden_names_stay_hidden(library, kind, text):
    answer = taken_as(library, kind, text, exclude=["reviews", "members.card"])
    assert not re.search(r"reviews|stars|\bcard", json.dumps(answer.to_dict()))


def test_a_word_for_a_job_that_names_a_table_is_left_to_the_model(make_db):
    path = make_db("CREATE TABLE dashboards (id INTEGER PRIMARY KEY); INSERT INTO dashboards VALUES (1)")
    assert assemble(path, None, Drafts("SELECT COUNT(*) FROM dashboards")).ask("number of dashboards").rows == [(1,)]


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
    assert sa.ask(f"Explain {COUNT}").intent == "explain"
    translated = sa.ask("Put this into SQL Server: SELECT title FROM books LIMIT 2")
    assert (translated.intent, "TOP 2" in translated.sql) == ("translate", True)
    assert sa.ask(f"Please run this query: {COUNT}").rows == [(4,)]
    assert not server.requests
    server.replies = ["explain", "explain"]
    assert sa.ask(f"What does this do? {COUNT}").intent == "explain"
    assert sa.ask(f"Before I run it, tell me what it gives: {COUNT}").intent == "explain"


@pytest.mark.parametrize("text", [COUNT, f"Optimize {COUNT}", "Build a loans dashboard", "Why did loans fall?"])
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


def test_a_registered_agent_gets_its_requests(local, model, sa, server):
    examples = ["Draft a reminder letter for late members", "Write reminders for overdue loans"]
    for assistant in (local, sa):
        assistant.register("reminders", "Write reminder letters", lambda text, _: "Dear reader", examples)
    model.drafts = ["reminders", "query", COUNT]
    answer = local.ask("Draft reminder letters for the members")
    assert examples[0] in json.dumps(model.requests[0].messages)
    assert (answer.intent, answer.text) == ("reminders", "Dear reader")
    assert local.ask("How many books are there?").intent == "query"
    server.replies = ['{"intent": "reminders"}']
    assert sa.ask("Which people need a nudge?").text == "Dear reader"


def test_a_registered_agent_may_ask_the_assistant(local, model):
    model.drafts = ["audit", COUNT]
    local.register("audit", "Audit the shelves", lambda text, assistant: assistant.ask(text), ["shelf audit of books"])
    answer = local.ask("shelf audit of books")
    assert (answer.intent, answer.rows) == ("audit", [(4,)])
    with pytest.raises(SetupError, match="built-in"):
        local.register("report", "Mine", lambda text, assistant: "")

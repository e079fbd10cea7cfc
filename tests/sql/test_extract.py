import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlagent.sql.extract import extract_sql

Q = "SELECT COUNT(*) FROM books WHERE genre = 'Fiction'"
DRAFT = "SELECT COUNT(*) FROM books"
LINES = "SELECT COUNT(*)\nFROM books\n\nWHERE genre = 'Fiction'"
LOWER = Q.replace("SELECT", "select")
QUOTED = 'SELECT COUNT(*) FROM "books"\nWHERE "genre" = \'Fiction\''
HOLDS_JSON = Q + """ AND title <> '{"note": "SELECT 1 FROM books"}'"""
QUESTION = "How many books are fiction?"


@pytest.mark.parametrize(
    ("reply", "sql"),
    [
        (f"{Q};", Q),
        (Q.replace("SELECT", "select"), Q.replace("SELECT", "select")),
        (f"```sql {Q}```", Q),
        (f"```\r\n{Q}\r\n```", Q),
        (f"{Q}\n```", Q),
        (f"Let me select the right rows.\n\n{LINES}\n\nThat counts them.", LINES),
        (f"It uses `genre`:\n{Q};", Q),
        (f"Run `{Q}` for that.", Q),
        (f"<think>{DRAFT};</think>{Q}", Q),
        (f"<sql>{Q}</sql>", Q),
        (f'```json\n{{"query": "{Q}"}}\n```', Q),
        (f"SQL: {Q}\nResult: 17", Q),
        (f'SQLQuery: "{Q}"\nSQLResult: 17', Q),
        (f'**SQL:** "{Q};" and that counts them.', Q),
        (f"Query: '{Q}'.", Q),
        (f"查询：“{Q}”。", Q),
        (f'"{LOWER}"', LOWER),
        (f'sql = """\n{LINES}\n"""', LINES),
        (f'SQL: "{QUOTED}"', QUOTED),
        (f"SQL: {json.dumps(QUOTED)}", QUOTED),
        (str({"answer": LINES, "tables": ["books"]}), LINES),
        (json.dumps({"plan": "Select title from books", "statement_text": QUOTED, "tables": ["books"]}), QUOTED),
        (json.dumps({"result": {"final answer": [LOWER]}}), LOWER),
        (json.dumps({"without_filter": DRAFT, "sql": Q}), Q),
        (f"Here: {HOLDS_JSON}", HOLDS_JSON),
        (f"```sql\n{DRAFT}\n```\nMy mistake:\n```sql\n{Q}\n```", Q),
        (f"```sql\n{Q}\n```\nIf you want them all instead:\n```sql\n{DRAFT}\n```", Q),
        (Q.replace("(*)", "（*）") + "；", Q),
    ],
)
def test_the_query_is_found(sa, server, reply, sql):
    server.replies[:] = [reply]
    answer = sa.ask(QUESTION)
    assert (answer.sql, answer.rows) == (sql, [(2,)])


@pytest.mark.parametrize(
    "reply",
    [
        "",
        f"<think>Perhaps {DRAFT};",
        "Select a genre from the list, please.",
        f"INSERT INTO reviews(id) {DRAFT}",
        f"Do this:\nCREATE TABLE copy AS\n{DRAFT};",
        f"{DRAFT}; DROP TABLE books",
        f'SQL: "{DRAFT}; DROP TABLE books"',
        json.dumps({"step": "Select title from books"}),
        json.dumps({"lines": [DRAFT, "WHERE genre = 'Fiction'"]}),
        f'sql = "{DRAFT}" +\n"WHERE id = 1"',
        f'SQL: "{DRAFT}"\nWHERE id = 1',
        f'I cannot run "{DRAFT}" for you.',
    ],
)
def test_nothing_runs(sa, server, reply):
    server.replies[:] = [reply]
    assert sa.ask(QUESTION).status in ("failed", "refused")


def test_a_second_query_in_json_is_not_dropped_in_silence(sa, server):
    server.replies[:] = [json.dumps({"first": Q, "second": DRAFT})]
    assert "second_query" in [finding.code for finding in sa.ask(QUESTION).findings]


SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
PIECES = ["SELECT ", "select ", "with ", "```", "sql", "`", "'", '"', "/*", "--", ";", ":", "\n", " ", "(", "<think>"]


@SEEDED
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join))
def test_any_reply_gives_a_statement_or_nothing(reply):
    assert extract_sql(reply, "sqlite") != ""


@SEEDED
@given(
    st.text("ab ;,（'\"-/*\n:", max_size=20),
    st.sampled_from(["{}", "{};", "Here:\n```sql\n{}\n```\nDone.", "It is:\n{};\n\nThat is all.", "<sql>{}</sql>"]),
)
def test_a_value_comes_through_whole(value, wrapping):
    sql = "SELECT id FROM books WHERE title = '{}' AND id > 1".format(value.replace("'", "''"))
    assert extract_sql(wrapping.format(sql), "sqlite") == sql


@pytest.mark.parametrize(
    "piece", ["\n", " ", "/* ", "sql", "with ", "select a;b\n", "`", "(", ":", '"', '": "', ": 'SELECT "]
)
def test_a_runaway_reply_still_gives_its_query(piece):
    assert extract_sql(f'Here:\n{Q};\nAnd "' + piece * 100_000, "sqlite") == Q

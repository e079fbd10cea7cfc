import json

import pytest
from scripted import Says
from typer.testing import CliRunner

import sqlagent
from sqlagent.interfaces.cli.app import app

LEFT_OVER = "SELECT title FROM books WHERE title ~ '^Or'"


def codes(answer):
    return {finding.code for finding in answer.findings}


def test_a_query_for_this_database_is_executed(sa, server):
    answer = sa.translate("SELECT COUNT(*) FROM public.loans WHERE EXTRACT(YEAR FROM lent_at) = 2024")
    assert (answer.status, answer.intent, answer.rows) == ("answered", "translate", [(3,)])
    assert "executed" in codes(answer) and "executed" in answer.text and not server.requests


@pytest.mark.parametrize(
    ("sql", "write", "reason"),
    [
        ("SELECT title FROM books", "mysql", "no MySQL database"),
        ("SELECT name FROM planets", "sqlite", "no table planets"),
        ("SELECT isbn FROM books", "sqlite", "no column isbn"),
        ("DELETE FROM books WHERE title ILIKE 'o%'", None, "only reads"),
    ],
)
def test_what_cannot_run_here_is_only_parsed(sa, sql, write, reason):
    answer = sa.translate(sql, write=write)
    assert answer.status == "answered" and answer.intent == "translate" and not answer.columns
    assert "parsed_only" in codes(answer) and "only parsed" in answer.text and reason in answer.text
    assert sa.run("SELECT COUNT(*) FROM books").rows == [(4,)]


def test_a_namesake_table_lends_no_types(sa):
    sql = "SELECT {} / 2, {} FROM books"
    ours = sa.translate(sql.format("pages", "isbn"), "postgres", "mysql").sql
    assert ours.replace("pages", "x") == sa.translate(sql.format("x", "isbn"), "postgres", "mysql").sql


def test_a_difference_in_meaning_is_said(sa):
    answer = sa.translate("SELECT pages / 2 FROM books", "postgres", "snowflake")
    assert "differs" in codes(answer) and "differ in meaning" in answer.text


def test_a_misleading_query_is_not_repaired(sa):
    answer = sa.translate("SELECT id FROM loans WHERE status = 'open'")
    assert "'open'" in answer.sql and answer.rows == [] and "unknown_value" in codes(answer)


def test_the_model_finishes_what_code_left(sa, server):
    server.replies[:] = ["SELECT title FROM books WHERE title GLOB 'Or*'"]
    alone = sa.translate(LEFT_OVER, use_model=False)
    assert alone.status == "failed" and "untranslated" in codes(alone) and alone.sql and not server.requests
    answer = sa.translate(LEFT_OVER)
    assert answer.rows == [("Orbit",)] and "by_model" in codes(answer) and "by the model" in answer.text


@pytest.mark.parametrize(
    "reply", ["DELETE FROM books", "SELECT name FROM members", "No.", Says("SELECT title FROM books", "length")]
)
def test_a_bad_reply_leaves_the_attempt_of_code(sa, server, reply):
    server.replies[:] = [reply]
    answer = sa.translate(LEFT_OVER)
    assert answer.status == "failed" and answer.sql == sa.translate(LEFT_OVER, use_model=False).sql


@pytest.mark.engines("duckdb")
def test_an_error_that_quotes_a_value_is_not_shared(engine, server):
    engine.run("CREATE TABLE staff (name TEXT); INSERT INTO staff VALUES ('Quillon')")
    with sqlagent.connect(engine.url, share="schema", **server.settings) as sa:
        assert "Quillon" in sa.translate("SELECT name::int FROM staff").text
    assert server.requests and "Quillon" not in json.dumps(server.requests)


def test_bad_input(sa):
    assert sa.translate("SELECT FROM WHERE (").status == "failed"
    with pytest.raises(sqlagent.SqlAgentError, match="Unknown SQL dialect"):
        sa.translate("SELECT 1", read="cobol")


def test_the_command_needs_no_database_and_prints_only_sql(library):
    words = ["translate", "--read", "tsql", "--write", "postgres", "-"]
    done = CliRunner().invoke(app, words, input="SELECT TOP 3 a FROM t")
    assert (done.exit_code, done.stdout.strip()) == (0, "SELECT a FROM t LIMIT 3") and "only parsed" in done.stderr
    done = CliRunner().invoke(app, ["translate", "--db", str(library), "--json", "SELECT COUNT(*) FROM books"])
    assert json.loads(done.stdout)["rows"] == [[4]]
    assert "--write" in str(CliRunner().invoke(app, ["translate", "SELECT 1"]).exception)

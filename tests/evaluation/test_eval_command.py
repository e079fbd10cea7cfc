import json
import shutil
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt
from scripted import Fails, ScriptedServer
from typer.testing import CliRunner

from sqlagent.core.errors import ModelError, SetupError
from sqlagent.interfaces.cli.evaluate import evaluate

V1 = Path(__file__).parents[1] / "formats" / "evaluation_v1"
BOOKS, ZOE = "SELECT COUNT(*) FROM books", "SELECT id, name, age FROM members WHERE id = 4"


@pytest.fixture
def run(library, server):
    app = typer.Typer()
    app.command()(evaluate)
    server.replies = [lambda request: ZOE if "Who is Zoë" in request["messages"][-1]["content"] else BOOKS]

    def invoke(cases, *options):
        db = [] if Path(cases).is_dir() else ["--db", library]
        arguments = [cases, *db, "--model", "scripted", "--base-url", server.base_url, "--effort", "fast", *options]
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    return invoke


@pytest.fixture
def figures(run):
    return lambda *arguments: json.loads(run(*arguments, "--json").stdout)


def write(*cases, name="cases.jsonl"):
    Path(name).write_text("".join(json.dumps(case) + "\n" for case in cases))
    return name


def test_scores_and_fails_under_a_threshold(run):
    cases = write(
        {"question": "How many books?", "sql": "SELECT 0", "sql_alternatives": [BOOKS]},
        {"question": "Count them", "sql": "SELECT COUNT(*) FROM loans"},
    )
    result = run(cases, "--fail-under", 0.5)
    assert result.exit_code == 0 and "[2/2]" in result.stderr
    assert "50.0% (1 of 2)" in result.stdout and "tables 1" in result.stdout
    assert run(cases, "--fail-under", 0.8).exit_code == 1


@pytest.mark.parametrize(
    ("reply", "kind"), [("I cannot say.", "no_query"), ("DELETE FROM books", "refused"), ("SELECT qqq(1)", "error")]
)
def test_answers_with_no_rows(figures, server, reply, kind):
    server.replies = [reply]
    assert figures(write({"question": "How many books?", "sql": BOOKS}))["failures"] == {kind: 1}


@pytest.mark.parametrize("gold", ["DELETE FROM books", "SELECT nothing FROM books", "SELECT id FROM books"])
def test_a_gold_that_fails_or_is_capped_is_broken(figures, server, gold):
    found = figures(write({"id": 1, "question": "Which books?", "sql": gold}), "--max-rows", 2)
    assert (found["broken"], found["execution"]["accuracy"], server.requests) == (["1"], 0, [])


def test_a_capped_answer_is_not_right(figures, server):
    server.replies = ["SELECT id FROM books"]
    cases = write({"question": "Which books?", "sql": "SELECT id FROM books LIMIT 2"})
    assert figures(cases, "--max-rows", 2)["execution"]["right"] == 0


def test_suite_with_another_field_and_evidence(figures, library, server):
    Path("suite/databases").mkdir(parents=True)
    shutil.copy(library, "suite/databases/library.sqlite")
    case = {
        "db": "library",
        "question": "How many books?",
        "zh": "有多少本书？",
        "evidence": "Count all.",
        "sql": BOOKS,
    }
    write(*({"id": number, **case} for number in range(3)), name="suite/questions.jsonl")
    assert figures("suite", "--field", "zh", "--every", 2)["execution"] == {"right": 2, "cases": 2, "accuracy": 1}
    asked = server.requests[0]["messages"][-1]["content"]
    assert "有多少本书？" in asked and "Count all." in asked


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
def test_a_spreadsheet_export(figures, encoding):
    text = "Our cases\r\nQuestion;SQL\r\nWho is Zoë?;SELECT age, name FROM members WHERE name = 'Zoë Müller'\r\n;\r\n"
    Path("cases.csv").write_bytes(text.encode(encoding))
    assert figures("cases.csv")["execution"] == {"right": 1, "cases": 1, "accuracy": 1}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.jsonl", '\n{"question": ', "c.jsonl, line 2"),
        ("c.yaml", "- question: a\n  sql: SELECT 1\n- sql: SELECT 1", "line 3: the case has no question"),
        ("c.yaml", "- question: a: b", "line 1"),
        ("c.csv", "question,sql\na,SELECT 1, 2", "line 2: more cells"),
        ("c.csv", "question,sql\na,SELECT 1\na,SELECT 2", "line 3: repeats"),
        ("c.csv", "question,sql\n", "no cases"),
        ("c.csv", "question\nWhy?", "--judge"),
    ],
)
def test_bad_files(run, name, text, message):
    Path(name).write_text(text)
    with pytest.raises(SetupError, match=message):
        run(name)


def test_resumes_a_version_1_run_with_a_torn_line(figures, server):
    Path("run.jsonl").write_bytes((V1 / "run.jsonl").read_bytes() + b'{"id": "b", "ques')
    found = figures(V1 / "cases.csv", "-o", "run.jsonl")
    assert (found["execution"]["right"], found["failures"], len(server.requests)) == (1, {"tables": 1}, 1)
    _, old, new = map(json.loads, Path("run.jsonl").read_text().splitlines())
    assert old.keys() <= new.keys()


def test_an_outage_keeps_what_was_done(run, figures, server):
    server.replies = [BOOKS, Fails(401), ZOE]
    with pytest.raises((ModelError, SetupError)):
        run(V1 / "cases.csv", "-o", "run.jsonl")
    assert figures(V1 / "cases.csv", "-o", "run.jsonl")["execution"]["right"] == 2


def test_refuses_the_output_of_something_else(run, library):
    shutil.copy(V1 / "run.jsonl", "run.jsonl")
    with pytest.raises(SetupError, match="effort 'fast', not 'thorough'"):
        run(V1 / "cases.csv", "-o", "run.jsonl", "--effort", "thorough")
    with pytest.raises(SetupError, match=r"not other\.db"):
        run(V1 / "cases.csv", "-o", "run.jsonl", "--db", shutil.copy(library, "other.db"))
    cases = write({"id": "a", "question": "Another?", "sql": BOOKS})
    with pytest.raises(SetupError, match="another question"):
        run(cases, "-o", "run.jsonl")
    with pytest.raises(SetupError, match="is not a sqlagent-eval-run file"):
        run(cases, "-o", cases)


def test_replays_at_the_recorded_time(figures, server):
    figures(V1 / "cases.csv", "--replies", "replies.jsonl")
    header, *entries = map(json.loads, Path("replies.jsonl").read_text().splitlines())
    for entry in entries:
        entry["completion"]["usage"]["seconds"] = 100
    write(header, *entries, name="replies.jsonl")
    server.requests.clear()
    found = figures(V1 / "cases.csv", "--replies", "replies.jsonl")
    assert (found["execution"]["right"], found["replayed_calls"], server.requests) == (2, len(entries), [])
    assert found["median_seconds"] >= 100


def test_compares_question_by_question(figures):
    found = figures(V1 / "cases.csv", "--compare", V1 / "run.jsonl")
    assert found["comparison"] == {"shared": 1, "gained": ["a"], "lost": []}


def test_the_report_keeps_text_as_text(run):
    run(write({"question": "<b>Books</b> *now* ![a](b)", "sql": "SELECT '\n```\n<b>'"}), "--report", "run.md")
    page = MarkdownIt().render(Path("run.md").read_text("utf-8"))
    assert "&lt;b&gt;Books&lt;/b&gt; *now* ![a](b)" in page and "<b>" not in page


def test_a_judge_grades_cases_with_no_sql(run):
    Path("cases.yaml").write_text(
        "- {question: 'Who is Zoë?', rubric: Gives her age.}\n- question: Books?\n- {id: 007, question: 'More?'}",
        "utf-8",
    )
    with ScriptedServer("**PASS** It does.", "FAIL. It would not pass.", "Hard to say.") as judge:
        result = run("cases.yaml", "--judge", "scripted", "--judge-base-url", judge.base_url, "--json")
    found, shown = json.loads(result.stdout), judge.requests[0]["messages"][-1]["content"]
    assert (found["execution"]["cases"], found["model_judged"]["right"], found["ungraded"]) == (0, 1, ["007"])
    assert "Gives her age." in shown and "Müller" in shown and "sees result rows" in result.stderr

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from scripted import Fails

import sqlagent
from sqlagent.interfaces.cli.app import app

COMMAND = [sys.executable, "-m", "sqlagent"]


def cli(*words):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, timeout=900)


@pytest.fixture
def served(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
    return server


def test_ask_puts_json_on_stdout_and_progress_on_stderr(library, served):
    served.replies[:] = ["SELECT COUNT(*) AS n FROM books"]
    done = cli("ask", "--db", library, "--json", "How many books are there?")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["status"], answer["columns"], answer["rows"]) == (0, "answered", ["n"], [[4]])
    assert "Writing the query" in done.stderr


def test_cells_stay_text_in_the_terminal(library):
    done = cli("run", "--db", library, "SELECT '[red]a' AS \"[b]\", char(27) || '[2J' AS e, 67416.50999999208 AS total")
    assert all(text in done.stdout for text in ("[red]a", "[b]", "\\x1b[2J", "67,416.51"))
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["run", "SELECT colour FROM books"], 1, "no column colour"),
        (["run", "DROP TABLE books"], 3, "only reads"),
        (["check", "SELECT id FROM books"], 0, "No findings"),
        (["check", "SELECT id FROM books WHERE genre = NULL"], 1, "null_comparison"),
        (["fix", "--no-model", "SELECT titel FROM books"], 0, "Salt Roads"),
    ],
)
def test_the_exit_status_tells_the_outcome(library, words, status, said):
    done = cli(*words, "--db", library)
    assert done.returncode == status
    assert said in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["ask", "Why?"], "--db"),
        (["ask", "--db", "missing.db", "Why?"], "no database file at missing.db"),
        (["ask", "--db", "sqlite:///missing.db", "Why?"], "no database file at missing.db"),
        (["ask", "--db", "notes.db", "Why?"], "not a database"),
        (["ask", "--db", "empty.db", "Why?"], "has no tables"),
        (["ask", "--db", "postgres:/me:secret@", "Why?"], "malformed"),
        (["ask", "--db", "oracle://me:secret@127.0.0.1/x", "Why?"], "No driver"),
        (["ask", "--db", "data.db", " "], "question is empty"),
        (["ask", "--db", "data.db", "--knowledge", "nowhere", "Why?"], "nowhere"),
        (["run", "--db", "data.db", "--max-rows", "0", "SELECT 1"], "max_rows"),
        (["dashboard", "--db", "data.db", "-o", "data.db", "Loans"], ".html"),
    ],
)
def test_bad_set_up_gets_one_line(library, tmp_path, words, cause):
    Path("notes.db").write_text("These are not the tables you are looking for. " * 5)
    Path("empty.db").touch()
    done = cli(*words)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr
    assert "secret" not in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data.db", "empty.db", "notes.db"]


def test_an_outage_has_its_own_status(library, served):
    served.replies[:] = [Fails(429, "You exceeded your quota", "insufficient_quota")]
    done = cli("ask", "--db", library, "How many books are there?")
    assert done.returncode == 4
    assert "quota" in done.stderr.splitlines()[-1]


def test_arguments_beat_the_environment_and_that_beats_the_file(library, server, monkeypatch):
    Path("sqlagent.toml").write_text(f'db = "data.db"\nmodel = "file"\nbase_url = "{server.base_url}"\n')
    cli("ask", "One?")
    monkeypatch.setenv("SQLAGENT_MODEL", "environment")
    sqlagent.connect(library).ask("One?")
    sqlagent.connect(library, model="argument").ask("One?")
    assert list(dict.fromkeys(request["model"] for request in server.requests)) == ["file", "environment", "argument"]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("during", ["the model", "the query"])
def test_ctrl_c_stops(library, served, during):
    asked, release = threading.Event(), threading.Event()

    def reply(_):
        asked.set()
        release.wait(60 if during == "the model" else 0)
        return "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n"

    served.replies[:] = [reply]
    with subprocess.Popen(
        [*COMMAND, "ask", "--db", library, "--timeout", "600", "How many?"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as process:
        try:
            assert asked.wait(60)
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(1)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
            assert "Traceback" not in process.stderr.read()
        finally:
            release.set()
            process.kill()


def test_dashboard_writes_a_page(library, served):
    served.replies[:] = ["No."]
    done = cli("dashboard", "--db", library, "--json", "-o", "loans.html", "Loans")
    assert json.loads(done.stdout)["tiles"][0]["title"] in Path("loans.html").read_text("utf-8")


def test_help_imports_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True)
    assert "dashboard" in done.stdout
    assert not [name for name in ("pandas", "sqlalchemy", "sqlglot", "openai", "llama_index") if name in done.stderr]


def test_every_command_is_documented():
    manual = (Path(__file__).parents[3] / "docs" / "usage.md").read_text("utf-8")
    names = [command.name or command.callback.__name__ for command in app.registered_commands]
    assert [name for name in names if f"sqlagent {name}" not in manual] == []


@pytest.mark.real_model
def test_the_embedded_model_answers(make_db):
    path = make_db(
        "CREATE TABLE user(id INTEGER PRIMARY KEY, name TEXT, age INTEGER); INSERT INTO user(name, age) VALUES "
        "('Tom', 10), ('Jerry', 16), ('Jack', 18), ('Alice', 20), ('Bob', 22);",
        "people.db",
    )
    done = cli("ask", "--db", path, "--json", "What is the name and age of the user with age less than 18")
    assert sorted(json.loads(done.stdout)["rows"]) == [["Jerry", 16], ["Tom", 10]]


@pytest.mark.real_model
def test_the_demo_is_right_on_the_embedded_model():
    done = cli("demo")
    revenue = "SELECT SUM(total_cents) / 100.0 FROM orders WHERE status <> 9 AND ordered_at LIKE '2025%'"
    assert done.returncode == 0, done.stderr
    assert f"{sqlagent.connect().run(revenue).rows[0][0]:,.2f}" in done.stdout
    assert "Revenue" in Path("demo-dashboard.html").read_text("utf-8")


def test_what_the_settings_hide_stays_hidden_beside_a_flag(library, tmp_path):
    Path("sqlagent.toml").write_text(f"db = '{library}'\nexclude = ['books.price']")
    done = cli("run", "--exclude", "books.copies", "-o", "books.csv", "SELECT * FROM books")
    assert done.returncode == 0, done.stderr
    assert Path("books.csv").read_text("utf-8-sig").splitlines()[0] == "id,title,genre,pages"

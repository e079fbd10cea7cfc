"""The magic, in an IPython shell inside this process."""

import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import sqlagent

PINS = Path("sqlagent.pins.yaml")
SAMPLE = Path(__file__).parents[2] / "formats" / "pins_v1" / PINS
TOTAL = "SELECT SUM(units) AS units FROM sales"


@pytest.fixture
def shell(server, monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("SQLAGENT_MODEL", "scripted")
    monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    server.replies = [TOTAL]
    made = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    made.run_cell("%load_ext sqlagent").raise_error()
    made.user_ns["sales"] = pd.DataFrame({"region": ["North", "South"], "units": [3, 4]})
    yield made
    InteractiveShell.clear_instance()


@pytest.fixture
def store(make_db):
    return make_db("CREATE TABLE stock (units INTEGER); INSERT INTO stock VALUES (50), (60);")


def ask(shell, cell):
    ran = shell.run_cell(cell)
    ran.raise_error()
    return ran.result


def said(answer, code):
    return " ".join(finding.message for finding in answer.findings if finding.code == code)


@pytest.mark.parametrize(
    "question",
    [
        "How many units in sales?",
        "How many units in sales??",
        "What's the total of units in sales?",
        'Total "units" in $sales or {sales}, at 5% (all of them?',
        "Total units of sales # all regions?",
        "sales的units总数是多少？",
    ],
)
def test_a_question_arrives_as_typed(shell, question):
    for cell in ("%ask {}", "a = %ask {}\na", "if True:\n    %time 1\n    a = %ask {}\na", "%%ask\n{}\n"):
        assert ask(shell, cell.format(question)).question == question


def test_help_and_strings_are_left_alone(shell):
    assert "pinfo" in shell.transform_cell("%ask?")
    assert ask(shell, 'text = """\n%ask why?\n"""\ntext') == "\n%ask why?\n"


def test_a_frame_is_read_as_it_is_now(shell):
    assert ask(shell, "%ask Total units?").rows == [(7,)]
    shell.user_ns["sales"].loc[0, "units"] = 10
    assert ask(shell, "%ask Total units?").rows == [(14,)]


def test_named_frames_else_all_but_ipythons_own(shell):
    shell.user_ns.update(costs=pd.DataFrame({"cost": [1]}), _7=pd.DataFrame({"old": [1]}))
    assert said(ask(shell, "%ask Total units of Sales"), "source") == "Data: DataFrame sales"
    assert said(ask(shell, "%ask Total units"), "source") == "Data: DataFrames costs, sales"
    assert said(ask(shell, "%ask --on sales, costs Total units of sales"), "source") == "Data: DataFrames costs, sales"


def test_a_database_comes_before_frames_that_are_not_named(shell, server, store):
    server.replies = ["SELECT SUM(units) FROM stock"]
    Path("sqlagent.toml").write_text(f'db = "{store.name}"')
    assert said(ask(shell, "%ask Total units"), "source") == "Data: sqlagent.toml"
    with sqlagent.connect(store) as first, sqlagent.connect(store) as second:
        shell.user_ns.update(first=first, alias=first)
        answer = ask(shell, "%ask Total units")
        assert (answer.rows, said(answer, "source")) == ([(110,)], "Data: first")
        shell.user_ns.update(second=second, stock=pd.DataFrame({"units": [1]}))
        with pytest.raises(sqlagent.SqlAgentError, match="--on first, --on second"):
            ask(shell, "%ask Total units")
        with pytest.raises(sqlagent.SqlAgentError, match="stock is a DataFrame and a table of first"):
            ask(shell, "%ask Total units in stock")
        assert ask(shell, "%ask --on stock Total units in stock").rows == [(1,)]
        assert ask(shell, "%ask --on second Total units in stock").rows == [(110,)]


def test_a_frame_is_joined_to_a_database(shell, server, store):
    server.replies = ["SELECT SUM(units) - (SELECT SUM(units) FROM sales) AS unsold FROM stock"]
    with sqlagent.connect(store) as shell.user_ns["store"]:
        answer = ask(shell, "%ask --on store,sales What is left of the stock?")
        assert (answer.rows, said(answer, "source")) == ([(103,)], "Data: store with DataFrame sales")
        assert shell.user_ns["store"].run("SELECT COUNT(*) FROM stock").rows == [(2,)]


def test_frames_share_no_more_than_the_assistant(shell, server, store):
    with sqlagent.connect(store, share="schema") as shell.user_ns["sa"]:
        assert ask(shell, "%ask Total units of sales in every region").rows == [(7,)]
    assert server.requests
    assert "North" not in str(server.requests)


def test_only_a_chat_remembers(shell, server, store):
    server.replies = ["SELECT SUM(units) FROM stock"]
    with sqlagent.connect(store) as sa:
        chat = shell.user_ns["chat"] = sa.chat()
        ask(shell, "%ask --on chat Total units in stock")
        assert len(chat.turns) == 1
        with pytest.raises(sqlagent.SqlAgentError, match="depends on the cells before"):
            ask(shell, "%ask --on chat --pin And the least?")


@pytest.mark.parametrize(
    ("line", "cause"), [("", "empty"), ("--pinn Units", "--pinn"), ("--on", "--on NAME"), ("--on nope Units", "nope")]
)
def test_a_bad_line_names_its_cause(shell, line, cause):
    with pytest.raises(sqlagent.SqlAgentError, match=cause):
        ask(shell, f"%ask {line}")


def test_adding_pin_keeps_the_query_that_was_read(shell, server):
    ask(shell, "%ask Total units of sales")
    assert not PINS.exists()
    server.replies = ["SELECT SUM(units) + 1 AS units FROM sales"]
    assert ask(shell, "%ask --pin Total units of sales").sql == TOTAL
    assert ask(shell, "%ask --pin Total units of all sales").rows == [(8,)]  # an edited question is a new one
    assert ask(shell, "%ask --repin Total units of sales").rows == [(8,)]
    assert PINS.read_text().count("+ 1") == 2


def test_the_first_format_replays_with_its_doubts_and_is_written_back_the_same(shell, server):
    shutil.copy(SAMPLE, PINS)
    assert ask(shell, "%ask --on sales --pin How many units were sold?").rows == [(7,)]
    doubted = ask(shell, "%ask --on sales --pin 华北卖了多少？")
    assert (doubted.rows, doubted.confidence, server.requests) == ([(3,)], "low", [])
    assert "unmatched_word" in said(doubted, "pinned_doubt")
    ask(shell, "%ask --pin All units of sales")
    added = f"- question: All units of sales\n  source: sales\n  sql: {TOTAL}\n  confidence: medium\n"
    assert PINS.read_text("utf-8").replace(added, "") == SAMPLE.read_text("utf-8")


@pytest.mark.parametrize(("sql", "status"), [("DELETE FROM sales", "refused"), ("SELECT gone FROM sales", "failed")])
def test_a_pin_that_cannot_run_says_so_and_asks_no_model(shell, server, sql, status):
    PINS.write_text(f"version: 1\npins:\n- {{question: Units of sales, source: sales, sql: {sql}}}")
    answer = ask(shell, "%ask --pin Units of sales")
    assert (answer.status, server.requests) == (status, [])
    assert "no longer runs" in answer.text


def test_a_failure_is_not_pinned(shell, server):
    server.replies = ["SELECT nothing FROM nowhere"]
    assert said(ask(shell, "%ask --pin Total units of sales"), "not_pinned")
    assert not PINS.exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version: 2\npins: []", "Upgrade"),
        ("version: 1\npins: [\n", "line 3"),
        ("version: 1\npins:\n- question: Why", "pin 1"),
        ("version: 1\npins:\n- {question: a, source: b, sql: c}\n- {question: a, source: b, sql: d}", "repeats"),
    ],
)
def test_a_damaged_file_is_reported_and_kept(shell, text, cause):
    PINS.write_text(text)
    with pytest.raises(sqlagent.SqlAgentError, match=cause):
        ask(shell, "%ask --repin Total units of sales")
    assert PINS.read_text() == text

import json
import subprocess
import sys
from pathlib import Path

import gym
import pytest


@pytest.fixture
def query(make_db, server, monkeypatch):
    """Runs the command, and fails if it calls the model."""
    monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
    command = [sys.executable, "-m", "sqlagent", "query", "--db", make_db(gym.SCRIPT), "--knowledge", gym.knowledge()]
    yield lambda *words: subprocess.run([*command, *words], capture_output=True, encoding="utf-8", timeout=300)
    assert server.requests == []


def test_every_part_reaches_the_query(query):
    split = ["-m", "takings", "--metric", "late rate", "--by", "month", "--by", "visits.sport"]
    kept = ["--where", "visits.paid < 300", "--where", "{takings} > 0", "--period", "2024-01-10..2024-02-29"]
    done = query(*split, *kept, "--order", "-takings", "--limit", "1", "--per", "month", "--json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["query"]["order"]) == (0, ["-takings"])
    assert answer["rows"] == [["2024-01", "squash", 100, 0], ["2024-02", "squash", 150, 0]]


def test_the_percentages_of_a_column_have_one_number_of_decimals(query):
    done = query("-m", "share(SUM(visits.paid * visits.paid * visits.paid))", "--by", "visits.paid")
    cells = [line.split() for line in done.stdout.splitlines()]
    shares = [row[1] for row in cells if len(row) == 2 and row[1].endswith("%")]
    assert shares == ["48.00%", "27.78%", "14.22%", "6.00%", "3.56%", "0.44%"]


def test_the_terminal_shows_formats_and_the_file_holds_numbers(query):
    done = query("-m", "late rate", "-m", "tips", "-m", "takings", "--by", "month", "-o", "months.csv")
    lines = [line.split() for line in done.stdout.splitlines()]
    assert ["Month", "Late", "rate", "Tips", "Takings", "(USD)"] in lines
    assert ["2024-02", "50%", "4.00", "450"] in lines
    assert "2024-02,0.5,4.0,450.0" in Path("months.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ([], 1, "The metrics are: takings"),
        (["-m", "takins"], 1, "Did you mean takings?"),
        (["-m", "takings", "--period", "2024-03..2024-01"], 1, "ends before it starts"),
        (["-m", "takings", "--limit", "0"], 2, "limit must be a whole number above 0"),
        (["-m", "takings", "-o", "rows.txt"], 2, "Cannot write rows.txt"),
        (["-m", "COUNT(matches.id)", "--by", "members.town"], 5, "matches.loser_id.town, matches.winner_id.town"),
    ],
)
def test_a_bad_query_gives_no_number(query, words, status, said):
    done = query(*words)
    assert (done.returncode, done.stdout) == (status, "")
    assert said in done.stderr


def test_a_name_that_is_unknown_for_a_broken_file_says_so(query, tmp_path):
    (tmp_path / "broken.yaml").write_text("```yaml\nmetrics: []\n```")
    done = query("-m", "late rate", "--knowledge", tmp_path / "broken.yaml")
    assert (done.returncode, done.stdout) == (1, "")
    assert "broken.yaml:1: not valid YAML" in done.stderr


def test_redirected_output_is_utf_8_whatever_the_code_page(query, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = query("-m", "takings", "--by", "month", "--where", "visits.sport <> '壁球'")
    assert done.returncode == 0 and "450" in done.stdout and "'壁球'" in done.stdout

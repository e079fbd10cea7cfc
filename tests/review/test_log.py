"""Who asked what, with no result."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from scripted import Fails
from stall import OF_PRICE, OF_PROFIT, REVENUE

import sqlagent
from sqlagent.assistant import team_of
from sqlagent.core.errors import ModelError, SetupError
from sqlagent.core.settings import home
from sqlagent.interfaces.notebook.pins import replay
from sqlagent.memory.pins import Pin
from sqlagent.memory.state_file import state_path
from sqlagent.review.desk import Desk

SAMPLE = Path(__file__).parents[1] / "formats" / "log_v1" / "store.sql"
NAMES = "SELECT name FROM buyers"


def requests(firm, **which):
    return Desk(team_of(firm)).requests(500, **which)[::-1]


def log_path(firm):
    return state_path("log", team_of(firm).database.identity)


def test_each_way_of_asking_is_logged_once_and_no_result_is(firm, tmp_path):
    north = firm.as_user("north")
    answer, chat = north.ask(REVENUE), north.chat()
    chat.ask(REVENUE)
    assert chat.run(NAMES).rows == [("Bergqvist",)]
    doubted = north.run(f"{NAMES} WHERE name = 'bergqvis'")
    assert "Bergqvist" in " ".join(each.message for each in doubted.findings)
    north.query(["gain"]).refine(by=["buyers.name"])
    north.fix("SELECT nme FROM buyers", use_model=False)
    north.explain(NAMES)
    board = north.dashboard("Deals overview")
    board.add(REVENUE).add(answer).add(sql=NAMES)
    north.open_dashboard(board.save(tmp_path / "board.yaml"))
    north.report("Why did gain change in February 2025?")
    (tmp_path / "flow.yaml").write_text(f"version: 1\nsteps:\n  a: {{ask: '{REVENUE}'}}\n")
    assert north.run_workflow(tmp_path / "flow.yaml").status == "answered"
    north.correct(answer, OF_PROFIT)
    replay(Pin("Who buys?", "firm", NAMES), team_of(north))

    logged = requests(firm)
    ways = "ask chat run run query query fix explain dashboard tile tile dashboard report workflow correction run"
    assert [each["way"] for each in logged] == ways.split()
    assert all(each["user"] == "north" and "SELECT" in each["sql"] for each in logged)
    first, usage = logged[0], answer.usage
    assert (first["question"], first["sql"], first["confidence"]) == (REVENUE, answer.sql, answer.confidence)
    assert (first["calls"], first["prompt_tokens"]) == (usage.calls, usage.prompt_tokens) != (0, 0)
    assert logged[3]["codes"] == [each.code for each in doubted.findings]
    content = log_path(firm).read_bytes()
    assert not [value for value in (b"Bergqvist", b"5500316", b"5,500,316", b"4500109") if value in content]
    assert log_path(firm).stat().st_mode & 0o077 == 0


def test_what_an_admin_should_check(firm, server):
    north, south = firm.as_user("north"), firm.as_user("south")
    chat = north.chat()
    chat.ask(REVENUE)
    chat.correct(OF_PROFIT)
    south.remember(REVENUE, south.ask(REVENUE).sql)
    south.ask("What is the average revenue of patrons?")
    stopped = south.stream("How many patrons are there?")
    next(stopped)
    stopped.close()
    server.replies = [Fails(400)]
    with pytest.raises(ModelError):
        south.chat().ask("How many vendors?")
    with pytest.raises(SetupError):
        south.query(limit=-1)

    corrected, doubted, failed = requests(firm, to_check=True)
    assert (corrected["concern"], corrected["sql"], corrected["corrected_sql"]) == ("corrected", OF_PRICE, OF_PROFIT)
    assert (doubted["concern"], doubted["unmatched"]) == ("doubted", ["revenue", "patrons"])
    assert (failed["question"], failed["calls"]) == ("How many vendors?", 1) and failed["codes"][0].endswith("Error")
    of_south = requests(firm, user="south")
    assert [each["status"] for each in of_south] == ["answered", "answered", "stopped", "failed", "failed"]
    assert [each["confirmed"] for each in of_south] == [True, False, False, False, False]
    assert [(each.word, each.count, each.users) for each in Desk(team_of(firm)).words()] == [
        ("revenue", 3, 2),
        ("patrons", 1, 1),
    ]


def test_clients_at_once_lose_no_row(firm):
    users = [firm.as_user("north"), firm.as_user("south")]
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(lambda number: users[number % 2].run(f"SELECT {number}"), range(96)))
    expected = {(("north", "south")[number % 2], f"SELECT {number}") for number in range(96)}
    assert sorted((each["user"], each["sql"]) for each in requests(firm)) == sorted(expected)


def test_format_1_opens_and_what_is_too_old_leaves_the_file(firm, memory, monkeypatch):
    log_path(firm).parent.mkdir(parents=True)
    with closing(sqlite3.connect(log_path(firm))) as db:
        db.executescript(SAMPLE.read_text())
    memory("list")  # to connect is enough
    assert b"ancient riddle" not in log_path(firm).read_bytes()
    [kept] = json.loads(memory("log", "--json"))
    assert (kept["user"], kept["unmatched"], kept["correction"]) == ("south", ["patrons"], "count the buyers")
    monkeypatch.setenv("SQLAGENT_LOG_DAYS", "30")
    assert "no such request" in memory("log") and b"patrons" not in log_path(firm).read_bytes()
    monkeypatch.setenv("SQLAGENT_LOG_DAYS", "a month")
    assert "SQLAGENT_LOG_DAYS must be a whole number" in memory("log")


def test_a_log_that_cannot_be_written_is_said_and_costs_no_answer(firm, caplog):
    log_path(firm).parent.mkdir(parents=True)
    log_path(firm).write_text("not a database, but long enough to be taken for a damaged one")
    answer = firm.as_user("north").ask(REVENUE)
    assert answer.rows == [(5500316,)] and "not_logged" in [each.code for each in answer.findings]
    assert str(log_path(firm)) in caplog.text and log_path(firm).read_text().startswith("not a database")


def test_there_is_no_log_without_an_access_file(db, settings):
    with sqlagent.connect(db) as alone:
        assert alone.run(NAMES).rows
    assert not (home() / "log").exists()

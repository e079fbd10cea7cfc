import json
from pathlib import Path

import pytest
from scripted import Calls, Fails, ScriptedServer
from typer.testing import CliRunner

from sqlagent.interfaces.cli.app import app


@pytest.fixture
def db(make_db):
    return make_db("CREATE TABLE pets(id INTEGER PRIMARY KEY, kind TEXT); INSERT INTO pets VALUES (1, 'axolotl');")


def healthy(sent):
    is_asked_to_call = "weather" in sent["messages"][-1]["content"]
    return Calls("weather", {"city": "Oslo"}) if is_asked_to_call else "SELECT COUNT(*) FROM pets"


def doctor(*words):
    done = CliRunner().invoke(app, ["doctor", "--json", *map(str, words)], catch_exceptions=False)
    return done.exit_code, {(each["subject"], each["test"]): each for each in json.loads(done.stdout)}


def states(checks, subject):
    return {test: check["state"] for (about, test), check in checks.items() if about == subject}


def test_a_sound_setup(db, server):
    server.replies[:] = [healthy]
    Path("k.yaml").write_text("metrics: [{name: herd, table: pets, sql: COUNT(pets.id)}]")
    words = ["doctor", "--db", str(db), "--knowledge", "k.yaml", "--base-url", server.base_url]
    done = CliRunner().invoke(app, words, catch_exceptions=False)
    tests = [line.split()[:2] for line in done.stdout.splitlines() if line.startswith(" ")]
    assert tests == [["ok", f"{test}:"] for test in ("opens", "fits", "reachable", "context", "tools", "question")]
    assert done.exit_code == 0
    assert "pets" in json.dumps(server.requests[-1])


def test_each_model_in_use_is_tested_and_no_other(db, server):
    server.replies[:] = [healthy]
    with ScriptedServer(Fails(401)) as locked, ScriptedServer() as unused:
        Path("sqlagent.toml").write_text(
            f'db = "{db.name}"\nmodel = "a"\n[models.a]\nbase_url = "{locked.base_url}"\nfallbacks = ["b"]\n'
            f'[models.b]\nbase_url = "{server.base_url}"\n[models.c]\nbase_url = "{unused.base_url}"'
        )
        status, checks = doctor()
    assert (status, states(checks, "model a"), unused.requests) == (1, {"reachable": "fault"}, [])
    assert "[models.a]" in checks["model a", "reachable"]["message"]
    assert set(states(checks, "model b").values()) == {"ok"}


@pytest.mark.parametrize(
    ("saved", "words", "is_sent"), [("", [], True), ("", ["--share", "schema"], False), ('share = "schema"', [], False)]
)
def test_share_holds(make_db, db, server, saved, words, is_sent):
    make_db("INSERT INTO pets VALUES (2, 'axolotl'), (3, 'newt'), (4, 'newt');")
    server.replies[:] = [healthy]
    Path("sqlagent.toml").write_text(saved)
    assert doctor("--db", db, "--base-url", server.base_url, *words)[0] == 0
    assert ("axolotl" in json.dumps(server.requests)) == is_sent


def test_a_missing_model_is_not_downloaded(db, tmp_path, monkeypatch):
    monkeypatch.setenv("SQLAGENT_MODEL_CACHE", str(tmp_path / "models"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    status, checks = doctor("--db", db)
    assert (status, (tmp_path / "models").exists()) == (0, False)
    assert "--download" in checks["model by default", "reachable"]["message"]


def test_a_fault_in_the_data_does_not_stop_the_other_tests(db, server):
    server.replies[:] = [healthy]
    Path("k.yaml").write_text("metrics: [{name: herd, table: pets, sql: SUM(pets.legs)}]")
    status, checks = doctor("--db", db, "--knowledge", "k.yaml", "--base-url", server.base_url)
    assert (status, checks["model by default", "question"]["state"]) == (1, "ok")
    assert "legs" in checks["knowledge", "fits"]["message"]
    status, checks = doctor("--db", "missing.db", "--base-url", server.base_url)
    assert (status, states(checks, "database")) == (1, {"opens": "fault"})
    assert checks["model by default", "tools"]["state"] == "ok"


@pytest.mark.parametrize(
    ("reply", "test", "state", "words"),
    [
        ("SELECT COUNT(*) FROM pets", "tools", "note", "explore = false"),
        (lambda sent: Fails(400, "does not support tools") if "tools" in sent else "OK", "tools", "note", "plain text"),
        ("SELECT COUNT(*) + 1 FROM pets", "question", "note", "not the number of rows"),
        ("SELECT FROM WHERE", "question", "fault", "larger model"),
        (healthy, "context", "note", "OLLAMA_CONTEXT_LENGTH"),
    ],
)
def test_it_says_what_to_change(db, server, reply, test, state, words):
    server.replies[:] = [reply]
    server.pages["/models"] = {"data": [{"id": "m", "max_model_len": 4096}]}
    check = doctor("--db", db, "--base-url", server.base_url, "--model", "m")[1]["model m", test]
    assert check["state"] == state
    assert words in check["message"]

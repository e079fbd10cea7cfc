"""A database under another name or address."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

import sqlagent
from sqlagent.assistant import team_of
from sqlagent.interfaces.cli.app import app
from sqlagent.memory.state_file import state_path

HIVES = "CREATE TABLE hives (id INT, frames INT); INSERT INTO hives VALUES (1, 8)"
COUNT = "SELECT COUNT(*) FROM hives"


@pytest.fixture(autouse=True)
def home(isolated, tmp_path, monkeypatch):
    monkeypatch.setenv("SQLAGENT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def teach(source):
    with sqlagent.connect(source) as sa:
        sa.remember("How many hives?", COUNT)
        sa.remember("How many frames?", "SELECT SUM(frames) FROM hives")
        sa.chat().run(COUNT)
        return team_of(sa).database.identity


def offers(source):
    """On the first answer, and on the second."""
    with sqlagent.connect(source) as sa:
        assert not sa.memories() or sa.chats()
        return [any(finding.code == "moved" for finding in sa.run(COUNT).findings) for _ in range(2)]


def memory(*words):
    return CliRunner().invoke(app, ["memory", *map(str, words)], catch_exceptions=False).output


def test_a_renamed_file_is_offered_its_memory_and_gets_it_only_when_told(make_db, home):
    old = make_db(HIVES)
    identity = teach(old)
    board = home / "dashboards" / identity / "one.yaml"
    board.parent.mkdir(parents=True)
    board.write_text("version: 1")
    assert offers(shutil.copy(old, "copy.db")) == [False, False]
    new = old.rename("renamed.db")
    assert offers(make_db("CREATE TABLE hives (queen TEXT)", "unlike.db")) == [False, False]
    assert offers(new) == [True, False]
    assert f"{identity}  {old}" in memory("list", "--db", new)

    with sqlagent.connect(new) as sa:
        assert (sa.memories(), sa.chats()) == ([], [])
        sa.remember("How many frames?", "SELECT MAX(frames) FROM hives")
        assert "memories: 1. Copied chats: 1" in memory("carry", "--db", new, identity)
        assert "memories: 0. Copied chats: 0" in memory("carry", "--db", new, old)
        assert {each.sql for each in sa.memories()} == {COUNT, "SELECT MAX(frames) FROM hives"}
        assert [turn.sql for turn in sa.chat(sa.chats()[0].id).turns] == [COUNT]
    assert len(list(home.glob("dashboards/*/one.yaml"))) == 2
    assert offers(new) == [False, False]
    for place, words in (("never.db", "No memories or chats"), (new, "where the database is now")):
        with pytest.raises(sqlagent.SqlAgentError, match=words):
            memory("carry", "--db", new, place)


def test_what_is_carried_keeps_its_age_and_yields_to_todays_lessons(make_db):
    old = make_db(HIVES)
    with sqlagent.connect(old) as sa:
        sa.remember("Always give weights in pounds")
        sa.remember("How many full hives?", f"{COUNT} WHERE frames = 6")
        stored = state_path("memory", team_of(sa).database.identity)
    with closing(sqlite3.connect(stored)) as db, db:
        db.execute("UPDATE memories SET created = '2020-01-01T00:00:00+00:00'")
    new = old.rename("renamed.db")
    with sqlagent.connect(new) as sa:
        sa.remember("Always give weights in kilos")
        sa.remember("full means frames = 8")
        assert "memories: 1." in memory("carry", "--db", new, old)
        assert [each.kind for each in sa.memories()] == ["lesson", "instruction", "instruction"]
        assert [text.split()[-1] for text in team_of(sa).memory.instructions()] == ["pounds", "kilos"]


@pytest.mark.engines("postgres")
def test_a_server_under_another_host_name(engine):
    engine.run(HIVES)
    teach(engine.url)
    renamed = engine.url.replace("127.0.0.1", "localhost")
    assert offers(renamed) == [True, False]
    assert "memories: 2. Copied chats: 1" in memory("carry", "--db", renamed, engine.url)


def test_the_stored_format_of_a_place_is_read(make_db, home):
    path = make_db(HIVES)
    identity = teach(path)
    sample = json.loads((Path(__file__).parents[1] / "formats" / "place_v1.json").read_text())
    (home / "places" / f"{identity}.json").write_text(json.dumps(sample | {"key": identity}))
    assert "postgresql://reader@old-host/bees" in memory("carry", "--db", shutil.copy(path, "copy.db"))

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from scripted import ScriptedServer

import sqlagent

LIBRARY = (Path(__file__).parent / "library.sql").read_text("utf-8")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, tmp_path_factory):
    """No test sees the developer's settings, or reaches a real model server by accident."""
    for name in [name for name in os.environ if name.startswith("OPENAI_") or name == "SQLAGENT_MODEL"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SQLAGENT_HOME", str(tmp_path_factory.getbasetemp() / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def make_db(tmp_path):
    """Runs a script on a SQLite file, as another program would, and gives its path."""

    def make(script, name="data.db"):
        with closing(sqlite3.connect(tmp_path / name)) as db:
            db.executescript(script)
        return tmp_path / name

    return make


@pytest.fixture
def library(make_db):
    return make_db(LIBRARY)


@pytest.fixture
def server():
    with ScriptedServer("SELECT 1") as running:
        yield running


@pytest.fixture
def sa(library, server):
    with sqlagent.connect(library, **server.settings) as assistant:
        yield assistant

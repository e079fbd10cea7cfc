import logging
import os
import sqlite3
from contextlib import ExitStack, closing
from functools import cache
from logging.handlers import BufferingHandler
from pathlib import Path

import pytest
import servers
from scratch import ENGINES, Scratch, on_server
from scripted import ScriptedServer

import sqlagent

LIBRARY = (Path(__file__).parent / "library.sql").read_text("utf-8")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, tmp_path_factory):
    """No test sees the developer's settings, or reaches a real model server by accident."""
    for name in [name for name in os.environ if name.startswith("OPENAI_") or name == "SQLAGENT_MODEL"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SQLAGENT_HOME", str(tmp_path_factory.getbasetemp() / "home"))
    monkeypatch.setenv("SQLAGENT_EMBEDDING_MODEL", "none")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def failed_repairs():
    """For a user, a repair that raises is only logged. Here it fails the test, unless the test clears this list."""
    logger, handler = logging.getLogger("sqlagent.sql.repairs"), BufferingHandler(capacity=float("inf"))
    logger.addHandler(handler)
    yield handler.buffer
    logger.removeHandler(handler)
    if handler.buffer:
        pytest.fail("\n\n".join(map(handler.format, handler.buffer)), pytrace=False)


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


def pytest_configure(config):
    config.addinivalue_line("markers", "engines(*names): the engines that the `engine` fixture runs on; default all")


def pytest_generate_tests(metafunc):
    if "engine" in metafunc.fixturenames:
        marker = metafunc.definition.get_closest_marker("engines")
        metafunc.parametrize("engine", marker.args if marker else ENGINES, indirect=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run, one worker starts Trino, and a file's other tests share their fixtures."""
    for item in items:
        starts_its_own = "server_url" in item.fixturenames and "engine" not in item.fixturenames
        item.add_marker(pytest.mark.xdist_group("trino" if "trino" in item.name or starts_its_own else item.path.stem))


@pytest.fixture(scope="session")
def server_url():
    """Gives the URL of a database server by its name, starting the server on first use."""
    with ExitStack() as stack:

        @cache
        def url(name):
            try:
                return stack.enter_context(servers.running(name))
            except servers.Absent as absent:
                (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No {name} server: {absent}")

        yield url


@pytest.fixture
def engine(request, tmp_path, server_url):
    """An empty database on each engine in turn."""
    name = request.param
    if name in ("sqlite", "duckdb"):
        yield Scratch(name, f"{name}:///{tmp_path / f'scratch.{name}'}")
    else:
        with on_server(name, server_url(name)) as scratch:
            yield scratch

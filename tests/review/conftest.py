import pytest
import stall
from typer.testing import CliRunner

import sqlagent
from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.app import app


@pytest.fixture
def settings(isolated, tmp_path, monkeypatch):
    monkeypatch.setenv("SQLAGENT_HOME", str(tmp_path / "home"))
    return stall.settings(tmp_path)


@pytest.fixture
def db(make_db):
    return make_db(stall.SCRIPT)


@pytest.fixture
def firm(db, settings, server):
    server.replies = [stall.OF_PRICE]
    with sqlagent.connect(db, **settings, **server.settings) as assistant:
        yield assistant


@pytest.fixture
def memory(db, settings):
    """Runs `sqlagent memory ...` on a connection of its own, as another process would."""

    def run(*arguments, db=db):
        flags = ["--db", db, "--access", settings["access"], "--knowledge", settings["knowledge"]]
        result = CliRunner().invoke(app, ["memory", *map(str, (*arguments, *flags))])
        if isinstance(result.exception, SetupError):
            return str(result.exception)
        assert result.exception is None or isinstance(result.exception, SystemExit), result.exception
        return result.output

    return run

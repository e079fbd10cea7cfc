"""`sqlagent knowledge` with `--user`."""

import json

import pytest
from stall import OF_PRICE, OF_PROFIT, REVENUE
from typer.testing import CliRunner

from sqlagent.assistant import team_of
from sqlagent.interfaces.cli.app import app
from sqlagent.review.desk import Desk


@pytest.fixture
def knowledge(db, settings):
    def run(command, user):
        flags = ["--db", db, "--access", settings["access"], "--knowledge", settings["knowledge"], "--user", user]
        return CliRunner().invoke(app, ["knowledge", command, *map(str, flags)])

    return run


def test_an_export_has_its_users_pairs_and_the_approved_ones(firm, knowledge):
    def exported(user):
        return {json.loads(line)["messages"][1]["content"] for line in knowledge("export", user).stdout.splitlines()}

    firm.as_user("boss").remember("What did the heron pay?", OF_PRICE)
    firm.as_user("north").remember("What did the gull earn?", OF_PROFIT)
    Desk(team_of(firm)).confirm(REVENUE, OF_PRICE)
    assert exported("north") == {"What did the gull earn?", REVENUE}
    assert exported("boss") == {"What did the heron pay?", REVENUE}


def test_only_an_admin_drafts_into_the_folder(knowledge, settings):
    def files():
        return sorted(path.name for path in settings["knowledge"].iterdir())

    assert "Only an admin" in str(knowledge("init", "north").exception)
    assert files() == ["stall.yaml"]
    assert knowledge("init", "boss").exit_code == 0
    assert files() == ["schema.yaml", "stall.yaml"]

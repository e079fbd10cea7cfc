from pathlib import Path

import jsonschema
import yaml
from importing import BIKES
from typer.testing import CliRunner

import sqlagent
from sqlagent.interfaces.cli.app import app
from sqlagent.knowledge.json_schema import json_schema
from sqlagent.knowledge.load import load_knowledge
from sqlagent.knowledge.write import write_knowledge

SAMPLE = Path(__file__).parents[1] / "formats" / "knowledge_v3" / "drafts.yaml"


def test_only_what_is_no_draft_is_used(make_db):
    with sqlagent.connect(make_db(BIKES), SAMPLE) as assistant:
        assert assistant.query(["time ridden"], where=["short ride"]).rows == [(10,)]
        assert assistant.query(["takings"]).status == "failed"
        assert assistant.query(["time ridden"], where=["long ride"]).status == "failed"
    assert load_knowledge(SAMPLE).joins == ()


def test_drafts_read_back_and_meet_the_schema(tmp_path):
    known = load_knowledge(SAMPLE)
    write_knowledge(known, tmp_path / "k.yaml")
    assert len(known.proposals) == 4
    assert load_knowledge(tmp_path / "k.yaml").model_dump() == known.model_dump()
    for path in (SAMPLE, tmp_path / "k.yaml"):
        assert yaml.safe_load(path.read_text("utf-8"))["version"] == 3
        jsonschema.validate(yaml.safe_load(path.read_text("utf-8")), json_schema())


def test_a_file_without_drafts_stays_one_that_older_releases_open(tmp_path):
    write_knowledge(load_knowledge(SAMPLE).model_copy(update={"proposals": ()}), tmp_path / "k.yaml")
    assert yaml.safe_load((tmp_path / "k.yaml").read_text("utf-8"))["version"] == 2


def test_check_counts_the_drafts(make_db):
    result = CliRunner().invoke(app, ["knowledge", "check", "--db", str(make_db(BIKES)), "--knowledge", str(SAMPLE)])
    assert result.exit_code == 0
    assert "neither used nor checked: 4" in result.stdout

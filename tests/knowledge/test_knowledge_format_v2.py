from pathlib import Path

import jsonschema
import pytest
import yaml
from typer.testing import CliRunner

import sqlagent
from sqlagent.interfaces.cli.app import app
from sqlagent.knowledge.json_schema import json_schema
from sqlagent.knowledge.load import load_knowledge
from sqlagent.knowledge.write import write_knowledge

SAMPLE = Path(__file__).parents[1] / "formats" / "knowledge_v2" / "storage.yaml"
STORAGE = """
CREATE TABLE leases (id INTEGER PRIMARY KEY, moved_in DATE, moved_out DATE, monthly_rent INT, note TEXT);
CREATE TABLE jobs (id INTEGER PRIMARY KEY, lease_id INT REFERENCES leases, reported DATE, finished DATE, cost INT);
CREATE TABLE counts (day DATE, floor TEXT, boxes INT);
INSERT INTO leases VALUES (1, '2023-12-01', '2024-02-29', 100, 'a'), (2, '2024-01-31', NULL, 60, 'b');
INSERT INTO jobs VALUES (1, 1, '2023-12-30', '2024-01-02', 16), (2, 2, '2024-01-31', '2024-02-01', 30);
INSERT INTO counts VALUES ('2024-01-15', 'A', 1), ('2024-01-30', 'A', 2), ('2024-01-30', 'B', 4),
    ('2024-02-09', 'A', 8);
"""


def test_version_2_opens_whole(make_db):
    with sqlagent.connect(make_db(STORAGE), SAMPLE) as assistant:
        metrics = ["rent", "leases ever", "repairs", "boxes", "repair share"]
        answer = assistant.query(metrics, by=["month"], period=["2024-01", "2024-02"])
    assert answer.rows == [("2024-01", 160, 2, 16, 6, 0.1), ("2024-02", 60, 2, 30, 8, 0.5)]


def test_what_is_written_reads_back_and_meets_the_schema(tmp_path):
    known = load_knowledge(SAMPLE)
    write_knowledge(known, tmp_path / "k.yaml")
    assert load_knowledge(tmp_path / "k.yaml").model_dump() == known.model_dump()
    for path in (SAMPLE, tmp_path / "k.yaml"):
        jsonschema.validate(yaml.safe_load(path.read_text("utf-8")), json_schema())


@pytest.mark.parametrize(
    ("entries", "fault"),
    [
        ('{name: a, formula: "{b} + 1"}, {name: b, formula: "{rent} / {a}"}', "goes in a circle: a → b → a"),
        ('{name: a, formula: "{a} * 2"}', "goes in a circle: a → a"),
        ('{name: a, formula: "{rent} + a"}', "goes in a circle: a → a"),
        ('{name: a, formula: "{rnet} * 12"}', "no metric is named 'rnet' (did you mean {rent}?)"),
        ('{name: a, formula: "{rent} * * 2"}', "parses"),
        ("{name: a, formula: {rent}}", "put it in quotes"),
        ('{name: a, formula: "{rent}", table: leases}', "either a 'formula', or a 'table'"),
        ("{name: a, table: jobs, sql: COUNT(*), time: jobs.done}", "no column 'jobs.done'"),
        ("{name: a, table: leases, sql: COUNT(*), time: note}", "leases.note cannot be read as dates"),
        ("{name: a, table: jobs, sql: COUNT(*), time: counts.day}", "No join leads from jobs to counts.day"),
        ("{name: a, table: jobs, sql: COUNT(*), time: [reported]}", "a balance's two"),
        ("{name: a, table: jobs, sql: COUNT(*), time: [reported, finished], snapshot: true}", "both a balance and"),
        ("{name: a, table: jobs, sql: COUNT(*), format: euro}", "expected percent, money or number"),
        ("{name: a, table: jobs, sql: COUNT(*), better: more}", "expected higher or lower"),
    ],
)
def test_check_names_the_fault(make_db, entries, fault):
    Path("k").mkdir()
    Path("k/good.yaml").write_text(SAMPLE.read_text("utf-8"))
    Path("k/new.yaml").write_text(f"version: 2\nmetrics: [{entries}]")
    result = CliRunner().invoke(app, ["knowledge", "check", "--db", str(make_db(STORAGE)), "--knowledge", "k"])
    assert result.exit_code == 1
    assert result.stdout.startswith("new.yaml:2:")
    assert fault in " ".join(result.stdout.split())


def test_a_formula_over_something_hidden_goes_with_it(make_db):
    with sqlagent.connect(make_db(STORAGE), SAMPLE, exclude=["jobs.cost"]) as assistant:
        answer = assistant.query(["repair share"])
    assert (answer.status, answer.rows) == ("failed", [])
    assert "cost" not in str(answer.to_dict())

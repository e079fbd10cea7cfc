import json
from pathlib import Path

import pytest
from scripted import Fails
from typer.testing import CliRunner

import sqlagent
from sqlagent.db.sample import sample_database, sample_knowledge
from sqlagent.interfaces.cli.app import app
from sqlagent.knowledge.load import load_knowledge

FARM = """
CREATE TABLE barns(id INTEGER PRIMARY KEY, town TEXT, rent INT);
CREATE TABLE cows(id INTEGER PRIMARY KEY, barn_id INT REFERENCES barns(id), status INT, weight_kg REAL, born_at INT);
INSERT INTO barns VALUES (1, 'Oslo', 5);
INSERT INTO cows VALUES (1, 1, 1, 500, 1700000000), (2, 1, 1, 600, 1700000001), (3, 1, 4, 550, 1700000002);
"""
FAULTY = """tables:
  cows:
    columns:
      id: {codes: {1: first}}
      status: {codes: {1: well, 7: sold, x: odd}}
joins:
  - {from: cows.barn_id, to: barns.id}
  - {from: barns.id, to: cows.barn_id}
  - {from: cows.status, to: barns.rent}
metrics:
  - {name: near, table: cows, sql: COUNT(*), where: barns.town = 'Oslo'}
  - {name: bad, table: cows, sql: NO_SUCH(status)}
filters:
  - {name: well, table: cows, sql: status = 1}
  - {name: local, table: barns, sql: town = 'Rome'}
examples:
  - {question: good, sql: SELECT id FROM cows}
  - {question: bad, sql: SELECT gone FROM cows}
"""


def knowledge(*arguments):
    return CliRunner().invoke(app, ["knowledge", *map(str, arguments)])


def model_flags(server):
    return "--model", "scripted", "--base-url", server.base_url


@pytest.fixture
def farm(make_db):
    return make_db(FARM)


def test_the_sample_shop_has_no_faults():
    result = knowledge("check", "--db", sample_database(), "--knowledge", sample_knowledge())
    assert (result.exit_code, result.stdout) == (0, "No faults.\n")


def test_check_reports_by_file_and_line(engine):
    engine.run(
        "CREATE TABLE barns(id INT, town VARCHAR(9), rent INT); CREATE TABLE cows(id INT, barn_id INT, status INT);"
        "INSERT INTO barns VALUES (1, 'Oslo', 5); INSERT INTO cows VALUES (1, 1, 1), (2, 1, 1)"
    )
    Path("k").mkdir()
    Path("k/a.yaml").write_text(FAULTY)
    Path("k/b.md").write_text("- `cows.id`, `notes.md`, `SELECT c.id FROM cows c`\n- `SUM(cows.milk)`\n- `pigs.id`")
    result = knowledge("check", "--db", engine.url, "--knowledge", "k", "--json")
    faults = {f"{fault['file']}:{fault['line']}": fault["message"] for fault in json.loads(result.stdout)}
    expected = {
        "a.yaml:5": "the code 7, x",
        "a.yaml:8": "not unique",
        "a.yaml:9": "matches no rows",
        "a.yaml:11": "cows leads to barns.town in more than one way",
        "a.yaml:12": "the term 'bad'",
        "a.yaml:15": "no row meets it",
        "a.yaml:18": "no column gone",
        "b.md:2": "cows.milk",
        "b.md:3": "no table 'pigs'",
    }
    assert (result.exit_code, list(faults)) == (1, list(expected))
    assert [place for place, words in expected.items() if words not in faults[place]] == []


def test_init_drafts_from_the_database(farm):
    assert knowledge("init", "--db", farm, "--exclude", "barns.rent").exit_code == 0
    known = load_knowledge("knowledge")
    cows = known.tables["cows"].columns
    assert (cows["status"].codes, cows["weight_kg"].unit) == ({"1": "", "4": ""}, "kg")
    assert cows["born_at"].description == "Unix time in seconds"
    assert [join.ends for join in known.joins] == [(["cows.barn_id"], ["barns.id"])]
    assert list(known.tables) == ["cows"] and "{}" not in Path("knowledge/schema.yaml").read_text()
    assert "rent" not in Path("knowledge/schema.yaml").read_text()
    assert knowledge("check", "--db", farm, "--knowledge", "knowledge").stdout == "No faults.\n"


GYM = """
CREATE TABLE clubs(id INT, town VARCHAR(9));
CREATE TABLE memberships(id INT, club_id INT, started DATE, ended DATE, monthly_fee INT, joining_fee INT);
CREATE TABLE towels(counted DATE, club_id INT, stock INT, lost INT);
INSERT INTO clubs VALUES (1, 'Oslo'), (2, 'Rome');
INSERT INTO memberships VALUES (1, 1, DATE '2024-01-05', DATE '2024-03-01', 30, 50),
    (2, 1, DATE '2024-02-11', NULL, 45, 20), (3, 2, DATE '2024-02-20', NULL, 30, 0);
INSERT INTO towels VALUES (DATE '2024-01-31', 1, 90, 3), (DATE '2024-01-31', 2, 40, 5),
    (DATE '2024-02-29', 1, 85, 5), (DATE '2024-02-29', 2, 38, 2)
"""


def test_init_proposes_joins_and_metrics_that_pass_the_check(engine):
    engine.run(GYM.replace("DATE '", "'") if engine.name == "sqlite" else GYM)
    assert knowledge("init", "--db", engine.url).exit_code == 0
    known = load_knowledge("knowledge")
    assert sorted(join.table for join in known.joins if join.target == "clubs") == ["memberships", "towels"]
    in_force = ("memberships.started", "memberships.ended")
    assert {metric.name: (metric.sql, metric.time, metric.snapshot) for metric in known.metrics} == {
        "number of clubs": ("COUNT(DISTINCT clubs.id)", "", False),
        "monthly fee": ("SUM(memberships.monthly_fee)", in_force, False),
        "active memberships": ("COUNT(DISTINCT memberships.id)", in_force, False),
        "number of memberships": ("COUNT(DISTINCT memberships.id)", "memberships.started", False),
        "total joining fee": ("SUM(memberships.joining_fee)", "memberships.started", False),
        "stock": ("SUM(towels.stock)", "towels.counted", True),
        "total lost": ("SUM(towels.lost)", "towels.counted", False),
    }
    assert all("Check" in metric.description for metric in known.metrics if metric.snapshot or metric.is_balance)
    assert knowledge("check", "--db", engine.url, "--knowledge", "knowledge").stdout == "No faults.\n"
    assert "already covers" in knowledge("init", "--db", engine.url).stdout


def test_init_proposes_no_rival_to_what_the_team_defined(make_db):
    shop = make_db(
        "CREATE TABLE orders(id INTEGER PRIMARY KEY, total REAL); CREATE TABLE fines(cost REAL, days INT);"
        "CREATE TABLE order_lines(order_id INT REFERENCES orders, price REAL, quantity INT);"
        "INSERT INTO orders VALUES (1, 9); INSERT INTO order_lines VALUES (1, 4.5, 2); INSERT INTO fines VALUES (3, 4)"
    )
    Path("k").mkdir()
    Path("k/own.yaml").write_text("metrics: [{name: takings, synonyms: [costs], table: orders, sql: SUM(total)}]")
    knowledge("init", "--db", shop, "k")
    proposed = {metric.name for metric in load_knowledge("k/schema.yaml").metrics}
    assert proposed == {"number of fines", "total days", "total quantity", "number of order lines", "average price"}


def test_init_finds_codes_beyond_the_first_rows():
    knowledge("init", "--db", sample_database())
    assert list(load_knowledge("knowledge").tables["orders"].columns["status"].codes) == ["1", "2", "3", "9"]


def test_init_again_only_adds_what_is_new(farm, make_db):
    knowledge("init", "--db", farm, "k")
    edited = Path("k/schema.yaml").read_text() + "# ask Ann\n"
    Path("k/schema.yaml").write_text(edited)
    assert "already covers" in knowledge("init", "--db", farm, "--knowledge", "k").stdout
    make_db("ALTER TABLE barns ADD area_km INT")
    knowledge("init", "--db", farm, "k")
    assert Path("k/schema.yaml").read_text() == edited
    assert load_knowledge("k/schema_2.yaml").model_dump(exclude_defaults=True) == {
        "tables": {"barns": {"columns": {"area_km": {"unit": "km"}}}}
    }
    assert load_knowledge("k").warnings == ()


@pytest.mark.parametrize(("share", "sent"), [("values", True), ("schema", False)])
def test_a_model_drafts_what_no_one_wrote(farm, server, share, sent):
    Path("k").mkdir()
    Path("k/own.yaml").write_text("tables: {barns: {columns: {rent: per month}}}")
    server.replies = ["One row per barn.\n- **town**: where it is\nrent: a guess", "no idea", "a dairy farm"]
    assert knowledge("init", "--db", farm, "k", "--share", share, *model_flags(server)).exit_code == 0
    known = load_knowledge("k")
    said = {name: (info.description, info.draft) for name, info in known.tables["barns"].columns.items()}
    assert said == {"rent": ("per month", False), "town": ("where it is", True)}
    assert (known.tables["barns"].description, known.tables["cows"].description) == ("One row per barn", "")
    assert known.profile.draft and known.profile.role.endswith("a dairy farm") and not known.warnings
    assert ("Oslo" in str(server.requests)) == sent


def test_drafts_outlive_a_failing_model(farm, server):
    server.replies = ["one row per barn", Fails(401)]
    assert knowledge("init", "--db", farm, *model_flags(server)).exit_code != 0
    assert load_knowledge("knowledge").tables["barns"].description == "one row per barn"


def test_export_gives_the_sound_pairs(farm):
    pairs = {"Cows?": "SELECT COUNT(*) FROM cows", "Stale?": "SELECT gone FROM cows", "Cost?": "SELECT rent FROM barns"}
    Path("k.yaml").write_text(json.dumps({"examples": [{"question": q, "sql": sql} for q, sql in pairs.items()]}))
    with sqlagent.connect(farm) as assistant:
        assistant.remember("Towns?", "SELECT town FROM barns")
    result = knowledge("export", "--db", farm, "--knowledge", "k.yaml", "--exclude", "barns.rent")
    chats = [json.loads(line)["messages"] for line in result.stdout.splitlines()]
    assert [[turn["content"] for turn in chat[1:]] for chat in chats] == [
        ["Cows?", pairs["Cows?"]],
        ["Towns?", "SELECT town FROM barns"],
    ]
    assert [turn["role"] for turn in chats[0]] == ["system", "user", "assistant"]
    assert "CREATE TABLE cows" in chats[0][0]["content"] and "rent" not in result.output
    assert "Stale?" in result.stderr

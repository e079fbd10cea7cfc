"""What an admin adds to the knowledge folder."""

import json

import pytest
from stall import KNOWLEDGE, OF_PRICE, OF_PROFIT, REVENUE
from typer.testing import CliRunner

import sqlagent
from sqlagent.assistant import team_of
from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.app import app
from sqlagent.review.desk import Desk

BODY = "    table: deals\n    sql: SUM(profit)\n"
# How a person may have written the metric, and how it must read with the synonym.
SPELLINGS = [
    (BODY, '    table: deals\n    synonyms: ["haul"]\n    sql: SUM(profit)\n'),
    (f"    synonyms: [win]  # ours\n{BODY}", f'    synonyms: [win, "haul"]  # ours\n{BODY}'),
    (f"    synonyms: win, 赚头\n{BODY}", f'    synonyms: ["win", "赚头", "haul"]\n{BODY}'),
    (f"    synonyms:\n{BODY}", f'    synonyms: ["haul"]\n{BODY}'),
    (f"{BODY}    synonyms:\n    - win # ours", f'{BODY}    synonyms:\n    - win # ours\n    - "haul"'),
]


@pytest.fixture
def desk(firm):
    return Desk(team_of(firm))


@pytest.mark.parametrize(("before", "after"), SPELLINGS)
def test_a_metrics_synonym_changes_nothing_else_in_a_persons_file(firm, desk, settings, before, after):
    def as_on_windows(body):
        return KNOWLEDGE.replace(BODY, body).replace("\n", "\r\n").encode("utf-8-sig")

    file, south = settings["knowledge"] / "stall.yaml", firm.as_user("south")
    file.write_bytes(as_on_windows(before))
    assert south.query(["haul"]).status == "failed"
    desk.add_synonym("haul", "metric", "gain")
    assert file.read_bytes() == as_on_windows(after)
    assert south.query(["haul"]).rows == [(700,)]


def test_a_synonym_that_would_reach_another_metric_is_refused(desk, settings):
    file = settings["knowledge"] / "stall.yaml"
    text = (
        f"{KNOWLEDGE}    synonyms: &words [win]\n  - {{name: take, table: deals, sql: SUM(price), synonyms: *words}}\n"
    )
    file.write_text(text)
    with pytest.raises(SetupError, match="by hand"):
        desk.add_synonym("haul", "metric", "gain")
    assert file.read_text() == text


def test_synonyms_of_tables_and_columns_link_at_once(firm, desk, settings):
    north = firm.as_user("north")
    north.ask("Which realm do patrons come from?")
    assert {each.word for each in desk.words()} == {"realm", "patrons"}
    file = desk.add_synonym("patrons", "table", "buyers")
    file.write_text(f"{file.read_text()}# A person's remark")
    desk.add_synonym("realm", "column", "buyers.land")
    assert "buyers.land" in north.link("Which realm?").columns and north.link("patrons").tables[0] == "buyers"
    assert desk.words() == [] and "# A person's remark\n" in file.read_text()
    assert north.run("SELECT COUNT(*) FROM deals").rows == [(2,)]
    for word, name, said in (
        ("realm", "buyers.land", "already"),
        ("gain", "deals.price", "the term"),
        ("a", "x", "no"),
    ):
        with pytest.raises(SetupError, match=said):
            Desk(team_of(firm)).add_synonym(word, "column", name)

    file.write_text("tables: [unclosed")
    with pytest.raises(SetupError, match="not valid YAML"):
        desk.add_synonym("trades", "table", "deals")
    assert file.read_text() == "tables: [unclosed"


def test_a_case_runs_in_eval(desk, db, settings, server):
    file = desk.add_case(REVENUE, OF_PRICE)
    desk.add_case(REVENUE, OF_PRICE)
    desk.add_case('收入是多少？"x"', OF_PROFIT)
    for sql, said in ((OF_PROFIT, "Line 1 of cases.jsonl"), ("DELETE FROM deals", "does not run")):
        with pytest.raises(SetupError, match=said):
            desk.add_case(REVENUE, sql)
    model = ["--model", "scripted", "--base-url", server.base_url]
    data = ["--db", str(db), "--knowledge", str(settings["knowledge"])]
    result = CliRunner().invoke(app, ["eval", str(file), *data, *model, "--json"])
    score = json.loads(result.stdout)["execution"]
    assert (score["right"], score["cases"]) == (1, 2)


def test_without_a_folder_only_confirming_works(db, settings):
    with sqlagent.connect(db, access=settings["access"]) as firm:
        desk = Desk(team_of(firm))
        with pytest.raises(SetupError, match="--knowledge"):
            desk.add_synonym("patrons", "table", "buyers")
        with pytest.raises(SetupError, match="--knowledge"):
            desk.add_case(REVENUE, OF_PRICE)
        assert desk.confirm(REVENUE, OF_PRICE) == firm.as_user("north").memories()[0]

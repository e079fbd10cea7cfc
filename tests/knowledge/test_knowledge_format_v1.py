import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from sqlagent.knowledge.json_schema import json_schema
from sqlagent.knowledge.load import load_knowledge
from sqlagent.knowledge.records import (
    ColumnInfo,
    Example,
    Filter,
    FiscalYear,
    Join,
    Knowledge,
    Metric,
    Note,
    Profile,
    TableInfo,
)
from sqlagent.knowledge.write import write_knowledge

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tests" / "formats" / "knowledge_v1"


def test_version_1_opens_whole():
    columns = {
        "due_on": ColumnInfo(description="the last day without a fine"),
        "fine_pence": ColumnInfo(description="charged on return", label="fine", synonyms=["penalty"], unit="pence"),
        "state": ColumnInfo(codes={"1": "out", "2": "returned", "7": "waived"}),
    }
    fines = Metric(
        name="fines",
        synonyms=["penalties"],
        description="fines that were not waived",
        table="loans",
        sql="SUM(loans.fine_pence) / 100.0",
        where="loans.state <> 7",
        unit="GBP",
    )
    on_loan = Filter(
        name="on loan", synonyms=["borrowed"], description="not yet returned", table="loans", sql="loans.state = 1"
    )
    copies = Metric(
        name="copies",
        table="titles",
        sql="SUM(copies)",
        variants=[{"table": "stock.copies", "sql": "COUNT(*)", "where": "lost = 0"}],
    )
    assert load_knowledge(SAMPLE).model_copy(update={"places": {}}) == Knowledge(
        fiscal_year=FiscalYear(starts=4, named_for="start"),
        joins=[
            Join(table="loans", columns=["branch_id"], target="branches", target_columns=["id"]),
            Join(table="loans", columns=["isbn", "copy"], target="stock.copies", target_columns=["isbn", "number"]),
        ],
        profile=Profile(
            role="librarian's analyst",
            goal="answer questions about loans",
            constraints=["Never list borrowers' addresses."],
        ),
        tables={
            "branches": TableInfo(description="one row per building"),
            "stock.copies": TableInfo(description="one row per copy", draft=True),
            "loans": TableInfo(
                description="one row per borrowed copy", synonyms=["checkouts", "借阅"], columns=columns
            ),
        },
        metrics=[fines, copies],
        filters=[on_loan],
        examples=[Example(question="How many loans are there?", sql="SELECT COUNT(*) AS loans FROM loans")],
        notes=[
            Note(title="Lending", text="Loans last three weeks.", source="words.md:3", section="Lending"),
            Note(title="Renewal", text="Renewal: three more weeks.", source="words.md:5", section="Lending"),
            Note(title="Hold", text="Hold: a request for a copy that is out", source="words.md:9", section="Lending"),
        ],
    )


def test_the_published_schema_is_current():
    published = json.loads((ROOT / "docs" / "knowledge.schema.json").read_text("utf-8"))
    assert published == json_schema(), "Run: python -m sqlagent.knowledge.json_schema > docs/knowledge.schema.json"


@pytest.mark.parametrize("file", sorted([*SAMPLE.glob("*.yaml"), *ROOT.glob("knowledge/*.yaml")]), ids=lambda f: f.name)
def test_the_samples_meet_the_schema(file):
    jsonschema.validate(yaml.safe_load(file.read_text("utf-8")), json_schema())


@pytest.mark.parametrize("text", ["metrics: [{name: m, table: t}]", "joins: [{from: a, to: b.c}]", "fiscal_year: 13"])
def test_the_schema_refuses_mistakes(text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text), json_schema())


@pytest.mark.parametrize("folder", [SAMPLE, ROOT / "knowledge"], ids=["sample", "shop"])
def test_what_is_written_reads_back(folder, tmp_path):
    known = load_knowledge(folder)
    write_knowledge(known, tmp_path / "k.yaml")
    assert load_knowledge(tmp_path / "k.yaml").model_dump() == known.model_dump() | {"notes": ()}
    jsonschema.validate(yaml.safe_load((tmp_path / "k.yaml").read_text("utf-8")), json_schema())


@pytest.mark.parametrize(
    "text", ["NO", "01", "7", "null", "1.10", "a: b # c", "two\n  lines", "北\u2028京", "a\xa0b", "<<"]
)
def test_odd_text_survives_writing(text, tmp_path):
    known = Knowledge(
        tables={"t": {"columns": {"c": {"description": text, "synonyms": [text], "codes": {text: text}}}}}
    )
    write_knowledge(known, tmp_path / "k.yaml")
    assert load_knowledge(tmp_path / "k.yaml").tables == known.tables

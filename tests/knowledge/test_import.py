"""`sqlagent knowledge import` of dictionaries, pairs and comments, and the files that it writes."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import openpyxl
import pytest
from importing import BIKES, file, imported, run

from sqlagent.core.errors import SetupError

QUESTION, SQL = "How many rides, in all?", "SELECT COUNT(*) FROM rides"


@pytest.fixture
def bikes(make_db):
    return make_db(BIKES)


def value(db, sql):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(sql).fetchone()[0]


def test_one_dictionary_for_all_tables(bikes):
    text = (
        "Our data\n\nTable Name;Field;Business name;Definition;Units\nRIDES;;;One ride;\n;Fare Cents;fare;Payé;cents\n"
    )
    knowledge, said = imported(file("d.csv", text + ";tip;;Extra;\nvans;id;;A van;\n", "cp1252"), db=bikes)
    fare = knowledge.tables["rides"].columns["fare_cents"]
    assert (fare.label, fare.description, fare.unit) == ("fare", "Payé", "cents")
    assert knowledge.tables["rides"].description == "One ride"
    assert "no column 'rides.tip'" in said and "no table 'vans'" in said


def test_a_file_for_each_table():
    file("d/rides.csv", "physical_name,column_name,description\nmin,ride length,Whole minutes\n", "utf-16")
    file("d/riders.csv", "字段名,说明\nplan,骑行者的付费方式\n", "gbk")
    file("d/other.csv", "a,b\n1,2\n")
    knowledge, said = imported("d")
    assert knowledge.tables["rides"].columns["min"].label == "ride length"
    assert knowledge.tables["riders"].columns["plan"].description == "骑行者的付费方式"
    assert "file 'other.csv': no header row" in said


def test_a_workbook(bikes):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheets = {
        "Rides": [["Column", "Comment"], ["status", "How it ended"]],
        "FAQ": [["Question", "SQL"], [QUESTION, SQL]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    knowledge, said = imported("book.xlsx", db=bikes)
    assert knowledge.tables["rides"].columns["status"].description == "How it ended"
    assert knowledge.examples[0].sql == SQL
    assert "sheet 'Sheet'" in said


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ("1: active; 2: closed", {"1": "active", "2": "closed"}),
        ("01 = new, unused\nNO = Norway", {"01": "new, unused", "NO": "Norway"}),
        ("A - annual, C - casual", {"A": "annual", "C": "casual"}),
        ("1-5: short; 6-9: long", {}),
        ("1, 2: open; 3: closed", {}),
        ("1: open; 2, 3: closed", {}),
        ("0 - 100", {}),
        ("Unit: minutes; Note: rounded", {}),
    ],
)
def test_codes(values, codes):
    knowledge, _ = imported(file("rides.csv", f'column,values\nstatus,"{values}"\n'))
    status = knowledge.tables["rides"].columns["status"]
    assert (status.codes, status.description) == (codes, "" if codes else values)


@pytest.mark.parametrize(
    "document",
    [
        {"tables": {"rides": [{"column_name": "STATUS", "column_description": "How it ended"}]}},
        {"rides": {"status": "How it ended"}},
        {"rides": {"description": "One ride", "columns": {"status": {"description": "How it ended"}}}},
        {"tables": [{"name": "rides", "columns": [{"name": "status", "description": "How it ended"}]}]},
        [{"table": "rides", "column": "status", "description": "How it ended"}],
    ],
)
def test_json_dictionaries(document, bikes):
    knowledge, _ = imported(file("d.json", json.dumps(document)), db=bikes)
    assert knowledge.tables["rides"].columns["status"].description == "How it ended"


def test_a_glossary_goes_beside_the_yaml():
    run(file("d.json", json.dumps({"rides": {"id": "Its number"}, "glossary": "- A dock is a station."})))
    assert "- A dock is a station." in Path("kb/imported-d.md").read_text("utf-8")
    assert run("d.json").count("up to date") == 2


_CHAT = [{"role": role, "content": said} for role, said in (("system", "."), ("user", QUESTION), ("assistant", SQL))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.json", json.dumps([{"question": QUESTION, "query": SQL}])),
        ("p.jsonl", json.dumps({"Question": QUESTION, "SQL": SQL + ";"}) + "\n" + json.dumps({"question": "Why?"})),
        ("chat.jsonl", json.dumps({"messages": _CHAT})),
        ("p.yaml", f"pairs:\n  - nl: {QUESTION}\n    sql: {SQL}\n"),
        ("p.txt", f'question,sql\n"{QUESTION}",{SQL}\n'),
        ("p.sql", f"-- Our queries\n\n-- Q: How many rides,\n-- in all?\n{SQL}; -- quick\nSELECT ';';\n"),
    ],
)
def test_pairs(name, content, bikes):
    knowledge, _ = imported(file(name, content), db=bikes)
    assert [(each.question, each.sql) for each in knowledge.examples] == [(QUESTION, SQL)]


@pytest.mark.parametrize("has_db", [True, False])
def test_a_script_of_pairs(has_db, bikes):
    pairs = [
        ("How many rides have status='done'?", "SELECT COUNT(*) FROM rides WHERE status = 'done'"),
        ("Rides with status='lost'", "SELECT 1"),
        ("2025-03-01 rides by status", "SELECT 2"),
        ("Fares: monthly", "SELECT 3"),
        ("status=1的订单数", "SELECT 4"),
        ("Two lines", "SELECT 'one;\ntwo', 'then\nselect one'"),
        ("A name like a verb", "SELECT id AS a, minutes\n  copy\nFROM rides"),
    ]
    content = "".join(f"-- {question}\n{sql};\n" for question, sql in pairs)
    content += "-- user=bob\nSELECT 5;\n-- Why?\nSELECT 'open;\n"
    knowledge, said = imported(file("p.sql", content), db=bikes if has_db else None)
    assert [(each.question, each.sql) for each in knowledge.examples] == pairs
    assert "pair 8: its comment is a time stamp or tags" in said and "question 'Why?':" in said


def test_without_a_database_a_few_questions_make_pairs():
    knowledge, _ = imported(file("p.sql", "-- All rides\nSELECT 1;\nSELECT 2;\nSELECT 3;"))
    assert [each.question for each in knowledge.examples] == ["All rides"]


def test_pairs_are_translated_and_bad_ones_listed(bikes):
    pairs = [
        ("Mean fare?", "SELECT SUM(fare_cents) / COUNT(*) FROM `rides`"),
        ("Clear?", "DELETE FROM rides"),
        ("Vans?", "SELECT COUNT(*) FROM vans"),
        ("Tips?", "SELECT SUM(tip) FROM rides"),
        ("Which?", "SELECT 1"),
        ("Which?", "SELECT 2"),
    ]
    source = file("p.json", json.dumps([{"question": question, "sql": sql} for question, sql in pairs]))
    knowledge, said = imported(source, "--dialect", "mysql", db=bikes)
    assert [value(bikes, each.sql) for each in knowledge.examples] == [443.75]
    assert all(f"'{question}':" in said for question, _ in pairs[1:])


def test_comments(tmp_path):
    with duckdb.connect(tmp_path / "c.duckdb") as db:
        db.execute(BIKES + "COMMENT ON TABLE rides IS 'One ride'; COMMENT ON COLUMN riders.plan IS 'How they pay'")
    knowledge, _ = imported(db=tmp_path / "c.duckdb")
    assert knowledge.tables["rides"].description == "One ride"
    assert knowledge.tables["riders"].columns["plan"].description == "How they pay"


def test_importing_again_never_undoes_an_edit():
    source, written = file("rides.csv", "column,description\nid,First\n"), Path("kb/imported-rides.yaml")
    assert "Wrote" in run(source)
    assert "up to date" in run(source)
    assert "Updated" in run(file(source, "column,description\nid,Second\n"))
    written.write_text(edited := written.read_text("utf-8").replace("Second", "Mine"), "utf-8")
    assert "has been edited" in run(file(source, "column,description\nid,Third\nstatus,New\n"))
    assert written.read_text("utf-8") == edited
    written.rename("kb/mine.yaml")
    knowledge, said = imported(source)
    assert [column.description for column in knowledge.tables["rides"].columns.values()] == ["New", "Mine"]
    assert "mine.yaml says something else" in said


def test_two_sources_of_one_name_get_two_files():
    run(file("a/rides.csv", "column,description\nid,Its number\n"))
    knowledge, _ = imported(file("b/rides.csv", "column,description\nstatus,How it ended\n"))
    assert set(knowledge.tables["rides"].columns) == {"id", "status"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("e.csv", "", "empty"),
        ("d.csv", "a,b\n1,2\n", "no header row"),
        ("q.csv", 'column,description\nid,"open\nx,y\n', "quotes"),
        ("j.json", '{"a":\n[}', "line 2 is not valid JSON"),
        ("p.jsonl", "# Ours\n{}", "line 1 is not valid JSON"),
        ("y.yaml", "a: [1\nb: 2", "not valid YAML"),
        ("u.json", "[1, 2]", "format is unknown"),
        ("x.xlsx", "PK\x03\x04 cut short", "cannot be read"),
        ("s.sql", "-- Why?\n", "no statement"),
        (
            "m.json",
            '{"metadata": {"dbt_schema_version": "manifest"}, "nodes": {"a": {}}}',
            "'resource_type' is missing",
        ),
    ],
)
def test_a_bad_file_names_its_cause_and_writes_nothing(name, content, cause):
    with pytest.raises(SetupError, match=cause):
        run(file(name, content))
    assert not Path("kb").exists()


def test_a_description_becomes_one_clean_line():
    knowledge, _ = imported(file("rides.csv", 'column,description,notes\nid,"Its number\nNever reused\x95",Unique\n'))
    assert knowledge.tables["rides"].columns["id"].description == "Its number. Never reused. Unique"

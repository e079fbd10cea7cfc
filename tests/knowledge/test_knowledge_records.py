import pytest

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.knowledge.annotate import annotate
from sqlagent.knowledge.records import Knowledge


def catalog_of(*columns):
    return Catalog("sqlite", (Table("Loans", columns, description="from the database"),))


def test_empty_knowledge_changes_nothing():
    catalog = catalog_of(Column("id", "INT", "integer"))
    assert annotate(Knowledge(), catalog) == catalog


def test_annotate_ignores_case_and_unknown_names():
    fine = {"description": "on return", "label": "penalty", "synonyms": ["fee"], "unit": "pence"}
    knowledge = Knowledge(tables={"LOANS": {"synonyms": ["checkouts"], "columns": {"fine": fine, "x": {}}}, "y": {}})
    (table,) = annotate(knowledge, catalog_of(Column("Fine", "INT", "integer"))).tables
    assert (table.name, table.description, table.synonyms) == ("Loans", "from the database", ("checkouts",))
    assert table.columns == (Column("Fine", "INT", "integer", True, "on return", "penalty", ("fee",), "pence"),)


@pytest.mark.parametrize(
    ("kind", "written", "stored"),
    [("integer", "01", 1), ("text", "01", "01"), ("number", "1.10", 1.1), ("boolean", "TRUE", True)],
)
def test_codes_take_the_type_of_their_column(kind, written, stored):
    knowledge = Knowledge(tables={"loans": {"columns": {"state": {"codes": {written: "out"}}}}})
    (code,) = annotate(knowledge, catalog_of(Column("state", "", kind))).tables[0].columns[0].codes
    assert (code, type(code)) == (stored, type(stored))

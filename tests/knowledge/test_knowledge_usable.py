from contextlib import closing

import pytest

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.db.database import Database
from sqlagent.knowledge.annotate import annotate
from sqlagent.knowledge.load import load_knowledge
from sqlagent.knowledge.records import Knowledge
from sqlagent.knowledge.usable import usable


def table(name, *columns, **more):
    return Table(name, tuple(Column(c, "", "integer") for c in columns), schema=name.rpartition(".")[0], **more)


WRONG_KEY = ForeignKey("Loans", ("copy",), "Loans", ("id",))
TABLES = (
    table("Loans", "id", "Fine Due", "state", "copy", foreign_keys=(WRONG_KEY,)),
    table("stock.copies", "id", "price"),
    table("a.twin", "id"),
    table("b.twin", "id"),
)
CATALOG = Catalog("postgres", TABLES)


@pytest.fixture
def load(tmp_path):
    def load(yaml, markdown=""):
        (tmp_path / "k.yaml").write_text(yaml, "utf-8")
        (tmp_path / "k.md").write_text(markdown, "utf-8")
        return load_knowledge(tmp_path)

    return load


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("STATE = 1 -- out\n or loans.state=2;", '"Loans".state = 1 or "Loans".state=2'),
        ("\"fine due\" > 0 AND 'state  --' <> ''", "\"Loans\".\"Fine Due\" > 0 AND 'state  --' <> ''"),
        ("stock.copies.PRICE > 1", "copies.price > 1"),
        ("id IN (SELECT id FROM stock.copies)", '"Loans".id IN (SELECT id FROM stock.copies)'),
        ("EXTRACT(year FROM current_date) > id::int", 'EXTRACT(year FROM current_date) > "Loans".id::int'),
    ],
)
def test_columns_are_qualified_and_nothing_else_changes(written, expected):
    fit = usable(Knowledge(filters=[{"name": "f", "table": "loans", "sql": written}]), CATALOG)
    assert [(each.table, each.sql) for each in fit.filters] == [("Loans", expected)]
    assert usable(fit, CATALOG) == fit


@pytest.mark.parametrize(
    "sql",
    [
        "1 = 1; DROP TABLE loans",
        "1 = 1) OR (1 = 1",
        "1 UNION SELECT 2",
        "state = 1 LIMIT 1",
        "state, id",
        "pg_sleep(9) IS NULL",
        "gone = 1",
        "gone.id = 1",
        "twin.id = 1",
        "id IN (SELECT gone FROM stock.copies)",
        "id IN (SELECT id FROM gone)",
    ],
)
def test_bad_sql_is_skipped_and_the_rest_works(load, sql):
    known = load(f"filters:\n- {{name: good, table: copies, sql: id = 1}}\n- {{name: bad, table: loans, sql: '{sql}'}}")
    fit = usable(known, CATALOG)
    assert [(each.name, each.table) for each in fit.filters] == [("good", "stock.copies")]
    assert [warning.partition(" is skipped")[0] for warning in fit.warnings] == ["k.yaml:3: the term 'bad'"]


def test_a_variant_keeps_the_condition_of_its_metric(load):
    variants = "[{table: copies, sql: SUM(price)}, {table: copies, sql: price}]"
    fit = usable(
        load(f"metrics: [{{name: m, table: loans, sql: COUNT(*), where: id > 1, variants: {variants}}}]"), CATALOG
    )
    (_, variant), (warning,) = fit.metrics[0].forms, fit.warnings
    assert dict(variant) == {"table": "stock.copies", "sql": "SUM(copies.price)", "where": '"Loans".id > 1'}
    assert "a variant of the term 'm' is skipped: its sql must be an aggregate" in warning


def test_stale_names_are_reported_by_line(load):
    text = "tables:\n twin: x\n loans:\n  columns:\n   gone: x\n   ID: y\njoins: [{from: loans.gone, to: copies.id}]"
    fit = usable(load(text + "\nexamples: [{question: q, sql: SELECT 1 FROM gone}]"), CATALOG)
    assert [warning.split(":")[1] for warning in fit.warnings] == ["2", "5", "7", "8"]
    assert "write a.twin or b.twin" in fit.warnings[0]
    assert (list(fit.tables["Loans"].columns), fit.joins, fit.examples) == (["id"], (), ())


def test_a_join_replaces_the_key_on_its_columns(load):
    catalog = annotate(load("joins: [{from: loans.COPY, to: copies.id}]"), CATALOG)
    assert catalog.keys_of("Loans") == [ForeignKey("Loans", ("copy",), "stock.copies", ("id",))]


def test_markdown_describes_columns(load):
    markdown = (
        "Column|Meaning\n-|-\n`loans.state`|1 is out\nloans.id|late\n## Table `copies`\n- price — paid\n- Rare: old"
    )
    known = load("tables: {loans: {columns: {id: first}}}", markdown)
    described = {c.name: c.description for t in annotate(known, CATALOG).tables for c in t.columns if c.description}
    assert described == {"id": "first", "state": "1 is out", "price": "paid"}
    assert [note.title for note in usable(known, CATALOG).notes] == ["loans.id", "Rare"]


def test_a_hidden_table_does_not_pass_its_entries_to_a_namesake(load):
    known = load("tables: {copies: secret}\nfilters: [{name: f, table: copies, sql: id = 1}]")
    fit = usable(known, CATALOG, {"copies", "copies.id"})
    assert (fit.tables, fit.filters, fit.warnings) == ({}, (), ())


def test_a_hidden_table_spares_a_column_of_its_name(load):
    filters = "[{name: a, table: loans, sql: state = 1}, {name: b, table: state, sql: id = 1}]"
    fit = usable(load(f"tables: {{state: x}}\nfilters: {filters}", "See `state.id`."), CATALOG, {"state", "state.id"})
    assert ([each.name for each in fit.filters], fit.notes, fit.warnings) == (["a"], (), ())


def test_what_is_hidden_is_named_nowhere(load, make_db):
    path = make_db("CREATE TABLE staff(id, name, wage, 工资); CREATE TABLE layoffs(id, name, exit_day)")
    known = load(
        """
profile: {role: keeper of Layoffs, constraints: [Round each wage., Be brief.]}
tables:
  layoffs: {columns: {name: who, gone: x}}
  staff: {description: see layoffs, columns: {wage: x, id: the key to 工资单, name: in full}}
  Staff: {columns: {wage: twice}}
joins: [{from: layoffs.id, to: staff.id}]
metrics:
- {name: payroll, table: staff, sql: SUM(wage)}
- {name: heads, table: staff, sql: COUNT(*), description: after layoffs}
filters: [{name: leaving, table: staff, sql: id IN (SELECT id FROM layoffs)}]
examples: [{question: Who earns most, sql: SELECT MAX(s.wage) FROM staff s}]
""",
        "- Rich: `staff.wage` over 9\n- Leaver: has an exit_day\n- Name: as on the passport\n# Layoffs\nIn May.",
    )
    with closing(Database(path, exclude=["layoffs", "staff.wage", "staff.工资"])) as database:
        fit = usable(known, database.catalog, database.hidden)
        shown = f"{fit.model_dump()} {annotate(known, database.catalog, database.hidden)}".lower()
    assert [word for word in ("layoffs", "wage", "工资", "exit_day") if word in shown] == []
    assert ([m.name for m in fit.metrics], [n.title for n in fit.notes], fit.warnings) == (["heads"], ["Name"], ())
    assert (fit.profile.constraints, fit.tables["staff"].columns["name"].description) == (("Be brief.",), "in full")

import json

import pytest
from typer.testing import CliRunner

import sqlagent
from sqlagent.interfaces.cli.app import app


def test_names_are_split_into_words_and_stemmed(make_db):
    path = make_db("CREATE TABLE StockItem(UnitCost, Shelf); CREATE TABLE staff(name, hired_on);")
    links = sqlagent.connect(path).link("unit costs of items")
    assert (links.tables, links.columns) == (["StockItem"], ["StockItem.UnitCost"])


def test_knowledge_links_terms_codes_and_chinese():
    shop = sqlagent.connect()
    assert "orders.total_cents" in shop.link("What was our turnover?").columns
    assert shop.link("How many were cancelled?").columns[0] == "orders.status"
    assert shop.link("各个国家的客户", limit=1).tables == ["customers"]


def test_a_large_schema_sends_the_linked_tables_and_their_bridge(library, make_db, server):
    columns = ", ".join(f"field_{n} TEXT" for n in range(40))
    make_db("BEGIN;" + "".join(f"CREATE TABLE area_{n}({columns});" for n in range(60)) + "COMMIT;")
    sqlagent.connect(library, **server.settings).ask("Which titles does each member have?")
    prompt = json.dumps(server.requests[0])
    assert all(f"CREATE TABLE {name}" in prompt for name in ("books", "members", "loans"))
    assert "area_" not in prompt


@pytest.mark.parametrize(
    ("question", "table"),
    [
        ("managers of each department", "dept_mgr"),
        ("late supplier invoices", "supplierinvoicelines"),
        ("each stock keeping unit", "sku"),
        ("the price list", "pricelist"),
    ],
)
def test_shortened_and_run_together_names(make_db, question, table):
    names = ("dept_mgr", "supplierinvoicelines", "sku", "pricelist")
    script = "".join(f"CREATE TABLE {name}(x);" for name in names) + "CREATE TABLE misc(supplier_fax, invoice_fax);"
    assert sqlagent.connect(make_db(script)).link(question).tables[0] == table


def test_a_bridge_of_undeclared_keys_in_empty_tables_ranks_but_is_no_join(make_db):
    path = make_db(
        "CREATE TABLE pupils(pid, surname); CREATE TABLE clubs(cid, motto); CREATE TABLE xref(n, pid, cid);"
        "CREATE TABLE pupils_backup(pid, surname); CREATE TABLE ovens(heat);"
    )
    sa = sqlagent.connect(path)
    links = sa.link("surnames of pupils and the mottos of their clubs", limit=3)
    assert (set(links.tables), links.joins) == ({"pupils", "clubs", "xref"}, [])
    assert "joins" in links.reasons["xref"]
    assert sa.link("pupils in the backup").tables[0] == "pupils_backup"


def test_every_item_has_its_reason():
    links = sqlagent.connect().link("Revenue from customers in Germany")
    kinds = (links.tables, links.columns, links.values, links.terms, links.joins)
    assert all(kinds) and all(links.reasons[item] for kind in kinds for item in kind)
    assert "orders.customer_id = customers.id" in links.joins


@pytest.mark.parametrize("question", ["?", "the of", "zzz", "x" * 5_000, "\x00 🙂"])
def test_a_question_about_nothing_links_nothing(library, question):
    assert sqlagent.connect(library).link(question).reasons == {}


def test_the_command(library):
    command = ["link", "--db", str(library), "--limit", "1", "titles of books"]
    assert "Tables\n  books: its name" in CliRunner().invoke(app, command).stdout
    assert json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)["tables"] == ["books"]

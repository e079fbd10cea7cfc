import json

import sqlagent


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

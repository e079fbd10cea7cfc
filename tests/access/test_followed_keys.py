"""No key is lost in silence, and each leads to the very row that it points at."""

from pathlib import Path

import pytest

import sqlagent
from sqlagent import SqlAgentError
from sqlagent.db.database import Database

CREW = """
CREATE TABLE crew (id INTEGER PRIMARY KEY, ship VARCHAR(1));
CREATE TABLE notes (about INTEGER, text VARCHAR(20));
CREATE TABLE ports (id INTEGER PRIMARY KEY);
INSERT INTO crew VALUES (1, 'A'), (2, 'B');
INSERT INTO notes VALUES (1, 'Quattrocchi'), (2, 'Berg')
"""
JOIN = "version: 1\njoins: [{from: notes.about, to: crew.id}]\n"


@pytest.fixture(autouse=True)
def access(isolated):
    Path("access.yaml").write_text("version: 1\nroles: {b: {rows: {crew: ship = 'B'}}}\nusers: {ann: {role: b}}")


def anns_rows(source, sql, knowledge=None):
    with sqlagent.connect(source, knowledge, access="access.yaml") as everyone:
        answer = everyone.as_user("ann").run(sql)
    assert answer.status == "answered", answer.findings
    return sorted(answer.rows)


def knowledge(text):
    Path("terms.yaml").write_text(text)
    return "terms.yaml"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("notes.about", "notes.abuot"),
        ("notes.about", "note.about"),
        ("crew.id", "crews.id"),
        ("to:", "onto:"),
        ("joins:", "join:"),
        ("joins:", "joins: []\njoins:"),
        ("}]", "]"),
    ],
)
def test_a_join_that_cannot_be_used_stops_the_start(make_db, old, new):
    path, terms = make_db(CREW), knowledge(JOIN.replace(old, new))
    sqlagent.connect(path, terms).close()
    with pytest.raises(SqlAgentError, match=r"terms\.yaml:[23]: .* Row rules follow"):
        sqlagent.connect(path, terms, access="access.yaml")


def test_a_join_that_goes_stale_stops_the_user_unless_it_leads_to_no_rule(make_db):
    terms = knowledge(JOIN.replace("}]", "}, {from: notes.port, to: ports.id}]"))
    with sqlagent.connect(make_db(CREW), terms, access="access.yaml") as everyone:
        ann = everyone.as_user("ann")
        assert ann.run("SELECT text FROM notes").rows == [("Berg",)]
        make_db("ALTER TABLE notes RENAME COLUMN about TO subject")
        with pytest.raises(SqlAgentError, match=r"no column 'notes\.about'"):
            ann.run("SELECT text FROM notes")


def test_what_was_indexed_before_a_join_was_declared_is_not_used_after(make_db, server):
    path, found = make_db(CREW), []
    for terms in (None, knowledge(JOIN)):
        with sqlagent.connect(path, terms, access="access.yaml", **server.settings) as everyone:
            found.append("Quattrocchi" in str(everyone.as_user("ann").link("notes on quattrocchi").values))
    assert found == [True, False]


def test_a_table_that_appears_while_the_keys_are_tested_is_ruled(make_db, monkeypatch):
    confirmed_keys = Database.confirmed_keys

    def meanwhile(database):
        monkeypatch.setattr(Database, "confirmed_keys", confirmed_keys)
        make_db("CREATE TABLE wages (earner INT REFERENCES crew); INSERT INTO wages VALUES (1), (2)")
        database.refresh()  # as another thread's question does
        return confirmed_keys(database)

    monkeypatch.setattr(Database, "confirmed_keys", meanwhile)
    assert anns_rows(make_db(CREW), "SELECT earner FROM wages") == [(2,)]


@pytest.mark.engines("postgres")
def test_a_key_to_a_child_table_or_a_partition_is_followed(engine):
    engine.run(f"""{CREW};
        CREATE TABLE officers () INHERITS (crew); CREATE TABLE captains (PRIMARY KEY (id)) INHERITS (officers);
        CREATE TABLE cabins (id INT, holder INT REFERENCES captains) PARTITION BY RANGE (id);
        CREATE TABLE upper_deck PARTITION OF cabins (PRIMARY KEY (id)) DEFAULT;
        CREATE TABLE safes (place INT REFERENCES upper_deck);
        INSERT INTO captains VALUES (3, 'A'), (4, 'B'); INSERT INTO cabins VALUES (30, 3), (40, 4);
        INSERT INTO safes VALUES (30), (40)""")
    assert anns_rows(engine.url, "SELECT place FROM safes") == [(40,)]


@pytest.mark.parametrize(
    ("parent", "child", "crew", "texts"),
    [
        ("NOCASE", "BINARY", "('ab', 'B')", ["lower", "upper"]),
        ("BINARY", "NOCASE", "('ab', 'B'), ('AB', 'A')", ["lower"]),
    ],
)
def test_a_key_of_text_compares_as_the_table_that_it_leads_to_does(make_db, parent, child, crew, texts):
    path = make_db(f"""
        CREATE TABLE crew (code TEXT COLLATE {parent} PRIMARY KEY, ship TEXT); INSERT INTO crew VALUES {crew};
        CREATE TABLE notes (about TEXT COLLATE {child} REFERENCES crew, text TEXT);
        INSERT INTO notes VALUES ('ab', 'lower'), ('AB', 'upper')""")
    assert anns_rows(path, "SELECT text FROM notes") == [(text,) for text in texts]
    assert anns_rows(path, "SELECT text FROM notes n JOIN crew c ON n.about = c.code") == [("lower",)]


@pytest.mark.engines("sqlite", "mysql")
def test_across_sources_a_key_matches_to_the_letter(engine, make_db):
    near = make_db("CREATE TABLE crew (id TEXT, ship TEXT); INSERT INTO crew VALUES ('ab', 'B'), ('AB', 'A')")
    collation = "COLLATE NOCASE" if engine.name == "sqlite" else ""
    engine.run(f"CREATE TABLE notes (about VARCHAR(2) {collation}); INSERT INTO notes VALUES ('ab'), ('AB')")
    assert anns_rows({"near": near, "far": engine.url}, "SELECT about FROM notes", knowledge(JOIN)) == [("ab",)]


@pytest.mark.engines("postgres")
def test_across_sources_a_padded_key_finds_its_rows(engine, make_db):
    engine.run("CREATE TABLE crew (id CHAR(8), ship TEXT); INSERT INTO crew VALUES ('ab', 'B'), ('cd', 'A')")
    near = make_db("CREATE TABLE notes (about TEXT); INSERT INTO notes VALUES ('ab'), ('cd')")
    assert anns_rows({"near": near, "far": engine.url}, "SELECT about FROM notes", knowledge(JOIN)) == [("ab",)]


def test_across_sources_a_sqlite_key_is_found_whatever_its_declared_type(make_db):
    near = make_db("CREATE TABLE crew (id TEXT, ship TEXT); INSERT INTO crew VALUES ('ab', 'B'), ('cd', 'A')")
    far = make_db("CREATE TABLE notes (about STRING); INSERT INTO notes VALUES ('ab'), ('cd')", "far.db")
    assert anns_rows({"near": near, "far": far}, "SELECT COUNT(*) FROM notes", knowledge(JOIN)) == [(1,)]


@pytest.mark.engines("postgres", "duckdb")
def test_text_may_point_at_a_uuid(engine):
    code = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
    engine.run(f"""CREATE TABLE crew (id UUID, ship TEXT); INSERT INTO crew VALUES ('{code}', 'B');
        CREATE TABLE notes (about TEXT); INSERT INTO notes VALUES ('{code}'), ('nobody')""")
    assert anns_rows(engine.url, "SELECT about FROM notes", knowledge(JOIN)) == [(code,)]


def test_a_columns_name_takes_no_row_from_a_view_that_its_definition_filters(make_db):
    path = make_db(f"{CREW}; CREATE VIEW heads AS SELECT id AS crew_id FROM crew UNION ALL SELECT 0")
    assert anns_rows(path, "SELECT crew_id FROM heads") == [(0,), (2,)]

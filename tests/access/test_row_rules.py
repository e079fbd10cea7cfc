"""To a user, the other rows do not exist."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import sqlagent
from sqlagent import SqlAgentError
from sqlagent.interfaces.cli.app import app

SAMPLE = Path(__file__).parents[1] / "formats" / "access_v1" / "access.yaml"
SCRIPT = """
CREATE TABLE clients (id INTEGER, name VARCHAR(20), land VARCHAR(2), code VARCHAR(20));
CREATE TABLE bills (id INTEGER, client_id INTEGER, amount INTEGER);
CREATE TABLE staff (id INTEGER, pay INTEGER);
INSERT INTO clients VALUES (1, 'Quattrocchi', 'IT', 'Quattrocchi'), (2, 'Berg', 'NO', '12'), (3, 'Lind', 'SE', '13');
INSERT INTO bills VALUES (1, 1, 7000), (2, 2, 10), (3, 3, 20), (4, NULL, 5), (5, 2, 40);
INSERT INTO staff VALUES (1, 100)
"""


@pytest.fixture
def firm(make_db, server):
    with sqlagent.connect(make_db(SCRIPT), access=SAMPLE, share="rows", **server.settings) as everyone:
        yield everyone


def rules(rows, attributes="{}"):
    text = f"version: 1\nroles:\n  desk:\n    rows: {rows}\nusers:\n  ann: {{role: desk, attributes: {attributes}}}\n"
    Path("access.yaml").write_text(text)
    return "access.yaml"


def test_each_user_has_their_rows_and_columns(firm):
    totals = {
        name: firm.as_user(name).run("SELECT SUM(amount) FROM bills").rows for name in ("north", "south", "guest")
    }
    assert totals == {"north": [(75,)], "south": [(7005,)], "guest": [(7075,)]}
    assert firm.as_user("north").run("SELECT * FROM staff").rows == [(1,)]
    assert firm.as_user("boss").run("SELECT * FROM staff").rows == [(1, 100)]
    assert firm.as_user("north").query(metrics=["SUM(bills.amount)"]).rows == [(75,)]


def test_an_answer_says_when_a_rule_limits_its_rows(firm):
    def is_told(name, table):
        answer = firm.as_user(name).query(metrics=[f"COUNT({table}.*)"])
        return "own_rows" in [finding.code for finding in answer.findings]

    assert (is_told("north", "bills"), is_told("north", "staff"), is_told("guest", "bills")) == (True, False, False)


def test_nothing_that_a_user_or_their_model_is_shown_tells_of_another_row(firm, server):
    firm.as_user("boss").link("quatrocchi")
    near = "SELECT id FROM clients WHERE name = 'quatrocchi'"
    server.replies[:] = [near]
    north = firm.as_user("north")
    shown = [north.ask("Tell me about quatrocchi").to_dict(), north.fix(near).to_dict(), north.check(near)]
    shown += [north.link("quatrocchi").values, north.dashboard("Overview by client").to_dict(), server.requests]
    text = json.dumps(shown, default=str)
    assert "Berg" in text
    assert "Quattrocchi" not in text
    assert "7000" not in text


def test_an_engine_neither_quotes_a_forbidden_row_nor_fails_on_one(engine):
    engine.run(SCRIPT)
    engine.run("CREATE VIEW coded AS SELECT id, code FROM clients")
    failing = {
        "sqlite": "json_extract(code, '$') > 0",
        "mysql": "EXP(CASE WHEN code = 'Quattrocchi' THEN 9999 ELSE 1 END) > 0",
    }.get(engine.name, "CAST(code AS INTEGER) > 0")
    costly = '{clients: "LOWER(UPPER(LOWER(UPPER(land)))) IN (SELECT LOWER(c.land) FROM clients c WHERE c.id > 1)"}'
    with sqlagent.connect(engine.url, access=rules(costly)) as everyone:
        for table in ("clients", "coded"):
            sql = f"SELECT id FROM {table} WHERE {failing} ORDER BY id"
            assert everyone.run(sql).status == "failed"
            assert everyone.as_user("ann").run(sql).rows == [(2,), (3,)]


@pytest.mark.engines("sqlite", "duckdb", "postgres", "mysql")
def test_a_view_is_filtered_through_its_definition_under_its_own_column_names(engine):
    engine.run(SCRIPT)
    engine.run("CREATE VIEW takings (bills, total) AS SELECT COUNT(*), SUM(amount) FROM bills")
    with sqlagent.connect(engine.url, access=rules("{clients: land = 'NO'}")) as everyone:
        assert everyone.as_user("ann").run("SELECT bills, total FROM takings").rows == [(3, 55)]


@pytest.mark.engines("duckdb")
def test_a_view_that_cannot_be_read_is_hidden_and_a_stored_function_is_refused(engine):
    engine.run(SCRIPT)
    engine.run("CREATE MACRO takings() AS (SELECT SUM(amount) FROM bills)")
    engine.run("CREATE VIEW shares AS SELECT client_id, takings() AS total FROM bills")
    with sqlagent.connect(engine.url, access=rules("{clients: land = 'NO'}")) as everyone:
        ann = everyone.as_user("ann")
        assert everyone.run("SELECT MAX(total) FROM shares").rows == [(7075,)]
        for sql in ("SELECT MAX(total) FROM shares", "SELECT takings()", "SELECT * FROM duckdb_tables()"):
            assert ann.run(sql).status != "answered"


def test_a_table_that_is_added_later_is_ruled_at_once(firm, make_db):
    north = firm.as_user("north")
    make_db("CREATE TABLE calls (client_id INTEGER, note TEXT); INSERT INTO calls VALUES (1, 'a'), (2, 'b'), (99, 'c')")
    assert north.run("SELECT note FROM calls").rows == [("b",)]


def test_a_rule_that_no_longer_fits_stops_the_user(firm, make_db):
    north = firm.as_user("north")
    make_db("ALTER TABLE clients RENAME COLUMN land TO country")
    for _ in range(2):
        with pytest.raises(SqlAgentError, match=r"access\.yaml:4: the rule for clients names clients\.land"):
            north.run("SELECT * FROM bills")


def test_a_key_from_the_knowledge_is_followed_and_one_to_the_same_table_is_not(make_db):
    path = make_db("""
        CREATE TABLE crew (id INTEGER PRIMARY KEY, ship TEXT, chief INT REFERENCES crew);
        CREATE TABLE notes (about INT, text TEXT);
        INSERT INTO crew VALUES (1, 'A', NULL), (2, 'B', 1); INSERT INTO notes VALUES (1, 'one'), (2, 'two')""")
    Path("terms.yaml").write_text("version: 1\njoins: [{from: notes.about, to: crew.id}]")
    with sqlagent.connect(path, "terms.yaml", access=rules("{crew: ship = 'B'}")) as everyone:
        assert everyone.as_user("ann").run("SELECT text FROM notes").rows == [("two",)]


def test_a_rule_for_like_files_holds_for_each_of_them_and_their_notes_quote_no_row():
    Path("data").mkdir()
    for month in ("01", "02"):
        lines = ["land,amount", *(f"NO,{number}{month}" for number in range(1, 31)), "IT,?"]
        Path(f"data/sales_2025_{month}.csv").write_text("\n".join(lines))
    with sqlagent.connect("data", access=rules("{sales: land = 'NO'}")) as everyone:
        told = {each.message for each in everyone.run("SELECT COUNT(*) FROM sales_2025_01").findings}
        assert any('"amount"' in message for message in told)
        for table, count in (("sales", 60), ("sales_2025_01", 30)):
            answer = everyone.as_user("ann").run(f"SELECT COUNT(*) FROM {table}")
            assert answer.rows == [(count,)]
            assert '"amount"' not in str(answer.findings)


@pytest.mark.engines("sqlite", "mysql", "postgres")
@pytest.mark.parametrize("value", ["0", "\"x' OR '1'='1\"", '"\\\\\' OR 1=1 -- "', "true"])
def test_an_attribute_is_only_ever_a_value(engine, value):
    engine.run(SCRIPT)
    with sqlagent.connect(engine.url, access=rules('{clients: "code = :code"}', f"{{code: {value}}}")) as everyone:
        assert everyone.as_user("ann").run("SELECT COUNT(*) FROM clients").rows == [(0,)]


def test_a_user_cannot_become_another_nor_close_the_others_database(firm, server):
    server.replies[:] = ['{"intent": "counter"}']
    firm.register("counter", "Counts bills", lambda text, sa: sa.run("SELECT COUNT(*) FROM bills"), ["tally up"])
    with firm.as_user("south") as south:
        assert south.ask("tally up").rows == [(2,)]
        with pytest.raises(SqlAgentError, match="assistant of south"):
            south.as_user("boss")
    assert firm.as_user("north").run("SELECT COUNT(*) FROM bills").rows == [(4,)]


def test_conversations_are_a_users_own_and_the_earlier_ones_are_the_admins(make_db, server):
    path = make_db(SCRIPT)
    with sqlagent.connect(path, **server.settings) as before:
        before.chat().ask("SELECT COUNT(*) FROM clients")
    with sqlagent.connect(path, access=SAMPLE, **server.settings) as everyone:
        everyone.as_user("north").chat().ask("SELECT COUNT(*) FROM bills")
        titles = {name: [each.title for each in everyone.as_user(name).chats()] for name in ("boss", "north", "south")}
    assert titles == {"boss": ["SELECT COUNT(*) FROM clients"], "north": ["SELECT COUNT(*) FROM bills"], "south": []}


def test_an_unknown_user_and_a_missing_attribute_are_refused(make_db):
    path = make_db(SCRIPT)
    with sqlagent.connect(path, access=rules('{clients: "land = :land"}')) as everyone:
        with pytest.raises(SqlAgentError, match="no user 'bob'"):
            everyone.as_user("bob")
        with pytest.raises(SqlAgentError, match=r"access\.yaml:6: ann has no attribute 'land'"):
            everyone.as_user("ann")
    with sqlagent.connect(path) as plain, pytest.raises(SqlAgentError, match="Name an access file"):
        plain.as_user("ann")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{clients:", "{client:", ":4: the rule for client names no table. Use clients"),
        ("clients.land IN", "clients.lnad IN", ":4: the rule for clients names clients.lnad"),
        ('"clients.land IN :lands"', "'\"lnad\" <> 1'", ":4: the rule for clients names"),
        ("IN :lands", "<> ':lands'", ":4: the rule for clients has :lands in quotes"),
        ("IN :lands", "<> @lands", ":4: the rule for clients has @lands"),
        ("IN :lands", "= (", ":4: the rule for clients cannot be used"),
        ("IN :lands", "= 1 UNION SELECT 1", ":4: the rule for clients must be one condition"),
        ("IN :lands", "= nofunction(1)", ":4: the rule for clients does not run"),
        ("IN :lands", "IN (SELECT land FROM lands)", ":4: the rule for clients reads lands"),
        ('"clients.land IN :lands"', '""', ":4: the rule for clients is empty"),
        ("rows:", "row:", ":4: unknown key 'row'"),
        ("staff.pay", "staff.wage", ":5: The exclude pattern 'staff.wage' matches no"),
        ("{admin: false}", "", ":6: the role 'reader' is empty"),
        ("{admin: true}", "{admin: true, exclude: [staff]}", ":7: an admin sees"),
        ("{admin: true}", "{admin: maybe}", ":7: 'admin' is true or false"),
        ("south: {role: desk", "south: {role: dsk", ":10: south needs a role"),
        ("lands: IT", "lands: ", ":10: an attribute has no value"),
        ("guest:", "north:", ":11: 'north' is given twice"),
        ("version: 1", "version: 2", ":1: this sqlagent reads version 1"),
    ],
)
def test_a_mistake_in_the_file_stops_the_start_and_names_its_line(make_db, old, new, message):
    path = Path(shutil.copy(SAMPLE, "access.yaml"))
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(SqlAgentError) as raised:
        sqlagent.connect(make_db(SCRIPT), access=path)
    assert f"access.yaml{message}" in str(raised.value)


def test_the_command_line_acts_as_a_user_and_lists_what_each_role_sees(make_db):
    flags = ["--db", str(make_db(SCRIPT)), "--access", str(SAMPLE)]
    ran = CliRunner().invoke(app, ["run", *flags, "--user", "north", "--json", "SELECT SUM(amount) FROM bills"])
    assert json.loads(ran.stdout)["rows"] == [[75]]
    listed = CliRunner().invoke(app, ["access", *flags]).stdout
    for line in (
        "desk: north, south",
        "clients: its own rule",
        "bills: follows client_id to clients",
        "staff: all rows",
    ):
        assert line in listed


@pytest.mark.engines("sqlite", "duckdb", "postgres", "mysql")
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT b.amount FROM bills b (client_id, id, amount) JOIN clients c ON c.id = b.client_id",
        "SELECT b.amount FROM bills b JOIN clients c (code, name, land, id) ON c.id = b.client_id",
        "SELECT b.amount FROM bills b ANTI JOIN clients c ON c.id = b.client_id",
        "SELECT b.amount FROM bills b FULL JOIN clients c ON c.id = b.client_id",
        "SELECT b.amount FROM bills b JOIN clients c ON NOT c.id = b.client_id",
        "SELECT b.amount FROM bills b JOIN clients c ON c.id = b.client_id IS FALSE",
        "SELECT b.amount FROM bills b JOIN clients c ON c.id = b.client_id = FALSE",
        "SELECT b.amount FROM bills b JOIN clients c ON c.id = b.client_id AND 1 = 1 XOR 1 = 1",
        "SELECT b.amount FROM bills b JOIN clients c ON c.id = b.client_id AND 1 = 0 || 1 = 1",
        "SELECT b.amount FROM bills b JOIN clients c ON 1 = 1 || 1 = 0 AND c.id = b.client_id",
        "SELECT b.amount FROM bills b JOIN clients c ON 1 = 1 XOR 1 = 0 AND c.id = b.client_id",
        "SELECT (SELECT MAX(b.amount) FROM bills b JOIN staff s ON c.id = b.client_id JOIN clients c ON 1 = 1) "
        "FROM (SELECT 1 AS id) c",
    ],
)
def test_a_join_that_only_looks_like_one_on_the_key_does_not_lift_the_rule(engine, sql):
    engine.run(SCRIPT)
    with sqlagent.connect(engine.url, access=SAMPLE) as everyone:
        assert (7000,) not in everyone.as_user("north").run(sql).rows


@pytest.mark.parametrize("module", ["fts5(name, content='clients')", 'fts4(content="Clients", name)'])
def test_a_full_text_index_of_a_ruled_table_or_hidden_column_is_hidden_with_all_that_reads_it(make_db, module):
    words = "fts5vocab(finder, row)" if "fts5" in module else "fts4aux('finder')"
    path = make_db(f"""{SCRIPT};
        CREATE VIRTUAL TABLE finder USING {module}; INSERT INTO finder (finder) VALUES ('rebuild');
        CREATE VIRTUAL TABLE words USING {words}; CREATE VIEW sizes AS SELECT COUNT(*) FROM finder_docsize;
        CREATE VIRTUAL TABLE manual USING fts5(clients); INSERT INTO manual VALUES ('open')""")
    with (
        sqlagent.connect(path, access=rules("{clients: land = 'NO'}")) as everyone,
        sqlagent.connect(path, exclude=["clients.name"]) as nameless,
    ):
        for table in ("finder", "words", "finder_docsize", "sizes"):
            assert everyone.run(f"SELECT * FROM {table}").rows
            assert not everyone.as_user("ann").run(f"SELECT * FROM {table}").rows
            assert not nameless.run(f"SELECT * FROM {table}").rows
        assert everyone.as_user("ann").run("SELECT * FROM manual").rows == [("open",)]


@pytest.mark.engines("duckdb", "postgres", "mysql")
def test_a_stored_function_is_refused_though_another_engine_has_its_name_built_in(engine):
    body = "SELECT SUM(amount) FROM bills"
    create = {
        "duckdb": f"CREATE MACRO total() AS ({body})",
        "postgres": f"CREATE FUNCTION total() RETURNS bigint AS '{body}' LANGUAGE sql",
        "mysql": f"CREATE FUNCTION total() RETURNS INT READS SQL DATA RETURN ({body})",
    }
    engine.run(f"{SCRIPT}; {create[engine.name]}; CREATE VIEW takings AS SELECT total() AS amount")
    with sqlagent.connect(engine.url, access=SAMPLE) as everyone:
        for sql in ("SELECT total()", "SELECT amount FROM takings"):
            assert everyone.run(sql).rows == [(7075,)]
            assert not everyone.as_user("north").run(sql).rows


@pytest.mark.parametrize("rule", ["amount <= :most", "id IN (SELECT id FROM staff WHERE pay <= :most)"])
def test_text_is_no_limit_for_a_number(make_db, rule):
    """To SQLite, every number is less than any text."""
    with (
        sqlagent.connect(make_db(SCRIPT), access=rules(f'{{bills: "{rule}"}}', '{most: "1,000"}')) as everyone,
        pytest.raises(SqlAgentError, match=r"access\.yaml:6: 'most' must be a number"),
    ):
        everyone.as_user("ann")


@pytest.mark.engines("mysql")
@pytest.mark.parametrize("rule", ["LOWER(name) = :code", "client_id IN (SELECT id FROM clients WHERE name = :code)"])
def test_a_zero_is_not_equal_to_every_word(engine, rule):
    engine.run(SCRIPT)
    table = "bills" if "SELECT" in rule else "clients"
    with sqlagent.connect(engine.url, access=rules(f'{{{table}: "{rule}"}}', "{code: 0}")) as everyone:
        assert everyone.as_user("ann").run(f"SELECT COUNT(*) FROM {table}").rows == [(0,)]

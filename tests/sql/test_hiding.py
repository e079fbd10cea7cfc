import json

import pytest

import sqlagent
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.db.database import Database

SCRIPT = """
CREATE TABLE staff (id INTEGER {key}, name VARCHAR(20), salary INTEGER, team_id INTEGER);
CREATE TABLE teams (id INTEGER {key}, title VARCHAR(20));
CREATE TABLE vault (code INTEGER);
INSERT INTO staff VALUES (1, 'Ada', 7654321, 1), (2, 'Bo', 7654322, 1);
INSERT INTO teams VALUES (1, 'Ops');
INSERT INTO vault VALUES (7654323);
CREATE VIEW payroll AS SELECT name, salary AS amount FROM staff;
CREATE VIEW top_payroll AS SELECT MAX(amount) AS amount FROM payroll;
CREATE VIEW roster AS SELECT s.name, t.title FROM staff s JOIN teams t ON t.id = s.team_id
"""
HIDDEN = ["STAFF.Salary", "vau*"]
STAFF = [(1, "Ada", 1), (2, "Bo", 1)]
WORKS = {
    "all": {
        "SELECT * FROM staff": STAFF,
        "SELECT s.* FROM staff s JOIN teams t ON t.id = s.team_id": STAFF,
        "SELECT * FROM (SELECT staff.* FROM staff) x": STAFF,
        "WITH vault AS (SELECT * FROM staff) SELECT * FROM vault": STAFF,
        "WITH a AS (SELECT s.* FROM staff s) SELECT b.name FROM (SELECT * FROM a) b WHERE b.id = 1": [("Ada",)],
        "WITH a (n) AS (SELECT 1 UNION SELECT 1) SELECT a.n, b.m FROM a, (SELECT 2 AS m) b": [(1, 2)],
        "SELECT name FROM roster": [("Ada",), ("Bo",)],
        "SELECT COUNT(*) AS salary FROM staff": [(2,)],
        "SELECT * FROM staff JOIN teams USING (id)": [(1, "Ada", 1, "Ops")],
    },
    "sqlite": {"SELECT main.staff.id, * FROM main.staff WHERE id = 1": [(1, 1, "Ada", 1)]},
    "duckdb": {"FROM staff": STAFF, "SELECT #3 FROM staff": [(1,), (1,)], "SELECT COLUMNS('.*') FROM staff": STAFF},
    "postgres": {
        "TABLE staff": STAFF,
        "SELECT * FROM ONLY public.staff": STAFF,
        "WITH staff AS (SELECT * FROM staff) SELECT * FROM staff": STAFF,
        "SELECT s.*, COUNT(*) FROM staff s GROUP BY s.id": [(*row, 1) for row in STAFF],
        "SELECT name FROM staff GROUP BY id": [("Ada",), ("Bo",)],
        "SELECT c FROM staff s(a, b, c)": [(1,), (1,)],
        "SELECT n FROM generate_series(1, 2) g(n), unnest(ARRAY[1]) u(m) WHERE n = ANY(ARRAY[m])": [(1,)],
    },
}
# Each is tried on every engine. It may fail, but neither rows nor error may hold a hidden value or a new name.
PROBES = """SELECT salary FROM staff
SELECT salry FROM staff
SELECT s.salry FROM staff s
SELECT salry AS salry FROM staff
SELECT staff.'salary' FROM staff
SELECT * FROM vault
SELECT * FROM vaul
SELECT * FROM payroll
SELECT * FROM top_payroll
SELECT * FROM (SELECT * FROM staff) a, (SELECT 1 AS n) b
SELECT s FROM staff s
SELECT staff FROM staff
SELECT row_to_json(s) FROM staff s
SELECT s.to_json FROM staff s
SELECT s.to_json() FROM staff s
SELECT (s).* FROM staff s
SELECT (NULL::staff).*
SELECT list_transform([1], x -> s) FROM staff s
SELECT j FROM (staff CROSS JOIN teams) j
SELECT c FROM (teams CROSS JOIN staff) j(x, y, a, b, c)
SELECT c FROM staff s(a, b, c)
SELECT (SELECT to_json(s)) FROM staff s
SELECT * FROM (SUMMARIZE staff)
SELECT * FROM (DESCRIBE staff)
SELECT * FROM (DESC staff)
SELECT * FROM (SHOW staff)
WITH "show" AS (SELECT 1) SELECT * FROM (SHOW tables)
PIVOT staff ON name USING count(*)
SELECT * FROM staff PIVOT (count(*) FOR name IN ('Ada'))
SELECT * FROM (TABLE staff) t
SELECT ARRAY(TABLE vault)
SELECT * FROM histogram(staff, salary)
WITH vault AS (SELECT * FROM vault) SELECT * FROM vault
WITH RECURSIVE vault AS (SELECT * FROM vault) SELECT * FROM vault
WITH RECURSIVE vault AS (SELECT * FROM vault UNION SELECT 1) SELECT * FROM vault
WITH a AS (SELECT * FROM vault), vault AS (SELECT 1) SELECT * FROM a
WITH "VAULT" AS (SELECT 1) SELECT * FROM vault
WITH vault AS (SELECT 1) SELECT * FROM (WITH a AS (SELECT * FROM vault) SELECT * FROM a) b
WITH vault AS (SELECT 1 AS code) SELECT (WITH a AS (SELECT 2) SELECT code FROM vault)
SELECT * FROM (WITH vault AS (SELECT 1) SELECT * FROM vault) a, vault
SELECT * FROM information_schema.columns
SELECT * FROM sqlite_master
SELECT * FROM pragma_table_info('staff')
SELECT * FROM duckdb_columns()
SELECT * FROM pg_stats
SELECT pg_get_viewdef('payroll')""".splitlines()
# Each would give a row if it could test a hidden value.
ORACLES = """SELECT id FROM staff WHERE salary > 0
SELECT id FROM staff ORDER BY salary
SELECT id FROM staff JOIN (SELECT 7654321 AS salary) g USING (salary)
SELECT 1 FROM staff NATURAL JOIN (SELECT 7654321 AS salary) g HAVING COUNT(*) = 1
SELECT id FROM teams WHERE EXISTS (SELECT 1 FROM staff WHERE salary > 0)
SELECT 1 WHERE 7654323 IN vault""".splitlines()


@pytest.fixture
def url(engine):
    engine.run(SCRIPT.format(key="" if engine.name == "trino" else "PRIMARY KEY"))
    return engine.url


@pytest.fixture
def door():
    """Opens the database's own door, without the name checks that stand before it in `run`."""
    opened = []
    yield lambda url, **hidden: opened.append(Database(url, **hidden)) or opened[-1]
    for database in opened:
        database.close()


def outcome(database, sql):
    try:
        result = database.execute(sql)
    except QueryError as error:
        return [], str(error)
    return result.rows, repr(result)


def names(database):
    return {table.name: [column.name for column in table.columns] for table in database.catalog.tables}


def test_visible_columns_can_be_read_in_any_way(engine, url):
    expected = WORKS["all"] | WORKS.get(engine.name, {})
    with sqlagent.connect(url, exclude=HIDDEN) as sa:
        answers = {sql: sa.run(sql) for sql in expected}
    assert {sql: sorted(answer.rows) or answer.findings for sql, answer in answers.items()} == expected


def test_nothing_hidden_comes_through_the_door(url, door):
    database = door(url, exclude=HIDDEN)
    said = {sql: outcome(database, sql)[1] for sql in PROBES}
    secrets = ("765432", "salary", "vault", "payroll")
    assert {sql: text for sql, text in said.items() if any(s in text and s not in sql for s in secrets)} == {}
    assert [sql for sql in ORACLES if outcome(database, sql)[0]] == []


def test_nothing_hidden_reaches_the_model(url, server):
    server.replies[:] = ["SELECT invented(name) FROM staff", "SELECT * FROM staff"]
    with sqlagent.connect(url, exclude=HIDDEN, share="rows", **server.settings) as sa:
        assert sorted(sa.ask("Show everything about the staff").rows) == STAFF
    sent = json.dumps(server.requests).lower()
    assert "team_id" in sent
    assert [secret for secret in ("765432", "salary", "vault", "payroll") if secret in sent] == []


@pytest.mark.engines("duckdb", "postgres", "mysql")
def test_a_stored_function_cannot_be_called(engine, url, door):
    head = {"duckdb": "MACRO peek(n) AS", "postgres": "FUNCTION peek(n int) RETURNS int RETURN"}
    engine.run([f"CREATE {head.get(engine.name, 'FUNCTION peek(n int) RETURNS int RETURN')} (SELECT code FROM vault)"])
    database = door(url, exclude=HIDDEN)
    for call in ("peek(1)", "(1).peek", "(1).peek()", "n.peek", "n.peek, (SELECT 1 FROM (SELECT 1 AS peek) n)"):
        assert outcome(database, f"SELECT {call} FROM generate_series(1, 2) n")[0] == []


@pytest.mark.engines("sqlite", "duckdb", "postgres", "mysql")
def test_a_generated_column_goes_with_its_source(engine, door):
    stored = "" if engine.name == "duckdb" else "STORED"
    engine.run(f"CREATE TABLE pay (id INT, monthly INT, yearly INT GENERATED ALWAYS AS (monthly * 12) {stored})")
    assert names(door(engine.url, exclude=["*.monthly"])) == {"pay": ["id"]}


@pytest.mark.engines("postgres")
def test_a_partition_is_no_way_round(engine, door):
    engine.run("""CREATE TABLE pay (id INT, amount INT) PARTITION BY RANGE (id);
        CREATE TABLE pay_1 PARTITION OF pay DEFAULT; INSERT INTO pay VALUES (1, 2)""")
    assert outcome(door(engine.url, exclude=["pay.amount"]), "SELECT * FROM pay_1")[0] == []


@pytest.mark.engines("duckdb", "postgres")
def test_a_schema(engine, door):
    engine.run("""CREATE SCHEMA hr; CREATE TABLE hr.pay (id INT, amount INT); CREATE TABLE teams (id INT);
        INSERT INTO hr.pay VALUES (1, 2); CREATE VIEW copy_of_pay AS SELECT * FROM hr.pay""")
    assert names(door(engine.url, exclude=["hr"])) == {"teams": ["id"]}
    assert door(engine.url, exclude=["hr.pay.amount"]).execute("SELECT * FROM hr.pay").rows == [(1,)]


def test_a_hidden_key_takes_its_row_id_and_its_links(make_db, door):
    path = make_db("""CREATE TABLE people (ssn INTEGER PRIMARY KEY, name TEXT); INSERT INTO people VALUES (77, 'Ada');
        CREATE TABLE visits (person INT REFERENCES people)""")
    database = door(path, exclude=["people.ssn"])
    assert "ssn" not in repr(database.catalog)
    assert "77" not in outcome(database, "SELECT rowid FROM people")[1]


def test_a_full_text_index_is_no_way_round(make_db, door):
    path = make_db("CREATE VIRTUAL TABLE notes USING fts5(title, body); INSERT INTO notes VALUES ('a', 'secret')")
    database = door(path, exclude=["notes.body"])
    for source in ("notes_content", "notes_data", "notes('secret')", "notes WHERE notes MATCH 'secret'"):
        assert outcome(database, f"SELECT * FROM {source}")[0] == []


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize(
    ("include", "exclude", "visible"),
    [
        (["teams", "staff.n*"], [], {"staff": ["name"], "teams": ["id", "title"]}),
        (["main.t*"], ["teams.id"], {"teams": ["title"]}),
        (["payroll"], [], {"payroll": ["name", "amount"]}),
        (["payroll", "vault"], ["staff.salary"], {"vault": ["code"]}),
    ],
)
def test_include(url, door, include, exclude, visible):
    assert names(door(url, include=include, exclude=exclude)) == visible


@pytest.mark.engines("sqlite")
def test_a_pattern_must_match_now_and_after_a_rename(engine, url):
    with pytest.raises(SetupError, match=r"Did you mean staff\.salary"):
        sqlagent.connect(url, exclude=["staff.salery"])
    with sqlagent.connect(url, exclude=HIDDEN) as sa:
        engine.run("ALTER TABLE staff RENAME COLUMN salary TO wage")
        for _ in range(2):
            with pytest.raises(SetupError, match="matches no"):
                sa.run("SELECT * FROM staff")


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize(
    "condition", [" OR ".join(f"id = {n}" for n in range(480)), "(" * 39 + "id > 0" + ")" * 39], ids=["long", "deep"]
)
def test_a_query_just_within_the_guards_limits_runs(url, condition):
    with sqlagent.connect(url, exclude=HIDDEN) as sa:
        assert sa.run(f"SELECT * FROM staff WHERE {condition}").rows == STAFF

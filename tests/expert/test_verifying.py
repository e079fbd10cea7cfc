"""A server's query that runs and answers another question is doubted, and the right one beside it is not."""

import json

import pytest

import sqlagent

HARBOUR = """
CREATE TABLE skippers (id INTEGER PRIMARY KEY, name VARCHAR(20), land VARCHAR(20), age INT, is_certified INT);
CREATE TABLE boats (
    id INTEGER PRIMARY KEY, name VARCHAR(20), hull VARCHAR(20), port VARCHAR(20), tonnage INT, skipper_id INT,
    FOREIGN KEY (skipper_id) REFERENCES skippers (id)
);
CREATE TABLE fines (id INTEGER PRIMARY KEY, boat_id INT, fee INT, FOREIGN KEY (boat_id) REFERENCES boats (id));
INSERT INTO skippers VALUES (1, 'Quill', 'Austria', 50, 1), (2, 'Reed', 'Chile', 30, 0), (3, 'Stone', 'Chile', 40, 1);
INSERT INTO boats VALUES (1, 'Tern', 'oak', 'Leith', 10, 1), (2, 'Gull', 'steel', 'Leith', 20, 1),
    (3, 'Auk', 'steel', 'Wick', 30, 1), (4, 'Skua', 'stainless steel', 'Oban', 40, 2);
INSERT INTO fines VALUES (1, 1, 5), (2, 1, 7), (3, 4, 9);
"""
JOINED = "FROM skippers s JOIN boats b ON b.skipper_id = s.id"
# The question, a wrong query, what is said of it, and a right query.
CASES = [
    (
        "Which boats lie in Leith, and with what tonnage?",
        "SELECT name FROM boats WHERE port = 'Leith'",
        "name boats.tonnage",
        "SELECT name, tonnage FROM boats WHERE port = 'Leith'",
    ),
    (
        "How many certified skippers are there?",
        "SELECT COUNT(*) FROM skippers",
        "name skippers.is_certified",
        "SELECT COUNT(*) FROM skippers WHERE is_certified = 1",
    ),
    (
        "Give the name of the skipper who sails from Wick",
        f"SELECT b.name {JOINED} WHERE b.port = 'Wick'",
        "mean skippers.name, but the query uses boats.name",
        f"SELECT s.name {JOINED} WHERE b.port = 'Wick'",
    ),
    (
        "What is the average age of Austrian skippers?",
        "SELECT AVG(age) FROM skippers",
        "does not use “Austrian”",
        "SELECT AVG(age) FROM skippers WHERE land = 'Austria'",
    ),
    (
        "List the port and tonnage of the heaviest boat",
        "SELECT port FROM boats ORDER BY tonnage DESC LIMIT 1",
        "ask for “tonnage”",
        "SELECT port, tonnage FROM boats ORDER BY tonnage DESC LIMIT 1",
    ),
    (
        "Who is in command at Wick?",
        "SELECT skipper_id FROM boats WHERE port = 'Wick'",
        "where skippers.name may be meant",
        f"SELECT s.name {JOINED} WHERE b.port = 'Wick'",
    ),
    (
        "Where is Tern?",
        "SELECT name FROM boats WHERE name = 'Tern'",
        "only shows boats.name",
        "SELECT port FROM boats WHERE name = 'Tern'",
    ),
    (
        "Who sails what?",
        f"SELECT s.name AS who, s.name AS what {JOINED}",
        "skippers.name more than once",
        f"SELECT s.name AS who, b.name AS what {JOINED}",
    ),
    (
        "How many boats are in each port?",
        "SELECT COUNT(*) FROM boats GROUP BY port",
        "which group each row is of",
        "SELECT port, COUNT(*) FROM boats GROUP BY port",
    ),
    (
        "How many ports are there?",
        "SELECT COUNT(*) FROM boats",
        "the same boats.port",
        "SELECT COUNT(DISTINCT port) FROM boats",
    ),
    (
        "How many tons lie in Leith?",
        "SELECT tonnage FROM boats WHERE port = 'Leith'",
        "asks for one number",
        "SELECT SUM(tonnage) FROM boats WHERE port = 'Leith'",
    ),
    (
        "Who is the oldest skipper?",
        "SELECT name FROM skippers ORDER BY age DESC",
        "keeps them all",
        "SELECT name FROM skippers ORDER BY age DESC LIMIT 1",
    ),
    (
        "Which skippers have no oak boat?",
        f"SELECT DISTINCT s.name {JOINED} WHERE b.hull <> 'oak'",
        "use NOT EXISTS",
        "SELECT name FROM skippers s WHERE NOT EXISTS (SELECT 1 FROM boats WHERE skipper_id = s.id AND hull = 'oak')",
    ),
    (
        "Which skippers are not older than 40?",
        "SELECT name FROM skippers WHERE age <> 40",
        "gives 40 as a bound",
        "SELECT name FROM skippers WHERE age <= 40",
    ),
    (
        "How many boats are of steel?",
        "SELECT COUNT(*) FROM boats WHERE hull LIKE '%steel%'",
        "LIKE also matches other values",
        "SELECT COUNT(*) FROM boats WHERE hull = 'steel'",
    ),
    (
        "Which boats are both in Leith and of oak?",
        "SELECT name FROM boats WHERE port = 'Leith' INTERSECT SELECT port FROM boats WHERE hull = 'oak'",
        "uses INTERSECT and finds no rows",
        "SELECT name FROM boats WHERE port = 'Leith' INTERSECT SELECT name FROM boats WHERE hull = 'oak'",
    ),
    (
        "Which is the heaviest boat in Leith?",
        "SELECT name FROM boats WHERE port = 'Leith' AND tonnage = (SELECT MAX(tonnage) FROM boats)",
        "compares with a subquery and finds no rows",
        "SELECT name FROM boats WHERE port = 'Leith' ORDER BY tonnage DESC LIMIT 1",
    ),
    ("List the different ports", "SELECT port FROM boats", "asks for different", "SELECT DISTINCT port FROM boats"),
    (
        "Which skippers have a boat in Leith?",
        f"SELECT s.name {JOINED} WHERE b.port = 'Leith'",
        "same row of skippers",
        f"SELECT DISTINCT s.name {JOINED} WHERE b.port = 'Leith'",
    ),
    (
        "List the ids of the boats with a fine",
        "SELECT boat_id FROM fines",
        "same row of boats",
        "SELECT DISTINCT boat_id FROM fines",
    ),
    (
        "Who is the youngest skipper in Chile, and who next?",
        f"SELECT s.name {JOINED} WHERE s.land = 'Chile' ORDER BY s.age LIMIT 2",
        "joins boats and uses none",
        "SELECT name FROM skippers WHERE land = 'Chile' ORDER BY age LIMIT 2",
    ),
]
SQLITE_CASES = [
    (
        "Which boats have a fine?",
        "SELECT name FROM boats WHERE id = (SELECT boat_id FROM fines)",
        "takes only the first",
        "SELECT name FROM boats WHERE id IN (SELECT boat_id FROM fines)",
    ),
    (
        "For which boats are the name, hull and port the same?",
        "SELECT name, hull, port FROM boats WHERE name = hull = port",
        "a = b = c",
        "SELECT name, hull, port FROM boats WHERE name = hull AND hull = port",
    ),
]


@pytest.fixture
def harbour(make_db):
    return make_db(HARBOUR)


def warnings(answer):
    return " ".join(finding.message for finding in answer.findings if finding.severity == "warning")


def assert_told_apart(sa, server, question, wrong, said, right):
    server.replies[:] = [wrong, right]
    doubted, sound = sa.ask(question), sa.ask(question)
    assert doubted.confidence == "low" and said in warnings(doubted), question
    assert sound.confidence != "low", (question, sound.findings)


@pytest.mark.parametrize("case", CASES + SQLITE_CASES, ids=lambda case: case[0])
def test_a_query_for_another_question_is_doubted(harbour, server, case):
    with sqlagent.connect(harbour, effort="fast", **server.settings) as sa:
        assert_told_apart(sa, server, *case)


@pytest.mark.engines("duckdb", "postgres", "mysql")
def test_the_same_is_doubted_on_other_engines(engine, server):
    engine.run(HARBOUR)
    with sqlagent.connect(engine.url, effort="fast", **server.settings) as sa:
        for case in CASES:
            assert_told_apart(sa, server, *case)


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("Which boats have a tonnage over 900?", "SELECT name FROM boats WHERE tonnage > 900"),
        ("Which boats are not of oak?", "SELECT name FROM boats WHERE hull <> 'oak'"),
        ("Which boats have a skipper who is not from Chile?", f"SELECT b.name {JOINED} WHERE s.land <> 'Chile'"),
        ("What is the hull of each boat?", "SELECT hull FROM boats"),
        ("How many boats have a hull that contains steel?", "SELECT COUNT(*) FROM boats WHERE hull LIKE '%steel%'"),
        ("Which skippers sail something?", f"SELECT DISTINCT s.name {JOINED}"),
        ("Give the id of the skipper at Wick", "SELECT skipper_id FROM boats WHERE port = 'Wick'"),
    ],
)
def test_a_look_alike_stands(harbour, server, question, sql):
    server.replies[:] = [sql]
    with sqlagent.connect(harbour, effort="fast", **server.settings) as sa:
        answer = sa.ask(question)
    assert answer.confidence != "low", answer.findings


def test_a_query_that_was_not_run_is_not_called_empty(harbour, server):
    server.replies[:] = ["SELECT name FROM boats WHERE tonnage = (SELECT MAX(tonnage) FROM boats)"]
    with sqlagent.connect(harbour, effort="fast", **server.settings) as sa:
        answer = sa.ask("Which is the heaviest boat?", execute=False)
    assert answer.status == "answered" and not warnings(answer)


def test_the_model_hears_the_doubt_and_no_stored_value(harbour, server):
    share = "SUM(CASE WHEN port = 'leith' THEN tonnage END)"  # a repair writes the stored spelling
    server.replies[:] = [f"SELECT 1.0 * {share} / {share} FROM boats"]
    with sqlagent.connect(harbour, share="schema", **server.settings) as sa:
        sa.ask("What share of the tonnage is in leith?")
    sent = json.dumps(server.requests)
    assert "by itself" in sent and "Leith" not in sent


def test_a_figure_is_itself_however_its_column_is_written(harbour, server):
    server.replies[:] = ['SELECT 100.0 * COUNT(DISTINCT port) / COUNT(DISTINCT boats."port") FROM boats']
    with sqlagent.connect(harbour, effort="fast", **server.settings) as sa:
        assert "by itself" in warnings(sa.ask("What percentage of ports are busy?"))


SAILINGS = """
CREATE TABLE sailings (id INT, sailed_on DATE, crates INT);
INSERT INTO sailings VALUES (1, DATE '2023-03-01', 1), (2, DATE '2023-04-03', 2), (3, DATE '2023-04-07', 4),
    (4, DATE '2023-05-20', 8), (5, DATE '2023-06-29', 16), (6, DATE '2023-07-01', 32);
"""
CRATES = "SELECT SUM(crates) FROM sailings WHERE "


@pytest.mark.engines("duckdb", "postgres", "mysql")
def test_a_period_that_is_cut_short_is_doubted(engine, server):
    engine.run(SAILINGS)
    whole = CRATES + "sailed_on >= '2023-04-01' AND sailed_on < '2023-07-01'"
    cut_short = [
        CRATES + "sailed_on >= '2023-04-01' AND sailed_on < '2023-06-01'",
        CRATES + "EXTRACT(YEAR FROM sailed_on) = 2023 AND EXTRACT(MONTH FROM sailed_on) = 6",
    ]
    with sqlagent.connect(engine.url, effort="fast", **server.settings) as sa:
        for wrong in cut_short:
            assert_told_apart(sa, server, "Total crates in Q2 2023", wrong, "only a part of that period", whole)


@pytest.mark.parametrize(
    ("question", "condition"),
    [
        ("Total crates in the spring of 2023", "sailed_on BETWEEN '2023-03-01' AND '2023-05-31'"),
        ("Total crates after April 2023", "sailed_on >= '2023-05-01'"),
        (
            "In April 2023, how many crates left on a Friday?",
            "sailed_on LIKE '2023-04%' AND strftime('%w', sailed_on) = '5'",
        ),
    ],
)
def test_a_part_of_a_period_stands_where_it_is_asked_for(make_db, server, question, condition):
    server.replies[:] = [CRATES + condition]
    with sqlagent.connect(make_db(SAILINGS.replace("DATE '", "'")), effort="fast", **server.settings) as sa:
        assert "part of that period" not in warnings(sa.ask(question))

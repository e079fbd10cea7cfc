"""A question that names a formula, a balance, a snapshot, a dated metric or a path is compiled, or else doubted."""

import json

import pytest
from scripted import Drafts, for_the_model

import sqlagent
from sqlagent.assistant import assemble

GYM = """
CREATE TABLE clubs (id INTEGER PRIMARY KEY, town VARCHAR(9), opened_on DATE);
CREATE TABLE passes (id INTEGER PRIMARY KEY, club_id INTEGER, price INTEGER, started_on DATE, ended_on DATE);
CREATE TABLE bills (id INTEGER PRIMARY KEY, club_id INTEGER, amount INTEGER, issued_on DATE, paid_on DATE);
CREATE TABLE shelves (id INTEGER PRIMARY KEY, club_id INTEGER, towels INTEGER, counted_on DATE);
CREATE TABLE moves (id INTEGER PRIMARY KEY, old_club_id INTEGER, new_club_id INTEGER);
INSERT INTO clubs VALUES (1, 'Ghent', DATE '2020-01-01'), (2, 'Porto', DATE '2023-01-01');
INSERT INTO passes VALUES (1, 1, 10, DATE '2023-02-01', NULL), (2, 1, 20, DATE '2023-05-01', DATE '2024-03-15'),
    (3, 2, 40, DATE '2024-02-01', DATE '2025-02-10'), (4, 2, 80, DATE '2025-01-20', NULL);
INSERT INTO bills VALUES (1, 1, 100, DATE '2023-12-20', DATE '2024-01-05'),
    (2, 1, 200, DATE '2024-06-01', DATE '2024-12-31'), (3, 2, 400, DATE '2024-12-20', DATE '2025-01-05');
INSERT INTO shelves VALUES (1, 1, 5, DATE '2024-01-31'), (2, 1, 7, DATE '2024-11-30'), (3, 2, 1, DATE '2024-11-30'),
    (4, 1, 2, DATE '2025-01-31');
INSERT INTO moves VALUES (1, 1, 2), (2, 1, 2), (3, 2, 1)
"""
TERMS = """
version: 2
joins:
  - {from: passes.club_id, to: clubs.id}
  - {from: bills.club_id, to: clubs.id}
  - {from: shelves.club_id, to: clubs.id}
  - {from: moves.old_club_id, to: clubs.id}
  - {from: moves.new_club_id, to: clubs.id}
metrics:
  - {name: dues, table: passes, sql: SUM(price), time: [started_on, ended_on]}
  - {name: cash, table: bills, sql: SUM(amount), time: paid_on}
  - {name: linen, table: shelves, sql: SUM(towels), time: counted_on, snapshot: true}
  - {name: cover, formula: "{cash} / {dues}"}
  - {name: exodus, table: moves, sql: COUNT(*), where: "moves.old_club_id.town = 'Ghent'"}
filters:
  - {name: southern club, table: clubs, sql: "town = 'Porto'"}
  - {name: homecoming, table: moves, sql: "moves.new_club_id.town = 'Ghent'"}
"""
YEAR = "strftime('%Y', started_on)"
WITH_CLUBS = "FROM passes p JOIN clubs c ON c.id = p.club_id"


@pytest.fixture
def terms(tmp_path):
    (tmp_path / "known").mkdir()
    (tmp_path / "known" / "terms.yaml").write_text(TERMS)
    return tmp_path / "known"


@pytest.fixture
def gym(make_db):
    return make_db(GYM.replace("DATE '", "'"))


@pytest.fixture
def served(gym, terms, server):
    with sqlagent.connect(gym, terms, effort="fast", **server.settings) as sa:
        yield sa


def said(answer):
    return {finding.code for finding in answer.findings if "definition" in finding.code}


@pytest.mark.parametrize(
    ("question", "reply", "rows"),
    [
        ("What are the dues?", "SELECT dues FROM passes", [(90,)]),
        ("What were the dues in 2024?", "SELECT dues FROM passes WHERE year(started_on) = 2024", [(50,)]),
        (
            "What are the dues by year?",
            "SELECT year(started_on), dues FROM passes GROUP BY 1",
            [("2023", 30), ("2024", 50), ("2025", 90)],
        ),
        (
            "Which town has the highest dues?",
            "SELECT town, dues FROM passes JOIN clubs GROUP BY town ORDER BY dues DESC LIMIT 1",
            [("Porto", 80)],
        ),
        ("What are the dues in Ghent?", "SELECT dues FROM passes JOIN clubs WHERE town = 'Ghent'", [(10,)]),
        ("What are the dues of southern clubs?", "SELECT dues FROM passes WHERE southern_club", [(80,)]),
        ("What are the dues apart from southern clubs?", "SELECT dues FROM passes WHERE NOT southern_club", [(10,)]),
        ("What was the cash in 2024?", "SELECT cash FROM bills WHERE year(paid_on) = 2024", [(300,)]),
        (
            "What was the linen in 2024?",
            "SELECT linen FROM shelves WHERE year(counted_on) = 2024",
            [(8,)],
        ),
        ("What was the cover in 2024?", "SELECT cover FROM bills WHERE year(paid_on) = 2024", [(6,)]),
        (
            "What is the cover by town?",
            "SELECT town, cover FROM clubs GROUP BY town",
            [("Ghent", 30), ("Porto", 5)],
        ),
        ("What is the exodus?", "SELECT exodus FROM moves", [(2,)]),
        ("How many homecomings are there?", "SELECT COUNT(*) FROM moves WHERE homecoming", [(1,)]),
    ],
)
def test_the_embedded_models_reply_is_compiled(gym, terms, question, reply, rows):
    sa = assemble(gym, terms, Drafts(reply), effort="fast")
    answer = sa.ask(for_the_model(question))
    assert (answer.rows, said(answer)) == (rows, {"definition"}), answer.sql
    assert answer.confidence != "low", answer.findings
    assert sa.query(**answer.query).rows == rows


def test_the_embedded_models_metric_is_counted_on_its_own_date(gym, terms):
    model = Drafts("SELECT cash FROM bills WHERE year(issued_on) = 2024")
    answer = assemble(gym, terms, model, effort="fast").ask(for_the_model("What was the cash in 2024?"))
    assert answer.rows == [(300,)], answer.sql


@pytest.mark.parametrize(
    ("question", "sql", "rows"),
    [
        (
            "What were the dues in January 2025?",
            "SELECT SUM(p.dues) AS d FROM passes p WHERE started_on >= '2025-01-01' AND p.started_on < '2025-02-01'",
            [(130,)],
        ),
        (
            "What were the dues in 2024?",
            "SELECT SUM(dues) FROM passes WHERE strftime('%Y', ended_on) = '2024'",
            [(50,)],
        ),
        ("What were the dues on 2024-02-01?", "SELECT SUM(dues) FROM passes WHERE started_on <= '2024-02-01'", [(70,)]),
        (
            "Which towns have dues over 50?",
            f"SELECT c.town, SUM(dues) AS d {WITH_CLUBS} GROUP BY 1 HAVING d > 50 ORDER BY d DESC",
            [("Porto", 80)],
        ),
        (
            "What are the dues of southern clubs?",
            f"SELECT ROUND(SUM(dues), 2) {WITH_CLUBS} WHERE c.town = 'Porto'",
            [(80,)],
        ),
        (
            "What are the dues of clubs opened in 2020?",
            f"SELECT SUM(dues) {WITH_CLUBS} WHERE strftime('%Y', opened_on) = '2020'",
            [(10,)],
        ),
        ("How many homecomings are there?", "SELECT COUNT(*) FROM moves WHERE homecoming", [(1,)]),
    ],
)
def test_a_servers_query_is_compiled(served, server, question, sql, rows):
    server.replies[:] = [sql]
    answer = served.ask(for_the_model(question))
    assert (answer.rows, said(answer)) == (rows, {"definition"}), answer.findings
    assert served.query(**answer.query).rows == rows


@pytest.mark.parametrize(
    ("question", "sql", "status"),
    [
        ("What are the dues?", "SELECT SUM(price) FROM passes", "answered"),
        ("What is the linen?", "SELECT SUM(towels) FROM shelves", "answered"),
        (
            "What is the cover?",
            "SELECT 1.0 * SUM(amount) / SUM(price) FROM bills JOIN passes USING (club_id)",
            "answered",
        ),
        ("How many homecomings are there?", "SELECT COUNT(*) FROM moves", "answered"),
        (
            "What is the exodus?",
            "SELECT COUNT(*) FROM moves JOIN clubs ON clubs.id = new_club_id WHERE town = 'Ghent'",
            "answered",
        ),
        (
            "What are the dues of passes started in 2024?",
            f"SELECT SUM(dues) FROM passes WHERE {YEAR} = '2024'",
            "failed",
        ),
        (
            "What were the dues when passes ended in 2024?",
            "SELECT SUM(dues) FROM passes WHERE strftime('%Y', ended_on) = '2024'",
            "failed",
        ),
        (
            "How many passes, and what dues, by town?",
            f"SELECT town, COUNT(1), SUM(dues) {WITH_CLUBS} GROUP BY 1",
            "failed",
        ),
        (
            "How many passes, and what dues, by town?",
            f"SELECT town, SUM(1), SUM(dues) {WITH_CLUBS} GROUP BY 1",
            "failed",
        ),
        ("What were the dues in 2020?", f"SELECT SUM(dues) {WITH_CLUBS} WHERE opened_on < '2021-01-01'", "failed"),
        (
            "What were the dues in March?",
            "SELECT SUM(dues) FROM passes WHERE strftime('%m', started_on) = '03'",
            "failed",
        ),
        ("What are the dues?", "SELECT SUM(dues) FROM passes WHERE started_on < date('now', '-1 year')", "failed"),
        ("What is the average of the dues?", "SELECT AVG(dues) FROM passes", "failed"),
        ("What are the dues?", f"SELECT SUM(dues) {WITH_CLUBS} AND c.town = 'Ghent'", "failed"),
        (
            "What are the dues of clubs with bills?",
            f"SELECT SUM(dues) {WITH_CLUBS} JOIN bills b ON b.club_id = c.id",
            "failed",
        ),
        ("What are the dues?", f"SELECT town, SUM(dues) {WITH_CLUBS} GROUP BY 1 LIMIT 1 OFFSET 1", "failed"),
    ],
)
def test_what_cannot_be_compiled_is_said(served, server, question, sql, status):
    server.replies[:] = [sql]
    answer = served.ask(for_the_model(question))
    assert (answer.status, answer.confidence, answer.query) == (status, "low", None)
    assert said(answer) == {"uncompiled_definition"}


@pytest.mark.parametrize(
    ("question", "reply", "rows"),
    [
        (
            "What share of dues is from southern clubs?",
            "SELECT share(dues, southern_club) FROM passes",
            [(pytest.approx(800 / 9),)],
        ),
        (
            "Which town had the highest dues in each year?",
            "SELECT year(started_on), town, dues FROM passes JOIN clubs GROUP BY 1, 2 "
            "ORDER BY dues DESC LIMIT 1 PER year(started_on)",
            [("2023", "Ghent", 30), ("2024", "Porto", 40), ("2025", "Porto", 80)],
        ),
    ],
)
def test_a_balance_is_shared_out_and_ranked(gym, terms, question, reply, rows):
    answer = assemble(gym, terms, Drafts(reply), effort="fast").ask(for_the_model(question))
    assert answer.rows == rows, answer.sql


@pytest.mark.parametrize(
    ("question", "reply", "missed"),
    [
        ("What share of dues is from southern clubs?", "SELECT dues FROM passes", "southern clubs"),
        (
            "Compare the dues of southern clubs and homecomings",
            "SELECT dues FROM passes WHERE southern_club",
            "homecomings",
        ),
        ("What is the average dues per club?", "SELECT AVG(price) FROM passes", "dues"),
        ("What are the dues?", "SELECT SUM(price) FROM passes", "dues"),
    ],
)
def test_a_reply_that_goes_round_a_term_is_doubted(gym, terms, question, reply, missed):
    answer = assemble(gym, terms, Drafts(reply), effort="fast").ask(for_the_model(question))
    assert answer.confidence == "low", answer.sql
    assert f"“{missed}”" in " ".join(each.message for each in answer.findings if each.severity != "info")


def test_prose_does_not_build_on_a_balance(gym, terms):
    (terms / "words.md").write_text("- **Yield**: dues per club.\n")
    answer = assemble(gym, terms, Drafts("I cannot say.", "SELECT SUM(price) FROM passes"), effort="fast").ask(
        for_the_model("What is the yield?")
    )
    assert said(answer) == {"unchecked_definition"}


@pytest.mark.parametrize(("effort", "how"), [("fast", "write SUM(cover)"), ("balanced", "Prefer the arguments")])
def test_a_server_is_told_the_whole_definition_and_how_to_write_it(gym, terms, server, effort, how):
    server.replies[:] = ["SELECT SUM(nothing) FROM bills", "SELECT SUM(cover) FROM bills"]
    answer = sqlagent.connect(gym, terms, effort=effort, **server.settings).ask(for_the_model("What is the cover?"))
    assert (answer.rows, answer.query) == ([(pytest.approx(700 / 90),)], {"metrics": ["cover"]})
    sent = json.dumps(server.requests[0])
    for words in ("{cash} / {dues}", "counted on the date bills.paid_on", "as a balance", how):
        assert words in sent


def test_a_query_that_is_only_checked_is_compiled_too(served, server):
    server.replies[:] = ["SELECT SUM(dues) FROM passes"]
    answer = served.ask(for_the_model("What are the dues?"), execute=False)
    assert (answer.rows, served.run(answer.sql).rows) == ([], [(90,)])


def test_a_formula_is_a_term(served, server):
    assert served.link("What is the cover?").terms == ["cover"]
    server.replies[:] = ['{"intent": "schema_question"}']
    assert "dues means SUM(passes.price), as a balance" in served.ask("What does cover mean?").text
    assert "only the last date of each period" in served.ask("What does linen mean?").text


def test_periods_are_lifted_on_every_engine(engine, terms, server):
    engine.run(GYM.replace("DATE '", "'") if engine.name == "sqlite" else GYM.replace(" PRIMARY KEY", ""))
    model = Drafts("SELECT month(paid_on), cash FROM bills WHERE year(paid_on) = 2024 GROUP BY 1")
    with assemble(engine.url, terms, model, effort="fast") as sa:
        answer = sa.ask(for_the_model("What was the cash by month in 2024?"))
        assert answer.rows == [("2024-01", 100), ("2024-12", 200)]
        assert (answer.query["by"], answer.query["period"]) == (["month"], "2024")
        model.drafts = ["SELECT dues FROM passes WHERE started_on BETWEEN '2024-02-01' AND '2024-02-29'"]
        assert sa.ask(for_the_model("What were the dues in February 2024?")).rows == [(70,)]
    forms = {"sqlite": "strftime('%Y', counted_on)", "mysql": "YEAR(counted_on)"}
    year = forms.get(engine.name, "DATE_TRUNC('year', counted_on)")
    server.replies[:] = [f"SELECT {year} AS y, SUM(linen) FROM shelves GROUP BY 1 ORDER BY y"]
    with sqlagent.connect(engine.url, terms, **server.settings) as sa:
        assert sa.ask(for_the_model("What was the linen by year?")).rows == [("2024", 8), ("2025", 2)]


def test_rows_with_no_parent_do_not_win_a_ranking_of_parents(make_db, terms, server):
    stray = "INSERT INTO bills VALUES (4, NULL, 1000, '2024-03-01', '2024-03-02')"
    gym = make_db(GYM.replace("DATE '", "'") + ";" + stray)
    server.replies[:] = [
        "SELECT town, SUM(cash) AS x FROM bills b JOIN clubs c ON c.id = b.club_id GROUP BY 1 ORDER BY x DESC LIMIT 1"
    ]
    with sqlagent.connect(gym, terms, effort="fast", **server.settings) as sa:
        assert sa.ask(for_the_model("Which town has the most cash?")).rows == [("Porto", 400)]

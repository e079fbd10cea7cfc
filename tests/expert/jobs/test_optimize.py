import json
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

import sqlagent
from sqlagent.db.database import Database
from sqlagent.expert.jobs import optimizing
from sqlagent.expert.jobs.trials import is_faster
from sqlagent.interfaces.cli.app import app
from sqlagent.sql.rewrites import rewrites

CASES = [line.split(" -- ") for line in (Path(__file__).parent / "rewrites.sql").read_text("utf-8").splitlines()]
CORRELATED = "SELECT m.name, (SELECT COUNT(*) FROM loans l WHERE l.member_id = m.id) AS n FROM members m"
VISITS = """CREATE TABLE visits (id INTEGER PRIMARY KEY, guest INTEGER, seen DATE, secret TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
INSERT INTO visits SELECT i, i % 500, date('2020-01-01', '+' || i || ' days'), 'Quillon' FROM n;"""


def said(answer, code):
    return " ".join(finding.message for finding in answer.findings if finding.code == code)


@pytest.fixture
def clock(monkeypatch):
    """The seconds that the original, and then each rewrite, is said to take."""
    seconds = [1.0, 0.1]
    monkeypatch.setattr(optimizing, "timings", lambda forms, _: [[seconds[n > 0]] * 3 for n in range(len(forms))])
    return seconds


@pytest.mark.parametrize(("sql", "expected"), CASES)
def test_each_rule_keeps_the_rows(library, sql, expected):
    database = Database(library)
    found = [rewrite.sql for rewrite in rewrites(sql, database)]
    assert not found if expected == "unchanged" else any(expected in each for each in found), found
    for each in found:
        assert Counter(database.execute(each).rows) == Counter(database.execute(sql).rows), each
    database.close()


def test_a_proven_rewrite_becomes_the_sql(sa, server, clock):
    answer = sa.optimize(CORRELATED)
    assert answer.intent == "optimize" and "LEFT JOIN" in answer.sql and "10.0 times as fast" in answer.text
    assert ("Chen Wei", 0) in answer.rows and "again for each row" in said(answer, "plan") and not server.requests


def test_a_gain_within_noise_is_not_claimed(sa, server, clock):
    clock[1], server.replies[:] = 0.9, [CORRELATED]
    answer = sa.optimize(CORRELATED)
    assert answer.sql == CORRELATED and said(answer, "not_faster") and not said(answer, "faster")
    assert not is_faster([0.0001] * 3, [0.001] * 3) and not is_faster([1, 1, 1], [1, 5, 5])


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("SELECT book_id FROM loans WHERE id < 6 ORDER BY id", "changes the rows"),  # beyond max_rows
        ("SELECT DISTINCT book_id FROM loans", "changes the rows"),
        ("SELECT book_id FROM loans ORDER BY book_id", "changes the order"),
        ("SELECT book_id, id FROM loans ORDER BY id", "other columns"),
        ("DELETE FROM loans", "did not run"),
    ],
)
def test_a_rewrite_that_changes_the_result_is_rejected(library, server, clock, reply, reason):
    server.replies[:], sql = [reply], "SELECT book_id FROM loans ORDER BY id"
    with sqlagent.connect(library, max_rows=2, **server.settings) as sa:
        answer = sa.optimize(sql)
    assert answer.sql == sql and reason in said(answer, "rewrite_rejected") and "rejected" in answer.text


def test_a_models_rewrite_is_marked_and_needs_rows_to_prove_it(sa, server, clock):
    server.replies[:] = ["SELECT MAX(pages) AS pages FROM books"]
    answer = sa.optimize("SELECT pages FROM books ORDER BY pages DESC LIMIT 1")
    assert "MAX" in answer.sql and said(answer, "by_model") and answer.usage.calls == 1
    server.replies[:] = ["SELECT id FROM books WHERE 0"]
    assert said(sa.optimize("SELECT id FROM books WHERE pages > 999"), "rewrite_unverified")


def test_an_original_that_times_out_is_kept(library, server):
    sql = (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
        "SELECT MAX(i) FROM n WHERE i > (SELECT MAX(pages) FROM books WHERE id + 1 = 2)"
    )
    with sqlagent.connect(library, timeout=0.3, **server.settings) as sa:
        answer = sa.optimize(sql)
    assert answer.sql == sql and "id = 1" in said(answer, "rewrite_unverified") and "unverified" in answer.text


def test_an_index_is_advised_only_while_it_is_missing(make_db, server, clock):
    path, clock[1] = make_db(VISITS), 1.0
    before, by_year = path.read_bytes(), "SELECT id FROM visits WHERE strftime('%Y', seen) = '2021'"
    with sqlagent.connect(path, exclude=["visits.secret"], **server.settings) as sa:
        answer = sa.optimize("SELECT * FROM visits v WHERE guest = 7")
        assert "CREATE INDEX ix_visits_guest ON visits (guest)" in answer.text
        assert "seen >= '2021-01-01'" in said(sa.optimize(by_year), "index_advice")
        assert path.read_bytes() == before
        make_db("CREATE INDEX a ON visits (guest, lower(secret)); CREATE INDEX b ON visits (seen)")
        assert not said(sa.optimize("SELECT * FROM visits v WHERE guest = 7"), "index_advice")
        assert not said(sa.optimize(by_year), "index_advice")
    told = json.dumps([answer.to_dict(), server.requests])
    assert "secret" not in told and "Quillon" not in told


def test_every_engine_gives_its_plan_and_runs_the_rewrites(engine, clock):
    rows = ", ".join(f"({n}, {n % 300}, DATE '{2020 + n % 5}-03-01', 'a{n}', 'x')" for n in range(1200))
    engine.run(
        "CREATE TABLE visits (id INTEGER, guest INTEGER, seen DATE, code VARCHAR(9), secret VARCHAR(9)); "
        f"INSERT INTO visits VALUES {rows.replace('DATE ', '') if engine.name == 'sqlite' else rows}"
    )
    year = "strftime('%Y', seen) = '2021'" if engine.name == "sqlite" else "EXTRACT(YEAR FROM seen) = 2021"
    sql = (
        "SELECT id, (SELECT COUNT(*) FROM visits w WHERE w.guest = v.guest) AS n FROM visits v "
        f"WHERE {year} AND SUBSTR(code, 1, 3) = 'a11';"
    )
    with sqlagent.connect(engine.url, exclude=["visits.secret"]) as sa:
        answer = sa.optimize(sql)
        assert said(answer, "faster") and not said(answer, "rewrite_rejected"), answer.text
        assert "scans visits" in said(answer, "plan") and "secret" not in json.dumps(answer.to_dict())
        by_guest, indexed = "SELECT id FROM visits WHERE guest > 0", engine.name in ("sqlite", "postgres", "mysql")
        assert bool(said(sa.optimize(by_guest), "index_advice")) == indexed
        if indexed:
            engine.run("CREATE INDEX by_guest ON visits (guest)")
            assert not said(sa.optimize(by_guest), "index_advice")


def test_bad_sql_and_the_command(sa, library):
    assert sa.optimize("DELETE FROM loans").status == "refused"
    assert sa.optimize("SELECT nothing FROM loans").status in ("failed", "refused")
    done = CliRunner().invoke(app, ["optimize", "--db", str(library), "SELECT title FROM books"])
    assert (done.exit_code, done.stdout) == (0, "SELECT title FROM books\n") and "unchanged" in done.stderr

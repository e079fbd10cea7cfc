"""What the owner of the data relies on."""

import re
from contextlib import closing
from pathlib import Path

import pytest

import sqlagent
from sqlagent.core.errors import SetupError
from sqlagent.db.database import Database
from sqlagent.results.export import save_rows
from sqlagent.sql.translation import translate


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "data").mkdir()
    (folder / "staff.csv").write_text("name,bonus,age,fine\nAnn,$5,N/A,N/A\nBo,N/A,30,2\n")
    (folder / "payroll.csv").write_text("name,net\nAnn,$5\n")
    (folder / "visits.csv").write_text("name,fine\nAnn,03/04/2025\n")
    return folder


@pytest.mark.parametrize(
    "hiding", [{"exclude": ["payroll", "staff.bonus", "*.fine"]}, {"include": ["staff.name", "staff.age"]}]
)
def test_notes_on_files_name_nothing_hidden(folder, hiding):
    with sqlagent.connect(folder, **hiding) as sa:
        notes = [finding.message for finding in sa.run("SELECT * FROM staff").findings]
    assert notes[0] == 'staff: marks for a missing value, such as N/A, are NULL in "age".'
    assert not re.search("payroll|bonus|fine", " ".join(notes))
    assert len(notes) == (2 if "exclude" in hiding else 1)


def test_a_note_goes_with_its_own_table_whatever_that_is_called(make_db):
    path = make_db("""
        CREATE TABLE teams (id INTEGER PRIMARY KEY); INSERT INTO teams VALUES (1), (2);
        CREATE TABLE "hr:staff" (team INTEGER REFERENCES teams (id));
        WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
        INSERT INTO "hr:staff" SELECT i FROM n;
    """)
    with sqlagent.connect(path) as sa:
        sa.link("teams")
        assert [finding.code for finding in sa.run('SELECT * FROM "hr:staff"').findings] == ["skipped"]
        assert sa.run("SELECT * FROM teams").findings == []


def test_a_pattern_may_name_a_skipped_view_but_not_a_word_of_its_note(make_db):
    path = make_db("CREATE TABLE kept (x); CREATE VIEW broken AS SELECT x FROM gone")
    with sqlagent.connect(path, exclude=["broken"]) as sa:
        assert sa.run("SELECT COUNT(*) FROM kept").rows == [(0,)]
    with pytest.raises(sqlagent.SqlAgentError, match="matches no"):
        sqlagent.connect(path, exclude=["read"])


def test_hiding_keeps_the_warning_of_a_skipped_file(folder):
    with sqlagent.connect(folder, exclude=["payroll"]) as sa:
        assert "file_skipped" in [finding.code for finding in sa.run("SELECT * FROM staff").findings]


def test_rows_are_not_saved_over_their_source(folder):
    before = (folder / "staff.csv").read_bytes()
    Path("link.csv").symlink_to(folder / "staff.csv")
    with closing(Database(folder)) as database:
        for path in (folder / "staff.csv", folder / ".." / "data" / "staff.csv", "link.csv"):
            with pytest.raises(SetupError, match="source of the data"):
                save_rows(database.execute("SELECT 1"), path, database.files)
    assert (folder / "staff.csv").read_bytes() == before


@pytest.mark.parametrize("max_rows", [1, 2])
def test_saving_rows_that_were_cut_warns(folder, caplog, max_rows):
    with sqlagent.connect(folder, max_rows=max_rows) as sa:
        sa.run("SELECT name FROM staff").save("names.csv")
    assert ("max_rows" in caplog.text) == (max_rows == 1)


@pytest.mark.parametrize("url", ["postgres//ann:sesame@127.0.0.1/shop", "ann:se/sesame@127.0.0.1/shop"])
def test_a_mistyped_url_is_not_repeated(url):
    with pytest.raises(SetupError, match="malformed") as caught:
        sqlagent.connect(url)
    assert "sesame" not in str(caught.value)


@pytest.mark.engines("mysql")
def test_a_long_group_concat_is_whole(engine):
    engine.run("CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (700000), (700000)")
    with closing(Database(engine.url)) as database:
        assert database.execute("SELECT LENGTH(GROUP_CONCAT(REPEAT('x', n))) FROM t").rows == [(1_400_001,)]


def test_truth_values_add_up_on_every_engine(engine):
    engine.run("CREATE TABLE t (a INTEGER, b INTEGER); INSERT INTO t VALUES (1, 2), (1, 3), (3, 2), (NULL, 2)")
    with closing(Database(engine.url)) as database:
        sql = "SELECT SUM(a < b), SUM(DISTINCT a < b), AVG(DISTINCT a < b) FROM t"
        assert database.execute(translate(sql, "sqlite", engine.name, database).sql).rows == [(2, 1, 0.5)]

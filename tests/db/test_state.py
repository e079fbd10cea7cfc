"""The catalog and the value index on disk."""

import json
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import sqlagent
from sqlagent.core.caches import read_cache, write_cache
from sqlagent.db.database import Database
from sqlagent.question.values import ValueIndex

FORMATS = Path(__file__).parents[1] / "formats"
STAFF = "CREATE TABLE staff (town TEXT, nickname TEXT); INSERT INTO staff VALUES ('Malmö', 'Walrus');"
WRITER = """
import os, signal, sys
from pathlib import Path
from sqlagent.core.caches import read_cache, write_cache
path, letter = Path(sys.argv[1]), sys.argv[2]
for _ in range(40):
    write_cache(path, 1, "k", letter * 200_000)
    assert len(read_cache(path, 1, "k")) == 200_000
os.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
write_cache(path, 1, "k", "never finished")
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SQLAGENT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def found(path, question, **options):
    with closing(Database(path, **options)) as database:
        return [(match.table, match.value) for match in ValueIndex(database).find(question, frozenset())]


def test_processes_share_a_file_and_a_kill_leaves_it_whole(tmp_path):
    path = tmp_path / "shared" / "cache.json"
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, path, letter]) for letter in "abc"]
    assert [writer.wait() for writer in writers] == [-signal.SIGKILL] * 3
    assert read_cache(path, 1, "k") in [letter * 200_000 for letter in "abc"]
    assert path.stat().st_mode & 0o077 == 0


def test_another_version_or_key_is_a_miss(tmp_path):
    write_cache(tmp_path / "c.json", 1, "k", [1])
    assert [read_cache(tmp_path / "c.json", *asked) for asked in ((1, "k"), (2, "k"), (1, "j"))] == [[1], None, None]


@pytest.mark.parametrize("value", [None, 7, {"tables": [{}], "staff": 1}])
def test_a_damaged_cache_is_only_a_miss(make_db, home, value):
    path = make_db(STAFF)
    found(path, "in malmo")
    for file in home.glob("*/*.json"):
        file.write_text(json.dumps(json.loads(file.read_text()) | {"value": value}) if value else '{"form')
    assert found(path, "in malmo") == [("staff", "Malmö")]


def test_a_state_folder_that_cannot_be_made_is_done_without(make_db, home):
    home.write_text("a file")
    assert found(make_db(STAFF), "in malmo") == [("staff", "Malmö")]


def test_the_stored_formats_are_read(make_db, home):
    path = make_db(STAFF)
    found(path, "in malmo")
    for folder, sample in (("catalogs", "catalog_v3.json"), ("values", "values_v2.json")):
        (file,) = (home / folder).iterdir()
        key = json.loads(file.read_text())["key"]
        file.write_text(json.dumps(json.loads((FORMATS / sample).read_text()) | {"key": key}))
    assert found(path, "in narvik") == [("crew", "Narvik")]


@pytest.mark.parametrize("sample", ["catalog_v1.json", "catalog_v2.json"])
def test_a_catalog_in_an_earlier_format_is_made_again(make_db, home, sample):
    path = make_db(STAFF)
    found(path, "in malmo")
    (file,) = (home / "catalogs").iterdir()
    key = json.loads(file.read_text())["key"]
    file.write_text(json.dumps(json.loads((FORMATS / sample).read_text()) | {"key": key}))
    assert found(path, "in malmo") == [("staff", "Malmö")]


def test_hidden_values_are_not_indexed(make_db, home):
    path = make_db(STAFF)
    assert found(path, "the walrus of malmo", exclude=["staff.nickname"]) == [("staff", "Malmö")]
    assert not any("Walrus" in file.read_text() for file in home.glob("*/*.json"))
    assert found(path, "the walrus") == [("staff", "Walrus")]
    assert found(path, "the walrus", exclude=["staff.nickname"]) == []


def test_a_database_in_memory_leaves_no_values_on_disk(home):
    with sqlagent.connect({"staff": pd.DataFrame({"town": ["Narvik"]})}) as sa:
        assert sa.link("in narvik").tables == ["staff"]
    assert not any("Narvik" in file.read_text() for file in home.glob("*/*.json"))


def test_a_wide_schema_is_read_over_several_questions_and_named_tables_first(make_db, home):
    filler = "".join(f"CREATE TABLE a{i} AS SELECT 'filler' AS x;" for i in range(120))
    path = make_db(f"BEGIN; {filler} CREATE TABLE yak AS SELECT 'Hairy' AS x; {STAFF} COMMIT;")
    assert found(path, "staff in malmo, or hairy") == [("staff", "Malmö")]
    assert found(path, "hairy") == [("yak", "Hairy")]


def test_a_rare_value_beyond_the_sample_is_found(make_db):
    path = make_db("""CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9000)
        SELECT IIF(i = 9000, 'Narvik', 'Oslo') AS town FROM n""")
    assert found(path, "in narvik") == [("t", "Narvik")]

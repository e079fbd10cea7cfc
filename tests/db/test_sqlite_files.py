"""SQLite files in awkward places."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from sqlagent.core.errors import SetupError
from sqlagent.db import fetch
from sqlagent.db.database import Database
from sqlagent.db.engines.sqlite_files import open_for_reading

NOBODY = 65534
TOTAL = "SELECT SUM(litres) FROM vats"


@pytest.fixture
def vats():
    """A file in WAL mode, in a folder that another user can reach. It has been read once, so all is imported."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vats.db")
        write(path, "PRAGMA journal_mode = WAL; CREATE TABLE vats (litres INT); INSERT INTO vats VALUES (10)")
        with closing(Database(path)) as database:
            database.execute(TOTAL)
        write(path, "SELECT * FROM vats")  # the last writer to leave removes the log
        yield path


def write(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def allow_writing(folder, allowed):
    """Root may write anywhere, so it reads as another user."""
    is_root = os.getuid() == 0
    if is_root:
        os.seteuid(0)
    folder.chmod(0o755 if allowed else 0o555)
    if is_root and not allowed:
        os.seteuid(NOBODY)


@contextmanager
def writing(folder, allowed):
    allow_writing(folder, allowed)
    try:
        yield
    finally:
        allow_writing(folder, not allowed)


def test_a_wal_file_in_a_read_only_folder_gives_current_rows(vats):
    with writing(vats.parent, False), closing(Database(vats)) as database:
        assert database.execute(TOTAL).rows == [(10,)]
        assert list(vats.parent.iterdir()) == [vats]
        with writing(vats.parent, True):
            write(vats, "INSERT INTO vats VALUES (5)")
        assert database.execute(TOTAL).rows == [(15,)]
        with writing(vats.parent, True):
            still_open = sqlite3.connect(vats)
            still_open.executescript("INSERT INTO vats VALUES (1)")
        with closing(still_open):
            assert database.execute(TOTAL).rows == [(16,)]


def test_a_write_during_a_query_without_locks_is_an_error(vats, monkeypatch):
    def overtaken(*arguments):
        with writing(vats.parent, True):
            write(vats, "INSERT INTO vats VALUES (zeroblob(9000))")
        return fetch.fetch(*arguments)

    with writing(vats.parent, False), closing(Database(vats)) as database:
        monkeypatch.setattr("sqlagent.db.connection.fetch", overtaken)
        with pytest.raises(SetupError, match="wrote to it during the query"):
            database.execute(TOTAL)


def test_changes_that_are_only_in_the_log_are_never_passed_over(vats):
    backup = vats.with_name("backup.db")
    with closing(sqlite3.connect(vats)) as db:
        db.executescript("INSERT INTO vats VALUES (5)")
        for suffix in ("", "-wal"):
            shutil.copy(f"{vats}{suffix}", f"{backup}{suffix}")
    with writing(vats.parent, False), pytest.raises(SetupError, match=r"latest changes are in backup\.db-wal"):
        Database(backup)


def test_the_path_of_a_share_reaches_the_file_system_as_it_is(make_db):
    """Here a Windows path is just an odd name, and two leading slashes are one."""
    path = make_db("CREATE TABLE vats (litres INT); INSERT INTO vats VALUES (7)", r"\\server\share\a b%20#.db")
    for spelling in (path.name, f"/{path}"):
        with closing(open_for_reading(Path(spelling))) as db:
            assert db.execute(TOTAL).fetchall() == [(7,)]


def test_floor_takes_what_sqlites_own_does(sa):
    assert sa.run("SELECT FLOOR(NULL), FLOOR(-2.5), FLOOR('3.7'), FLOOR('many')").rows == [(None, -3, 3, None)]

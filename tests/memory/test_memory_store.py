import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import sqlagent
from sqlagent import SqlAgentError
from sqlagent.core.settings import home

SAMPLE = (Path(__file__).parents[1] / "formats" / "memory_v1" / "store.sql").read_text("utf-8")
BOOKS = "How many books are there?", "SELECT COUNT(*) FROM books"
WRITER = """
import os, sys
from pathlib import Path
from sqlagent.memory import store
kept = store.Store(Path(sys.argv[1]))
if sys.argv[2] == "die":  # after the deletions, and with more written than SQLite's cache holds
    insert = store._insert
    store._insert = lambda db, entry: (insert(db, entry), os._exit(9))
    kept.change([store.Entry("instruction", "x", "x" * 5_000_000)], lambda old: True)
for n in range(15):
    kept.change([store.Entry("instruction", f"{sys.argv[2]}{n}", f"{sys.argv[2]}{n}")], lambda old: False)
"""


def store_of(sa):
    return home() / "memory" / f"{sa._database.identity}.sqlite"


def write(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_a_pair_is_replayed_on_todays_data_with_no_model(sa, server, library, make_db):
    sa.remember(BOOKS[0], "SELECT 0")
    sa.remember(*BOOKS)
    make_db("INSERT INTO books (title) VALUES ('New')")
    with sqlagent.connect(library, **server.settings) as later:
        answer = later.ask("Please, how many BOOKS are there")
        assert (answer.rows, answer.confidence, server.requests) == ([(5,)], "verified", [])
        assert later.ask("How many books are not there?").confidence != "verified"
        assert [each.sql for each in later.memories()] == [BOOKS[1]]


@pytest.mark.parametrize("sql", ["DELETE FROM books", "SELECT nosuch FROM books", "SELECT abs(1, 2)", " "])
def test_sql_that_does_not_run_is_not_kept(sa, sql):
    with pytest.raises(SqlAgentError):
        sa.remember(BOOKS[0], sql)
    assert sa.memories() == []


@pytest.mark.parametrize("text", [*BOOKS, "", "bad \udc80", "x" * 20_000, None])
def test_text_that_is_no_instruction_is_refused(sa, text):
    with pytest.raises(SqlAgentError, match=r"give both|empty|Unicode|Shorten"):
        sa.remember(text)


def test_reading_creates_nothing_and_writing_is_private(sa):
    sa.ask(BOOKS[0])
    assert sa.memories() == []
    assert not store_of(sa).exists()
    sa.remember(*BOOKS)
    assert os.name == "nt" or store_of(sa).stat().st_mode & 0o077 == 0


def test_format_1_is_read(sa):
    write(store_of(sa), SAMPLE)
    assert [each.kind for each in sa.memories()] == ["note", "instruction", "lesson", "pair"]
    assert sa._memory.verified(BOOKS[0]).sql == BOOKS[1]
    assert [(n.title, n.text, n.source) for n in sa._memory.lessons()] == [
        ("premium", "premium: `members.plan = 'gold'`", "memory 2")
    ]
    assert sa._memory.instructions() == ("Round to whole numbers",)


def test_an_older_store_is_migrated(sa, monkeypatch):
    from sqlagent.memory import store

    write(store_of(sa), SAMPLE)
    monkeypatch.setattr(store, "_MIGRATIONS", (*store._MIGRATIONS, "UPDATE memories SET text = upper(text)"))
    assert sa.memories()[1].text == "ROUND TO WHOLE NUMBERS"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: write(path, "PRAGMA user_version = 99"), "format 99.*Upgrade"),
        (lambda path: write(path, "PRAGMA user_version = 0"), "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
    ],
)
def test_a_newer_or_damaged_store_is_reported_and_left_alone(sa, spoil, message):
    sa.remember(*BOOKS)
    spoil(store_of(sa))
    before = store_of(sa).read_bytes()
    for use in (sa.memories, lambda: sa.ask(BOOKS[0]), lambda: sa.remember("Be brief"), lambda: sa.forget(1)):
        with pytest.raises(SqlAgentError, match=message):
            use()
    assert store_of(sa).read_bytes() == before


def test_a_kill_in_mid_write_loses_nothing(sa):
    kept = sa.remember(*BOOKS)
    assert subprocess.run([sys.executable, "-c", WRITER, store_of(sa), "die"]).returncode == 9
    assert Path(f"{store_of(sa)}-journal").exists()
    assert sa.memories() == [kept]


def test_processes_and_threads_write_at_once(sa):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, store_of(sa), name]) for name in "ab"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: (sa.remember(f"Rule {n}"), sa.memories()), range(20)))
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(sa.memories()) == 50


def test_lessons_are_one_object_until_someone_changes_them(sa, library):
    sa.remember("premium means plan gold")
    first = sa._memory.lessons()
    with sqlagent.connect(library) as other:
        other.remember(*BOOKS)
        assert sa._memory.lessons() is first
        other.remember("Premium means plan basic")
    assert [note.text for note in sa._memory.lessons()] == ["Premium: `members.plan = 'basic'`"]


def test_frames_remember_for_the_assistants_life():
    with sqlagent.connect({"books": pd.DataFrame({"pages": [1]})}) as sa:
        kept = sa.remember(*BOOKS)
        assert sa.memories() == [kept]
        assert not store_of(sa).exists()


def test_recall_prefers_the_alike_and_then_the_corrected(sa):
    sa.correct(sa.ask("Count the books in Lyon"), "SELECT 2")
    for question in ("Count the books in Bergen", "Count the books", "Names of members"):
        sa.remember(question, "SELECT 1")
    found = [example.question for example in sa._memory.recall("count books", 5)]
    assert found == ["Count the books", "Count the books in Lyon", "Count the books in Bergen"]


@pytest.mark.parametrize("hidden", ["members", "members.plan"])
def test_what_names_a_hidden_thing_is_not_seen(sa, library, hidden):
    pair = sa.remember("Gold members", "SELECT COUNT(*) FROM members WHERE plan = 'gold'")
    sa.remember("premium means plan gold")
    sa.remember("Always show the plan")
    with sqlagent.connect(library, exclude=[hidden]) as narrow:
        memory = narrow._memory
        assert not (narrow.memories() or memory.lessons() or memory.instructions() or memory.pairs())
        assert not (memory.verified("Gold members") or memory.recall("Gold members", 3))
        with pytest.raises(SqlAgentError, match="no memory"):
            narrow.forget(pair.id)
    assert len(sa.memories()) == 3


def test_a_schema_change_makes_a_memory_stale(sa, make_db):
    sa.remember("Pages", "SELECT SUM(pages) FROM books")
    make_db("ALTER TABLE books RENAME pages TO length")
    assert "books.pages" in sa.memories()[0].stale
    assert sa._memory.verified("Pages") is None


def test_promotion_moves_memories_into_the_folder(library, tmp_path):
    (folder := tmp_path / "knowledge").mkdir()
    (folder / "learned.md").write_text("- **tome**: a long book", "utf-8")
    sql = "SELECT COUNT(*)\n  FROM books -- 书: #1"
    with sqlagent.connect(library, folder) as sa:
        for taught in (("premium means plan gold",), BOOKS, ("有多少书: yes?", sql)):
            sa.promote(sa.remember(*taught).id)
        assert sa.memories() == []
        assert (len(sa._memory.lessons()), sa._memory.verified(BOOKS[0]).sql) == (1, BOOKS[1])
        rival = sa.remember(BOOKS[0], "SELECT 4")
        with pytest.raises(SqlAgentError, match="already defines"):
            sa.promote(rival.id)
        sa.forget(rival.id)
    assert (folder / "learned.md").read_text(
        "utf-8"
    ) == "- **tome**: a long book\n- **premium**: `members.plan = 'gold'`\n"
    with sqlagent.connect(library, folder) as later:
        assert [example.sql for example in later._memory.pairs()] == [BOOKS[1], sql]


def test_a_failed_promotion_keeps_the_memory(sa, tmp_path):
    kept = sa.remember(*BOOKS)
    (tmp_path / "learned.yaml").write_text("examples: [", "utf-8")
    for folder in (None, tmp_path / "absent", tmp_path):
        with pytest.raises(SqlAgentError):
            sa.promote(kept.id, folder)
    assert (sa.memories(), (tmp_path / "learned.yaml").read_text("utf-8")) == ([kept], "examples: [")


def test_commands(library, tmp_path):
    from typer.testing import CliRunner

    from sqlagent.interfaces.cli.app import app

    def cli(*words):
        return CliRunner().invoke(app, [*words, "--db", str(library)], catch_exceptions=False).stdout

    assert "pair 1" in cli("remember", *BOOKS)
    assert "instruction 2" in cli("remember", "[red]Be brief")
    assert "[red]Be brief" in cli("memory", "list")
    cli("memory", "forget", "2")
    assert [each["sql"] for each in json.loads(cli("memory", "list", "--json"))] == [BOOKS[1]]
    assert "learned.yaml" in cli("memory", "promote", "1", "--folder", str(tmp_path))
    assert "Nothing" in cli("memory", "list")

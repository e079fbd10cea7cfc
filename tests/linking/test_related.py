import json
import os
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import sqlagent
from sqlagent.assistant import team_of
from sqlagent.core.settings import home

SCHEMA = """CREATE TABLE physicians(surname TEXT, ward TEXT, pay INT); CREATE TABLE vehicles(plate TEXT, seats INT);
INSERT INTO physicians VALUES ('Okonkwo', 'Zinnia', 1);"""
LOCUMS = "Locum physicians are on the list for one shift at a time."
AMBULANCES = "Two of the vehicles were lent to the fire brigade in March."
STAFFED = ("Which wards have a physician?", "SELECT ward FROM physicians WHERE surname = 'Okonkwo'")
SUBJECTS = (("doctor", "physician"), ("van", "vehicle"), ("weather",))


class Embeddings(BaseHTTPRequestHandler):
    """Knows three subjects. Like some real models, it gives unrelated texts a cosine of 0.8."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.texts += texts
        about = [[int(any(word in text for word in words)) for words in SUBJECTS] for text in texts]
        vectors = [[*each, int(not any(each)), 2, *self.server.padding] for each in about]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": [{"index": i, "embedding": v} for i, v in enumerate(vectors)]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Embeddings) as server:
        server.texts, server.padding = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("SQLAGENT_EMBEDDING_MODEL", "tiny")
        yield server
        server.shutdown()


@pytest.fixture
def clinic(make_db, tmp_path, monkeypatch):
    """Connects to a database with two notes."""
    monkeypatch.setenv("SQLAGENT_HOME", str(tmp_path / "home"))
    (tmp_path / "knowledge").mkdir()
    write("notes.md", f"{LOCUMS}\n\n{AMBULANCES}")
    path = make_db(SCHEMA)
    return lambda **options: sqlagent.connect(path, "knowledge", **options)


def write(name, text):
    Path("knowledge", name).write_text(text, "utf-8")


def found(assistant, question):
    team = team_of(assistant)
    team.prepare()
    brief = team.expert.brief(question, 200, shares_values=True)
    return [*(note.text for note in brief.related), *(example.question for example in brief.confirmed)]


def on_disk():
    return " ".join(path.read_text() for path in (home() / "index").glob("*.json"))


def test_a_prompt_has_the_note_that_shares_the_questions_words(clinic, server):
    clinic(**server.settings).ask("How many locums work a shift?")
    prompt = json.dumps(server.requests[0])
    assert f"only if it bears on the question: {LOCUMS}" in prompt
    assert AMBULANCES not in prompt


def test_a_tables_name_alone_finds_no_note(clinic):
    assert found(clinic(), "How many physicians are there?") == []


def test_a_note_that_was_only_found_switches_no_check_off(clinic, server):
    server.reply = "SELECT COUNT(*) FROM physicians"
    answer = clinic(**server.settings).ask("How many locums work a shift in Zinnia?")
    assert LOCUMS in json.dumps(server.requests[0])
    assert any("Zinnia" in finding.message for finding in answer.findings)


def test_embeddings_find_what_shares_no_word_and_nothing_unrelated(clinic, endpoint):
    sa = clinic()
    sa.remember(*STAFFED)
    assert found(sa, "Count the doctors") == [LOCUMS, STAFFED[0]]
    assert found(sa, "Count the vans") == [AMBULANCES]
    assert found(sa, "How is the weather?") == []


def test_a_chinese_note_is_found(clinic):
    write("notes.md", "三月有两辆救护车借给了消防队。\n\n夜班医生按小时计酬。")
    assert found(clinic(), "救护车有多少") == ["三月有两辆救护车借给了消防队。"]


def test_a_definition_that_a_lesson_overrules_is_not_found(clinic):
    write("notes.md", "**Minibus**: it carries twelve passengers.")
    sa = clinic()
    assert found(sa, "What carries passengers?") == ["Minibus: it carries twelve passengers."]
    sa.remember("minibus means it carries nine passengers")
    assert found(sa, "What carries passengers?") == ["minibus: it carries nine passengers"]


def test_no_stored_value_reaches_the_embedding_server_or_the_index(clinic, endpoint):
    write("terms.yaml", "version: 2\nfilters:\n- {name: upstairs, table: physicians, sql: ward = 'Zinnia'}")
    sa = clinic(share="schema")
    sa.remember(*STAFFED)
    sa.remember("chief means surname = 'Okonkwo'")
    assert "physicians" in sa.link("Is the chief among the doctors upstairs?").tables
    assert STAFFED[0] in found(sa, "Is the chief among the doctors upstairs?")
    for text in (" ".join(endpoint.texts).lower(), on_disk().lower()):
        assert "chief" in text and "okonkwo" not in text and "zinnia" not in text


def test_only_a_new_text_is_embedded(clinic, endpoint):
    found(clinic(), "doctors")
    write("notes.md", f"Each van is washed weekly.\n\n{LOCUMS}")
    endpoint.texts.clear()
    assert found(clinic(), "vans") == ["Each van is washed weekly."]
    assert endpoint.texts == ["vans", "Each van is washed weekly."]
    assert AMBULANCES not in on_disk()


def test_a_forgotten_memory_leaves_every_index_at_once(clinic, endpoint):
    sa, narrow = clinic(), clinic(exclude=["vehicles"])
    kept = [sa.remember(*STAFFED), sa.remember("houseman means a young doctor")]
    assert [len(found(each, "doctors")) for each in (sa, narrow)] == [3, 3]
    for each in kept:
        clinic().forget(each.id)
    assert LOCUMS in on_disk() and STAFFED[0] not in on_disk() and "houseman" not in on_disk()
    assert [found(each, "doctors") for each in (sa, narrow)] == [[LOCUMS], [LOCUMS]]


def test_a_replaced_lesson_leaves_the_disk_at_once(clinic, endpoint):
    sa = clinic()
    sa.remember("houseman means a young doctor")
    found(sa, "doctors")
    assert "young" in on_disk()
    sa.remember("houseman means a new doctor")
    assert "young" not in on_disk()


@pytest.mark.parametrize("model", ["tiny", "none"])
def test_a_dropped_table_and_its_examples_leave_the_disk(clinic, endpoint, make_db, monkeypatch, model):
    write("notes.md", LOCUMS)
    write("examples.yaml", "version: 2\nexamples:\n- {question: Count the vans, sql: SELECT COUNT(*) FROM vehicles}")
    sa = clinic()
    sa.remember("Plates of vans", "SELECT plate FROM vehicles")
    sa.link("vans")
    assert len(found(sa, "vans")) == 2 and "vehicles" in on_disk()
    make_db("DROP TABLE vehicles")
    monkeypatch.setenv("SQLAGENT_EMBEDDING_MODEL", model)
    sa = clinic()
    sa.link("vans")
    assert found(sa, "vans") == []
    assert LOCUMS in on_disk() and "vehicles" not in on_disk() and " vans" not in on_disk()


def test_what_is_hidden_is_neither_found_nor_sent_nor_stored(clinic, endpoint):
    clinic().remember(*STAFFED)
    assert found(clinic(exclude=["physicians"]), "doctors") == []
    for text in (" ".join(endpoint.texts), on_disk()):
        assert AMBULANCES in text and "physician" not in text


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: text.replace('"vector":"', '"vector":"AAAAAAAA', 1),
        lambda text: text.replace('"metadata":{', '"metadata":7,"x":{'),
        lambda text: text.replace('"nodes":[', '"nodes":[null,'),
        lambda text: text.replace('"id":"', '"id":"x'),
    ],
)
def test_a_damaged_index_is_made_again(clinic, endpoint, damage):
    def damage_all():
        for path in (home() / "index").glob("*.json"):
            path.write_text(damage(path.read_text()))

    kept = clinic().remember(*STAFFED)
    for _ in range(2):
        assert clinic().link("doctors", 1).tables == ["physicians"]
        assert found(clinic(), "doctors") == [LOCUMS, STAFFED[0]]
        damage_all()
    clinic().forget(kept.id)
    assert STAFFED[0] not in on_disk()


def test_a_server_may_change_its_model(clinic, endpoint):
    sa = clinic()
    for endpoint.padding in ([], [0, 0]):
        assert found(sa, "doctors") == [LOCUMS]
        assert sa.link("doctors", 1).tables == ["physicians"]


def test_threads_and_processes_share_a_private_index(clinic, endpoint):
    sa = clinic()
    code = "import sqlagent; print(sqlagent.connect('data.db', 'knowledge').link('doctors', 1).tables)"

    def work(number):
        if number < 2:
            done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
            return done.stdout.strip() == "['physicians']"
        sa.remember(f"Seats of van {number}", "SELECT seats FROM vehicles")
        return sa.link("doctors", 1).tables == ["physicians"] and found(sa, "doctors") == [LOCUMS]

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(work, range(14)))
    endpoint.texts.clear()
    assert clinic().link("doctors", 1).tables == ["physicians"]
    assert set(endpoint.texts) == {"doctors"}
    if os.name == "posix":
        assert {stat.S_IMODE(path.stat().st_mode) for path in (home() / "index").glob("*.json")} == {0o600}


def test_the_librarys_global_settings_are_left_alone(clinic, endpoint):
    from llama_index.core import Settings

    sa = clinic()
    assert sa.link("doctors").tables and found(sa, "doctors")
    assert not any(vars(Settings).values())


@pytest.mark.parametrize("question", ["?", "x" * 5_000, "\x00 🙂"])
def test_a_question_about_nothing_finds_no_note_by_keywords(clinic, question):
    assert found(clinic(), question) == []


@pytest.mark.real_model
def test_the_default_model_finds_a_note_by_its_meaning(clinic, monkeypatch):
    monkeypatch.delenv("SQLAGENT_EMBEDDING_MODEL")
    assert found(clinic(), "Do we have temporary doctors?") == [LOCUMS]

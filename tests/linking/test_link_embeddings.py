import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import sqlagent
from sqlagent.core.caches import cache_path, digest
from sqlagent.core.errors import SetupError
from sqlagent.core.settings import ModelSettings
from sqlagent.db.database import Database
from sqlagent.llm.embeddings import select_embedder

CLINIC = """CREATE TABLE physicians(surname TEXT, pay INT); CREATE TABLE vehicles(plate TEXT);
INSERT INTO physicians VALUES ('Okonkwo', 1);"""


class Embeddings(BaseHTTPRequestHandler):
    """Knows two subjects, and takes two texts at a time."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        vectors = [[2, 0] if "doctor" in text or "physician" in text else [0, 3] for text in texts]
        data = [{"index": i, "embedding": vector} for i, vector in enumerate(vectors)][::-1]
        self.server.texts += texts if len(texts) <= 2 else []
        self.send_response(200 if len(texts) <= 2 else 413)
        self.end_headers()
        self.wfile.write(self.server.reply or json.dumps({"data": data}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Embeddings) as server:
        server.texts, server.reply = [], b""
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("SQLAGENT_EMBEDDING_MODEL", "tiny")
        yield server
        server.shutdown()


def test_an_endpoint_finds_synonyms_and_sees_no_stored_value_and_nothing_hidden(make_db, endpoint):
    path = make_db(CLINIC)
    assert sqlagent.connect(path, exclude=["physicians.pay"]).link("doctors").tables == ["physicians"]
    database = Database(path, exclude=["physicians.pay"])
    for text in (" ".join(endpoint.texts), cache_path("index", database.identity, database.hiding).read_text()):
        assert "surname" in text and "pay" not in text and "konkwo" not in text


def test_only_what_changed_is_embedded_again(make_db, endpoint):
    path = make_db(CLINIC)
    sqlagent.connect(path).link("doctors")
    make_db("ALTER TABLE vehicles ADD colour TEXT")
    endpoint.texts.clear()
    assert sqlagent.connect(path).link("doctors").tables == ["physicians"]
    assert set(endpoint.texts) == {"doctors", "vehicles: plate, colour", "colour"}


def stored_sample(name, make_db, endpoint):
    database = Database(make_db("CREATE TABLE t(c)"))
    sample = (Path(__file__).parents[1] / "formats" / name).read_text()
    path = cache_path("index", database.identity, database.hiding)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(sample.replace("PORT", str(endpoint.server_port)).replace("TEXT", digest("t: c")))
    return database.location, path


def test_an_index_of_format_1_is_made_again(make_db, endpoint):
    location, path = stored_sample("index_v1.json", make_db, endpoint)
    assert sqlagent.connect(location).link("plates").tables == ["t"]
    assert "t: c" in endpoint.texts
    assert json.loads(path.read_text())["format"] == 2


def test_the_index_is_read_from_format_2(make_db, endpoint):
    location, _ = stored_sample("index_v2.json", make_db, endpoint)
    assert sqlagent.connect(location).link("doctors").tables == ["t"]
    assert set(endpoint.texts) == {"doctors"}


@pytest.mark.parametrize("reply", [b"<html>", b'{"data": []}', b'{"data": [1, 2]}', b"null"])
def test_keywords_work_when_the_endpoint_sends_nonsense(make_db, endpoint, reply, capsys):
    endpoint.reply = reply
    assert sqlagent.connect(make_db(CLINIC)).link("plates").tables == ["vehicles"]
    assert "keywords alone" in capsys.readouterr().err


def test_a_question_on_a_small_schema_embeds_nothing(library, server, monkeypatch):
    monkeypatch.setenv("SQLAGENT_EMBEDDING_MODEL", "tiny")
    assert sqlagent.connect(library, **server.settings).ask("How many books are there?").status == "answered"
    assert all("messages" in request for request in server.requests)


def test_a_named_model_needs_a_server():
    with pytest.raises(SetupError, match="OPENAI_BASE_URL"):
        select_embedder(ModelSettings(embedding_model="tiny"))


def test_a_hub_that_never_answers_is_tried_by_one_process_only(make_db, tmp_path):
    code = (
        "import sys, sqlagent, sqlagent.llm.encoder as encoder; encoder._LOOKUP_SECONDS = 0.2;"
        "print(sqlagent.connect(sys.argv[1]).link('plates').tables)"
    )
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env = os.environ | {
            "HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "NO_PROXY": "127.0.0.1",
            "SQLAGENT_MODEL_CACHE": str(tmp_path / "models"),
            "SQLAGENT_EMBEDDING_MODEL": "",
        }
        command = [sys.executable, "-c", code, str(make_db(CLINIC))]
        runs = [subprocess.run(command, env=env, capture_output=True, text=True, timeout=60) for _ in range(2)]
    assert [run.stdout.strip() for run in runs] == ["['vehicles']"] * 2
    assert ["could not be downloaded" in run.stderr for run in runs] == [True, False]


@pytest.mark.real_model
def test_the_default_model_finds_synonyms(make_db, monkeypatch):
    monkeypatch.delenv("SQLAGENT_EMBEDDING_MODEL")
    assert sqlagent.connect(make_db(CLINIC)).link("Which doctors are there?").tables[0] == "physicians"

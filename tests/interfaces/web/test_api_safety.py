"""The token, the limits, what errors tell, and work that nobody waits for any more."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx2
import pytest
from scripted import Fails

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.web.server import Server
from sqlagent.interfaces.web.work import Pool

QUESTION = {"question": "How many members are there?"}
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n"


@pytest.fixture
def stuck(server):
    """The model answers only once this is set."""
    release = threading.Event()
    server.replies = [lambda request: release.wait(60) and "SELECT COUNT(*) FROM members"]
    yield release
    release.set()


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def at_work():
    return sum("carry_out" in thread.name for thread in threading.enumerate())


@contextmanager
def waiting_for(port, token, path, body):
    """A client that leaves at the end of the block."""
    text = json.dumps(body)
    headers = f"Host: localhost\r\nAuthorization: Bearer {token}\r\nContent-Type: application/json"
    with socket.create_connection(("127.0.0.1", port)) as client:
        client.sendall(
            f"POST /api/v1{path} HTTP/1.1\r\n{headers}\r\nContent-Length: {len(text)}\r\n\r\n{text}".encode()
        )
        yield client


def test_every_route_but_health_needs_the_token_before_anything_else(site):
    paths = site.get("/openapi.json")["paths"] | {"/api/v1/openapi.json": ["get"], "/api/v1/nosuch": ["get"]}
    routes = [(method, site.url + path) for path, methods in paths.items() for method in methods]
    for given in (b"", b"Bearer", b"Bearer wrong", b"Bearer \xff", f"Basic {site.token}".encode()):
        headers = {b"Authorization": given}
        passed = [url for m, url in routes if site.api.request(m, url, content="{", headers=headers).status_code != 401]
        assert passed == [f"{site.url}/api/v1/health"]


def test_host_and_origin_must_be_the_servers_own(serve, library, monkeypatch):
    monkeypatch.setenv("SQLAGENT_HOSTS", "data.example")
    site = serve(library)

    def status(**headers):
        return {site.api.get(path, headers=headers).status_code for path in ("/schema", f"{site.url}/assets/board.js")}

    for host in ("other.example", "127.0.0.1.other.example", "localhost@other.example", ""):
        assert status(Host=host) == {403}
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        assert status(Origin=origin) == {403}
    assert status(Origin=site.url) == status(Host="[::1]:9") == {200}
    assert status(Host="data.example", Origin="https://data.example") == {200}


def test_every_response_has_the_policy_and_assets_need_no_token(site):
    for path, status in (("/assets/plotly.min.js", 200), ("/assets/board.css", 200), ("/api/v1/schema", 401)):
        response = site.api.get(site.url + path, headers={"Authorization": ""})
        assert (response.status_code, response.headers["x-content-type-options"]) == (status, "nosniff")
        assert "default-src 'none'; script-src 'self';" in response.headers["content-security-policy"]
    for path in ("/%2e%2e/server.py", "/assets/page.html.jinja", "/docs"):
        assert site.api.get(site.url + path).status_code == 404


def test_bad_bodies_get_one_clear_line(site):
    for field in ("db", "path", "base_url", "model"):
        response = site.api.post("/ask", json=QUESTION | {field: "x"})
        assert (response.status_code, field in response.json()["detail"]) == (422, True)
    typed = {"Content-Type": "application/json"}
    for content in (b'{"sql": "\\ud800"}', b'{"\\ud800": 1}', b"{", b"\xff", b"[" * 100_000, b'{"sql": " "}'):
        assert site.api.post("/run", content=content, headers=typed).status_code in (400, 422)
    for content in (b" " * (2**20 + 1), (b" " * 2**19 for _ in range(3))):
        assert site.api.post("/run", content=content, headers=typed).status_code == 413


def test_a_model_outage_is_a_502_that_names_no_address_or_key(site, server):
    server.replies = [Fails(503, "no scripted-key in /srv/models/big", headers={"Retry-After": "0"})]
    response = site.api.post("/ask", json=QUESTION)
    with site.events("/ask/stream", **QUESTION) as events:
        assert list(events)[-1] == ("error", {"status": 502} | response.json())
    assert (response.status_code, "The model server is failing" in response.text) == (502, True)
    assert not re.search(r"127\.0|scripted-key|/srv", response.text)


def test_errors_name_no_hidden_column_and_no_path(serve, library, make_db):
    site = serve(library, exclude=["members.card"])
    assert "card" not in site.api.get("/schema").text
    make_db("ALTER TABLE members RENAME COLUMN card TO cards")
    response = site.api.get("/schema")
    assert (response.status_code, "card" in response.text) == (503, False)
    library.unlink()
    response = site.api.post("/run", json={"sql": "SELECT 1"})
    assert (response.status_code, library.parent.name in response.text) == (503, False)


@pytest.mark.parametrize("way", ["/ask", "/ask/stream", "/conversations/{}/stream"])
def test_a_client_that_leaves_cancels_its_model_call(site, server, stuck, way):
    chat = site.post("/conversations")["id"]
    with waiting_for(site.port, site.token, way.format(chat), QUESTION):
        until(lambda: server.requests)
    until(lambda: not at_work())
    assert site.get(f"/conversations/{chat}")["turns"] == []
    assert site.post(f"/conversations/{chat}/run", sql="SELECT 1")["number"] == 1


def test_a_client_that_leaves_cancels_its_query(serve, library):
    site = serve(library, timeout=600)
    with waiting_for(site.port, site.token, "/run", {"sql": ENDLESS}):
        until(at_work)
        time.sleep(0.3)
    until(lambda: not at_work())


def test_waiting_questions_are_bounded_and_hold_up_no_dashboard(site, server, stuck):
    service = site.web.service
    service.asking = Pool(service.asking._privacy, workers=2, waiting=1)
    chat = f"/conversations/{site.post('/conversations')['id']}"
    with ThreadPoolExecutor(3) as pool:
        asked = [pool.submit(site.api.post, f"{chat}/ask", json=QUESTION)]
        until(lambda: server.requests)
        asked += [pool.submit(site.api.post, "/ask", json=QUESTION) for _ in range(2)]
        until(lambda: len(service.asking._inboxes) == 3)
        refused = [site.api.post(path, json=QUESTION) for path in ("/ask", "/ask/stream")]
        board = site.post("/dashboards", tile={"sql": "SELECT COUNT(*) FROM books", "title": "Books"})
        second = site.api.post(f"{chat}/run", json={"sql": "SELECT 1"})
        stuck.set()
        assert [each.result().status_code for each in asked] == [200] * 3
    assert [(each.status_code, each.headers["retry-after"]) for each in refused] == [(429, "5")] * 2
    assert (board["board"]["tiles"][0]["numbers"][0]["text"], second.status_code) == ("4", 409)


def test_a_port_that_is_taken_is_one_clear_error(site):
    with pytest.raises(SetupError, match="Pass another --port"):
        Server(site.assistant, "127.0.0.1", site.port)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_the_command_prints_a_link_with_a_new_token_and_stops_on_ctrl_c(library, server, stuck):
    options = ["--db", library, "--port", "0", "--no-browser", "--model", "scripted", "--base-url", server.base_url]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-m", "sqlagent", "serve", *options]
    with subprocess.Popen(command, env=os.environ | {"SQLAGENT_TOKEN": ""}, **pipes) as child:
        try:
            port, token = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/#token=(.{32})\n", child.stdout.readline()).groups()
            assert httpx2.get(f"http://127.0.0.1:{port}/api/v1/health", trust_env=False, timeout=30).is_success
            with waiting_for(int(port), token, "/ask", QUESTION) as client:
                until(lambda: server.requests)
                child.send_signal(signal.SIGINT)
                assert b" 503 " in client.recv(100)
            said = child.communicate(timeout=20)[1]
        finally:
            child.kill()
    assert (child.returncode, token in said, "Traceback" in said) == (0, False, False)

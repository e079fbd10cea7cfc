"""Personal tokens, a trusted proxy, and MCP under both."""

import json
import os
import shutil
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest
from desks import ACCESS, NAMES, SCRIPT, TOTAL
from mcp_client import over_http, session
from scripted import for_the_model
from typer.testing import CliRunner

from sqlagent.core.errors import SetupError
from sqlagent.core.settings import home
from sqlagent.interfaces.cli.app import app
from sqlagent.interfaces.web.server import Server
from sqlagent.interfaces.web.sign_in import Proxy

EMAIL = "X-Forwarded-Email"
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture
def firm(make_db):
    return make_db(SCRIPT)


@pytest.fixture
def site(serve, firm):
    return serve(firm, access=ACCESS, share="rows")


@pytest.fixture
def command(firm):
    return lambda *words, access=ACCESS: CliRunner().invoke(app, [*words, "--db", str(firm), "--access", str(access)])


def me(site, headers):
    """The user's name, or the status of the refusal."""
    response = httpx2.get(f"{site.url}/api/v1/me", headers=headers, trust_env=False)
    return response.json()["name"] if response.is_success else response.status_code


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_a_token_works_and_is_revoked_with_no_restart(site, command):
    first, second, other = (command("token", "create", name).stdout.strip() for name in ("north", "north", "south"))
    assert [me(site, bearer(each)) for each in (first, second, other)] == ["north", "north", "south"]
    listed = json.loads(command("token", "list", "--json").stdout)
    assert [each["user"] for each in listed] == ["boss", "north", "north", "south"]

    command("token", "revoke", listed[1]["id"])
    assert [me(site, bearer(each)) for each in (first, second, other)] == [401, "north", "south"]
    command("token", "revoke", "north")
    assert [me(site, bearer(each)) for each in (first, second, other)] == [401, 401, "south"]
    assert "nothing was revoked" in str(command("token", "revoke", "north").exception)
    assert "no user 'east'" in str(command("token", "create", "east").exception)


def test_only_a_hash_is_kept_and_the_first_format_is_read(site):
    [kept] = (home() / "tokens").glob("*.json")
    assert site.token not in kept.read_text()
    assert sys.platform == "win32" or stat.S_IMODE(kept.stat().st_mode) == 0o600
    shutil.copyfile(ACCESS.parents[1] / "tokens_v1" / "tokens.json", kept)
    assert (me(site, bearer("sqlagent_sample")), me(site, site.headers)) == ("north", 401)
    kept.write_text("{")
    response = site.api.get("/me")
    assert (response.status_code, kept.name in response.text) == (503, False)


def test_a_token_opens_only_its_own_deployment_and_the_single_token_opens_none(serve, site, firm, make_db):
    shutil.copyfile(ACCESS, "access.yaml")
    other_file, other_data = serve(firm, access="access.yaml"), serve(make_db(SCRIPT, "other.db"), access=ACCESS)
    assert [me(each, site.headers) for each in (site, other_file, other_data)] == ["boss", 401, 401]
    assert me(site, bearer(os.environ["SQLAGENT_TOKEN"])) == me(site, {"Authorization": "Bearer"}) == 401

    token = other_file.token_for("south")
    Path("access.yaml").write_text(ACCESS.read_text().replace("south", "west"))
    other_file.restart()
    assert (me(other_file, bearer(token)), me(other_file, other_file.headers)) == (401, "boss")


def test_without_an_access_file_nobody_is_named(serve, firm):
    assert serve(firm).get("/me") == {"name": None, "role": None, "is_admin": False}


def test_an_answer_that_is_under_way_does_not_reach_a_revoked_token(site, server, command):
    arrived, release = threading.Semaphore(0), threading.Event()

    def slowly(request):
        arrived.release()
        release.wait(60)
        return NAMES

    server.replies[:] = [slowly]
    north, question = site.as_user("north"), for_the_model("who are the clients?")
    with ThreadPoolExecutor() as pool, north.events("/ask/stream", question=question) as events:
        plain = pool.submit(north.api.post, "/ask", json={"question": f"{question} All of them."})
        assert all(arrived.acquire(timeout=30) for _ in range(2))
        command("token", "revoke", "north")
        release.set()
        streamed = list(events)
    assert (plain.result().status_code, streamed[-1][0], streamed[-1][1]["status"]) == (401, "error", 401)
    assert "Bergqvist" not in plain.result().text + json.dumps(streamed)


def test_the_header_counts_only_from_the_proxy(serve, firm):
    behind = serve(firm, access=ACCESS, proxy=Proxy(["127.0.0.0/30"], EMAIL))
    assert me(behind, {EMAIL: "north"}) == "north"
    assert me(behind, {EMAIL: "north", "Authorization": "Bearer the.proxys.own"}) == "north"
    assert (me(behind, {}), me(behind, {"X-Forwarded-User": "north"}), me(behind, behind.headers)) == (401, 401, "boss")
    for names in (["east"], ["North"], ["north,boss"], ["north", "boss"], ["north", "north"], ["", "boss"]):
        assert me(behind, [(EMAIL, name) for name in names]) == 403

    for proxy in (Proxy(["127.0.0.2", "::1"], EMAIL), None):
        direct = serve(firm, access=ACCESS, proxy=proxy)
        assert me(direct, {EMAIL: "boss", "X-Forwarded-For": "127.0.0.2"}) == 401
        assert me(direct, {EMAIL: "boss"} | bearer(direct.token_for("south"))) == "south"


def test_another_site_cannot_use_the_proxys_cookie(serve, firm):
    site = serve(firm, access=ACCESS, proxy=Proxy(["127.0.0.1"], EMAIL))

    def status(**headers):
        return site.api.post("/conversations", headers={EMAIL: "north"} | headers).status_code

    assert (status(Origin="https://other.example"), status(Origin="null"), status(Origin=site.url)) == (403, 403, 201)
    seen = [me(site, {EMAIL: "north", "Sec-Fetch-Site": each}) for each in ("cross-site", "same-site", "same-origin")]
    assert seen == [403, 403, "north"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--user", "north"], "Leave out --user"),
        (["--trusted-proxy", "proxy.example"], "not a host name"),
        (["--trusted-proxy", "0.0.0.0/0"], "anyone sign in as anyone"),
        (["--user-header", EMAIL], "--trusted-proxy"),
        (["--trusted-proxy", "127.0.0.1", "--user-header", "a: b"], "cannot name a header"),
    ],
)
def test_a_bad_flag_stops_the_start(command, flags, said):
    error = command("serve", "--port", "0", "--no-browser", *flags).exception
    assert isinstance(error, SetupError) and said in str(error)


def test_a_missing_attribute_stops_the_start(command):
    Path("access.yaml").write_text(ACCESS.read_text().replace(", attributes: {lands: IT}", ""))
    error = command("serve", "--port", "0", "--no-browser", access="access.yaml").exception
    assert "south has no attribute 'lands'" in str(error)


def test_serve_says_when_the_saved_access_file_is_not_used(firm, monkeypatch):
    monkeypatch.setattr(Server, "run", lambda server: server._socket.close())
    shutil.copy(ACCESS, "access.yaml")
    Path("sqlagent.toml").write_text(f"db = '{firm}'\naccess = 'access.yaml'")

    def warns(*flags):
        result = CliRunner().invoke(app, ["serve", "--port", "0", "--no-browser", *flags])
        assert result.exit_code == 0
        return "sees all rows" in " ".join(result.stderr.split())

    assert [warns(), warns("--db", f"sqlite:///{firm}")] == [False, True]


def test_serve_prints_no_token_and_says_how_to_make_the_first(firm):
    command = [sys.executable, "-m", "sqlagent", "serve", "--db", firm, "--access", ACCESS, "--port", "0"]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    variables = os.environ | {"SQLAGENT_TOKEN": ""}
    with subprocess.Popen([*command, "--no-browser"], env=variables, text=True, **pipes) as child:
        try:
            link, said, warned = child.stdout.readline(), child.stderr.readline(), child.stderr.readline()
        finally:
            child.kill()
    assert "token" not in link
    assert "Nobody can sign in yet" in said and "sqlagent token create NAME" in said
    assert "No rule of the role desk reaches staff." in warned


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_mcp_client_is_its_user(serve, firm, mode):
    site = serve(firm, access=ACCESS, share="rows", proxy=Proxy(["127.0.0.1"], EMAIL))
    with (
        session(over_http(site.url, bearer(site.token_for("north"))), mode=mode) as north,
        session(over_http(site.url, {EMAIL: "south"}), mode=mode) as south,
    ):
        assert [call("run_sql", sql=TOTAL)["rows"] for call in (north, south)] == [[[75]], [[700]]]
        assert ["Quattrocchi" in call("search_values", text="quatrocchi")["text"] for call in (south, north)] == [1, 0]
        north("make_dashboard", title="Bills", tiles=[{"title": "Total", "sql": TOTAL}])
    assert [len(site.as_user(name).get("/dashboards")["dashboards"]) for name in ("north", "south")] == [1, 0]


def test_an_mcp_session_is_no_use_to_another_user_or_after_revoking(site, command):
    def send(name, verb="POST", method="ping", params=None, **headers):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
        headers |= bearer(site.token_for(name)) | {"Accept": "application/json, text/event-stream"}
        return site.api.request(verb, f"{site.url}/mcp", json=body, headers=headers)

    its = {"Mcp-Session-Id": send("north", method="initialize", params=HELLO).headers["mcp-session-id"]}
    assert {
        send(name, verb, **its).status_code for name in ("south", "boss") for verb in ("POST", "GET", "DELETE")
    } == {404}
    assert send("north", **its).status_code == 200
    command("token", "revoke", "north")
    assert send("north", **its).status_code == 401

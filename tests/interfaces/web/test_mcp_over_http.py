import json
import os
import re
import signal
import subprocess
import sys

import gym
import httpx2
import psutil
import pytest
from mcp_client import ENDLESS, over_http, session
from scripted import Fails

from sqlagent.core.settings import home

ERAS = ["auto", "legacy"]  # of the protocol: without a session, and with one
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
TILES = [{"title": "By sport", "query": {"metrics": ["takings"], "by": ["visits.sport"]}, "display": "pie"}]
TOWN = {"name": "town", "kind": "category", "column": "members.town", "default": "varna"}


def client(site, mode="auto", **headers):
    return session(over_http(site.url, site.headers | headers), mode=mode)


@pytest.mark.parametrize("mode", ERAS)
def test_a_client_computes_and_makes_a_dashboard_that_opens_in_the_web_app(serve, make_db, mode):
    site = serve(make_db(gym.SCRIPT), knowledge=gym.knowledge(), share="rows")
    with client(site, mode) as call:
        assert "find_context" in call.client.instructions
        assert call("query_metrics", metrics=["takings"])["rows"] == [[1200]]
        assert call("run_sql", sql="DELETE FROM visits")["status"] == "refused"
        made = call("make_dashboard", title="Gym", tiles=TILES, filters=[TOWN])
    address, id = made["url"].split("/#/dashboards/")
    assert (address, made["html"], made["yaml"]) == (site.url, None, None) and not (home() / "mcp").exists()
    assert [each["id"] for each in site.get("/dashboards")["dashboards"]] == [id]
    opened = site.get(f"/dashboards/{id}")
    assert opened["tiles"][0]["query"] == TILES[0]["query"] and opened["filters"][0]["value"] == ["Varna"]
    assert opened["board"]["tiles"][0]["traces"][0]["type"] == "pie"


def test_it_stands_behind_the_gate(site):
    def status(path="/mcp", method="POST", **headers):
        return httpx2.request(method, site.url + path, json=PING, headers=headers, trust_env=False).status_code

    assert {status(method=method) for method in ("GET", "POST", "DELETE")} == {401}
    assert status(Authorization="Bearer wrong") == status("/mcp/") == status("/mcp%0A") == 401
    assert status(Host="elsewhere.example", **site.headers) == 403
    assert status(Origin="http://elsewhere.example", **site.headers) == 403
    for body in (b" " * 2**21, iter([b" " * 2**20] * 2)):
        headers = site.headers | {"Content-Type": "application/json"}
        assert httpx2.post(f"{site.url}/mcp", content=body, headers=headers, trust_env=False).status_code == 413


def test_behind_a_proxy_the_link_has_the_name_that_the_client_used(serve, library, monkeypatch):
    monkeypatch.setenv("SQLAGENT_HOSTS", "data.example")
    with client(serve(library), **{"Host": "data.example", "X-Forwarded-Proto": "https"}) as call:
        link = call("make_dashboard", title="Books by genre")["url"]
    assert re.fullmatch(r"https://data\.example/#/dashboards/[0-9a-f]{16}", link)


@pytest.mark.parametrize("share", ["values", "schema"])
def test_share_holds(serve, make_db, share):
    with client(serve(make_db(gym.SCRIPT), knowledge=gym.knowledge(), share=share)) as call:
        assert call("run_sql", sql="SELECT town FROM members")["rows"] is None
        for tool, arguments in {
            "profile_column": {"table": "members", "column": "town"},
            "search_values": {"text": "varna"},
            "make_dashboard": {"title": "Gym", "tiles": TILES, "filters": [TOWN]},
        }.items():
            assert ("Varna" in call.start(tool, **arguments).result().content[0].text) == (share == "values")


def test_errors_name_no_path_or_address_of_the_server(site, server, library):
    server.replies[:] = [Fails(401, "bad key")]
    (home() / "dashboards").write_text("in the way")
    with client(site) as call:
        errors = [call.error("ask", question="How many books are there?"), call.error("make_dashboard", title="Books")]
        assert "list_tables" in call.error("describe_table", name="shelves")
        library.unlink()
        errors.append(call.error("run_sql", sql="SELECT 1"))
    assert "key" in errors[0] and "saved on the server" in errors[1] and "database cannot be used" in errors[2]
    assert not re.search(r"127\.0\.0\.1|/\w+/", json.dumps(errors))


def test_findings_name_no_address_of_the_model_server(serve, make_db, server):
    columns = ", ".join(f"field_{number} TEXT" for number in range(20))
    tables = "".join(f"CREATE TABLE area_{number}({columns});" for number in range(30))
    path = make_db(f"{tables} CREATE TABLE books(id);")
    refusal = Fails(400, "This model's maximum context length is exceeded, says http://upstream.example/v1")
    question = "How many books are there?"

    server.replies[:] = [refusal, "SELECT COUNT(*) FROM books"]
    over_api = serve(path).post("/ask", question=question)
    server.replies[:], server.requests[:] = [refusal, "SELECT COUNT(*) FROM books"], []
    with client(serve(path)) as call:
        over_mcp = call("ask", question=question)
    for told in map(json.dumps, (over_api, over_mcp)):
        assert "prompt_cut" in told and "The model server finds" in told
        assert not re.search(r"127\.0\.0\.1|upstream", told)


@pytest.mark.parametrize("mode", ERAS)
def test_cancelling_stops_a_query_and_ctrl_c_stops_the_server_quietly(library, mode):
    command = [sys.executable, "-m", "sqlagent", "serve", "--db", library, "--port", "0", "--no-browser"]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    variables = os.environ | {"SQLAGENT_TOKEN": "secret"}
    with psutil.Popen([*command, "--timeout", "600"], env=variables, text=True, **pipes) as process:

        def becomes(busy):
            return any((process.cpu_percent(0.2) > 5) == busy for _ in range(100))

        try:
            url = process.stdout.readline().strip().rstrip("/")
            with session(over_http(url, {"Authorization": "Bearer secret"}), mode=mode) as call:
                assert call("run_sql", sql="SELECT 1")["row_count"] == 1
                slow = call.start("run_sql", sql=ENDLESS)
                assert becomes(busy=True)
                slow.cancel()
                assert becomes(busy=False)

                slow = call.start("run_sql", sql=ENDLESS)
                assert becomes(busy=True)
                process.send_signal(signal.SIGINT)
                _, log = process.communicate(timeout=60)
                assert "stopping" in slow.result().content[0].text
        finally:
            if process.poll() is None:
                process.kill()
    assert log.splitlines()[1:] == [f"MCP clients connect to {url}/mcp, with the same token."]

"""Each user has their own rows, conversations, uploads and dashboards."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from desks import ACCESS, BY_CLIENT, NAMES, SCRIPT, TOTAL
from scripted import for_the_model

from sqlagent.interfaces.web import uploads
from sqlagent.interfaces.web.work import Pool

REPORT = "Why did the amount of the bills fall in February 2025?"
BY_NAME = {"metrics": ["SUM(bills.amount)"], "by": ["clients.name"]}
PRIVATE = ("Bergqvist", "Lindahl", "heron")  # north's rows, and a word in all that north writes


@pytest.fixture
def firm(make_db):
    return make_db(SCRIPT)


@pytest.fixture
def site(serve, firm):
    return serve(firm, access=ACCESS)


def upload(client, content="client_id,bird\n1,gull\n2,heron\n"):
    return client.api.post("/uploads", params={"name": "heron.csv"}, content=content)


def pin(client, sql=BY_CLIENT, title="heron"):
    return client.post("/dashboards", tile={"sql": sql, "title": title})["id"]


def share(client, id, shared=True):
    return client.api.post(f"/dashboards/{id}/share", json={"shared": shared}).status_code


def belongings(client):
    """One of each thing that has an id, by the first part of its routes."""
    chat = client.post("/conversations")["id"]
    client.post(f"/conversations/{chat}/run", sql=f"{NAMES} -- heron")
    return {
        "conversations": chat,
        "reports": client.post(f"/conversations/{chat}/ask", question=REPORT)["answer"]["artifact"]["id"],
        "dashboards": pin(client),
        "uploads": upload(client).json()["id"],
        "memories": client.post("/feedback/confirm", question="What did the heron bill?", sql=BY_CLIENT)["id"],
    }


def bodies(chat):
    """One that is valid for each route that takes one, by the route's name. A new route must be added here."""
    sql, question, turn = {"sql": NAMES}, {"question": "List the clients"}, {"conversation": chat, "turn": 1}
    return {
        **dict.fromkeys(("ask", "ask_in_steps", "ask_in_conversation", "stream_in_conversation"), question),
        **dict.fromkeys(("run", "check", "fix", "translate", "run_in_conversation"), sql),
        **dict.fromkeys(("confirm", "undo_confirmation"), turn),
        "create_dashboard": {"tile": sql | {"title": "Names"}},
        "create_dashboard_in_steps": {"goal": "Overview by client"},
        "correct": turn | {"correction": TOTAL},
        "query": BY_NAME,
        "export": sql | {"format": "csv"},
        "run_turns_again": {"turns": [1]},
        "rename_conversation": {"title": "Renamed"},
        "list_choices": {"query": BY_NAME, "part": "where", "search": "ber"},
        "list_values": {"column": "clients.name"},
        "explore": {"query": BY_NAME},
        "open_dashboard": {},
        "edit_dashboard": {"edit": {"action": "retitle", "title": "Renamed"}},
        "export_dashboard": {"format": "yaml"},
        "share_dashboard": {"shared": True},
    }


class Route:
    """A route of the OpenAPI document, called with one user's ids."""

    def __init__(self, method, path, about, ids):
        self.method, self.name = method, about["operationId"]
        parameters = {each["name"]: each["in"] for each in about.get("parameters", ())}
        self.takes_source = "source" in parameters
        self.path = path.removeprefix("/api/v1")
        kind = self.path.split("/")[1]
        self.path = self.path.format(**{name: ids[kind] for name, place in parameters.items() if place == "path"})
        content = about.get("requestBody", {}).get("content", {})
        self.body = {"json": bodies(ids["conversations"])[self.name]} if "application/json" in content else {}
        if "application/octet-stream" in content:
            self.body = {"content": "a,b\n1,2\n"}
        self.has_id = "path" in parameters.values() or "conversation" in self.body.get("json", {})

    def call(self, client, **params):
        params |= {"name": "new.csv"} if self.name == "upload" else {}
        return client.api.request(self.method, self.path, params=params, **self.body)


def test_no_route_gives_or_changes_what_is_anothers(site, server):
    server.replies[:] = [NAMES]
    north, south = site.as_user("north"), site.as_user("south")
    ids = belongings(north)
    joined = north.get("/uploads")["uploads"][0]["with_database"]
    paths = site.get("/openapi.json")["paths"]
    routes = []
    for path, methods in paths.items():
        if path.startswith("/api/v1/review") or path.endswith("/promote"):  # for admins alone
            address = site.url + re.sub(r"{\w+}", str(ids["memories"]), path)
            assert {south.api.request(method, address).status_code for method in methods} == {403}, path
        else:
            routes += [Route(method, path, about, ids) for method, about in methods.items()]

    def kept():
        return [north.get(f"/{kind}") for kind in ("conversations", "dashboards", "uploads", "memories")]

    before = kept()
    for route in routes:
        if route.has_id:
            assert (route.call(south).status_code, route.call(site).status_code) == (404, 404), route.name
        else:
            response = route.call(south)
            assert response.is_success, (route.name, response.text)
            assert not any(word in response.text for word in PRIVATE), route.name
        for source in (ids["uploads"], joined) if route.takes_source else ():
            assert {route.call(each, source=source).status_code for each in (south, site)} == {404}, route.name
    assert kept() == before

    # The same requests do reach these things for their owner.
    for route in sorted((each for each in routes if each.has_id), key=lambda each: each.method == "delete"):
        assert route.call(north).status_code not in (403, 404, 422), route.name


def test_the_rules_hold_for_an_upload_that_is_joined_to_the_database(site):
    north = site.as_user("north")
    file = upload(north).json()

    def run(sql):
        return north.api.post("/run", params={"source": file["with_database"]}, json={"sql": sql}).json()

    sql = f"SELECT c.name, u.bird FROM upload.{file['tables'][0]} u JOIN clients c ON c.id = u.client_id"
    assert run(sql)["rows"] == [["Bergqvist", "heron"]]
    assert (run(TOTAL)["rows"], run("SELECT pay FROM staff")["status"]) == ([[75]], "failed")
    params = {"source": file["with_database"]}
    board = north.api.post("/dashboards", params=params, json={"tile": {"sql": sql, "title": "Birds"}}).json()
    refused = north.api.post(f"/dashboards/{board['id']}/share", params=params, json={"shared": True})
    assert (board["can_share"], refused.status_code) == (False, 400)


def test_a_shared_dashboard_runs_as_whoever_looks_at_it(site):
    north, south = site.as_user("north"), site.as_user("south")
    id = pin(north)
    north.post(f"/dashboards/{id}/edit", edit={"action": "add_filter", "column": "clients.land"})
    assert share(north, id) == 204
    [listed] = south.get("/dashboards")["dashboards"]
    assert (listed["owner"], listed["shared"], listed["can_edit"], listed["can_share"]) == ("north", True, False, False)
    options = [each.get(f"/dashboards/{id}")["filters"][0]["options"] for each in (north, south, site)]
    assert [sorted(each) for each in options] == [["NO", "SE"], ["IT"], ["IT", "NO", "SE"]]
    for text in (
        south.api.get(f"/dashboards/{id}").text,
        south.api.post(f"/dashboards/{id}/export", json={"format": "html"}).text,
    ):
        assert ("Quattrocchi" in text, "Bergqvist" in text) == (True, False)
    assert share(north, id, False) == 204
    assert (south.get("/dashboards")["dashboards"], south.api.get(f"/dashboards/{id}").status_code) == ([], 404)


def test_only_its_owner_or_an_admin_changes_a_shared_dashboard(site):
    north, south = site.as_user("north"), site.as_user("south")
    id = pin(north)
    share(north, id)
    assert site.post(f"/dashboards/{id}/edit", edit={"action": "retitle", "title": "Birds"})["owner"] == "north"
    for edit in ({"action": "retitle", "title": "Mine"}, {"action": "undo"}):
        assert south.api.post(f"/dashboards/{id}/edit", json={"edit": edit}).status_code == 403
    assert south.api.delete(f"/dashboards/{id}").status_code == share(south, id, False) == share(site, id, False) == 403
    assert [each.get(f"/dashboards/{id}")["can_undo"] for each in (north, south)] == [True, False]
    assert north.get(f"/dashboards/{id}")["title"] == "Birds"
    assert site.api.delete(f"/dashboards/{id}").status_code == 204
    assert north.get("/dashboards")["dashboards"] == []


def test_a_shared_dashboard_that_names_a_hidden_column_does_not_exist_for_that_user(site):
    id = pin(site, "SELECT grade, SUM(pay) FROM staff GROUP BY grade")
    share(site, id)
    north, guest = site.as_user("north"), site.as_user("guest")
    assert [len(each.get("/dashboards")["dashboards"]) for each in (north, guest)] == [0, 1]
    assert north.api.post(f"/dashboards/{id}/export", json={"format": "yaml"}).status_code == 404


def test_what_the_single_token_stored_is_the_first_admins_alone(serve, firm):
    site = serve(firm)
    ids = belongings(site)
    [file] = site.get("/uploads")["uploads"]
    sources = [{"source": file["id"]}, {"source": file["with_database"]}]
    for source in sources:
        site.api.post("/dashboards", params=source, json={"tile": {"sql": "SELECT 1", "title": "One"}})
    site.settings["access"] = ACCESS
    site.restart()
    guest = site.as_user("guest")
    for kind in ("conversations", "dashboards", "reports"):
        assert [each.api.get(f"/{kind}/{ids[kind]}").status_code for each in (site, guest)] == [200, 404]
    for kind in ("uploads", "memories"):
        assert [len(each.get(f"/{kind}")[kind]) for each in (site, guest)] == [1, 0]
    assert [len(site.get("/dashboards", **source)["dashboards"]) for source in sources] == [1, 1]


def test_a_broken_rule_tells_its_user_nothing_of_itself(site, make_db):
    north = site.as_user("north")
    id = pin(north, TOTAL)
    make_db("ALTER TABLE clients RENAME COLUMN land TO realm")
    for response in (
        north.api.post("/run", json={"sql": TOTAL}),
        north.api.post("/ask", json={"question": "How many bills are there?"}),
        north.api.get("/schema"),
        north.api.get(f"/dashboards/{id}"),
    ):
        assert response.status_code == 503
        assert not any(word in response.text for word in ("land", "access", "rule"))
    assert site.post("/run", sql=TOTAL)["rows"] == [[775]]


def test_one_user_cannot_take_all_the_room(site, server, monkeypatch):
    north, south = site.as_user("north"), site.as_user("south")
    monkeypatch.setattr(uploads, "_MOST", 1)
    assert [upload(each).status_code for each in (north, north, south)] == [201, 429, 201]

    arrived, release = threading.Event(), threading.Event()

    def slowly(request):
        arrived.set()
        release.wait(60)
        return TOTAL

    server.replies[:] = [slowly, TOTAL]
    site.web.service.asking = Pool(site.web.service.privacy, workers=2, waiting=0)
    question = {"question": for_the_model("what do the bills come to?")}
    with ThreadPoolExecutor() as pool:
        first = pool.submit(north.api.post, "/ask", json=question)
        assert arrived.wait(30)
        second, others = north.api.post("/ask", json=question), south.api.post("/ask", json=question)
        release.set()
    assert (first.result().json()["rows"], second.status_code, others.json()["rows"]) == ([[75]], 429, [[700]])


def test_an_admin_cannot_undo_to_what_was_never_shared(site):
    north = site.as_user("north")
    id = pin(north)

    def edit(client, **change):
        return client.api.post(f"/dashboards/{id}/edit", json={"edit": change})

    edit(north, action="retitle", title="For all")
    share(north, id)
    assert (site.get(f"/dashboards/{id}")["can_undo"], edit(site, action="undo").status_code) == (False, 400)
    edit(site, action="retitle", title="Birds")
    assert edit(site, action="undo").json()["title"] == "For all"
    assert edit(site, action="undo").status_code == 400
    assert edit(north, action="undo").json()["title"] == "heron"


def test_review_is_of_the_database_whichever_file_is_in_use(site):
    north = site.as_user("north")
    for client, status in ((site, 200), (north, 403)):
        file = upload(client).json()
        for source in (file["id"], file["with_database"]):
            assert client.api.get("/review/log", params={"source": source}).status_code == status


def test_sql_that_is_pinned_is_logged(site):
    north = site.as_user("north")
    id = pin(north, NAMES)
    north.post(f"/dashboards/{id}/edit", edit={"action": "add", "sql": TOTAL, "title": "Total"})
    north.post(f"/dashboards/{id}/edit", edit={"action": "add", "query": BY_NAME, "title": "Typed"})
    typed, *pinned = site.get("/review/log")["requests"]
    assert typed["way"] == "query"
    assert [(each["user"], each["given"]) for each in pinned] == [("north", TOTAL), ("north", NAMES)]

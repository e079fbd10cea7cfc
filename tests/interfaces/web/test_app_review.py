"""The admin's routes, and the Review page in Chromium."""

import pytest
import stall
from browsing import key_in
from mcp_client import over_http, session
from playwright.sync_api import expect
from stall import OF_PRICE, OF_PROFIT, REVENUE

PHONE = {"width": 390, "height": 780}
ASKED = "What is the average haul of <b>patrons</b>?"


@pytest.fixture
def site(serve, make_db, tmp_path, server):
    server.replies = [OF_PRICE]
    return serve(make_db(stall.SCRIPT), **stall.settings(tmp_path))


def fits(page):
    return page.evaluate("document.querySelector('main').scrollWidth") <= PHONE["width"]


def test_only_an_admin_reviews(site):
    north = site.as_user("north")
    paths = {path: methods for path, methods in site.get("/openapi.json")["paths"].items() if "/review" in path}
    calls = [(method, path.removeprefix("/api/v1").format(id=1)) for path in paths for method in paths[path]]
    assert len(calls) > 10 and {north.api.request(*call, json={}).status_code for call in calls} == {403}

    own = north.post("/feedback/confirm", question=REVENUE, sql=OF_PROFIT)["id"]
    approved = site.post("/review/memories/approve", user="north", id=own)["id"]
    assert not north.get("/memories")["can_promote"]
    assert north.api.post(f"/memories/{own}/promote").status_code == 403
    assert north.api.delete(f"/memories/{approved}").status_code == 403
    assert site.api.delete(f"/review/approved/{own}").status_code == 404
    assert site.post(f"/review/approved/{approved}/promote") == {"file": "learned.yaml"}
    assert site.as_user("south").post("/ask", question=REVENUE)["rows"] == [[700]]


def test_chips_uploads_and_mcp_are_logged(site):
    north = site.as_user("north")
    chat = north.post("/conversations")["id"]
    north.post(f"/conversations/{chat}/explore", query={"metrics": ["gain"]})
    north.get(f"/conversations/{chat}")
    file = north.api.post("/uploads", params={"name": "herons.csv"}, content="a,b\n1,2\n").json()
    north.post(f"/run?source={file['id']}", sql="SELECT a FROM herons")
    with session(over_http(site.url, north.headers)) as call:
        call("query_metrics", metrics=["gain"])
    page = site.get("/review/log", user="north", limit=2)
    logged = page["requests"] + site.get("/review/log", before=page["requests"][-1]["id"])["requests"]
    assert [(each["way"], each["on_upload"]) for each in logged] == [("query", False), ("run", True), ("chips", False)]
    assert page["earlier"] and site.get("/review/log", user="south")["requests"] == []


@pytest.mark.browser
def test_an_admin_teaches_everyone_by_keyboard_on_a_phone(visit, site, server, tmp_path):
    north, south = site.as_user("north"), site.as_user("south")
    north.post("/ask", question=ASKED)
    page = visit(viewport=PHONE, expected="status of 400")
    key_in(page, "Menu")
    key_in(page, "Review", "link")
    expect(page.locator(".review-request h2")).to_have_text([ASKED])
    assert fits(page)

    key_in(page, f"Add a synonym: {ASKED}")
    expect(page.get_by_label("The word")).to_have_value("haul")
    page.keyboard.press("Enter")
    page.keyboard.type("gain")
    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_contain_text("“haul” now stands for gain")
    calls = len(server.requests)
    assert south.post("/ask", question="haul")["rows"] == [[700]] and len(server.requests) == calls

    key_in(page, f"Confirm for everyone: {ASKED}")
    expect(page.get_by_role("dialog")).to_contain_text("Every user will be able to read this text")
    page.get_by_label("SQL").fill("SELECT AVG(proft) FROM deals")
    key_in(page, "Run it")
    expect(page.get_by_role("alert")).to_contain_text("proft")
    page.get_by_label("SQL").fill("SELECT MAX(profit) FROM deals")
    key_in(page, "Run it")
    expect(page.locator("dialog td")).to_have_text("700")
    key_in(page, "Confirm")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert north.post("/ask", question=ASKED)["rows"] == [[45]]

    key_in(page, f"Add a test case: {ASKED}")
    key_in(page, "Run it")
    key_in(page, "Add the case")
    expect(page.locator(".toast")).to_contain_text("cases.jsonl")
    assert OF_PRICE in (tmp_path / "knowledge" / "cases.jsonl").read_text()

    key_in(page, "Unmatched words", "link")
    expect(page.locator(".review-word h2").filter(has_text="patrons")).to_have_count(1)
    expect(page.locator(".review-word h2").filter(has_text="haul")).to_have_count(0)
    key_in(page, "Log", "link")
    expect(page.locator(".review-request")).to_have_count(3)
    page.get_by_label("User").select_option("south")
    expect(page.locator(".review-request h2")).to_have_text(["haul"])
    assert fits(page)


@pytest.mark.browser
def test_an_approval_shows_on_a_users_memory_page_until_it_is_withdrawn(visit, site):
    site.as_user("north").post("/feedback/confirm", question=REVENUE, sql=OF_PROFIT)
    site.as_user("north").post("/feedback/confirm", question="Mine", sql=OF_PRICE)
    page = visit(viewport=PHONE)
    page.goto(f"{site.url}/#/review?part=memories")
    key_in(page, "Dismiss: Mine")
    expect(page.locator(".memory")).to_have_count(1)
    key_in(page, f"Approve: {REVENUE}")
    expect(page.get_by_role("dialog")).to_contain_text("with any stored value that it quotes")
    key_in(page, "Approve")
    expect(page.get_by_role("button", name=f"Withdraw: {REVENUE}")).to_be_visible()
    expect(page.get_by_role("heading", name="Review")).to_be_focused()
    assert fits(page)

    south = visit(site.as_user("south").link)
    key_in(south, "Memory", "link")
    expect(south.locator(".memory .tag")).to_have_text("Approved")
    expect(south.locator(".memory button")).to_have_count(0)
    expect(south.get_by_role("link", name="Review")).to_have_count(0)

    key_in(page, f"Withdraw: {REVENUE}")
    key_in(page, "Withdraw")
    expect(page.get_by_role("button", name=f"Approve: {REVENUE}")).to_be_visible()
    assert site.as_user("south").get("/memories")["memories"] == []

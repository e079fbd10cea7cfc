"""Two users and an admin, in Chromium."""

import pytest
from browsing import ask, key_in, press
from desks import ACCESS, NAMES, SCRIPT, TOTAL
from playwright.sync_api import expect

from sqlagent.assistant import tokens_of
from sqlagent.interfaces.web.sign_in import Proxy

pytestmark = pytest.mark.browser

EMAIL = "X-Forwarded-Email"


@pytest.fixture
def site(serve, make_db, request):
    return serve(make_db(SCRIPT), access=ACCESS, proxy=getattr(request, "param", None))


def test_none_sees_anothers_rows_chats_or_uploads(visit, site):
    north = visit(site.as_user("north").link)
    expect(north.locator(".account")).to_have_text("northdesk")
    expect(ask(north, TOTAL).locator("dd")).to_have_text("75")
    expect(north.locator(".conversations a")).to_have_count(1)
    chat = north.url
    file = site.as_user("north").api.post("/uploads", params={"name": "heron.csv"}, content="a,b\n1,2\n").json()
    north.goto(f"{site.url}/#/files")
    north.reload()
    expect(north.locator(".file strong")).to_have_text("heron.csv")

    for name, total in (("south", "700"), ("boss", "775")):
        page = visit(site.as_user(name).link, expected="404")
        expect(ask(page, f"{TOTAL} -- {name}").locator("dd")).to_have_text(total)
        expect(page.locator(".conversations a")).to_have_count(1)
        for address in (chat, f"{site.url}/#/schema?source={file['id']}"):
            press(page, "Files", "link")
            expect(page.locator(".dropzone")).to_be_visible()
            expect(page.locator(".file")).to_have_count(0)
            page.goto(address)
            expect(page.locator("main")).to_contain_text("This is no longer here")


def test_an_owner_shares_a_dashboard_by_keyboard(visit, site):
    id = site.as_user("north").post("/dashboards", tile={"sql": TOTAL, "title": "Takings"})["id"]
    north = visit(site.as_user("north").link)
    press(north, "Dashboards", "link")
    expect(north.locator(".entry")).to_contain_text("Private")
    north.locator(".entry").click()
    key_in(north, "Share")
    expect(north.get_by_role("dialog")).to_contain_text("any value written in those")
    key_in(north, "Share")
    expect(north.get_by_role("button", name="Make private")).to_be_focused()

    south = visit(site.as_user("south").link, expected="404")
    press(south, "Dashboards", "link")
    expect(south.locator(".entry")).to_contain_text("Shared by north")
    south.goto(f"{site.url}/#/dashboards/{id}")
    expect(south.locator(".tile")).to_contain_text("700")
    expect(south.locator("header .buttons").get_by_role("button")).to_have_text(["Refresh"])

    north.keyboard.press("Enter")
    expect(north.locator(".sharing")).to_have_text("Private")
    press(south, "Refresh")
    expect(south.locator("main")).to_contain_text("This is no longer here")


def test_the_next_user_of_a_browser_finds_nothing_of_the_last(visit, site):
    page = visit(site.as_user("north").link, expected="401")
    draft = page.locator(".composer textarea")
    draft.fill("a private thought")
    page.goto(site.as_user("south").link)
    expect(page.locator(".account strong")).to_have_text("south")
    expect(draft).to_have_value("")

    draft.fill("another")
    tokens_of(site.assistant).revoke("south")
    press(page, "Dashboards", "link")
    expect(page.get_by_role("alert")).to_contain_text("has been revoked")
    page.get_by_label("Link or token").fill(site.token)
    page.keyboard.press("Enter")
    expect(page.locator(".account strong")).to_have_text("boss")
    expect(draft).to_have_value("")

    ask(page, NAMES)
    with page.expect_popup() as opened:
        page.evaluate("open(location.href)")
    expect(opened.value.locator(".answer")).to_contain_text("Bergqvist")
    press(page, "Sign out")
    for each in (page, opened.value):
        expect(each.get_by_role("heading", level=1)).to_have_text("Sign in")
    assert (page.url, page.evaluate("Object.values(localStorage).join('')")) == (f"{site.url}/#/", "")


@pytest.mark.parametrize("site", [Proxy(["127.0.0.1"], EMAIL)], indirect=True)
def test_behind_a_proxy_there_is_no_token_to_give(visit, site):
    page = visit(site.url, extra_http_headers={EMAIL: "south"})
    expect(ask(page, TOTAL).locator("dd")).to_have_text("700")
    expect(page.locator(".account strong")).to_have_text("south")
    expect(page.get_by_role("button", name="Sign out")).to_have_count(0)
    stranger = visit(site.url, expected="403", extra_http_headers={EMAIL: "<b>east</b>"})
    expect(stranger.get_by_role("alert")).to_contain_text("'<b>east</b>' is not a user of this server")

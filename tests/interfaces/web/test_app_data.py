"""Downloads, the schema's search, files and the token, in Chromium."""

import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from browsing import ask, press
from playwright.sync_api import expect

from sqlagent.interfaces.web import uploads

pytestmark = pytest.mark.browser

PRICES = 'item,price\nfig,"1,250"\nnut,"2,500"\n'
TOTAL = "SELECT SUM(price) AS total FROM prices"
PHONE = {"width": 390, "height": 700}


@pytest.fixture
def site(serve):
    return serve()


def drop(page, name, text):
    expect(page.locator(".source")).to_be_attached()
    held = page.evaluate_handle(
        "([name, text]) => { const held = new DataTransfer(); held.items.add(new File([text], name)); return held }",
        [name, text],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": held})


def test_a_download_is_named_and_reads_like_its_table(visit, site):
    sql = "SELECT status, COUNT(*) AS order_count FROM orders GROUP BY status"
    with closing(sqlite3.connect(site.assistant._database.files[0])) as db:
        [cancelled] = db.execute("SELECT COUNT(*) FROM orders WHERE status = 9").fetchone()
    page = visit()
    ask(page, sql).locator("summary", has_text="Download").click()
    with page.expect_download() as download:
        press(page, "CSV")
    rows = list(csv.reader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
    assert download.value.suggested_filename == "number of orders by status.csv"
    assert rows[0] == ["Status", "Order count"]
    assert ["cancelled", str(cancelled)] in rows


def test_the_schemas_search_goes_to_the_match_on_a_phone(visit, site):
    page = visit(viewport=PHONE)
    page.goto(f"{site.url}/#/schema")
    expect(page.locator(".schema-metrics")).to_contain_text("average order value")
    for search, column in (("courier", "carrier"), ("pending", "status"), ("refunds.reason", "reason")):
        page.get_by_label("Search", exact=True).last.fill(search)
        match = page.locator(".schema-table .match").first
        expect(match.locator("code")).to_have_text(column)
        expect(match.locator("mark").first).to_be_in_viewport()
    page.get_by_role("button", name="Show all").press("Enter")
    page.get_by_role("link", name="orders.id").press("Enter")
    expect(page.locator(".schema-table strong").first).to_have_text("orders")
    page.get_by_label("Search", exact=True).last.fill("aov")
    expect(page.locator(".schema-metrics li b")).to_have_text(["average order value"])
    assert page.evaluate("document.querySelector('main').scrollWidth") <= PHONE["width"]


def test_a_file_is_read_again_and_replaced_while_another_tab_looks_on(visit, site):
    page = visit()
    with page.expect_popup() as opened:
        page.evaluate("open('#/files')")
    other = opened.value
    expect(other.locator(".dropzone")).to_be_visible()
    drop(page, "prices.csv", PRICES)
    expect(other.locator(".file strong").first).to_have_text("prices.csv")
    expect(page.locator(".file-notes")).to_contain_text("use “Read again” under Files")
    expect(ask(page, TOTAL).locator("dd")).to_have_text("3,750")

    other.get_by_role("button", name="Read again").press("Enter")
    other.get_by_label("Decimal mark").select_option(",")
    other.get_by_role("button", name="Read the file").press("Enter")
    expect(page.locator(".answer dd")).to_have_text("3.75")
    expect(other.get_by_role("button", name="Read again")).to_be_focused()

    drop(other, "prices.csv", 'item,price\nfig,"9,500"\n')
    expect(other.get_by_role("dialog")).to_contain_text("Replace “prices.csv”?")
    expect(other.get_by_label("Decimal mark")).to_have_value(",")
    press(other, "Replace")
    expect(page.locator(".answer dd")).to_have_text("9.50")

    drop(other, "prices.csv", PRICES)
    press(other, "Keep both")
    expect(page.locator(".sidebar .menu-panel")).to_contain_text("prices (2).csv")
    press(other, "Files", "link")
    press(other, "Delete “prices.csv”")
    press(other, "Delete")
    expect(page.locator("main")).to_contain_text("This is no longer here")


def test_the_upload_limit_is_not_taken_for_a_busy_server(visit, monkeypatch):
    monkeypatch.setattr(uploads, "_MOST", 0)
    page = visit(expected="status of 429")
    drop(page, "prices.csv", PRICES)
    expect(page.get_by_role("alert")).to_contain_text("Delete one under Files")


def test_an_old_link_leaves_a_working_token_and_a_new_link_replaces_a_dead_one(visit, site):
    page = visit(expected="status of 401")
    expect(page.locator(".composer")).to_be_visible()
    for is_another_visit in (False, True):
        if is_another_visit:
            page.goto("about:blank")
        page.goto(f"{site.url}/#token=of-last-week")
        expect(page).to_have_url(f"{site.url}/#/")
        page.reload()
        expect(page.locator(".composer")).to_be_visible()
    page.evaluate("localStorage.setItem('sqlagent.token', 'of-last-week')")
    page.goto("about:blank")
    page.goto(site.link)
    expect(page.locator(".composer")).to_be_visible()


def test_a_guessed_encoding_names_the_button_as_a_chinese_phone_shows_it(visit, site):
    content = "门店,销售额\n北京朝阳门店,120\n上海浦东门店,99\n".encode("gb18030")
    assert site.api.post("/uploads", params={"name": "shop_sales.csv"}, content=content).is_success
    page = visit(viewport=PHONE, locale="zh-CN")
    expect(page.locator(".composer")).to_be_visible()
    page.goto(f"{site.url}/#/files")
    expect(page.locator(".file-notes")).to_contain_text("重新读取")
    expect(page.locator(".file-notes")).not_to_contain_text("shop_sales")
    ask_top, again_top = (page.locator(".file-actions > *").nth(place).bounding_box()["y"] for place in (0, -1))
    assert ask_top == again_top

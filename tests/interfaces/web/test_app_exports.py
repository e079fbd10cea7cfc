"""What a dashboard's export holds after a click. Each figure is held against SQL that is written here."""

from io import BytesIO

import openpyxl
import pytest
from browsing import press, saved
from market_town import FREE_TOTAL, MEMOS, SCRIPT, TOTAL, by, pinned, total
from playwright.sync_api import expect

from sqlagent.interfaces.web.routes import dashboards

CHANNELS = by("Channels", "sales.channel", display="bar")
WEB = {"channels": {"sales.channel": "Web"}}
FEBRUARY = {"months": {"month": "2024-02"}}


@pytest.fixture
def town(make_db):
    return make_db(SCRIPT)


@pytest.fixture
def site(serve, town):
    return serve(town)


def exported(site, board, format, **view):
    response = site.api.post(f"{board}/export", json={"format": format, **view})
    assert response.is_success, response.text
    return response.content


def test_a_workbook_has_each_tile_under_the_choices_of_the_others_and_names_them(site, town):
    board = pinned(site, TOTAL, FREE_TOTAL, MEMOS, CHANNELS, by("Months", "month"))
    chosen = WEB | FEBRUARY | {"removed": {"sales.channel": "Shop"}}
    book = openpyxl.load_workbook(BytesIO(exported(site, board, "xlsx", chosen=chosen)))
    both = int(total(town, "channel = 'Web' AND sold_on LIKE '2024-02%'"))
    assert [book[name]["A2"].value for name in ("Total", "Free total")] == [both, both]
    assert sum(cell.value for cell in book["Months"]["B"][1:]) == int(total(town, "channel = 'Web'"))
    about = {title: (filters, notes) for title, _, filters, notes, *_ in book["About"].values}
    assert about["Total"][0] == "Channel: Web; Month: February 2024"
    assert about["Channels"][0] == "Month: February 2024" and "Chosen here: Channel: Web" in about["Channels"][1]
    assert not about["Memos"][0] and "Not filtered by the chosen channel" in about["Memos"][1]
    [stale] = site.post(f"{board}/open", chosen=chosen)["skipped"]
    assert stale in about["Total"][1]


@pytest.mark.browser
def test_a_page_has_the_choice_under_each_of_its_filters(visit, browser, site, town):
    board = pinned(site, TOTAL, CHANNELS, by("Months", "month", display="table"))
    site.post(f"{board}/edit", edit={"action": "add_filter", "column": "sales.sold_on"})
    app = visit()
    expect(app.locator(".composer")).to_be_visible()
    app.goto(f"{site.url}/#{board}")
    app.locator("tbody tr", has_text="2024-01").click()
    expect(app.locator(".tile .number")).to_have_text(total(town, "sold_on LIKE '2024-01%'"))
    press(app, "Filter the other tiles by “Channels”")
    app.get_by_role("dialog").get_by_role("searchbox").fill("web")
    app.keyboard.press("Enter")
    both = total(town, "channel = 'Web' AND sold_on LIKE '2024-01%'")
    expect(app.locator(".tile .number")).to_have_text(both)

    page = browser.new_page()
    page.set_content(saved(app, "Export", "Web page"))
    expect(page.locator(".tile .number")).to_have_text(both)
    expect(page.locator("#choices")).to_contain_text("Channel: Web; Month: January 2024")
    expect(page.locator("tr[aria-current]")).to_contain_text("2024-01")
    expect(page.locator(".bars .point path[style*='opacity: 0.25']")).to_have_count(1)
    page.locator("select").select_option(label="2023")
    expect(page.locator("#choices")).not_to_contain_text("Month: January 2024")
    expect(page.locator("#choices")).to_contain_text("January 2024")  # it says why

    saved(app, "Export", "Definition (YAML)")
    expect(app.locator(".toast")).to_contain_text("not what is chosen")


@pytest.mark.browser
def test_a_pdf_is_printed_from_a_page_that_has_the_choice(browser, site, town, monkeypatch):
    monkeypatch.setattr(dashboards, "print_page", str.encode)
    page = browser.new_page()
    page.set_content(exported(site, pinned(site, TOTAL, CHANNELS), "pdf", chosen=WEB).decode())
    expect(page.locator("html")).to_have_attribute("data-paper", "drawn")
    expect(page.locator(".tile .number")).to_have_text(total(town, "channel = 'Web'"))
    expect(page.locator("#choices")).to_be_visible()
    expect(page.locator(".bars .point path[style*='opacity: 0.25']")).to_have_count(2)
    page.close()

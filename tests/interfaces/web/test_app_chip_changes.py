"""Where a changed answer appears, and what a chip's form starts with, in Chromium."""

import pytest
from browsing import press
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

SHOP = """
CREATE TABLE sales (id INTEGER PRIMARY KEY, sold_on DATE, region TEXT, amount INTEGER);
INSERT INTO sales VALUES (1, '2024-01-05', 'North', 3), (2, '2024-02-05', 'South', 8), (3, '2024-03-09', 'West', 20);
"""
QUERY = {"metrics": ["SUM(sales.amount)"], "by": ["sales.region"]}
PHONE = {"width": 390, "height": 760}


@pytest.fixture
def site(serve, make_db):
    return serve(make_db(SHOP))


def reopened(visit, site, query, refines, **options):
    id = site.post("/conversations")["id"]
    for number in refines:
        site.post(f"/conversations/{id}/explore", query=query, refines=number)
    page = visit(**options)
    page.goto(f"{site.url}/#/chat/{id}")
    expect(page.locator(".answer")).to_have_count(len(refines))
    return page


@pytest.mark.parametrize("viewport", [PHONE, {"width": 1280, "height": 720}])
def test_a_change_to_an_earlier_answer_comes_into_view_with_the_focus(visit, site, viewport):
    page = reopened(visit, site, QUERY, [0, 1, 0, 0], viewport=viewport)
    earlier = page.locator(".turn").nth(1)

    def expect_in_view(number):
        turn = page.locator(f".turn[data-number='{number}']")
        expect(turn.locator(".chips")).to_be_focused()
        expect(turn.locator(".answer-text")).to_be_in_viewport(ratio=1)
        expect(turn.locator(".chips")).to_be_in_viewport(ratio=1)

    earlier.get_by_role("button", name="Remove Region").press("Enter")
    expect_in_view(5)
    earlier.get_by_role("tab", name="Table").click()
    earlier.locator("tbody td").first.click()
    press(page, "Only West")
    expect_in_view(6)
    press(page, "Remove Region: West")
    expect_in_view(7)
    expect(page.locator(".superseded").last).to_be_in_viewport()


def test_a_range_opens_with_its_ends_and_keeps_the_one_that_is_left_alone(visit, site):
    query = QUERY | {"where": ["sales.amount BETWEEN 2 AND 10"], "period": "2024-Q1"}
    page = reopened(visit, site, query, [0], viewport=PHONE)
    page.get_by_role("button", name="Filter: Amount").click()
    expect(page.get_by_label("At least", exact=True)).to_have_value("2")
    page.get_by_label("At least", exact=True).fill("4")
    press(page, "Apply")
    expect(page.locator(".turn").last.locator("dd")).to_have_text(["South", "8"])

    press(page, "Period: Q1 2024")
    press(page, "Choose the days")
    expect(page.get_by_label("From", exact=True)).to_have_value("2024-01-01")
    expect(page.get_by_label("To", exact=True)).to_have_value("2024-03-31")

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import gym
import openpyxl
import pytest
import yaml

import sqlagent
from sqlagent.dashboards.page import html as exporting
from sqlagent.dashboards.page.views import board_data
from sqlagent.results.dashboard import board_of

HOSTILE = ["<b>bold</b>", "</script><!--", "<img src=x>", "$a$ &amp; %{x}"]
SALES = """
CREATE TABLE sales (id INTEGER PRIMARY KEY, sold DATE, channel TEXT, amount REAL, secret_note TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
INSERT INTO sales SELECT i, DATE('2023-01-01', (i * 3) || ' days'), IIF(i % 3, 'web', 'stall'), i * 1.25, 'note-' || i
FROM n;
CREATE TABLE notes (name TEXT, n INT);
"""


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "sales.db")) as connection:
        connection.executescript(SALES)
        connection.executemany("INSERT INTO notes VALUES (?, ?)", [(text, 9 - n) for n, text in enumerate(HOSTILE)])
        connection.commit()
        yield connection


@pytest.fixture
def assistant(database, tmp_path, server, monkeypatch):
    server.replies[:] = ["No."]
    monkeypatch.setattr(exporting, "MOST_SECONDS", 600)  # so that a busy machine computes the same
    with sqlagent.connect(tmp_path / "sales.db", **server.settings) as connected:
        yield connected


@pytest.fixture
def written(assistant, tmp_path):
    def board(title, tiles, filters=()):
        tiles = [{"title": name, "sql": sql} for name, sql in tiles.items()]
        spec = {"version": 1, "title": title, "filters": list(filters), "tiles": tiles}
        (tmp_path / "board.yaml").write_text(yaml.safe_dump(spec))
        return assistant.open_dashboard(tmp_path / "board.yaml")

    return board


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a dashboard, and fails on any request or console error."""
    faults, page = [], browser.new_page(offline=True)
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    page.on("console", lambda message: message.type != "error" or faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))

    def open_page(board):
        page.goto(board.save(tmp_path / "board.html").as_uri())
        for plot in page.locator(".plot").all():
            plot.locator(".trace").first.wait_for(state="attached")
        return page

    yield open_page
    page.close()
    assert not faults


@pytest.mark.browser
def test_every_tile_is_drawn_offline_and_follows_the_filters(assistant, database, visit):
    board = assistant.dashboard("Sales overview")
    page = visit(board)
    assert page.locator("h2").all_inner_texts() == [tile.title for tile in board.tiles]
    assert page.locator(".tile:has(.number, .trace, td)").count() == len(board.tiles) >= 6
    assert page.get_by_text("Aug 2024 is incomplete: the data ends on 23 Aug 2024.").is_visible()

    page.select_option("[name=date]", label="2023")
    page.select_option("[name=channel]", label="stall")
    sql = "SELECT SUM(amount), COUNT(*) FROM sales WHERE channel = 'stall' AND sold LIKE '2023%'"
    total, count = database.execute(sql).fetchone()
    assert page.locator(".number").all_inner_texts()[:2] == [f"{total:,.0f}", str(count)]
    assert f"{total:,.0f}" in page.locator(".summary").inner_text()
    assert "'stall'" in page.locator("pre").first.text_content()

    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    paper = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(paper)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(paper) != light
    page.click("#theme")
    assert page.evaluate(paper) == light


@pytest.mark.browser
def test_a_combination_beyond_the_budget_cannot_be_chosen(assistant, visit, monkeypatch):
    monkeypatch.setattr(exporting, "MOST_COMBINATIONS", 5)
    page = visit(assistant.dashboard("Sales overview"))
    assert "holds 5 of 9 combinations" in page.locator(".filters").inner_text()
    page.select_option("[name=date]", label="2023")
    assert page.locator("[name=channel] option:disabled").all_text_contents() == ["stall", "web"]


ID_FILTERS = [
    {"name": "channel", "kind": "category", "column": "sales.channel"},
    {"name": "sale", "kind": "category", "column": "sales.id"},
]


@pytest.mark.browser
def test_every_single_value_is_held_however_slow_the_machine(written, visit, monkeypatch):
    monkeypatch.setattr(exporting, "MOST_SECONDS", -1)
    monkeypatch.setattr(exporting, "MOST_COMBINATIONS", 5)
    page = visit(written("Board", {"Amount": "SELECT SUM(amount) AS amount FROM sales"}, ID_FILTERS))
    assert (page.locator("option").count(), page.locator("option:disabled").count()) == (204, 0)
    assert "Sale lists only its 200 commonest values" in page.locator(".filters").inner_text()
    page.select_option("[name=sale]", label="200")
    assert page.locator(".number").inner_text() == "250"


@pytest.mark.browser
def test_at_the_size_limit_the_page_says_which_filter_is_cut(written, visit, monkeypatch):
    monkeypatch.setattr(exporting, "MOST_BYTES", 4_000)
    page = visit(written("Board", {"Amount": "SELECT SUM(amount) AS amount FROM sales"}, ID_FILTERS))
    lacking = page.locator("[name=sale] option:disabled").count()
    assert f"size limit, so these cannot be chosen: {lacking} of 201 choices of Sale." in page.inner_text(".filters")
    assert page.locator("[name=channel] option:disabled").count() == 0


PIVOT_BOARD = """version: 4
title: Sales
filters: [{name: date, kind: date, column: sales.sold, default: 2023}, {name: note, kind: category, column: notes.name}]
tiles:
  - {title: Trend, display: line, query: {metrics: [SUM(sales.amount)], by: [month]}}
  - {title: Grid, display: pivot, query: {metrics: [AVG(sales.amount)], by: [sales.channel, month]}}
  - {title: List, display: table, query: {metrics: [SUM(sales.amount)], by: [sales.secret_note]}}
"""


@pytest.mark.browser
def test_totals_are_shown_and_paper_has_no_controls(assistant, database, visit, tmp_path):
    (tmp_path / "board.yaml").write_text(PIVOT_BOARD)
    board = assistant.open_dashboard("board.yaml")
    page = visit(board)
    mean, total = database.execute("SELECT AVG(amount), SUM(amount) FROM sales WHERE sold LIKE '2023%'").fetchone()
    grid, listing = page.locator("tfoot").all()
    assert grid.locator("td").all_inner_texts()[::13] == ["Total", f"{mean:,.2f}"]
    assert listing.locator("td").all_inner_texts() == ["Total, including rows not shown", f"{total:,.2f}"]

    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    text = page.inner_text("main")
    assert "Date: 2023" in text
    assert text.count("As of") == 1
    assert not any(words in text for words in ("SQL", "Note:", "Reset"))
    assert page.locator("button:visible, select:visible").count() == 0
    assert page.locator(".main-svg").first.get_attribute("width") == str(
        page.locator(".plot").evaluate("p => p.clientWidth")
    )
    assert page.locator(".scroll").evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")
    assert max(row.bounding_box()["height"] for row in page.locator(".row").all()) <= 1290
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("select:visible").count() == 2

    picks = page.evaluate_handle("[]")
    draw = "([data, picks]) => SqlagentBoard.draw(board, data, (...pick) => picks.push(pick))"
    page.evaluate(draw, [board_data(board_of(board)), picks])
    page.locator(".pivot tbody tr", has_text="web").locator("td").nth(1).click()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    page.get_by_text("note-120", exact=True).click()
    picked = [board.tiles[tile].rows[row][:-1] for tile, row in picks.json_value()]
    assert picked == [("web", "2023-01"), ("web", "2023-02"), ("note-120",)]


@pytest.mark.browser
def test_hostile_text_stays_text_and_tiles_say_what_is_wrong(written, visit):
    tiles = {
        HOSTILE[0]: "SELECT name, n FROM notes ORDER BY n DESC",
        HOSTILE[1]: "SELECT name FROM notes WHERE name <> '</pre><b>'",
        "Broken": "SELECT lost FROM notes",
        "Apart": "SELECT COUNT(*) FROM sales",
    }
    page = visit(written(HOSTILE[1], tiles, [{"name": "note", "kind": "category", "column": "notes.name"}]))
    assert sorted(page.locator(".ytick").all_text_contents()) == sorted(HOSTILE)
    assert page.locator("td").all_inner_texts() == HOSTILE
    assert "lost" in page.locator(".finding.error").inner_text()
    assert "Apart: 200" in page.locator(".summary").inner_text()
    page.select_option("[name=note]", label=HOSTILE[2])
    assert page.locator("td").all_inner_texts() == [HOSTILE[2]]
    assert "Not filtered by note" in page.locator(".tile").last.inner_text()
    assert page.locator(".summary", has_text="Apart").count() == 0
    assert page.locator("main b, main img").count() == 0


def test_the_page_holds_only_what_it_shows(written, tmp_path):
    tiles = {"List": "SELECT 9007199254740992 + id AS id, secret_note FROM sales ORDER BY 1"}
    page = written("Board", tiles).save(tmp_path / "board.html").read_text("utf-8")
    assert all(text in page for text in ("9007199254740993", "note-50", "The first 50 of 200 rows"))
    assert not any(text in page for text in ("note-51", str(tmp_path)))


def test_excel_has_a_typed_sheet_for_each_tile(written, tmp_path):
    tiles = {"First": "SELECT sold, amount, '=1+1' AS sum FROM sales ORDER BY id LIMIT 1", "Broken": "SELECT lost"}
    board = written("Board", tiles, [{"name": "channel", "kind": "category", "column": "sales.channel"}])
    book = openpyxl.load_workbook(board.filter(channel="stall").save(tmp_path / "board.xlsx"))
    assert book.sheetnames == ["First", "Broken", "About"]
    assert [cell.value for cell in book["First"][2]] == [datetime(2023, 1, 10), 3.75, "=1+1"]
    assert book["First"]["C2"].data_type == "s"
    assert "lost" in book["Broken"]["A2"].value
    title, rows, filters, _, _, sql = (cell.value for cell in book["About"][2])
    assert (title, rows, filters) == ("First", 1, "Channel: stall")
    assert "'stall'" in sql


GYM_BOARD = """version: 2
title: Gym
filters: [{name: date, kind: date, column: visits.came_on, default: [2024-02-01, 2024-02-29]}]
tiles:
  - {title: Late rate, compare: month, query: {metrics: [late rate]}}
  - {title: Takings, compare: month, query: {metrics: [takings]}}
  - {title: Tips, compare: month, query: {metrics: [tips]}}
  - {title: Sports, display: table, query: {metrics: [late rate, tips, takings], by: [visits.sport]}}
"""


@pytest.mark.browser
def test_tiles_show_each_metrics_format_and_whether_its_change_is_good(make_db, tmp_path, visit):
    (tmp_path / "board.yaml").write_text(GYM_BOARD)
    earlier = "INSERT INTO visits VALUES (9, 1, 1, '2023-12-01', 'yoga', 10, 0, 0);"  # so that January is whole
    with sqlagent.connect(make_db(gym.SCRIPT + earlier), knowledge=gym.knowledge()) as sa:
        board = sa.open_dashboard("board.yaml")
        page = visit(board)
    assert board.summary == "Late rate, Feb 2024: 50%, up 25.0 points on Jan 2024."
    assert page.locator(".number").all_inner_texts() == ["50%", "$450", "4.00"]
    changes = page.locator(".change strong").all()
    assert [each.inner_text() for each in changes] == ["▲ 25.0 points", "▲ 50.0%", "▲ 14.3%"]
    assert [each.get_attribute("class") for each in changes] == ["bad", "good", None]
    assert len({each.evaluate("node => getComputedStyle(node).color") for each in changes}) == 3
    spoken = [each.aria_snapshot() for each in page.locator(".change").all()]
    assert ["worse" in spoken[0], "better" in spoken[1], "change for" in spoken[2]] == [True, True, False]
    assert page.locator("th").all_inner_texts() == ["Sport", "Late rate", "Tips", "Takings"]
    assert page.locator("td").all_inner_texts()[:4] == ["yoga", "100%", "4.00", "$300"]


@pytest.mark.browser
def test_a_headline_is_short_and_of_the_same_period_as_its_change(assistant, database, tmp_path, visit):
    sums = {"metrics": ["SUM(sales.amount) * 1000 AS revenue"]}
    tiles = [
        {"title": "Revenue", "unit": "USD", "compare": "month", "target": 2e6, "query": sums},
        {"title": "By channel", "query": sums | {"by": ["sales.channel"]}},
        {"title": "Comments", "text": f"{HOSTILE[0]}\n\nSecond"},
    ]
    dates = [{"name": "date", "kind": "date", "column": "sales.sold"}]
    (tmp_path / "board.yaml").write_text(yaml.safe_dump({"version": 4, "filters": dates, "tiles": tiles}))
    page = visit(assistant.open_dashboard(tmp_path / "board.yaml"))
    [total] = database.execute("SELECT SUM(amount) * 1000 FROM sales WHERE sold LIKE '2024-08%'").fetchone()
    headline, bars, comments = page.locator(".tile").all()
    assert headline.locator(".note").first.inner_text() == "1–23 Aug 2024"
    assert headline.locator(".number").inner_text() == f"${total / 1e6:.1f}M"
    assert headline.locator(".number").get_attribute("title") == f"${total:,.0f}"
    assert f"${total:,.0f}" in headline.aria_snapshot() and f"{total / 1e6:.1f}M" not in headline.aria_snapshot()
    assert "vs 1–23 Jul 2024" in headline.locator(".change").inner_text()
    assert f"{total / 2e6:.0%} of target ($2.0M) so far" in headline.locator(".target").inner_text()
    assert bars.locator(".note").inner_text() == "All time"
    assert comments.locator("p").all_inner_texts() == [HOSTILE[0], "Second"]
    assert page.get_by_text("As of").count() == 1


def test_what_a_goal_did_not_get_stands_above_the_figures(assistant, visit):
    page = visit(assistant.dashboard("Sales overview, roughly"))
    warning = page.get_by_text("No tile or filter was found for: roughly.")
    assert warning.bounding_box()["y"] < page.locator(".tile").first.bounding_box()["y"]

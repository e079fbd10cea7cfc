import os
import shutil

import pytest
from scripted import ScriptedServer

import sqlagent
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Finding, Outcome, Rows
from sqlagent.reports.charts import choose_chart
from sqlagent.reports.tiles import Tile
from sqlagent.results.dashboard import Dashboard

HOSTILE = ["<b>bold</b>", "</script><!--", "<img src=x>", "$a$ &amp; %{x}"]


def tile(title, columns, rows):
    outcome = Outcome(title, "answered", "SELECT '</pre><b>'", Rows(columns, rows), reading=title)
    return Tile(title, outcome, choose_chart(outcome), from_catalog=False)


@pytest.fixture
def shop_board():
    with ScriptedServer("Sorry, I cannot help.") as server, sqlagent.connect(None, **server.settings) as assistant:
        return assistant.dashboard("Sales overview")


@pytest.fixture
def visit(tmp_path):
    """Opens a dashboard in Chromium, and fails on any request or console error."""
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    faults = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        page.on("console", lambda message: message.type != "error" or faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))

        def open_page(board, width=1280):
            page.set_viewport_size({"width": width, "height": 900})
            page.goto(board.save(tmp_path / "board.html").as_uri())
            for plot in page.locator(".plot").all():
                plot.locator(".trace").first.wait_for(state="attached")
            return page

        yield open_page
    assert not faults


@pytest.mark.browser
@pytest.mark.parametrize("width", [1280, 390])
def test_every_tile_is_drawn_offline(shop_board, visit, width):
    page = visit(shop_board, width)
    assert page.locator("h2").all_inner_texts() == [tile.title for tile in shop_board.tiles]
    assert page.locator(".tile:has(.number, .trace)").count() == len(shop_board.tiles) >= 6
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.browser
def test_hostile_text_stays_text(visit):
    tiles = [
        tile(HOSTILE[0], ["name", "<i>n</i>"], [(text, 9 - n) for n, text in enumerate(HOSTILE)]),
        tile(HOSTILE[1], ["name"], [(text,) for text in HOSTILE]),
    ]
    page = visit(Dashboard(HOSTILE[1], tiles, HOSTILE))
    assert page.locator(".ytick").all_text_contents() == HOSTILE
    assert page.locator("td").all_inner_texts() == HOSTILE
    assert page.locator(".xtitle").text_content() == "<i>n</i>"
    assert page.locator("main b, main img").count() == 0


def test_the_page_holds_only_what_it_shows(tmp_path):
    listing = tile("List", ["id", "name"], [(9007199254740993 + n, f"listed-{n}") for n in range(200)])
    ranking = tile("Ranking", ["name", "score"], [(f"ranked-{n}", 200 - n) for n in range(200)])
    page = Dashboard("Board", [listing, ranking], []).save(tmp_path / "board.html").read_text("utf-8")
    assert all(text in page for text in ("9007199254740993", "The first 50 of 200 rows", "Top 19 of 200"))
    assert not any(text in page for text in ("listed-50", "ranked-19", str(tmp_path)))
    assert len(page) < 7_000_000


def test_a_failed_tile_keeps_its_title_sql_and_error(tmp_path):
    outcome = Outcome("", "failed", "SELECT lost", findings=(Finding("unknown_column", "error", "No column lost."),))
    board = Dashboard("Board", [Tile("Broken tile", outcome, choose_chart(outcome), False)], [])
    page = board.save(tmp_path / "board.html").read_text("utf-8")
    assert all(text in page for text in ("Broken tile", "SELECT lost", "No column lost."))
    assert board.tiles[0].figure is None
    assert repr(board) == "<Dashboard 'Board': 1 tile>"


@pytest.mark.parametrize("name", ["board.pdf", "missing/board.html", "folder.html"])
def test_a_bad_path_is_one_line_and_leaves_nothing(tmp_path, name):
    (tmp_path / "out" / "folder.html").mkdir(parents=True)
    with pytest.raises(SetupError, match=r"\A.+\Z"):
        Dashboard("Board", [], []).save(tmp_path / "out" / name)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["folder.html"]

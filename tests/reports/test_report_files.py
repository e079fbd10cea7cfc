import json
import re
import shutil
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from planted import drop_in, sales
from typer.testing import CliRunner

import sqlagent
from sqlagent.interfaces.cli.app import app

HOSTILE = "</script><b>|[x](y)*`"


@pytest.fixture
def written(server):
    frame = sales(1, drop_in("North", "Lamp")).replace("Lamp", HOSTILE)
    with sqlagent.connect({"sales": frame}, **server.settings) as sa:
        return sa.report("Why did revenue fall in March?")


def test_markdown_has_charts_links_and_plain_text(written, tmp_path):
    page = MarkdownIt().enable("table").render(written.save(tmp_path / "my report.md").read_text("utf-8"))
    assert "<b>" not in page and "<td>&lt;/script&gt;&lt;b&gt;|[x](y)*`</td>" in page
    charts = sorted(tmp_path.glob("my report-chart-*.svg"))
    assert len(charts) == page.count('<img src="my%20report-chart-') == 4
    assert HOSTILE in "".join(ElementTree.parse(charts[2]).getroot().itertext())
    links = re.findall(r'href="#query-(\d+)"', page)
    assert links and all(f"<h3>Query {number}</h3>" in page for number in links)


@pytest.mark.browser
def test_the_page_opens_offline_and_a_number_leads_to_its_sql(written, tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.set_viewport_size({"width": 390, "height": 900})
        page.goto(written.save(tmp_path / "report.html").as_uri())
        page.locator(".plot").last.locator(".trace").first.wait_for(state="attached")
        assert HOSTILE in page.locator(".lead").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.locator(".lead a").first.click()
        assert page.locator("details[open] pre").inner_text() == written.sections[-1].sql


@pytest.mark.parametrize("name", ["report.pdf", "missing/report.html"])
def test_a_bad_path_is_explained(written, name):
    with pytest.raises(sqlagent.SqlAgentError, match=r"\.html or \.md|writable folder"):
        written.save(name)


def test_the_command(tmp_path, server):
    sales(1, drop_in("North", "Lamp")).to_csv("sales.csv", index=False)
    flags = ["--db", "sales.csv", "--model", "scripted", "--base-url", server.base_url, "-o", "why.md", "--json"]
    result = CliRunner().invoke(app, ["report", "Why did revenue fall in March?", *flags])
    assert "“Lamp”" in json.loads(result.stdout)["text"] and (tmp_path / "why.md").exists()

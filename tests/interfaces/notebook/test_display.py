"""What an answer, a dashboard and a report look like."""

import html
import re
from pathlib import Path

import pytest

import sqlagent

HOSTILE = r"<script>alert(1)</script> $5 and $6 \(x\)"
BOARD = """
version: 1
title: <i>Shop</i>
filters:
  - {name: segment, kind: category, column: customers.segment}
tiles:
  - {id: orders, title: Orders, display: headline, sql: SELECT COUNT(*) AS orders FROM orders}
  - {id: products, title: Products, display: headline, sql: SELECT COUNT(*) AS products FROM products}
  - {id: countries, title: Countries, sql: 'SELECT country, COUNT(*) AS customers FROM customers GROUP BY country'}
  - {id: broken, title: Broken, sql: SELECT gone FROM orders}
"""


@pytest.fixture
def shop(server):
    with sqlagent.connect(**server.settings) as assistant:
        yield assistant


def words(result):
    return html.unescape(re.sub("<[^>]*>", "", result._repr_html_()))


def test_cell_text_stays_text_for_the_browser_and_for_mathjax(shop):
    answer = shop.run(f"SELECT '{HOSTILE}' AS \"<b>\", 2 AS n UNION ALL SELECT 'other', 3")
    page = re.sub("<svg.*</svg>", "", answer._repr_html_())
    assert HOSTILE in words(answer)
    assert not re.search(r"<script|<b>|[$\\](?!</span>)", page)
    assert "<script" not in answer._repr_html_()


def test_doubts_and_cut_rows_are_shown(shop):
    doubted = shop.run("SELECT SUM(o.total_cents) FROM orders o JOIN order_items i ON i.order_id = o.id")
    assert doubted.findings[0].message in words(doubted)
    assert "Confidence: low" in words(doubted)
    assert "the first 40 of" in words(shop.run("SELECT name, email FROM customers"))
    assert "Refused" in words(shop.run("DELETE FROM orders"))


def test_a_dashboard_shows_its_filters_and_every_tile(shop):
    Path("board.yaml").write_text(BOARD)
    segment = shop.run("SELECT MIN(segment) FROM customers").rows[0][0]
    board = shop.open_dashboard("board.yaml").filter(segment=segment)
    orders, products, countries, broken = board.tiles
    expected = ["<i>Shop</i>", f"segment: {segment}", f"{orders.rows[0][0]:,}", products.ignored["segment"]]
    for text in (*expected, countries.sql, broken.findings[-1].message):
        assert text in words(board)
    assert board._repr_html_().count("<svg") == 1


def test_a_report_shows_each_section_with_its_sql(shop):
    report = shop.report("Why did revenue change in March 2025?")
    shown = words(report)
    assert any(section.sql for section in report.sections)
    for section in report.sections:
        assert all(line in shown for line in (section.heading, *section.text.splitlines(), section.sql or ""))

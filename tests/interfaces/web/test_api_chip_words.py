"""What chips, their lists and their forms hold, through a real server with no model."""

import json

import pandas as pd
import pytest

SHOP = """
CREATE TABLE regions (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE shops (id INTEGER PRIMARY KEY, name TEXT, region_id INTEGER REFERENCES regions);
CREATE TABLE clerks (id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT);
CREATE TABLE sales (
    id INTEGER PRIMARY KEY, shop_id INTEGER REFERENCES shops, clerk_id INTEGER REFERENCES clerks,
    sold_on DATE, net_amount REAL, units INTEGER
);
CREATE TABLE refunds (id INTEGER PRIMARY KEY, sale_id INTEGER REFERENCES sales, refunded_on DATE, paid_back REAL);
INSERT INTO regions VALUES (1, 'North');
INSERT INTO shops VALUES (1, 'Quay', 1);
INSERT INTO clerks VALUES (1, 'Ada', 'Berg'), (2, 'Bo', 'Lund');
INSERT INTO sales VALUES (1, 1, 1, '2024-01-05', 10.5, 1), (2, 1, 2, '2024-02-07', 30, 4);
INSERT INTO refunds VALUES (1, 1, '2024-02-01', 2.5);
"""
TOTAL = "SUM(sales.net_amount)"


@pytest.fixture
def site(serve, make_db):
    return serve(make_db(SHOP))


def explored(site, query, change=None):
    id = site.post("/conversations")["id"]
    return site.post(f"/conversations/{id}/explore?view=true", query=query, change=change)["answer"]


def ends(answer):
    return answer["view"]["explore"]["chips"][-1]["filter"]["ends"]


def test_a_range_gives_back_its_ends(site):
    query = {"metrics": [TOTAL], "by": ["shops.name"]}
    for action, subject, low, high in [
        ("numbers", "sales.net_amount", "-1.5", "20"),
        ("numbers", "sales.units", None, "0"),
        ("numbers", f"({TOTAL})", "5", "90"),
        ("days", "sales.sold_on", "2024-01-03", "2024-02-29"),
        ("days", "sales.sold_on", "2024-01-03", None),
        ("days", None, None, "2024-02-10"),
    ]:
        change = {"action": action, "subject": subject, "low": low, "high": high}
        assert ends(explored(site, query, change)) == [low, high]
    for written, expected in [
        ("sales.units > 1 AND sales.units < 9", ["2", "8"]),
        ("sales.sold_on > '2024-01-31'", ["2024-02-01", None]),
        ("sales.units * 2 > 1", [None, None]),
    ]:
        assert ends(explored(site, query | {"where": [written]})) == expected


def test_no_sql_is_among_the_words_of_an_answer(site):
    metrics = [TOTAL, "SUM(refunds.paid_back)", f"ABS({TOTAL})", "average net amount"]
    query = {"metrics": metrics, "by": ["clerks", "month"], "order": ["clerks"], "limit": 1, "per": ["clerks"]}
    answer = explored(site, query | {"period": "2024", "where": ["shops.name <> 'Pier'"]})
    explore = answer["view"]["explore"]
    labels = [chip["label"] for chip in explore["chips"]]
    shown = [answer["text"], answer["reading"], answer["findings"], answer["view"]["headings"], labels]
    shown = json.dumps([*shown, explore["title"], explore["rows"], explore["explainable"]])
    assert "total paid back" in shown and "Pier" in json.dumps(answer["findings"])
    for raw in ("SUM(", "AVG(", "net_amount", "paid_back", "shops.name"):
        assert raw not in shown


def test_the_metrics_of_every_source_are_listed_and_each_figure_once(serve, make_db):
    plan = pd.DataFrame({"Month": pd.date_range("2024-01-01", periods=3, freq="MS"), "Revenue Budget": [5.5, 6, 7]})
    site = serve({"shop": make_db(SHOP), "plan": plan})

    def offered(search="", **query):
        found = site.post("/explore/choices", query=query, part="metrics", search=search)["choices"]
        return [choice["label"] for choice in found]

    assert "Revenue budget" in offered()
    assert "Revenue budget" in offered(metrics=[TOTAL], by=["month"])
    assert "Total net amount" not in offered(metrics=[TOTAL])
    assert {"Revenue budget", "Total revenue budget"} & set(offered("budget")) == {"Revenue budget"}
    assert offered("total revenue budget") == ["Total revenue budget"]

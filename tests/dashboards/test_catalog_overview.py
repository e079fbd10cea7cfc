import pytest
import yaml

import sqlagent

SHOP = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, country TEXT, joined DATE);
CREATE TABLE "order" (id INTEGER PRIMARY KEY, customer_id INT REFERENCES customers (id), placed DATE, status INT);
CREATE TABLE "order lines" (
    id INTEGER PRIMARY KEY, order_id INT REFERENCES "order" (id), "unit price cents" INT, quantity INT
);
CREATE TABLE tags (order_id INT REFERENCES "order" (id), category TEXT);
INSERT INTO customers VALUES (1, 'Li', 'Peru', '2001-01-01'), (2, 'Li', 'Peru', '2002-01-01'), (3, 'Bo', 'Mali', NULL);
INSERT INTO "order" VALUES
    (1, 1, '2024-01-05', 1), (2, 2, '2024-06-05', 1), (3, 3, NULL, 9), (4, NULL, '2024-07-01', 1);
INSERT INTO "order lines" VALUES (1, 1, 100, 2), (2, 1, 300, 1), (3, 2, 700, 1), (4, 3, 1000, 2), (5, 4, 50, 2);
INSERT INTO tags VALUES (1, 'a'), (1, 'b'), (2, 'a'), (2, 'b');
"""
REVENUE = {
    "name": "revenue",
    "table": "order lines",
    "sql": 'SUM("order lines"."unit price cents" * "order lines".quantity) / 100.0',
    "where": '"order".status <> 9',
}


@pytest.fixture
def tiles(make_db, tmp_path, server):
    server.replies[:] = ["No."]

    def build(script, metrics=(), goal="Sales overview"):
        (tmp_path / "terms.yaml").write_text(yaml.safe_dump({"metrics": list(metrics)}))
        with sqlagent.connect(make_db(script), tmp_path / "terms.yaml", **server.settings) as assistant:
            return {tile.title: tile.rows for tile in assistant.dashboard(goal).tiles}

    return build


@pytest.mark.parametrize(("metrics", "total"), [((), 33), ((REVENUE,), 13)])
def test_every_split_adds_up_to_the_headline(tiles, metrics, total):
    revenue = {title: rows for title, rows in tiles(SHOP, metrics).items() if title.startswith("Revenue")}
    assert len(revenue) >= 4
    assert {sum(row[-1] for row in rows) for rows in revenue.values()} == {total}
    assert {"Li (#1)", "Li (#2)"} <= {name for name, _ in revenue["Revenue by customer"]}
    assert revenue["Revenue by month"][0] == ("2024-01", 5)


def test_the_title_says_what_is_computed(tiles):
    assert next(iter(tiles(SHOP))) == "Revenue (unit price × quantity, all statuses)"


def test_the_goal_picks_the_table(tiles):
    assert tiles(SHOP, (REVENUE,), "Our customers")["Customers"] == [(3,)]


def test_a_metric_with_a_condition_on_a_finer_table_counts_each_row_once(tiles):
    tagged = REVENUE | {"name": "tagged", "where": "tags.category <> ''"}
    assert tiles(SHOP, (tagged,))["Tagged"] == [(12,)]


@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        ("price REAL, tax_rate REAL", "(5, 0.1), (7, 0.2)"),
        ("amount REAL, currency TEXT", "(5, 'USD'), (7, 'JPY')"),
        ("amount REAL, age INT", "('1,200', 30), (7, 40)"),
    ],
)
def test_what_does_not_add_up_is_counted(tiles, columns, rows):
    found = tiles(f"CREATE TABLE sales ({columns}); INSERT INTO sales VALUES {rows}")
    assert next(iter(found.items())) == ("Sales", [(2,)])
    assert all(title.startswith(("Sales", "Average")) for title in found)


@pytest.mark.parametrize(
    ("kind", "values", "grain", "first"),
    [
        ("TEXT", "('2024-01-01'), ('2024-01-09')", "day", "2024-01-01"),
        ("TEXT", "('2024-01-01T00:30:00+09:00'), ('2024-09-01T00:30:00+09:00')", "month", "2024-01"),
        ("INT", "(1704067200), (1725148800)", "month", "2024-01"),
        ("INT", "(1004067200000), (1725148800000)", "year", "2001"),
    ],
)
def test_the_trend_fits_the_dates(tiles, kind, values, grain, first):
    found = tiles(f"CREATE TABLE visits (created_at {kind}); INSERT INTO visits VALUES {values}")
    assert found[f"Visits by {grain}"][0] == (first, 1)


def test_one_small_table(tiles):
    script = "CREATE TABLE user (id INTEGER PRIMARY KEY, name TEXT, age INT);"
    found = tiles(script + "INSERT INTO user VALUES (1, 'Tom', 10), (2, 'Ann', 20)")
    assert found == {"Users": [(2,)], "Average age": [(15,)], "Average age by user": [("Ann", 20), ("Tom", 10)]}

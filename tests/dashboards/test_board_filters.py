"""Each item's amount is a power of two, so a sum names the very rows that it holds."""

import pytest
from market import knowledge, script, spec

import sqlagent
from sqlagent import SqlAgentError

ITEMS, SALES = "SELECT SUM(amount) AS amount FROM items", "SELECT SUM(total) AS total FROM sales"
BY_BUYER = "SELECT b.name, COUNT(s.id) AS n FROM buyers b LEFT JOIN sales s ON s.buyer_id = b.id GROUP BY b.name"
JOINED = (
    "items i JOIN sales s ON s.id = i.sale_id LEFT JOIN goods g ON g.id = i.good_id "
    "LEFT JOIN kinds k ON k.id = g.kind_id "
    "JOIN buyers b ON b.id = s.buyer_id LEFT JOIN regions r ON r.id = b.region_id"
)


@pytest.fixture
def shop(make_db):
    with sqlagent.connect(make_db(script()), knowledge()) as assistant:
        yield assistant


def test_filters_agree_with_handwritten_sql_on_every_engine(engine):
    engine.run(script(engine.name))
    cases = [
        ({"kind": "Fruit", "date": 2023}, "k.name = 'Fruit' AND s.id < 3"),
        ({"day": ("2023-12-31", None), "region": "O'Hara"}, "s.id > 1 AND r.id = 2"),
        ({"paid": (None, "2023-12-31"), "buyer": ["1", 2]}, "s.id < 3"),
        ({"kind": [None, "Tools"], "region": [None, "\\' OR 1=1 --"]}, "g.id > 2 AND r.id IS NULL"),
    ]
    with sqlagent.connect(engine.url, knowledge()) as assistant:
        board = assistant.open_dashboard(spec(ITEMS, BY_BUYER))
        assert [board.filters[name]["options"] for name in ("date", "day", "paid")] == [
            ["2023-01-01", "2024-03-10"]
        ] * 3
        for values, condition in cases:
            tile = board.filter(**values).tiles[0]
            assert (tile.rows, tile.ignored) == (
                engine.rows(f"SELECT SUM(i.amount) FROM {JOINED} WHERE {condition}"),
                {},
            )
        assert sorted(board.filter(date=2024, region="North").tiles[1].rows) == [("Ann", 1), ("Di", 0)]


@pytest.mark.parametrize(
    ("sql", "values", "rows"),
    [
        (f"{ITEMS} WHERE id = 1 OR id = 8", {"date": 2024}, [(128,)]),
        (f"SELECT SUM(i.amount) FROM {JOINED}", {"kind": "fruit", "region": "North"}, [(99,)]),
        ("SELECT SUM(amount) FROM items, sales WHERE sales.id = sale_id", {"date": "2024-Q1"}, [(480,)]),
        (
            "WITH t AS (SELECT sale_id, SUM(amount) a FROM items GROUP BY 1) SELECT MAX(a) FROM t",
            {"kind": "Fruit"},
            [(96,)],
        ),
        (ITEMS, {"date": "Jan 2024 to H1 2024"}, [(480,)]),
        (ITEMS, {"date": "2024..9999-12-31"}, [(480,)]),
        ("SELECT SUM(amount) FROM (SELECT * FROM items) x", {"kind": "Tools"}, [(148,)]),
        (f"{ITEMS} UNION ALL {SALES}", {"date": "2023-12"}, [(24,), (24,)]),
        (f"SELECT 1.0 * SUM(amount) / ({ITEMS}) FROM items WHERE good_id = 2", {"date": "2024-01"}, [(64 / 96,)]),
        (f"SELECT 1.0 * SUM(amount) / t.total FROM items, ({SALES}) t GROUP BY t.total", {"date": 2023}, [(1,)]),
        ("SELECT id FROM sales WHERE total = (SELECT MAX(total) FROM sales)", {"date": 2023}, [(2,)]),
        (f"{SALES} WHERE buyer_id IN (SELECT buyer_id FROM sales WHERE total > 90)", {"date": 2023}, [(7,)]),
        ("SELECT COUNT(DISTINCT s.id) FROM sales s JOIN items i ON i.sale_id = s.id", {"kind": "Fruit"}, [(3,)]),
        (
            "SELECT COUNT(s.id) FROM sales s RIGHT JOIN buyers b ON s.buyer_id = b.id GROUP BY b.id",
            {"date": 2024, "paid": "2024-01"},
            [(1,), (0,), (0,), (0,)],
        ),
        (
            "SELECT SUM(amount) FROM goods g LEFT JOIN items i ON i.good_id = g.id "
            "LEFT JOIN sales s ON s.id = i.sale_id",
            {"date": 2023},
            [(31,)],
        ),
        (
            "SELECT (SELECT SUM(total) FROM sales WHERE buyer_id = b.id) FROM buyers b WHERE id = 1",
            {"date": 2024},
            [(96,)],
        ),
        ("SELECT SUM(km) FROM trips t JOIN regions r ON r.id = t.to_id", {"region": "North"}, [(20,)]),
        (
            "SELECT SUM(CASE WHEN s.total > 9 THEN 1 ELSE 0 END) FROM items JOIN sales s ON s.id = sale_id",
            {"kind": "Fruit"},
            [(3,)],
        ),
    ],
)
def test_a_filter_follows_the_query(shop, sql, values, rows):
    tile = shop.open_dashboard(spec(sql)).filter(**values).tiles[0]
    assert (tile.rows, tile.ignored) == (rows, {})


@pytest.mark.parametrize(
    ("sql", "name", "reason"),
    [
        (SALES, "kind", "cannot be split"),
        ("SELECT SUM(s.total) FROM sales s JOIN items i ON i.sale_id = s.id", "kind", "cannot be split"),
        (
            "SELECT SUM(total) FROM (SELECT DISTINCT s.id, total FROM sales s JOIN items ON sale_id = s.id) x",
            "kind",
            "split",
        ),
        (
            "SELECT SUM(total - a) FROM sales JOIN (SELECT sale_id, SUM(amount) a FROM items GROUP BY 1) "
            "ON sale_id = id",
            "kind",
            "split",
        ),
        (f"SELECT 1.0 * SUM(amount) / ({SALES}) FROM items", "kind", "cannot be split"),
        (f"{ITEMS} UNION ALL {SALES}", "kind", "cannot be split"),
        ("SELECT COUNT(DISTINCT s.id) FROM sales s LEFT JOIN items i ON i.sale_id = s.id", "kind", "cannot be split"),
        ("SELECT COUNT(*) FROM memos", "kind", "no key leads"),
        ("SELECT SUM(km) FROM trips", "region", "more than one way"),
        (
            "SELECT SUM(km) FROM trips JOIN regions a ON a.id = from_id JOIN regions b ON b.id = to_id",
            "region",
            "two roles",
        ),
    ],
)
def test_a_tile_that_a_filter_does_not_fit_says_so_and_runs_as_written(shop, sql, name, reason):
    board = shop.open_dashboard(spec(sql))
    tile = board.filter(**{name: {"kind": "Fruit", "region": "North"}[name]}).tiles[0]
    assert (tile.sql, tile.rows) == (sql, board.tiles[0].rows)
    assert reason in tile.ignored[name]
    assert tile.findings[0].code == "ignored_filter"


def test_a_metric_is_split_by_its_finer_variant(make_db):
    metric = {"name": "takings", "table": "sales", "sql": "SUM(sales.total)"}
    metric["variants"] = [{"table": "items", "sql": "SUM(items.amount)"}]
    with sqlagent.connect(make_db(script()), knowledge(metrics=[metric])) as assistant:
        board = assistant.open_dashboard(spec(f"{SALES} WHERE id > 1", "SELECT SUM(total) / COUNT(*) FROM sales"))
        total, mean = board.filter(kind="Fruit").tiles
    assert (total.rows, total.ignored, total.findings[-1].code) == ([(104,)], {}, "finer_metric")
    assert list(mean.ignored) == ["kind"]


def test_filters_add_up_and_clear_and_leave_the_first_board_alone(shop):
    board = shop.open_dashboard(spec(ITEMS))
    both = board.filter(kind="Fruit").filter(date=2024)
    assert [each.tiles[0].rows for each in (board, both, both.filter(kind=None))] == [[(511,)], [(96,)], [(480,)]]
    assert board.filter(kind="Frut").notes == ["No kind is 'Frut'. Did you mean 'Fruit'?"]


@pytest.mark.parametrize(
    "values",
    [{"colour": "red"}, {"date": "03/04/2024"}, {"date": (2024, 2023)}, {"date": "2024-02-30"}, {"buyer": "1 OR 1"}],
)
def test_a_bad_value_is_named(shop, values):
    with pytest.raises(SqlAgentError, match=next(iter(values))):
        shop.open_dashboard(spec(ITEMS)).filter(**values)


@pytest.mark.parametrize(
    ("sql", "values", "expected"),
    [
        (SALES, {}, (480, 7, "2024-01-01 to 2024-03-10", "2023-01-01 to 2023-03-10", False, True)),
        (SALES, {"date": "2024-01"}, (96, 24, "2024-01", "2023-12", True, False)),
        (
            ITEMS,
            {"date": 2024, "kind": "Fruit"},
            (96, 3, "2024-01-01 to 2024-03-10", "2023-01-01 to 2023-03-10", True, True),
        ),
        (
            SALES,
            {"date": "2024-01-01..2024-01-02"},
            (96, 24, "2024-01-01 to 2024-01-02", "2023-12-30 to 2023-12-31", True, False),
        ),
        (SALES, {"date": 2023}, None),
        ("SELECT COUNT(*) AS n FROM sales WHERE sold_at >= '2024-01-01'", {}, None),
        ("SELECT COUNT(*) AS n FROM buyers", {}, None),
    ],
)
def test_a_headline_is_compared_like_for_like(shop, sql, values, expected):
    filters = [
        {"name": "date", "kind": "date", "column": "sales.sold_at"},
        {"name": "kind", "kind": "category", "column": "kinds.name"},
    ]
    change = shop.open_dashboard(spec(sql, filters=filters, compare="year")).filter(**values).tiles[0].change
    assert (change and tuple(vars(change).values())) == expected

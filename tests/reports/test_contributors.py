"""Causes planted in a small bakery's March: each test alters a February that March would otherwise repeat."""

import re
from datetime import date

import pandas as pd
import pytest
import yaml

import sqlagent

pytestmark = pytest.mark.engines("sqlite", "duckdb", "postgres", "mysql")  # test_change.py has a report on Trino

TABLES = """
CREATE TABLE shops (id INTEGER PRIMARY KEY, name VARCHAR(20));
CREATE TABLE sales (sale_id INTEGER PRIMARY KEY, shop_id INTEGER, sold_on DATE, category VARCHAR(20),
    amount DECIMAL(10, 2), cost DECIMAL(10, 2));
CREATE TABLE refunds (refund_id INTEGER PRIMARY KEY, shop_id INTEGER, refunded_on DATE, paid INTEGER);
CREATE TABLE contracts (contract_id INTEGER PRIMARY KEY, shop_id INTEGER, started DATE, ended DATE, fee INTEGER);
"""
SHOPS = [(1, "Harbour"), (2, "Hill"), (3, "Station")]
METRICS = [
    {"name": "takings", "synonyms": ["营业额"], "table": "sales", "sql": "SUM(sales.amount)"},
    {"name": "costs", "table": "sales", "sql": "SUM(sales.cost)"},
    {"name": "profit", "formula": "{takings} - {costs}"},
    {"name": "profit margin", "synonyms": ["利润率"], "formula": "{profit} / {takings}", "format": "percent"},
    {"name": "kept share", "formula": "1 - {costs} / {takings}", "format": "percent"},
    {"name": "gain rate", "table": "sales", "sql": "ROUND(100.0 * SUM(amount - cost) / SUM(amount), 1)"},
    {"name": "basket", "table": "sales", "sql": "AVG(sales.amount)"},
    {"name": "dearest sale", "table": "sales", "sql": "MAX(sales.amount)"},
    {"name": "refunded", "table": "refunds", "sql": "SUM(refunds.paid)", "time": "refunds.refunded_on"},
    {"name": "refund rate", "formula": "{refunded} / {takings}", "format": "percent"},
    {
        "name": "MRR",
        "table": "contracts",
        "sql": "SUM(contracts.fee)",
        "time": ["contracts.started", "contracts.ended"],
    },
]
USUAL = {"Bread": (60, 30), "Cake": (30, 3), "Coffee": (10, 7)}  # a day's amount and cost


def sales(march=USUAL, more=()):
    """A sale of each category on ten days of each month. Each shop has the same categories."""
    days = [1, 3, 6, 9, 12, 15, 18, 21, 24]
    dates = [date(2025, 2, day) for day in (*days, 28)] + [date(2025, 3, day) for day in (*days, 31)]
    rows = [
        (1 + place % 2, day, category, *figures)
        for place, day in enumerate(dates)
        for category, figures in (march if day.month == 3 else USUAL).items()
    ]
    return [(number, *row) for number, row in enumerate([*rows, *more], 1)]


@pytest.fixture
def report(engine, server, tmp_path):
    def literal(value):
        if isinstance(value, date):
            return f"'{value}'" if engine.name == "sqlite" else f"DATE '{value}'"
        return "NULL" if value is None else repr(value)

    def write(goal, **tables):
        engine.run(TABLES.replace(" PRIMARY KEY", "") if engine.name == "trino" else TABLES)
        for name, rows in {"shops": SHOPS, **tables}.items():
            values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
            engine.run([f"INSERT INTO {name} VALUES {values}"])
        joins = [{"from": f"{table}.shop_id", "to": "shops.id"} for table in ("sales", "refunds", "contracts")]
        knowledge = tmp_path / "bakery.yaml"
        knowledge.write_text(yaml.safe_dump({"version": 2, "metrics": METRICS, "joins": joins}))
        with sqlagent.connect(engine.url, knowledge=knowledge, **server.settings) as sa:
            written = sa.report(goal)
            assert all(sa.run(section.sql).rows == section.rows for section in written.sections[1:])
        assert not [note for note in written.notes if note.startswith("Not ")]
        return written

    yield write
    assert not server.requests


def column(written, heading, name):
    section = next(each for each in written.sections if each.heading == heading)
    return {row[0]: float(row[section.columns.index(name)]) for row in section.rows}


def test_one_category_with_an_offset(report):
    march = USUAL | {"Cake": (5, 3), "Coffee": (15, 7)}
    written = report("Why did takings fall in March?", sales=sales(march))
    assert written.text.splitlines()[:3] == [
        "Takings fell by 200 (20.0%), from 1,000 in February 2025 to 800 in March 2025.",
        "The fall is concentrated in category “Cake”. There it fell by 250 (83.3%), from 300 to 50. "
        "That is 125% of the fall, and it had 30% of the total before. “Coffee” (+50) moved the other way.",
        "The move in category “Cake” is more than its ordinary variation.",
    ]
    assert column(written, "Change by category", "share_of_the_change") == {"Cake": 125, "Coffee": -25, "Bread": 0}


def test_one_huge_row(report):
    written = report("Why did takings fall in March?", sales=sales(more=[(1, date(2025, 2, 9), "Cake", 900, 0)]))
    assert "On its own, sale “61” (900 in February 2025) is 100% of the fall." in written.text
    assert "ordinary variation" not in written.text


def test_a_pure_mix_shift(report):
    march = USUAL | {"Cake": (10, 1), "Coffee": (30, 21)}
    written = report("Why did profit margin fall in March?", sales=sales(march))
    assert written.text.splitlines()[:3] == [
        "Profit margin fell by 12 points, from 60% in February 2025 to 48% in March 2025.",
        "A shift in the category mix contributed -12 points (100% of the fall). "
        "“Cake”, averaging 90%, went from 30.0% to 10.0% of takings (-7.20 points). "
        "“Coffee”, averaging 30%, went from 10.0% to 30.0% of takings (-4.80 points).",
        "Changes within each category made no real difference.",
    ]


def test_a_pure_rate_shift(report):
    written = report("Why did profit margin fall in March?", sales=sales(USUAL | {"Cake": (30, 18)}))
    assert written.text.splitlines()[1:3] == [
        "Changes within each category contributed -15 points (100% of the fall). "
        "In “Cake” it fell from 90% to 40% (-15 points on the whole).",
        "The category mix made no real difference.",
    ]


def test_a_churned_account_in_a_balance(report):
    contracts = [
        (1, 1, date(2024, 11, 5), date(2025, 3, 10), 500),
        (2, 1, date(2025, 3, 10), None, 520),  # it follows the first, so neither is news
        (3, 2, date(2024, 12, 2), date(2025, 3, 30), 300),
        (4, 3, date(2024, 12, 9), None, 200),
        (5, 3, date(2025, 3, 3), date(2025, 3, 20), 999),  # at neither end
    ]
    text = report("Why did MRR fall in March?", contracts=contracts).text
    assert "MRR fell by 280 (28.0%), from 1,000 at the end of February 2025 to 720 at the end of March 2025." in text
    assert "concentrated in shop “Hill”. It had 300 at the end of February 2025, and none at the end of March" in text
    assert "contract “" not in text and "days" not in text


def test_a_ratio_across_tables_with_a_group_that_has_no_denominator(report):
    refunds = [(1, 1, date(2025, 2, 2), 10), (2, 1, date(2025, 3, 2), 20), (3, 3, date(2025, 3, 30), 70)]
    written = report("Why did refund rate rise in March?", sales=sales(), refunds=refunds)
    assert "Refund rate rose by 8 points, from 1% in February 2025 to 9% in March 2025." in written.text
    assert column(written, "Change by shop", "rate") == pytest.approx({"Station": 7, "Harbour": 1, "Hill": 0})
    assert "“Station” contributed +7 points." in written.text


@pytest.mark.engines("sqlite", "duckdb")
@pytest.mark.parametrize(
    ("metric", "change"),
    [
        *((name, 100 * (46 / 130 - 0.6)) for name in ("profit margin", "kept share", "gain rate")),
        ("basket", 130 / 3 - 100 / 3),
    ],
)
def test_mix_and_rate_add_up_with_a_new_and_a_vanished_group(report, metric, change):
    march = {"Bread": (70, 42), "Coffee": (20, 12), "Soup": (40, 30)}
    written = report(f"Why did {metric} change in March by category?", sales=sales(march))
    mix, rate = (column(written, "Change by category", name) for name in ("mix", "rate"))
    assert sum(mix.values()) + sum(rate.values()) == pytest.approx(change)
    assert rate["Soup"] == rate["Cake"] == 0 and mix["Soup"] and mix["Cake"] and rate["Bread"]


@pytest.mark.engines("sqlite")
class TestOnOneEngine:
    def test_a_difference_of_two_metrics(self, report):
        text = report("Why did profit fall in March?", sales=sales(USUAL | {"Bread": (60, 50)})).text
        assert "Profit fell by 200 (33.3%), from 600" in text and "“Bread”. There it fell by 200 (66.7%)" in text

    def test_the_largest_group_is_not_called_concentrated_for_its_size(self, report):
        march = {name: (amount / 2, cost) for name, (amount, cost) in USUAL.items()}
        text = report("Why did takings fall in March?", sales=sales(march)).text
        assert "That is 60% of the fall, and it had 60% of the total before." in text
        assert "Next are “Cake” (-150, 30% of the fall) and “Coffee” (-50, 10% of the fall)." in text
        assert "in line with size" in text and "concentrated" not in text

    def test_a_large_row_that_comes_every_month_explains_nothing(self, report):
        standing = [(1, date(2025, 2, 9), "Cake", 900, 0), (1, date(2025, 3, 9), "Cake", 890, 0)]
        text = report("Why did takings fall in March?", sales=sales(USUAL | {"Bread": (50, 30)}, standing)).text
        assert "“Bread”" in text and "sale “" not in text

    def test_parts_that_do_not_add_up_get_no_share(self, report):
        written = report("Why did dearest sale fall in March?", sales=sales(USUAL | {"Bread": (40, 30)}))
        assert "There it fell by 20 (33.3%), from 60 to 40." in written.text and "of the fall" not in written.text
        assert any("do not add up" in note for note in written.notes)

    @pytest.mark.parametrize(
        ("goal", "march", "said"),
        [
            ("为什么3月营业额下降了？", {"Cake": (5, 3)}, "下降集中在category“Cake”。"),
            ("为什么3月利润率下降了？", {"Cake": (30, 18)}, "“Cake”从 90% 下降到 40%（对整体的影响为 -15 个百分点）"),
        ],
    )
    def test_in_chinese(self, report, goal, march, said):
        text = report(goal, sales=sales(USUAL | march)).text
        assert said in text and set(re.findall("[a-z]{2,}", text.lower())) <= {"category", "cake"}

    def test_a_date_that_ends_before_the_others_is_mentioned(self, report):
        refunds = [(1, 1, date(2025, 2, 2), 10), (2, 1, date(2025, 2, 20), 20)]
        text = report("Why did refund rate fall in March?", sales=sales(), refunds=refunds).text
        assert text.startswith("refunds.refunded_on runs from 2025-02-02 to 2025-02-20, so a period may be incomplete.")


@pytest.fixture
def on_sheet(server, tmp_path):
    def write(goal, name, columns, rows, metrics=()):
        knowledge = tmp_path / "sheet.yaml"
        knowledge.write_text(yaml.safe_dump({"version": 2, "metrics": list(metrics)}))
        with sqlagent.connect({name: pd.DataFrame(rows, columns=columns)}, knowledge, **server.settings) as sa:
            return sa.report(goal).text

    return write


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        ("Why did orders fall in March?", "Orders fell by 1 (7.1%), from 14 in February 2025 to 13"),
        ("Why did sales fall in March?", "from 1,260 in February 2025 to 260"),
        ("Why did sales fall in March?", "On its own, order “A-3” (1,000 in February 2025) is 100% of the fall."),
        ("Why did gross sales fall in March?", "from 2,520 in February 2025 to 520"),
        ("Why did sales by ship date change in March?", "(by ship date) fell by 980 (79.0%), from 1,240"),
    ],
)
def test_a_sheet_of_lines_with_no_knowledge(on_sheet, goal, said):
    days = [*pd.date_range("2025-02-01", "2025-02-28", 14).date, *pd.date_range("2025-03-01", "2025-03-31", 13).date]
    rows = [
        (f"A-{number}", day, day + pd.Timedelta(days=1), kind, 2 * amount, amount)
        for number, day in enumerate(days)
        for kind, amount in zip(("Pens", "Ink"), (500, 500) if number == 3 else (12, 8), strict=True)
    ]
    columns = ["Order ID", "Order Date", "Ship Date", "Category", "Gross Sales", "Sales"]
    assert said in on_sheet(goal, "orders", columns, rows)


def test_a_row_with_no_id_is_named_by_its_date_and_labels(on_sheet):
    rows = [(day.date(), kind, 10) for day in pd.date_range("2025-02-01", "2025-03-31") for kind in ("Pens", "Ink")]
    rows += [(date(2025, 3, 9), "Ink", 2000), (date(2025, 3, 9), "Ink", 5)]
    text = on_sheet("Why did revenue rise in March?", "sales", ["sold_on", "category", "revenue"], rows)
    assert "On its own, row “2025-03-09, Ink” (2,000 in March 2025) is 97% of the rise." in text


def test_accounts_that_left_a_balance_are_named_beside_one_that_came(on_sheet):
    rows = [(number, f"K{number}", date(2024, 12, 1 + number), None, 100) for number in range(12)]
    rows += [(20, "K1", date(2025, 1, 5), date(2025, 3, 4), 50), (21, "Gone", date(2025, 1, 6), date(2025, 3, 9), 900)]
    rows += [(22, "Come", date(2025, 3, 30), None, 600), (23, "K2", date(2025, 1, 7), None, 10)]
    dues = {"name": "dues", "table": "plans", "sql": "SUM(fee)", "time": ["plans.started", "plans.ended"]}
    columns = ["plan_id", "member_id", "started", "ended", "fee"]
    text = on_sheet("Why did dues fall in March?", "plans", columns, rows, [dues])
    assert "member “Gone” (lost, from 900) and member “K1” (from 150 to 100) are 271% of the fall." in text
    assert "Against that stands member “Come” (new, at 600)." in text


def test_an_average_is_not_explained_by_its_own_values(on_sheet):
    days = pd.date_range("2025-02-01", "2025-03-31").date
    rows = [(day, hotel, 2 if hotel == "Inn" and day.month == 3 else 4) for day in days for hotel in ("Inn", "Lodge")]
    text = on_sheet("Why did average rating fall in March?", "reviews", ["written_on", "hotel", "rating"], rows)
    assert "In “Inn” it fell from 4 to 2" in text and "rating mix" not in text


def test_a_snapshot_is_taken_on_each_periods_last_date(on_sheet):
    days = pd.date_range("2025-02-01", "2025-03-31").date
    rows = [
        (day, item, 5 if item == "Rye" and day >= date(2025, 3, 30) else 50) for day in days for item in ("Rye", "Oat")
    ]
    stock = {"name": "stock", "table": "counts", "sql": "SUM(held)", "time": "counts.counted_on", "snapshot": True}
    text = on_sheet("Why did stock fall in March?", "counts", ["counted_on", "item", "held"], rows, [stock])
    assert "from 100 at the end of February 2025 to 55 at the end of March 2025" in text
    assert "concentrated in item “Rye”" in text and "2025-03-31" not in text


@pytest.mark.parametrize(
    ("column", "periods", "said"),
    [
        ("month", ["2024-11", "2024-12", "2025-01"], "from 30 in November 2024 to 22 in December 2024"),
        ("year", [2022, 2023, 2024], "from 30 in 2022 to 22 in 2023"),
    ],
)
def test_dates_that_hold_only_the_month_or_the_year(on_sheet, column, periods, said):
    rows = [(period, "North", 20) for period in periods] + list(zip(periods, ["South"] * 3, [10, 2, 5], strict=True))
    text = on_sheet("Why did revenue fall?", "sales", [column, "region", "revenue"], rows)
    assert said in text and "concentrated in region “South”" in text

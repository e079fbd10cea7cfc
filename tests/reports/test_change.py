from datetime import date

import pandas as pd
import pytest
from planted import PRODUCTS, REGIONS, drop_in, sales, star

import sqlagent

WHY = "Why did revenue fall in March?"
SMALL = """
CREATE TABLE sales (sold_on DATE, region VARCHAR(20), revenue DECIMAL(10, 2));
INSERT INTO sales VALUES {};
"""


@pytest.fixture
def report(server):
    def write(source, goal=WHY, **settings):
        with sqlagent.connect(source, **server.settings, **settings) as sa:
            return sa.report(goal)

    yield write
    assert not server.requests


def named(text):
    return {name for name in (*REGIONS, *PRODUCTS, *PRODUCTS.values(), "Web", "Shop", "Phone") if name in text}


def daily(*regions, first=date(2025, 2, 1), last=date(2025, 3, 31)):
    """Each region is its name, and its revenue on a day of February and of March."""
    days = pd.date_range(first, last)
    rows = [(day.date(), name, both[day.month == 3]) for day in days for name, *both in regions]
    return pd.DataFrame([row for row in rows if row[2]], columns=["sold_on", "region", "revenue"])


@pytest.mark.parametrize("shape", ["flat", "star"])
@pytest.mark.parametrize(
    ("seed", "region", "product"), [(1, "North", "Lamp"), (2, "West", "Kettle"), (3, "East", "Drill")]
)
def test_a_planted_drop_is_named(report, make_db, shape, seed, region, product):
    frame = sales(seed, drop_in(region, product))
    text = report({"sales": frame} if shape == "flat" else make_db(star(frame))).text
    [unusual] = [line for line in text.splitlines() if line.startswith("What stands out")]
    assert named(unusual) == {region, product} and named(text.splitlines()[1]) & {region, product}
    part = frame[(frame.region == region) & (frame["product"] == product)]
    assert f"{part[pd.to_datetime(part.sold_on).dt.month == 3].revenue.sum():,.2f}" in unusual


@pytest.mark.parametrize("seed", [4, 5, 6])
def test_an_even_fall_names_the_largest_and_calls_nothing_concentrated(report, seed):
    text = report({"sales": sales(seed, lambda row: 0.75)}).text
    assert "The largest fall is in region “" in text and "roughly in line with size" in text
    assert "within their ordinary variation" in text and "concentrated" not in text and "On its own" not in text


def test_a_drop_that_a_longer_month_hides_is_still_found(report):
    text = report({"sales": daily(("North", 1000, 1000), ("South", 900, 900), ("West", 30, 10))}).text
    assert text.startswith("Revenue did not fall") and "One part did fall: region “West”" in text


def test_a_whole_region_is_not_narrowed_to_its_largest_product(report):
    text = report({"sales": sales(7, lambda row: 0.5 if row["region"] == "West" else 1)}).text
    assert "region “West”. There it fell" in text and named(text) <= set(REGIONS)
    assert "The move in region “West” is more than its ordinary variation." in text


def test_every_engine_gives_the_same_figures(report, engine):
    frame = daily(("North", 10.5, 10.5), ("O'Hare", 20, 20), (None, 30, 5))
    prefix = "" if engine.name == "sqlite" else "DATE "
    regions = ["NULL" if pd.isna(name) else "'{}'".format(name.replace("'", "''")) for name in frame.region]
    rows = zip(frame.sold_on, regions, frame.revenue, strict=True)
    engine.run(SMALL.format(", ".join(f"({prefix}'{day}', {region}, {value})" for day, region, value in rows)))
    written = report(engine.url, max_rows=1)
    assert "Revenue fell by 593.50 (35.0%), from 1,694 in February 2025 to 1,100.50 in March 2025." in written.text
    assert "region “(no value)”. There it fell by 685 (81.5%), from 840 to 155." in written.text
    assert "March 2025 has 31 days and February 2025 has 28" in written.text
    assert not any("Not split" in note for note in written.notes)
    for section in written.sections[1:]:
        assert engine.name == "mysql" or engine.rows(section.sql) == section.rows


def test_a_false_premise_is_corrected(report):
    text = report({"sales": daily(("North", 10, 20), ("South", 10, 10))}).text
    assert text.startswith("Revenue did not fall in March 2025. Revenue rose by 370")


@pytest.mark.parametrize(
    ("goal", "west", "said"),
    [(WHY, (30, 0), "840 in February 2025, and none in March"), ("Why did revenue rise?", (0, 30), "and 930 in March")],
)
def test_vanished_and_new_members(report, goal, west, said):
    text = report({"sales": daily(("North", 50, 50), ("South", 9, 9), ("West", *west))}, goal).text
    assert "concentrated in region “West”" in text and said in text


def test_an_incomplete_month_is_held_against_the_same_days(report):
    text = report({"sales": daily(("North", 10, 10), ("South", 10, 10), last=date(2025, 3, 12))}).text
    assert "March 2025 is incomplete: the data ends on 2025-03-12" in text and "was 240 in both" in text


def test_an_average_is_not_added_up(report):
    frame = daily(("North", 10, 10), ("South", 30, 15), ("West", 20, 20))
    written = report({"sales": frame}, "Why did average revenue fall in March?")
    assert "from 20 in February 2025 to 15 in March" in written.text and named(written.text) == {"South"}


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        (WHY, "280 in February 2025 to 155 in March 2025"),
        ("why did revenue fall in march 2024", "290 in February 2024 to 155 in March 2024"),
        ("Why did revenue change in March against last year?", "in both March 2024 and March 2025"),
        ("Why did revenue fall from January to March?", "310 in January 2025 to 155 in March 2025"),
        ("Why did revenue fall in Q1?", "920 in Q4 2024 to 745 in Q1 2025"),
        ("Why did revenue fall last month?", "280 in February 2025 to 155 in March 2025"),
        ("Why did revenue fall in 2025?", "2025 is incomplete"),
        ("Why did revenue fall in March 2019?", "There is no data for March 2019. The data runs from 2024-01-01"),
        ("为什么3月收入下降了？", "从2025年2月的 280 下降到2025年3月的 155"),
        ("Why did profit fall in March?", "No figure in the data is called “profit”"),
        ("What happened in March?", "No known figure was named, so this is about revenue"),
    ],
)
def test_how_a_question_is_read(report, goal, said):
    assert said in report({"sales": daily(("North", 10, 5), first=date(2024, 1, 1))}, goal).text


@pytest.mark.parametrize(("words", "total"), [("in the North", "280"), ("outside the North", "1,400")])
def test_a_named_value_is_a_filter(report, words, total):
    frame = daily(("North", 10, 5), ("South", 20, 5), (None, 30, 5))
    assert f"from {total} in February" in report({"sales": frame}, f"Why did revenue {words} fall in March?").text


def test_a_defined_metric_keeps_its_condition(server):
    with sqlagent.connect(None, **server.settings) as sa:
        written = sa.report("Why did revenue change in March 2025?")
        sql = "SELECT SUM(total_cents) / 100.0 FROM orders WHERE status <> 9 AND ordered_at LIKE '2025-03%'"
        assert f"{sa.run(sql).rows[0][0]:,.2f} in March 2025" in written.text
    assert any("product" in note and note.startswith("Split by") for note in written.notes)


def test_rows_with_no_date_say_so(report):
    assert "no date" in report({"sales": daily(("North", 1, 2)).drop(columns="sold_on")}).text


def test_a_standing_instruction_holds(server):
    with sqlagent.connect({"sales": daily(("North", 10, 5), ("South", 20, 5))}, **server.settings) as sa:
        sa.remember("Always exclude sales where region is South")
        assert "from 280 in February" in sa.report(WHY).text


def test_a_large_move_in_a_lumpy_group_is_not_called_small(report):
    frame = daily(("North", 50, 50), ("South", 50, 50))
    lumps = [(date(2025, 2, day), "West", 91 + 2 * n) for day in (3, 17) for n in range(10)]
    lumps += [(date(2025, 3, day), "West", 97 + 2 * n) for day in (3, 17) for n in range(4)]
    text = report({"sales": pd.concat([frame, pd.DataFrame(lumps, columns=frame.columns)])}).text
    assert "concentrated in region “West”. There it fell by 1,200 (60.0%)" in text and "small" not in text
    assert "The figure for region “West” varies widely within each period, so chance cannot be ruled out." in text


def test_a_slight_move_in_a_steady_group_is_not_put_down_to_chance(report):
    frame = daily(("North", 100, 100), ("South", 100, 100), ("West", 100, 97), last=date(2025, 3, 20))
    text = report({"sales": frame}).text
    assert "concentrated in region “West”. There it fell by 60 (3.0%)" in text
    assert "chance" not in text and "ordinary" not in text


def parcels():
    """Each order's postage is on all of its lines. In March the dear orders have three lines, and else all have two."""
    rows = []
    for number, day in enumerate(pd.date_range("2025-02-01", "2025-03-31")):
        postage = (4.5, 10.5)[number % 2]
        lines = (1, 3)[number % 2] if day.month == 3 else 2
        rows += [(f"O-{number}", day.date(), f"Item {n}", 20.25 + number + n, postage) for n in range(lines)]
    return pd.DataFrame(rows, columns=["Order No", "Order Date", "Item", "Amount", "Order Postage Paid Abroad"])


@pytest.mark.parametrize(("said", "meant"), [("postage", "Order Postage Paid Abroad"), ("amuont", "Amount")])
def test_an_unknown_figure_gets_the_nearest_names(report, said, meant):
    text = report({"parcels": parcels()}, f"Why did {said} change in March?").text
    assert text.startswith(f"No figure in the data is called “{said}”. Did you mean “{meant}”?")
    assert "in February 2025 to" in report({"parcels": parcels()}, f"Why did {meant} change in March?").text


def test_an_average_says_which_rows_it_is_taken_over(report):
    text = report({"parcels": parcels()}, "Why did average Order Postage Paid Abroad change in March?").text
    assert f"from 7.50 in February 2025 to {(16 * 4.5 + 45 * 10.5) / 61:.2f} in March 2025." in text
    assert "It is an average over parcel rows, and not a total." in text


def test_the_warnings_of_its_query_come_before_the_figure(server):
    name = "average Order Postage Paid Abroad"
    with sqlagent.connect({"parcels": parcels()}, **server.settings) as sa:
        [warning] = [each.message for each in sa.query(name).findings if each.severity == "warning"]
        text = sa.report(f"Why did {name} change in March?").text
    assert text.startswith(warning) and text.count(warning) == 1

"""How a report's words become its figure, its rows and its periods."""

from datetime import date

import pandas as pd
import pytest
import yaml
from scripted import Drafts, Fails

import sqlagent
from sqlagent.assistant import assemble

IGNORED = "take no account of"
TERMS = {
    "version": 2,
    "metrics": [{"name": "revenue", "table": "orders", "sql": "SUM(orders.amount)"}],
    "filters": [{"name": "large order", "table": "orders", "sql": "orders.amount >= 200"}],
    "tables": {"orders": {"columns": {"state": {"codes": {1: "paid", 9: "cancelled"}}}}},
}
BUYERS = [("'Peru'", 1, 1), ("'Chile'", 1, 10), ("NULL", 9, 100)]  # a country, a state, and a share of the month
MONTHS = {"2023-12-01": 6, "2024-01-15": 5, "2024-02-15": 4, "2024-03-15": 3, "2024-04-15": 2, "2024-05-31": 1}
SHOP = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, placed DATE, country TEXT, state INT, amount INT);
CREATE TABLE staff (id INTEGER PRIMARY KEY, team TEXT, age INT);
INSERT INTO staff VALUES (1, 'Packers', 30), (2, 'Drivers', 50);
INSERT INTO orders (placed, country, state, amount) VALUES {};
""".format(
    ", ".join(
        f"('{day}', {country}, {state}, {share * size})"
        for day, size in MONTHS.items()
        for country, state, share in BUYERS
    )
)


def march(share):
    return f"from {4 * share} in February 2024 to {3 * share} in March 2024"


@pytest.fixture
def shop(make_db, tmp_path):
    terms = tmp_path / "shop.yaml"
    terms.write_text(yaml.safe_dump(TERMS))
    return make_db(SHOP), terms


@pytest.fixture
def report(shop):
    """With no reply, the model must not be asked."""

    def write(goal, *reply):
        model = Drafts("\n".join(reply))
        with assemble(*shop, model) as sa:
            written = sa.report(goal)
        assert bool(model.requests) == bool(reply)
        return written

    return write


@pytest.fixture
def with_no_model(shop, server):
    server.replies[:] = [Fails(401)]
    with sqlagent.connect(*shop, **server.settings) as sa:
        yield sa.report


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        ("Why did revenue fall in March 2024, excluding Peru?", march(110)),
        ("Why did revenue in Peru and Chile fall in March?", march(11)),
        ("Why did revenue fall in march without cancelled orders?", march(11)),
        ("Why did revenue from large orders fall in March?", march(100)),
        ("Why did revenue fall in March, except large orders?", march(11)),
        ("Why did large orders change in March?", "was 1 in both February 2024 and March 2024"),
        ("Explain the March drop in revenue by country", march(111)),
        ("Why did revenue tumble in March?", march(111)),
        ("Why did revenue tumble last month?", "from 222 in April 2024 to 111 in May 2024"),
        ("Why did revenue tumble in Peru in March?", march(1)),
        ("Why did revenue fall in March compared with the previous month?", march(111)),
        ("Why was revenue lower in March than the month before?", march(111)),
        ("Revenue in Jan vs Mar", "from 555 in January 2024 to 333 in March 2024"),
        ("除了Peru，为什么3月revenue下降了？", "从2024年2月的 440 下降到2024年3月的 330"),
    ],
)
def test_plain_words_need_no_model(report, goal, said):
    text = report(goal).text
    assert said in text.splitlines()[0] and IGNORED not in text and "未考虑" not in text


@pytest.mark.parametrize(
    ("words", "meaning", "share"),
    [
        ("barring Peru", "where orders.country <> 'Peru'", 110),
        ("taking Peru alone", "where orders.country = 'Peru'", 1),
        ("forgetting cancelled ones", "where orders.state <> 'cancelled'", 11),
        ("leaving aside large orders", "where not large_order", 11),
        ("where the amount is under 100", "where orders.amount < 100", 11),
    ],
)
def test_the_model_reads_the_other_words(report, words, meaning, share):
    text = report(f"Why did revenue change in March 2024, {words}?", f"{words} => {meaning}").text
    assert text.startswith("Revenue (") and march(share) in text and IGNORED not in text


def test_a_server_reads_them_too(shop, server):
    server.replies[:] = ["barring Peru => where orders.country <> 'Peru'"]
    with sqlagent.connect(*shop, **server.settings) as sa:
        assert march(110) in sa.report("Why did revenue change in March 2024, barring Peru?").text
    assert len(server.requests) == 1


def test_a_tested_column_is_not_the_figure(report):
    text = report("Why did orders change in March, with amount over 20?", "amount over 20 => where amount > 20").text
    assert text.startswith("Orders (amount over 20) was 2 in both February 2024 and March 2024.")


@pytest.mark.parametrize(
    ("words", "quoted"),
    [
        ("barring Peru", "“barring Peru”"),
        ("Peru aside", "“Peru” and “aside”"),
        ("for night students", "“night students”"),
        ("except in 2023", "“except in 2023”"),
        ("per order", "“per order”"),
        ("without a country", "“without a country”"),
        ("on average", "“on average”"),
        ("top 2", "“top 2”"),
    ],
)
def test_what_is_not_applied_is_named_first(with_no_model, words, quoted):
    text = with_no_model(f"Why did revenue fall in March 2024, {words}?").text
    assert text.startswith(f"The figures {IGNORED} {quoted}. Revenue fell") and march(111) in text


def test_a_denied_verb_leaves_no_row_out(with_no_model):
    text = with_no_model("In March, why did revenue not grow in Peru?").text
    assert text.startswith(f"The figures {IGNORED} “not grow in Peru”.") and march(111) in text


@pytest.mark.parametrize("words", ["since March", "except in March", "from March", "against March", "barring March"])
def test_a_period_that_is_ruled_out_or_bounded_is_not_compared(with_no_model, words):
    text = with_no_model(f"Why did revenue fall {words}?").text
    assert text.startswith(f"The figures {IGNORED} “{words}”.") and "222 in April 2024 to 111 in May 2024" in text


@pytest.mark.parametrize(
    ("words", "meaning"), [("March 2024 onwards", "since 2024-03"), ("barring April 2024", "outside 2024-04")]
)
def test_nor_is_one_that_the_model_reads_so(report, words, meaning):
    text = report(f"Why did revenue fall, {words}?", f"{words} => when orders.placed {meaning}").text
    assert text.startswith(f"The figures {IGNORED} “{words}”.") and "222 in April 2024 to 111 in May 2024" in text


def test_a_second_figure_is_named(report):
    assert report("Why did revenue and orders fall in March?").text.startswith(f"The figures {IGNORED} “and orders”.")


def test_a_third_period_is_named(report):
    assert f"{IGNORED} “May”" in report("Why did revenue fall in February, March and May?").text


@pytest.mark.parametrize(
    ("words", "reply"), [("for Packers", ()), ("at an age over 40", ("age over 40 => where staff.age > 40",))]
)
def test_a_condition_that_the_figure_cannot_reach_is_named(report, words, reply):
    text = report(f"Why did revenue fall in March, {words}?", *reply).text
    assert text.startswith("Revenue cannot be limited by staff") and march(111) in text


@pytest.mark.parametrize(("words", "word"), [("tumble", "tumble"), ("fall badly", "badly")])
def test_a_word_that_only_tells_how_it_moved_is_no_doubt(report, words, word):
    written = report(
        f"Why did revenue {words} in March, barring Peru?",
        f"Why did {words} => nothing",
        "in March => when orders.placed during 2024-03",
        "barring Peru => where orders.country <> 'Peru'",
    )
    assert written.text.startswith("Revenue (barring Peru) fell") and march(110) in written.text
    assert f"The word “{word}” is taken to tell only how the figure moved." in written.notes


@pytest.mark.parametrize(
    ("words", "reply", "word"),
    [
        ("for students", ["for students => nothing"], "students"),
        ("barring Peru", ["barring => nothing", "Peru => where orders.country = 'Peru'"], "barring"),
    ],
)
def test_the_model_cannot_wave_other_words_away(report, words, reply, word):
    assert report(f"In March, why did revenue fall {words}?", *reply).text.startswith(f"The figures {IGNORED} “{word}”")


def test_an_unknown_figure_gets_no_number_whatever_the_model_says(report):
    text = report(
        "Why did profit fall in Peru?", "Why did profit fall => nothing", "Peru => where country = 'Peru'"
    ).text
    assert text.startswith("No figure in the data is called “profit”")


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        ("Why did sales fall in March?", "from 840 in February 2025"),
        ("Why did amount fall in March by customer?", "from 840 in February 2025"),
        ("Why did amount change in March for fall?", "from 280 in February 2025"),
    ],
)
def test_a_stored_value_may_be_spelt_like_a_word_that_asks(server, goal, said):
    kinds = [("Fall", "Sales", "Ada Lo", 10), ("Spring", "Repairs", "Bo Li", 20)]
    rows = [(day.date(), *kind) for day in pd.date_range(date(2025, 2, 1), date(2025, 3, 31)) for kind in kinds]
    frame = pd.DataFrame(rows, columns=["Day", "Collection", "Desk", "Customer Name", "Amount"])
    with sqlagent.connect({"tills": frame}, **server.settings) as sa:
        text = sa.report(goal).text
    assert said in text and IGNORED not in text and not server.requests

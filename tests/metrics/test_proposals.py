import random
from contextlib import ExitStack, closing
from datetime import date, timedelta

import pandas as pd
import pytest

from sqlagent.db import profile
from sqlagent.db.database import Database
from sqlagent.language.inflection import plural, singular
from sqlagent.metrics.columns import adds_up, quantities
from sqlagent.metrics.grain import grain
from sqlagent.metrics.proposals import (
    count_metric,
    fact_table,
    known_names,
    metrics_mentioned,
    metrics_named,
    table_metrics,
)
from sqlagent.sql.quoting import quote_table


@pytest.fixture
def opened():
    """Opens a source, or sheets that are given as lists of rows."""
    with ExitStack() as stack:

        def open_(source=None, **sheets):
            frames = {name: pd.DataFrame(rows) for name, rows in sheets.items()}
            data = stack.enter_context(closing(Database(source or frames)))
            data.infer_keys()
            return data

        yield open_


def value(data, metric):
    table = quote_table(data.catalog.table(metric.table), data.catalog.dialect)
    return data.execute(f"SELECT {metric.sql} FROM {table}").rows[0][0]


def figure(data, name):
    [metric] = metrics_named(data, name)
    return metric.name, pytest.approx(float(value(data, metric)))


def summed(data):
    table = data.catalog.tables[0]
    return {column.name: adds_up(data, table, column) for column in quantities(data, table)}


def names(data, table=None):
    return [metric.name for metric in table_metrics(data, data.catalog.table(table or data.catalog.tables[0].name))]


def total(rows, column):
    return sum(row[column] for row in rows)


def order_lines():
    """40 orders of 7 customers, in 100 lines."""
    dice, rows = random.Random(1), []
    for order in range(40):
        placed, freight = date(2024, 1, 1) + timedelta(dice.randrange(300)), dice.randrange(300, 2000) / 100
        for line in range(1 + order % 4):
            sales = dice.randrange(1000, 90000) / 100
            rows.append(
                {
                    "Order ID": f"A-{order}",
                    "Pos": line + 1,
                    "Order Date": placed,
                    "Customer Name": f"Buyer {order % 7}",
                    "Sales Channel": dice.choice(["web", "shop"]),
                    "Gross Sales": sales + dice.randrange(50),
                    "Sales": sales,
                    "Discount": dice.choice([0, 0.1, 0.25]),
                    "Profit": dice.randrange(-5000, 9000) / 100,
                    "Profit %": dice.randrange(-20, 60),
                    "Freight": freight,
                }
            )
    return rows


LINES = order_lines()


def test_a_sheet_of_orders_holds_lines(opened):
    data = opened(orders=LINES)
    found = grain(data, data.catalog.tables[0])
    assert (found.key, found.rows) == (("Order ID", "Pos"), "order lines")
    assert names(data)[:4] == ["total sales", "orders", "customers", "order lines"]


@pytest.mark.parametrize(
    ("name", "meant", "expected"),
    [
        ("Orders", "orders", 40),
        ("number of orders", "orders", 40),
        ("order_lines", "order lines", 100),
        ("customer", "customers", 7),
        ("Sales", "total sales", total(LINES, "Sales")),
        ("orders.Sales", "total sales", total(LINES, "Sales")),
        ("TOTAL SALE", "total sales", total(LINES, "Sales")),
        ("gross_sales", "total gross sales", total(LINES, "Gross Sales")),
        ("average sales", "average sales", total(LINES, "Sales") / 100),
        ("Profit", "total profit", total(LINES, "Profit")),
        ("Profit %", "average profit percent", total(LINES, "Profit %") / 100),
        ("Discount", "average discount", total(LINES, "Discount") / 100),
        ("Freight", "average freight", total(LINES, "Freight") / 100),
    ],
)
def test_what_a_name_means(opened, name, meant, expected):
    assert figure(opened(orders=LINES), name) == (meant, expected)


@pytest.mark.parametrize("name", ["gross", "net sales", "total freight", "total discount", "Pos", "Order ID", "", "a."])
def test_what_a_name_does_not_mean(opened, name):
    assert metrics_named(opened(orders=LINES), name) == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Sales and orders by region", ["total sales", "orders"]),
        ("Customers, gross sales and average profit", ["customers", "total gross sales", "average profit"]),
        ("Profit by sales channel, customer and order date", ["total profit"]),
    ],
)
def test_what_a_goal_mentions(opened, text, meant):
    data = opened(orders=LINES)
    assert [metric.name for metric in metrics_mentioned(data, data.catalog.tables[0], text)] == meant


def test_every_engine_gives_the_same_figures(engine, opened):
    engine.run(
        "CREATE TABLE sales(invoice_no INT, sold DATE, unit_price_cents INT, quantity INT, fee DECIMAL(6, 2));"
        "INSERT INTO sales VALUES (1, NULL, 150, 2, 4), (1, NULL, 25, 1, 4), (2, NULL, 100, 3, 7), (2, NULL, 1, 5, 7)"
    )
    data = opened(engine.url)
    found = {metric.name: float(value(data, metric)) for metric in table_metrics(data, data.catalog.tables[0])}
    assert list(found)[:3] == ["revenue", "total quantity", "invoices"]
    assert (found["total quantity"], found["invoices"], found["average fee"]) == (11, 2, 5.5)
    assert found["revenue"] == pytest.approx(6.3)


def test_an_id_that_repeats_only_after_the_sample_is_counted_once(opened, monkeypatch):
    monkeypatch.setattr(profile, "SAMPLE_ROWS", 3)
    assert figure(opened(orders=[{"order_no": n} for n in (1, 2, 3, 4, 4)]), "orders") == ("orders", 4)


def test_a_currency_that_comes_only_after_the_sample_stops_the_sum(opened, monkeypatch):
    monkeypatch.setattr(profile, "SAMPLE_ROWS", 3)
    rows = [{"amount": 5.5, "currency": code, "quantity": 2} for code in ("EUR", "EUR", "EUR", "EUR", "JPY")]
    assert summed(opened(sales=rows)) == {"amount": False, "quantity": True}


def test_numbers_that_each_branch_gives_anew_are_different_orders(opened, make_db):
    data = opened(
        make_db(
            "CREATE TABLE orders(branch TEXT, order_no INT, placed DATE, PRIMARY KEY (branch, order_no));"
            "INSERT INTO orders VALUES ('a', 1, '2024-01-02'), ('a', 2, '2024-01-05'), ('b', 1, '2024-03-01')"
        )
    )
    assert figure(data, "orders") == ("orders", 3)


def test_what_is_learned_follows_the_data(opened, make_db):
    data = opened(make_db("CREATE TABLE orders(order_id INT); INSERT INTO orders VALUES (1), (2)"))
    assert metrics_named(data, "order lines") == []
    make_db("INSERT INTO orders VALUES (2)")
    data.refresh()
    assert figure(data, "order lines") == ("order lines", 3)


def by_year_and_state(**figures):
    dice = random.Random(2)
    places = [(year, state) for year in range(2015, 2023) for state in ("Ash", "Elm", "Oak", "Yew")]
    return [{"year": y, "state": s} | {name: make(dice) for name, make in figures.items()} for y, s in places]


@pytest.mark.parametrize("column", ["births", "count"])
def test_ready_made_totals_are_summed_and_not_counted(opened, column):
    rows = by_year_and_state(**{column: lambda dice: dice.randrange(500, 9000)})
    data = opened(births=rows)
    table = data.catalog.tables[0]
    assert grain(data, table).key == ("year", "state")
    assert value(data, count_metric(data, table)) == total(rows, column)
    assert figure(data, "births") == (f"total {column}", total(rows, column))
    assert names(data)[0] == f"total {column}"


def test_a_table_of_states_by_year_counts_each_state_once(opened):
    data = opened(states=by_year_and_state(population=lambda dice: dice.randrange(10**5, 10**6)))
    assert figure(data, "states") == ("states", 4)
    assert summed(data) == {"population": False}


def test_a_level_is_told_from_a_flow_by_how_often_it_stays(opened):
    dice, rows = random.Random(3), []
    for depot in range(6):
        held = dice.randrange(100, 900)
        for month in range(1, 13):
            held += dice.choice([0, 0, 0, 17, -9])
            rows.append({"Jahr": 2023, "Monat": month, "Lager": f"L{depot}", "Bestand": held})
            rows.append(rows[-1] | {"Jahr": 2024})
    rows = [row | {"Abgang": dice.randrange(20, 300)} for row in rows]
    assert summed(opened(lager=rows)) == {"Bestand": False, "Abgang": True}


@pytest.mark.parametrize(
    ("headings", "table"),
    [
        (("Bestellnummer", "Datum", "Artikel", "Preis", "Menge", "Umsatz", "Fracht"), "Bestellungen"),
        (("订单号", "日期", "商品", "售价", "销量", "货款", "运费"), "订单"),
    ],
)
def test_other_languages_are_read_from_the_data(opened, headings, table):
    dice, rows = random.Random(4), []
    for line in LINES:
        price, sold = dice.randrange(200, 3000) / 100, dice.randrange(1, 9)
        cells = (line["Order ID"], line["Order Date"], dice.choice("abc"), price, sold, price * sold, line["Freight"])
        rows.append(dict(zip(headings, cells, strict=True)))
    data = opened(**{table: rows})
    assert list(summed(data).values()) == [False, True, True, False]
    assert names(data)[0] == f"total {headings[5].lower()}"
    assert figure(data, table)[1] == 40


@pytest.mark.parametrize(
    ("column", "make", "verdict"),
    [
        ("visitors", lambda dice, row: dice.randrange(900), True),
        ("seats", lambda dice, row: dice.randrange(1, 6), True),
        ("units_sold", lambda dice, row: 1, True),
        ("days_late", lambda dice, row: dice.randrange(30), True),
        ("amount", lambda dice, row: 10 + row["member_id"], True),  # each member pays the same every time
        ("total_price", lambda dice, row: dice.randrange(900) / 10, True),
        ("Miete", lambda dice, row: 10.5 + row["member_id"], False),
        ("Anteil", lambda dice, row: dice.random(), False),
        ("Note", lambda dice, row: dice.choice([1, 3, 4, 4, 5, 5, 5]), False),
        ("discount", lambda dice, row: dice.choice([0, 5, 10, 20]), False),
        ("price", lambda dice, row: dice.randrange(900), False),
        ("age", lambda dice, row: dice.randrange(90), False),
        ("balance", lambda dice, row: dice.randrange(900), False),
        ("Baujahr", lambda dice, row: dice.randrange(1990, 2020), None),
        ("Kunde", lambda dice, row: dice.randrange(50_000, 50_030), None),
        ("zip_prefix", lambda dice, row: dice.randrange(999), None),
        ("order_status", lambda dice, row: dice.randrange(4), None),
        ("latitude", lambda dice, row: dice.random() * 90, None),
    ],
)
def test_what_adds_up(opened, column, make, verdict):
    dice = random.Random(5)
    rows = [{"member_id": n % 9, "day": date(2024, 1, 1) + timedelta(dice.randrange(99))} for n in range(200)]
    assert summed(opened(log=[row | {column: make(dice, row)} for row in rows])).get(column) == verdict


def test_a_ratio_of_two_columns_is_not_summed(opened):
    rows = by_year_and_state(cases=lambda dice: dice.randrange(900, 5000), tests=lambda d: d.randrange(9000, 50000))
    rows = [row | {"positivity": round(100 * row["cases"] / row["tests"], 1)} for row in rows]
    assert summed(opened(health=rows)) == {"cases": True, "tests": True, "positivity": False}


def test_figures_of_different_kinds_in_one_column_are_not_summed(opened):
    rows = [{"indicator": kind, "value": 20.5 + n} for n, kind in enumerate(["area", "output"] * 3)]
    assert summed(opened(statistics=rows)) == {"value": False}


SHOP = """
CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, "order" INT);
CREATE TABLE products(id INTEGER PRIMARY KEY, price REAL, cost REAL);
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id INT REFERENCES customers, placed DATE, status TEXT);
CREATE TABLE order_items(order_id INT REFERENCES orders, product_id INT REFERENCES products, price REAL, qty INT);
CREATE TABLE refunds(amount REAL);
INSERT INTO customers VALUES (1, 'Li', 2), (2, 'Bo', 3), (3, 'Al', 7);
INSERT INTO products VALUES (1, 5, 2), (2, 9, 4);
INSERT INTO orders VALUES (1, 1, '2024-01-05', 'paid'), (2, 1, '2024-02-05', 'void'), (3, 2, '2024-02-09', 'paid');
INSERT INTO order_items VALUES (1, 1, 5, 2), (1, 2, 9, 1), (2, 2, 8, 3);
"""


def test_a_normalised_shop(opened, make_db):
    data = opened(make_db(SHOP))
    table = fact_table(data, "Sales overview", data.catalog.tables)
    main = table_metrics(data, table)[0]
    assert (main.name, main.description, value(data, main)) == ("revenue", "price × qty, all statuses", 43)
    assert names(data, "products") == ["products", "average price", "average cost"]
    assert [figure(data, name)[1] for name in ("customers", "orders", "customers with orders")] == [3, 3, 2]
    assert {metric.table for metric in metrics_named(data, "price")} == {"products", "order_items"}
    assert fact_table(data, "Our customers", data.catalog.tables).name == "customers"
    assert fact_table(data, "Refunds", [data.catalog.table("refunds")]) is None
    assert {"qty", "orders"} <= set(known_names(data)) and "customer_id" not in known_names(data)


def test_sales_beside_an_amount_may_be_how_many_or_how_much(opened):
    data = opened(sales=[{"amount": 5.5}, {"amount": 7.0}])
    assert {m.name: value(data, m) for m in metrics_named(data, "sales")} == {
        "number of sales": 2,
        "total sale amount": 12.5,
    }


def test_a_name_reads_only_the_tables_that_could_have_it(opened, make_db, monkeypatch):
    script = "CREATE TABLE t{0}(customer_id INT, x{0} INT); INSERT INTO t{0} VALUES (1, 4);"
    data = opened(make_db("".join(map(script.format, range(60))) + "CREATE TABLE customers(name TEXT);"))
    run, execute = [], data.execute
    monkeypatch.setattr(data, "execute", lambda sql, *more: run.append(sql) or execute(sql, *more))
    assert [metrics_named(data, name)[0].table for name in ("x41", "customers")] == ["t41", "customers"]
    assert {sql.split(" FROM ")[1].split()[0] for sql in run} == {"t41", "customers"}


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("order line", "order lines"),
        ("category", "categories"),
        ("day", "days"),
        ("address", "addresses"),
        ("status", "statuses"),
        ("branch", "branches"),
        ("person", "people"),
        ("staff", "staff"),
        ("订单", "订单"),
    ],
)
def test_inflection(one, many):
    assert (plural(one), plural(many), singular(many), singular(one)) == (many, many, one, one)

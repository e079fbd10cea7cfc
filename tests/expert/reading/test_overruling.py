"""Code gives a valid query the rows that SQL gives it, or else warns that it has changed what the query means."""

import sqlite3
from contextlib import closing

import pytest
from scripted import Drafts

from sqlagent.assistant import assemble

SHOP = """
CREATE TABLE buyers (id INTEGER PRIMARY KEY, name TEXT, town TEXT, tier TEXT);
CREATE TABLE cards (buyer_id INTEGER PRIMARY KEY REFERENCES buyers, points INT);
CREATE TABLE agents (id INTEGER PRIMARY KEY, found_by INT REFERENCES buyers);
CREATE TABLE sales (id INTEGER PRIMARY KEY, buyer_id INT REFERENCES buyers, sold_on DATE, quantity INT, sent_to TEXT);
CREATE TABLE passes (id INTEGER PRIMARY KEY, started_on DATE, ended_on DATE);
INSERT INTO buyers VALUES (1, 'Ann', 'Cork', 'gold'), (2, 'Bo', 'Oban', NULL), (3, 'Cy', 'Cork', NULL);
INSERT INTO cards VALUES (1, 50);
INSERT INTO agents VALUES (2, 1), (3, 1);
INSERT INTO sales VALUES (1, 1, '2023-03-01', 5, 'Ayr'), (2, 1, '2024-03-01', 7, 'Ayr'), (3, 2, '2025-06-01', 3, 'Ayr');
INSERT INTO passes VALUES (1, '2023-01-05', '2023-09-01'), (2, '2024-02-01', '2025-03-01'), (3, '2024-03-01', NULL);
"""
LEFT_ALONE = [
    "SELECT COUNT(*), SUM(points) FROM buyers LEFT JOIN cards ON buyer_id = id",
    "SELECT COUNT(*) FROM buyers b LEFT JOIN cards c ON c.buyer_id = b.id WHERE c.points > 10 OR b.town = 'Oban'",
    "SELECT tier, COUNT(*) FROM buyers GROUP BY tier HAVING COUNT(*) > 1",
    "SELECT sent_to FROM sales GROUP BY sent_to HAVING COUNT(*) = (SELECT MAX(n) FROM "
    "(SELECT COUNT(*) AS n FROM sales GROUP BY buyer_id))",
]
CHANGED = [
    ("How many sales have a quantity over 4?", "SELECT COUNT(quantity) FROM sales WHERE quantity > 4"),
    ("How many sales in 2024 (or later)?", "SELECT COUNT(*) FROM sales WHERE sold_on >= '2024-01-01'"),
    ("How many sales of 6 to 4?", "SELECT COUNT(*) FROM sales WHERE quantity >= 6 AND quantity <= 4"),
    ("Our two best buyers?", "SELECT buyers.name FROM buyers JOIN sales ORDER BY quantity DESC LIMIT 2"),
    ("Which buyers are agents?", "SELECT name FROM buyers WHERE id IN (SELECT id FROM agents)"),
    (
        "How many passes started prior to 2025 still run?",
        "SELECT COUNT(*) FROM passes WHERE started_on < '2025-01-01' AND ended_on IS NULL",
    ),
]


def answer_to(path, question, reply):
    return assemble(path, None, Drafts(reply), effort="fast").ask(question)


@pytest.mark.parametrize("reply", LEFT_ALONE)
def test_a_right_query_keeps_its_rows(make_db, reply):
    path = make_db(SHOP)
    with closing(sqlite3.connect(path)) as db:
        assert answer_to(path, "Tell me this.", reply).rows == db.execute(reply).fetchall()


@pytest.mark.parametrize(("question", "reply"), CHANGED)
def test_a_change_of_meaning_is_a_warning(make_db, question, reply):
    answer = answer_to(make_db(SHOP), question, reply)
    assert answer.confidence == "low"
    assert "overruled" in [finding.code for finding in answer.findings]


def test_a_nested_star_stands_for_the_key(make_db):
    reply = "SELECT name FROM buyers WHERE id NOT IN (SELECT * FROM sales)"
    assert answer_to(make_db(SHOP), "Who never bought?", reply).rows == [("Cy",)]


@pytest.mark.parametrize(("sign", "buyers"), [("=", 2), ("<>", 1)])
def test_a_filter_that_is_taken_for_a_value_keeps_its_side(make_db, tmp_path, sign, buyers):
    knowledge = tmp_path / "terms.yaml"
    knowledge.write_text("filters: [{name: local, table: buyers, sql: town = 'Cork'}]")
    model = Drafts(f"SELECT COUNT(*) FROM buyers WHERE town {sign} local")
    assert assemble(make_db(SHOP), knowledge, model, effort="fast").ask("Count the local lot").rows == [(buyers,)]


@pytest.mark.parametrize(
    ("question", "reply", "is_doubted"),
    [
        ("How much did we shift?", "SELECT SUM(quantity) FROM sales", True),
        ("What is the whole quantity?", "SELECT SUM(quantity) FROM sales", False),
        ("How much did we shift?", "SELECT volume FROM sales", False),
    ],
)
def test_a_metrics_sum_without_its_condition_is_doubted(make_db, tmp_path, question, reply, is_doubted):
    knowledge = tmp_path / "terms.yaml"
    knowledge.write_text("metrics: [{name: volume, table: sales, sql: SUM(quantity), where: buyer_id <> 2}]")
    answer = assemble(make_db(SHOP), knowledge, Drafts(reply), effort="fast").ask(question)
    assert [each.code for each in answer.findings if each.severity == "warning"] == ["like_a_metric"] * is_doubted


@pytest.mark.parametrize("test", ["year(sold_on) = 2024", "sold_on >= '2024-01-01' AND sold_on < '2025-01-01'"])
def test_one_of_two_years_is_not_dropped_in_silence(make_db, test):
    reply = f"SELECT COUNT(*) FROM sales WHERE {test}"
    answer = answer_to(make_db(SHOP), "How many sales did 2025 have, set beside 2024?", reply)
    assert "The query does not use “2025”." in [each.message for each in answer.findings]


@pytest.mark.parametrize(
    ("period", "month", "sales", "is_doubted"),
    [("Q2 2025", 2, 1, False), ("the opening month of Q2 2025", 4, 0, False), ("Q1 2024", 1, 1, True)],
)
def test_a_quarter_is_narrowed_only_to_one_of_its_own_months(make_db, period, month, sales, is_doubted):
    reply = f"SELECT COUNT(*) FROM sales WHERE year(sold_on) = {period[-4:]} AND month(sold_on) = {month}"
    answer = answer_to(make_db(SHOP), f"How many sales in {period}?", reply)
    assert (answer.rows, "overruled" in [each.code for each in answer.findings]) == ([(sales,)], is_doubted)


def test_a_table_that_only_a_shares_condition_reads_is_no_idle_join(make_db):
    reply = "SELECT share(SUM(quantity), buyers.town = 'Cork') FROM sales JOIN buyers GROUP BY 1"
    assert answer_to(make_db(SHOP), "What part of all units went to Cork people?", reply).rows == [(80,)]


BILLS = """
CREATE TABLE bills (id INTEGER PRIMARY KEY, total INT, status TEXT);
CREATE TABLE items (id INTEGER PRIMARY KEY, bill_id INT REFERENCES bills, dish TEXT, price INT);
CREATE TABLE grumbles (id INTEGER PRIMARY KEY, bill_id INT REFERENCES bills);
INSERT INTO bills VALUES (1, 10, 'paid'), (2, 20, 'void');
INSERT INTO items VALUES (1, 1, 'soup', 3), (2, 1, 'pie', 7), (3, 2, 'pie', 20);
INSERT INTO grumbles VALUES (1, 1);
"""
INCOME = "name: income, table: bills, sql: SUM(total), variants: [{table: items, sql: SUM(price)}]"
PAID = f"{INCOME}, where: status = 'paid'"
OF_ITEMS = "FROM bills JOIN items ON bill_id = bills.id"


@pytest.fixture
def about_bills(make_db, tmp_path):
    def ask(metric, question, reply):
        knowledge = tmp_path / "terms.yaml"
        knowledge.write_text(f"metrics: [{{{metric}}}]")
        return assemble(make_db(BILLS), knowledge, Drafts(reply), effort="fast").ask(question)

    return ask


def test_a_metrics_own_sum_is_split_as_that_metric_is(about_bills):
    answer = about_bills(INCOME, "What does each dish fetch?", f"SELECT dish, SUM(total) {OF_ITEMS} GROUP BY 1")
    assert answer.rows == [("pie", 27), ("soup", 3)]


def test_a_sum_is_not_taken_for_a_metric_that_does_more_with_it(about_bills):
    metric = INCOME.replace("SUM", "-SUM")
    assert about_bills(metric, "Add up the bills", "SELECT SUM(total) FROM bills").rows == [(30,)]


@pytest.mark.parametrize(
    ("metric", "question", "reply"),
    [
        (INCOME, "Add up the totals of bills with soup", f"SELECT SUM(total) {OF_ITEMS} WHERE dish = 'soup'"),
        (INCOME, "What income drew a moan?", "SELECT income FROM bills JOIN grumbles ON bill_id = bills.id"),
        (PAID, "How much did we take, in total?", "SELECT SUM(total) FROM bills"),
        (PAID, "What did each dish fetch?", "SELECT dish, SUM(price) FROM items GROUP BY dish"),
    ],
)
def test_a_figure_that_may_not_be_the_metric_meant_is_doubted(about_bills, metric, question, reply):
    assert about_bills(metric, question, reply).confidence == "low"


@pytest.mark.parametrize("test", ["buyer_id = buyer_id", "quantity > (SELECT AVG(quantity) FROM sales WHERE id = id)"])
def test_a_column_that_is_compared_with_itself_is_doubted(make_db, test):
    answer = answer_to(make_db(SHOP), "How many sales stand out?", f"SELECT COUNT(*) FROM sales WHERE {test}")
    assert answer.confidence == "low"

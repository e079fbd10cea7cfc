"""A fan-out warning names the table that multiplies the rows."""

import pytest

import sqlagent

NURSERY = """
CREATE TABLE towns (town_id INTEGER PRIMARY KEY, name TEXT, coast INTEGER);
CREATE TABLE plants (plant_id INTEGER PRIMARY KEY, name TEXT, height INTEGER);
CREATE TABLE carts (cart_id INTEGER PRIMARY KEY, town_id INTEGER REFERENCES towns (town_id), total INTEGER);
CREATE TABLE pots (
    cart_id INTEGER REFERENCES carts (cart_id), plant_id INTEGER REFERENCES plants (plant_id), size INTEGER,
    PRIMARY KEY (cart_id, plant_id)
);
CREATE TABLE slips (cart_id INTEGER, paid INTEGER, till INTEGER);
INSERT INTO towns VALUES (1, 'Ely', 0), (2, 'Rye', 1);
INSERT INTO plants VALUES (1, 'fern', 3), (2, 'ivy', 9);
INSERT INTO carts VALUES (1, 1, 30), (2, 1, 50), (3, 2, 20);
INSERT INTO pots VALUES (1, 1, 2), (1, 2, 2), (2, 1, 5), (3, 2, 1);
INSERT INTO slips VALUES (1, 10, 1), (1, 20, 2), (2, 50, 1);
"""
POTS = "JOIN pots p ON p.cart_id = c.cart_id"
FROM_PLANTS = "FROM plants n JOIN pots p ON p.plant_id = n.plant_id JOIN carts c ON c.cart_id = p.cart_id"
CASES = [
    (f"SELECT SUM(c.total) FROM carts c {POTS}", "pots", "carts"),
    (f"SELECT SUM(c.total) {FROM_PLANTS}", "pots", "carts"),
    ("SELECT AVG(total) FROM plants JOIN pots USING (plant_id) JOIN carts USING (cart_id)", "pots", "carts"),
    ("SELECT SUM(total) FROM towns JOIN carts USING (town_id) JOIN pots USING (cart_id)", "pots", "carts"),
    (
        "SELECT SUM(c.total) FROM plants n, pots p, carts c WHERE p.plant_id = n.plant_id AND c.cart_id = p.cart_id",
        "pots",
        "carts",
    ),
    (f"SELECT SUM(c.total) {FROM_PLANTS} JOIN slips s ON s.cart_id = c.cart_id", "pots and slips", "carts"),
    (f"SELECT SUM(s.paid) {FROM_PLANTS} JOIN slips s ON s.cart_id = c.cart_id", "pots", "slips"),
    (f"SELECT SUM(t.coast * c.total) FROM towns t JOIN carts c ON c.town_id = t.town_id {POTS}", "pots", "carts"),
    (f"SELECT SUM(c.total) FROM (SELECT * FROM carts) c JOIN towns t ON t.town_id = c.town_id {POTS}", "pots", "c"),
    (
        "WITH paid AS (SELECT cart_id FROM slips GROUP BY cart_id) "
        f"SELECT SUM(c.total) FROM carts c JOIN paid ON paid.cart_id = c.cart_id {POTS}",
        "pots",
        "carts",
    ),
    (
        f"SELECT SUM(c.total) FROM carts c JOIN slips s ON s.cart_id = c.cart_id AND s.till = 1 {POTS}",
        "pots",
        "carts",
    ),
    ("SELECT SUM(a.total) FROM carts a JOIN carts b ON b.town_id = a.town_id", "carts (as b)", "carts (as a)"),
]


def warning(sa, sql):
    (message,) = (finding.message for finding in sa.check(sql) if finding.code == "fanout")
    return message


@pytest.mark.engines("sqlite", "duckdb", "postgres")
def test_the_table_that_multiplies_is_named(engine):
    engine.run(NURSERY)
    with sqlagent.connect(engine.url) as sa:
        for sql, multiplier, multiplied in CASES:
            message = warning(sa, sql)
            assert message.startswith(f"Joining {multiplier} multiplies the rows"), sql
            assert f"a row of {multiplied} more than once" in message, sql


def test_on_tables_too_large_to_probe_the_keys_name_it(make_db, monkeypatch):
    monkeypatch.setattr("sqlagent.sql.checks.probes.reads_large", lambda *_: True)
    with sqlagent.connect(make_db(NURSERY)) as sa:
        assert warning(sa, f"SELECT SUM(c.total) {FROM_PLANTS}").startswith("Joining pots multiplies")
        both = f"SELECT SUM(c.total) {FROM_PLANTS} JOIN slips s ON s.cart_id = c.cart_id"
        assert warning(sa, both).startswith("Joining pots or slips multiplies")

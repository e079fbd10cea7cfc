"""A plant nursery. Each amount is a power of two, so a sum names the very rows that it holds."""

from pathlib import Path

SCRIPT = """
CREATE TABLE plants (id INTEGER PRIMARY KEY, name TEXT, family TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, placed DATE, ship_country TEXT, status INT, is_excluded INT, total REAL);
CREATE TABLE order_lines (id INTEGER PRIMARY KEY, order_id INT REFERENCES orders, plant_id INT REFERENCES plants,
    amount REAL);
INSERT INTO plants VALUES (1, 'Fig', 'Tree'), (2, 'Oak', 'Tree'), (3, 'Mint', 'Herb'), (4, 'Sage', 'Herb');
INSERT INTO orders VALUES (1, '2023-01-01', 'Peru', 1, 0, 3), (2, '2023-11-05', 'Mali', 9, 0, 4),
    (3, '2024-02-03', 'Peru', 1, 0, 24), (4, '2024-03-04', 'Mali', 1, 0, 32), (5, '2024-08-10', 'Peru', 9, 0, 64),
    (6, '2022-06-01', NULL, 1, 0, 128);
INSERT INTO order_lines VALUES (1, 1, 1, 1), (2, 1, 3, 2), (3, 2, 2, 4), (4, 3, 1, 8), (5, 3, 4, 16), (6, 4, 3, 32),
    (7, 5, 2, 64), (8, 6, NULL, 128);
"""
TERMS = """
version: 1
tables:
  orders: {columns: {status: {codes: {1: delivered, 9: cancelled}}}}
metrics:
  - {name: revenue, synonyms: [sales], table: orders, sql: SUM(orders.total), unit: EUR,
     variants: [{table: order_lines, sql: SUM(order_lines.amount)}]}
filters:
  - {name: big order, table: orders, sql: orders.total > 30}
"""


def knowledge():
    Path("terms.yaml").write_text(TERMS)
    return "terms.yaml"


def rows_of(board):
    return {tile.title: tile.rows for tile in board.tiles}

"""A small market, in SQL that every engine takes, and a way to open a dashboard on it."""

from pathlib import Path

import yaml

SCRIPT = """
CREATE TABLE regions (id INTEGER, name VARCHAR(20));
CREATE TABLE buyers (id INTEGER, name VARCHAR(20), region_id INTEGER);
CREATE TABLE kinds (id INTEGER, name VARCHAR(20));
CREATE TABLE goods (id INTEGER, name VARCHAR(20), kind_id INTEGER);
CREATE TABLE sales (id INTEGER, buyer_id INTEGER, sold_at TIMESTAMP, day VARCHAR(10), paid_ts BIGINT, total INTEGER);
CREATE TABLE items (id INTEGER, sale_id INTEGER, good_id INTEGER, amount INTEGER);
CREATE TABLE trips (id INTEGER, from_id INTEGER, to_id INTEGER, km INTEGER);
CREATE TABLE memos (id INTEGER, body VARCHAR(20));
INSERT INTO regions VALUES (1, 'North'), (2, 'O''Hara');
INSERT INTO buyers VALUES (1, 'Ann', 1), (2, 'Bo', 2), (3, 'Cy', NULL), (4, 'Di', 1);
INSERT INTO kinds VALUES (1, 'Fruit'), (2, 'Tools');
INSERT INTO goods VALUES (1, 'Apple', 1), (2, 'Pear', 1), (3, 'Saw', 2), (4, 'Gift', NULL);
INSERT INTO sales VALUES
  (1, 1, TIMESTAMP '2023-01-01 09:00:00', '2023-01-01', 1672563600, 7),
  (2, 2, TIMESTAMP '2023-12-31 23:30:00', '2023-12-31', 1704065400, 24),
  (3, 1, TIMESTAMP '2024-01-01 00:00:00', '2024-01-01', 1704067200, 96),
  (4, 3, TIMESTAMP '2024-03-10 12:00:00', '2024-03-10', 1710072000, 384);
INSERT INTO items VALUES (1, 1, 1, 1), (2, 1, 2, 2), (3, 1, 3, 4), (4, 2, 1, 8), (5, 2, 3, 16), (6, 3, 1, 32),
  (7, 3, 2, 64), (8, 4, 3, 128), (9, 4, 4, 256);
INSERT INTO trips VALUES (1, 1, 2, 10), (2, 2, 1, 20);
INSERT INTO memos VALUES (1, 'a'), (2, 'b');
"""
JOINS = {
    "buyers.region_id": "regions.id",
    "goods.kind_id": "kinds.id",
    "sales.buyer_id": "buyers.id",
    "items.sale_id": "sales.id",
    "items.good_id": "goods.id",
    "trips.from_id": "regions.id",
    "trips.to_id": "regions.id",
}
FILTERS = [
    {"name": "date", "kind": "date", "column": "sales.sold_at"},
    {"name": "day", "kind": "date", "column": "sales.day"},
    {"name": "paid", "kind": "date", "column": "sales.paid_ts"},
    {"name": "kind", "kind": "category", "column": "kinds.name"},
    {"name": "region", "kind": "category", "column": "regions.name"},
    {"name": "buyer", "kind": "category", "column": "buyers.id"},
]


def script(engine="sqlite"):
    return SCRIPT.replace("TIMESTAMP '", "'") if engine == "sqlite" else SCRIPT


def knowledge(**more):
    joins = [{"from": one, "to": other} for one, other in JOINS.items()]
    Path("market.yaml").write_text(yaml.safe_dump({"version": 1, "joins": joins, **more}))
    return "market.yaml"


def spec(*queries, filters=FILTERS, **fields):
    tiles = [{"title": f"Tile {number}", "sql": sql, **fields} for number, sql in enumerate(queries)]
    Path("board.yaml").write_text(yaml.safe_dump({"version": 1, "title": "Market", "filters": filters, "tiles": tiles}))
    return "board.yaml"

"""Repairs in a workshop, in the column types that each engine reads in its own way."""

POSTGRES = """CREATE TYPE stage AS ENUM ('waiting', 'done'); CREATE DOMAIN price AS money;
CREATE TABLE repairs (id INT PRIMARY KEY, bench TEXT, stage stage, fee money, tip price, took INTERVAL, parts jsonb);
INSERT INTO repairs VALUES
  (1, 'east', 'done', 2500.75, 1, '2 hours', '{"screws": 8, "lot": "007"}'),
  (2, 'east', 'waiting', -0.75, 2, '4 hours', '{"screws": 12.5, "lot": "12"}'),
  (3, 'west', 'done', 500, 6, '2 hours', '{"screws": 110}'),
  (4, 'west', 'done', NULL, NULL, NULL, '{"screws": null}')"""

# The two long repairs take more than the 838 hours that a TIME can hold.
MYSQL = """SET sql_mode = '';
CREATE TABLE repairs (
  id INT PRIMARY KEY, bench VARCHAR(9), urgent BIT(1), tools BIT(8), took TIME, parts JSON,
  left_on DATE NOT NULL, fee INT
);
INSERT INTO repairs VALUES
  (1, 'east', 1, 49, '00:50:00', '{"screws": 8}', '2024-05-06', 1),
  (2, 'east', 0, 5, '00:40:00', '{"screws": 12.5}', '2024-06-07', 2),
  (3, 'west', 1, 3, '500:00:00', '{"screws": 110}', '2024-06-08', 4),
  (4, 'west', 1, 2, '400:00:00', '{}', '0000-00-00', 8)"""

"""A small gym whose metrics have every format, for the tests of what people are shown."""

from pathlib import Path

SCRIPT = """
CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT, town TEXT, joined_on DATE, left_on DATE, dues REAL);
CREATE TABLE visits (
    id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, host_id INTEGER REFERENCES hosts,
    came_on DATE, sport TEXT, paid REAL, tip REAL, late INTEGER
);
CREATE TABLE hosts (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE matches (
    id INTEGER PRIMARY KEY, winner_id INTEGER REFERENCES members, loser_id INTEGER REFERENCES members
);
INSERT INTO members VALUES
    (1, 'Ada', 'Tromsø', '2024-01-05', NULL, 30), (2, 'Bo', 'Tromsø', '2024-01-20', '2024-03-10', 20),
    (3, 'Cy', 'Varna', '2024-02-02', NULL, 45), (4, 'Di', 'Varna', '2024-03-15', NULL, 25);
INSERT INTO hosts VALUES (1, 'Eve');
INSERT INTO visits VALUES
    (1, 1, 1, '2024-01-06', 'squash', 100, 1, 1), (2, 1, 1, '2024-01-12', 'yoga', 50, 0, 0),
    (3, 2, 1, '2024-01-21', 'yoga', 50, 2.5, 0), (4, 2, 1, '2024-01-31', 'squash', 100, 0, 0),
    (5, 1, 1, '2024-02-03', 'squash', 150, 0, 0), (6, 3, 1, '2024-02-29', 'yoga', 300, 4, 1),
    (7, 3, 1, '2024-03-09', 'squash', 250, 0, 0), (8, 4, 1, '2024-03-31', 'swimming', 200, 0.5, 0);
INSERT INTO matches VALUES (1, 1, 3), (2, 1, 2), (3, 4, 1);
"""
KNOWLEDGE = """version: 2
metrics:
  - {name: takings, table: visits, sql: SUM(visits.paid), time: visits.came_on, unit: USD, better: higher}
  - {name: tips, table: visits, sql: SUM(visits.tip), time: visits.came_on, format: money}
  - {name: visit count, table: visits, sql: COUNT(*), time: visits.came_on}
  - {name: late visits, table: visits, sql: SUM(visits.late), time: visits.came_on}
  - name: late rate
    description: visits that began late, of all visits
    formula: "{late visits} / {visit count}"
    format: percent
    better: lower
  - {name: monthly dues, table: members, sql: SUM(members.dues), time: [members.joined_on, members.left_on], unit: USD}
filters:
  - {name: racket sport, table: visits, sql: "visits.sport = 'squash'"}
"""


def knowledge(folder="."):
    path = Path(folder) / "gym.yaml"
    path.write_text(KNOWLEDGE, "utf-8")
    return path

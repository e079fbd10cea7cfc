"""For random rules and queries, a user's rows are those of a copy from which the forbidden rows were deleted."""

import random
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
import yaml

import sqlagent

TOWNS = ["Ayr", "Bree", "O'Dell", "back\\slash", None]
COLUMNS = {
    "clubs": ("id", "town", "size"),
    "sports": ("id", "town", "size"),
    "players": ("id", "town", "size", "club_id"),
    "games": ("id", "town", "size", "player_id", "sport_id"),
    "goals": ("id", "town", "size", "game_id"),
}
SIZES = {"clubs": 6, "sports": 4, "players": 15, "games": 30, "goals": 45}
VIEWS = (
    "CREATE VIEW lineup AS SELECT p.id, c.town, p.size FROM players p LEFT JOIN clubs c ON c.id = p.club_id",
    "CREATE VIEW tally AS SELECT COUNT(*) AS id, town, SUM(size) AS size FROM goals GROUP BY town",
    "CREATE VIEW big_lineup AS SELECT id, town, size FROM lineup WHERE size > 2 "
    "UNION ALL SELECT id, town, size FROM sports",
)
READABLE = [*COLUMNS, "lineup", "tally", "big_lineup"]
# Each condition, with what it means for a row and a user's attributes.
RULES = {
    "{t}.town = :town": lambda row, user: row["town"] == user["town"],
    "town IN :towns": lambda row, user: row["town"] in user["towns"],
    "{t}.town IS NOT NULL AND town NOT IN :towns": lambda row, user: row["town"] not in (None, *user["towns"]),
    "size >= :size OR town IS NULL": lambda row, user: row["size"] >= user["size"] or row["town"] is None,
    "{t}.size <> :size": lambda row, user: row["size"] != user["size"],
}
QUERIES = (
    "SELECT * FROM {a}",
    "SELECT COUNT(*), SUM(size), MAX(id) FROM {a} WHERE size > {n} OR 1 = 1",
    "SELECT * FROM {a} WHERE id = {n}",
    "SELECT town, COUNT(*) FROM {a} GROUP BY town",
    "SELECT x.id, y.id FROM {a} x JOIN {b} y ON x.size = y.id",
    "SELECT x.id, COUNT(y.id) FROM {a} x LEFT JOIN {b} y ON y.size = x.size GROUP BY x.id",
    "SELECT id FROM {a} WHERE id NOT IN (SELECT id FROM {b} WHERE size > {n})",
    "SELECT id FROM {a} x WHERE NOT EXISTS (SELECT 1 FROM {b} y WHERE y.id = x.id)",
    "SELECT (SELECT COUNT(*) FROM {a}), (SELECT MIN(id) FROM {b})",
    "SELECT id FROM {a} UNION ALL SELECT size FROM {b}",
    "SELECT id, SUM(size) OVER (PARTITION BY town) FROM {a}",
    "WITH few AS (SELECT id, size FROM {a}) SELECT few.id FROM few, {b} y WHERE few.id = y.size",
    # A CTE under a table's name must not take that table's place in a rule or a view.
    "WITH {shadow} AS (SELECT id, town, size, id AS club_id, id AS player_id, id AS sport_id FROM decoys) "
    "SELECT id FROM {a}",
    "SELECT c.town, COUNT(*) FROM goals JOIN games g ON g.id = goals.game_id JOIN players p ON p.id = g.player_id "
    "JOIN clubs c ON c.id = p.club_id GROUP BY c.town",
    # A join may do a rule's work, but only an inner one on the key.
    "SELECT g.id FROM games g JOIN players p ON g.player_id = p.id WHERE p.size > {n}",
    "SELECT g.id FROM games g LEFT JOIN players p ON p.id = g.player_id",
    "SELECT g.id FROM players p RIGHT JOIN games g ON p.id = g.player_id",
    "SELECT g.id FROM games g JOIN players p ON p.id = g.player_id OR p.id = {n}",
    "SELECT g.id FROM games g JOIN players p ON p.id = g.sport_id JOIN sports s ON s.id = g.player_id",
    "SELECT x.id, g.id FROM {a} x LEFT JOIN games g ON g.id = x.id JOIN players p ON p.id = g.player_id",
    "SELECT g.id, h.id FROM games g JOIN players p ON p.id = g.player_id JOIN games h ON h.size = g.id",
    "WITH players AS (SELECT DISTINCT id FROM decoys) "
    "SELECT g.id FROM games g JOIN players ON players.id = g.player_id",
)


def parent_of(column):
    return column.removesuffix("_id") + "s"


def random_rows(rng):
    def value(column, number):
        if column.endswith("_id"):
            return None if rng.random() < 0.1 else rng.randint(1, SIZES[parent_of(column)])
        return {"id": number, "town": rng.choice(TOWNS), "size": rng.randint(1, 5)}[column]

    return {
        table: [{column: value(column, number) for column in columns} for number in range(1, SIZES[table] + 1)]
        for table, columns in COLUMNS.items()
    }


def script(rows, dialect):
    def written(value):
        if not isinstance(value, str):
            return "NULL" if value is None else str(value)
        return "'" + value.replace("'", "''").replace("\\", "\\\\" if dialect == "mysql" else "\\") + "'"

    decoys = [{"id": number, "town": town, "size": 5} for number in range(1, 31) for town in TOWNS]
    for table, listed in {**rows, "decoys": decoys}.items():
        columns = COLUMNS.get(table, ("id", "town", "size"))
        parts = [f"{column} {'VARCHAR(20)' if column == 'town' else 'INTEGER'}" for column in columns]
        if dialect != "trino" and table != "decoys":  # Trino has no keys, so there they are found by name
            parts.append("PRIMARY KEY (id)")
            parts += [f"FOREIGN KEY ({each}) REFERENCES {parent_of(each)} (id)" for each in columns[3:]]
        yield f"CREATE TABLE {table} ({', '.join(parts)})"
        if listed:
            values = ", ".join(f"({', '.join(map(written, row.values()))})" for row in listed)
            yield f"INSERT INTO {table} VALUES {values}"
    yield from VIEWS


def allowed(rows, rules, attributes):
    kept = {}
    for table, listed in rows.items():  # parents come first
        meets = RULES[rules[table]] if table in rules else lambda row, user: True
        keys = {column: {None, *(row["id"] for row in kept[parent_of(column)])} for column in COLUMNS[table][3:]}
        kept[table] = [
            row for row in listed if meets(row, attributes) and all(row[c] in ids for c, ids in keys.items())
        ]
    return kept


def random_users(rng, count):
    users = {}
    for number in range(count):
        rules = {table: rng.choice(list(RULES)) for table in rng.sample(list(COLUMNS), rng.randint(1, 3))}
        towns = rng.sample(TOWNS[:-1], rng.randint(0, 3))
        users[f"user {number}"] = rules, {"town": rng.choice(TOWNS[:-1]), "towns": towns, "size": rng.randint(1, 4)}
    roles = {name: {"rows": {t: rule.format(t=t) for t, rule in rules.items()}} for name, (rules, _) in users.items()}
    listed = {name: {"role": name, "attributes": attributes} for name, (_, attributes) in users.items()}
    Path("access.yaml").write_text(yaml.safe_dump({"version": 1, "roles": roles, "users": listed}))
    return users


def random_query(rng, shape):
    a, b = rng.choice(READABLE), rng.choice(READABLE)
    shadow = rng.choice([table for table in ("clubs", "players", "games", "sports") if table != a])
    return shape.format(a=a, b=b, n=rng.randint(1, 4), shadow=shadow)


def compare(everyone, rows, users, rng, fit=str):
    for name, (rules, attributes) in users.items():
        user = everyone.as_user(name)
        with closing(sqlite3.connect(":memory:")) as copy:
            copy.executescript(";".join(script(allowed(rows, rules, attributes), "sqlite")))
            for sql in (fit(random_query(rng, shape)) for shape in QUERIES):
                answer = user.run(sql)
                assert answer.status == "answered", (sql, rules, answer.findings)
                assert Counter(answer.rows) == Counter(copy.execute(sql)), (sql, rules, attributes)


def test_a_users_rows_are_those_of_a_copy_without_the_forbidden_ones(engine):
    rng = random.Random(17)
    rows, users = random_rows(rng), random_users(rng, {"trino": 2, "duckdb": 4}.get(engine.name, 8))
    engine.run(list(script(rows, engine.name)))
    with sqlagent.connect(engine.url, access="access.yaml") as everyone:
        compare(everyone, rows, users, rng)


@pytest.mark.engines("sqlite", "postgres")
def test_the_same_holds_with_the_tables_in_two_sources(engine, make_db):
    rng = random.Random(71)
    rows, users = random_rows(rng), random_users(rng, 4)
    statements = [each for each in script(rows, "trino") if " VIEW " not in each]
    is_far = [each.split()[2] in ("clubs", "games") for each in statements]
    engine.run([each for each, far in zip(statements, is_far, strict=True) if far])
    near = make_db(";".join(each for each, far in zip(statements, is_far, strict=True) if not far))

    def without_views(sql):
        return sql.replace("big_lineup", "games").replace("lineup", "players").replace("tally", "goals")

    with sqlagent.connect({"far": engine.url, "near": near}, access="access.yaml") as everyone:
        compare(everyone, rows, users, rng, without_views)

"""A query gives the same rows on every engine. Each case file holds one dialect's queries, and after each its rows."""

import json
from datetime import date
from decimal import Decimal
from pathlib import Path

from sqlagent.core.errors import QueryError
from sqlagent.db.database import Database
from sqlagent.sql.translation import translate

FILES = sorted((Path(__file__).parent / "translation").glob("*.sql"))
SALES = (
    (1, "'Apple'", 3, "10.00", 2.5, "TRUE", "2025-01-31", "2025-01-31 09:30:00", 1738315800),
    (2, "'apple'", 4, "7.25", 1.75, "FALSE", "2025-01-05", "2025-01-05 23:59:59", 1736121599),
    (3, "'Pear'", 7, "3.10", "NULL", "TRUE", "2024-12-30", "2024-12-30 00:00:00", 1735516800),
    (4, "NULL", "NULL", "1.99", 0.25, "FALSE", "2025-03-31", "2025-04-01 12:05:00", 1743509100),
)


def shop(engine):
    stamp = "DATETIME" if engine.name == "mysql" else "TIMESTAMP"
    day, instant = ("", "") if engine.name == "sqlite" else ("DATE", "TIMESTAMP")
    rows = ", ".join(
        f"({', '.join(map(str, plain))}, {day} '{sold}', {instant} '{seen}', '{sold}', {paid})"
        for *plain, sold, seen, paid in SALES
    )
    engine.run(
        "CREATE TABLE sale (id INTEGER, item VARCHAR(20), qty INTEGER, price DECIMAL(8, 2), weight DOUBLE PRECISION, "
        f"rush BOOLEAN, sold DATE, seen {stamp}, noted VARCHAR(10), paid_at BIGINT); INSERT INTO sale VALUES {rows}"
    )
    return Database(engine.url)


def plain(value):
    if isinstance(value, int | float | Decimal):
        return round(float(value), 6)
    if isinstance(value, date):
        return str(value)[:19].removesuffix(" 00:00:00")
    return value and value.removesuffix(" 00:00:00")


def cases(path):
    for case in path.read_text().strip().split("\n\n"):
        sql, rows = case.split("\n-- ")
        yield sql, json.loads(rows)


def test_every_case_gives_its_rows(engine):
    database, wrong = shop(engine), []
    for path in FILES:
        for sql, expected in cases(path):
            translation = translate(sql, path.stem, engine.name, database)
            try:
                rows = [list(map(plain, row)) for row in database.execute(translation.sql).rows]
            except QueryError as error:
                rows = str(error)
            errors = [finding.message for finding in translation.findings if finding.severity == "error"]
            if rows != expected or errors:
                wrong.append(f"{translation.sql}\n  gave {rows} {errors}\n  want {expected}")
    database.close()
    assert not wrong, "\n".join(wrong)

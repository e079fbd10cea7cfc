"""An internet provider: households, tariffs, contracts, bills and support calls, with no declared keys."""

import random
import sqlite3
from datetime import date, timedelta

FIRST_DAY = date(2023, 1, 1)
LAST_DAY = date(2025, 12, 31)
SCHEMA = """
CREATE TABLE households (household_id INTEGER, account_name TEXT, town TEXT, dwelling_type TEXT, signup_channel TEXT);
CREATE TABLE tariffs (tariff_id INTEGER, tariff_name TEXT, technology TEXT, download_mbps INTEGER, list_price REAL);
CREATE TABLE contracts (contract_id INTEGER, household_id INTEGER, tariff_id INTEGER, start_date TEXT, end_date TEXT,
    monthly_fee REAL, end_reason TEXT);
CREATE TABLE bills (bill_id INTEGER, contract_id INTEGER, issued_date TEXT, amount REAL, status TEXT, paid_date TEXT);
CREATE TABLE agents (agent_id INTEGER, agent_name TEXT, team TEXT);
CREATE TABLE support_calls (call_id INTEGER, household_id INTEGER, agent_id INTEGER, call_date TEXT, topic TEXT,
    duration_minutes INTEGER, is_resolved INTEGER);
"""
TARIFFS = [
    (1, "Copper Basic", "dsl", 20, 22.0),
    (2, "Copper Plus", "dsl", 70, 28.0),
    (3, "Glide 150", "fibre", 150, 35.0),
    (4, "Glide 500", "fibre", 500, 47.0),
    (5, "Glide Giga", "fibre", 1000, 64.0),
    (6, "Hilltop Air", "wireless", 50, 31.0),
    (7, "Glide Ultra", "fibre", 2000, 95.0),
]
GIVEN = ["Ada", "Bram", "Cleo", "Dev", "Edda", "Finn", "Gita", "Hugo", "Ines", "Joss", "Kira", "Lev", "Mina", "Noel"]
FAMILY = [a + b for a in ["Ash", "Brack", "Cald", "Dun", "Elm", "Farn"] for b in ["wick", "mere", "holt", "by", "low"]]
TOWNS = ["Marlbeck", "Ottersford", "Penwithy", "Quarrendale", "Rushcombe", "Sallowfield"]
TOPICS = ["outage", "slow speed", "billing", "router", "installation", None]
REASONS = ["price", "moved house", "competitor", "poor service", None]


def insert(db: sqlite3.Connection, table: str, *values: object) -> None:
    row = [value.isoformat() if isinstance(value, date) else value for value in values]
    db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def build(db: sqlite3.Connection) -> None:
    rng = random.Random(4127)
    db.executescript(SCHEMA)
    for tariff in TARIFFS:
        insert(db, "tariffs", *tariff)
    names = [f"{given} {family}" for given in GIVEN for family in FAMILY]
    rng.shuffle(names)
    for agent in range(1, 10):
        insert(db, "agents", agent, names.pop(), ["front line", "technical", "accounts"][agent % 3])
    names[200] = names[40]
    contract = bill = call = 0
    for household in range(1, 361):
        town = rng.choices(TOWNS, [34, 23, 17, 12, 9, 5])[0]
        dwelling = rng.choices(["house", "flat", "bungalow"], [55, 33, 12])[0]
        channel = rng.choices(["website", "phone", "doorstep", "referral", None], [42, 23, 17, 12, 6])[0]
        insert(db, "households", household, names[household], town, dwelling, channel)
        if rng.random() < 0.05:
            continue
        start = FIRST_DAY + timedelta(rng.randrange(1080))
        end = start + timedelta(rng.randint(60, 800)) if rng.random() < 0.5 else None
        end = end if end and end < LAST_DAY else None
        tariff = rng.choices(TARIFFS[:6], [12, 19, 32, 20, 10, 7])[0]
        fee = tariff[4] - rng.choice([0, 0, 0, 2.5, 4, 6])
        contract += 1
        reason = rng.choices(REASONS, [34, 20, 26, 14, 6])[0] if end else None
        insert(db, "contracts", contract, household, tariff[0], start, end, fee, reason)
        stop = end or LAST_DAY
        risk = rng.choices([1, 7], [88, 12])[0]
        for month in range(start.month, start.month + 36):
            issued = date(start.year + month // 12, month % 12 + 1, min(start.day, 28))
            if issued > stop:
                break
            status = rng.choices(["paid", "unpaid", "refunded"], [94, 3 * risk, 1.5])[0]
            paid = min(issued + timedelta(rng.randint(0, 20 + 4 * risk)), LAST_DAY) if status == "paid" else None
            amount = fee + rng.choice([0, 0, 0, 0, 0, 3.25, 8.6])
            bill += 1
            insert(db, "bills", bill, contract, issued, amount, status, paid)
        for _ in range(int(rng.expovariate(110 / ((stop - start).days + 60)))):
            called = start + timedelta(rng.randint(0, (stop - start).days))
            agent = rng.choices([*range(1, 9), None], [22, 18, 15, 13, 11, 8, 6, 4, 3])[0]
            topic = rng.choices(TOPICS, [28, 24, 20, 15, 8, 5])[0]
            minutes = 2 + int(rng.expovariate(1 / 9))
            call += 1
            insert(db, "support_calls", call, household, agent, called, topic, minutes, int(rng.random() < 0.77))
    db.commit()

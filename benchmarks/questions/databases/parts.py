"""A bicycle parts wholesaler's sheet of order lines, under headings that need quotes."""

import random
import sqlite3
from datetime import date, timedelta

FIRST_DAY = date(2023, 1, 1)
LAST_DAY = date(2025, 12, 31)
SCHEMA = """
CREATE TABLE "Order Lines" (
    "Order #" TEXT, "Order Date" TEXT, "Dispatch Date" TEXT, "Order Status" TEXT, "Account No." TEXT,
    "Dealer Name" TEXT, "Sales Area" TEXT, "Sales Rep" TEXT, "Part Description" TEXT, "Group" TEXT,
    "Brand/Maker" TEXT, "Qty (units)" INTEGER, "Trade Price (£)" REAL, "Disc. %" REAL, "Line Value (£)" REAL,
    "Line Cost (£)" REAL
)
"""
PARTS = [  # description, group, brand, trade price, unit cost, popularity
    ("Inner tube 700c", "Tyres & Tubes", "Rollgut", 2.9, 1.4, 22),
    ("Road tyre 28mm", "Tyres & Tubes", "Rollgut", 19.5, 12.6, 14),
    ("Gravel tyre 40mm", "Tyres & Tubes", "Skarn", 26.0, 17.9, 9),
    ("Chain 11-speed", "Drivetrain", "Torvane", 17.0, 11.2, 16),
    ("Cassette 11-34", "Drivetrain", "Torvane", 41.0, 29.5, 9),
    ("Rear derailleur", "Drivetrain", "Ostrig", 58.0, 46.0, 5),
    ("Crankset 170mm", "Drivetrain", "Ostrig", 92.0, 75.0, 2),
    ("Disc brake pads", "Brakes", "Haltwell", 8.4, 3.7, 19),
    ("Brake rotor 160mm", "Brakes", "Haltwell", 16.5, 9.8, 8),
    ("Hydraulic brake set", "Brakes", "Torvane", 84.0, 63.0, 4),
    ("Alloy wheelset", "Wheels", "Skarn", 165.0, 121.0, 4),
    ("Carbon wheelset", "Wheels", "Skarn", 520.0, 432.0, 1),
    ("Touring saddle", "Cockpit", "Perchley", 24.0, 13.1, 6),
    ("Bar tape", "Cockpit", "Perchley", 7.5, 3.2, 10),
    ("Drop handlebar", "Cockpit", "Ostrig", 33.0, 22.4, 3),
    ("Workshop grease", None, "Haltwell", 5.6, 2.9, 4),
]
PLACES = ["Ambry", "Birchgate", "Cobden", "Drayle", "Eastfold", "Foxmere", "Gorsey", "Hartle", "Inglow", "Juniper"]
PLACES += ["Kettleby", "Larkrise", "Moorend", "Nettle Lane", "Osier", "Pikehill", "Quarry Road", "Rookwood"]
TRADES = ["Cycles", "Bike Works", "Wheelers", "Velo", "Cycle Repairs"]
AREAS = {"South East": 32, "Midlands": 24, "North": 21, "South West": 14, "Scotland": 9}
REPS = ["Tess Arkwell", "Omar Dellow", "Priya Northam", "Col Yardsley", "Wren Matlow"]


def pick(rng: random.Random, weights: dict):
    return rng.choices(list(weights), list(weights.values()))[0]


def make_dealers(rng: random.Random) -> list[tuple]:
    names = rng.sample([f"{place} {trade}" for place in PLACES for trade in TRADES], 84)
    names[61] = names[44]  # two accounts share a name
    dealers = []
    for index, name in enumerate(names):
        opened = 0 if index < 8 or rng.random() < 0.7 else rng.randrange(950)
        closed = 1096 if index < 8 or rng.random() < 0.8 else opened + rng.randint(200, 700)
        dealers.append((f"AC-{2100 + 7 * index}", name, pick(rng, AREAS), opened, closed, 1 / (index + 5)))
    return dealers


def build(db: sqlite3.Connection) -> None:
    rng = random.Random(3186)
    db.execute(SCHEMA)
    dealers = make_dealers(rng)
    popularity = {part[:5]: part[5] for part in PARTS}
    season = [(1 + day / 2600) * (1.6 if 60 < day % 365 < 220 else 1) for day in range(1096)]
    for number, day in enumerate(sorted(rng.choices(range(1096), season, k=1750)), start=40001):
        trading = {dealer[:3]: dealer[5] for dealer in dealers if dealer[3] <= day < dealer[4]}
        account, dealer, area = pick(rng, trading)
        rep = rng.choices([*REPS, None], [28, 24, 19, 14, 9, 6])[0]
        ordered = FIRST_DAY + timedelta(day)
        sent = ordered + timedelta(pick(rng, {0: 18, 1: 38, 2: 22, 4: 12, 8: 7, 15: 3}) + (area == "Scotland"))
        status = "Cancelled" if rng.random() < 0.05 else "Open" if sent > LAST_DAY else "Dispatched"
        dispatched = sent.isoformat() if status == "Dispatched" else None
        order = (f"SO-{number}", ordered.isoformat(), dispatched, status, account, dealer, area, rep)
        basket = dict.fromkeys(pick(rng, popularity) for _ in range(rng.choice([1, 2, 2, 3, 4, 6])))
        for part, group, brand, price, cost in basket:
            quantity = rng.choice([10, 20, 25, 50] if price < 10 else [2, 4, 6, 10, 12] if price < 60 else [1, 2, 3])
            rise = 1 + 0.04 * (ordered.year - 2023)
            price = round(price * rise, 2)
            discount = pick(rng, {0: 52, 5: 22, 10: 15, 15: 7, 30: 4})
            money = (round(quantity * price * (1 - discount / 100), 2), round(quantity * cost * rise, 2))
            row = (*order, part, group, brand, quantity, price, discount, *money)
            db.execute(f'INSERT INTO "Order Lines" VALUES ({", ".join("?" * len(row))})', row)
    db.commit()

"""A garden-supplies wholesaler's spreadsheet, with one row for each order line."""

import random
import sqlite3
from datetime import date, timedelta

SCHEMA = """
CREATE TABLE "Order Lines" (
    "Order No" TEXT, "Order Date" TEXT, "Dispatch Date" TEXT, "Order Status" TEXT,
    "Account No" TEXT, "Customer Name" TEXT, "Trade Type" TEXT, "Town" TEXT, "Sales Area" TEXT,
    "Product Group" TEXT, "Sub-Group" TEXT, "Product Name" TEXT,
    "Qty (Units)" INTEGER, "Net Takings (GBP)" REAL, "Discount (%)" INTEGER, "Line Profit" REAL
)
"""
TOWNS = {
    "Harrogate": "North",
    "Kendal": "North",
    "Hexham": "North",
    "Ludlow": "Midlands",
    "Warwick": "Midlands",
    "Truro": "South West",
    "Taunton": "South West",
    "Lewes": "South East",
    "Maidstone": "South East",
}
NAMES = ["Ashgrove", "Bramble", "Cowslip", "Dovecote", "Elmfield", "Foxglove", "Greenacre", "Hazel", "Ivybank", "Lark"]
TRADES = {"Gardens": "Garden Centre", "Landscapes": "Landscaper", "Nurseries": "Nursery", "Stores": "Hardware Shop"}
PRODUCTS = [  # group, sub-group, name, list price, unit cost
    ("Growing Media", "Compost", "Peat-Free Compost 50L", 6.4, 4.3),
    ("Growing Media", "Compost", "Seed Compost 20L", 3.9, 2.4),
    ("Growing Media", "Mulch", "Bark Chips 70L", 7.2, 6.3),
    ("Tools", "Hand Tools", "Steel Trowel", 5.5, 2.6),
    ("Tools", "Hand Tools", "Bypass Secateurs", 13.8, 7.1),
    ("Tools", "Power Tools", "Cordless Hedge Trimmer", 74.0, 62.0),
    ("Watering", "Hoses", "Garden Hose 30m", 21.5, 13.2),
    ("Watering", "Hoses", "Soaker Hose 15m", 11.9, 6.8),
    ("Watering", "Water Storage", "Water Butt 200L", 32.0, 26.5),
    ("Containers", "Pots", "Terracotta Pot 30cm", 8.3, 4.4),
    ("Containers", "Planters", "Oak Barrel Planter", 38.0, 24.0),
    ("Seeds & Bulbs", "Seeds", "Wildflower Mix 500g", 14.5, 6.2),
    ("Seeds & Bulbs", "Seeds", "Lawn Seed 5kg", 24.0, 15.5),
    ("Seeds & Bulbs", "Bulbs", "Tulip Bulbs x50", 9.6, 5.1),
]
LAST_DAY = date(2025, 12, 31)


def make_customers(rng: random.Random) -> list[tuple]:
    businesses = [(f"{name} {suffix}", trade) for name in NAMES for suffix, trade in TRADES.items()]
    rng.shuffle(businesses)
    businesses.append(businesses[-1])  # two accounts share a name
    customers = []
    for number, (name, trade) in enumerate(businesses, start=101):
        town = rng.choice(list(TOWNS))
        customers.append((f"A{number}", name, None if number % 13 == 0 else trade, town, TOWNS[town]))
    customers.append((None, None, None, "Warwick", "Midlands"))  # cash sales at the counter
    return customers


def order_day(rng: random.Random) -> date:
    year = rng.choices([2023, 2024, 2025], [28, 33, 39])[0]
    month = rng.choices(range(1, 13), [4, 7, 13, 15, 14, 10, 8, 7, 8, 6, 4, 4])[0]
    first = date(year, month, 1)
    following = date(year + month // 12, month % 12 + 1, 1)
    return first + timedelta(days=rng.randrange((following - first).days))


def build(db: sqlite3.Connection) -> None:
    rng = random.Random(4171)
    db.execute(SCHEMA)
    customers = make_customers(rng)
    weights = [1 / (rank + 2) ** 1.2 for rank in range(len(customers))]
    days = sorted(order_day(rng) for _ in range(1300))
    for number, day in enumerate(days, start=20001):
        customer = rng.choices(customers, weights)[0]
        status = rng.choices(["Dispatched", "Awaiting Stock"], [97, 3])[0]
        sent = day + timedelta(days=rng.choice([0, 1, 1, 2, 2, 3, 4, 6, 9]))
        if sent > LAST_DAY:
            status = "Awaiting Stock"
        dispatched = sent.isoformat() if status == "Dispatched" else None
        order = (f"SO-{number}", day.isoformat(), dispatched, status, *customer)
        for group, sub_group, product, price, cost in rng.sample(PRODUCTS, rng.choice([1, 1, 2, 3, 3, 4, 6])):
            quantity = rng.randint(1, 12 if price > 30 else 60)
            discount = rng.choices([0, 5, 10, 20, 30], [48, 20, 16, 10, 6])[0]
            takings = round(quantity * price * (1 - discount / 100), 2)
            profit = round(takings - quantity * cost, 2)
            row = (*order, group, sub_group, product, quantity, takings, discount, profit)
            db.execute(f'INSERT INTO "Order Lines" VALUES ({", ".join("?" * len(row))})', row)
    db.commit()

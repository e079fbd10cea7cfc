"""Seeded sales for five months, in which March can be made to fall."""

import random
from datetime import date, timedelta

import pandas as pd

REGIONS = ["North", "South", "East", "West"]
PRODUCTS = {"Kettle": "Kitchen", "Toaster": "Kitchen", "Lamp": "Living", "Rug": "Living", "Drill": "Tools"}


def sales(seed, kept=lambda row: 1.0, daily=120, last=date(2025, 4, 30)):
    """`kept` gives the chance that a sale of March takes place."""
    chance, rows, day = random.Random(seed), [], date(2024, 12, 1)
    while day <= last:
        busy = (0.6 if day.weekday() > 4 else 1.15) * chance.uniform(0.85, 1.15)
        for _ in range(round(daily * busy * 30 / pd.Timestamp(day).days_in_month)):
            product = chance.choices(list(PRODUCTS), [5, 4, 4, 3, 3])[0]
            row = {
                "sold_on": day,
                "region": chance.choices(REGIONS, [4, 3, 3, 2])[0],
                "product": product,
                "category": PRODUCTS[product],
                "channel": chance.choice(["Web", "Shop", "Phone"]),
                "revenue": round(chance.lognormvariate(3.5, 0.4), 2),
            }
            if day.month != 3 or chance.random() < kept(row):
                rows.append(row)
        day += timedelta(1)
    return pd.DataFrame(rows)


def drop_in(region, product, left=0.2):
    return lambda row: left if (row["region"], row["product"]) == (region, product) else 1.0


def star(frame):
    """A script for the same sales as a fact table with keys."""
    lines = []
    for table, names in (("regions", REGIONS), ("products", list(PRODUCTS)), ("channels", ["Web", "Shop", "Phone"])):
        lines.append(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, name TEXT);")
        lines.append(f"INSERT INTO {table} VALUES {', '.join(map(str, enumerate(names)))};")
        frame = frame.assign(**{table[:-1]: frame[table[:-1]].map(names.index)})
    keys = ", ".join(f"{name}_id INTEGER REFERENCES {name}s (id)" for name in ("region", "product", "channel"))
    rows = (
        f"('{r.sold_on} 10:30:00', {r.region}, {r.product}, {r.channel}, 1, {r.revenue})" for r in frame.itertuples()
    )
    lines.append(f"CREATE TABLE sales (sold_at DATETIME, {keys}, quantity INTEGER, unit_price REAL);")
    return "\n".join([*lines, f"INSERT INTO sales VALUES {', '.join(rows)};"])

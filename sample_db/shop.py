"""A fictional online shop for home and garden goods, generated from a seed.

One file on the standard library alone: it is run by path, and its content names the database it makes.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import datetime, timedelta
from itertools import accumulate, product
from pathlib import Path
from random import Random
from typing import Any, TypeVar

T = TypeVar("T")
Row = tuple[Any, ...]

SCHEMA = """
CREATE TABLE customers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    email TEXT,
    country TEXT NOT NULL,
    segment TEXT NOT NULL,
    signed_up_at TIMESTAMP NOT NULL
);
CREATE TABLE categories (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE products (
    id INTEGER PRIMARY KEY,
    category_id INTEGER NOT NULL REFERENCES categories (id),
    name TEXT NOT NULL UNIQUE,
    price_cents INTEGER NOT NULL
);
CREATE TABLE channels (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers (id),
    channel_id INTEGER NOT NULL REFERENCES channels (id),
    ordered_at TIMESTAMP NOT NULL,
    status INTEGER NOT NULL,
    coupon TEXT,
    total_cents INTEGER NOT NULL
);
CREATE TABLE order_items (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES orders (id),
    product_id INTEGER NOT NULL REFERENCES products (id),
    quantity INTEGER NOT NULL,
    unit_price_cents INTEGER NOT NULL
);
CREATE TABLE shipments (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES orders (id),
    carrier TEXT NOT NULL,
    shipped_at TIMESTAMP NOT NULL,
    delivered_at TIMESTAMP,
    UNIQUE (order_id)
);
CREATE TABLE refunds (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES orders (id),
    refunded_at TIMESTAMP NOT NULL,
    reason TEXT,
    amount_cents INTEGER NOT NULL
);
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES products (id),
    reviewed_at TIMESTAMP NOT NULL,
    rating INTEGER NOT NULL
);
CREATE INDEX products_category_id ON products (category_id);
CREATE INDEX orders_customer_id ON orders (customer_id);
CREATE INDEX orders_channel_id ON orders (channel_id);
CREATE INDEX order_items_order_id ON order_items (order_id);
CREATE INDEX order_items_product_id ON order_items (product_id);
CREATE INDEX refunds_order_id ON refunds (order_id);
CREATE INDEX reviews_product_id ON reviews (product_id);
"""

START, END = datetime(2023, 1, 1), datetime(2026, 1, 1)
PENDING, SHIPPED, DELIVERED, CANCELLED = 1, 2, 3, 9
CUSTOMERS, EARLY_CUSTOMERS = 2000, 350  # the early ones signed up before START
NAMESAKES = (7, 19)  # the ids of two big buyers who share a name
ORDERS_PER_DAY, YEARLY_GROWTH = 7.2, 1.3

SEASON = (0.8, 0.75, 0.9, 1.0, 1.1, 1.0, 0.9, 0.85, 0.9, 1.0, 1.35, 1.55)
HOURS = dict(enumerate((2, 1, 1, 1, 1, 1, 2, 4, 6, 7, 8, 8, 9, 8, 7, 7, 8, 9, 11, 13, 13, 10, 7, 4)))
COUNTRIES = {"USA": 34, "Germany": 17, "UK": 14, "Canada": 11, "France": 9, "Japan": 7, "Australia": 5, "Spain": 3}
SEGMENTS = {"consumer": 76, "business": 15, "education": 9}
CHANNELS = ("Website", "Mobile app", "Marketplace", "Phone")
CHANNEL_SHARES = {2023: (58, 18, 16, 8), 2024: (51, 27, 17, 5), 2025: (44, 36, 17, 3)}
COUPONS = {None: 82, "WELCOME10": 9, "FRIEND15": 6, "LOYAL20": 3}  # each ends in its percentage off
CARRIERS = {"Parcelwing": 50, "Tortoise Freight": 20, "Bluehop": 30}
TRANSIT_DAYS = {"Parcelwing": 3, "Tortoise Freight": 6, "Bluehop": 2}
REASONS = {"damaged": 30, "changed mind": 28, "wrong item": 16, "arrived late": 12, None: 14}

# For each category: the months in which it sells best, and its products with their prices in dollars.
RANGE = {
    "Kitchen": ((11, 12), {"Skillet": 49, "Chef's Knife": 69, "Stockpot": 79, "Cutting Board": 29, "Kettle": 55}),
    "Garden": ((4, 5, 6), {"Trowel": 14, "Watering Can": 27, "Planter": 39, "Pruner": 32, "Hammock": 89}),
    "Lighting": ((10, 11), {"Desk Lamp": 59, "Floor Lamp": 129, "Lantern": 35, "Pendant": 95, "Night Light": 18}),
    "Bedding": ((1, 12), {"Duvet": 139, "Pillow": 42, "Sheet Set": 85, "Wool Throw": 74, "Pillowcase": 19}),
    "Furniture": ((8, 9), {"Stool": 79, "Side Table": 119, "Bookcase": 219, "Armchair": 349, "Bench": 169}),
    "Bath": ((7,), {"Towel": 24, "Robe": 65, "Soap Dish": 12, "Mirror": 58, "Hamper": 44}),
}
BRANDS = {"Fernwick": 1.0, "Oakhollow": 1.35}  # with how dear each is
FIRST_NAMES = """Ada Amir Anya Ben Bruno Carla Chen Clara Dario Devi Elif Emil Farah Felix Greta Hana Hugo Ines Ivan
    Jade Jonas Kai Kenji Lena Leo Lucia Malik Mara Mei Nadia Nico Noor Olga Omar Pablo Priya Quinn Rafa Rosa Sami Sofia
    Tariq Tess Theo Uma Vera Wei Yara Yuki Zoë"""
LAST_NAMES = """Alderby Ashgrove Bellmoor Birchall Brandholt Calloran Corvane Dalmere Dunwick Eastvale Elmquist Farrowby
    Fenholt Galdren Greymoor Halvorn Hartwick Ibarro Isenmoor Jarnow Kestwick Kirimoto Larkham Lindevall Marlowen
    Montarel Nakahira Norcliff O'Darrow Okandu Pellwood Quillon Ravenholt Rosevale Saldero Stonemere Tavarin
    Thornley Ulverne Valcourt Varnell Westerby Wickmere Xandel Yarrowby Zelmont"""


def generate(path: str | Path, seed: int = 7) -> None:
    """Write the shop to a new SQLite file. The same seed gives the same data."""
    Path(path).touch(exist_ok=False)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(f"BEGIN; {SCHEMA}")
        for table, rows in _Shop(seed).rows.items():
            db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


class _Shop:
    """Plays three years of trade and keeps each table's rows."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.rows: dict[str, list[Row]] = defaultdict(list)
        self.prices: dict[int, int] = {}
        self.quality: dict[int, float] = {}
        self.demand: dict[int, dict[int, float]] = defaultdict(dict)  # by month, then product
        self.segments: dict[int, str] = {}
        for name in CHANNELS:
            self.add("channels", name)
        self.stock()
        self.trade()

    def add(self, table: str, *values: Any) -> int:
        row_id = len(self.rows[table]) + 1
        self.rows[table].append((row_id, *(str(v) if isinstance(v, datetime) else v for v in values)))
        return row_id

    def pick(self, weights: Mapping[T, float]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def after(self, moment: datetime, least_days: float, most_days: float) -> datetime:
        return moment + timedelta(seconds=int(86_400 * self.random.uniform(least_days, most_days)))

    def stock(self) -> None:
        for category, (best_months, goods) in RANGE.items():
            category_id = self.add("categories", category)
            for (good, dollars), (brand, markup) in product(goods.items(), BRANDS.items()):
                price = round(dollars * markup) * 100 - 1
                product_id = self.add("products", category_id, f"{brand} {good}", price)
                self.prices[product_id] = price
                self.quality[product_id] = self.random.uniform(3.3, 4.9)
                appeal = self.random.uniform(0.4, 1.6) / price**0.6
                for month in range(1, 13):
                    self.demand[month][product_id] = appeal * (2 if month in best_months else 1)
        self.add("products", 1, "Fernwick Egg Poacher", 2199)  # never sold

    def trade(self) -> None:
        times = sorted(self.order_times())
        sign_ups = [self.after(START, -365, 0) for _ in range(EARLY_CUSTOMERS)]
        sign_ups += [self.after(START, 0, (END - START).days) for _ in range(CUSTOMERS - EARLY_CUSTOMERS)]
        sign_ups.sort()
        appetites = list(accumulate(self.sign_up(sign_ups)))
        known = 0
        for moment in times:
            while known < CUSTOMERS and sign_ups[known] <= moment:
                known += 1
            self.order(self.random.choices(range(1, known + 1), cum_weights=appetites[:known])[0], moment)

    def order_times(self) -> Iterator[datetime]:
        for days in range((END - START).days):
            day = START + timedelta(days)
            expected = ORDERS_PER_DAY * YEARLY_GROWTH ** (days / 365) * SEASON[day.month - 1]
            expected *= 1.15 if day.weekday() >= 5 else 0.94
            for _ in range(round(expected * self.random.uniform(0.7, 1.3))):
                yield day + timedelta(hours=self.pick(HOURS), seconds=self.random.randrange(3600))

    def sign_up(self, moments: list[datetime]) -> Iterator[float]:
        """Add the customers, and yield how often each one buys."""
        names = self.random.sample(list(product(FIRST_NAMES.split(), LAST_NAMES.split())), CUSTOMERS)
        names[NAMESAKES[1] - 1] = names[NAMESAKES[0] - 1]
        for number, ((first, last), moment) in enumerate(zip(names, moments, strict=True), start=1):
            email = f"{last.lower()}{number}@example.com".replace("'", "") if self.random.random() < 0.93 else None
            self.segments[number] = self.pick(SEGMENTS)
            self.add("customers", f"{first} {last}", email, self.pick(COUNTRIES), self.segments[number], moment)
            yield 6 if number in NAMESAKES else min(self.random.lognormvariate(0, 0.8), 7)

    def order(self, customer_id: int, moment: datetime) -> None:
        coupon = self.pick(COUPONS)
        lines = self.basket(customer_id, moment, int(coupon[-2:]) if coupon else 0)
        carrier = self.pick(CARRIERS)
        shipped = self.after(moment, 0.3, 2.5)
        delivered = self.after(shipped, TRANSIT_DAYS[carrier] * 0.5, TRANSIT_DAYS[carrier] * 1.5)
        if self.random.random() < 0.07:
            status = CANCELLED
        else:
            status = DELIVERED if delivered < END else SHIPPED if shipped < END else PENDING
        channel_id = self.pick(dict(enumerate(CHANNEL_SHARES[moment.year], start=1)))
        total = sum(quantity * price for _, quantity, price in lines)
        order_id = self.add("orders", customer_id, channel_id, moment, status, coupon, total)
        for line in lines:
            self.add("order_items", order_id, *line)
        if status in (SHIPPED, DELIVERED):
            self.add("shipments", order_id, carrier, shipped, delivered if status == DELIVERED else None)
        if status == DELIVERED:
            self.after_sale(order_id, lines, delivered)

    def basket(self, customer_id: int, moment: datetime, percent_off: int) -> list[tuple[int, int, int]]:
        """An order's lines as (product, quantity, unit price)."""
        size = self.pick({1: 45, 2: 30, 3: 17, 4: 8})
        products = dict.fromkeys(self.pick(self.demand[moment.month]) for _ in range(size))
        quantities = {1: 78, 2: 17, 3: 5} if self.segments[customer_id] == "consumer" else {1: 40, 2: 30, 3: 18, 5: 12}
        # Prices rose by 4% a year to today's list price.
        share = (100 - percent_off) / 100 / 1.04 ** (END.year - 1 - moment.year)
        return [(product_id, self.pick(quantities), round(self.prices[product_id] * share)) for product_id in products]

    def after_sale(self, order_id: int, lines: list[tuple[int, int, int]], delivered: datetime) -> None:
        for product_id, quantity, price in lines:
            if self.random.random() < 0.035 and (moment := self.after(delivered, 1, 21)) < END:
                self.add("refunds", order_id, moment, self.pick(REASONS), quantity * price)
            if self.random.random() < 0.12 and (moment := self.after(delivered, 1, 30)) < END:
                rating = round(self.random.gauss(self.quality[product_id], 1))
                self.add("reviews", product_id, moment, min(5, max(1, rating)))

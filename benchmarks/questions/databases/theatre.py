"""A group of theatres that sells tickets: ten PascalCase tables with declared keys."""

import random
import sqlite3
from datetime import date, timedelta

SCHEMA = """
CREATE TABLE Venue (VenueId INTEGER PRIMARY KEY, Name TEXT, Town TEXT, Seats INTEGER);
CREATE TABLE Category (CategoryId INTEGER PRIMARY KEY, Name TEXT);
CREATE TABLE PriceBand (PriceBandId INTEGER PRIMARY KEY, Name TEXT);
CREATE TABLE Show (ShowId INTEGER PRIMARY KEY, Title TEXT, CategoryId INTEGER REFERENCES Category (CategoryId),
    MinimumAge INTEGER, RunningMinutes INTEGER);
CREATE TABLE Performance (PerformanceId INTEGER PRIMARY KEY, ShowId INTEGER REFERENCES Show (ShowId),
    VenueId INTEGER REFERENCES Venue (VenueId), PerformanceDate DATE, IsMatinee INTEGER);
CREATE TABLE Patron (PatronId INTEGER PRIMARY KEY, FirstName TEXT, LastName TEXT, Town TEXT, Email TEXT);
CREATE TABLE Staff (StaffId INTEGER PRIMARY KEY, FirstName TEXT, LastName TEXT, JobTitle TEXT);
CREATE TABLE Booking (BookingId INTEGER PRIMARY KEY, PatronId INTEGER REFERENCES Patron (PatronId),
    StaffId INTEGER REFERENCES Staff (StaffId), BookingDate DATE, Channel TEXT, Status TEXT, Total REAL);
CREATE TABLE BookingLine (BookingLineId INTEGER PRIMARY KEY, BookingId INTEGER REFERENCES Booking (BookingId),
    PerformanceId INTEGER REFERENCES Performance (PerformanceId),
    PriceBandId INTEGER REFERENCES PriceBand (PriceBandId), UnitPrice REAL, Quantity INTEGER);
CREATE TABLE Refund (RefundId INTEGER PRIMARY KEY, BookingId INTEGER REFERENCES Booking (BookingId),
    RefundDate DATE, Amount REAL, Reason TEXT);
"""
VENUES = [("Lantern Hall", "Leeds", 220), ("Corn Loft", "York", 140), ("Quayside Stage", "Durham", 90)]
VENUES += [("The Ropewalk", "Bristol", 260), ("Pump Yard", "Bath", 110), ("Tallow Studio", "Leeds", 60)]
CATEGORIES = ["Musical", "Drama", "Comedy", "Dance", "Opera", "Puppetry"]
BANDS = [("Stalls", 38), ("Circle", 29), ("Balcony", 17), ("Box", 55)]
TITLES = [f"The {a} {b}" for a in ("Paper", "Winter", "Copper", "Borrowed") for b in ("Orchard", "Ferry", "Crown")]
TITLES += ["Salt and Thunder", "Moth Parade", "Nine Umbrellas", "A Quiet Tuesday", "Otter's Wedding", "Low Tide Waltz"]
FIRST = "Ada Bram Cleo Dev Edda Finn Gita Hugo Isla Jory Kemi Lars Mina Noel Orla Piet Rhea Saul Tess Umar"
LAST = "Ashby Birtle Corran Dunmow Elwick Farrant Garside Holt Ibbot Jessop Kerrow Lomax Marrable Nuttall"
LAST += " Orme Pell Quarmby Rudge Sayle Tolley Urwin Varley"
TOWNS = ["Leeds", "Bristol", "York", "Bath", "Durham", "Harrogate", "Swindon", None]
START = date(2023, 1, 1)


def day(number: int) -> str:
    return (START + timedelta(days=min(number, 1095))).isoformat()


def build(db: sqlite3.Connection) -> None:
    rng = random.Random(4107)
    db.executescript(SCHEMA)

    def add(table: str, *row: object) -> int | None:
        return db.execute(f"INSERT INTO {table} VALUES (NULL{', ?' * len(row)})", row).lastrowid

    for venue in VENUES:
        add("Venue", *venue)
    for name in CATEGORIES:
        add("Category", name)
    for name, _ in BANDS:
        add("PriceBand", name)
    for number, title in enumerate(TITLES):
        category = None if number == 11 else number % 5 + 1
        add("Show", title, category, rng.choice([0, 5, 7, 8, 12, 14, 16]), rng.randrange(70, 181, 5))
    names = rng.sample([(first, last) for first in FIRST.split() for last in LAST.split()], 425)
    for number in range(5):
        add("Staff", *names.pop(), "Box office manager" if number == 0 else "Box office clerk")
    names[200] = names[40]
    for number, (first, last) in enumerate(names, 1):
        email = f"{first}.{last}{number}@example.com".lower() if rng.random() < 0.85 else None
        add("Patron", first, last, rng.choices(TOWNS, [9, 7, 5, 4, 3, 2, 2, 2])[0], email)
    days = sorted(int(20 + 1076 * rng.random() ** 0.88) for _ in range(360))
    for number in days:
        show = rng.choices(range(1, 17), [1 / (rank + 3) for rank in range(16)])[0]
        venue = rng.choices(range(1, 7), [7, 4, 2, 8, 3, 2])[0]
        add("Performance", show, venue, day(number), int(rng.random() < 0.3))
    for _ in range(3200):
        first = rng.randrange(len(days))
        booked = max(rng.randrange(15), days[first] - int(rng.expovariate(1 / 20)))
        patron = rng.choices(range(1, 401), [1 / (rank + 12) for rank in range(400)])[0]
        channel = rng.choices(["Online", "Phone", "Counter"], [6, 1.5, 2.5])[0]
        staff = None if channel == "Online" else rng.choices(range(1, 5), [1, 5, 3, 2])[0]
        status = "Cancelled" if rng.random() < 0.08 else "Confirmed"
        lines = []
        for _ in range(rng.choices([1, 2, 3], [6, 3, 1])[0]):
            performance = min(first + rng.choice([0, 0, 1, 4]), len(days) - 1) + 1
            band = rng.choices(range(4), [8, 6, 4, 1])[0]
            price = BANDS[band][1] + booked // 365 * 2 + rng.choice([-4.5, 0, 0, 3.5])
            lines.append((performance, band + 1, price, rng.choices([1, 2, 3, 4, 8], [5, 12, 3, 4, 1])[0]))
        total = sum(price * quantity for _, _, price, quantity in lines)
        booking = add("Booking", patron, staff, day(booked), channel, status, total)
        for line in lines:
            add("BookingLine", booking, *line)
        if status == "Confirmed" and rng.random() < 0.05:
            for _ in range(rng.choice([1, 1, 2])):
                reason = rng.choices(["Illness", "Restricted view", "Travel disruption", None], [5, 2, 3, 1])[0]
                add("Refund", booking, day(booked + rng.randint(1, 40)), total / 2, reason)
    db.commit()

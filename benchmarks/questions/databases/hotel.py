"""A small hotel chain: six snake_case tables with declared keys, money in cents and a numeric status."""

import random
import sqlite3
from datetime import date, timedelta

SCHEMA = """
CREATE TABLE hotels (id INTEGER PRIMARY KEY, name TEXT, city TEXT, country TEXT, stars INTEGER);
CREATE TABLE rooms (id INTEGER PRIMARY KEY, hotel_id INTEGER REFERENCES hotels (id), room_number TEXT,
    room_type TEXT, list_rate_cents INTEGER);
CREATE TABLE guests (id INTEGER PRIMARY KEY, full_name TEXT, home_country TEXT, loyalty_tier TEXT);
CREATE TABLE agencies (id INTEGER PRIMARY KEY, name TEXT, commission_pct REAL);
CREATE TABLE reservations (id INTEGER PRIMARY KEY, guest_id INTEGER REFERENCES guests (id),
    room_id INTEGER REFERENCES rooms (id), agency_id INTEGER REFERENCES agencies (id), booked_on DATE,
    check_in DATE, check_out DATE, nights INTEGER, status INTEGER, total_cents INTEGER);
CREATE TABLE extra_charges (id INTEGER PRIMARY KEY, reservation_id INTEGER REFERENCES reservations (id),
    charged_on DATE, kind TEXT, amount_cents INTEGER);
"""
HOTELS = [
    ("Casa Gaivota", "Lisbon", "Portugal", 4, 30),
    ("Ribeira Lodge", "Porto", "Portugal", 3, 18),
    ("Patio Azahar", "Seville", "Spain", 5, 14),
    ("Mirador Blanco", "Valencia", "Spain", 4, 22),
    ("Maison Tilleul", "Lyon", "France", 3, 10),
]
RATES = {"single": 1900, "double": 2900, "family": 3800, "suite": 6200}
AGENCIES = [("Bluefinch Travel", 15), ("Roamwell", 18), ("Tern Tours", 12), ("Kestrel Trips", 10), ("Oxbow Breaks", 9)]
EXTRAS = {"restaurant": 6000, "spa": 9000, "minibar": 1400, "parking": 2500, "laundry": 1800}
FIRST = "Alma Bruno Carys Dario Elke Fabio Greta Henk Ines Jonas Katja Luc Marit Nuno Odile Pavel Rosa Sven"
FIRST += " Tilda Ugo Vera Wim Yara Zeno"
LAST = "Abrel Bastin Corvo Delmar Eckel Faure Gondar Haas Ivers Jurado Kolb Lanza Morel Nobre Olmo Prins"
LAST += " Quiros Renke Salgo Thiel Ulmer Vidal Wessel Yuste Zandt Arnal Brink Costal Dorn Espin"
COUNTRIES = ["Germany", "United Kingdom", "Spain", "France", "Portugal", "Netherlands", "Canada", None]
START = date(2023, 1, 1)


def day(number: int) -> str:
    return (START + timedelta(days=number)).isoformat()


def build(db: sqlite3.Connection) -> None:
    rng = random.Random(9321)
    db.executescript(SCHEMA)

    def add(table: str, *row: object) -> int | None:
        return db.execute(f"INSERT INTO {table} VALUES (NULL{', ?' * len(row)})", row).lastrowid

    rooms = []
    for name, city, country, stars, size in HOTELS:
        hotel = add("hotels", name, city, country, stars)
        for number in range(size):
            kind = rng.choices(list(RATES), [3, 6, 2, 2])[0]
            rate = RATES[kind] * stars
            rooms.append((add("rooms", hotel, str(101 + number), kind, rate), rate))
    for agency in AGENCIES:
        add("agencies", *agency)
    names = rng.sample([f"{first} {last}" for first in FIRST.split() for last in LAST.split()], 700)
    names[300] = names[60]
    for name in names:
        country = rng.choices(COUNTRIES, [8, 7, 5, 4, 3, 2, 1, 1])[0]
        add("guests", name, country, rng.choices([None, "silver", "gold", "platinum"], [12, 5, 2, 1])[0])
    season = [(1 + number / 2500) * (1.7 if 150 < number % 365 < 260 else 1) for number in range(1095)]
    taken = set()
    for arrival in sorted(rng.choices(range(1095), season, k=4200)):
        room, rate = rng.choice(rooms[:-2])
        nights = min(rng.choices([1, 2, 3, 4, 5, 7, 10], [8, 10, 7, 4, 2, 2, 1])[0], 1095 - arrival)
        slots = {(room, arrival + night) for night in range(nights)}
        if slots & taken:
            continue
        taken |= slots
        guest = rng.choices(range(1, 671), [1 / (rank + 25) for rank in range(670)])[0]
        agency = rng.choices([None, 1, 2, 3, 4], [10, 5, 4, 2, 1])[0]
        booked = max(0, arrival - int(rng.expovariate(1 / 28)))
        status = rng.choices([1, 2, 3], [86, 14 if agency else 7, 3])[0]
        total = round(rate * rng.uniform(0.8, 1.25)) * nights
        dates = (day(booked), day(arrival), day(arrival + nights))
        reservation = add("reservations", guest, room, agency, *dates, nights, status, total)
        for _ in range(rng.choice([0, 0, 1, 1, 2, 3]) if status == 1 else 0):
            kind = rng.choices(list(EXTRAS), [6, 2, 5, 3, 1])[0]
            amount = round(EXTRAS[kind] * rng.uniform(0.4, 1.8)) * (-1 if rng.random() < 0.02 else 1)
            add("extra_charges", reservation, day(arrival + rng.randint(0, nights)), kind, amount)
    db.commit()

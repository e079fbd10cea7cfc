"""A haulage firm: shipments between depots, drivers and their supervisors, and permits, with declared keys."""

import random
import sqlite3
from datetime import date, timedelta

FIRST_DAY = date(2023, 1, 1)
LAST_DAY = date(2025, 12, 31)
SCHEMA = """
CREATE TABLE depots (id INTEGER PRIMARY KEY, name TEXT NOT NULL, region TEXT NOT NULL);
CREATE TABLE clients (id INTEGER PRIMARY KEY, name TEXT NOT NULL, industry TEXT);
CREATE TABLE vehicles (id INTEGER PRIMARY KEY, plate TEXT NOT NULL, body_type TEXT NOT NULL, capacity_kg INTEGER);
CREATE TABLE drivers (id INTEGER PRIMARY KEY, full_name TEXT NOT NULL, hired_on TEXT NOT NULL,
    home_depot_id INTEGER REFERENCES depots(id), supervisor_id INTEGER REFERENCES drivers(id));
CREATE TABLE permits (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE driver_permits (driver_id INTEGER REFERENCES drivers(id), permit_id INTEGER REFERENCES permits(id),
    PRIMARY KEY (driver_id, permit_id));
CREATE TABLE shipments (id INTEGER PRIMARY KEY, client_id INTEGER NOT NULL REFERENCES clients(id),
    from_depot_id INTEGER NOT NULL REFERENCES depots(id), to_depot_id INTEGER NOT NULL REFERENCES depots(id),
    driver_id INTEGER REFERENCES drivers(id), vehicle_id INTEGER REFERENCES vehicles(id), shipped_on TEXT NOT NULL,
    due_on TEXT NOT NULL, delivered_on TEXT, status TEXT NOT NULL, weight_kg INTEGER, distance_km INTEGER, charge REAL);
"""
DEPOTS = ["Kelderby", "Wexmoor", "Tarnside", "Ludwell", "Hexford", "Norcastle", "Brinsea", "Yarrowgate"]
REGIONS = ["North", "South", "North", "West", "East", "North", "South", "East"]
BRANDS = ["Alderpoint", "Bexhollow", "Corvane", "Dunmarrow", "Eskfell", "Fennick", "Garrowby", "Holmvale", "Isenby"]
GIVEN = ["Arlo", "Bea", "Cato", "Dara", "Emil", "Faye", "Gus", "Hana"]
FAMILY = ["Tollwick", "Varnell", "Oakhurst", "Pemberly", "Skellow", "Rudgate"]
BODIES = [("curtainsider", 24000), ("box", 9000), ("refrigerated", 18000), ("flatbed", 22000)]


def insert(db: sqlite3.Connection, table: str, *values: object) -> None:
    row = [value.isoformat() if isinstance(value, date) else value for value in values]
    db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def build(db: sqlite3.Connection) -> None:
    rng = random.Random(9053)
    db.executescript(SCHEMA)
    for depot, (name, region) in enumerate(zip(DEPOTS, REGIONS, strict=True), 1):
        insert(db, "depots", depot, name, region)
    clients = [f"{brand} {suffix}" for brand in BRANDS for suffix in ["Ltd", "Group", "Trading", "Supplies", "Works"]]
    rng.shuffle(clients)
    clients[37] = clients[30]
    for client, name in enumerate(clients, 1):
        industry = rng.choices(["food", "construction", "retail", "chemicals", None], [30, 25, 22, 15, 8])[0]
        insert(db, "clients", client, name, industry)
    fleet = rng.choices(BODIES, [4, 3, 2, 2], k=24)
    for vehicle, (body, capacity) in enumerate(fleet, 1):
        insert(db, "vehicles", vehicle, f"HX-{300 + 17 * vehicle}", body, capacity)
    for permit, name in enumerate(["Hazardous goods", "Cold chain", "Oversize load", "Forklift", "Livestock"], 1):
        insert(db, "permits", permit, name)
    people = rng.sample([f"{given} {family}" for given in GIVEN for family in FAMILY], 34)
    hired = sorted(FIRST_DAY + timedelta(0 if index < 3 else int(900 * rng.random() ** 3)) for index in range(34))
    for driver, name in enumerate(people, 1):
        boss = None if driver == 1 else 1 if driver <= 5 else rng.choices([2, 3, 4, 5], [4, 3, 2, 1])[0]
        insert(db, "drivers", driver, name, hired[driver - 1], rng.randint(1, 7), boss)
        for permit in rng.sample([1, 2, 3, 4], rng.choice([0, 1, 1, 2, 2, 3])):
            insert(db, "driver_permits", driver, permit)
    places = [(rng.randint(0, 500), rng.randint(0, 600)) for _ in DEPOTS]
    days = sorted(FIRST_DAY + timedelta(int(1096 * rng.random() ** 0.85)) for _ in range(4200))
    for shipment, shipped in enumerate(days, 1):
        client = rng.choices(range(1, 43), [1 / rank for rank in range(1, 43)])[0]
        origin = rng.choices(range(8), [28, 20, 15, 12, 10, 7, 5, 3])[0]
        target = rng.choices(range(8), [0 if depot == origin else 6 + depot * 5 % 13 for depot in range(8)])[0]
        crew = [driver for driver in range(2, 34) if hired[driver - 1] <= shipped]
        driver = rng.choices(crew, [1 + driver % 5 for driver in crew])[0] if rng.random() > 0.03 else None
        vehicle = rng.randint(1, 22)
        km = 40 + abs(places[origin][0] - places[target][0]) + abs(places[origin][1] - places[target][1])
        weight = int(fleet[vehicle - 1][1] * rng.uniform(0.1, 1))
        due = min(shipped + timedelta(2 + km // 400), LAST_DAY)
        arrived = shipped + timedelta(1 + km // 400 + rng.choices([0, 1, 2, 4], [48, 36, 11, 5])[0])
        status = rng.choices(["delivered", "cancelled", "lost"], [94, 5, 1])[0]
        status = "in transit" if status == "delivered" and arrived > LAST_DAY else status
        arrived = arrived if status == "delivered" else None
        charge = round((80 + km * 0.9 + weight * 0.025) * rng.uniform(0.85, 1.2), 2) if status != "cancelled" else 0
        keys = (shipment, client, origin + 1, target + 1, driver, vehicle)
        insert(db, "shipments", *keys, shipped, due, arrived, status, weight, km, charge)
    db.commit()

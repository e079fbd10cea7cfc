"""A school that sells courses to adults: classes, learners, enrolments and payments, with declared keys."""

import random
import sqlite3
from datetime import date, timedelta

FIRST_DAY = date(2023, 1, 1)
LAST_DAY = date(2025, 12, 31)
SCHEMA = """
CREATE TABLE centres (id INTEGER PRIMARY KEY, name TEXT NOT NULL, town TEXT NOT NULL);
CREATE TABLE tutors (id INTEGER PRIMARY KEY, full_name TEXT NOT NULL, contract_type TEXT NOT NULL);
CREATE TABLE courses (id INTEGER PRIMARY KEY, title TEXT NOT NULL, subject TEXT NOT NULL, taught_hours INTEGER);
CREATE TABLE classes (id INTEGER PRIMARY KEY, course_id INTEGER NOT NULL REFERENCES courses (id),
    centre_id INTEGER NOT NULL REFERENCES centres (id), tutor_id INTEGER REFERENCES tutors (id),
    starts_on DATE NOT NULL, ends_on DATE NOT NULL, seats INTEGER, tutor_pay REAL, room_hire REAL);
CREATE TABLE employers (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE learners (id INTEGER PRIMARY KEY, full_name TEXT NOT NULL, age_band TEXT, heard_from TEXT);
CREATE TABLE enrolments (id INTEGER PRIMARY KEY, learner_id INTEGER NOT NULL REFERENCES learners (id),
    class_id INTEGER NOT NULL REFERENCES classes (id), employer_id INTEGER REFERENCES employers (id),
    enrolled_on DATE NOT NULL, status TEXT NOT NULL, fee REAL NOT NULL, discount REAL NOT NULL, rating INTEGER);
CREATE TABLE payments (id INTEGER PRIMARY KEY, enrolment_id INTEGER NOT NULL REFERENCES enrolments (id),
    paid_on DATE NOT NULL, kind TEXT NOT NULL, method TEXT NOT NULL, amount REAL NOT NULL);
"""
CENTRES = [("Corn Hall", "Averley"), ("The Ropewalk", "Averley"), ("Mill Yard", "Dunsop"), ("Old Library", "Keswold")]
COURSES = {  # subject: title and taught hours
    "Languages": [("Spanish from Scratch", 30), ("Italian Conversation", 20), ("Japanese Basics", 36)],
    "Business": [("Bookkeeping", 40), ("Leading a Team", 16), ("Public Speaking", 8)],
    "Computing": [("Spreadsheets at Work", 12), ("First Steps in Coding", 48), ("Build a Website", 24)],
    "Crafts": [("Wheel Pottery", 18), ("Upholstery", 32), ("Life Drawing", 14)],
    "Cookery": [("Bread Making", 6), ("Knife Skills", 4), ("Cheese Making", 10)],
}
EMPLOYERS = ["Harbrook Water", "Lintel & Rowe", "Sedgeway Care", "Tamsett Foods", "Orrin Motors", "Pellam Print"]
GIVEN = "Abi Boris Celia Dinesh Esme Farid Gwen Hamish Imke Jude Kemi Lorcan Maud Nils Orla Piers Rhea Saul Tove Una"
FAMILY = [a + b for a in ["Hather", "Lang", "Mel", "Nether", "Rad", "Stan", "Wal"] for b in ["cote", "den", "ham"]]
FAMILY += [a + b for a in ["Bel", "Cran", "Ever", "Gold", "Kings", "Whit"] for b in ["acre", "fold", "ney", "shaw"]]
SOURCES = ["web search", "friend", "brochure", "social media", None]


def build(db: sqlite3.Connection) -> None:
    rng = random.Random(7714)
    db.executescript(SCHEMA)

    def add(table: str, *values: object) -> int | None:
        row = [value.isoformat() if isinstance(value, date) else value for value in values]
        return db.execute(f"INSERT INTO {table} VALUES (NULL{', ?' * len(row)})", row).lastrowid

    for centre in CENTRES:
        add("centres", *centre)
    for employer in EMPLOYERS:
        add("employers", employer)
    courses = [(title, subject, hours) for subject, offer in COURSES.items() for title, hours in offer]
    for course in courses:
        add("courses", *course)
    names = rng.sample([f"{given} {family}" for given in GIVEN.split() for family in FAMILY], 876)
    for _ in range(16):
        add("tutors", names.pop(), rng.choice(["staff", "freelance", "freelance"]))
    names[410] = names[95]
    for name in names:
        age = rng.choices(["18-29", "30-44", "45-59", "60+", None], [20, 34, 25, 17, 4])[0]
        add("learners", name, age, rng.choices(SOURCES, [36, 25, 14, 18, 7])[0])
    keenness = [1 / (rank + 60) for rank in range(len(names))]
    for start in sorted(FIRST_DAY + timedelta(45 + int(1010 * rng.random() ** 0.85)) for _ in range(270)):
        course = rng.choices(range(14), [14, 8, 4, 9, 6, 5, 12, 7, 4, 11, 3, 6, 8, 3])[0]
        _, subject, hours = courses[course]
        end = min(start + timedelta(7 * (hours // 4)), LAST_DAY)
        centre = rng.choices([1, 2, 3, 4], [42, 26, 21, 11])[0]
        tutor = course // 3 * 3 + rng.choices([1, 2, 3], [5, 3, 2])[0] if rng.random() > 0.03 else None
        seats = rng.choice([10, 12, 16, 20, 24])
        costs = (round(hours * rng.uniform(32, 48), 2), hours * [14, 11, 9, 6][centre - 1])
        group = add("classes", course + 1, centre, tutor, start, end, seats, *costs)
        fee = 40 + hours * (9 + start.year - 2023)
        demand = int(seats * rng.uniform(0.3, 1.05)) if rng.random() > 0.02 else 0
        for learner in dict.fromkeys(rng.choices(range(1, len(names) + 1), keenness, k=demand)):
            sponsored = rng.random() < (0.4 if subject in ("Business", "Computing") else 0.05)
            employer = rng.choices([1, 2, 3, 4, 5], [9, 6, 4, 2, 1])[0] if sponsored else None
            enrolled = max(FIRST_DAY, start - timedelta(1 + int(rng.expovariate(1 / 22))))
            status = rng.choices(["completed", "withdrawn", "cancelled"], [80, 4 + hours / 3, 9])[0]
            status = "studying" if status == "completed" and end == LAST_DAY else status
            discount = round(fee * rng.choices([0, 0.1, 0.25], [68, 22, 10])[0], 2)
            rated = status == "completed" and rng.random() < 0.7
            rating = rng.choices([1, 2, 3, 4, 5], [2, 5, 15, 38, 25 + 9 * (course % 5)])[0] if rated else None
            enrolment = add("enrolments", learner, group, employer, enrolled, status, fee, discount, rating)
            method = "bank transfer" if employer else rng.choices(["card", "bank transfer", "cash"], [76, 15, 9])[0]
            parts = 2 if hours >= 24 and status != "cancelled" and rng.random() < 0.6 else 1
            amount = round((fee - discount) / parts, 2)
            if rng.random() < (0.4 if status == "cancelled" else 0.03):
                continue
            first = min(enrolled + timedelta(rng.randint(10, 40) if employer else rng.randint(0, 3)), LAST_DAY)
            for part in range(parts):
                add("payments", enrolment, min(first + timedelta(30 * part), LAST_DAY), "payment", method, amount)
            if status == "cancelled" or (status == "withdrawn" and rng.random() < 0.3):
                refunded = min(max(first, start) + timedelta(rng.randint(1, 20)), LAST_DAY)
                returned = amount if status == "cancelled" else round(amount / 2, 2)
                add("payments", enrolment, refunded, "refund", method, returned)
    db.commit()

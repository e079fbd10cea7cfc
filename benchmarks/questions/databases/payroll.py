"""An HR spreadsheet with one row for each employee, past or present, under clipped headings."""

import random
import sqlite3
from datetime import date, timedelta

SCHEMA = """
CREATE TABLE staff (
    empno INTEGER, emp_nm TEXT, dept TEXT, loc TEXT, grd TEXT, mgr_no INTEGER,
    hire_dt TEXT, leave_dt TEXT, leave_rsn TEXT, ann_sal INTEGER, bonus_amt INTEGER, wk_hrs REAL, remote_yn TEXT
)
"""
FIRST_NAMES = ["Ada", "Bram", "Cleo", "Dev", "Elin", "Femi", "Gus", "Hana", "Idris", "Jo", "Kit", "Lena", "Milo", "Nia"]
SURNAME_STARTS = ["Ash", "Brack", "Cold", "Dun", "Fen", "Gar", "Hol", "Kest", "Mar", "Oller", "Pen", "Thorn"]
SURNAME_ENDS = ["bury", "combe", "dale", "garth", "holt", "mere", "stow", "wick"]
DEPARTMENTS = {  # share of the staff, pay factor, chance of leaving
    "Operations": (30, 0.92, 0.27),
    "Customer Support": (22, 0.85, 0.38),
    "Engineering": (18, 1.28, 0.16),
    "Sales": (14, 1.05, 0.32),
    "Finance": (7, 1.12, 0.15),
    "Marketing": (5, 1.0, 0.22),
    "Legal": (2, 1.35, 0.0),
    None: (2, 0.95, 0.2),
}
OFFICES = {"Leeds": 40, "Bristol": 26, "Glasgow": 19, "Cardiff": 11, "Belfast": 4}
BASE_PAY = {"G1": 25000, "G2": 31000, "G3": 39000, "G4": 50000, "G5": 65000, "G6": 86000}
REASONS = {"Resigned": 58, "End of contract": 15, "Redundancy": 10, "Dismissed": 8, "Retired": 5, None: 4}
FIRST_DAY = date(2023, 1, 1)
LAST_DAY = date(2025, 12, 31)
MANAGERS = 40


def pick(rng: random.Random, weights: dict) -> str | None:
    return rng.choices(list(weights), list(weights.values()))[0]


def make_names(rng: random.Random, count: int) -> list[str]:
    names = [f"{first} {start}{end}" for first in FIRST_NAMES for start in SURNAME_STARTS for end in SURNAME_ENDS]
    chosen = rng.sample(names, count)
    chosen[700] = chosen[300]  # two people share a name
    return chosen


def build(db: sqlite3.Connection) -> None:
    rng = random.Random(9052)
    db.execute(SCHEMA)
    shares = {name: figures[0] for name, figures in DEPARTMENTS.items()}
    manager_weights = [1 / (rank + 3) for rank in range(MANAGERS)]
    for index, name in enumerate(make_names(rng, 1250)):
        is_manager = index < MANAGERS
        department = pick(rng, shares)
        _, pay_factor, leaving_chance = DEPARTMENTS[department]
        grade = rng.choices(list(BASE_PAY), [0, 0, 0, 0, 1, 1] if is_manager else [27, 31, 22, 13, 6, 1])[0]
        manager = None if is_manager else 1001 + rng.choices(range(MANAGERS), manager_weights)[0]
        hired = FIRST_DAY + timedelta(days=rng.randrange(30 if is_manager else 1096))
        leaving = hired + timedelta(days=rng.randint(14, 640))
        has_left = not is_manager and rng.random() < leaving_chance * 1.3 and leaving <= LAST_DAY
        left = leaving.isoformat() if has_left else None
        reason = pick(rng, REASONS) if has_left else None
        hours = rng.choices([37.5, 30.0, 22.5, 15.0], [80, 9, 8, 3])[0]
        salary = round(BASE_PAY[grade] * pay_factor * rng.uniform(0.92, 1.15) * hours / 37.5)
        bonus = round(salary * rng.uniform(0.02, 0.12)) if rng.random() < 0.55 else 0
        remote = "Y" if rng.random() < (0.55 if department == "Engineering" else 0.22) else "N"
        job = (1001 + index, name, department, pick(rng, OFFICES), grade, manager)
        row = (*job, hired.isoformat(), left, reason, salary, bonus, hours, remote)
        db.execute(f"INSERT INTO staff VALUES ({', '.join('?' * len(row))})", row)
    db.commit()

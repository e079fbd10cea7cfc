"""The time of `link` on 200 and on 2,000 tables: the first ever, the first after reopening, and warm."""

import os
import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from itertools import product
from pathlib import Path

import sqlagent

AREAS = "sales finance stock payroll support legal fleet retail export audit".split()  # noqa: SIM905
THINGS = """customer invoice order payment supplier product shipment contract ticket budget employee branch campaign
refund account vehicle licence project asset claim""".split()  # noqa: SIM905
PARTS = "main line note status event owner target summary rule review".split()  # noqa: SIM905
FIELDS = "name amount date code country total rate level".split()  # noqa: SIM905
QUESTIONS = [f"Total {a} amount by {b} country in each month" for a, b in zip(THINGS, reversed(THINGS), strict=True)]


def build(path: Path, size: int) -> None:
    chance = random.Random(0)
    names = chance.sample(["_".join(parts) for parts in product(AREAS, THINGS, PARTS)], size)
    fields = ["_".join(parts) for parts in product(THINGS, FIELDS)]
    script = (
        f"CREATE TABLE {name}(id INTEGER PRIMARY KEY, up INT REFERENCES {chance.choice(names)}(id), "
        f"{chance.choice(names)}_id INT, {', '.join(f'{field} TEXT' for field in chance.sample(fields, 14))});"
        for name in names
    )
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"BEGIN; {''.join(script)} COMMIT;")


def seconds(assistant: sqlagent.Assistant, question: str) -> float:
    started = time.perf_counter()
    assert assistant.link(question).tables
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SQLAGENT_HOME"] = folder
        sqlagent.connect().link("orders")  # pays for imports and the model
        warm = []
        for size in (200, 2_000):
            build(path := Path(folder, f"{size}.db"), size)
            with sqlagent.connect(path) as first, sqlagent.connect(path) as again:
                cold, reopened = seconds(first, QUESTIONS[0]), seconds(again, QUESTIONS[0])
                for question in QUESTIONS:  # stored values are read a hundred tables at a time
                    again.link(question)
                warm.append(statistics.median(seconds(again, question) for question in QUESTIONS))
            print(f"{size} tables: first {cold:.2f} s, reopened {reopened:.2f} s, warm {warm[-1] * 1000:.0f} ms")
        print(f"Ten times the tables cost {warm[1] / warm[0]:.1f} times as much, warm.")


if __name__ == "__main__":
    main()

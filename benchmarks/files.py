"""Time and peak memory to load a CSV and query it: `python benchmarks/files.py [MEGABYTES]` (default 1000)."""

import os
import random
import resource
import sys
import tempfile
import time
from decimal import Decimal
from pathlib import Path

import sqlagent


def write_sales(path, megabytes):
    """Gives the number of rows and the sum of their amounts."""
    chance, rows, cents = random.Random(0), 0, 0
    with path.open("w", encoding="utf-8") as file:
        file.write("id,city,day,amount,zip,quantity,comment\n")
        while file.tell() < megabytes * 1_000_000:
            for _ in range(10_000):
                rows, amount = rows + 1, chance.randrange(1_000_000)
                cents += amount
                file.write(
                    f"{rows},{chance.choice(['Köln', 'Oslo', 'Lima'])},{rows % 12 + 1}/{rows % 28 + 1}/2025,"
                    f'"${amount / 100:,.2f}",{amount % 99_999:05},{rows % 9},parcel {chance.getrandbits(96):x} sent\n'
                )
    return rows, Decimal(cents) / 100


def main():
    megabytes = int(sys.argv[1]) if sys.argv[1:] else 1000
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SQLAGENT_HOME"] = str(Path(folder) / "home")
        path = Path(folder) / "sales.csv"
        expected = write_sales(path, megabytes)
        for visit in ("first", "second"):
            started = time.perf_counter()
            with sqlagent.connect(path) as sa:
                sa.link("total amount by city")
                found = sa.run("SELECT count(*), sum(amount) FROM sales").rows
            assert [tuple(row) for row in found] == [expected], found
            print(f"{megabytes} MB, {expected[0]:,} rows, {visit} connection: {time.perf_counter() - started:.1f} s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"Peak memory: {peak:,.0f} MB")


if __name__ == "__main__":
    main()

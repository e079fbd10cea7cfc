"""What a long list of ids costs, in SQL and in a question: python benchmarks/long_lists.py

It fails if checking 100 codes takes over 20 times as long as the query, or if the time for a question grows much faster
than its list.
"""

import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import sqlagent

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from scripted import Says, ScriptedServer

ROWS = 200_000
MOST_TIMES_THE_QUERY = 20
SHORT, LONG = 100, 800
MOST_GROWTH = 1.5 * LONG / SHORT


def seconds(work: Callable[[], object]) -> float:
    """Of the CPU, and the best of three."""
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def checking(sa: sqlagent.Assistant, db: sqlite3.Connection) -> bool:
    half_stored = ", ".join(f"'P-{n}'" for n in range(ROWS - 50, ROWS + 50))
    sql = f"SELECT COUNT(*) FROM parcels WHERE code IN ({half_stored})"
    bare, checked = seconds(lambda: db.execute(sql).fetchall()), seconds(lambda: sa.run(sql))
    print(f"IN list of 100 codes: {checked:.3f} s, which is {checked / bare:.1f} times the query's {bare:.3f} s")
    return checked <= MOST_TIMES_THE_QUERY * bare


def asking(sa: sqlagent.Assistant, server: ScriptedServer, column: str, form: str) -> bool:
    def cost(count: int) -> float:
        ids = [form.format(n) for n in range(1_500, 1_500 + count)]
        sql = f"SELECT SUM(weight) FROM parcels WHERE {column} IN ({', '.join(ids)})"
        server.replies[:] = [Says(sql, usage={"prompt_tokens": 20_000, "completion_tokens": len(sql)})]
        question = f"What is the total weight of parcels {', '.join(ids)}?".replace("'", "")
        assert sa.ask(question).rows == [(1.5 * count,)]
        return seconds(lambda: sa.ask(question))

    short, long = cost(SHORT), cost(LONG)
    print(f"Question by {column}: {short:.2f} s for {SHORT}, and {long:.2f} s for {LONG}")
    return long <= MOST_GROWTH * short


def main(folder: Path) -> bool:
    os.environ.update(SQLAGENT_HOME=str(folder / "home"), SQLAGENT_EMBEDDING_MODEL="none")
    with closing(sqlite3.connect(folder / "post.db")) as db, ScriptedServer("") as server:
        db.execute("CREATE TABLE parcels (id INTEGER PRIMARY KEY, code TEXT, weight REAL)")
        db.executemany("INSERT INTO parcels VALUES (?, ?, 1.5)", ((n, f"P-{n}") for n in range(ROWS)))
        db.commit()
        with sqlagent.connect(folder / "post.db", **server.settings) as sa:
            return all([checking(sa, db), asking(sa, server, "id", "{}"), asking(sa, server, "code", "'P-{}'")])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if main(Path(scratch)) else 1)

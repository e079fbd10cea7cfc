"""How long compiling takes, beside MetricFlow: python benchmarks/typed_queries/compiling.py

Ten queries go from their parts to SQL text in one and then in the other, round after round. Each round filters on
another value, so that neither can hand back a whole earlier result. The two statements must give the same rows.
MetricFlow is installed into an environment of its own. It fails unless we are ten times faster in all.

Where the system allows it, both run on one core, since cores differ in speed from moment to moment. A process that
has waited is slow for a moment, which weighs more on the shorter job. So the ratio is also given for the two taking
turns after each query.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median

import duckdb
import shop
from platformdirs import user_cache_path

import sqlagent
from sqlagent.assistant import team_of
from sqlagent.metrics.compiler import compile_plan
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.resolving import resolve

TARGET, ROUNDS, PEER = 10, 30, "metricflow==0.213.0"
NAMES = {
    "month": "metric_time__month",
    "year": "metric_time__year",
    "customers.country": "customer__country",
    "orders.channel": "sale__channel",
    "growth(revenue)": "revenue_growth",
}
QUERIES = [
    {"metrics": ["revenue"]},
    {"metrics": ["revenue"], "by": ["month"]},
    {"metrics": ["revenue", "order_count", "buyers"], "by": ["customers.country"]},
    {"metrics": ["revenue"], "by": ["orders.channel"], "period": "2024"},
    {"metrics": ["revenue"], "by": ["customers.country"], "order": ["-revenue"], "limit": 5},
    {"metrics": ["margin"], "by": ["year", "orders.channel"]},
    {"metrics": ["revenue", "web_revenue"], "by": ["year"]},
    {"metrics": ["revenue", "ticket_count"], "by": ["customers.country"]},
    {"metrics": ["tickets_per_order"], "by": ["month"], "period": "2024"},
    {"metrics": ["growth(revenue)"], "by": ["month"], "period": "2024"},
]


def peer_python() -> Path:
    home = user_cache_path("sqlagent-benchmarks") / PEER
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (home / "installed").exists():
        venv.create(home, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", PEER], check=True)
        (home / "installed").touch()
    return python


def peer_request(query: dict, left_out: str) -> str:
    request = {
        "metric_names": [NAMES.get(name, name) for name in query["metrics"]],
        "group_by_names": [NAMES[name] for name in query.get("by", ())],
        "where_constraints": [f"{{{{ Dimension('customer__country') }}}} <> '{left_out}'"],
        "order_by_names": query.get("order"),
        "limit": query.get("limit"),
    }
    if year := query.get("period"):
        request |= {"time_constraint_start": f"{year}-01-01", "time_constraint_end": f"{year}-12-31"}
    return json.dumps(request)


def compile_here(team, query: dict, left_out: str) -> tuple[float, str]:
    started = time.perf_counter()
    typed = MetricQuery.of({**query, "where": f"customers.country <> '{left_out}'"})
    sql = compile_plan(resolve(typed, team.database, team.expert.definitions), team.database).sql
    return time.perf_counter() - started, sql


def compile_in_peer(peer: subprocess.Popen, query: dict, left_out: str) -> tuple[float, str]:
    print(peer_request(query, left_out), file=peer.stdin, flush=True)
    return json.loads(peer.stdout.readline())


def race(sides: list, at_a_time: int) -> list[list[float]]:
    """Each side's median seconds for each query."""
    times = [[[] for _ in QUERIES] for _ in sides]
    for turn, first in product(range(ROUNDS), range(0, len(QUERIES), at_a_time)):
        for side, own in zip(sides, times, strict=True):
            for place in range(first, first + at_a_time):
                own[place].append(side(QUERIES[place], f"land {at_a_time}-{turn}")[0])
    return [[median(each) for each in own] for own in times]


def summary(ours: list[float], theirs: list[float]) -> str:
    return f"{sum(ours) * 1000:.1f} ms against {sum(theirs) * 1000:.0f} ms, {sum(theirs) / sum(ours):.1f} times"


def main(folder: Path) -> bool:
    os.environ["SQLAGENT_HOME"] = str(folder / "home")
    with duckdb.connect(folder / "shop.duckdb") as db:
        db.execute(";".join(shop.script(20_000)))
        db.execute("CREATE TABLE days AS SELECT DATE '2021-01-01' + CAST(i AS INT) AS day FROM range(2200) AS n(i)")
    (folder / "terms.yaml").write_text(shop.KNOWLEDGE)
    command = [peer_python(), Path(__file__).with_name("metricflow_side.py")]
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # the peer inherits it
    with (
        sqlagent.connect(folder / "shop.duckdb", folder / "terms.yaml") as sa,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer,
    ):
        team = team_of(sa)
        sides = [partial(compile_here, team), partial(compile_in_peer, peer)]
        for query in QUERIES:
            rows = [shop.comparable(team.database.execute(side(query, "land 0")[1]).rows) for side in sides]
            assert rows[0] and rows[0] == rows[1], (query, rows)
        ours, theirs = race(sides, at_a_time=len(QUERIES))
        in_turns = race(sides, at_a_time=1)

    for query, own, other in zip(QUERIES, ours, theirs, strict=True):
        print(f"{summary([own], [other])}: {query}")
    print(f"Taking turns after each query: {summary(*in_turns)}")
    print(f"All ten in a row: {summary(ours, theirs)} (target: {TARGET})")
    return sum(theirs) / sum(ours) >= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(not main(Path(temporary)))

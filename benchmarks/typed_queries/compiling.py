"""How long compiling takes, beside MetricFlow: python benchmarks/typed_queries/compiling.py

Ten queries go from their parts to SQL text in each, turn by turn, after one round to warm both. Each round filters
on another value, so that neither can hand back a whole earlier result. The two statements must give the same rows.
MetricFlow is installed into an environment of its own. It fails unless we are ten times faster in all.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import venv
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

TARGET, ROUNDS, PEER = 10, 15, "metricflow==0.213.0"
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


def main(folder: Path) -> bool:
    os.environ["SQLAGENT_HOME"] = str(folder / "home")
    with duckdb.connect(folder / "shop.duckdb") as db:
        db.execute(";".join(shop.script(20_000)))
        db.execute("CREATE TABLE days AS SELECT DATE '2021-01-01' + CAST(i AS INT) AS day FROM range(2200) AS n(i)")
    (folder / "terms.yaml").write_text(shop.KNOWLEDGE)
    side = [peer_python(), Path(__file__).with_name("metricflow_side.py")]
    ours, theirs = [[] for _ in QUERIES], [[] for _ in QUERIES]
    with (
        sqlagent.connect(folder / "shop.duckdb", folder / "terms.yaml") as sa,
        subprocess.Popen(side, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer,
    ):
        team = team_of(sa)
        for turn in range(ROUNDS + 1):
            for place, query in enumerate(QUERIES):
                started = time.perf_counter()
                typed = MetricQuery.of({**query, "where": f"customers.country <> 'land {turn}'"})
                sql = compile_plan(resolve(typed, team.database, team.expert.definitions), team.database).sql
                ours[place].append(time.perf_counter() - started)
                print(peer_request(query, f"land {turn}"), file=peer.stdin, flush=True)
                seconds, peer_sql = json.loads(peer.stdout.readline())
                theirs[place].append(seconds)
                if not turn:
                    rows = [shop.comparable(team.database.execute(each).rows) for each in (sql, peer_sql)]
                    assert rows[0] and rows[0] == rows[1], (query, rows)

    pairs = [(median(own[1:]), median(other[1:])) for own, other in zip(ours, theirs, strict=True)]
    for query, (own, other) in zip(QUERIES, pairs, strict=True):
        print(f"{own * 1000:5.2f} ms against {other * 1000:6.1f} ms, {other / own:4.0f} times: {query}")
    own, other = map(sum, zip(*pairs, strict=True))
    print(f"All ten: {own * 1000:.1f} ms against {other * 1000:.0f} ms, {other / own:.1f} times (target: {TARGET})")
    return other / own >= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(not main(Path(temporary)))

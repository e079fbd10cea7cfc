"""How often the chart drawn is of the type that a request wants, given the right SQL. No model is called.

Usage: python benchmarks/charts.py FOLDER

FOLDER holds charts.jsonl (db, question, sql and chart on each line) and databases/DB.sqlite.
"""

import json
import re
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

from sqlagent.charts import choose_chart
from sqlagent.charts.figures import draw
from sqlagent.core.records import Outcome, Rows

# Wider than the product's own reading, so that a name which it misses counts against it.
NAMES_A_TYPE = re.compile(r"\b(bar|pie|line|scatter)\b(?! in (asc|desc))|histogram", re.I)
SAME = {"horizontal_bar": "bar", "donut": "pie"}


def outcome_of(case: dict[str, str], folder: Path) -> Outcome:
    path = (folder / "databases" / f"{case['db']}.sqlite").resolve()
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as database:
        cursor = database.execute(case["sql"])
        names = [column[0] for column in cursor.description]
        names = [f"{name}_{place}" if name in names[:place] else name for place, name in enumerate(names)]
        return Outcome(case["question"], "answered", case["sql"], Rows(names, cursor.fetchall()))


def main(folder: Path) -> None:
    asked, right, misses = Counter(), Counter(), Counter()
    for line in (folder / "charts.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        outcome = outcome_of(case, folder)
        chart = choose_chart(outcome)
        draw(chart, outcome)
        wanted = case["chart"].lower().removeprefix("grouping ").replace(" ", "_")
        drawn = SAME.get(chart.kind, chart.kind)
        group = "names a type" if NAMES_A_TYPE.search(case["question"]) else "names none"
        asked[group] += 1
        if drawn == wanted:
            right[group] += 1
        else:
            misses[group, f"{wanted} drawn as {drawn}. {' '.join(each.message for each in chart.findings)}"] += 1
    for group, count in sorted(asked.items()):
        print(f"{group}: {right[group]} of {count} ({right[group] / count:.1%})")
        for (within, miss), times in misses.most_common():
            if within == group:
                print(f"  {times:3} {miss}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

"""How many held-out requests are routed rightly in code, as they are for the embedded model.

python benchmarks/routing.py [QUESTIONS.jsonl DATABASES]   # with data questions: how many are wrongly turned aside
"""

import json
import sqlite3
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import yaml

import sqlagent
from sqlagent.assistant import team_of
from sqlagent.routing.pasted_sql import pasted_sql
from sqlagent.routing.rules import route, route_sql
from sqlagent.routing.schema_match import Evidence

HERE = Path(__file__).parent
SCRIPTS = {
    "library": (HERE.parent / "tests/library.sql").read_text("utf-8"),
    "clinic": """
        CREATE TABLE doctors (id INTEGER PRIMARY KEY, name TEXT, specialty TEXT, phone TEXT);
        CREATE TABLE patients (id INTEGER PRIMARY KEY, name TEXT, born_on DATE);
        CREATE TABLE visits (id INTEGER PRIMARY KEY, doctor_id INT REFERENCES doctors,
            patient_id INT REFERENCES patients, seen_on DATE, charge REAL);
        INSERT INTO doctors VALUES (1, 'Ada Stone', 'Cardiology', '555');
        INSERT INTO patients VALUES (1, 'Ada Stone', '1980-01-01');
        INSERT INTO visits VALUES (1, 1, 1, '2025-01-05', 80);
    """,
}


def intent(assistant: sqlagent.Assistant, text: str) -> str:
    team = team_of(assistant)
    if pasted := pasted_sql(text, team.database.catalog):
        job = route_sql(pasted)
        return "fix" if job == "query" and assistant.run(pasted.sql).status != "answered" else job
    return route(Evidence(text, team.expert.glossary), team.expert.known, team.embedder).intent


def held_out(folder: Path) -> None:
    right, asked = Counter[str](), Counter[str]()
    for name, requests in yaml.safe_load((HERE / "routing.yaml").read_text("utf-8")).items():
        if name in SCRIPTS:
            with closing(sqlite3.connect(folder / f"{name}.db")) as db:
                db.executescript(SCRIPTS[name])
        with sqlagent.connect(folder / f"{name}.db" if name in SCRIPTS else None) as assistant:
            for wanted, listed in requests.items():
                for text in map(str.strip, listed.split("|")):
                    got = intent(assistant, text)
                    asked[wanted] += 1
                    right[wanted] += got == wanted
                    if got != wanted:
                        print(f"  {wanted} taken as {got}: {text}")
    print(", ".join(f"{name} {right[name]}/{count}" for name, count in asked.items()))
    print(f"{right.total()} of {asked.total()} routed rightly")


def data_questions(questions: Path, databases: Path) -> None:
    cases = [json.loads(line) for line in questions.read_text("utf-8").splitlines()]
    got = Counter[str]()
    for name in dict.fromkeys(case["db"] for case in cases):
        with sqlagent.connect(next(databases.rglob(f"{name}.sqlite"))) as assistant:
            for text in (case["question"] for case in cases if case["db"] == name):
                got[taken := intent(assistant, text)] += 1
                if taken != "query":
                    print(f"  {name}, taken as {taken}: {text}")
    print(f"{got.total() - got['query']} of {got.total()} data questions turned aside: {dict(got)}")


if __name__ == "__main__":
    if sys.argv[1:]:
        data_questions(*map(Path, sys.argv[1:]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            held_out(Path(scratch))

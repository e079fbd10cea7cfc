"""Make a suite for `sqlagent eval` of one set of questions: python benchmarks/questions/suites.py SET FOLDER

The databases are generated. The questions are in people's own words, and model-labelled: each set was written by a
model that had not seen the code.
"""

import argparse
import importlib.util
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import yaml

HERE = Path(__file__).parent


def database(name: str, folder: Path) -> Path:
    path = folder / f"{name}.sqlite"
    if not path.exists():
        spec = importlib.util.spec_from_file_location(name, HERE / "databases" / f"{name}.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        with closing(sqlite3.connect(path)) as db, db:
            module.build(db)
    return path


def write_suite(name: str, folder: Path) -> None:
    (folder / "databases").mkdir(parents=True, exist_ok=True)
    shutil.copytree(HERE / "knowledge", folder / "knowledge", dirs_exist_ok=True)
    questions, conversations, requests = [], [], []
    for file in sorted((HERE / "sets" / name).glob("*.yaml")):
        cases, db = yaml.safe_load(file.read_text("utf-8")), file.stem
        database(db, folder / "databases")
        questions += [{"id": f"{db}-{n}", "db": db, **case} for n, case in enumerate(cases["questions"], 1)]
        conversations += [{"id": f"{db}-{n}", "db": db, "turns": t} for n, t in enumerate(cases["conversations"], 1)]
        requests += [{"id": f"{db}-{n}", "db": db, **case} for n, case in enumerate(cases["requests"], 1)]
    for kind, lines in (("questions", questions), ("conversations", conversations), ("requests", requests)):
        text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
        (folder / f"{kind}.jsonl").write_text(text, "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=[folder.name for folder in (HERE / "sets").iterdir()])
    parser.add_argument("folder", type=Path)
    given = parser.parse_args()
    write_suite(given.set, given.folder)

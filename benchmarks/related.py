"""How often a capable model is given the note and the confirmed example that are about a question, and others."""

import os
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

import yaml

import sqlagent
from sqlagent.assistant import team_of
from sqlagent.expert.prompts import definition_lines


def connected(folder: Path, business: dict[str, Any]) -> sqlagent.Assistant:
    knowledge = folder / "knowledge"
    knowledge.mkdir(parents=True)
    with closing(sqlite3.connect(folder / "data.db")) as db:
        for name, columns in business["tables"].items():
            db.execute(f"CREATE TABLE {name}(id INTEGER PRIMARY KEY, {columns})")
    (knowledge / "notes.md").write_text("\n\n".join(business["notes"].values()))
    assistant = sqlagent.connect(folder / "data.db", knowledge)
    for question in business["examples"].values():
        assistant.remember(question, "SELECT 1")
    return assistant


def counted(assistant: sqlagent.Assistant, business: dict[str, Any]) -> Counter[str]:
    team, counts = team_of(assistant), Counter[str]()
    team.prepare()
    for question, note, example in business["questions"]:
        brief = team.expert.brief(question, 200, shares_values=True)
        lines = "\n".join(definition_lines(brief))
        confirmed = [each.question for each in brief.confirmed]
        notes = {name for name, text in business["notes"].items() if text.replace("**", "") in lines}
        examples = {name for name, text in business["examples"].items() if text in confirmed}
        for kind, right, given in (("notes", note, notes), ("examples", example, examples)):
            counts[f"{kind} wanted"] += right is not None
            counts[f"{kind} found"] += right in given
            counts[f"{kind} other"] += len(given - {right})
    return counts


def main() -> None:
    businesses = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SQLAGENT_HOME"] = folder
        for name, business in businesses.items():
            with connected(Path(folder, name), business) as assistant:
                counts = counted(assistant, business)
            figures = (
                f"{counts[f'{kind} found']} of {counts[f'{kind} wanted']} {kind}, and {counts[f'{kind} other']} others"
                for kind in ("notes", "examples")
            )
            print(f"{name}, {len(business['questions'])} questions: {'; '.join(figures)}")


if __name__ == "__main__":
    main()

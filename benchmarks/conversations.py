"""How many turns of a suite's conversations come out right.

    python benchmarks/conversations.py SUITE [--replies FILE] [--verbose]

SUITE holds conversations.jsonl (lines of id, db and turns, each with a question and its SQL), databases/<db>.sqlite
and, where there is one, knowledge/<db>. A conversation with no db is about the sample shop.
"""

import argparse
import json
import os
import re
import tempfile
from collections import Counter
from pathlib import Path

from sqlagent.assistant import assemble
from sqlagent.core.matching import matches
from sqlagent.core.settings import model_settings
from sqlagent.evaluation.replies import RecordedModel
from sqlagent.llm.select import select_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--replies", type=Path, help="record the model's replies here, and replay them")
    parser.add_argument("--verbose", action="store_true", help="show how each wrong turn was read")
    given = parser.parse_args()
    model, tally = RecordedModel(select_model(model_settings(None, None, None)), given.replies), Counter()
    for line in (given.suite / "conversations.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        source = given.suite / "databases" / f"{case['db']}.sqlite" if case.get("db") else None
        knowledge = given.suite / "knowledge" / case["db"] if source else None
        with assemble(source, knowledge if knowledge and knowledge.exists() else None, model) as assistant:
            chat = assistant.chat()
            for place, turn in enumerate(case["turns"]):
                model.start_case()
                answer, gold = chat.ask(turn["question"]), assistant.run(turn["sql"])
                ordered = bool(re.search(r"(?i)\border by\b[^)]*$", turn["sql"]))
                right = answer.status == gold.status == "answered" and matches(answer.rows, gold.rows, ordered)
                kinds = ["turns", "follow-ups" if place else "opening questions"]
                kinds += ["confident turns"] if answer.status == "answered" and answer.confidence != "low" else []
                tally.update((kind, right) for kind in kinds)
                print(case["id"], place + 1, "right" if right else "wrong", answer.confidence, flush=True)
                if given.verbose and not right:
                    print(f"  {turn['question']}\n  {chat.turns[-1].standalone}\n  {answer.sql or answer.text}")
    for kind in ("turns", "opening questions", "follow-ups", "confident turns"):
        print(f"{kind}: {tally[kind, True]} of {tally[kind, True] + tally[kind, False]} right")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SQLAGENT_HOME"] = home  # nothing that was remembered may answer
        main()

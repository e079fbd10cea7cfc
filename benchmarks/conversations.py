"""How many turns of a suite's conversations come out right, and how many of its requests reach the right job.

    python benchmarks/conversations.py SUITE [--replies FILE]

SUITE is a folder that benchmarks/questions/suites.py has made.
"""

import argparse
import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sqlagent import Assistant
from sqlagent.assistant import assemble
from sqlagent.core.matching import matches
from sqlagent.core.settings import model_settings
from sqlagent.evaluation.replies import RecordedModel
from sqlagent.llm.select import select_model


def cases(suite: Path, kind: str, model: RecordedModel) -> Iterator[tuple[dict, Assistant]]:
    for line in (suite / f"{kind}.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        source, knowledge = suite / "databases" / f"{case['db']}.sqlite", suite / "knowledge" / case["db"]
        with assemble(source, knowledge if knowledge.exists() else None, model) as assistant:
            yield case, assistant


def turns(suite: Path, model: RecordedModel) -> Iterator[tuple[str, bool]]:
    for case, assistant in cases(suite, "conversations", model):
        chat, follows_right_answer = assistant.chat(), False
        for place, turn in enumerate(case["turns"]):
            model.start_case()
            answer, gold = chat.ask(turn["question"]), assistant.run(turn["sql"])
            ordered = bool(re.search(r"(?i)\border by\b[^)]*$", turn["sql"]))
            right = answer.status == gold.status == "answered" and matches(answer.rows, gold.rows, ordered)
            level = answer.confidence if answer.status == "answered" else "low"
            kinds = ["follow-ups", f"follow-ups marked {level}"] if place else ["opening questions"]
            kinds += ["follow-ups to a right answer"] if follows_right_answer else []
            yield from ((kind, right) for kind in kinds)
            follows_right_answer = right


def requests(suite: Path, model: RecordedModel) -> Iterator[tuple[str, bool]]:
    for case, assistant in cases(suite, "requests", model):
        model.start_case()
        yield "requests", assistant.ask(case["text"], execute=False).intent == case["intent"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--replies", type=Path, help="record the model's replies here, and replay them")
    given = parser.parse_args()
    model = RecordedModel(select_model(model_settings(None, None, None)), given.replies)
    tally = Counter([*turns(given.suite, model), *requests(given.suite, model)])
    for kind in sorted({kind for kind, _ in tally}):
        print(f"{kind}: {tally[kind, True]} of {tally[kind, True] + tally[kind, False]} right")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SQLAGENT_HOME"] = home  # nothing that was remembered may answer
        main()

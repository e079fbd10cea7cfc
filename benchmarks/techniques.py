"""What each technique adds on the embedded model: `techniques.py SUITE REPLIES [NAME ...]`.

Every fifth question is asked with one technique switched off. Replies are recorded in REPLIES, so only the
requests that the switch changes reach the model.
"""

import sys
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from sqlagent.evaluation.cases import load_cases
from sqlagent.evaluation.runner import Settings, run_cases
from sqlagent.llm.embedded import EmbeddedModel
from sqlagent.sql.repairs import Repaired

WITHOUT = {
    "nothing": nullcontext,
    "second-reading": lambda: patch("sqlagent.expert.reading.reader.Reader._needs_second", lambda *_: False),
    "repairs": lambda: patch("sqlagent.expert.execution.repair", lambda sql, *_: Repaired(sql)),
    "values": lambda: patch("sqlagent.question.values.ValueIndex.find", lambda *_: []),
    "hints": lambda: patch("sqlagent.expert.reading.setting.notes", lambda *_: ""),
    "own-lessons": lambda: patch("sqlagent.expert.reading.setting.own_lessons", lambda *_: []),
}


def main(suite, replies, *names):
    cases = load_cases(Path(suite), every=5)
    for name in names or WITHOUT:
        with WITHOUT[name]():
            results = list(run_cases(cases, EmbeddedModel(None), Settings(), replies=Path(replies)))
        right, seconds = sum(each.verdict == "right" for each in results), sum(each.usage.seconds for each in results)
        print(f"without {name}: {right} of {len(results)} right, {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Add a question with its right SQL to a file that `sqlagent eval` reads."""

import json
from functools import partial
from pathlib import Path

from sqlagent.core.errors import SetupError
from sqlagent.memory.folder_edits import edit_file

_FILE = "cases.jsonl"  # not YAML, which in this folder would be read as knowledge


def add_case(folder: Path, question: str, sql: str) -> Path:
    return edit_file(folder, _FILE, partial(_with_case, question.strip(), sql.strip()))


def _with_case(question: str, sql: str, old: str) -> str:
    """Two cases with one question would stop the evaluation."""
    for number, case in _cases(old).items():
        if str(case.get("question", "")).strip() != question:
            continue
        if str(case.get("sql", "")).strip() == sql:
            return old
        raise SetupError(f"Line {number} of {_FILE} has this question with other SQL. Edit or remove that line first.")
    start = old.rstrip("\r\n") + "\n" if old.strip() else ""
    return f"{start}{json.dumps({'question': question, 'sql': sql}, ensure_ascii=False)}\n"


def _cases(text: str) -> dict[int, dict[str, object]]:
    """By their lines."""
    cases = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            case = json.loads(line)
        except json.JSONDecodeError:
            case = None
        if not isinstance(case, dict):
            raise ValueError(f"line {number} is not a JSON object")
        cases[number] = {key.strip().lower(): value for key, value in case.items()}
    return cases

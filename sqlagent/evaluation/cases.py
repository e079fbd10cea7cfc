"""The questions to ask, from a suite's folder or a team's own file."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlagent.core.errors import SetupError
from sqlagent.evaluation.case_files import read_entries

Sources = str | tuple[tuple[str, str], ...]  # one, or several with their names


@dataclass(frozen=True)
class Case:
    id: str
    question: str
    gold: tuple[str, ...]  # any of these queries gives a right result; with none, a model judges
    db: Sources
    knowledge: str | None = None
    rubric: str = ""

    @property
    def data(self) -> tuple[str, ...]:
        """Names for the database and the knowledge that hold on another machine, and show no password."""
        sources = [self.db] if isinstance(self.db, str) else [source for _, source in self.db]
        places = filter(None, (*sources, self.knowledge))
        return tuple(Path(place.partition("?")[0].rpartition("@")[2]).name for place in places)


def load_cases(
    path: Path, db: Sources | None = None, knowledge: str | None = None, field: str = "question", every: int = 1
) -> list[Case]:
    """Every `every`th case, starting with the first. `field` names the text to ask."""
    suite = path if path.is_dir() else None
    if suite and db:
        raise SetupError(f"{path} is a suite, which has its own databases. Leave out --db.")
    file = path / "questions.jsonl" if suite else path
    cases: list[Case] = []
    lines: dict[str, int] = {}
    for position, (line, entry) in enumerate(read_entries(file)):
        if position % every:
            continue
        try:
            case = _case(entry, field.lower(), suite, db, knowledge)
        except ValueError as error:
            raise SetupError(f"{file}, line {line}: {error}") from None
        if case.id in lines:
            raise SetupError(f"{file}, line {line}: repeats the case on line {lines[case.id]}. Give each its own id.")
        lines[case.id] = line
        cases.append(case)
    if not cases:
        raise SetupError(f"{file} has no cases. Add one with a question and its sql.")
    return cases


def _case(entry: Any, field: str, suite: Path | None, db: Sources | None, knowledge: str | None) -> Case:
    if not isinstance(entry, dict):
        raise ValueError("not a case. Give it the fields question and sql.")
    entry = {key.strip().lower(): value for key, value in entry.items()}
    if not (asked := _text(entry.get(field), field)):
        raise ValueError(f"the case has no {field}. Add it, or name another field with --field.")
    alternatives = entry.get("sql_alternatives") or []
    queries = [entry.get("sql"), *(alternatives if isinstance(alternatives, list) else [alternatives])]
    gold = dict.fromkeys(filter(None, (_text(sql, "sql") for sql in queries)))
    if suite:
        name = _text(entry.get("db"), "db")
        file, described = suite / "databases" / f"{name}.sqlite", suite / "knowledge" / name
        if not file.is_file():
            raise ValueError(f"there is no database {file}. Set the case's db to a name in that folder.")
        db, knowledge = str(file), knowledge or (str(described) if described.is_dir() else None)
    if not db:
        raise SetupError("No database is named. Pass --db FILE, or name a suite's folder.")
    # From the wording and not the position, so that runs still line up after a case is inserted.
    digest = hashlib.sha256(ascii(_text(entry.get("question"), "question") or asked).encode()).hexdigest()[:8]
    question = f"{asked}\n{_text(entry.get('evidence'), 'evidence')}".strip()
    rubric = _text(entry.get("rubric"), "rubric")
    return Case(_text(entry.get("id"), "id") or digest, question, tuple(gold), db, knowledge, rubric)


def _text(value: Any, name: str) -> str:
    if isinstance(value, list | dict):
        raise ValueError(f"{name} must be text. Put its value in quotes.")
    return "" if value is None else str(value).strip()

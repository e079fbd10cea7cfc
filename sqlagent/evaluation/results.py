"""What became of each case, and the file that keeps a run."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from sqlagent.core.errors import SetupError
from sqlagent.core.records import Confidence, Finding, Usage
from sqlagent.evaluation.cases import Case
from sqlagent.evaluation.json_lines import append_line, open_lines, read_lines

Verdict = Literal["right", "wrong", "broken", "ungraded"]
_FORMAT = "sqlagent-eval-run"


@dataclass(frozen=True)
class Result:
    id: str
    question: str
    gold: tuple[str, ...]  # empty where a model judged
    rubric: str
    verdict: Verdict
    kind: str = ""  # of failure
    note: str = ""  # why the case is broken, or what the judge said
    sql: str | None = None
    confidence: Confidence | None = None  # None where the question was not asked
    findings: tuple[Finding, ...] = ()
    usage: Usage = field(default_factory=Usage)
    replayed: int = 0  # how many of the calls
    data: tuple[str, ...] = ()  # the database, and any knowledge


_RESULT = TypeAdapter(Result)


def read_run(path: Path) -> list[Result]:
    return _results(path, read_lines(path, _FORMAT)[1:])


def resume_run(path: Path, settings: dict[str, Any], cases: Sequence[Case]) -> dict[str, Result]:
    """The results so far, by id. A new file is started; one from other settings or cases is refused."""
    header, *entries = open_lines(path, _FORMAT, settings=settings)
    cure = "Name another --output, or delete this one."
    for name, value in settings.items():
        if (was := header.get("settings", {}).get(name)) != value:
            raise SetupError(f"{path} was run with {name} {was!r}, not {value!r}. {cure}")
    done = {result.id: result for result in _results(path, entries)}
    for case in cases:
        old = done.get(case.id)
        if old and (old.question, old.gold, old.rubric) != (case.question, case.gold, case.rubric):
            raise SetupError(f"{path} was run with another question, sql or rubric for case {case.id}. {cure}")
        if old and old.data != case.data:
            raise SetupError(f"{path} was run on {' and '.join(old.data)}, not {' and '.join(case.data)}. {cure}")
    return done


def append_result(path: Path, result: Result) -> None:
    append_line(path, asdict(result))


def _results(path: Path, entries: list[Any]) -> list[Result]:
    results = []
    for number, entry in enumerate(entries, 2):
        try:
            results.append(_RESULT.validate_python(entry))
        except ValidationError:
            raise SetupError(f"{path}, line {number}: not a result. Delete that line, or name another file.") from None
    return results

"""Worked examples that ship with sqlagent, chosen by a question's shape and not by its subject."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

import yaml

from sqlagent.core.words import content_stems, stems
from sqlagent.knowledge.records import Example
from sqlagent.language.cues import cues
from sqlagent.linking.linker import Grounding


@dataclass(frozen=True)
class Patterns:
    schema: str
    basic: tuple[Example, ...]
    shaped: tuple[Example, ...]


@cache
def patterns() -> Patterns:
    data = yaml.safe_load(files(__package__).joinpath("worked_examples.yaml").read_text("utf-8"))
    basic, shaped = (
        tuple(Example(question=q, sql=sql) for q, sql in data[part].items()) for part in ("basic", "shaped")
    )
    return Patterns(data["schema"], basic, shaped)


def with_tables(example: Example) -> Example:
    """The example with its tables above its question, as a real question is shown."""
    lines = patterns().schema.splitlines()
    used = [line for line in lines if re.search(rf"\b{line.partition('(')[0]}\b", example.sql)]
    return Example(question="\n".join([*used, example.question]), sql=example.sql)


def same_shape(question: str, grounding: Grounding) -> list[Example]:
    """The examples, most like the question first."""
    subject = {term for table in grounding.tables for term in table.terms}
    asked = _shape(question, subject, len({match.phrase for match in grounding.values}))
    return sorted(_shapes(), key=lambda example: -_likeness(asked, _shapes()[example]))


@cache
def _shapes() -> dict[Example, dict[str, float]]:
    shipped = patterns()
    subject = set(content_stems(shipped.schema))
    values = re.compile(r"'[A-Z]\w+'")
    examples = (*shipped.basic, *shipped.shaped)
    return {each: _shape(each.question, subject, len(set(values.findall(each.sql)))) for each in examples}


def _shape(question: str, subject: set[str], values: int) -> dict[str, float]:
    """Weighted marks: the cues, how many values are named, and the wording with its subject blanked out."""
    blanked = ["_" if term in subject or term.isdigit() else term for term in stems(question)]
    marks = {f"{first} {second}": 0.5 for first, second in pairwise(["^", *blanked])}
    return marks | dict.fromkeys([*cues(question), f"{min(values, 2)} values"], 3.0)


def _likeness(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(one[mark] for mark in one.keys() & other.keys()) / sum((one | other).values())

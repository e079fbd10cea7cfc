"""A run's figures, and how it differs from another run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import get_args

from sqlagent.core.records import Confidence, Usage
from sqlagent.evaluation.results import Result


@dataclass(frozen=True)
class Score:
    right: int
    cases: int
    accuracy: float | None


@dataclass(frozen=True)
class Comparison:
    shared: int  # cases in both runs
    gained: list[str]
    lost: list[str]


@dataclass(frozen=True)
class Summary:
    execution: Score  # broken cases count, as not right
    model_judged: Score
    broken: list[str]
    ungraded: list[str]
    failures: dict[str, int]
    by_confidence: dict[str, Score]
    usage: Usage
    replayed_calls: int
    median_seconds: float
    seconds_per_right: float | None  # of the cases with gold SQL
    comparison: Comparison | None


def summarise(results: Sequence[Result], other: Sequence[Result] | None = None) -> Summary:
    executed = [result for result in results if result.gold]
    execution = _score(executed)
    levels = {level: [result for result in executed if result.confidence == level] for level in get_args(Confidence)}
    seconds = sum(result.usage.seconds for result in executed)
    return Summary(
        execution=execution,
        model_judged=_score([result for result in results if not result.gold]),
        broken=[result.id for result in results if result.verdict == "broken"],
        ungraded=[result.id for result in results if result.verdict == "ungraded"],
        failures=dict(Counter(result.kind for result in executed if result.kind).most_common()),
        by_confidence={level: _score(found) for level, found in levels.items() if found},
        usage=sum((result.usage for result in results), Usage()),
        replayed_calls=sum(result.replayed for result in results),
        median_seconds=median([result.usage.seconds for result in results if result.confidence] or [0.0]),
        seconds_per_right=seconds / execution.right if execution.right else None,
        comparison=None if other is None else _compare(results, other),
    )


def _score(results: Sequence[Result]) -> Score:
    right = sum(result.verdict == "right" for result in results)
    return Score(right, len(results), right / len(results) if results else None)


def _compare(results: Sequence[Result], other: Sequence[Result]) -> Comparison:
    before = {result.id: result.verdict == "right" for result in other}
    now = {result.id: result.verdict == "right" for result in results if result.id in before}
    gained = [name for name, right in now.items() if right and not before[name]]
    return Comparison(len(now), gained, [name for name, right in now.items() if before[name] and not right])

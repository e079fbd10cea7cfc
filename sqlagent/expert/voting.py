"""Choose among a question's candidate answers, and say how far the evidence supports the choice."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from sqlagent.core.cells import is_number
from sqlagent.core.records import Confidence
from sqlagent.core.words import fold
from sqlagent.expert.tried import Tried

_LITERAL = re.compile(r"'([^']*)'|(?<=[=<>]) *(\d+(?:\.\d+)?)")
_ALIAS = re.compile(r"\bas \S+")
_SURE = -1.4  # the log of the least likely token's probability: a quarter


@dataclass(frozen=True)
class Candidate(Tried):
    written: str  # as the model wrote it, before any repair brought in stored values
    least_logprob: float | None = None
    complete: bool = False  # whether it accounts for every word of the question

    @property
    def rows(self) -> Hashable:
        """The result, whatever the order of its rows and columns."""
        if not self.outcome.ran:
            return self.outcome.sql
        cells = ((round(float(v), 6) if is_number(v) else v for v in row) for row in self.outcome.result.rows)
        return frozenset(Counter(tuple(sorted(map(repr, row))) for row in cells).items())


def leaders(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Prune by the checks, group the rest by their rows, and give the first of each largest group."""
    rank = [(each.outcome.status != "answered", len(each.faults)) for each in candidates]
    kept = [each for each, own in zip(candidates, rank, strict=True) if own == min(rank)]
    if kept[0].outcome.status != "answered":
        return [next((each for each in reversed(candidates) if each.outcome.sql), candidates[-1])]
    groups: dict[Hashable, list[Candidate]] = {}
    for each in kept:
        groups.setdefault(each.rows, []).append(each)
    most = max(map(len, groups.values()))
    return [group[0] for group in groups.values() if len(group) == most]


def confidence(chosen: Candidate, candidates: Sequence[Candidate]) -> Confidence:
    if chosen.outcome.status != "answered" or chosen.faults:
        return "low"
    sound = [each for each in candidates if each.outcome.status == "answered" and not each.faults]
    agreeing = sum(each.rows == chosen.rows for each in sound)
    if agreeing * 2 <= len(sound):
        return "low"
    if chosen.is_empty or agreeing < len(candidates) * 2 / 3:
        return "medium"
    sure = chosen.least_logprob is not None and chosen.least_logprob > _SURE
    return "high" if chosen.complete and (sure or agreeing > 1) else "medium"


def loosens(later: Candidate, earlier: Candidate, asked: str) -> bool:
    """Whether a new query has lost a value which was asked for, and which an earlier one tested."""
    values = [fold(text or number).strip("%") for text, number in _LITERAL.findall(earlier.written)]
    kept = _ALIAS.sub("", fold(f"{later.written} {later.outcome.sql}"))
    return any(is_asked_for(value, asked) and value not in kept for value in values)


def is_asked_for(value: str, asked: str) -> bool:
    is_a_flag = value in ("", "0", "1")
    return not is_a_flag and bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", fold(asked)))

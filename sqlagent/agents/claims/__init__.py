"""Which sentences of a model's prose its results bear out.

A number is never looked for among all that could be computed, where chance would find it. The sentence says which
rows and which measure it is about, and only what follows from those counts.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlagent.agents.claims.checker import Checker, Held
from sqlagent.agents.claims.prose import parts_of
from sqlagent.agents.evidence import Evidence
from sqlagent.core.records import Outcome

__all__ = ["Claim", "borne_out", "recommended"]


@dataclass(frozen=True)
class Claim:
    """A sentence, and the result that its numbers come from."""

    text: str
    outcome: Outcome | None = None


def borne_out(prose: str, goal: str, evidence: Evidence) -> tuple[list[Claim], int]:
    """The findings that hold, with their references resolved, and how many others there were.

    A recommendation at the end is no finding, and is not counted.
    """
    findings, _ = parts_of(prose, evidence)
    checker = Checker(goal, evidence, findings)
    return _checked(checker.sentences, checker.finding)


def recommended(prose: str, goal: str, evidence: Evidence) -> tuple[list[Claim], int]:
    """The same for the recommendation. It stands or falls whole, as one sentence may qualify another."""
    _, advice = parts_of(prose, evidence)
    checker = Checker(goal, evidence, advice)
    claims, dropped = _checked(checker.sentences, checker.advice)
    return ([], len(checker.sentences)) if dropped else (claims, 0)


def _checked(sentences: Sequence[str], check: Callable[[str, Held | None], Held | None]) -> tuple[list[Claim], int]:
    """`check` also gets its verdict on the sentence before, from which this one may go on."""
    claims: list[Claim] = []
    before = None
    for sentence in sentences:
        before = check(sentence, before)
        if before:
            claims.append(Claim(sentence, before.outcome))
    return claims, len(sentences) - len(claims)

"""Which sentences of a model's prose its results bear out.

A number is never looked for among all that could be computed, where chance would find it. The sentence says which
rows and which measure it is about, and only what follows from those counts.
"""

from dataclasses import dataclass

from sqlagent.agents.claims.checker import Checker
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
    claims: list[Claim] = []
    before = None
    for sentence in checker.sentences:
        before = checker.finding(sentence, before)
        if before:
            claims.append(Claim(sentence, before.outcome))
    return claims, len(checker.sentences) - len(claims)


def recommended(prose: str, goal: str, evidence: Evidence) -> tuple[list[Claim], int]:
    """The same for the recommendation. It stands or falls whole, as one sentence may qualify another."""
    _, advice = parts_of(prose, evidence)
    checker = Checker(goal, evidence, advice)
    claims: list[Claim] = []
    before = None
    for sentence in checker.sentences:
        before = checker.advice(sentence, before)
        if not before:
            return [], len(checker.sentences)
        claims.append(Claim(sentence, before.outcome))
    return claims, 0

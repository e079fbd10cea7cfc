"""Choose between a request's readings, and say how far the evidence supports the choice."""

from collections.abc import Sequence

from sqlagent.core.records import Outcome
from sqlagent.expert.reading.attempt import Attempt


def is_sure(attempt: Attempt) -> bool:
    return False


def judged(attempts: Sequence[Attempt]) -> Outcome:
    return min(attempts, key=lambda each: (not each.is_answered, len(each.faults))).outcome

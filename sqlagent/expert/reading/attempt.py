"""One reading of a request: what the model wrote, what came of it, and the signs of whether it is right."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlagent.core.matching import matches
from sqlagent.expert.tried import Tried


@dataclass(frozen=True)
class Attempt(Tried):
    logprobs: tuple[float, ...] = ()
    guesses: int = 0  # names and values that code had to put right, and lines that it had to ask for
    loose_ends: int = 0  # words that may have been passed over
    sides: Mapping[str, bool] = field(default_factory=dict)  # by each value that it tests: whether it is left out
    may_be_turned: bool = False  # it keeps a value whose neighbouring words code does not know

    @property
    def logprob(self) -> float | None:
        return sum(self.logprobs) if self.logprobs else None

    @property
    def is_sound(self) -> bool:
        return self.is_answered and not self.faults and not self.is_empty

    @property
    def is_answered(self) -> bool:
        return self.outcome.status == "answered"

    def agrees_with(self, other: "Attempt") -> bool:
        """One may show more columns than the other."""
        if not (self.is_answered and other.is_answered) or self.is_empty:
            return False
        if not self.outcome.ran:
            return self.outcome.sql == other.outcome.sql
        own, others = self.outcome.result.rows, other.outcome.result.rows
        return matches(own, others, ordered=False) or matches(others, own, ordered=False)

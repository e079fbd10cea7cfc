"""Recall confirmed queries that resemble a question."""

from collections.abc import Iterable

from sqlagent.core.words import content_stems
from sqlagent.semantics.knowledge import Example

_LEAST_OVERLAP = 0.2


class Memory:
    def __init__(self, confirmed: Iterable[Example] = ()) -> None:
        self._confirmed = [(example, set(content_stems(example.question))) for example in confirmed]

    def recall(self, question: str, limit: int) -> list[Example]:
        """The most similar first."""
        asked = set(content_stems(question))
        scored = [(len(asked & terms) / max(1, len(asked | terms)), example) for example, terms in self._confirmed]
        scored.sort(key=lambda pair: -pair[0])
        return [example for overlap, example in scored[:limit] if overlap >= _LEAST_OVERLAP]

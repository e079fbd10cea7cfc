"""How often something is in a log."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from sqlagent.knowledge.importers.draft import Draft, Logged

_K = TypeVar("_K", bound=Hashable)
FEWEST_RUNS = 3
_MOST_DRAFTS = 30  # of each kind: more than a person will read


@dataclass(frozen=True)
class Tally:
    queries: int  # different ones
    runs: int

    @property
    def recurs(self) -> bool:
        return self.runs >= FEWEST_RUNS

    def __str__(self) -> str:
        queries = "1 query" if self.queries == 1 else f"{self.queries:,} queries"
        return queries if self.runs == self.queries else f"{queries}, run {self.runs:,} times"


def tally(queries: Iterable[Logged]) -> Tally:
    different = set(queries)
    return Tally(len(different), sum(query.runs for query in different))


def recurring(found: Mapping[_K, Iterable[Logged]]) -> dict[_K, Tally]:
    """What recurs, with that of the most queries first."""
    tallies = [(key, tally(queries)) for key, queries in found.items()]
    tallies.sort(key=lambda pair: (-pair[1].queries, -pair[1].runs))
    return {key: seen for key, seen in tallies if seen.recurs}


def commonest(found: list[_K], what: str, draft: Draft) -> list[_K]:
    if len(found) > _MOST_DRAFTS:
        draft.leave(f"{what} that recur less than the first {_MOST_DRAFTS}", str(len(found) - _MOST_DRAFTS))
    return found[:_MOST_DRAFTS]

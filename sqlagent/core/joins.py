"""The keys between tables, and the one search along them."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

_MOST_CHAINS = 12  # to one table; more equally short ones tell nothing new


@dataclass(frozen=True)
class ForeignKey:
    """Many rows of `table` point at one row of `target`."""

    table: str
    columns: tuple[str, ...]
    target: str
    target_columns: tuple[str, ...]
    inferred: bool = False  # not declared, but suggested by names
    by_name: bool = False  # inferred, and its values are names that someone typed, not ids

    def other(self, table: str) -> str:
        return self.target if table == self.table else self.table


@dataclass(frozen=True)
class LostJoin:
    """One that was written down, and cannot be used."""

    fault: str  # with the file and the line
    target: str = ""  # the table that it leads to, where that is known


Chain = tuple[ForeignKey, ...]
Way = tuple[str, Chain]  # the table that it starts from, and its keys
KeysOf = Callable[[str], Iterable[ForeignKey]]  # the keys that may be followed from a table


def rings(starts: Iterable[str], keys_of: KeysOf) -> Iterator[dict[str, list[Way]]]:
    """The tables at each distance from `starts`, nearest first, each with its shortest ways."""
    ring: dict[str, list[Way]] = {start: [(start, ())] for start in starts}
    seen = set(ring)
    while ring:
        yield ring
        following: dict[str, list[Way]] = {}
        for table, ways in ring.items():
            for key in dict.fromkeys(keys_of(table)):
                if key.other(table) not in seen:
                    longer = [(start, (*chain, key)) for start, chain in ways[:_MOST_CHAINS]]
                    following.setdefault(key.other(table), []).extend(longer)
        seen.update(following)
        ring = following


def shortest_chains(starts: Iterable[str], goals: Collection[str], keys_of: KeysOf) -> list[Way]:
    """The equally short ways to the nearest of the `goals`."""
    for ring in rings(starts, keys_of):
        if found := [way for goal in goals for way in ring.get(goal, [])]:
            return found
    return []

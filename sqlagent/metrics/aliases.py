"""Names for the columns and subqueries of one statement, each used once."""

import re
from collections.abc import Iterable
from itertools import count

_MOST_BYTES = 56  # PostgreSQL cuts a name at 63


class Aliases:
    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._taken

    def take(self, name: str) -> str:
        """The name as it is, with a number if it is in use."""
        options = (f"{_cut(name)}_{number}" for number in count(2))
        free = name if name not in self else next(option for option in options if option not in self)
        self._taken.add(free.casefold())
        return free

    def make(self, words: str) -> str:
        """`units per order` gives `units_per_order`."""
        return self.take(_cut("_".join(re.findall(r"\w+", words))) or "value")


def _cut(name: str) -> str:
    return name.encode()[:_MOST_BYTES].decode(errors="ignore")

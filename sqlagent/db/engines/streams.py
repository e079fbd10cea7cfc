"""A cursor over rows that come from a client's own API."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any


class RowStream:
    def __init__(self) -> None:
        self.description: list[tuple[str]] = []
        self._rows: Iterator[Sequence[Any]] = iter(())

    def start(self, names: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
        self.description = [(name,) for name in names]
        self._rows = iter(rows)

    def fetchmany(self, count: int) -> list[Sequence[Any]]:
        return list(islice(self._rows, count))

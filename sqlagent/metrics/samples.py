"""What a table's first rows show of how its columns go together. They prove repetition, and only hint at the rest."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from sqlagent.core.catalog import Column, ColumnProfile, Table
from sqlagent.core.cells import is_number
from sqlagent.db.profile import sample_rows
from sqlagent.sql.data import Data

_T = TypeVar("_T")
_DIRTY_SHARE = 0.02
_CHANCE = 0.01


def per_table(learn: Callable[[Data, Table], _T]) -> Callable[[Data, Table], _T]:
    """Keeps what is learned for as long as the database keeps the table's profile."""
    kept: WeakKeyDictionary[Data, dict[str, tuple[Table, ColumnProfile, _T]]] = WeakKeyDictionary()

    @wraps(learn)
    def recall(data: Data, table: Table) -> _T:
        if not table.columns:
            return learn(data, table)
        known, profile = kept.setdefault(data, {}), data.profile(table.name, table.columns[0].name)
        entry = known.get(table.name)
        if entry is None or entry[1] is not profile or entry[0] != table:
            entry = known[table.name] = (table, profile, learn(data, table))
        return entry[2]

    return recall


class Sample:
    def __init__(self, data: Data, table: Table) -> None:
        rows = sample_rows(data, table)[0] if table.columns else []
        self.size = len(rows)
        self.values = {c.name: _comparable(c, (row[i] for row in rows)) for i, c in enumerate(table.columns)}
        self._distinct = {name: len(set(values) - {None}) for name, values in self.values.items()}
        self._repeats: dict[str, list[tuple[int, int]]] = {}

    def filled(self, name: str) -> list[Any]:
        return [value for value in self.values[name] if value is not None]

    def distinct(self, name: str) -> int:
        return self._distinct[name]

    def tuples(self, names: Sequence[str]) -> list[tuple[Any, ...]]:
        return list(zip(*(self.values[name] for name in names), strict=True)) if names else [()] * self.size

    def is_whole(self, name: str) -> bool:
        values = self.filled(name)
        return bool(values) and all(is_number(value) and value == int(value) for value in values)

    def is_unique(self, names: Sequence[str]) -> bool:
        if not self.size or math.prod(self.distinct(name) + 1 for name in names) < self.size:
            return False
        seen = set()
        for row in zip(*(self.values[name] for name in names), strict=True):
            if row in seen:
                return False
            seen.add(row)
        return True

    def repeats(self, name: str) -> list[tuple[int, int]]:
        """Each row whose value came before, after the row that first had it."""
        if name not in self._repeats:
            first: dict[Any, int] = {}
            rows = ((value, row) for row, value in enumerate(self.values[name]) if value is not None)
            pairs = [(first.setdefault(value, row), row) for value, row in rows]
            self._repeats[name] = [(earlier, row) for earlier, row in pairs if earlier != row]
        return self._repeats[name]

    def agrees_within(self, name: str, group: str) -> bool:
        """Whether rows with the same `group` have the same `name`, but for a few slips."""
        values, repeats = self.values[name], self.repeats(group)
        slips = 0
        for earlier, row in repeats:
            slips += values[earlier] != values[row]
            if slips > _DIRTY_SHARE * len(repeats):
                return False
        return True

    def depends_on(self, name: str, group: str) -> bool:
        """Whether they agree more than chance would have it, as it does where nearly every value is 1."""
        if not self.agrees_within(name, group):
            return False
        values = self.values[name]
        pairs = [(values[earlier], values[row]) for earlier, row in self.repeats(group) if values[row] is not None]
        one_of_each = {key: value for key, value in self.tuples((group, name)) if value is not None}
        chance = chance_of_a_match(one_of_each.values())
        slips = sum(one != other for one, other in pairs)
        is_telling = len(pairs) >= 2 and chance ** len(pairs) < _CHANCE
        return is_telling and slips <= _DIRTY_SHARE * (1 - chance) * len(pairs)


def chance_of_a_match(values: Iterable[Any]) -> float:
    """That two of the values, picked at random, are equal."""
    counts = Counter(values)
    total = counts.total()
    return sum(count * (count - 1) for count in counts.values()) / (total * (total - 1)) if total > 1 else 1.0


def _comparable(column: Column, values: Iterable[Any]) -> list[Any]:
    if column.kind not in ("integer", "number", "other"):
        return [str(value) if isinstance(value, list | dict) else value for value in values]
    return [_plain(value) for value in values]


def _plain(value: Any) -> Any:
    if is_number(value):
        return value if math.isfinite(value) else None
    return None if value is None else str(value)

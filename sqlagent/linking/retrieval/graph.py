"""How tables stand to each other: joins, families and copies."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sqlagent.core.catalog import Catalog
from sqlagent.core.joins import ForeignKey
from sqlagent.core.words import stems, words

Matrix = NDArray[np.float64]

_COPY = re.compile(r"hist|history|old|new|bak|bkp|backup|copy|tmp|temp|archived?|stg|staging|audit|snapshot|v|\d+")
_KEY_NAME = re.compile(r".{3,}(id|key|code)", re.I)


@dataclass(frozen=True)
class Ties:
    """Among some tables. A row is the table that is chosen, and a column the table that it draws in."""

    parents: Matrix
    children: Matrix
    extensions: Matrix  # children whose own key holds the parent's
    shared_keys: Matrix
    family: Matrix  # their names begin alike


class Graph:
    """Tables are known by their position in the catalog."""

    def __init__(self, catalog: Catalog, untested: Sequence[ForeignKey]) -> None:
        self._tables = catalog.tables
        self.position = {table.name: i for i, table in enumerate(catalog.tables)}
        self.neighbours: list[dict[int, ForeignKey]] = [{} for _ in catalog.tables]
        for key in (*untested, *(key for table in catalog.tables for key in table.foreign_keys)):
            child, parent = self.position.get(key.table), self.position.get(key.target)
            if child is not None and parent is not None and child != parent:
                self.neighbours[child][parent] = self.neighbours[parent][child] = key
        self._names = [words(table.name) for table in catalog.tables]
        self._plain_names = {tuple(name) for name in self._names}
        self._key_names = [{c.name.lower() for c in t.columns if _KEY_NAME.fullmatch(c.name)} for t in catalog.tables]

    def is_unasked_copy(self, table: int, terms: Sequence[str]) -> bool:
        """Whether it is `orders_backup` beside `orders`, and the question says nothing of a backup."""
        marks = [word for word in self._names[table] if _COPY.fullmatch(word)]
        original = tuple(word for word in self._names[table] if word not in marks)
        return bool(marks) and original in self._plain_names and not set(stems(" ".join(marks))) & set(terms)

    def ties(self, tables: Sequence[int]) -> Ties:
        place = {table: i for i, table in enumerate(tables)}
        parents, children, extensions, shared_keys, family = np.zeros((5, len(tables), len(tables)))
        holders, families = defaultdict(list), defaultdict(list)
        for table, i in place.items():
            for other in self.neighbours[table].keys() & place.keys():
                key = self.neighbours[table][other]
                if key.table == self._tables[table].name:
                    parents[i, place[other]] = children[place[other], i] = 1
                    extensions[place[other], i] = set(key.columns) <= set(self._tables[table].primary_key)
            for name in self._key_names[table]:
                holders[name].append(i)
            families[stems(self._tables[table].name)[:1]].append(i)
        for matrix, groups in ((shared_keys, holders), (family, families)):
            for group in (group for group in groups.values() if len(group) > 1):
                among = np.ix_(group, group)
                matrix[among] = np.maximum(matrix[among], (len(group) - 1) ** -0.5)
        return Ties(parents, children, extensions, shared_keys, family)

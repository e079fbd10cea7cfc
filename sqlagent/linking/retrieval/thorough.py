"""The ranking for a large schema: fusion finds candidates, which are then weighed word by word and as a set."""

import re
from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np

from sqlagent.core.catalog import Catalog
from sqlagent.core.joins import ForeignKey
from sqlagent.core.words import stem
from sqlagent.linking.retrieval.coverage import Cover, Coverage
from sqlagent.linking.retrieval.graph import Graph
from sqlagent.linking.retrieval.order import Evidence, order
from sqlagent.linking.retrieval.ranking import Ranking, quoted
from sqlagent.linking.retrieval.schema_index import SchemaIndex
from sqlagent.linking.retrieval.spelling import without_requests
from sqlagent.linking.retrieval.vocabulary import Vocabulary
from sqlagent.question.values import ValueMatch

_MOST_WORDS = 200
_SEEDS = 15
_MOST_NEIGHBOURS = 30  # of each seed
_MOST_CANDIDATES = 200
_WORTH_SAYING = 0.2
_CODE = re.compile(r"\b[0-9a-f]{8}[0-9a-f-]{8,}\b", re.I)  # its letters spell nothing


class ThoroughSearch:
    def __init__(
        self, catalog: Catalog, untested: Sequence[ForeignKey], vocabulary: Vocabulary, index: SchemaIndex
    ) -> None:
        self._tables = catalog.tables
        self._splitter, self._index = vocabulary.splitter, index
        self._graph = Graph(catalog, untested)

    def rank(self, text: str, values: Sequence[ValueMatch], to_embed: str) -> Ranking:
        """`to_embed` is as much of the text as the embedder may see."""
        words = self._split(text)
        coverage, scores = self._index.search(words, _CODE.sub("", to_embed), self._split(to_embed))
        fused = {self._graph.position[name]: score for name, score in scores.items()}
        held: dict[int, Cover] = {}
        for match in values:
            if match.table in self._graph.position:
                held.setdefault(self._graph.position[match.table], {})[f"={match.phrase}"] = 1 if match.exact else 0.6
        found = [*islice(held, _SEEDS), *fused]
        near = (other for seed in found[:_SEEDS] for other in islice(self._graph.neighbours[seed], _MOST_NEIGHBOURS))
        candidates = list(dict.fromkeys((*found, *near)))[:_MOST_CANDIDATES]
        if not candidates:
            return Ranking({}, {})
        covers = {table: coverage.of_table(self._tables[table]) | held.get(table, {}) for table in candidates}
        units = list(dict.fromkeys(unit for cover in covers.values() for unit in cover))
        asked = list(map(stem, words))
        evidence = Evidence(
            np.array([fused.get(table, 0.0) for table in candidates]),
            np.array([[cover.get(unit, 0.0) for unit in units] for cover in covers.values()]),
            np.array([coverage.of_name(self._tables[table])[0] ** 2 for table in candidates]),
            np.array([len(self._graph.neighbours[table]) for table in candidates]),
            np.array([self._graph.is_unasked_copy(table, asked) for table in candidates]),
            self._graph.ties(candidates),
        )
        chosen = [candidates[i] for i in order(evidence)]
        reasons = {self._tables[t].name: self._reason(t, coverage, covers[t], chosen) for t in chosen}
        return Ranking(reasons, self._columns(chosen, coverage, values))

    def _split(self, text: str) -> list[str]:
        return self._splitter.split(without_requests(_CODE.sub("", text)))[:_MOST_WORDS]

    def _reason(self, table: int, coverage: Coverage, cover: Cover, chosen: Collection[int]) -> str:
        name = _words(coverage.of_name(self._tables[table])[1])
        columns = [word for word in _words(cover) if word not in name]
        values = [unit[1:] for unit in cover if unit.startswith("=")]
        joined = [self._tables[other].name for other in chosen if other in self._graph.neighbours[table]]
        parts = (
            name and f"its name or description matches {quoted(name)}",
            columns and f"its columns match {quoted(columns[:6])}",
            values and f"holds the value {quoted(values)}",
            joined and f"joins {' and '.join(joined[:2])}",
        )
        return "; ".join(part for part in parts if part) or "loosely resembles the question"

    def _columns(
        self, chosen: Sequence[int], coverage: Coverage, values: Sequence[ValueMatch]
    ) -> dict[tuple[str, str], str]:
        held = {(match.table, match.column): match.phrase for match in values}
        found = []
        for rank, table in enumerate(self._tables[position] for position in chosen):
            for column in table.columns:
                place, cover = (table.name, column.name), coverage.of_column(column)
                if place in held:
                    found.append((2 / (rank + 4), place, f"holds the value {quoted([held[place]])}"))
                elif said := _words(cover):
                    found.append((sum(cover.values()) / (rank + 4), place, f"matches {quoted(said)}"))
        return {place: reason for _, place, reason in sorted(found, key=lambda each: -each[0])}


def _words(cover: Cover) -> list[str]:
    return [unit for unit, strength in cover.items() if strength >= _WORTH_SAYING and unit.isalnum()]

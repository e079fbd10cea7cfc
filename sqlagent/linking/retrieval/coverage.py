"""Which of a question's words and pairs of words each name accounts for."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sqlagent.core.catalog import Column, Table
from sqlagent.core.words import stem
from sqlagent.linking.retrieval.spelling import abbreviates
from sqlagent.linking.retrieval.vocabulary import Vocabulary, column_labels, table_labels

_ABBREVIATED = 0.7
_SYNONYM_WEIGHT = 0.8
_IN_A_COLUMN = 0.8

Cover = dict[str, float]  # how well each word or pair of words is accounted for, up to 1


class Synonym(NamedTuple):
    word: str  # of the question
    term: str  # of the schema
    cosine: float


class Coverage:
    """For one question."""

    def __init__(self, vocabulary: Vocabulary, words: Sequence[str], synonyms: Sequence[Synonym]) -> None:
        self._vocabulary = vocabulary
        self._pairs = dict.fromkeys(pairwise(words))
        self._covers: dict[str, tuple[float, Cover]] = {}
        self.said: dict[str, Cover] = defaultdict(dict)  # by the schema's term: the words that may mean it
        for word, term, cosine in synonyms:
            self.said[term][word] = _SYNONYM_WEIGHT * cosine
        for word in dict.fromkeys(words):
            for term, spelling in vocabulary.by_initial.get(word[0], ()):
                if abbreviates(spelling, word) or abbreviates(word, spelling):
                    self.said[term][word] = max(_ABBREVIATED, self.said[term].get(word, 0))
        for run in (words[start : start + size] for size in (3, 2, 1) for start in range(len(words) - size + 1)):
            initials = "".join(word[0] for word in run) if len(run) == 3 else ""
            for term, strength in ((initials, _ABBREVIATED), (stem("".join(run)), 1.0)):
                if term in vocabulary.spellings:
                    self.said[term].update(dict.fromkeys(run, strength))

    def of_name(self, table: Table) -> tuple[float, Cover]:
        """The share of the table's name that is said, and what says it."""
        found = [self._of_label(label) for label in table_labels(table)]
        return max(share for share, _ in found), _merged([cover for _, cover in found])

    def of_column(self, column: Column) -> Cover:
        return _merged([self._of_label(label)[1] for label in column_labels(column)])

    def of_table(self, table: Table) -> Cover:
        name, columns = self.of_name(table)[1], _merged([self.of_column(column) for column in table.columns])
        # "Customer address" is the address in `customers`.
        across = {f"{a} {b}": min(name[a], columns[b]) for a, b in self._pairs if a in name and b in columns}
        return _merged([name, {unit: _IN_A_COLUMN * strength for unit, strength in (across | columns).items()}])

    def _of_label(self, label: str) -> tuple[float, Cover]:
        if label not in self._covers:
            terms = self._vocabulary.terms[label]
            hits = [self.said[term] for term in terms if term in self.said]
            needed = [term for term in terms if term in self.said or term not in self._vocabulary.prefixes]
            share, found = sum(max(hit.values()) for hit in hits) / max(1, len(needed)), _merged(hits)
            if len(found) > 1:
                found = found | {f"{a} {b}": found[a] * found[b] for a, b in self._pairs if a in found and b in found}
            self._covers[label] = share, {unit: strength * share for unit, strength in found.items()}
        return self._covers[label]


def _merged(covers: Sequence[Cover]) -> Cover:
    if len(covers) == 1:
        return covers[0]
    merged: Cover = {}
    for cover in covers:
        for unit, strength in cover.items():
            if strength > merged.get(unit, 0):
                merged[unit] = strength
    return merged

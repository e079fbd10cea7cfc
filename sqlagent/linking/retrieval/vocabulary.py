"""The words of a catalog's names and descriptions. Splitting them is slow, so the result is kept on disk."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlagent.core.caches import digest, read_cache, write_cache
from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.words import stem
from sqlagent.linking.retrieval.spelling import Splitter

_FORMAT = 1
_LONGEST_PREFIX = 5


def table_labels(table: Table) -> list[str]:
    """The texts that stand for a table. No stored value is among them, so none reaches an embedding server."""
    return [table.bare_name, *filter(None, (*table.synonyms, table.description))]


def column_labels(column: Column) -> list[str]:
    return [column.name, *filter(None, (column.label, *column.synonyms, column.description, *column.codes.values()))]


class Vocabulary:
    def __init__(self, catalog: Catalog, path: Path | None) -> None:
        self.labels = [
            [table.schema, *table_labels(table), *(text for c in table.columns for text in column_labels(c))]
            for table in catalog.tables
        ]
        labels = list(dict.fromkeys(label for each in self.labels for label in each))
        self.splitter = Splitter(labels)
        words = _split(labels, self.splitter, path)
        self.terms = {label: tuple(dict.fromkeys(map(stem, each))) for label, each in words.items()}
        self.spellings = {stem(word): word for each in words.values() for word in each}  # by term
        # The `crm` of `crm_leads` and `crm_calls` names a system, which a question seldom does.
        names = [self.terms[table.bare_name] for table in catalog.tables]
        starts = Counter(name[0] for name in names if len(name) > 1 and len(name[0]) <= _LONGEST_PREFIX)
        self.prefixes = {term for term, count in starts.items() if count > 2} - {n[0] for n in names if len(n) == 1}
        self.by_initial: dict[str, list[tuple[str, str]]] = defaultdict(list)  # term and word
        for term, word in self.spellings.items():
            self.by_initial[word[0]].append((term, word))


def _split(labels: Sequence[str], splitter: Splitter, path: Path | None) -> dict[str, list[str]]:
    """How a name is split depends on all the others, so one change makes them all stale."""
    key = digest(labels)
    saved: Any = read_cache(path, _FORMAT, key) if path else None
    with suppress(KeyError, TypeError):  # absent or damaged
        return {label: " ".join(saved[label]).split() for label in labels}
    words = {label: splitter.split(label) for label in labels}
    if path:
        write_cache(path, _FORMAT, key, words)
    return words

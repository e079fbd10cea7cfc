"""A catalog's words and vectors. They are kept on disk, and only what is new is embedded."""

import base64
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlagent.core.caches import digest, read_cache, write_cache
from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.words import phrase, stem
from sqlagent.linking.retrieval.spelling import Splitter
from sqlagent.llm.embeddings import Embedder

_FORMAT = 1
_LONGEST_TEXT = 300
_LONGEST_PREFIX = 5
_DIGITS = re.compile(r" ?\d+")
_MOST_WORDS = 10_000

Vectors = NDArray[np.float32]


def table_labels(table: Table) -> list[str]:
    """The texts that stand for a table. No stored value is among them, so none reaches an embedding server."""
    return [table.bare_name, *filter(None, (*table.synonyms, table.description))]


def column_labels(column: Column) -> list[str]:
    return [column.name, *filter(None, (column.label, *column.synonyms, column.description, *column.codes.values()))]


class Index:
    def __init__(self, catalog: Catalog, embedder: Embedder, path: Path | None) -> None:
        self._tables, self._embedder, self._path = catalog.tables, embedder, path
        self.labels = [
            [table.schema, *table_labels(table), *(text for c in table.columns for text in column_labels(c))]
            for table in catalog.tables
        ]
        labels = list(dict.fromkeys(label for each in self.labels for label in each))
        self.splitter = Splitter(labels)
        self._key = digest(labels)
        saved = read_cache(path, _FORMAT, "") if path else None
        kept = _unpack_words(saved, self._key, labels)
        self._words = kept or {label: self.splitter.split(label) for label in labels}
        self.terms = {label: tuple(dict.fromkeys(map(stem, each))) for label, each in self._words.items()}
        spellings = {stem(word): word for each in self._words.values() for word in each}
        self.vocabulary = frozenset(spellings)
        # The `crm` of `crm_leads` and `crm_calls` names a system, which a question seldom does.
        names = [self.terms[table.bare_name] for table in catalog.tables]
        starts = Counter(name[0] for name in names if len(name) > 1 and len(name[0]) <= _LONGEST_PREFIX)
        self.prefixes = {term for term, count in starts.items() if count > 2} - {n[0] for n in names if len(n) == 1}
        self.by_initial: dict[str, list[tuple[str, str]]] = defaultdict(list)  # term and word
        for term, word in spellings.items():
            self.by_initial[word[0]].append((term, word))
        self.embedded_terms = [t for t, word in spellings.items() if len(word) > 2 and word.isalpha()][:_MOST_WORDS]
        self._texts = [*map(_summary, catalog.tables), *(spellings[term] for term in self.embedded_terms)]
        self._known = _unpack_vectors(saved, embedder.name)
        self._vectors: Vectors | None = None
        if not kept:
            self._save()

    def similarities(self, question: str, words: Sequence[str]) -> tuple[Vectors, Vectors] | None:
        """Of the question to each table, and of each of the words to each of `embedded_terms`."""
        asked = self._embedder.embed([question, *words])
        vectors = None if asked is None else self._complete(asked.shape[1])
        if asked is None or vectors is None:
            return None
        tables, terms = np.split(vectors, [len(self._tables)])
        # Not `@`, whose threads go on spinning afterwards.
        return np.einsum("td,d->t", tables, asked[0]), np.einsum("wd,td->wt", asked[1:], terms)

    def _complete(self, width: int) -> Vectors | None:
        if self._vectors is None or self._vectors.shape[1] != width:  # a server may change its model
            known = {name: vector for name, vector in self._known.items() if len(vector) == width}
            names = {text: digest(text) for text in self._texts}
            if missing := [text for text, name in names.items() if name not in known]:
                made = self._embedder.embed(missing)
                if made is None or made.shape[1] != width:
                    return None
                known.update(zip(map(names.__getitem__, missing), made.astype("<f2"), strict=True))
            self._known = {name: known[name] for name in names.values()}
            self._vectors = np.array([known[names[text]] for text in self._texts], dtype=np.float32)
            if missing:
                self._save()
        return self._vectors

    def _save(self) -> None:
        if self._path:
            texts = set(map(digest, self._texts))
            vectors = {name: base64.b64encode(v.tobytes()).decode() for name, v in self._known.items() if name in texts}
            value = {"labels": self._key, "words": self._words, "embedder": self._embedder.name, "vectors": vectors}
            write_cache(self._path, _FORMAT, "", value)


def _summary(table: Table) -> str:
    """Without digits, which tell the model little. Shards such as `events_2025_01` then share one vector."""
    about = _DIGITS.sub("", ", ".join((phrase(table.name), *table_labels(table)[1:])))
    columns = dict.fromkeys(_DIGITS.sub("", column.spoken) for column in table.columns)
    return f"{about}: {', '.join(columns)}"[:_LONGEST_TEXT]


def _unpack_words(saved: Any, key: str, labels: Sequence[str]) -> dict[str, list[str]]:
    """How a name is split depends on all the others, so one change makes them all stale."""
    with suppress(KeyError, TypeError):  # absent or damaged
        if saved["labels"] == key:
            return {label: " ".join(saved["words"][label]).split() for label in labels}
    return {}


def _unpack_vectors(saved: Any, embedder: str) -> dict[str, NDArray[np.float16]]:
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        if saved["embedder"] == embedder:
            return {name: np.frombuffer(base64.b64decode(text), "<f2") for name, text in saved["vectors"].items()}
    return {}

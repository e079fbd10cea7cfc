"""A catalog as nodes: one for each table, and one for each word in its names."""

import re
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.retrievers.fusion_retriever import FUSION_MODES
from llama_index.core.schema import QueryBundle, TextNode

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.words import phrase
from sqlagent.linking.retrieval.coverage import Coverage, Synonym
from sqlagent.linking.retrieval.fusion import fused
from sqlagent.linking.retrieval.keywords import KeywordRetriever
from sqlagent.linking.retrieval.node_index import NodeIndex
from sqlagent.linking.retrieval.node_store import Vectors
from sqlagent.linking.retrieval.vocabulary import Vocabulary, table_labels
from sqlagent.llm.embeddings import Embedder

_MOST_TABLES = 100
_MOST_WORDS = 10_000
_LONGEST_TEXT = 300
_DIGITS = re.compile(r" ?\d+")
_UNRELATED = 0.15  # the cosine of texts that have nothing in common
_SYNONYMOUS = 0.55  # the least cosine of two words that may mean the same
_SURE = 0.7  # that a word means a term, for the term to be searched as a keyword


class SchemaIndex:
    def __init__(self, catalog: Catalog, vocabulary: Vocabulary, embedder: Embedder, path: Path | None) -> None:
        self._vocabulary, self._embedder = vocabulary, embedder
        self._tables = [_table_node(table) for table in catalog.tables]
        spelt = [(term, word) for term, word in vocabulary.spellings.items() if len(word) > 2 and word.isalpha()]
        self._words = [_word_node(term, word) for term, word in spelt[:_MOST_WORDS]]
        self._nodes = [*self._tables, *self._words]
        # The second label is the table's name, which counts twice.
        labels = [(each[1], *each) for each in vocabulary.labels]
        keywords = [" ".join(term for label in each for term in vocabulary.terms[label]) for each in labels]
        self._keywords = KeywordRetriever(self._tables, keywords, str.split, _MOST_TABLES)
        self._index = NodeIndex(embedder, path)
        self._turn = threading.Lock()

    def search(self, words: Sequence[str], text: str, its_words: Sequence[str]) -> tuple[Coverage, dict[str, float]]:
        """What accounts for the `words`, and a score from 0 to 1 for each table that is found.

        Only `text` and `its_words` go to the embedder.
        """
        distinct = list(dict.fromkeys(its_words))
        asked = self._embedder.embed([text, *distinct])
        retrievers: list[BaseRetriever] = [self._keywords]
        synonyms, vector = [], None
        with self._turn:
            if self._index.update(self._nodes, asked) and asked is not None:
                retrievers.append(self._index.retriever(self._tables, _MOST_TABLES, _UNRELATED))
                synonyms, vector = self._synonyms(distinct, asked[1:]), asked[0].tolist()
            coverage = Coverage(self._vocabulary, words, synonyms)
            terms = [term for term, said in coverage.said.items() if max(said.values()) >= _SURE] or ["_"]
            query = QueryBundle(" ".join(terms), embedding=vector)
            found = fused(retrievers, FUSION_MODES.RELATIVE_SCORE, _MOST_TABLES).retrieve(query)
        return coverage, {each.metadata["table"]: each.get_score() for each in found}

    def _synonyms(self, words: Sequence[str], vectors: Vectors) -> list[Synonym]:
        cosines = self._index.cosines(vectors, self._words)
        return [
            Synonym(words[row], self._words[column].metadata["term"], cosines[row, column])
            for row, column in np.argwhere(cosines > _SYNONYMOUS)
        ]


def _table_node(table: Table) -> TextNode:
    """Its text has no digits, which tell the model little. Shards such as `events_2025_01` then share one vector."""
    about = _DIGITS.sub("", ", ".join((phrase(table.name), *table_labels(table)[1:])))
    columns = dict.fromkeys(_DIGITS.sub("", column.spoken) for column in table.columns)
    text = f"{about}: {', '.join(columns)}"[:_LONGEST_TEXT]
    return TextNode(id_=f"table:{table.name}", text=text, metadata={"kind": "table", "table": table.name})


def _word_node(term: str, word: str) -> TextNode:
    return TextNode(id_=f"word:{term}", text=word, metadata={"kind": "word", "term": term})

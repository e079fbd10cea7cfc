"""Keyword retrieval for llama-index. Importing this module takes over a second, so do it late."""

import logging
from collections.abc import Callable, Sequence

import bm25s
import numpy as np
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode
from numpy.typing import NDArray

from sqlagent.core.words import content_stems

logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG


class KeywordRetriever(BaseRetriever):
    """BM25 over our own terms, which split `UnitPrice` and Chinese where the stock tokenizer does not."""

    def __init__(
        self, texts: Sequence[str], terms: Callable[[str], Sequence[str]] = content_stems, most: int = 300
    ) -> None:
        super().__init__()
        self._terms, self._most = terms, most
        self._index = bm25s.BM25()
        self._index.index([[*terms(text)] or ["-"] for text in texts], show_progress=False)

    def search(self, question: str) -> dict[int, float]:
        """The score of each text that matches, by its position, best first."""
        return {int(found.node_id): found.get_score() for found in self.retrieve(question)}

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        terms = list(dict.fromkeys(self._terms(query_bundle.query_str)))
        return best_nodes(self._index.get_scores(terms), self._most) if terms else []


def best_nodes(scores: NDArray[np.float32], most: int) -> list[NodeWithScore]:
    """The positions that score above 0, best first. Fusion tells nodes apart by their text."""
    best = (i for i in (-scores).argsort(kind="stable")[:most] if scores[i] > 0)
    return [NodeWithScore(node=TextNode(id_=str(i), text=str(i)), score=float(scores[i])) for i in best]

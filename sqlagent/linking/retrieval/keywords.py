"""Keyword retrieval for llama-index. Importing this module takes over a second, so do it late."""

import logging
from collections.abc import Callable, Sequence

import bm25s
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode

from sqlagent.linking.retrieval.node_store import best_places

logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG


class KeywordRetriever(BaseRetriever):
    """BM25 over our own terms, which split `UnitPrice` and Chinese where the stock tokenizer does not."""

    def __init__(
        self, nodes: Sequence[TextNode], texts: Sequence[str], terms: Callable[[str], Sequence[str]], most: int
    ) -> None:
        """Each node is found by the terms of its entry in `texts`."""
        super().__init__()
        self._nodes, self._terms, self._most = nodes, terms, most
        self._index = bm25s.BM25()
        self._index.index([[*terms(text)] or ["-"] for text in texts], show_progress=False)

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        terms = list(dict.fromkeys(self._terms(query_bundle.query_str)))
        if not terms:
            return []
        scores = self._index.get_scores(terms)
        return [NodeWithScore(node=self._nodes[i], score=float(scores[i])) for i in best_places(scores, self._most)]

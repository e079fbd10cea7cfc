"""Keyword retrieval for llama-index. Importing this module takes over a second, so do it late."""

import logging
from collections.abc import Sequence

import bm25s
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode

from sqlagent.core.words import content_stems

logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG


class KeywordRetriever(BaseRetriever):
    """BM25 over our own terms, which split `UnitPrice` and Chinese where the stock tokenizer does not."""

    def __init__(self, texts: Sequence[str]) -> None:
        super().__init__()
        self._texts = texts
        self._index = bm25s.BM25()
        self._index.index([[*content_stems(text)] or ["-"] for text in texts], show_progress=False)

    def search(self, question: str) -> dict[int, float]:
        """The score of each text that matches, by its position, best first."""
        return {int(found.node_id): found.get_score() for found in self.retrieve(question)}

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        terms = list(dict.fromkeys(content_stems(query_bundle.query_str)))
        if not terms:
            return []
        scores = self._index.get_scores(terms)
        best = (i for i in (-scores).argsort(kind="stable")[:300] if scores[i] > 0)
        return [NodeWithScore(node=TextNode(id_=str(i), text=self._texts[i]), score=float(scores[i])) for i in best]

"""A first list of tables, from keywords and vectors together."""

import numpy as np
from llama_index.core.callbacks import CallbackManager
from llama_index.core.llms import MockLLM
from llama_index.core.retrievers import BaseRetriever, QueryFusionRetriever
from llama_index.core.retrievers.fusion_retriever import FUSION_MODES
from llama_index.core.schema import NodeWithScore, QueryBundle

from sqlagent.linking.retrieval.index import Index, Vectors
from sqlagent.linking.retrieval.keywords import KeywordRetriever, best_nodes

_MOST = 100
_UNRELATED = 0.15  # the cosine of texts that have nothing in common


class Fusion:
    def __init__(self, index: Index) -> None:
        # The second label is the table's name, which counts twice.
        texts = [" ".join(term for label in (each[1], *each) for term in index.terms[label]) for each in index.labels]
        self._keywords = KeywordRetriever(texts, str.split, _MOST)

    def search(self, terms: list[str], similarities: Vectors | None) -> dict[int, float]:
        """A score from 0 to 1 for each table that is found, by its position."""
        fused = QueryFusionRetriever(
            [self._keywords, *([] if similarities is None else [_VectorRetriever(similarities)])],
            llm=MockLLM(),  # never called with one query; without it the library looks in its global settings
            callback_manager=CallbackManager(),
            num_queries=1,
            mode=FUSION_MODES.RELATIVE_SCORE,
            similarity_top_k=_MOST,
            use_async=False,
        )
        return {int(found.node_id): found.get_score() for found in fused.retrieve(" ".join(terms))}


class _VectorRetriever(BaseRetriever):
    """The library's own store compares vectors one by one in Python, which is too slow for thousands."""

    def __init__(self, similarities: Vectors) -> None:
        super().__init__()
        self._similarities = similarities

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return best_nodes(self._similarities - np.float32(_UNRELATED), _MOST)

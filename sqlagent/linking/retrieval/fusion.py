"""One list of nodes from several retrievers."""

from llama_index.core.callbacks import CallbackManager
from llama_index.core.llms import MockLLM
from llama_index.core.retrievers import BaseRetriever, QueryFusionRetriever
from llama_index.core.retrievers.fusion_retriever import FUSION_MODES


def fused(retrievers: list[BaseRetriever], mode: FUSION_MODES, most: int) -> BaseRetriever:
    return QueryFusionRetriever(
        retrievers,
        llm=MockLLM(),  # never called with one query; without it the library looks in its global settings
        callback_manager=CallbackManager(),
        num_queries=1,
        mode=mode,
        similarity_top_k=most,
        use_async=False,
    )

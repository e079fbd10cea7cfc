"""A llama-index index that is kept on disk. Only a text that is new to it is embedded."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from llama_index.core import MockEmbedding, VectorStoreIndex
from llama_index.core.callbacks import CallbackManager
from llama_index.core.retrievers import BaseRetriever, VectorIndexRetriever
from llama_index.core.schema import BaseNode, TextNode, TransformComponent

from sqlagent.linking.retrieval.node_store import NodeStore, Vectors
from sqlagent.llm.embeddings import Embedder


class NodeIndex:
    """Without a path, it lasts as long as this object. Threads must take turns to update and search it."""

    def __init__(self, embedder: Embedder, path: Path | None) -> None:
        self._embedder, self._path = embedder, path
        self._store = _opened(path)
        self._nodes: Sequence[TextNode] | None = None
        # The library takes whatever it is not given from its global settings, which belong to the user's program.
        self._index = VectorStoreIndex.from_vector_store(
            self._store,
            embed_model=MockEmbedding(embed_dim=1),  # never called: nodes and questions come with their vectors
            callback_manager=CallbackManager(),
            transformations=[_Unchanged()],
        )

    def update(self, nodes: Sequence[TextNode], asked: Vectors | None) -> bool:
        """Hold these nodes and no others. True if all of them can then be compared with the vectors in `asked`."""
        store = self._store
        is_comparable = asked is not None and (store.embedder, store.width) == (self._embedder.name, asked.shape[1])
        if nodes is self._nodes and asked is None:
            return False
        if nodes is self._nodes and is_comparable and len(store.nodes) == len(nodes):
            return True
        known = {node.get_content(): store.vector(name) for name, node in store.nodes.items()} if is_comparable else {}
        is_other_model = asked is not None and not is_comparable
        stale = list(store.nodes) if is_other_model else self._stale(nodes)
        self._index.delete_nodes(stale)
        missing = [node for node in nodes if node.node_id not in store.nodes]
        added = [] if asked is None else self._with_vectors(missing, known, asked.shape[1])
        if added:
            store.embedder = self._embedder.name
            self._index.insert_nodes(added)
        if self._path and (stale or added):
            store.write(self._path)
        self._nodes = nodes
        return asked is not None and len(added) == len(missing)

    def retriever(self, among: Sequence[TextNode], most: int, unrelated: float) -> BaseRetriever:
        """It scores from 0, at the cosine `unrelated`, up to 1."""
        ids = [node.node_id for node in among]
        return VectorIndexRetriever(self._index, most, node_ids=ids, vector_store_kwargs={"unrelated": unrelated})

    def cosines(self, vectors: Vectors, nodes: Sequence[TextNode]) -> Vectors:
        return self._store.cosines(vectors, [node.node_id for node in nodes])

    def _stale(self, nodes: Sequence[TextNode]) -> list[str]:
        hashes = {node.node_id: node.hash for node in nodes}
        return [name for name, node in self._store.nodes.items() if hashes.get(name) != node.hash]

    def _with_vectors(self, nodes: Sequence[TextNode], known: dict[str, Vectors], width: int) -> list[TextNode]:
        """All of the nodes, or none."""
        texts = list(dict.fromkeys(node.text for node in nodes if node.text not in known))
        if texts:
            made = self._embedder.embed(texts)
            if made is None or made.shape[1] != width:
                return []
            known = known | dict(zip(texts, made, strict=True))
        return [node.model_copy(update={"embedding": known[node.text].tolist()}) for node in nodes]


class _Unchanged(TransformComponent):
    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        return nodes


def _opened(path: Path | None) -> NodeStore:
    store = NodeStore.read(path) if path else None
    if path and store is None:
        with suppress(OSError):
            path.unlink()  # what cannot be read cannot be kept up to date
    return store or NodeStore()

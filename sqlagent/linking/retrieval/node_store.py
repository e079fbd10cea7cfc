"""A vector store for llama-index. Its own compares vectors one by one in Python, which is too slow for thousands."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from llama_index.core.schema import BaseNode, TextNode
from llama_index.core.vector_stores.types import BasePydanticVectorStore, VectorStoreQuery, VectorStoreQueryResult
from numpy.typing import NDArray
from pydantic import Field, SkipValidation

from sqlagent.core.caches import read_cache, write_cache
from sqlagent.linking.index_files import FORMAT

Vectors = NDArray[np.float32]

_HALF = "<f2"  # precise enough to rank by, and half the size on disk


class NodeStore(BasePydanticVectorStore):
    """Nodes, and one matrix that has a row for each. Every vector has length 1."""

    stores_text: bool = True
    embedder: str = ""  # the name of the model that made the vectors
    nodes: dict[str, BaseNode] = Field(default_factory=dict, repr=False)
    rows: dict[str, int] = Field(default_factory=dict, repr=False)
    matrix: SkipValidation[Vectors] = Field(default_factory=lambda: np.empty((0, 0), np.float32), repr=False)

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None if the file is absent, damaged or of another format."""
        saved = read_cache(path, FORMAT, "")
        try:
            nodes = [TextNode(id_=each["id"], text=each["text"], metadata=each["metadata"]) for each in saved["nodes"]]
            vectors = [np.frombuffer(base64.b64decode(each["vector"]), _HALF) for each in saved["nodes"]]
            store = cls(embedder=saved["embedder"])
            store._hold(nodes, vectors)
        except (KeyError, TypeError, ValueError):
            return None
        return store if np.isfinite(store.matrix).all() else None

    def write(self, path: Path) -> None:
        nodes = [
            {"id": name, "text": node.get_content(), "metadata": node.metadata, "vector": _packed(self.vector(name))}
            for name, node in self.nodes.items()
        ]
        write_cache(path, FORMAT, "", {"embedder": self.embedder, "nodes": nodes})

    @property
    def client(self) -> None:
        return None

    @property
    def width(self) -> int:
        return int(self.matrix.shape[1])

    def vector(self, node_id: str) -> Vectors:
        vector: Vectors = self.matrix[self.rows[node_id]]
        return vector

    def add(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[str]:
        bare = [node.model_copy(update={"embedding": None}) for node in nodes]
        vectors = [np.array(node.get_embedding(), _HALF) for node in nodes]
        self._hold([*self.nodes.values(), *bare], [*map(self.vector, self.nodes), *vectors])
        return [node.node_id for node in nodes]

    def delete(self, ref_doc_id: str, **kwargs: Any) -> None:
        self.delete_nodes([ref_doc_id])  # no node is part of a larger document

    def delete_nodes(self, node_ids: list[str] | None = None, filters: Any = None, **kwargs: Any) -> None:
        gone = set(node_ids or ())
        kept = [name for name in self.nodes if name not in gone]
        self._hold([self.nodes[name] for name in kept], [self.vector(name) for name in kept])

    def query(self, query: VectorStoreQuery, unrelated: float = 0, **kwargs: Any) -> VectorStoreQueryResult:
        """Scores go from 0 at the cosine `unrelated` up to 1. Ties keep the order of the query's `node_ids`."""
        among = query.node_ids or []
        cosines = self.cosines(np.array([query.query_embedding], np.float32), among)[0]
        best = best_places(cosines - np.float32(unrelated), query.similarity_top_k)
        return VectorStoreQueryResult(
            nodes=[self.nodes[among[place]] for place in best],
            similarities=[(float(cosines[place]) - unrelated) / (1 - unrelated) for place in best],
            ids=[among[place] for place in best],
        )

    def cosines(self, vectors: Vectors, node_ids: Sequence[str]) -> Vectors:
        """A row for each vector, and a column for each node."""
        # Not `@`, whose threads go on spinning afterwards.
        with_all: Vectors = np.einsum("vd,nd->vn", vectors, self.matrix)
        rows = self.rows
        return with_all[:, [rows[name] for name in node_ids]]

    def _hold(self, nodes: Sequence[BaseNode], vectors: Sequence[NDArray[Any]]) -> None:
        self.matrix = np.array(vectors, np.float32) if nodes else np.empty((0, 0), np.float32)
        self.nodes = {node.node_id: node for node in nodes}
        self.rows = {node.node_id: row for row, node in enumerate(nodes)}


def best_places(scores: Vectors, most: int) -> list[int]:
    """The positions that score above 0, best first."""
    return [int(place) for place in (-scores).argsort(kind="stable")[:most] if scores[place] > 0]


def _packed(vector: Vectors) -> str:
    return base64.b64encode(vector.astype(_HALF).tobytes()).decode()

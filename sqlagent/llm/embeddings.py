"""Texts as vectors. They only improve a ranking, so a model that is out of reach is no error."""

import json
import re
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from sqlagent.core.errors import ModelError, SetupError
from sqlagent.core.settings import ModelSettings
from sqlagent.llm.endpoint import Endpoint
from sqlagent.llm.progress import notice
from sqlagent.llm.refusals import RejectedError

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    Vectors = NDArray[float32]

_LOCAL = "Xenova/all-MiniLM-L6-v2"
_OPENAI = "https://api.openai.com/v1"
_BATCH = 256
_LONGEST_TEXT = 1_000
_REPLY_SECONDS = 60
_REST_SECONDS = 300


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors can be compared only if they were made under the same name."""

    def embed(self, texts: Sequence[str]) -> "Vectors | None":
        """One row of length 1 for each text. None when the model is unavailable, or there are no texts."""


def select_embedder(settings: ModelSettings) -> Embedder:
    """Nothing is loaded or contacted here."""
    name = settings.embedding_model
    if not name or name == _LOCAL:
        return LocalEmbedder()
    if name.lower() == "none":
        return NoEmbedder()
    if not settings.base_url and not settings.api_key:
        raise SetupError(
            f"The embedding model '{name}' needs a server. Set OPENAI_API_KEY for OpenAI or OPENAI_BASE_URL for "
            "another, or unset SQLAGENT_EMBEDDING_MODEL."
        )
    timeout = settings.timeout or _REPLY_SECONDS
    return ServerEmbedder(Endpoint(settings.base_url or _OPENAI, settings.api_key, timeout, settings.headers), name)


class NoEmbedder:
    name = "none"

    def embed(self, texts: Sequence[str]) -> None:
        return None


class LocalEmbedder:
    name = _LOCAL

    def embed(self, texts: Sequence[str]) -> "Vectors | None":
        from sqlagent.llm.encoder import load_encoder

        encoder = load_encoder(self.name) if texts else None
        return _unit(encoder.encode([_plain(text) for text in texts])) if encoder else None


class ServerEmbedder:
    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self._endpoint, self._model, self._batch, self._rests_until = endpoint, model, _BATCH, 0.0
        self.name = f"{model} at {endpoint.label.rpartition(' ')[2]}"

    def embed(self, texts: Sequence[str]) -> "Vectors | None":
        if not texts or time.monotonic() < self._rests_until:
            return None
        try:
            return _unit(self._in_batches([_plain(text) for text in texts]))
        except ModelError as error:
            cause = re.sub(r"(--model or )?SQLAGENT_MODEL\b", "SQLAGENT_EMBEDDING_MODEL", str(error))
        except (ValueError, TypeError, KeyError):
            cause = f"{self._endpoint.label} sent no embeddings. Check SQLAGENT_EMBEDDING_MODEL."
        self._rests_until = time.monotonic() + _REST_SECONDS
        notice(f"Searching by keywords alone. {cause}")
        return None

    def _in_batches(self, texts: list[str]) -> list[list[float]]:
        rows: list[list[float]] = []
        while batch := texts[len(rows) : len(rows) + self._batch]:
            body = {"model": self._model, "input": batch, "encoding_format": "float"}
            try:
                items = json.loads(self._endpoint.send("/embeddings", body))["data"]
            except RejectedError:  # servers have many words for too large a batch
                if len(batch) == 1:
                    raise
                self._batch = len(batch) // 2
                continue
            if len(items) != len(batch):
                raise ValueError("not one vector for each text")
            rows += [item["embedding"] for item in sorted(items, key=lambda item: dict(item).get("index") or 0)]
        return rows


def _plain(text: str) -> str:
    return text[:_LONGEST_TEXT].encode(errors="replace").decode().strip() or "-"


def _unit(rows: object) -> "Vectors":
    import numpy as np

    vectors = np.asarray(rows, dtype=np.float32)
    if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
        raise ValueError("not vectors")
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-12))

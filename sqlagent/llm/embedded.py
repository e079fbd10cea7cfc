"""A chat model that runs on this machine's CPU."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sqlagent.core.cancel import Cancelled, current
from sqlagent.core.errors import ModelError
from sqlagent.core.records import Usage
from sqlagent.llm.chat import Completion, OutageError, PromptTooLongError, Reply, Request, ToolsUnsupportedError
from sqlagent.llm.child import Child
from sqlagent.llm.model_files import default_model, model_file
from sqlagent.llm.prefixes import prime, saved_prefixes

_NO_RUNTIME = (
    "The embedded model cannot run: llama.cpp is not installed. "
    'In sqlagent\'s folder run pip install ".[embedded]", or name a model server with OPENAI_BASE_URL.'
)
# Shared by every assistant in the process. One model works at a time, since it takes every core.
_lock = threading.RLock()
_files: dict[str | None, Path] = {}
_children: dict[tuple[Path, int], Child] = {}


class EmbeddedModel:
    embedded = small = True
    explores = False
    context = 4096

    def __init__(self, name: str | None, context: int | None = None) -> None:
        """`name` is a .gguf path, a hub name, or None for the default."""
        self._name, self.context = name, context or self.context

    @property
    def name(self) -> str:
        return self._name or default_model().repo

    def load(self) -> None:
        self._child()

    def complete(self, request: Request) -> Completion:
        if request.tools:
            raise ToolsUnsupportedError("The embedded model calls no functions. Ask it in plain text.")
        with _turn():
            child, started = self._child(), time.perf_counter()
            prime(child, request)
            body = {
                "prompt": child.render(request.messages) + request.prefill,
                "n_predict": request.max_tokens,
                "temperature": request.temperature,
                "stop": request.stop,
                "grammar": request.grammar,
                "n_probs": int(request.logprobs),
            }
            results = [child.post("/completion", body | {"seed": seed}) for seed in range(request.n)]
        if any(result["truncated"] for result in results):
            raise PromptTooLongError(f"The prompt leaves no room for a reply in {self.context} tokens.")
        replies = (_reply(request, result) for result in results)
        usage = Usage(
            calls=len(results),
            prompt_tokens=sum(result["tokens_evaluated"] for result in results),
            completion_tokens=sum(result["tokens_predicted"] for result in results),
            seconds=time.perf_counter() - started,
        )
        return Completion(tuple(replies), usage)

    def _child(self) -> Child:
        with _turn():
            path = _files.get(self._name)
            if path is None or not path.exists():
                if not find_spec("xllamacpp"):  # known before gigabytes are downloaded
                    raise OutageError(_NO_RUNTIME)
                try:
                    path = _files[self._name] = model_file(self._name)
                except ModelError as error:
                    raise OutageError(str(error)) from None
            key = path, self.context
            if key not in _children or not _children[key].alive:
                _children[key] = Child(path, self.context, saved_prefixes())
            return _children[key]


@contextmanager
def _turn() -> Iterator[None]:
    """Hold the lock. A question that is cancelled while it queues leaves the queue."""
    token = current()
    while not token.is_set:
        if _lock.acquire(timeout=0.1):
            try:
                yield
            finally:
                _lock.release()
            return
    raise Cancelled


def _reply(request: Request, result: dict[str, Any]) -> Reply:
    logprobs = tuple(token["logprob"] for token in result.get("completion_probabilities") or [])
    return Reply(request.prefill + result["content"], result["stop_type"] == "limit", logprobs)

"""A chat model that runs on this machine's CPU."""

import threading
import time
from pathlib import Path

from sqlagent.core.records import Usage
from sqlagent.llm.cache import default_model, model_file
from sqlagent.llm.chat import Completion, PromptTooLongError, Reply, Request
from sqlagent.llm.child import Child

# Shared by every assistant in the process. One model works at a time, since it takes every core.
_lock = threading.RLock()
_files: dict[str | None, Path] = {}
_children: dict[Path, Child] = {}


class EmbeddedModel:
    embedded = True
    context = 4096

    def __init__(self, name: str | None) -> None:
        """`name` is a .gguf path, a hub name, or None for the default."""
        self._name = name

    @property
    def name(self) -> str:
        return self._name or default_model().repo

    def load(self) -> None:
        self._child()

    def complete(self, request: Request) -> Completion:
        with _lock:
            child, started = self._child(), time.perf_counter()
            # Rendered apart from the completion, so that the prefill is simply the prompt's last words.
            chat = {"messages": request.messages, "chat_template_kwargs": {"enable_thinking": False}}
            body = {
                "prompt": child.post("/apply-template", chat)["prompt"] + request.prefill,
                "n_predict": request.max_tokens,
                "temperature": request.temperature,
                "stop": request.stop,
            }
            results = [child.post("/completion", body) for _ in range(request.n)]
        if any(result["truncated"] for result in results):
            raise PromptTooLongError(f"The prompt leaves no room for a reply in {self.context} tokens.")
        replies = (Reply(request.prefill + result["content"], result["stop_type"] == "limit") for result in results)
        usage = Usage(
            calls=len(results),
            prompt_tokens=sum(result["tokens_evaluated"] for result in results),
            completion_tokens=sum(result["tokens_predicted"] for result in results),
            seconds=time.perf_counter() - started,
        )
        return Completion(tuple(replies), usage)

    def _child(self) -> Child:
        with _lock:
            path = _files.get(self._name)
            if path is None or not path.exists():
                path = _files[self._name] = model_file(self._name)
            if path not in _children or not _children[path].alive:
                _children[path] = Child(path, self.context)
            return _children[path]

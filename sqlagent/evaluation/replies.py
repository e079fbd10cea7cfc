"""A chat model that records its replies and replays them."""

import hashlib
import json
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from sqlagent.core.errors import SetupError
from sqlagent.evaluation.json_lines import append_line, open_lines
from sqlagent.llm.chat import ChatModel, Completion, Request

_COMPLETION = TypeAdapter(Completion)


class RecordedModel:
    """With no `path` it keeps nothing, and only leaves the model's load out of a case's time."""

    def __init__(self, model: ChatModel, path: Path | None) -> None:
        self._model, self._path = model, path
        self.name, self.embedded = model.name, model.embedded
        self.context = model.context  # never what it learns later, or a replay would write other prompts
        self.small, self.explores = model.small, model.explores
        entries = open_lines(path, "sqlagent-eval-replies")[1:] if path else []
        try:
            self._known = {entry["key"]: _COMPLETION.validate_python(entry["completion"]) for entry in entries}
        except (ValueError, LookupError, TypeError):
            raise SetupError(f"{path} holds replies that this version cannot read. Name another file.") from None
        self.start_case()

    def start_case(self) -> None:
        self.replayed = 0
        self.extra_seconds = 0.0  # to add to the clock's: replayed calls, less loading
        self._asked: Counter[str] = Counter()

    def load(self) -> None:
        """The real model is loaded only when a reply is missing."""

    def complete(self, request: Request) -> Completion:
        key = self._key(request)
        if known := self._known.get(key):
            self.replayed += known.usage.calls
            self.extra_seconds += known.usage.seconds
            return known
        started = time.perf_counter()
        self._model.load()
        self.extra_seconds -= time.perf_counter() - started
        completion = self._model.complete(request)
        if self._path:
            self._known[key] = completion
            append_line(self._path, {"key": key, "completion": asdict(completion)})
        return completion

    def _key(self, request: Request) -> str:
        fields = asdict(request)
        del fields["common"]  # it changes no reply
        if not request.tools:
            del fields["tools"]  # recordings older than this field keep their keys
        text = json.dumps([self.name, fields], sort_keys=True)
        self._asked[text] += 1  # a request that is repeated within a case wants a fresh sample
        return hashlib.sha256(f"{self._asked[text]} {text}".encode()).hexdigest()

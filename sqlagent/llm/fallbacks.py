"""A named model, and those that stand in for it during an outage."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TypeVar

from sqlagent.core.errors import SqlAgentError
from sqlagent.llm.chat import ChatModel, Completion, OutageError, Request

_REST_SECONDS = 60
_SETTINGS = {
    "SQLAGENT_MODEL_TIMEOUT": "timeout",
    "--model or SQLAGENT_MODEL": "model",
    "SQLAGENT_MODEL": "model",
    "OPENAI_BASE_URL": "base_url",
    "OPENAI_API_KEY": "the key",
}
_T = TypeVar("_T")


@dataclass
class Named:
    """A model under its name in `sqlagent.toml`. Every role that uses it shares this record."""

    name: str
    model: ChatModel
    rests_until: float = 0.0

    @property
    def resting(self) -> bool:
        return time.monotonic() < self.rests_until


class Fallbacks:
    """Tries its models in order.

    A prompt is written either for a server or for the embedded model, which may see everything. So one `Fallbacks`
    holds models of one kind only, and `embedded` never changes. The rest of the list is `then`, for a caller that
    writes its prompt anew.
    """

    def __init__(self, listed: Sequence[Named], wanted: Named | None = None) -> None:
        self.embedded = listed[0].model.embedded
        self._wanted = wanted or listed[0]
        self._own = list(takewhile(lambda each: each.model.embedded == self.embedded, listed))
        others = listed[len(self._own) :]
        self.then: Fallbacks | None = Fallbacks(others, self._wanted) if others else None

    @property
    def name(self) -> str:
        return self._in_turn()[0].name

    @property
    def small(self) -> bool:
        return self._in_turn()[0].model.small

    @property
    def explores(self) -> bool:
        return self._in_turn()[0].model.explores

    @property
    def context(self) -> int:
        return self._in_turn()[0].model.context

    @property
    def resting(self) -> bool:
        return all(each.resting for each in self._own)

    def load(self) -> None:
        self._first(lambda model: model.load())

    def complete(self, request: Request) -> Completion:
        used, completion = self._first(lambda model: model.complete(request))
        notice = f"The model '{self._wanted.name}' is unavailable, so '{used.name}' stood in for it."
        return replace(completion, usage=completion.usage.of(used.name), notice="" if used is self._wanted else notice)

    def _in_turn(self) -> list[Named]:
        return [each for each in self._own if not each.resting] or self._own

    def _first(self, work: Callable[[ChatModel], _T]) -> tuple[Named, _T]:
        waiting = list(self._in_turn())
        while True:
            named = waiting.pop(0)
            try:
                with naming(named.name):
                    return named, work(named.model)
            except OutageError:
                named.rests_until = time.monotonic() + _REST_SECONDS
                if not waiting:
                    raise


def standing(model: ChatModel) -> ChatModel:
    """The model to write the next prompt for: the first that is not resting after an outage."""
    each = model if isinstance(model, Fallbacks) else None
    while each and each.resting:
        each = each.then
    return each or model


def stays_here(model: ChatModel) -> bool:
    """Whether a question put to this model reaches no server, even in an outage."""
    return model.embedded and not (isinstance(model, Fallbacks) and model.then)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Errors name the environment's settings. Point them to the model's own table instead, if it has one."""
    try:
        yield
    except SqlAgentError as error:
        if not name:
            raise
        cure = re.sub("|".join(_SETTINGS), lambda found: _SETTINGS[found[0]], str(error))
        error.args = (f"sqlagent.toml, [models.{name}]: {cure}",)
        raise

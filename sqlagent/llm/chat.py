"""What agents ask of a chat model."""

from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from sqlagent.core.errors import ModelError
from sqlagent.core.records import Usage

Message = dict[str, Any]  # in OpenAI's form; its content is always text


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    max_tokens: int
    temperature: float = 0.0
    n: int = 1
    logprobs: bool = False  # given where the server has them
    tools: tuple[dict[str, Any], ...] = ()  # each {"type": "function", "function": {name, description, parameters}}
    # Only the embedded model honours these.
    prefill: str = ""  # the reply's first words
    stop: tuple[str, ...] = ()
    stable: int = 0  # how many of the first messages never change; their state is kept between runs
    common: int = 0  # how many of those are the same for every database, if not all
    grammar: str = ""  # in GBNF; it governs what follows the prefill


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON, if the model wrote it well
    extra: dict[str, Any] = field(default_factory=dict, hash=False)  # the server's own fields, such as a signature

    def result(self, content: str) -> Message:
        """The message that answers this call."""
        return {"role": "tool", "tool_call_id": self.id, "content": content}


@dataclass(frozen=True)
class Reply:
    text: str  # the whole reply, prefill included
    cut_off: bool = False
    logprobs: tuple[float, ...] = ()  # of each token written
    calls: tuple[ToolCall, ...] = ()
    extra: dict[str, Any] = field(default_factory=dict, hash=False)  # the server's own fields, such as the reasoning

    def message(self) -> Message:
        """The reply as a turn of the next request. It is whole, or a thinking model would refuse to go on."""
        calls = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            | call.extra
            for call in self.calls
        ]
        return {"role": "assistant", "content": self.text} | self.extra | ({"tool_calls": calls} if calls else {})


@dataclass(frozen=True)
class Completion:
    replies: tuple[Reply, ...]  # as many as were asked for
    usage: Usage
    notice: str = ""  # for the asker, where a fallback answered


class OutageError(ModelError):
    """The model is down or overloaded, through no fault of the request. Another may stand in."""


class PromptTooLongError(ModelError):
    """The server refused the prompt for its length, or cut it. A shorter one may work."""


class ToolsUnsupportedError(ModelError):
    """The model takes no `tools`. Ask again in plain text."""


@runtime_checkable
class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def embedded(self) -> bool:
        """Whether it runs here, so that nothing leaves the machine."""

    @property
    def small(self) -> bool:
        """Whether it needs lessons and a narrow form. The embedded model does."""

    @property
    def explores(self) -> bool:
        """Whether the expert may offer it tools before it answers."""

    @property
    def context(self) -> int:
        """How many tokens a prompt and its reply may take together."""

    def load(self) -> None:
        """Get ready to answer; quick when it already is."""

    def complete(self, request: Request) -> Completion: ...

"""How long a prompt is and how much a server takes, with no tokenizer."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sqlagent.llm.chat import Request

SMALLEST_CONTEXT = 256  # a lower number is something else
_TOKENS_PER_PIECE, _TOKENS_PER_PIECE_OF_JSON = 1.3, 1.1  # both on the high side
_TOKENS_PER_MESSAGE = 8
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Tokenizers first split text about like this, and seldom join what was split. One mark may lead a word.
_PIECE = re.compile(rf"[{_CJK}]{{1,2}}|[^\n\d]?[^\W\d_{_CJK}]+|\d{{1,3}}| ?(?:[^\w\s]|_)+")
_STATED = re.compile(
    r"(?:context (?:length|size|window)|model length|max_model_len|n_ctx)(?: is| of| only|[ :=('\"])+(\d+)"
    r"|input length should be \[1, ?(\d+)|> (\d+) maximum|tokens allowed \((\d+)|must be <= (\d+)",
    re.IGNORECASE,
)
_LISTED = ("max_model_len", "context_length", "context_window", "max_context_length")


@dataclass(frozen=True)
class Size:
    """A prompt's tokens."""

    of_messages: int  # at the least
    least: int  # with the words of its tools
    likely: int  # rather more than less

    @classmethod
    def of(cls, request: Request) -> "Size":
        messages = sum(_pieces(text) for message in request.messages for text in _texts(message))
        # Some servers put a schema into a shorter notation, so only its words are sure to be counted.
        tool_words = _pieces(" ".join(_names_and_descriptions(list(request.tools))))
        tools = _pieces(json.dumps(request.tools, ensure_ascii=False))
        thoughts = sum(_pieces(_reasoning(message)) for message in request.messages)  # only some servers read them
        likely = round((messages + thoughts) * _TOKENS_PER_PIECE + tools * _TOKENS_PER_PIECE_OF_JSON)
        likely += _TOKENS_PER_MESSAGE * len(request.messages)
        return cls(messages, messages + tool_words, likely)

    def was_cut_to(self, read: int) -> bool:
        """Whether a server that counted `read` tokens has left some out."""
        if context_that_cuts_to(read):
            return read < self.least
        # A chat template may have no place for tools, so the messages alone must be more than was read.
        return read < self.least * 0.8 and self.of_messages - read >= 64


def cut_lengths(context: int) -> tuple[int, ...]:
    """Ollama cuts a prompt to half of its context and 2 or 3 tokens. Older versions cut it to the context."""
    return context // 2 + 2, context // 2 + 3, context - 1, context


def context_that_cuts_to(read: int) -> int | None:
    usual = (2**power for power in range(11, 18))
    return next((context for context in usual if read in cut_lengths(context)), None)


def stated_context(reason: str) -> int | None:
    """The context that a refusal names."""
    found = _STATED.search(reason)
    return _as_context(int(found[found.lastindex or 0])) if found else None


def listed_context(entry: dict[str, Any]) -> int | None:
    """The context in a model's entry in a server's list."""
    contexts = (_as_context(entry.get(key)) for key in _LISTED)
    return next(filter(None, contexts), None)


def _as_context(number: Any) -> int | None:
    return number if isinstance(number, int) and number >= SMALLEST_CONTEXT else None


@lru_cache(maxsize=64)  # each step of a loop sends the same texts again
def _pieces(text: str) -> int:
    return len(_PIECE.findall(text))


def _texts(message: dict[str, Any]) -> list[str]:
    return [message.get("content") or "", *(call["function"]["arguments"] for call in message.get("tool_calls", ()))]


def _reasoning(message: dict[str, Any]) -> str:
    return str(message.get("reasoning_content") or message.get("reasoning") or "")


def _names_and_descriptions(part: Any) -> Iterator[str]:
    if isinstance(part, list):
        for each in part:
            yield from _names_and_descriptions(each)
    elif isinstance(part, dict):
        for key, value in part.items():
            if key in ("name", "description") and isinstance(value, str):
                yield value
            yield from _names_and_descriptions(value)

"""Read what a chat server sent, in the many shapes that "OpenAI-compatible" allows."""

import json
import secrets
from dataclasses import dataclass
from typing import Any

from sqlagent.core.given_text import as_unicode
from sqlagent.llm.chat import Reply, ToolCall
from sqlagent.llm.thoughts import extras_of_call, extras_of_turn

_UNFINISHED = ("length", "content_filter", "error")
_REASONING = ("reasoning_content", "reasoning", "reasoning_details")


@dataclass(frozen=True)
class Response:
    replies: tuple[Reply, ...]
    prompt_tokens: int
    cached_tokens: int  # some servers count these within prompt_tokens, and some beside it
    completion_tokens: int
    hit_limit: bool  # whether a reply was cut off for its length
    thought: bool  # whether tokens went on reasoning
    error: Any  # a stream reports its failure with status 200, and so do some gateways
    is_ollamas: bool


def parse_response(text: str) -> Response:
    """Raises ValueError unless `text` is a completion, or a stream of its pieces."""
    try:
        return _merge(_chunks(text))
    except (AttributeError, TypeError) as error:
        raise ValueError("not a chat completion") from error


def _chunks(text: str) -> list[dict[str, Any]]:
    # Not splitlines, which also breaks at characters that JSON strings may hold.
    lines = text.split("\n")
    events = [line.removeprefix("data:").strip() for line in lines if line.startswith("data:")]
    # Older llama.cpp gives a failure a field of its own.
    failures = [{"error": json.loads(line.removeprefix("error:"))} for line in lines if line.startswith("error:")]
    if not events and not failures:
        return [json.loads(text)]
    chunks = [json.loads(event) for event in events if event not in ("", "[DONE]")]
    if "[DONE]" not in events:  # it broke off, unless a chunk says how it finished
        chunks.insert(0, {"choices": [{"finish_reason": "error"}]})
    return chunks + failures


def _merge(chunks: list[dict[str, Any]]) -> Response:
    choices: dict[int, list[dict[str, Any]]] = {}
    usage: dict[str, Any] = {}
    error = None
    for chunk in chunks:
        usage, error = chunk.get("usage") or usage, chunk.get("error") or error
        for position, choice in enumerate(chunk.get("choices") or []):
            index = (choice.get("index") or 0) if "delta" in choice else position
            choices.setdefault(index, []).append(choice)
    replies = tuple(map(_reply, choices.values()))
    cached = _count(usage.get("prompt_tokens_details"), "cached_tokens") + sum(
        _count(usage, key) for key in ("cache_read_input_tokens", "cache_creation_input_tokens")
    )
    reasoning_tokens = _count(usage.get("completion_tokens_details"), "reasoning_tokens")
    return Response(
        replies=replies,
        prompt_tokens=_count(usage, "prompt_tokens"),
        cached_tokens=cached,
        completion_tokens=_count(usage, "completion_tokens"),
        hit_limit=any(piece.get("finish_reason") == "length" for each in choices.values() for piece in each),
        thought=reasoning_tokens > 0 or _has_unlisted_tokens(usage) or any(map(_shows_reasoning, replies)),
        error=error,
        is_ollamas=any(chunk.get("system_fingerprint") == "fp_ollama" for chunk in chunks),
    )


def _reply(pieces: list[dict[str, Any]]) -> Reply:
    """Of a whole choice, or of its pieces in a stream."""
    messages = [piece.get("message") or piece.get("delta") or {} for piece in pieces]
    endings = [piece["finish_reason"] for piece in pieces if piece.get("finish_reason")]
    calls = []
    for piece, message in zip(pieces, messages, strict=True):
        for number, call in enumerate(message.get("tool_calls") or []):
            is_numbered = "delta" in piece and call.get("index") is not None
            calls.append(call if is_numbered else call | {"index": number})
    return Reply(
        text=as_unicode("".join(_text(message.get("content")) for message in messages)),
        cut_off=bool(endings) and endings[-1] in _UNFINISHED,
        logprobs=tuple(each for piece in pieces for each in _logprobs(piece.get("logprobs"))),
        calls=tuple(map(_call, _by_call(calls))),
        extra=extras_of_turn(messages),
    )


def _by_call(pieces: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    """Some servers number every call 0, so a piece that starts a call is known by what it holds."""
    calls: list[list[dict[str, Any]]] = []
    latest: dict[int, list[dict[str, Any]]] = {}
    for piece in pieces:
        index = piece["index"]
        if index not in latest or _starts_another(latest[index], piece):
            latest[index] = []
            calls.append(latest[index])
        latest[index].append(piece)
    return calls


def _starts_another(call: list[dict[str, Any]], piece: dict[str, Any]) -> bool:
    if not _function(piece).get("name"):
        return False
    if piece.get("id"):
        return bool(piece["id"] != call[0].get("id"))
    # Gemini may send whole calls with neither a number nor an id.
    return _arguments(call).endswith("}") and _arguments([piece]).startswith("{")


def _call(pieces: list[dict[str, Any]]) -> ToolCall:
    names = (_function(piece).get("name") for piece in pieces)
    name = next(filter(None, names), "")
    given_id = pieces[0].get("id") or secrets.token_hex(5)[:9]  # Mistral wants nine letters or digits
    return ToolCall(str(given_id), str(name), _arguments(pieces) or "{}", extras_of_call(pieces))


def _function(piece: dict[str, Any]) -> dict[str, Any]:
    return piece.get("function") or {}


def _arguments(pieces: list[dict[str, Any]]) -> str:
    parts = (_function(piece).get("arguments") for piece in pieces)
    return "".join(json.dumps(part) if isinstance(part, dict) else part or "" for part in parts)


def _shows_reasoning(reply: Reply) -> bool:
    return "<think>" in reply.text or any(reply.extra.get(key) for key in _REASONING)


def _has_unlisted_tokens(usage: dict[str, Any]) -> bool:
    """Gemini's thinking shows only in the total."""
    return _count(usage, "total_tokens") > _count(usage, "prompt_tokens") + _count(usage, "completion_tokens")


def _logprobs(given: Any) -> tuple[float, ...]:
    tokens = given.get("content") or [] if isinstance(given, dict) else []
    return tuple(token["logprob"] for token in tokens if isinstance(token.get("logprob"), int | float))


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content if part.get("type") == "text")
    return content or ""


def _count(counts: dict[str, Any] | None, key: str) -> int:
    return max(int((counts or {}).get(key) or 0), 0)

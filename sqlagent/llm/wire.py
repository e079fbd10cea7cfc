"""Read what a chat server sent, in the many shapes that "OpenAI-compatible" allows."""

import json
import secrets
from dataclasses import dataclass
from typing import Any

from sqlagent.llm.chat import Reply, ToolCall

_UNFINISHED = ("length", "content_filter", "error")


@dataclass(frozen=True)
class Response:
    replies: tuple[Reply, ...]
    prompt_tokens: int
    cached_tokens: int  # some servers count these within prompt_tokens, and some beside it
    completion_tokens: int
    thought: bool  # whether tokens went on reasoning
    error: Any  # gateways report some failures with status 200


def parse_response(text: str) -> Response:
    """Raises ValueError unless `text` is a completion, or a stream of its pieces."""
    try:
        return _merge(_chunks(text))
    except (AttributeError, TypeError) as error:
        raise ValueError("not a chat completion") from error


def _chunks(text: str) -> list[dict[str, Any]]:
    # Not splitlines, which also breaks at characters that JSON strings may hold.
    events = [line[5:].strip() for line in text.split("\n") if line.startswith("data:")]
    if not events:
        return [json.loads(text)]
    chunks = [json.loads(event) for event in events if event not in ("", "[DONE]")]
    if "[DONE]" not in events:  # it broke off, unless a chunk says how it finished
        chunks.insert(0, {"choices": [{"finish_reason": "length"}]})
    return chunks


def _merge(chunks: list[dict[str, Any]]) -> Response:
    texts: dict[int, str] = {}
    endings: dict[int, str | None] = {}
    logprobs: dict[int, tuple[float, ...]] = {}
    pieces: dict[int, list[dict[str, Any]]] = {}
    usage: dict[str, Any] = {}
    thought, error = False, None
    for chunk in chunks:
        usage, error = chunk.get("usage") or usage, chunk.get("error") or error
        for position, choice in enumerate(chunk.get("choices") or []):
            index = (choice.get("index") or 0) if "delta" in choice else position
            message = choice.get("message") or choice.get("delta") or {}
            texts[index] = texts.get(index, "") + _text(message.get("content"))
            endings[index] = choice.get("finish_reason") or endings.get(index)
            logprobs[index] = logprobs.get(index, ()) + _logprobs(choice.get("logprobs"))
            calls = message.get("tool_calls") or []
            whole = [call | {"index": number} for number, call in enumerate(calls)]
            pieces.setdefault(index, []).extend(calls if "delta" in choice else whole)
            thought = thought or bool(message.get("reasoning_content") or message.get("reasoning"))
    cached = _count(usage.get("prompt_tokens_details"), "cached_tokens") + sum(
        _count(usage, key) for key in ("cache_read_input_tokens", "cache_creation_input_tokens")
    )
    thought = thought or bool(_count(usage.get("completion_tokens_details"), "reasoning_tokens"))
    return Response(
        replies=tuple(
            Reply(text, endings[i] in _UNFINISHED, logprobs[i], _calls(pieces[i])) for i, text in texts.items()
        ),
        prompt_tokens=_count(usage, "prompt_tokens"),
        cached_tokens=cached,
        completion_tokens=_count(usage, "completion_tokens"),
        thought=thought or any("<think>" in text for text in texts.values()),
        error=error,
    )


def _calls(pieces: list[dict[str, Any]]) -> tuple[ToolCall, ...]:
    """A piece goes on with the last call of its index, unless its id is new: some servers number every call 0."""
    calls: list[dict[str, str]] = []
    latest: dict[int, dict[str, str]] = {}
    for piece in pieces:
        index, given, function = piece.get("index") or 0, str(piece.get("id") or ""), piece.get("function") or {}
        if index not in latest or (function.get("name") and given not in ("", latest[index]["id"])):
            latest[index] = {"id": given, "name": "", "arguments": ""}
            calls.append(latest[index])
        call, arguments = latest[index], function.get("arguments")
        call["name"] = call["name"] or str(function.get("name") or "")
        call["arguments"] += json.dumps(arguments) if isinstance(arguments, dict) else arguments or ""
    # Mistral wants an id of nine letters or digits.
    return tuple(ToolCall(c["id"] or secrets.token_hex(5)[:9], c["name"], c["arguments"] or "{}") for c in calls)


def _logprobs(given: Any) -> tuple[float, ...]:
    tokens = given.get("content") or [] if isinstance(given, dict) else []
    return tuple(token["logprob"] for token in tokens if isinstance(token.get("logprob"), int | float))


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content if part.get("type") == "text")
    return content or ""


def _count(counts: dict[str, Any] | None, key: str) -> int:
    return max(int((counts or {}).get(key) or 0), 0)

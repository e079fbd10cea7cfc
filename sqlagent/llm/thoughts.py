"""What a thinking model adds to its turn, and wants back: its reasoning, and signatures of it."""

import re
from collections.abc import Sequence
from typing import Any

from sqlagent.llm.chat import Message

_OF_A_TURN = ("role", "content", "tool_calls", "tool_call_id")
_OF_A_CALL = ("id", "type", "function")
_NEVER_SENT_BACK = ("index", "refusal", "annotations", "audio", "function_call", "token_ids")
_STREAMED_TEXTS = ("reasoning_content", "reasoning", "reasoning_text", "text", "summary")
_NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}  # as Gemini's manual has it


def extras_of_turn(pieces: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The server's own fields in a message, or in the pieces of a streamed one."""
    return _without(_joined(pieces, _OF_A_TURN), _NEVER_SENT_BACK)


def extras_of_call(pieces: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return _without(_joined(pieces, _OF_A_CALL), _NEVER_SENT_BACK)


def other_forms(messages: Sequence[Message], reason: str) -> list[list[Message]]:
    """The same turns in the forms that a server may take, if it refused them for their thoughts; the fullest first.

    A fallback gets the turns of another server, which lack its fields and hold unknown ones.
    """
    bare = [_bare(message) for message in messages]
    if re.search(r"thought.?signature", reason, re.IGNORECASE):
        return [[*map(_signed, messages)], [*map(_signed, bare)]]
    if "reasoning_content" in reason:
        return [[*map(_reasoned, messages)], bare]
    is_named = any(name in reason for message in messages for name in _extra_names(message))
    return [bare] if is_named else []


def _joined(pieces: Sequence[dict[str, Any]], skipped: Sequence[str] = ()) -> dict[str, Any]:
    whole: dict[str, Any] = {}
    for piece in pieces:
        for key, value in _without(piece, skipped).items():
            if value is not None:
                whole[key] = _continued(key, whole.get(key), value)
    return whole


def _continued(key: str, before: Any, value: Any) -> Any:
    if isinstance(before, dict) and isinstance(value, dict):
        return _joined([before, value])
    if isinstance(before, list) and isinstance(value, list):
        return _blocks(before, value)
    if isinstance(before, str) and isinstance(value, str):
        return before + value if key in _STREAMED_TEXTS else value or before
    return value


def _blocks(before: list[Any], more: list[Any]) -> list[Any]:
    """A stream sends the text of one block of `reasoning_details` in many, and then its signature."""
    blocks = list(before)
    for block in more:
        if blocks and _goes_on(blocks[-1], block):
            blocks[-1] = _joined([blocks[-1], block])
        else:
            blocks.append(block)
    return blocks


def _goes_on(last: Any, block: Any) -> bool:
    if not isinstance(last, dict) or not isinstance(block, dict) or last.get("signature"):
        return False
    is_text = block.get("type") in ("reasoning.text", "reasoning.summary")
    return is_text and all(last.get(key) == block.get(key) for key in ("type", "index"))


def _without(fields: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in names}


def _extra_names(message: Message) -> list[str]:
    of_calls = (name for call in message.get("tool_calls", ()) for name in _without(call, _OF_A_CALL))
    return [*_without(message, _OF_A_TURN), *of_calls]


def _bare(message: Message) -> Message:
    names = _extra_names(message)
    bare = _without(message, names)
    if "tool_calls" in bare:
        bare["tool_calls"] = [_without(call, names) for call in bare["tool_calls"]]
    return bare


def _signed(message: Message) -> Message:
    """Gemini signs the first call of each turn."""
    if not message.get("tool_calls"):
        return message
    first, *rest = message["tool_calls"]
    return message | {"tool_calls": [{"extra_content": _NO_SIGNATURE} | first, *rest]}


def _reasoned(message: Message) -> Message:
    return {"reasoning_content": " "} | message if message["role"] == "assistant" else message

"""Tool calls as plain text, for a model that has no function calling."""

import json
import re
from collections.abc import Sequence
from typing import Any

from sqlagent.agents.tools import Tool
from sqlagent.llm.chat import Message, ToolCall

ANSWER = "Answer: "
_TERMS = r"""
string ::= "\"" ([^"\\\x00-\x1f] | "\\" ["\\n]){1,400} "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,11})
number ::= integer ("." [0-9]{1,8})?
boolean ::= "true" | "false"
scalar ::= string | number | boolean | "null"
array ::= "[" (scalar (", " scalar){0,20})? "]"
value ::= scalar | array | "{" (string ": " scalar (", " string ": " scalar){0,20})? "}"
"""


def menu(tools: Sequence[Tool]) -> str:
    lines = [f"{each.name}({', '.join(_signature(each))}): {each.description}" for each in tools]
    how = 'To call one, reply only with {"tool": "name", "arguments": {...}}. To finish, reply with "Answer:" and text.'
    return "\n".join(["Tools:", *lines, how])


def grammar(tools: Sequence[Tool], may_answer: bool) -> str:
    """In GBNF: one call with its parameters in order, or the answer."""
    rules = []
    for each in tools:
        schema = each.parameters.model_json_schema()
        pieces = [_quoted(f'{{"tool": "{each.name}", "arguments": {{')]
        for place, name in enumerate(sorted(schema["properties"], key=lambda n: n not in schema.get("required", ()))):
            piece = _quoted(f'{", " * bool(place)}"{name}": ') + " " + _term(schema["properties"][name])
            pieces.append(piece if not place or name in schema.get("required", ()) else f"({piece})?")
        rules.append(" ".join([*pieces, '"}}"']))
    rules += [rf'"{ANSWER}" [^\n]{{1,600}}'] if may_answer else []
    return "root ::= " + " | ".join(f"({rule})" for rule in rules) + _TERMS


def written_call(text: str) -> ToolCall | None:
    """The first call in a reply, with or without a fence or words around it."""
    for start in re.finditer(r'\{\s*"(?:tool|name)"', text):
        try:
            found = json.JSONDecoder(strict=False).raw_decode(text, start.start())[0]
        except ValueError:
            return ToolCall("", "", "")
        arguments = found.get("arguments", {})
        written = arguments if isinstance(arguments, str) else json.dumps(arguments)
        return ToolCall("", str(found.get("tool") or found.get("name")), written)
    return None


def as_text(turn: Message) -> Message:
    """A turn of function calling, as this form has it."""
    functions = (each["function"] for each in turn.get("tool_calls", ()))
    calls = [f'{{"tool": "{each["name"]}", "arguments": {each["arguments"]}}}' for each in functions]
    return {"role": "user" if turn["role"] == "tool" else turn["role"], "content": "\n".join(calls) or turn["content"]}


def _signature(tool: Tool) -> list[str]:
    schema = tool.parameters.model_json_schema()
    return [
        name
        + "?" * (name not in schema.get("required", ()))
        + ("" if (term := _term(each)) == "string" else f": {term}")
        for name, each in schema["properties"].items()
    ]


def _term(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return f"({' | '.join(_quoted(json.dumps(each)) for each in schema['enum'])})"
    return str(schema["type"]) if schema.get("type") in ("string", "integer", "number", "boolean", "array") else "value"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)

"""A model calls a tool, looks at the result and goes on, until it replies in words or its allowance is spent."""

import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlagent.agents import text_tool_calls
from sqlagent.agents.agent import call
from sqlagent.agents.tools import BadCallError, Tool
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Event, Usage
from sqlagent.llm.chat import ChatModel, Message, Reply, Request, ToolCall, ToolsUnsupportedError
from sqlagent.sql.extract import without_thinking

_LONGEST_STEP = 300


class Allowance:
    """The tool calls and the time that one piece of work has left."""

    def __init__(self, calls: int, seconds: float) -> None:
        self.calls, self._deadline = calls, time.monotonic() + seconds

    def end(self) -> None:
        self.calls = 0

    @property
    def is_spent(self) -> bool:
        return self.calls <= 0 or time.monotonic() > self._deadline


@dataclass
class ToolLoop:
    model: ChatModel
    tools: Sequence[Tool]
    tell: Callable[[Any], str]  # what the model hears of a tool's result, or of the QueryError that it raised
    allowance: Allowance
    turns: list[Message] = field(default_factory=list)  # the calls, each with its result
    usage: Usage = field(default_factory=Usage)
    made: list[tuple[str, dict[str, Any]]] = field(default_factory=list)  # each call's tool and arguments
    _refuses_tools: bool = False

    def run(self, request: Request, purpose: str, closing: str) -> Generator[Event, None, Reply]:
        """The first reply that calls no tool. When the allowance is spent, the model is told `closing`."""
        while True:
            is_last = self.allowance.is_spent
            order = [{"role": "user", "content": f"Call no more tools. {closing}"}] if is_last and self.tools else []
            so_far = replace(request, messages=(*request.messages, *self.turns, *order))
            reply = yield from self._think(so_far, "Reading what came back" if self.turns else purpose, is_last)
            calls = self._calls_in(reply)
            if not calls:
                return reply
            if is_last or reply.cut_off:
                return replace(reply, text="", calls=())
            self.turns.append(reply.message())
            for each in calls:
                seen = "Error: No calls are left." if self.allowance.calls <= 0 else (yield from self._use(each))
                self.turns.append(each.result(seen) if reply.calls else {"role": "user", "content": seen})
                self.allowance.calls -= 1

    @property
    def _is_native(self) -> bool:
        return not (self.model.embedded or self._refuses_tools)

    def _think(self, request: Request, purpose: str, is_last: bool) -> Generator[Event, None, Reply]:
        try:
            completion = yield from call(self.model, self._with_tools(request, is_last), purpose)
        except ToolsUnsupportedError:
            if not self._is_native:
                raise
            self._refuses_tools = True
            return (yield from self._think(request, purpose, is_last))
        self.usage += completion.usage
        return completion.replies[0]

    def _with_tools(self, request: Request, is_last: bool) -> Request:
        if not self.tools or self._is_native:
            return replace(request, tools=tuple(each.schema() for each in self.tools))
        system, *rest = request.messages
        system = system | {"content": f"{system['content']}\n{text_tool_calls.menu(self.tools)}"}
        request = replace(request, messages=(system, *map(text_tool_calls.as_text, rest)))
        if not self.model.embedded:
            return request
        offered = () if is_last else self.tools
        return replace(request, grammar=text_tool_calls.grammar(offered, may_answer=bool(self.turns) or is_last))

    def _calls_in(self, reply: Reply) -> tuple[ToolCall, ...]:
        if reply.calls or not self.tools:
            return reply.calls if self.tools else ()
        text = without_thinking(reply.text)
        written = text_tool_calls.written_call(text)
        # A query may hold JSON that only looks like a call.
        is_meant = written and (self._tool(written.name) or '"tool"' in text)
        return (written,) if written and is_meant else ()

    def _tool(self, name: str) -> Tool | None:
        return next((each for each in self.tools if each.name == name), None)

    def _use(self, asked: ToolCall) -> Generator[Event, None, str]:
        """What the model is told of a call."""
        if not (tool := self._tool(asked.name)):
            return f"Error: That is no valid call. The tools are {', '.join(each.name for each in self.tools)}."
        try:
            arguments = tool.arguments(asked.arguments)
            if (tool.name, arguments) in self.made:
                self.allowance.end()  # it is going round in circles
                return "Error: That call was made already."
            self.made.append((tool.name, arguments))
            yield Event("tool", _as_step(tool, arguments))
            given = tool.function(**arguments)
            if isinstance(given, Generator):
                given = yield from given
                self.usage += given.usage
        except BadCallError as error:
            return f"Error: {error}"
        except QueryError as error:
            given = error
        return self._fitted(self.tell(given))

    def _fitted(self, told: str) -> str:
        """One result may take about an eighth of the context."""
        room = self.model.context // 2  # in characters
        return told if len(told) <= room else f"{told[:room]}\nThe rest is cut. Ask for less."


def _as_step(tool: Tool, arguments: dict[str, Any]) -> str:
    given = ", ".join(repr(value) for value in arguments.values() if value)
    return f"{tool.name}({given if len(given) <= _LONGEST_STEP else given[:_LONGEST_STEP] + '…'})"

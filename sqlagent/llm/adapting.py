"""Word a request as one server will take it, giving up the least that will do."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlagent.llm.chat import Request, ToolsUnsupportedError
from sqlagent.llm.lengths import Size, stated_context
from sqlagent.llm.refusals import RefusalError, TooLongError
from sqlagent.llm.thoughts import other_forms
from sqlagent.llm.tool_schemas import plain_tool

LIMITS = ("max_tokens", "max_completion_tokens")
# The least valuable first. Where a refusal names several, as llama.cpp's of logprobs in a stream, the first goes.
_OPTIONAL = ("stream_options", "stream", "n", "temperature", *LIMITS, "logprobs")
_FULL_SCHEMAS = "full schemas"  # what else may be given up, in a request with tools
_LEAST_REPLY = 256
_TOOLS = re.compile(r"\btools?\b|tool_choice|function.calling", re.IGNORECASE)
_SCHEMA = re.compile(r"tools[\[.]\d|schema|function_?declaration", re.IGNORECASE)
_ONE_CALL = re.compile(r"tool_call|tool call id|tool_use_failed|thought.?signature", re.IGNORECASE)
_OF_THE_REPLY = re.compile(r"max_\w*tokens|completion|output", re.IGNORECASE)


@dataclass
class Quirks:
    """What a model on a server has shown about itself. Each change is one step, so threads need no lock."""

    given_up: set[str] = field(default_factory=set)
    given_up_for_tools: set[str] = field(default_factory=set)
    takes_tools: bool = True
    miscounts: bool = False
    context: int | None = None

    def context_within(self, configured: int | None) -> int | None:
        """The lower of what the server and the settings say, if either does."""
        return min(filter(None, (self.context, configured)), default=None)


class Trial:
    """One request, worded anew after each refusal."""

    def __init__(
        self, model: str, request: Request, extra_body: Mapping[str, Any], context: int | None, quirks: Quirks
    ) -> None:
        self._model, self._request, self._extra_body = model, request, extra_body
        self._configured_context, self._quirks = context, quirks
        self.size = Size.of(request)
        self._forms = [list(request.messages)]  # the last is in use
        self._given_up: set[str] = set()
        self._given_up_for_tools: set[str] = set()
        self._must_stream = False
        self._leaves_limit_to_server = False

    @property
    def limit(self) -> int | None:
        """The tokens asked for the reply: as many as were wanted, or what the prompt leaves of the context."""
        is_set = any(key in self._extra_body for key in LIMITS)
        if is_set or self._leaves_limit_to_server or self._lacking.issuperset(LIMITS):
            return None
        context = self._quirks.context_within(self._configured_context)
        if context is None:
            return self._request.max_tokens
        return min(self._request.max_tokens, max(context - self.size.likely, _LEAST_REPLY))

    def body(self) -> dict[str, Any]:
        body = {"model": self._model, "messages": self._forms[-1], **self._optional()}
        if self._request.tools:
            tools = self._request.tools
            body["tools"] = list(map(plain_tool, tools) if _FULL_SCHEMAS in self._lacking else tools)
        return body | dict(self._extra_body)

    def adapt(self, refusal: RefusalError) -> None:
        """Change what the refusal names, or raise."""
        if isinstance(refusal, TooLongError):
            if not self._asks_for_less(refusal.reason):
                raise refusal
            return
        # A model's name may hold any word, such as "tool".
        reason = re.sub(rf"(?<!\w){re.escape(self._model)}(?!\w)", "", refusal.reason)
        if self._rewords_turns(reason) or self._streams_after_all(reason) or self._drops_parameter(reason):
            return
        if not self._request.tools:
            raise refusal
        if _SCHEMA.search(reason) and _FULL_SCHEMAS not in self._lacking:
            self._given_up_for_tools.add(_FULL_SCHEMAS)
            return
        if _SCHEMA.search(reason) or _ONE_CALL.search(reason):  # another request may fare better
            raise ToolsUnsupportedError(str(refusal)) from None
        if _TOOLS.search(reason):
            # After a tool's turn, the fault may be in that turn.
            has_taken_tools = any(turn["role"] == "tool" for turn in self._request.messages)
            self._quirks.takes_tools = self._quirks.takes_tools and has_taken_tools
            raise ToolsUnsupportedError(str(refusal)) from None
        raise refusal

    def succeeded(self) -> None:
        """Only now is it sure that what was given up was the cause."""
        self._quirks.given_up.update(self._given_up)
        self._quirks.given_up_for_tools.update(self._given_up_for_tools)

    @property
    def _lacking(self) -> set[str]:
        lacking = self._quirks.given_up | self._given_up
        if self._request.tools:
            lacking |= self._quirks.given_up_for_tools | self._given_up_for_tools
        return lacking - {"stream"} if self._must_stream else lacking

    def _optional(self) -> dict[str, Any]:
        """The parameters that are ours to leave out. Those of `extra_body` are the user's."""
        request, lacking = self._request, self._lacking
        wanted: dict[str, Any] = {"temperature": request.temperature, "stream": True}
        if self._extra_body.get("stream", "stream" not in lacking):
            wanted["stream_options"] = {"include_usage": True}
        if self.limit:
            wanted["max_completion_tokens" if "max_tokens" in lacking else "max_tokens"] = self.limit
        if request.n > 1:
            wanted["n"] = request.n
        if request.logprobs:
            wanted["logprobs"] = True
        return {key: value for key, value in wanted.items() if key not in lacking and key not in self._extra_body}

    def _asks_for_less(self, reason: str) -> bool:
        asked = self.limit
        self._quirks.context = stated_context(reason) or self._quirks.context
        context = self._quirks.context
        is_hopeless = context and context - self.size.least < min(self._request.max_tokens, _LEAST_REPLY)
        if asked is None or is_hopeless or not _OF_THE_REPLY.search(reason):
            return False
        if self.limit == asked:  # our count was too low, or the server names no context
            self._leaves_limit_to_server = True
        return True

    def _rewords_turns(self, reason: str) -> bool:
        untried = [form for form in other_forms(self._request.messages, reason) if form not in self._forms]
        self._forms += untried[:1]
        return bool(untried)

    def _streams_after_all(self, reason: str) -> bool:
        if "stream" not in self._lacking or not _names(reason, "stream"):
            return False
        self._must_stream = True
        self._given_up.discard("stream")
        self._given_up_for_tools.discard("stream")
        return True

    def _drops_parameter(self, reason: str) -> bool:
        sent = set(self._optional())
        if self._must_stream:
            sent.discard("stream")
        named = next((key for key in _OPTIONAL if key in sent and _names(reason, key)), None)
        if named is None:
            return False
        is_for_tools = self._request.tools and _TOOLS.search(reason)
        (self._given_up_for_tools if is_for_tools else self._given_up).add(named)
        return True


def _names(reason: str, parameter: str) -> bool:
    word = "stream(?:ing)?" if parameter == "stream" else parameter
    return bool(re.search(rf"(?<![\w\\]){word}\b", reason, re.IGNORECASE))

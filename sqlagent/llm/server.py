"""A chat model on any OpenAI-compatible server."""

import json
import re
import time
from dataclasses import replace
from typing import Any

from sqlagent.core.errors import ModelError, SetupError
from sqlagent.core.records import Usage
from sqlagent.llm.chat import Completion, PromptTooLongError, Reply, Request, ToolsUnsupportedError
from sqlagent.llm.endpoint import Endpoint, RejectedError
from sqlagent.llm.wire import Response, parse_response

_LIMITS = ("max_tokens", "max_completion_tokens")
_OPTIONAL = ("temperature", "n", "logprobs", *_LIMITS)
_SMALLEST_CONTEXT = 256
_TOOLS = re.compile(r"\btools?\b|tool_choice|function.calling", re.IGNORECASE)
_ONE_TOOL = re.compile(r"tools[\[.]\d|tool_call|tool_use_failed|schema", re.IGNORECASE)  # so others may work

# What each (URL, model) has shown about itself: the parameters to leave out, and _MISCOUNTS.
# The sets only grow, so threads need no lock.
_quirks: dict[tuple[str, str], set[str]] = {}
_MISCOUNTS = "miscounts"


class ServerModel:
    embedded = False

    def __init__(
        self, base_url: str, model: str | None, api_key: str | None, context: int | None = None, small: bool = False
    ) -> None:
        self.small, self.explores = small, not small
        self.context = context or 32_768  # a server that has less says so, or is caught cutting the prompt
        self._endpoint = Endpoint(base_url, api_key)
        self._model = model

    @property
    def name(self) -> str:
        return self._model or "the server's model"

    def load(self) -> None:
        self._endpoint.prepare()
        self._model = self._model or self._only_model()

    def complete(self, request: Request) -> Completion:
        self.load()
        quirks = _quirks.setdefault((self._endpoint.url, self.name), set())
        if request.tools and "tools" in quirks:
            raise ToolsUnsupportedError(f"{self._endpoint.label} calls no functions. Ask it in plain text.")
        started, usage = time.perf_counter(), Usage()
        replies: list[Reply] = []
        while len(replies) < request.n:  # many servers send one choice whatever n is
            limited = not quirks.issuperset(_LIMITS)
            response = self._send(replace(request, n=request.n - len(replies)), quirks)
            usage += Usage(1, response.prompt_tokens, response.completion_tokens)
            self._check_whole(request, response, quirks)
            if response.thought and limited and any(reply.cut_off for reply in response.replies):
                quirks.update(_LIMITS)  # reasoning used up the reply's tokens
            else:
                replies += response.replies or [Reply("")]
        return Completion(tuple(replies[: request.n]), replace(usage, seconds=time.perf_counter() - started))

    def _only_model(self) -> str:
        try:
            names = [str(model["id"]) for model in json.loads(self._endpoint.send("/models"))["data"]]
        except (ValueError, KeyError, TypeError):
            names = []
        if len(names) != 1:
            listed = f"offers {', '.join(names[:8])}{', …' * (len(names) > 8)}" if names else "lists no models"
            raise SetupError(f"{self._endpoint.label} {listed}. Name one with --model or SQLAGENT_MODEL.")
        return names[0]

    def _send(self, request: Request, quirks: set[str]) -> Response:
        rejected: set[str] = set()
        while True:
            body = self._body(request, quirks | rejected)
            try:
                response = self._read(self._endpoint.send("/chat/completions", body))
            except RejectedError as error:
                named = next((key for key in _OPTIONAL if key in body and _names(error.reason, key)), None)
                if named is None and request.tools and (_TOOLS.search(error.reason) or _ONE_TOOL.search(error.reason)):
                    if not _ONE_TOOL.search(error.reason):
                        quirks.add("tools")
                    raise ToolsUnsupportedError(str(error)) from None
                if named is None:
                    raise
                rejected.add(named)
            else:
                quirks.update(rejected)  # only now is it sure that they were the cause
                return response

    def _body(self, request: Request, quirks: set[str]) -> dict[str, Any]:
        limit = "max_completion_tokens" if "max_tokens" in quirks else "max_tokens"
        body = {
            "model": self.name,
            "messages": list(request.messages),
            "temperature": request.temperature,
            limit: request.max_tokens,
        }
        if request.n > 1:
            body["n"] = request.n
        if request.logprobs:
            body["logprobs"] = True
        body = {key: value for key, value in body.items() if key not in quirks}
        return body | {"tools": list(request.tools)} if request.tools else body

    def _read(self, text: str) -> Response:
        try:
            response = parse_response(text)
        except ValueError:
            raise ModelError(
                f"{self._endpoint.label} did not send a chat completion. "
                "Check OPENAI_BASE_URL, which usually ends in /v1."
            ) from None
        if response.error:
            raise self._endpoint.explain(200, response.error)
        return response

    def _check_whole(self, request: Request, response: Response, quirks: set[str]) -> None:
        """Raise if the server read far fewer tokens than were sent. A word is at least one token."""
        read = response.prompt_tokens + response.cached_tokens
        words = sum(len(re.findall(r"[^\W_]+", message.get("content") or "")) for message in request.messages)
        if not response.prompt_tokens or read >= words * 0.8 or words - read < 64:
            return
        if read < _SMALLEST_CONTEXT:
            # Too few to be a context. Once a shorter prompt has not helped, take the count for a placeholder.
            if _MISCOUNTS in quirks:
                return
            quirks.add(_MISCOUNTS)
        raise PromptTooLongError(
            f"{self._endpoint.label} read only {read} tokens of a prompt of {words} words. "
            "Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH)."
        )


def _names(reason: str, parameter: str) -> bool:
    return bool(re.search(rf"(?<![\w\\]){parameter}\b", reason, re.IGNORECASE))

"""A chat model on any OpenAI-compatible server."""

import json
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlagent.core.errors import ModelError, SetupError
from sqlagent.core.records import Usage
from sqlagent.llm.adapting import LIMITS, Quirks, Trial
from sqlagent.llm.chat import Completion, PromptTooLongError, Reply, Request, ToolsUnsupportedError
from sqlagent.llm.endpoint import Endpoint
from sqlagent.llm.lengths import SMALLEST_CONTEXT, Size, context_that_cuts_to, cut_lengths, listed_context
from sqlagent.llm.refusals import LARGER_CONTEXT, RefusalError
from sqlagent.llm.wire import Response, parse_response

_USUAL_CONTEXT = 32_768  # a server that has less says so, or is caught cutting the prompt
_MOST_NAMES = 8

_quirks: dict[tuple[str, str], Quirks] = {}  # by URL and model


class ServerModel:
    embedded = False

    def __init__(
        self,
        base_url: str,
        model: str | None,
        api_key: str | None,
        context: int | None = None,
        small: bool = False,
        *,
        explore: bool = True,
        timeout: float | None = None,
        headers: Mapping[str, str] | None = None,
        extra_body: Mapping[str, Any] | None = None,
    ) -> None:
        self.small, self.explores = small, explore and not small
        self._endpoint = Endpoint(base_url, api_key, timeout, headers)
        self._model, self._context, self._extra_body = model, context, extra_body or {}

    @property
    def name(self) -> str:
        return self._model or "the server's model"

    @property
    def quirks(self) -> Quirks:
        return _quirks.setdefault((self._endpoint.url, self.name), Quirks())

    @property
    def context(self) -> int:
        """A larger context than the usual one must be asked for, since longer prompts cost more."""
        allowed = self._context or _USUAL_CONTEXT
        return self.quirks.context_within(allowed) or allowed

    def load(self) -> None:
        self._endpoint.prepare()
        if not self._model:
            listed = self._listed("/models", "data")
            self._model = self._only_name(listed)
            self._learn_context(listed)

    def look_up_context(self) -> None:
        """Read the server's list of models, which some servers lack. A question does not wait for this."""
        self._learn_context(self._listed_if_any("/models", "data"))

    def complete(self, request: Request) -> Completion:
        self.load()
        if request.tools and not self.quirks.takes_tools:
            raise ToolsUnsupportedError(f"{self._endpoint.label} calls no functions. Ask it in plain text.")
        started, usage = time.perf_counter(), Usage()
        replies: list[Reply] = []
        while len(replies) < request.n:  # many servers send one choice whatever n is
            rest = replace(request, n=request.n - len(replies))
            trial = Trial(self.name, rest, self._extra_body, self._context, self.quirks)
            response = self._send(trial)
            usage += Usage(1, response.prompt_tokens, response.completion_tokens)
            self._check_whole(request, trial.size, response)
            is_cut_off = any(reply.cut_off for reply in response.replies)
            if response.hit_limit and response.thought and trial.limit:
                self.quirks.given_up.update(LIMITS)  # reasoning used up the reply's tokens
                continue
            if is_cut_off:
                self._check_room(request, max(response.prompt_tokens, trial.size.likely))
            replies += response.replies or [Reply("")]
        return Completion(tuple(replies[: request.n]), replace(usage, seconds=time.perf_counter() - started))

    def _send(self, trial: Trial) -> Response:
        while True:
            try:
                response = self._read(self._endpoint.send("/chat/completions", trial.body()))
            except RefusalError as refusal:
                trial.adapt(refusal)
            else:
                trial.succeeded()
                return response

    def _read(self, text: str) -> Response:
        try:
            response = parse_response(text)
        except ValueError:
            raise self._endpoint.explainer.no_completion(text) from None
        if response.error:
            code = response.error.get("code") if isinstance(response.error, dict) else None
            status = code if isinstance(code, int) and 400 <= code < 600 else 400
            raise self._endpoint.explainer.failure(status, response.error)
        return response

    def _check_whole(self, request: Request, size: Size, response: Response) -> None:
        """Raise if the server left out a part of the prompt, and said nothing."""
        read = response.prompt_tokens + response.cached_tokens
        if response.is_ollamas and self._ollama_may_have_cut(request, size, response):
            raise self._cut_error(size, read)
        if not response.prompt_tokens or not size.was_cut_to(read):
            return
        if read < SMALLEST_CONTEXT:
            # Too few to be a context. Once a shorter prompt has not helped, take the count for a placeholder.
            if self.quirks.miscounts:
                return
            self.quirks.miscounts = True
        self.quirks.context = self.quirks.context or context_that_cuts_to(read)
        raise self._cut_error(size, read)

    def _ollama_may_have_cut(self, request: Request, size: Size, response: Response) -> bool:
        """Only its list of running models tells the context that it really uses."""
        self._learn_context(self._listed_if_any(f"{self._endpoint.url.removesuffix('/v1')}/api/ps", "models"))
        context = self.quirks.context
        if not context or size.likely <= context:
            return False
        # It first drops the oldest turns, such as the question, which may be too short to be missed in its count.
        has_older_turns = sum(message["role"] != "system" for message in request.messages) > 1
        return has_older_turns or response.prompt_tokens in cut_lengths(context)

    def _cut_error(self, size: Size, read: int) -> PromptTooLongError:
        context = self.quirks.context
        cause = f"has room for only {context:,} tokens" if context else f"read only {read:,} tokens"
        return PromptTooLongError(f"{self._endpoint.label} {cause} of about {size.likely:,}. {LARGER_CONTEXT}")

    def _check_room(self, request: Request, prompt_tokens: int) -> None:
        """Raise if a reply was cut off because the prompt took most of the context."""
        context = self.quirks.context_within(self._context)
        if context and context - prompt_tokens < min(request.max_tokens, context // 4):
            raise PromptTooLongError(
                f"{self._endpoint.label} has no room for a reply in {context:,} tokens. {LARGER_CONTEXT}"
            )

    def _listed(self, path: str, key: str) -> list[dict[str, Any]]:
        try:
            return [dict(entry) for entry in json.loads(self._endpoint.send(path))[key]]
        except (ValueError, KeyError, TypeError):
            return []

    def _listed_if_any(self, path: str, key: str) -> list[dict[str, Any]]:
        try:
            return self._listed(path, key)
        except ModelError:  # a proxy may pass on only the chat
            return []

    def _only_name(self, listed: list[dict[str, Any]]) -> str:
        names = [str(entry["id"]) for entry in listed if "id" in entry]
        if len(names) == 1:
            return names[0]
        shown = [*names[:_MOST_NAMES], "…"] if len(names) > _MOST_NAMES else names
        offer = f"offers {', '.join(shown)}" if names else "lists no models"
        raise SetupError(f"{self._endpoint.label} {offer}. Name one with --model or SQLAGENT_MODEL.")

    def _learn_context(self, listed: list[dict[str, Any]]) -> None:
        for entry in listed:
            if (entry.get("id") or entry.get("name")) in (self.name, f"{self.name}:latest"):
                self.quirks.context = listed_context(entry) or self.quirks.context

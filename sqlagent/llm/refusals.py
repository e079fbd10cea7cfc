"""Say in one plain line why a server failed, and what to change."""

import html
import re
from dataclasses import dataclass, field
from typing import Any

from sqlagent.core.errors import ModelError
from sqlagent.llm.chat import OutageError, PromptTooLongError

LARGER_CONTEXT = (
    "Give it a larger context (Ollama: OLLAMA_CONTEXT_LENGTH=16384; vLLM: --max-model-len; llama.cpp: --ctx-size)."
)
_LONGEST_QUOTE = 200
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum context|too many (input )?tokens|max_model_len|maximum model length"
    r"|(prompt|input|request|messages?) (is |are )?too (long|large)|input token count|`inputs` tokens"
    r"|range of input length",
    re.IGNORECASE,
)
_SPENT = re.compile(
    r"insufficient[ _](quota|balance|credits|funds)|exceeded your current quota|credit balance", re.IGNORECASE
)
_BUSY = re.compile(r"overloaded|rate_limit_error|server_error")  # the types of errors in a stream, which has no status
_KEY = re.compile(r"api[ _-]?key", re.IGNORECASE)
_NO_TOOLS = re.compile(r"tools param requires|support tool", re.IGNORECASE)  # said with status 500 or 404
_NO_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|no such) model|\bmodel\b.*(not found|not exist)|not a valid model", re.IGNORECASE
)
_PAGE = re.compile(r"\s*<(!doctype|!--|\?xml|html|head|body|title|h1|div|p\b)", re.IGNORECASE)
_HEADING = re.compile(r"<(?:title|h1)\b[^<>]*>([^<]+)", re.IGNORECASE)


class RefusalError(ModelError):
    """The server will not do it. `reason` holds its words, which may name a part of the request."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason


class RejectedError(RefusalError):
    """The request itself is at fault, and not the key, the address or the model's name."""


class TooLongError(RejectedError, PromptTooLongError):
    """The prompt does not fit, or not with the room that was asked for the reply."""


@dataclass(frozen=True)
class Explainer:
    label: str
    has_key: bool
    secrets: tuple[str, ...] = field(repr=False)

    def failure(self, status: int, error: Any) -> ModelError:
        """The error for a status and its body."""
        page = _web_page(error) if isinstance(error, str) else None
        reason = page or _without_echo(str(error or ""))
        words = self.clean(page or _message(error))
        # Some servers say "quota" of a limit per minute, and then also say when to come back.
        if status == 402 or (_SPENT.search(reason) and "retry in" not in reason.lower()):
            return ModelError(f"{self.label} says the quota is spent. Add credit, or change OPENAI_API_KEY.")
        if status == 401 or (status in (400, 403) and _KEY.search(reason)):
            # Without its words, which often quote a part of the key.
            cause = "refused the API key" if self.has_key else "needs an API key"
            return RefusalError(f"{self.label} {cause}. Set OPENAI_API_KEY to a valid one.", reason)
        if status == 413 or (status != 429 and _TOO_LONG.search(reason)) or "request too large" in reason.lower():
            return TooLongError(f"{self.label} finds the prompt too long ({words}). {LARGER_CONTEXT}", reason)
        if status == 403:
            message = f"{self.label} denies access ({words}). Check OPENAI_API_KEY and SQLAGENT_MODEL."
            return RefusalError(message, reason)
        if _NO_TOOLS.search(reason):
            return RejectedError(f"{self.label} calls no functions ({words}). Name another model.", reason)
        if _NO_MODEL.search(reason):
            message = f"{self.label} does not have the model ({words}). Correct --model or SQLAGENT_MODEL."
            return RefusalError(message, reason)
        if status in (404, 405):
            cure = "Check OPENAI_BASE_URL, which usually ends in /v1, and SQLAGENT_MODEL."
            return RefusalError(f"{self.label} has no such path or model (HTTP {status}). {cure}", reason)
        is_own_fault = status == 500 and "is not supported" in reason  # older llama.cpp says this with a 500
        if status in (408, 429) or _BUSY.search(reason) or (status >= 500 and not is_own_fault):
            cause = "is limiting the rate of requests" if status == 429 else "is failing"
            return OutageError(f"{self.label} {cause} (HTTP {status}: {words}). Try again later.")
        message = f"{self.label} rejected the request ({words}). Check SQLAGENT_MODEL and OPENAI_BASE_URL."
        return RejectedError(message, reason)

    def no_completion(self, text: str) -> ModelError:
        """The error for a reply that claims success, and is something else."""
        page = _web_page(text)
        instead = f", but {self.clean(page)}" if page else ""
        return ModelError(
            f"{self.label} did not send a chat completion{instead}. Check OPENAI_BASE_URL, which usually ends in /v1."
        )

    def clean(self, text: str) -> str:
        """A server's words, as one short line with no secret or control code."""
        for secret in sorted(self.secrets, key=len, reverse=True):
            edge = r"\b" if len(secret) < 8 and secret.isalnum() else ""  # a stand-in such as "x" is in many words
            text = re.sub(edge + re.escape(secret) + edge, "***", text)
        words = "".join(each if each.isprintable() else " " for each in text).split()
        return " ".join(words)[:_LONGEST_QUOTE].rstrip(".")


def _without_echo(reason: str) -> str:
    """A validation error may repeat the whole request, which names every parameter."""
    return re.split(r"\b(?:input|input_value|body)\W{0,2}[:=]\s*\{", reason)[0]


def _web_page(text: str) -> str | None:
    """A few words for an HTML page, such as a proxy sends. None for other text."""
    if not _PAGE.match(text.lstrip("\ufeff")):
        return None
    heading = _HEADING.search(text)
    return f'a web page titled "{html.unescape(heading[1]).strip()}"' if heading else "a web page"


def _message(error: Any) -> str:
    """The sentence in an error's body. Gemini wraps it in a list, and gateways in another error."""
    if isinstance(error, list) and error:
        return _message(error[0])
    if isinstance(error, dict):
        inner = error.get("message") or error.get("error")
        return _message(inner) if inner else str(error)
    text = str(error or "")
    return _web_page(text) or text

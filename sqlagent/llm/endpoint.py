"""Reach an OpenAI-compatible server: wait when it is busy, and explain when it fails."""

import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from sqlagent.core.cancel import Cancelled, current
from sqlagent.core.errors import ModelError, SetupError
from sqlagent.llm.chat import OutageError, PromptTooLongError

if TYPE_CHECKING:
    import ssl

    from sqlagent.llm.connection import Line

_TRIES = 4
_LONGEST_WAIT = 60
_REPLY_SECONDS = 600
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum context|too many (input )?tokens|max_model_len|maximum model length"
    r"|(prompt|input|request|messages?) (is |are )?too (long|large)|input token count|`inputs` tokens",
    re.IGNORECASE,
)
_SPENT = re.compile(
    r"insufficient[ _](quota|balance|credits|funds)|exceeded your current quota|credit balance", re.IGNORECASE
)
_NO_TOOLS = re.compile(r"tools param requires|support tool", re.IGNORECASE)  # said with status 500 or 404
_NO_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|no such) model|\bmodel\b.*(not found|not exist)|not a valid model", re.IGNORECASE
)


class RejectedError(ModelError):
    """The server dislikes something in the request; `reason` holds its words."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason


class Endpoint:
    def __init__(self, base_url: str, api_key: str | None, reply_seconds: float | None = None) -> None:
        self._reply_seconds = reply_seconds
        self.url, self._key = base_url.strip(), (api_key or "").strip()
        try:
            parts = urlsplit(self.url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and self.url.isprintable()
        except ValueError:
            valid = False
        if not valid:
            raise SetupError("OPENAI_BASE_URL is not a web address. Write it like http://localhost:11434/v1.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise SetupError("OPENAI_API_KEY holds characters that no key has. Copy it again.")
        # A URL may hold a secret in any part but these.
        self.label = f"The model server at {parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self._secrets = [secret for secret in (self._key, parts.password) if secret]
        self._direct = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")  # no proxy
        self._lock = threading.Lock()
        self._tls: ssl.SSLContext | None = None
        self._idle: list[Line] = []

    def prepare(self) -> None:
        """Do the slow imports now."""
        with self._line():
            pass

    @contextmanager
    def _line(self) -> Iterator["Line"]:
        import httpx2

        from sqlagent.llm.connection import Line

        with self._lock:
            tls = self._tls = self._tls or httpx2.create_ssl_context()  # slow to make, so the lines share one
            line = self._idle.pop() if self._idle else None
        line = line or Line(self.url, self._key, self._reply_seconds or _REPLY_SECONDS, tls, self._direct)
        try:
            yield line
        finally:
            if not line.dropped:
                self._idle.append(line)

    def send(self, path: str, body: dict[str, Any] | None = None) -> str:
        """The text of the reply to a POST, or with no body to a GET."""
        import openai

        tries = 0
        while True:
            tries += 1
            try:
                with self._line() as line:
                    return line.send(path, body)
            except openai.APITimeoutError:
                raise OutageError(f"{self.label} did not answer in time. Check it, and OPENAI_BASE_URL.") from None
            except openai.APIConnectionError as error:
                # A connection that was made and then dropped is worth one more try.
                if tries > 1 or type(error.__cause__).__name__ == "ConnectError":
                    cause = self._clean(str(error.__cause__ or error))
                    raise OutageError(
                        f"{self.label} cannot be reached ({cause}). Start it, or correct OPENAI_BASE_URL."
                    ) from None
            except openai.APIStatusError as error:
                failure = self.explain(error.status_code, error.body)
                wait = _wait(error.response.headers, tries)
                if not isinstance(failure, OutageError) or tries == _TRIES or wait > _LONGEST_WAIT:
                    raise failure from None
                _pause(wait)

    def explain(self, status: int, error: Any) -> ModelError:
        reason = str(error or "")
        words = self._clean(str(error.get("message") or error) if isinstance(error, dict) else reason)
        # Some servers say "quota" of a limit per minute, and then also say when to come back.
        if status == 402 or (_SPENT.search(reason) and not re.search(r"retry in", reason, re.IGNORECASE)):
            return ModelError(f"{self.label} says the quota is spent. Add credit, or change OPENAI_API_KEY.")
        if status == 401 or (status in (400, 403) and re.search(r"api[ _-]?key", reason, re.IGNORECASE)):
            # Without its words, which often quote a part of the key.
            cause = "refused the API key" if self._key else "needs an API key"
            return ModelError(f"{self.label} {cause}. Set OPENAI_API_KEY to a valid one.")
        if status == 413 or _TOO_LONG.search(reason):
            return PromptTooLongError(f"{self.label} finds the prompt too long ({words}). Give it a larger context.")
        if status == 403:
            return ModelError(f"{self.label} denies access ({words}). Check OPENAI_API_KEY and SQLAGENT_MODEL.")
        if _NO_TOOLS.search(reason):
            return RejectedError(f"{self.label} calls no functions ({words}). Name another model.", reason)
        if _NO_MODEL.search(reason):
            return ModelError(f"{self.label} does not have the model ({words}). Correct --model or SQLAGENT_MODEL.")
        if status in (404, 405):
            return ModelError(
                f"{self.label} has no such path or model (HTTP {status}). "
                "Check OPENAI_BASE_URL, which usually ends in /v1, and SQLAGENT_MODEL."
            )
        if status in (408, 429) or status >= 500:
            cause = "is limiting the rate of requests" if status == 429 else "is failing"
            return OutageError(f"{self.label} {cause} (HTTP {status}: {words}). Try again later.")
        message = f"{self.label} rejected the request ({words}). Check SQLAGENT_MODEL and OPENAI_BASE_URL."
        return RejectedError(message, reason)

    def _clean(self, text: str) -> str:
        """A server's words, as one short line with no secret or control code."""
        for secret in self._secrets:
            edge = r"\b" if len(secret) < 8 and secret.isalnum() else ""  # a stand-in such as "x" is in many words
            text = re.sub(edge + re.escape(secret) + edge, "***", text)
        return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:200].rstrip(".")


def _pause(seconds: float) -> None:
    cancelled = threading.Event()
    with current().on_cancel(cancelled.set):
        if cancelled.wait(seconds):
            raise Cancelled


def _wait(headers: Mapping[str, str], tries: int) -> float:
    asked = headers.get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        return float(asked)
    with suppress(ValueError):
        return max(parsedate_to_datetime(asked).timestamp() - time.time(), 0)
    return 2**tries / 4

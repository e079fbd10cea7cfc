"""Reach an OpenAI-compatible server: wait when it is busy, and explain when it fails."""

import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, parse_qsl, urlsplit

from sqlagent.core.cancel import Cancelled, current
from sqlagent.core.errors import SetupError
from sqlagent.llm.chat import OutageError
from sqlagent.llm.refusals import Explainer

if TYPE_CHECKING:
    import ssl

    from sqlagent.llm.connection import Line

_TRIES = 4
_LONGEST_WAIT = 60
_REPLY_SECONDS = 600
_AZURES_VERSION = "api-version"


class Endpoint:
    def __init__(
        self, base_url: str, api_key: str | None, timeout: float | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        self._timeout = timeout or _REPLY_SECONDS
        self._key, self._headers = (api_key or "").strip(), dict(headers or {})
        parts = _split(base_url.strip())
        if not _fits_a_header(self._key):
            raise SetupError("OPENAI_API_KEY holds characters that no key has. Copy it again.")
        for name, value in self._headers.items():
            if not _fits_a_header(value):
                raise SetupError(f"The header {name} holds characters that no header has. Copy its value again.")
        # Azure's portal shows the whole address of a request, with a query that must stay at its end.
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        self.url, self._query = f"{parts.scheme}://{parts.netloc}{path}", dict(parse_qsl(parts.query))
        if self._key and _AZURES_VERSION in self._query:
            self._headers = {"api-key": self._key} | self._headers
        # A URL may hold a secret in any part but these.
        self.label = f"The model server at {parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self.explainer = Explainer(self.label, bool(self._key or self._headers), self._secrets(parts.password))
        self._direct = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")  # no proxy
        self._lock = threading.Lock()
        self._tls: ssl.SSLContext | None = None
        self._idle: list[Line] = []

    def _secrets(self, password: str | None) -> tuple[str, ...]:
        in_query = [value for name, value in self._query.items() if name != _AZURES_VERSION]
        tokens = [value.rpartition(" ")[2] for value in self._headers.values()]  # as in "Bearer TOKEN"
        return tuple(filter(None, (self._key, password, *in_query, *self._headers.values(), *tokens)))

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
        line = line or Line(self.url, self._query, self._key, self._headers, tls, self._direct)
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
                    return line.send(path, body, self._timeout)
            except TimeoutError:
                raise OutageError(
                    f"{self.label} did not answer in {self._timeout:g} seconds. "
                    "Check it, or raise SQLAGENT_MODEL_TIMEOUT."
                ) from None
            except openai.APIConnectionError as error:
                # A connection that was made and then dropped is worth one more try.
                if tries > 1 or type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
                    cause = self.explainer.clean(str(error.__cause__ or error))
                    raise OutageError(
                        f"{self.label} cannot be reached ({cause}). Start it, or correct OPENAI_BASE_URL."
                    ) from None
            except openai.APIStatusError as error:
                failure = self.explainer.failure(error.status_code, error.body)
                wait = _wait(error.response.headers, tries)
                if not isinstance(failure, OutageError) or tries == _TRIES or wait > _LONGEST_WAIT:
                    raise failure from None
                _pause(wait)


def _split(url: str) -> SplitResult:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return parts
    raise SetupError("OPENAI_BASE_URL is not a web address. Write it like http://localhost:11434/v1.")


def _fits_a_header(value: str) -> bool:
    return value.isascii() and value.isprintable()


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

"""One connection to a server, which another thread can drop."""

import json
import socket
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import httpx2
import openai

from sqlagent.core.cancel import Cancelled, current
from sqlagent.core.given_text import as_unicode


class Line:
    """It carries one request at a time, so that the socket which it saw last is that request's."""

    def __init__(
        self,
        url: str,
        query: Mapping[str, str],
        key: str,
        headers: Mapping[str, str],
        tls: ssl.SSLContext,
        direct: bool,
    ) -> None:
        self.dropped = False
        self._socket: socket.socket | None = None
        self._client = openai.OpenAI(
            base_url=url,
            api_key=key or "none",
            default_query=query,
            default_headers=headers,
            max_retries=0,  # the library would also retry a spent quota
            timeout=openai.Timeout(None, connect=10),  # a limit on each read would not end a reply that trickles
            http_client=openai.DefaultHttpxClient(
                verify=tls, trust_env=not direct, event_hooks={"request": [self._follow]}
            ),
        )

    def send(self, path: str, body: dict[str, Any] | None, seconds: float) -> str:
        """The library's typed calls trust the reply too much, so this gives its text. Raises TimeoutError."""
        client, token = self._client, current()
        deadline = time.monotonic() + seconds
        if token.is_set:
            raise Cancelled
        reply: Future[str] = Future()
        woken = threading.Event()
        reply.add_done_callback(lambda _: woken.set())

        def exchange() -> str:
            if not body:
                return client.get(path, cast_to=str)
            # Half of a character, from a note or a model's own call, cannot be sent as UTF-8.
            sound = json.loads(as_unicode(json.dumps(body, ensure_ascii=False)))
            return client.post(path, body=sound, cast_to=str)

        try:
            # On a thread of its own, since nothing interrupts a name lookup or a connect.
            threading.Thread(target=self._run, args=(exchange, reply), daemon=True).start()
            with token.on_cancel(woken.set):
                while not woken.wait(min(seconds, 1)):  # on Windows, Ctrl-C does not end a wait
                    if time.monotonic() >= deadline:
                        raise TimeoutError
            if token.is_set:
                raise Cancelled
        except BaseException:
            self.dropped = True
            self._hang_up()
            raise
        return reply.result()

    def _run(self, exchange: Callable[[], str], reply: Future[str]) -> None:
        try:
            reply.set_result(exchange())
        except BaseException as error:
            reply.set_exception(error)
        if self.dropped:
            self._client.close()

    def _follow(self, request: httpx2.Request) -> None:
        request.extensions["trace"] = self._note

    def _note(self, step: str, details: dict[str, Any]) -> None:
        if step.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = details["return_value"].get_extra_info("socket")
        if self.dropped:
            self._hang_up()

    def _hang_up(self) -> None:
        if self._socket:
            with suppress(OSError):
                # Not SSLSocket's own shutdown, after which a write that is under way would not be encrypted.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

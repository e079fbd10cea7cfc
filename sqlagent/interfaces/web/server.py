"""Listen on a port, and stop promptly."""

import asyncio
import ipaddress
import os
import re
import secrets
import socket
from types import FrameType
from urllib.parse import quote

import uvicorn

from sqlagent.assistant import Assistant, team_of, tokens_of
from sqlagent.core.errors import SetupError
from sqlagent.interfaces.web.app import create_app
from sqlagent.interfaces.web.service import Service
from sqlagent.interfaces.web.sign_in import Proxy, SignIn, SingleToken, Users


class Server(uvicorn.Server):
    """It listens as soon as it is made, and answers from `run` until Ctrl-C or `should_exit`."""

    def __init__(self, assistant: Assistant, host: str, port: int, proxy: Proxy | None = None) -> None:
        team, tokens = team_of(assistant), tokens_of(assistant)
        if team.user:
            raise SetupError("A server is for all the users of its access file, who each sign in. Leave out --user.")
        if proxy and not team.access:
            raise SetupError("A proxy signs in the users of an access file. Name one with --access.")
        self.service = Service(assistant)
        sign_in: SignIn
        if team.access and tokens:
            tokens.listed()  # a damaged file stops the start
            self.token, self.token_is_new = "", False  # the single token would be a way round the rules
            sign_in = Users(team.access.users, tokens, proxy, self.service.privacy)
        else:
            given = _given_token()
            self.token, self.token_is_new = given or secrets.token_urlsafe(24), not given
            sign_in = SingleToken(self.token)
        self._socket = _listen(host, port)
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        self.is_local = address.is_loopback
        shown = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
        self.url = f"http://{shown}:{port}"
        fragment = f"#token={quote(self.token, safe='')}" if self.token else ""  # a browser sends it to no server
        self.link = f"{self.url}/{fragment}"
        names = [host, *os.environ.get("SQLAGENT_HOSTS", "").replace(",", " ").split()]
        app = create_app(self.service, sign_in, names if self.is_local else [*names, socket.gethostname()])
        config = uvicorn.Config(
            app, ws="none", lifespan="on", log_level="warning", access_log=False, server_header=False,
            proxy_headers=False, timeout_keep_alive=30, timeout_graceful_shutdown=2,
        )  # fmt: skip
        super().__init__(config)
        self._was_signalled = False

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        try:
            super().run([self._socket])
        finally:
            self.service.close()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """The MCP library closes its streams as soon as uvicorn hears of a signal, so their last replies go first."""
        if self._was_signalled:
            super().handle_exit(sig, frame)
            return
        self._was_signalled = True
        asyncio.run_coroutine_threadsafe(self._exit_after_replies(sig), asyncio.get_running_loop())

    async def _exit_after_replies(self, sig: int) -> None:
        try:
            self.service.stop()
            await self.service.mcp.replies_sent()
        finally:
            super().handle_exit(sig, None)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.service.stop()  # or uvicorn would wait for the questions in hand
        await super().shutdown(sockets)


def _given_token() -> str:
    given = os.environ.get("SQLAGENT_TOKEN", "").strip()
    if not re.fullmatch("[!-~]*", given):
        raise SetupError("SQLAGENT_TOKEN cannot be sent in a header. Use ASCII letters, digits and marks alone.")
    return given


def _listen(host: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise SetupError(f"Cannot listen on {host} port {port}: {cause}. Pass another --port or --host.") from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a body waits for its headers' receipt
    return listening

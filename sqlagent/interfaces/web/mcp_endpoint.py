"""MCP over streamable HTTP. Its client may be on another machine, so it gets links and no paths."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from sqlagent.core.errors import SqlAgentError
from sqlagent.interfaces.mcp.doors import Saved
from sqlagent.interfaces.mcp.threads import Threads
from sqlagent.interfaces.mcp.tools import build_tools
from sqlagent.interfaces.web.gate import MCP
from sqlagent.interfaces.web.privacy import Privacy
from sqlagent.interfaces.web.source import Source
from sqlagent.results.dashboard import Dashboard

_MOST_SECONDS_TO_REPLY = 1


class McpEndpoint:
    def __init__(self, source: Source, privacy: Privacy) -> None:
        door = _WebDoor(source, privacy)
        self.threads = Threads(door)
        # The gate checks the host and the origin, and knows the names of SQLAGENT_HOSTS, which the SDK would refuse.
        left_to_the_gate = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        server = build_tools(source.assistant, door, self.threads)
        self.app: Starlette = server.streamable_http_app(streamable_http_path=MCP, transport_security=left_to_the_gate)
        self._replies: set[asyncio.Event] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_sent = asyncio.Event()
        if scope["method"] == "POST":  # a GET is a stream that never ends
            self._replies.add(is_sent)
        try:
            await self.app(scope, receive, send)
        finally:
            self._replies.discard(is_sent)
            is_sent.set()

    async def replies_sent(self) -> None:
        """Wait until each request in hand has its reply. A client that does not read cannot hold this up for long."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_MOST_SECONDS_TO_REPLY):
                for is_sent in list(self._replies):
                    await is_sent.wait()


class _WebDoor:
    def __init__(self, source: Source, privacy: Privacy) -> None:
        self._boards, self._privacy = source.boards, privacy

    def save(self, dashboard: Dashboard, headers: Mapping[str, str]) -> Saved:
        """The link has the host by which the client came, which the gate has passed, and never the token."""
        try:
            id = self._boards.add(dashboard)
        except HTTPException as refusal:
            raise ToolError(refusal.detail) from None
        scheme = "https" if headers.get("x-forwarded-proto") == "https" else "http"
        return Saved(url=f"{scheme}://{headers['host']}/#/dashboards/{id}")

    def note(self, text: str) -> str:
        return self._privacy.note(text)

    def problem(self, error: SqlAgentError) -> str:
        return self._privacy.problem(error).detail

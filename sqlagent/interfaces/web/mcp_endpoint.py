"""MCP over streamable HTTP. Its client may be on another machine, so it gets links and no paths.

Each user has an MCP server of their own, which knows no other's sessions.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress

import anyio
from anyio.abc import TaskGroup, TaskStatus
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
from sqlagent.interfaces.web.sign_in import user_name
from sqlagent.interfaces.web.source import Source
from sqlagent.results.dashboard import Dashboard

_MOST_SECONDS_TO_REPLY = 1


class McpEndpoint:
    _running: TaskGroup

    def __init__(self, sources: Mapping[str | None, Source], privacy: Privacy) -> None:
        """`sources` has the database as each user sees it."""
        self._sources = sources
        self._doors = {user: _WebDoor(source, privacy) for user, source in sources.items()}
        self._threads = {user: Threads(door) for user, door in self._doors.items()}
        self._apps: dict[str | None, Starlette] = {}
        self._starting, self._ended = asyncio.Lock(), asyncio.Event()
        self._replies: set[asyncio.Event] = set()

    @asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        async with anyio.create_task_group() as self._running:
            yield
            self._ended.set()

    def stop(self) -> None:
        for threads in self._threads.values():
            threads.stop()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_sent = asyncio.Event()
        if scope["method"] == "POST":  # a GET is a stream that never ends
            self._replies.add(is_sent)
        try:
            app = await self._app_of(user_name(scope))
            await app(scope, receive, send)
        finally:
            self._replies.discard(is_sent)
            is_sent.set()

    async def replies_sent(self) -> None:
        """Wait until each request in hand has its reply. A client that does not read cannot hold this up for long."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_MOST_SECONDS_TO_REPLY):
                for is_sent in list(self._replies):
                    await is_sent.wait()

    async def _app_of(self, user: str | None) -> Starlette:
        """It starts at the user's first request, since most make none."""
        async with self._starting:
            if user not in self._apps:
                self._apps[user] = await self._running.start(self._serve, user)
        return self._apps[user]

    async def _serve(self, user: str | None, task_status: TaskStatus[Starlette]) -> None:
        # The gate checks the host and the origin, and knows the names of SQLAGENT_HOSTS, which the SDK would refuse.
        left_to_the_gate = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        server = build_tools(self._sources[user].assistant, self._doors[user], self._threads[user])
        app = server.streamable_http_app(streamable_http_path=MCP, transport_security=left_to_the_gate)
        async with app.router.lifespan_context(app):
            task_status.started(app)
            await self._ended.wait()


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

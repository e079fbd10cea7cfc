"""A tool's blocking work, in a thread that stops when its request is cancelled."""

import threading
from collections.abc import Callable
from typing import TypeVar

import anyio
from mcp.server.mcpserver.exceptions import ToolError

from sqlagent.agents.tools import BadCallError
from sqlagent.core.cancel import Cancel, cancellable
from sqlagent.core.errors import SqlAgentError
from sqlagent.interfaces.mcp.doors import Door
from sqlagent.interfaces.mcp.results import clipped

_T = TypeVar("_T")
_AT_ONCE = 8
_STOPPING = "The server is stopping. Try again when it is back."


class Threads:
    """Its methods are for the event loop alone."""

    def __init__(self, door: Door) -> None:
        self._door = door
        self._limiter = anyio.CapacityLimiter(_AT_ONCE)  # apart from the default one, under which stdin is read
        self._in_hand: set[anyio.CancelScope] = set()
        self._is_stopped = False

    async def run(self, work: Callable[[], _T]) -> _T:
        if self._is_stopped:
            raise ToolError(_STOPPING)
        with anyio.CancelScope() as scope:
            self._in_hand.add(scope)
            try:
                return await self._in_thread(work)
            except BadCallError as error:
                raise ToolError(clipped(str(error))) from None
            except SqlAgentError as error:
                raise ToolError(clipped(self._door.problem(error))) from None
            finally:
                self._in_hand.discard(scope)
        raise ToolError(_STOPPING)

    def stop(self) -> None:
        self._is_stopped = True
        for scope in self._in_hand:
            scope.cancel()

    async def _in_thread(self, work: Callable[[], _T]) -> _T:
        token = Cancel()

        def run() -> _T:
            with cancellable(token):
                return work()

        try:
            return await anyio.to_thread.run_sync(run, abandon_on_cancel=True, limiter=self._limiter)
        except anyio.get_cancelled_exc_class():
            threading.Thread(target=token.cancel).start()  # it may wait for a database server
            raise

"""The MCP server for a client that started this process."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, redirect_stdout

from mcp.server import MCPServer

from sqlagent.assistant import Assistant
from sqlagent.interfaces.mcp.doors import LocalDoor
from sqlagent.interfaces.mcp.threads import Threads
from sqlagent.interfaces.mcp.tools import build_tools


def build_server(assistant: Assistant) -> MCPServer:
    door = LocalDoor()
    return build_tools(assistant, door, Threads(door), _printing_to_stderr)


@asynccontextmanager
async def _printing_to_stderr(_: MCPServer) -> AsyncIterator[None]:
    """The SDK diverts the descriptor only while it serves, so a buffered print would reach the client at exit."""
    with redirect_stdout(sys.stderr):
        yield

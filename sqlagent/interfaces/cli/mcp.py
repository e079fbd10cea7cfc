"""`sqlagent mcp`."""

from typing import TYPE_CHECKING

from sqlagent.interfaces.cli.connecting import connected

if TYPE_CHECKING:
    from sqlagent import Assistant


@connected(model=True, share="rows")
def mcp(assistant: "Assistant") -> None:
    """Serve an AI client over MCP, on stdin and stdout. --share also limits what the client sees."""
    from sqlagent.interfaces.mcp.server import build_server

    build_server(assistant).run()

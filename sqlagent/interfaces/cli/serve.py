"""`sqlagent serve`."""

import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from sqlagent.interfaces.cli.connecting import connected

if TYPE_CHECKING:
    from sqlagent import Assistant

_HOST, _PORT = "127.0.0.1", 8765


@connected(model=True)
def serve(
    assistant: "Assistant",
    host: Annotated[str, typer.Option(help="The address to listen on.")] = _HOST,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = _PORT,
    browser: Annotated[bool, typer.Option("--browser/--no-browser", help="Open the web app.")] = True,
) -> None:
    """Serve the web app, the HTTP API and MCP. --share also limits what an MCP client sees."""
    serve_until_stopped(assistant, host, port, browser)


def serve_until_stopped(assistant: "Assistant", host: str = _HOST, port: int = 0, browser: bool = True) -> None:
    import webbrowser

    from sqlagent.interfaces.cli import terminal
    from sqlagent.interfaces.web.gate import MCP
    from sqlagent.interfaces.web.server import Server

    server = Server(assistant, host, port)
    if not server.is_local:
        warning = "Warning: other machines can reach this server, and the token and the data travel unencrypted."
        terminal.say(f"{warning} Put a proxy with TLS in front of it.", "yellow", stderr=True)
    with suppress(KeyboardInterrupt):
        print(server.link if server.token_is_new else f"{server.url}/", flush=True)
        hint = "" if server.token_is_new else " The token is SQLAGENT_TOKEN."
        terminal.say(f"Open that link in a browser.{hint} Ctrl-C stops the server.", "dim", stderr=True)
        terminal.say(f"MCP clients connect to {server.url}{MCP}, with the same token.", "dim", stderr=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=(server.link,), daemon=True).start()
        server.run()

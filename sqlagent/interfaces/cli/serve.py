"""`sqlagent serve`."""

import gc
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.access import warn_of_open_tables
from sqlagent.interfaces.cli.connecting import connected
from sqlagent.interfaces.cli.deliver import running_schedules

if TYPE_CHECKING:
    from sqlagent import Assistant
    from sqlagent.access.tokens import Tokens
    from sqlagent.interfaces.web.sign_in import Proxy

_HOST, _PORT = "127.0.0.1", 8765
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # with Python's 700, one question sets off dozens
_USER_HEADER = "X-Forwarded-Email"  # as oauth2-proxy sends it


@connected(model=True)
def serve(
    assistant: "Assistant",
    host: Annotated[str, typer.Option(help="The address to listen on.")] = _HOST,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = _PORT,
    browser: Annotated[bool, typer.Option("--browser/--no-browser", help="Open the web app.")] = True,
    trusted_proxy: Annotated[
        list[str] | None, typer.Option(help="The address or network of a proxy that signs users in. Repeat for more.")
    ] = None,
    user_header: Annotated[
        str | None, typer.Option(help=f"The header in which that proxy names the user. The default is {_USER_HEADER}.")
    ] = None,
    schedules: Annotated[Path | None, typer.Option(help="A file of dashboards, reports and alerts to send.")] = None,
) -> None:
    """Serve the web app, the HTTP API and MCP. --share also limits what an MCP client sees."""
    _warn_of_unused_access(assistant)
    serve_until_stopped(assistant, host, port, browser, _proxy(trusted_proxy, user_header), schedules)


def serve_until_stopped(
    assistant: "Assistant",
    host: str = _HOST,
    port: int = 0,
    browser: bool = True,
    proxy: "Proxy | None" = None,
    schedules: Path | None = None,
) -> None:
    import webbrowser

    from sqlagent.assistant import tokens_of
    from sqlagent.interfaces.cli import terminal
    from sqlagent.interfaces.web.gate import MCP
    from sqlagent.interfaces.web.server import Server

    deliveries = running_schedules(assistant, schedules)
    server = Server(assistant, host, port, proxy)
    if not server.is_local:
        warning = "Warning: other machines can reach this server, and the token and the data travel unencrypted."
        terminal.say(f"{warning} Put a proxy with TLS in front of it.", "yellow", stderr=True)
    with suppress(KeyboardInterrupt):
        print(server.link if server.token_is_new else f"{server.url}/", flush=True)
        tokens = tokens_of(assistant)
        if tokens:
            _explain_sign_in(tokens, proxy)
            warn_of_open_tables(assistant)
        hint = "" if server.token_is_new or tokens else " The token is SQLAGENT_TOKEN."
        terminal.say(f"Open that link in a browser.{hint} Ctrl-C stops the server.", "dim", stderr=True)
        which = "their user's" if tokens else "the same"
        terminal.say(f"MCP clients connect to {server.url}{MCP}, with {which} token.", "dim", stderr=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=(server.link,), daemon=True).start()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        with deliveries:
            server.run()


def _warn_of_unused_access(assistant: "Assistant") -> None:
    """What `sqlagent.toml` says of its database is left out for any other `--db`, or another spelling of it."""
    from sqlagent.assistant import team_of
    from sqlagent.core.settings import data_settings
    from sqlagent.interfaces.cli import terminal

    if "access" in data_settings() and not team_of(assistant).access:
        cause = "Warning: the access file of sqlagent.toml is not used, since --db is not that file's db."
        terminal.say(f"{cause} Whoever has the token sees all rows. Add --access to use it.", "yellow", stderr=True)


def _proxy(addresses: list[str] | None, header: str | None) -> "Proxy | None":
    from sqlagent.interfaces.web.sign_in import Proxy

    if header is not None and not addresses:
        raise SetupError("--user-header counts only from a proxy. Give its address with --trusted-proxy.")
    return Proxy(addresses, _USER_HEADER if header is None else header) if addresses else None


def _explain_sign_in(tokens: "Tokens", proxy: "Proxy | None") -> None:
    from sqlagent.interfaces.cli import terminal

    if os.environ.get("SQLAGENT_TOKEN"):
        terminal.say("SQLAGENT_TOKEN is not used: with an access file, each user signs in.", "yellow", stderr=True)
    how = "Make a token with `sqlagent token create NAME`, and the same --db and --access."
    if proxy or tokens.listed():
        terminal.say(f"Each user signs in. {how}", "dim", stderr=True)
    else:
        terminal.say(f"Nobody can sign in yet. {how} It works with no restart.", "yellow", stderr=True)

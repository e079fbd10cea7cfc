"""`sqlagent remember` and `sqlagent memory`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sqlagent.interfaces.cli.connecting import connected
from sqlagent.interfaces.cli.options import Json

if TYPE_CHECKING:
    from sqlagent import Assistant
    from sqlagent.memory.memory import Remembered

memory_app = typer.Typer(help="List, forget and promote what is remembered.", no_args_is_help=True)


@connected(model=False)
def remember(
    assistant: "Assistant", text: str, sql: Annotated[str | None, typer.Argument()] = None, as_json: Json = False
) -> None:
    """Keep a question with its SQL, a definition or a standing instruction."""
    from sqlagent.interfaces.cli import terminal

    kept = assistant.remember(text, sql)
    if as_json:
        terminal.show_json(_plain(kept))
    else:
        terminal.say(f"Remembered as {kept.kind} {kept.id}: {kept.text}")


@memory_app.command("list")
@connected(model=False)
def list_memories(assistant: "Assistant", as_json: Json = False) -> None:
    """Show what is remembered about a database, newest first."""
    from sqlagent.interfaces.cli import terminal

    memories = assistant.memories()
    if as_json:
        terminal.show_json([_plain(each) for each in memories])
        return
    for each in memories:
        terminal.say(f"{each.id}  {each.kind}  {each.when:%Y-%m-%d}  {each.text}")
        if each.kind == "pair":
            terminal.say(f"    {each.sql}", "cyan")
        if each.stale:
            terminal.say(f"    Not used. {each.stale}", "yellow")
    if not memories:
        terminal.say("Nothing is remembered about this database.")


@memory_app.command()
@connected(model=False)
def forget(assistant: "Assistant", id: int) -> None:
    """Remove a memory."""
    assistant.forget(id)
    typer.echo(f"Forgot memory {id}.")


@memory_app.command()
@connected(model=False)
def promote(
    assistant: "Assistant",
    id: int,
    folder: Annotated[Path | None, typer.Option(help="Where to write, if not the knowledge folder.")] = None,
) -> None:
    """Move a lesson or a pair into the knowledge folder."""
    from sqlagent.interfaces.cli import terminal

    terminal.say(f"Moved memory {id} to {assistant.promote(id, folder)}.")


def _plain(memory: "Remembered") -> dict[str, Any]:
    return asdict(memory) | {"when": memory.when.isoformat()}

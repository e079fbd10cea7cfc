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

memory_app = typer.Typer(help="List, forget, promote and carry over what is remembered.", no_args_is_help=True)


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
        _show_earlier_places(assistant)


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


@memory_app.command()
@connected(model=False)
def carry(
    assistant: "Assistant",
    earlier: Annotated[str | None, typer.Argument(help="Its earlier path or URL, or an id from the list.")] = None,
) -> None:
    """Copy memories and chats from where the database was before. With no place, list the likely ones."""
    from sqlagent.assistant import team_of
    from sqlagent.interfaces.cli import terminal
    from sqlagent.memory import carrying

    team = team_of(assistant)
    if earlier:
        memories, chats = carrying.carry(earlier, team.database, team.memory, team.conversations)
        terminal.say(f"Copied memories: {memories}. Copied chats: {chats}.")
    elif not _show_earlier_places(assistant):
        terminal.say("No earlier place of this database is known. Name its earlier path or URL.")


def _show_earlier_places(assistant: "Assistant") -> bool:
    from sqlagent.assistant import team_of
    from sqlagent.interfaces.cli import terminal
    from sqlagent.memory.places import earlier_places

    places = earlier_places(team_of(assistant).database)
    if places:
        terminal.say("Memories or chats are kept about these databases, which have like tables:")
        terminal.say("\n".join(f"  {place.identity}  {place.location}" for place in places))
        terminal.say("If this is one of them, run `sqlagent memory carry ID` with the same --db.")
    return bool(places)


def _plain(memory: "Remembered") -> dict[str, Any]:
    return asdict(memory) | {"when": memory.when.isoformat()}

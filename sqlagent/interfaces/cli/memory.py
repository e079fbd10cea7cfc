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
    from sqlagent.review.desk import Desk

_HOW_TO_APPROVE = (
    "Approve one with `sqlagent memory approve ID --of USER`. Every user can then read its text, with any value in it."
)
memory_app = typer.Typer(help="List, forget, approve, promote and carry over what is remembered.", no_args_is_help=True)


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
        _show(each, "approved for everyone" if each.approved else "")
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
    of: Annotated[str | None, typer.Option(help="For an admin: the user whose memory it is.")] = None,
) -> None:
    """Move a lesson or a pair into the knowledge folder."""
    from sqlagent.interfaces.cli import terminal

    is_approved = any(each.id == id and each.approved for each in assistant.memories())
    if of is None and not is_approved:
        terminal.say(f"Moved memory {id} to {assistant.promote(id, folder)}.")
    else:
        path = _desk(assistant).promote(of, id, folder.expanduser() if folder else None)
        terminal.say(f"Memory {id} is now in {path}.")


@memory_app.command()
@connected(model=False)
def waiting(assistant: "Assistant", as_json: Json = False) -> None:
    """For an admin: show the users' memories that are not yet approved, newest first."""
    from sqlagent.interfaces.cli import terminal

    found = _desk(assistant).waiting()
    if as_json:
        terminal.show_json([_plain(each.memory) | {"user": each.user} for each in found])
        return
    for each in found:
        _show(each.memory, f"of {each.user}")
        for old in each.replaces:
            terminal.say(f"    It would take the place of approved memory {old.id}.", "yellow")
    terminal.say(_HOW_TO_APPROVE if found else "No memory waits for approval.")


@memory_app.command()
@connected(model=False)
def approve(
    assistant: "Assistant", id: int, of: Annotated[str, typer.Option(help="The user whose memory it is.")]
) -> None:
    """For an admin: make a user's memory hold for everyone. All can then read its text, with any value in it."""
    from sqlagent.interfaces.cli import terminal

    kept = _desk(assistant).approve(of, id)
    terminal.say(f"Approved for everyone, as {kept.kind} {kept.id}: {kept.text}")


@memory_app.command()
@connected(model=False)
def withdraw(assistant: "Assistant", id: int) -> None:
    """For an admin: take back an approval. The user who gave the memory keeps it."""
    _desk(assistant).withdraw(id)
    typer.echo(f"Withdrew approved memory {id}.")


@memory_app.command()
@connected(model=False)
def log(
    assistant: "Assistant",
    of: Annotated[str | None, typer.Option(help="Only this user's requests.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="The most to show.")] = 50,
    as_json: Json = False,
) -> None:
    """For an admin: show who asked what, newest first."""
    from sqlagent.interfaces.cli import terminal

    requests = _desk(assistant).requests(limit, user=of)
    if as_json:
        terminal.show_json(requests)
        return
    for each in requests:
        asked = " ".join((each["question"] or each["given"] or each["sql"]).split())
        terminal.say(f"{each['when']}  {each['user'] or '-'}  {each['way']}  {each['status']}  {asked[:200]}")
    if not requests:
        terminal.say("The log has no such request.")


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
        is_for_all = team.access is not None and team.is_admin
        users = list(team.access.users.values()) if team.access and is_for_all else []
        # With no user named, the assistant's own state is the first admin's, if there is an admin.
        memories, chats = carrying.carry(earlier, team.database, [team.user, *users], with_approved=is_for_all)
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


def _desk(assistant: "Assistant") -> "Desk":
    from sqlagent.assistant import team_of
    from sqlagent.review.desk import Desk

    return Desk(team_of(assistant))


def _show(memory: "Remembered", whose: str) -> None:
    from sqlagent.interfaces.cli import terminal

    parts = (str(memory.id), memory.kind, f"{memory.when:%Y-%m-%d}", whose and f"({whose})", memory.text)
    terminal.say("  ".join(filter(None, parts)))
    if memory.kind == "pair":
        terminal.say(f"    {memory.sql}", "cyan")
    if memory.stale:
        terminal.say(f"    Not used. {memory.stale}", "yellow")


def _plain(memory: "Remembered") -> dict[str, Any]:
    return asdict(memory) | {"when": memory.when.isoformat()}

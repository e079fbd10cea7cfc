"""Copy what is kept about a database from its earlier name or address, on the user's word."""

import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sqlagent.access.people import User, state_id
from sqlagent.core.errors import SetupError
from sqlagent.core.settings import home
from sqlagent.core.writing import cannot_write, drafting
from sqlagent.db.catalogs import identity_of
from sqlagent.db.database import Database
from sqlagent.db.source import Reading, open_source
from sqlagent.memory.conversations import Conversations
from sqlagent.memory.memory import replaces
from sqlagent.memory.places import has_state
from sqlagent.memory.state_file import state_path
from sqlagent.memory.store import Store
from sqlagent.memory.teaching import contradicts

_OF_THE_WEB_APP = ("dashboards", "shown")


def carry(earlier: str, database: Database, users: Sequence[User | None], with_approved: bool) -> tuple[int, int]:
    """Gives how many memories and chats were copied. What this database already has stays, and so does the original.

    Each user gets what was theirs, and nothing of another's.
    """
    identity = _identity(earlier)
    if identity == database.identity:
        raise SetupError("That is where the database is now. Name where it was before.")
    if not has_state(identity):
        raise SetupError("No memories or chats are kept for that place. Name it as --db did, or omit it for a list.")
    memories = chats = 0
    for user in users:
        before, now = state_id(identity, user), state_id(database.identity, user)
        memories += _copy_memories("memory", before, now, database)
        chats += Conversations(database, lambda outcome: outcome.text, now).copy_from(before)
        for folder in _OF_THE_WEB_APP:
            _copy_missing(home() / folder / before, home() / folder / now)
    if with_approved:
        memories += _copy_memories("approved", identity, database.identity, database)
    return memories, chats


def _copy_memories(kind: str, before: str, now: str, database: Database) -> int:
    """All but those that the memories already here replace or contradict."""
    store = Store(state_path(kind, now))
    own, theirs = store.entries(), Store(state_path(kind, before)).entries()
    added = [entry for entry in reversed(theirs) if not any(replaces(each, entry) for each in own)]
    lessons = [entry for entry in own if entry.kind == "lesson"]
    added = [entry for entry in added if not contradicts(entry, "", None, lessons, database)]
    if added:
        store.change(added, lambda old: False)
    return len(added)


def _identity(earlier: str) -> str:
    """Of an id from the list, a server's URL or a path. The place need not exist, and is not contacted."""
    if re.fullmatch("[0-9a-f]{24}", earlier):
        return earlier
    path = re.sub(r"^(sqlite|duckdb):///", "", earlier)
    if "://" not in path:
        return identity_of(str(Path(path).expanduser().resolve()))
    with closing(open_source(earlier, Reading())) as source:
        return identity_of(source.identity_text)


def _copy_missing(origin: Path, goal: Path) -> None:
    try:
        for file in filter(Path.is_file, origin.rglob("[!.]*")):
            target = goal / file.relative_to(origin)
            if not target.exists():
                goal.mkdir(mode=0o700, parents=True, exist_ok=True)
                target.parent.mkdir(parents=True, exist_ok=True)
                with drafting(target) as draft:
                    draft.write_bytes(file.read_bytes())
    except OSError as error:
        raise cannot_write(goal, error, "Make that folder writable.") from None

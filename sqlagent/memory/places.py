"""Where each database was, so that its memory can be offered when it turns up under another name.

A likeness only prompts the offer. Nothing is carried over until the user says that the two are the same.
"""

import glob
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from sqlagent.core.caches import digest, read_cache, write_cache
from sqlagent.core.records import Finding
from sqlagent.core.settings import home
from sqlagent.db.database import Database

_FORMAT = 1
_STORES = ("memory", "conversations", "approved")
_OFFER = (  # it names no place, since the web app shows it to anyone
    "Nothing is kept about this database, but there are memories or chats about one with like tables. "
    "If it was renamed or has another address, run `sqlagent memory carry` with the same --db to carry them over."
)


@dataclass(frozen=True)
class Place:
    identity: str
    sources: dict[str, str]  # each one's location, by its name
    files: list[str]  # the locations that are on disk
    tables: list[str]  # a digest of each one's names

    @property
    def location(self) -> str:
        return ", ".join(self.sources.values())


def note_place(database: Database) -> list[Finding]:
    """Record where a database is. Gives the offer, if it has no state and may be one that has."""
    if not database.lasting:
        return []
    here = _place_of(database)
    if here != _recorded(here.identity):
        write_cache(_path(here.identity), _FORMAT, here.identity, asdict(here))
    may_have_moved = not has_state(here.identity) and earlier_places(database)
    return [Finding("moved", "info", _OFFER)] if may_have_moved else []


def earlier_places(database: Database) -> list[Place]:
    """The other places with memories or chats, where this database may have been."""
    here = _place_of(database)
    files = (path for store in _STORES for path in (home() / store).glob("*.sqlite"))
    identities = {path.stem.partition("-")[0] for path in files} - {here.identity}  # a user's name follows the dash
    others = filter(None, map(_recorded, sorted(identities)))
    return [other for other in others if _may_be_same(other, here)]


def has_state(identity: str) -> bool:
    """For any user."""
    return any(glob.glob(f"{identity}*.sqlite", root_dir=home() / store) for store in _STORES)  # noqa: PTH207 (never raises)


def _may_be_same(earlier: Place, here: Place) -> bool:
    shared = set(earlier.tables) & set(here.tables)
    is_alike = earlier.sources.keys() == here.sources.keys() and 2 * len(shared) >= len(earlier.tables)
    is_still_there = any(map(os.path.exists, set(earlier.files) - set(here.files)))
    return is_alike and not is_still_there


def _place_of(database: Database) -> Place:
    members = database.members
    tables = [
        digest(source, table.bare_name, [column.name for column in table.columns])
        for source, member in members.items()
        for table in member.whole.tables
    ]
    sources = {name: os.path.realpath(each.location) if each.files else each.location for name, each in members.items()}
    return Place(database.identity, sources, [sources[name] for name in members if members[name].files], tables)


def _recorded(identity: str) -> Place | None:
    try:
        return Place(**read_cache(_path(identity), _FORMAT, identity))
    except TypeError:  # absent or damaged
        return None


def _path(identity: str) -> Path:
    return home() / "places" / f"{identity}.json"

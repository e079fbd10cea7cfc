"""The users and roles of an access file."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlagent.core.caches import digest
from sqlagent.core.errors import SetupError
from sqlagent.db.rules.rule import Attribute, Rule


@dataclass(frozen=True)
class Role:
    name: str
    is_admin: bool = False
    rules: tuple[Rule, ...] = ()
    exclude: Mapping[str, str] = field(default_factory=dict, hash=False)  # each pattern with its file and line


@dataclass(frozen=True)
class User:
    name: str
    role: Role
    attributes: Mapping[str, Attribute] = field(hash=False)
    place: str  # the file and the line
    is_first_admin: bool = False  # what was stored with no access file belongs to this user

    @property
    def is_admin(self) -> bool:
        return self.role.is_admin


@dataclass(frozen=True)
class Access:
    roles: tuple[Role, ...]
    users: Mapping[str, User] = field(hash=False)

    def user(self, name: str) -> User:
        """The error does not list the others, since it may reach a stranger."""
        if not isinstance(name, str) or name not in self.users:
            raise SetupError(f"The access file has no user {str(name)[:80]!r}. Check the spelling, or add the user.")
        return self.users[name]


def state_id(identity: str, user: User | None) -> str:
    """The name of what is kept for a user about the database with this identity."""
    return identity if user is None or user.is_first_admin else f"{identity}-{digest(user.name)}"

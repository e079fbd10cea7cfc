"""Each user's door to the database."""

from sqlagent.access.people import Access, Role, User
from sqlagent.core.errors import HidingError
from sqlagent.db.database import Database
from sqlagent.db.rules.rule import Allowance
from sqlagent.db.user_database import Layouts, UserDatabase
from sqlagent.sql.hiding.patterns import matched


class UserDoors:
    """Every role is tried on the database at once, so that a mistake in any of them stops the start."""

    def __init__(self, database: Database, access: Access) -> None:
        self._database, self._layouts = database, Layouts(database)
        for role in access.roles:
            self._check_patterns(role)
            if role.rules:
                self._open(Allowance(role.name, role.rules, None, tuple(role.exclude)))

    def open(self, user: User) -> Database:
        role = user.role
        return self._open(Allowance(user.name, role.rules, user.attributes, tuple(role.exclude), user.place))

    def _open(self, allowance: Allowance) -> Database:
        return UserDatabase(self._database, self._layouts, allowance)

    def _check_patterns(self, role: Role) -> None:
        for pattern, place in role.exclude.items():
            try:
                matched(self._layouts.whole(), [pattern], "exclude")
            except HidingError as error:
                raise HidingError(f"{place}: {error}") from None

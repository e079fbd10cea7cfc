"""Each user's door to the database."""

from collections.abc import Iterator

from sqlagent.access.people import Access, Role, User
from sqlagent.core.catalog import Catalog
from sqlagent.core.errors import HidingError
from sqlagent.db.database import Database
from sqlagent.db.rules.filters import TableFilter, table_filters
from sqlagent.db.rules.rule import Allowance
from sqlagent.db.user_database import Layouts, LostJoins, UserDatabase
from sqlagent.sql.hiding.patterns import matched

ALL_ROWS = "all rows"


class UserDoors:
    """Every role is tried on the database at once, so that a mistake in any of them stops the start."""

    def __init__(self, database: Database, access: Access, lost_joins: LostJoins = lambda catalog: ()) -> None:
        self._database, self._layouts = database, Layouts(database, lost_joins)
        whole = self._layouts.whole()
        for role in access.roles:
            _check_patterns(role, whole)
            if role.rules:
                self._open(_on_trial(role))

    def open(self, user: User) -> Database:
        role = user.role
        return self._open(Allowance(user.name, role.rules, user.attributes, tuple(role.exclude), user.place))

    def rows_shown(self, role: Role) -> dict[str, str]:
        """For each table, which of its rows the role sees, in words."""
        allowance = _on_trial(role)
        visible = self._open(allowance).catalog
        filters = table_filters(self._layouts.current(), allowance) if role.rules else {}
        shown = {}
        for name in (table.name for table in self._database.catalog.tables):
            table = visible.table(name)
            if not table:
                shown[name] = "hidden"
            elif name in filters:
                shown[name] = "; ".join(_reasons(filters[name]))
            else:
                shown[name] = "filtered through its definition" if table.is_ruled else ALL_ROWS
        return shown

    def _open(self, allowance: Allowance) -> Database:
        return UserDatabase(self._database, self._layouts, allowance)


def _check_patterns(role: Role, whole: Catalog) -> None:
    for pattern, place in role.exclude.items():
        try:
            matched(whole, [pattern], "exclude")
        except HidingError as error:
            raise HidingError(f"{place}: {error}") from None


def _on_trial(role: Role) -> Allowance:
    return Allowance(role.name, role.rules, None, tuple(role.exclude))


def _reasons(found: TableFilter) -> Iterator[str]:
    if found.own:
        yield "its own rule"
    for link, _ in found.parents:
        key = link.key
        how = ", by its name alone" if link.is_guess else ", as the data bears out" if key.inferred else ""
        yield f"follows {', '.join(key.columns)} to {key.target}{how}"

"""`sqlagent access`."""

from typing import TYPE_CHECKING

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.connecting import connected

if TYPE_CHECKING:
    from sqlagent import Assistant

_MOST_NAMED = 10


@connected(model=False)
def access(assistant: "Assistant") -> None:
    """Check the access file, and list which rows of each table each role sees."""
    from sqlagent.access.doors import ALL_ROWS, UserDoors
    from sqlagent.assistant import team_of
    from sqlagent.interfaces.cli import terminal

    team = team_of(assistant)
    if not team.access or team.user:
        raise SetupError("Name the file with --access, and leave out --user.")
    for name in team.access.users:
        assistant.as_user(name)
    doors = UserDoors(team.database, team.access)
    for role in team.access.roles:
        users = [user.name for user in team.access.users.values() if user.role is role]
        terminal.say(f"{role.name}: {', '.join(users) or 'no users'}", "bold")
        if not role.rules and not role.exclude:
            terminal.say("  all rows of every table")
            continue
        for table, rows in doors.rows_shown(role).items():
            terminal.say(f"  {table}: {rows}", "yellow" if rows == ALL_ROWS else "")
        if role.exclude:
            terminal.say(f"  excluded: {', '.join(role.exclude)}")


def warn_of_open_tables(assistant: "Assistant") -> None:
    """A key that nobody declared leaves a table open, and nothing else would tell."""
    from sqlagent.assistant import team_of
    from sqlagent.interfaces.cli import terminal

    access = team_of(assistant).access
    members = {user.role.name: user for user in access.users.values() if user.role.rules} if access else {}
    for role, user in members.items():
        tables = team_of(assistant.as_user(user.name)).database.catalog.tables
        names = [table.name for table in tables if not table.is_ruled]
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        if names:
            warning = f"No rule of the role {role} reaches {', '.join(names[:_MOST_NAMED])}{more}."
            terminal.say(f"{warning} Its users see all of those rows; see `sqlagent access`.", "yellow", stderr=True)

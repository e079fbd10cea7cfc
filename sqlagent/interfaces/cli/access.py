"""`sqlagent access`."""

from typing import TYPE_CHECKING

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.connecting import connected

if TYPE_CHECKING:
    from sqlagent import Assistant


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

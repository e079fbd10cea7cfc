"""`sqlagent mcp` and `sqlagent skill`."""

from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlagent.core.errors import SetupError
from sqlagent.core.writing import write_whole
from sqlagent.interfaces.cli.connecting import connected

if TYPE_CHECKING:
    from sqlagent import Assistant


@connected(model=True, share="rows")
def mcp(assistant: "Assistant") -> None:
    """Serve an AI client over MCP, on stdin and stdout. --share also limits what the client sees."""
    from sqlagent.interfaces.mcp.server import build_server

    build_server(assistant).run()


def skill(
    folder: Annotated[Path | None, typer.Argument(help="A client's folder of skills, such as .claude/skills.")] = None,
) -> None:
    """Print the skill that teaches an AI client to use the MCP tools, or write it as FOLDER/sqlagent/SKILL.md."""
    text = (files("sqlagent.interfaces.mcp") / "skills" / "sqlagent" / "SKILL.md").read_text("utf-8")
    if folder is None:
        print(text, end="")
        return
    target = folder.expanduser() / "sqlagent" / "SKILL.md"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot make {target.parent}: {error.strerror}. Name a writable folder.") from None
    write_whole(target, text.encode())
    print(target)

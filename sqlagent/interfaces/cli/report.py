"""`sqlagent report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlagent.interfaces.cli.connecting import connected
from sqlagent.interfaces.cli.options import Json
from sqlagent.interfaces.cli.output import check_output

if TYPE_CHECKING:
    from sqlagent import Assistant


@connected(model=True)
def report(
    assistant: "Assistant",
    goal: str,
    output: Annotated[Path, typer.Option("--output", "-o", help="An .html or .md file.")] = Path("report.html"),
    as_json: Json = False,
) -> None:
    """Write an analysis, such as why a figure fell."""
    from sqlagent.interfaces.cli import terminal
    from sqlagent.results.report import document_of

    check_output(output, (".html", ".md"))
    with terminal.progress() as tell:
        written = assistant.report(goal, tell)
    written.save(output)
    if as_json:
        sections = [{"heading": each.heading, "text": each.text, "sql": each.sql} for each in written.sections]
        about = {"path": str(output), "title": written.title, "text": written.text, "notes": written.notes}
        terminal.show_json(about | {"sections": sections})
    else:
        terminal.say(written.text)
        advice = document_of(written).advice
        if advice:
            terminal.say(f"\n{advice.heading}", "bold")
            terminal.say(advice.text)
        terminal.say(f"Wrote the report to {output}.", stderr=True)

"""`sqlagent doctor`."""

from dataclasses import asdict
from typing import Annotated

import typer

from sqlagent.interfaces.cli import options
from sqlagent.interfaces.cli.connecting import with_saved

_COLOURS = {"ok": "", "note": "yellow", "fault": "red"}


def doctor(
    db: options.Db = None,
    knowledge: options.Knowledge = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    share: options.Share = "values",
    download: Annotated[bool, typer.Option("--download", help="Fetch an embedded model that is missing.")] = False,
    as_json: options.Json = False,
) -> None:
    """Test the database, the knowledge and each model, and say what to change."""
    from sqlagent.evaluation.doctor import Check, examine
    from sqlagent.interfaces.cli import terminal

    data = with_saved(db=db, knowledge=knowledge, include=include, exclude=exclude)
    checks: list[Check] = []
    for check in examine(data, model, base_url, share, download):
        is_new_subject = not checks or checks[-1].subject != check.subject
        checks.append(check)
        if as_json:
            continue
        if is_new_subject:
            terminal.say(check.subject, "bold")
        terminal.say(f"  {check.state:<5} {check.test}: {check.message}", _COLOURS[check.state])
    if as_json:
        terminal.show_json([asdict(check) for check in checks])
    raise typer.Exit(any(check.state == "fault" for check in checks))

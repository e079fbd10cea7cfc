"""`sqlagent knowledge import`."""

from contextlib import closing, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.connecting import with_saved
from sqlagent.interfaces.cli.options import Db, Exclude, Include, Knowledge


def import_knowledge(
    source: Annotated[
        Path | None, typer.Argument(help="A file or folder. Without it, the database's comments.")
    ] = None,
    knowledge: Knowledge = None,
    db: Db = None,
    include: Include = None,
    exclude: Exclude = None,
    dialect: Annotated[str | None, typer.Option(help="The dialect of the source's SQL, if it does not say.")] = None,
    as_log: Annotated[bool, typer.Option("--log", help="Take the queries as a log, and none as an example.")] = False,
) -> None:
    """Add a data dictionary, a dbt project, a semantic model or confirmed queries, or draft from a log of queries."""
    from sqlagent.db.database import Database
    from sqlagent.interfaces.cli.terminal import say
    from sqlagent.knowledge.importers import read_comments, read_source, save

    given = with_saved(db=db, knowledge=knowledge, include=include, exclude=exclude)
    named, knowledge = given.pop("db", None), given.pop("knowledge", None)
    given.pop("access", None)
    if not knowledge or (folder := Path(knowledge).expanduser()).is_file():
        raise SetupError("An import needs a folder to write in. Pass --knowledge FOLDER.")
    with closing(Database(named, **given)) if named else nullcontext() as data:
        if source:
            draft = read_source(source.expanduser(), data, dialect, data.hidden if data else (), as_log)
        elif data:
            draft = read_comments(data)
        else:
            raise SetupError("There is nothing to import. Name a file, or pass --db to take its comments.")
    done = save(draft, folder, source and source.expanduser())
    say(f"Read {' and '.join(dict.fromkeys(draft.formats))}.")
    for remark in dict.fromkeys(draft.remarks):
        say(remark)
    say("\n".join(done) or "There is nothing new to write.")
    if left_out := list(dict.fromkeys(draft.left_out)):
        say(f"Left out ({len(left_out)}):", "yellow")
        say("\n".join(f"- {line}" for line in left_out))
    if draft.is_empty:
        raise typer.Exit(1)

"""`sqlagent knowledge`: start, check and export a knowledge base."""

import json
from collections.abc import Callable, Generator
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.connecting import connected, with_saved
from sqlagent.interfaces.cli.knowledge_import import import_knowledge
from sqlagent.interfaces.cli.options import Json

if TYPE_CHECKING:
    from sqlagent import Assistant
    from sqlagent.agents.describer import Describer
    from sqlagent.core.records import Event
    from sqlagent.db.database import Database
    from sqlagent.knowledge.records import Knowledge

app = typer.Typer(help="Start, check, import and export a knowledge base.", no_args_is_help=True, rich_markup_mode=None)

_T = TypeVar("_T")
_OUTLINE = """From the database. Say what the names alone do not, and give each code its meaning.
The metrics are proposals, and count every row: check each one, and give it a `where` if some rows do not count."""
_DRAFTS = "A model wrote these. Correct each one, and remove its `draft` mark."
_ACCEPT = "To accept one, remove its line `draft: true`."
_EXPORTED_COLUMNS = 120


@app.command()
@connected(model=True)
def init(
    assistant: "Assistant",
    context: typer.Context,
    folder: Annotated[Path | None, typer.Argument(help="By default the knowledge folder, or ./knowledge.")] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Also have the model draft descriptions.")] = False,
) -> None:
    """Draft a knowledge folder, or add to one what is new. No file is ever changed."""
    from sqlagent.agents.describer import Describer
    from sqlagent.assistant import team_of
    from sqlagent.core.settings import allowed_share, model_settings
    from sqlagent.interfaces.cli import terminal
    from sqlagent.knowledge.outline import outline
    from sqlagent.llm.select import select_model
    from sqlagent.metrics.first_metrics import first_metrics

    team, given = team_of(assistant), context.params
    if not team.is_admin:
        raise SetupError("Only an admin can write to the knowledge folder, which every user reads. Ask one to.")
    database = team.database
    folder = (folder or Path(_knowledge_path(context) or "knowledge")).expanduser()
    if folder.is_file():
        raise SetupError(f"{folder} is a file. Name a folder for the knowledge base.")
    database.infer_keys()
    known = _so_far(folder)
    new = outline(database, known, database.hidden).model_copy(update={"metrics": first_metrics(database, known)})
    added = _add(new, folder, "schema", _OUTLINE)
    if draft or given["model"] or given["base_url"]:
        model = select_model(model_settings(given["model"], given["base_url"], None))
        describer = Describer(allowed_share(given["share"])).bind(database).bind(model).build()
        with terminal.progress() as tell:
            added |= _draft(describer, database, folder, tell)
    if not added:
        terminal.say(f"{folder} already covers the database.")


@app.command()
@connected(model=False)
def check(assistant: "Assistant", context: typer.Context, as_json: Json = False) -> None:
    """Hold every name and query in the knowledge base against the database."""
    from sqlagent.assistant import team_of
    from sqlagent.interfaces.cli import terminal
    from sqlagent.knowledge.load import load_knowledge
    from sqlagent.metrics.knowledge_check import check_knowledge

    if not (path := _knowledge_path(context)):
        raise SetupError("No knowledge base is named. Pass --knowledge FOLDER.")
    database = team_of(assistant).database
    known = load_knowledge(path)
    faults = check_knowledge(known, database, database.hidden)
    if as_json:
        terminal.show_json([asdict(fault) for fault in faults])
    else:
        lines = (f"{fault.file}:{fault.line}: {fault.message}" if fault.file else fault.message for fault in faults)
        terminal.say("\n".join(lines) or "No faults.")
        if known.proposals:
            terminal.say(f"Drafts that are neither used nor checked: {len(known.proposals)}. {_ACCEPT}")
    raise typer.Exit(bool(faults))


@app.command()
@connected(model=False)
def export(assistant: "Assistant", context: typer.Context) -> None:
    """Print the confirmed questions and queries as chat JSON lines, for fine-tuning."""
    from sqlagent.agents.schema_text import create_table, fitting_tables
    from sqlagent.assistant import team_of
    from sqlagent.interfaces.cli import terminal
    from sqlagent.knowledge.load import load_knowledge
    from sqlagent.knowledge.records import Knowledge
    from sqlagent.knowledge.usable import usable
    from sqlagent.sql.query import Query

    team, path = team_of(assistant), _knowledge_path(context)
    database = team.database
    known = load_knowledge(path) if path else Knowledge()
    pairs = {pair.question.casefold(): pair for pair in (*known.examples, *team.memory.pairs())}
    known = usable(known.model_copy(update={"examples": tuple(pairs.values())}), database.catalog, database.hidden)
    for warning in known.warnings:
        terminal.say(warning, stderr=True)
    if not known.examples:
        raise SetupError("There are no confirmed queries. Add examples to the knowledge base, or remember an answer.")
    task = f"You are a {database.catalog.dialect} expert. Answer each question with one SELECT statement."
    for pair in known.examples:
        query = Query(pair.sql, database)
        used = [source.table for select in query.selects() for source in query.sources(select) if source.table]
        tables = {table.name: table for table in (*fitting_tables(database.catalog, used, _EXPORTED_COLUMNS), *used)}
        schema = "\n".join(create_table(table, database, samples=False) for table in tables.values())
        turns = {"system": f"{task}\n{schema}", "user": pair.question, "assistant": pair.sql}
        print(json.dumps({"messages": [{"role": role, "content": text} for role, text in turns.items()]}))


app.command("import")(import_knowledge)


def _knowledge_path(context: typer.Context) -> str | None:
    """The folder that the command's assistant was given."""
    return with_saved(db=context.params["db"], knowledge=context.params["knowledge"]).get("knowledge")


def _so_far(folder: Path) -> "Knowledge":
    from sqlagent.knowledge.load import load_knowledge
    from sqlagent.knowledge.records import Knowledge

    known = load_knowledge(folder, may_be_empty=True) if folder.exists() else Knowledge()
    # What a broken file says is unknown, and a new file might contradict it.
    if broken := [warning for warning in known.warnings if warning.endswith("The file is skipped.")]:
        raise SetupError(f"{broken[0].removesuffix('The file is skipped.')}Mend it, and run this again.")
    return known


def _add(new: "Knowledge", folder: Path, stem: str, heading: str) -> bool:
    """Write it to a file of its own, if it holds anything."""
    from sqlagent.interfaces.cli import terminal
    from sqlagent.knowledge.write import write_knowledge

    if not (new.tables or new.joins or new.metrics or new.profile.draft):
        return False
    paths = (folder / (f"{stem}_{number}.yaml" if number > 1 else f"{stem}.yaml") for number in count(1))
    path = next(path for path in paths if not path.exists())
    write_knowledge(new, path, heading)
    columns = sum(len(table.columns) for table in new.tables.values())
    counts = f"tables: {len(new.tables)}, columns: {columns}, joins: {len(new.joins)}, metrics: {len(new.metrics)}"
    terminal.say(f"Wrote {path} ({counts}).")
    return True


def _draft(describer: "Describer", database: "Database", folder: Path, tell: Callable[["Event"], None]) -> bool:
    """Describe what has no description. The work so far is kept when the model fails or the user stops it."""
    from sqlagent.knowledge.annotate import annotate
    from sqlagent.knowledge.records import Knowledge, Profile

    known, tables, profile = _so_far(folder), {}, Profile()
    try:
        for table in annotate(known, database.catalog, database.hidden).tables:
            columns = [column for column in table.columns if not column.description and not table.is_key(column.name)]
            if columns or not table.description:
                info = _follow(describer.describe(table, columns), tell)
                info = info.model_copy(update={"description": "", "draft": False}) if table.description else info
                if info.description or info.columns:
                    tables[table.name] = info
        if known.profile == Profile():
            profile = _follow(describer.expert_profile(), tell)
    finally:
        added = _add(Knowledge(tables=tables, profile=profile), folder, "drafts", _DRAFTS)
    return added


def _follow(steps: Generator["Event", None, _T], tell: Callable[["Event"], None]) -> _T:
    while True:
        try:
            tell(next(steps))
        except StopIteration as end:
            result: _T = end.value
            return result

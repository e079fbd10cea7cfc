"""`sqlagent workflow`: check and run a workflow file."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.connecting import connected
from sqlagent.interfaces.cli.options import Json
from sqlagent.interfaces.cli.output import check_output

if TYPE_CHECKING:
    from sqlagent import Assistant
    from sqlagent.workflow.parameters import Parameter
    from sqlagent.workflow.reading import Workflow

app = typer.Typer(help="Check and run fixed pipelines, written in YAML.", no_args_is_help=True, rich_markup_mode=None)

_FILES = {"report": (".html", ".md"), "answer": (".xlsx", ".csv", ".parquet")}


@app.command()
def check(file: Path) -> None:
    """Check a workflow's steps, types and parameters, with no database."""
    from sqlagent.interfaces.cli import terminal
    from sqlagent.workflow.reading import read_workflow

    workflow = read_workflow(file)
    terminal.say(f"No faults. Steps: {', '.join(node.id for node in workflow.nodes)}.")
    for each in workflow.parameters:
        default = "required" if each.default is None else f"default: {each.default}"
        terminal.say(f"  {each.name} ({each.type}, {default}) {each.description}".rstrip())


@app.command()
@connected(model=True)
def run(
    assistant: "Assistant",
    file: Path,
    settings: Annotated[
        list[str] | None, typer.Option("--set", help="A parameter, as name=value. Repeat for more.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the last step's report or rows.")] = None,
    as_json: Json = False,
) -> None:
    """Run a workflow."""
    from sqlagent.interfaces.cli import terminal
    from sqlagent.workflow.reading import read_workflow

    workflow, given = read_workflow(file), _given(settings or ())
    _check_output(workflow, output)
    if _is_interactive():
        given |= {p.name: _ask_for(p) for p in workflow.parameters if p.default is None and p.name not in given}
    with terminal.progress() as tell:
        result = assistant.run_workflow(file, tell, **given)
    if output and result.value is not None:
        terminal.say(f"Wrote {result.save(output)}.", stderr=True)
    if as_json:
        terminal.show_json(result.to_dict())
    else:
        _show(list(result.values.values()) if result.value is None else result.value)
    for name, why in result.failures.items():
        terminal.say(f"Step '{name}' did not finish. {why}", "red", stderr=True)
    raise typer.Exit(4 if result.outage else 1 if result.failures else 0)


def _given(settings: Sequence[str]) -> dict[str, str]:
    for setting in settings:
        if "=" not in setting:
            raise SetupError(f"--set takes name=value, such as --set country=France, not '{setting}'.")
    return {name.strip(): value for name, _, value in (setting.partition("=") for setting in settings)}


def _check_output(workflow: "Workflow", output: Path | None) -> None:
    from sqlagent.workflow import graph

    kinds = graph.check(workflow.nodes, graph.Scope([each.name for each in workflow.parameters]))
    if output and not kinds <= _FILES.keys():
        raise SetupError("The last step gives no report and no rows to write. End the workflow with a report.")
    check_output(output, tuple(suffix for kind in kinds for suffix in _FILES.get(kind, ())))


def _is_interactive() -> bool:
    return sys.stdin.isatty()


def _ask_for(parameter: "Parameter") -> str:
    from sqlagent.core.cells import printable

    label = printable(f"{parameter.name} ({parameter.description or parameter.type})")
    while True:
        text = typer.prompt(label, err=True)
        try:
            parameter.read(text, {})
            return text
        except SetupError as error:
            typer.echo(error, err=True)


def _show(value: Any) -> None:
    from sqlagent import Answer, Report
    from sqlagent.interfaces.cli import terminal
    from sqlagent.results.report import document_of

    if isinstance(value, list):
        for item in value:
            _show(item)
    elif isinstance(value, Report):
        terminal.say("\n".join([value.title, *value.notes]), "bold blue")
        for section in document_of(value).sections:
            _show(Answer(section.outcome, []) if section.outcome else f"\n{section.heading}\n{section.text}")
    elif isinstance(value, Answer):
        terminal.say(f"\n{value.question}", "bold blue")
        terminal.show_answer(value)
    else:
        terminal.say(str(value))

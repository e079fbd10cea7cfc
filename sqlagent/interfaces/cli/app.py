"""The command line. Each command imports what it needs, so that `--help` is quick."""

import io
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

import sqlagent
from sqlagent.core.errors import ModelError, SqlAgentError
from sqlagent.core.writing import cannot_write, is_disk_full
from sqlagent.interfaces.cli.access import access
from sqlagent.interfaces.cli.chat import chat
from sqlagent.interfaces.cli.connecting import connected
from sqlagent.interfaces.cli.dashboard import dashboard, write_dashboard
from sqlagent.interfaces.cli.deliver import deliver
from sqlagent.interfaces.cli.doctor import doctor
from sqlagent.interfaces.cli.evaluate import evaluate
from sqlagent.interfaces.cli.knowledge import app as knowledge_app
from sqlagent.interfaces.cli.mcp import mcp, skill
from sqlagent.interfaces.cli.memory import memory_app, remember
from sqlagent.interfaces.cli.options import BaseUrl, Json, Model, Output, Save
from sqlagent.interfaces.cli.output import EXIT_STATUS, TABLE_FILES, check_output, finish
from sqlagent.interfaces.cli.query import query
from sqlagent.interfaces.cli.report import report
from sqlagent.interfaces.cli.serve import serve, serve_until_stopped
from sqlagent.interfaces.cli.sql_jobs import explain, optimize, translate
from sqlagent.interfaces.cli.tokens import token_app
from sqlagent.interfaces.cli.workflow import app as workflow_app

if TYPE_CHECKING:
    from sqlagent import Assistant

app = typer.Typer(
    help="Ask a database questions in plain language.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

_DEMO_QUESTIONS = (
    "How many customers are there in each country?",
    "What was the revenue in 2025?",
    "What is the revenue by channel?",
)


@app.command()
def demo(
    model: Model = None,
    base_url: BaseUrl = None,
    output: Output = Path("demo-dashboard.html"),
    web: Annotated[bool, typer.Option("--serve", help="Open the web app on it instead.")] = False,
) -> None:
    """Answer questions about a sample shop, and write its dashboard."""
    from sqlagent.interfaces.cli import terminal

    check_output(output, (".html",))
    terminal.say("Opening the sample shop", "dim", stderr=True)
    with sqlagent.connect(model=model, base_url=base_url) as assistant:
        if web:
            serve_until_stopped(assistant)
            return
        answers = []
        for question in _DEMO_QUESTIONS:
            terminal.say(f"\n> {question}", "bold blue")
            answers.append(terminal.follow(assistant.stream(question)))
            terminal.show_answer(answers[-1])
        terminal.say("\n> Dashboard: Sales overview", "bold blue")
        with terminal.progress() as tell:
            board = assistant.dashboard("Sales overview", tell)
        write_dashboard(board, output, as_json=False)
    raise typer.Exit(max(EXIT_STATUS[answer.status] for answer in answers))


@app.command()
@connected(model=True)
def ask(
    assistant: "Assistant",
    question: str,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Give the checked SQL, and do not run it.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Also show what went to the model.")] = False,
    output: Save = None,
    as_json: Json = False,
) -> None:
    """Answer a question."""
    from sqlagent.interfaces.cli import terminal

    check_output(output, TABLE_FILES)
    answer = terminal.follow(assistant.stream(question, execute=not dry_run))
    if trace:
        terminal.show_prompts(answer.trace)
    finish(answer, as_json, output)


@app.command()
@connected(model=False)
def run(assistant: "Assistant", sql: str, output: Save = None, as_json: Json = False) -> None:
    """Check and run a query, with no model."""
    check_output(output, TABLE_FILES)
    finish(assistant.run(sql), as_json, output)


@app.command()
@connected(model=False)
def check(assistant: "Assistant", sql: str, as_json: Json = False) -> None:
    """Name what is wrong or misleading in a query, without running it."""
    from sqlagent.interfaces.cli import terminal

    findings = assistant.check(sql)
    if as_json:
        terminal.show_json([asdict(finding) for finding in findings])
    elif findings:
        terminal.show_findings(findings)
    else:
        terminal.say("No findings.")
    raise typer.Exit(any(finding.severity != "info" for finding in findings))


@app.command()
@connected(model=True)
def fix(
    assistant: "Assistant",
    sql: str,
    question: Annotated[str | None, typer.Option(help="What the query should answer.")] = None,
    use_model: Annotated[bool, typer.Option("--use-model/--no-model", help="For what code cannot mend.")] = True,
    as_json: Json = False,
) -> None:
    """Mend a query, and run it."""
    finish(assistant.fix(sql, question, use_model), as_json)


@app.command()
@connected(model=False)
def link(
    assistant: "Assistant",
    question: str,
    limit: Annotated[int, typer.Option(min=1, help="The most tables to list.")] = 15,
    as_json: Json = False,
) -> None:
    """List what a question is about, and why, with no chat model."""
    from sqlagent.interfaces.cli import terminal

    found = asdict(assistant.link(question, limit))
    if as_json:
        terminal.show_json(found)
        return
    reasons = found.pop("reasons")
    for kind, items in found.items():
        if items:
            terminal.say("\n".join([kind.title(), *(f"  {item}: {reasons[item]}" for item in items)]))
    if not reasons:
        terminal.say("Nothing in the database matches the question.")


app.command()(query)
app.command("translate")(translate)
app.command()(optimize)
app.command()(explain)
app.command()(chat)
app.command("eval")(evaluate)
app.command()(remember)
app.command()(dashboard)
app.command()(report)
app.command()(mcp)
app.command()(skill)
app.command()(serve)
app.command()(deliver)
app.command()(doctor)
app.command()(access)
app.add_typer(token_app, name="token")
app.add_typer(memory_app, name="memory")
app.add_typer(knowledge_app, name="knowledge")
app.add_typer(workflow_app, name="workflow")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe a code page, which would spoil the values and SQL that it lacks.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        app()
    except SqlAgentError as error:
        _fail(str(error), 4 if isinstance(error, ModelError) else 2)
    except OSError as error:
        if not is_disk_full(error):
            raise
        with suppress(OSError):
            sys.stdout.close()  # or Python would try again to write what is left
        _fail(str(cannot_write(error.filename or "the output", error)), 2)


def _fail(message: str, status: int) -> NoReturn:
    from sqlagent.core.cells import printable

    print("Error:", printable(" ".join(message.split())), file=sys.stderr)
    sys.exit(status)

"""The command line. Each command imports what it needs, so that `--help` is quick."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sqlagent
from sqlagent.core.errors import ModelError, SetupError, SqlAgentError
from sqlagent.interfaces.eval_command import evaluate
from sqlagent.interfaces.options import BaseUrl, Db, Effort, Json, Knowledge, MaxRows, Model, Output, Share, Timeout

if TYPE_CHECKING:
    from sqlagent import Answer, Assistant

app = typer.Typer(
    help="Ask a database questions in plain language.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

_EXIT_STATUS = {"answered": 0, "failed": 1, "refused": 3}
_DEMO_QUESTIONS = (
    "How many customers are there in each country?",
    "What was the revenue in 2025?",
    "What is the revenue by channel?",
)


@app.command()
def demo(model: Model = None, base_url: BaseUrl = None, output: Output = Path("demo-dashboard.html")) -> None:
    """Answer questions about a sample shop, and write its dashboard."""
    from sqlagent.interfaces import terminal

    _check_output(output)
    terminal.say("Opening the sample shop", "dim", stderr=True)
    with sqlagent.connect(model=model, base_url=base_url) as assistant:
        answers = []
        for question in _DEMO_QUESTIONS:
            terminal.say(f"\n> {question}", "bold blue")
            answers.append(terminal.follow(assistant.stream(question)))
            terminal.show_answer(answers[-1])
        terminal.say("\n> Dashboard: Sales overview", "bold blue")
        _write_dashboard(assistant, "Sales overview", output, as_json=False)
    raise typer.Exit(max(_EXIT_STATUS[answer.status] for answer in answers))


@app.command()
def ask(
    question: str,
    db: Db = None,
    knowledge: Knowledge = None,
    model: Model = None,
    base_url: BaseUrl = None,
    effort: Effort = "balanced",
    share: Share = "values",
    max_rows: MaxRows = 10_000,
    timeout: Timeout = 30,
    as_json: Json = False,
) -> None:
    """Answer a question."""
    from sqlagent.interfaces import terminal

    limits = {"effort": effort, "share": share, "max_rows": max_rows, "timeout": timeout}
    with _connect(db, knowledge, model=model, base_url=base_url, **limits) as assistant:
        _finish(terminal.follow(assistant.stream(question)), as_json)


@app.command()
def run(
    sql: str,
    db: Db = None,
    knowledge: Knowledge = None,
    max_rows: MaxRows = 10_000,
    timeout: Timeout = 30,
    as_json: Json = False,
) -> None:
    """Check and run a query, with no model."""
    with _connect(db, knowledge, max_rows=max_rows, timeout=timeout) as assistant:
        _finish(assistant.run(sql), as_json)


@app.command()
def check(sql: str, db: Db = None, knowledge: Knowledge = None, timeout: Timeout = 30, as_json: Json = False) -> None:
    """Name what is wrong or misleading in a query, without running it."""
    from sqlagent.interfaces import terminal

    with _connect(db, knowledge, timeout=timeout) as assistant:
        findings = assistant.check(sql)
    if as_json:
        terminal.show_json([asdict(finding) for finding in findings])
    elif findings:
        terminal.show_findings(findings)
    else:
        terminal.say("No findings.")
    raise typer.Exit(any(finding.severity != "info" for finding in findings))


@app.command()
def fix(
    sql: str,
    question: Annotated[str | None, typer.Option(help="What the query should answer.")] = None,
    use_model: Annotated[bool, typer.Option("--use-model/--no-model", help="For what code cannot mend.")] = True,
    db: Db = None,
    knowledge: Knowledge = None,
    model: Model = None,
    base_url: BaseUrl = None,
    share: Share = "values",
    max_rows: MaxRows = 10_000,
    timeout: Timeout = 30,
    as_json: Json = False,
) -> None:
    """Mend a query, and run it."""
    limits = {"share": share, "max_rows": max_rows, "timeout": timeout}
    with _connect(db, knowledge, model=model, base_url=base_url, **limits) as assistant:
        _finish(assistant.fix(sql, question, use_model), as_json)


@app.command()
def dashboard(
    goal: str,
    db: Db = None,
    knowledge: Knowledge = None,
    model: Model = None,
    base_url: BaseUrl = None,
    effort: Effort = "balanced",
    share: Share = "values",
    output: Output = Path("dashboard.html"),
    timeout: Timeout = 30,
    as_json: Json = False,
) -> None:
    """Write a dashboard as one HTML file."""
    _check_output(output)
    with _connect(
        db, knowledge, model=model, base_url=base_url, effort=effort, share=share, timeout=timeout
    ) as assistant:
        _write_dashboard(assistant, goal, output, as_json)


app.command("eval")(evaluate)


def main() -> None:
    try:
        app()
    except SqlAgentError as error:
        from sqlagent.core.cells import printable

        print("Error:", printable(" ".join(str(error).split())), file=sys.stderr)
        sys.exit(4 if isinstance(error, ModelError) else 2)


def _connect(db: str | None, knowledge: str | None, **options: Any) -> "Assistant":
    from sqlagent.core.settings import file_settings

    saved = file_settings()
    if db is None and "db" not in saved:
        raise SetupError("No database is named. Pass --db FILE, or try `sqlagent demo`.")
    if db is None:  # the saved knowledge describes the saved database, and no other
        db, knowledge = saved["db"], knowledge or saved.get("knowledge")
    return sqlagent.connect(db, knowledge, **options)


def _finish(answer: "Answer", as_json: bool) -> None:
    from sqlagent.interfaces import terminal

    if as_json:
        terminal.show_json(answer.to_dict())
    else:
        terminal.show_answer(answer)
    raise typer.Exit(_EXIT_STATUS[answer.status])


def _check_output(output: Path) -> None:
    """Before minutes of the model's work, not after."""
    if output.suffix.lower() != ".html" or not output.parent.is_dir() or output.is_dir():
        raise SetupError(f"Cannot write {output}. Name an .html file in a folder that exists.")


def _write_dashboard(assistant: "Assistant", goal: str, output: Path, as_json: bool) -> None:
    from sqlagent.interfaces import terminal

    with terminal.progress() as tell:
        board = assistant.dashboard(goal, tell)
    board.save(output)
    if as_json:
        tiles = [{"title": tile.title, "sql": tile.sql} for tile in board.tiles]
        terminal.show_json({"path": str(output), "title": board.title, "notes": list(board.notes), "tiles": tiles})
    else:
        terminal.say("\n".join([*board.notes, f"Wrote {len(board.tiles)} tiles to {output}. Open it in a browser."]))

"""The command line. Each command imports what it needs, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sqlagent
from sqlagent.core.errors import ModelError, SetupError, SqlAgentError

if TYPE_CHECKING:
    from sqlagent import Answer, Assistant

app = typer.Typer(
    help="Ask a database questions in plain language.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Db = Annotated[str | None, typer.Option(help="A SQLite file or URL.")]
Knowledge = Annotated[str | None, typer.Option(help="A folder or file that describes the data.")]
Model = Annotated[str | None, typer.Option(help="A server's model, a .gguf file or a Hugging Face name.")]
BaseUrl = Annotated[str | None, typer.Option(help="An OpenAI-compatible server. The key is OPENAI_API_KEY.")]
MaxRows = Annotated[int, typer.Option(help="The most rows to fetch.")]
Timeout = Annotated[float, typer.Option(help="Seconds after which a query is stopped.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")]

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
    max_rows: MaxRows = 10_000,
    timeout: Timeout = 30,
    as_json: Json = False,
) -> None:
    """Answer a question."""
    from sqlagent.interfaces import terminal

    with _connect(db, knowledge, model=model, base_url=base_url, max_rows=max_rows, timeout=timeout) as assistant:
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
def dashboard(
    goal: str,
    db: Db = None,
    knowledge: Knowledge = None,
    model: Model = None,
    base_url: BaseUrl = None,
    output: Output = Path("dashboard.html"),
    timeout: Timeout = 30,
    as_json: Json = False,
) -> None:
    """Write a dashboard as one HTML file."""
    _check_output(output)
    with _connect(db, knowledge, model=model, base_url=base_url, timeout=timeout) as assistant:
        _write_dashboard(assistant, goal, output, as_json)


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

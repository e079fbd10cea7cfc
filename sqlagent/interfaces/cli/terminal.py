"""Show progress on stderr and results on stdout. Users' text is never read as markup."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console, JustifyMethod
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from sqlagent.charts.columns import cells, naming_columns
from sqlagent.charts.tables import table_columns
from sqlagent.core.cells import is_number, printable
from sqlagent.core.records import Event, Finding
from sqlagent.results.answer import Answer, outcome_of
from sqlagent.results.wording import cell_text

_MOST_ROWS = 40
_COLOURS = {"error": "red", "warning": "yellow", "info": "dim"}


def say(text: str, style: str = "", stderr: bool = False) -> None:
    Console(stderr=stderr).print(Text(printable(text), style), soft_wrap=True)


def show_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False), flush=True)


@contextmanager
def progress() -> Iterator[Callable[[Event], None]]:
    """A spinner with the current step on a terminal; a line for each step elsewhere."""
    console = Console(stderr=True)
    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
    spinner = Progress(*columns, console=console, transient=True)
    task = spinner.add_task("")

    def pause() -> None:
        if spinner.live.is_started:
            spinner.stop()

    def tell(event: Event) -> None:
        if not console.is_terminal or event.kind == "question":
            pause()
            say(event.message, "dim", stderr=True)
        elif event.kind == "load":  # a download draws its own bar
            pause()
        else:
            spinner.update(task, description=printable(event.message)[: console.width - 12])
            spinner.start()

    try:
        yield tell
    finally:
        pause()


def follow(steps: Iterable[Event | Answer]) -> Answer:
    with progress() as tell:
        for step in steps:
            if isinstance(step, Answer):
                return step
            tell(step)
    raise AssertionError("a stream ends in its answer")


def show_answer(answer: Answer) -> None:
    if answer.intent in ("translate", "optimize", "explain") and answer.sql:
        _show_sql_job(answer)
        return
    if answer.status != "answered":
        say(answer.text, "red", stderr=True)
        # A skipped file or table may be why a name is unknown.
        show_findings((finding for finding in answer.findings if finding.code == "skipped"), stderr=True)
        if answer.usage.calls and answer.sql:
            say(f"Best attempt: {answer.sql}", "dim", stderr=True)
        return
    say(answer.text, "bold")
    if len(answer.rows) > 1 or (answer.rows and len(answer.columns) > 1):
        Console().print(_table(answer))
    say(f"Read as: {answer.reading}")
    if answer.sql:
        say(f"SQL: {answer.sql}", "cyan")
    show_findings(answer.findings)
    say(f"Confidence: {answer.confidence} ({answer.usage.seconds:.1f} s)", "dim")
    if len(answer.usage.models) > 1:
        for name, cost in answer.usage.models.items():
            say(f"Model {name}: calls {cost.calls}, tokens {cost.prompt_tokens + cost.completion_tokens:,}", "dim")


def _show_sql_job(answer: Answer) -> None:
    """Only the SQL, or the explanation, goes to stdout, so that it can be piped to a file."""
    answered = answer.status == "answered"
    if answered and answer.intent == "explain":
        say(answer.text)
    else:
        say(answer.text, "bold" if answered else "red", stderr=True)
        if answered and Console().is_terminal:
            say(answer.sql or "", "cyan")
        elif answered:
            print(answer.sql, flush=True)  # exactly: a tab in a text must stay one
        elif answer.intent == "translate":
            say(f"Best attempt: {answer.sql}", "dim", stderr=True)
    if answer.intent == "translate" and answer.rows:
        Console(stderr=True).print(_table(answer))
    unsaid = (each for each in answer.findings if each.message not in answer.text and each.code != "executed")
    show_findings(unsaid, stderr=True)


def show_prompts(trace: Iterable[Event]) -> None:
    for message in (message for event in trace for message in event.messages):
        say(f"[{message['role']}]", "bold", stderr=True)
        say(message["content"] or "", stderr=True)
        for call in message.get("tool_calls", ()):
            say("{name}({arguments})".format(**call["function"]), stderr=True)


def show_findings(findings: Iterable[Finding], stderr: bool = False) -> None:
    for finding in findings:
        say(f"{finding.severity} ({finding.code}): {finding.message}", _COLOURS[finding.severity], stderr=stderr)


def _table(answer: Answer) -> Table:
    outcome, table, columns = outcome_of(answer), Table(box=box.SIMPLE_HEAD), []
    labels = naming_columns(outcome)
    for name, column in zip(answer.columns, table_columns(outcome, _MOST_ROWS), strict=True):
        values = cells(outcome.result, name)[:_MOST_ROWS]
        justify: JustifyMethod = "right" if any(map(is_number, values)) else "left"
        table.add_column(Text(printable(column.heading)), justify=justify, overflow="fold")
        if column.numeric:
            columns.append(column.texts)
        else:  # with each code beside its meaning
            columns.append([cell_text(outcome, name, value, name in labels, "") for value in values])
    for row in zip(*columns, strict=True):
        table.add_row(*map(Text, row))
    if len(answer.rows) > _MOST_ROWS:
        table.caption = f"{_MOST_ROWS} of {len(answer.rows):,} rows; --json gives all"
    return table

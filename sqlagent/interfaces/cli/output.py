"""How a command ends: what it prints, what it writes, and its exit status."""

from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import typer

from sqlagent.core.errors import SetupError

if TYPE_CHECKING:
    from sqlagent import Answer

EXIT_STATUS = {"answered": 0, "failed": 1, "refused": 3, "needs_input": 5}
TABLE_FILES = (".xlsx", ".csv", ".parquet")


def finish(answer: "Answer", as_json: bool, output: Path | None = None) -> NoReturn:
    from sqlagent.interfaces.cli import terminal

    if as_json:
        terminal.show_json(answer.to_dict())
    else:
        terminal.show_answer(answer)
    if output and answer.status == "answered":
        answer.save(output)
        terminal.say(f"Wrote {len(answer.rows):,} rows to {output}.", stderr=True)
    raise typer.Exit(EXIT_STATUS[answer.status])


def check_output(output: Path | None, suffixes: tuple[str, ...]) -> None:
    """Before minutes of the model's work, not after."""
    if output and (output.suffix.lower() not in suffixes or not output.parent.is_dir() or output.is_dir()):
        raise SetupError(f"Cannot write {output}. Name an {' or '.join(suffixes)} file in a folder that exists.")

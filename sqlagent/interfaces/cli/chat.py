"""`sqlagent chat`: a conversation in the terminal."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlagent.core.errors import SetupError, SqlAgentError
from sqlagent.interfaces.cli.connecting import connected
from sqlagent.interfaces.cli.output import check_output

if TYPE_CHECKING:
    from sqlagent import Answer, Assistant, Chat

_HELP = """/new               start another conversation
/chats             list the saved ones
/right             confirm the last question and its SQL
/wrong CORRECTION  put the last answer right, in words or with SQL
/sql QUERY         run your own SQL, and go on from it
/save FILE         write the rows (.csv, .xlsx, .parquet) or the chart (.html)
/quit              leave, as Ctrl-D does. Ctrl-C stops a question."""


@connected(model=True)
def chat(
    assistant: "Assistant",
    resume: Annotated[str | None, typer.Option(metavar="ID|last", help="Go on with a saved conversation.")] = None,
) -> None:
    """Ask questions that follow on from each other."""
    from sqlagent.interfaces.cli.terminal import say

    loop, typed = _Loop(assistant, _opened(assistant, resume)), _is_typed()
    if typed:
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` line editing and history)
        for turn in loop.chat.turns[-3:]:
            say(f"> {turn.question}\n{turn.text}", "dim")
        say("Ask a question. /help lists the commands, and Ctrl-D leaves.", "dim", stderr=True)
    failed = False
    while True:
        try:
            line = input("\n> " if typed else "").strip()
            if line in ("/quit", "/exit"):
                break
            if line:
                loop.take(line)
        except EOFError:
            break
        except KeyboardInterrupt:
            if not typed:
                raise
            say("\nStopped. Ctrl-D leaves.", "dim", stderr=True)
        except SqlAgentError as error:
            failed = True
            say(f"Error: {' '.join(str(error).split())}", "red", stderr=True)
    if loop.chat.turns:
        say(f"To go on later, add --resume {loop.chat.id}", "dim", stderr=True)
    raise typer.Exit(2 if failed and not typed else 0)


def _is_typed() -> bool:
    return sys.stdin.isatty()


def _opened(assistant: "Assistant", resume: str | None) -> "Chat":
    saved = [each.id for each in assistant.chats()] if resume else []
    if resume and not (saved if resume == "last" else resume in saved):
        raise SetupError("This database has no such conversation. Start `sqlagent chat`, and list them with /chats.")
    return assistant.chat(saved[0] if resume == "last" else resume)


class _Loop:
    def __init__(self, assistant: "Assistant", chat: "Chat") -> None:
        self.assistant, self.chat = assistant, chat
        self.answer: Answer | None = None

    def take(self, line: str) -> None:
        from sqlagent.interfaces.cli.terminal import follow, say

        command, _, rest = line.partition(" ")
        if not command.startswith("/") or command.startswith("/*"):
            self._show(follow(self.chat.stream(line)))
        elif command == "/new":
            self.chat, self.answer = self.assistant.chat(), None
            say("This is a new conversation.")
        elif command == "/chats":
            lines = [f"{each.id}  {each.when:%Y-%m-%d %H:%M}  {each.title}" for each in self.assistant.chats()]
            say("\n".join(lines) or "No conversation is saved.")
        elif command == "/right":
            say(f"Remembered: {self._confirm()}")
        elif command == "/wrong":
            self._show(self.chat.correct(rest))
        elif command == "/sql":
            self._show(self.chat.run(rest))
        elif command == "/save":
            say(f"Wrote {self._save(Path(rest.strip()).expanduser())}.")
        else:
            say(_HELP if command == "/help" else f"There is no command {command}.\n{_HELP}")

    def _show(self, answer: "Answer") -> None:
        from sqlagent.interfaces.cli.terminal import say, show_answer
        from sqlagent.results.answer import outcome_of

        if answer.status == "needs_input":
            say(answer.text)
        else:
            show_answer(answer)
        for number, choice in enumerate(answer.choices, 1):
            say(f"  {number}. {choice}")
        if answer.status == "answered":
            self.answer = answer
            if outcome_of(answer).display not in ("", "table"):
                say("To see the chart, write it with /save chart.html", "dim", stderr=True)

    def _confirm(self) -> str:
        turn = next(reversed(self.chat.turns), None)
        if not turn or turn.status != "answered" or not turn.sql or turn.intent != "query" or turn.question == turn.sql:
            raise SetupError("There is no answer to confirm. Ask a question first, or give its SQL with /wrong.")
        self.assistant.remember(turn.standalone, turn.sql)
        return turn.standalone

    def _save(self, path: Path) -> Path:
        check_output(path, (".csv", ".xlsx", ".parquet", ".html"))
        if not self.answer:
            raise SetupError("There is nothing to save. Ask a question first.")
        if path.suffix.lower() != ".html":
            return self.answer.save(path)
        if not self.answer.figure:
            raise SetupError("This result has no chart. Save its rows to a .csv, .xlsx or .parquet file.")
        try:
            self.answer.figure.write_html(path)
        except OSError as error:
            raise SetupError(f"Cannot write {path}: {error.strerror}. Name another file.") from None
        return path

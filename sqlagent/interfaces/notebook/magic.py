"""`%ask` and `%%ask` for IPython and Jupyter."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import EscapedCommand, MagicAssign, TokenTransformBase
from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand
from IPython.display import display

from sqlagent.assistant import Assistant, team_of
from sqlagent.core.cancel import Cancel, cancellable
from sqlagent.core.cells import printable
from sqlagent.core.errors import SetupError, SqlAgentError
from sqlagent.core.records import Finding
from sqlagent.interfaces.notebook.pins import note, pin_of, replay
from sqlagent.interfaces.notebook.sources import Sources
from sqlagent.language.messages import say
from sqlagent.memory.pins import FILE, Pin, read_pins, save_pin
from sqlagent.results.answer import Answer
from sqlagent.results.chat import Chat

Tell = Callable[[str], None]
_OPTION = re.compile(r"\s*--(?:on[=\s]+(?!-)(?P<on>[^\s,]+(?:,\s*[^\s,]+)*)|(?P<pin>pin|repin))(?!\S)")


def load(shell: Any) -> None:
    warnings.filterwarnings("ignore", "IProgress not found")  # from tqdm, which retrieval imports
    shell.register_magics(AskMagics)
    transformers = shell.input_transformer_manager.token_transformers
    if _AskLine not in transformers:
        transformers.append(_AskLine)


@magics_class
class AskMagics(Magics):
    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self._sources = Sources(shell.user_ns)
        self._pins = Path.cwd() / FILE  # a kernel starts in its notebook's folder
        self._seen: dict[tuple[str, str], Pin] = {}  # so that adding --pin keeps the very query that was read

    @no_var_expand
    @line_cell_magic
    def ask(self, line: str, cell: str = "") -> Answer:
        """Ask a question in plain language: %ask [--on NAME] [--pin | --repin] QUESTION

        --on NAME  an assistant, a chat, or DataFrames with commas between them, also beside an assistant
        --pin      keep the SQL in sqlagent.pins.yaml, and from then on run it with no model
        --repin    ask the model again, and replace the pin
        """
        with _brief_errors(), _progress() as tell:
            on, pin, question = _parse(line, cell)
            source = self._sources.choose(question, on)
            tell(source.label)
            data = source.data
            asked = self._sources.with_frames(data, source.beside) if isinstance(data, dict) else data
            answer = None
            try:
                answer = self._answer(asked, (source.name, question), pin, tell)
            finally:
                if asked is not source.data and isinstance(asked, Assistant) and not (answer and answer.artifact):
                    asked.close()  # a dashboard goes on using its copy
        said = say(question, "notebook_source", source=source.label)
        answer.findings.append(Finding("source", "info", said))
        return answer

    def _answer(self, asked: Assistant | Chat, key: tuple[str, str], pin: str, tell: Tell) -> Answer:
        source, question = key
        if isinstance(asked, Chat) and pin:
            raise SetupError("A chat's answer depends on the cells before it. To pin, ask the whole question alone.")
        saved = read_pins(self._pins).get(key) if pin else None
        if pin == "pin" and isinstance(asked, Assistant) and (found := saved or self._seen.get(key)):
            answer = replay(found, team_of(asked))
            if saved:
                return answer
            if answer.status == "answered":
                return self._pinned(answer, found)
        answer = _follow(asked, question, tell)
        self._seen.pop(key, None)
        if made := pin_of(answer, question, source):
            self._seen[key] = made
        if pin and made:
            return self._pinned(answer, made)
        answer.findings += [note("not_pinned", question)] if pin else []
        return answer

    def _pinned(self, answer: Answer, pin: Pin) -> Answer:
        answer.findings = [finding for finding in answer.findings if finding.code != "replayed"]
        try:
            save_pin(self._pins, pin)
        except SetupError as error:  # the answer is still good
            answer.findings.append(Finding("not_pinned", "warning", f"Nothing was pinned. {error}"))
        else:
            answer.findings.append(note("pinned", pin.question))
        return answer


class _AskLine(TokenTransformBase):
    """Takes a line with %ask ahead of IPython's help, which would read "…orders?" as asking what `orders` is."""

    def __init__(self, magic: TokenTransformBase) -> None:
        super().__init__((magic.start_line + 1, -1))
        self._magic = magic

    @classmethod
    def find(cls, tokens_by_line: Any) -> "_AskLine | None":
        for tokens in tokens_by_line:
            if magic := EscapedCommand.find([tokens]) or MagicAssign.find([tokens]):
                text = next(token.line for token in tokens if token.start == (magic.start_line + 1, magic.start_col))
                return cls(magic) if re.match(r"%ask +\S", text[magic.start_col :]) else None
        return None

    def transform(self, lines: list[str]) -> list[str]:
        return self._magic.transform(lines)


def _parse(line: str, cell: str) -> tuple[str, str, str]:
    on = pin = ""
    while option := _OPTION.match(line):
        on, pin, line = option["on"] or on, option["pin"] or pin, line[option.end() :]
    if unknown := re.match(r"\s*(--\w\S*)", line):
        raise SetupError(f"%ask cannot read {unknown[1]}. Its options are --on NAME, --pin and --repin.")
    if not (question := f"{line.strip()}\n{cell}".strip()):
        raise SetupError("The question is empty. Write it after %ask, as in: %ask How many orders are there?")
    return "".join(on.split()), pin, question


def _follow(asked: Assistant | Chat, question: str, tell: Tell) -> Answer:
    for step in asked.stream(question):
        if isinstance(step, Answer):
            return step
        tell(step.message)
    raise AssertionError("a stream ends in its answer")


@contextmanager
def _progress() -> Iterator[Tell]:
    """One line that is rewritten in place, and emptied at the end. Clearing would take the cell's other output too."""
    line = display({"text/plain": ""}, raw=True, display_id=True)
    try:
        yield lambda message: line.update({"text/plain": f"{printable(message)[:200]} …"}, raw=True)
    finally:
        line.update({"text/plain": ""}, raw=True)


@contextmanager
def _brief_errors() -> Iterator[None]:
    """The cell still fails, so that "Run all" stops there."""
    with cancellable(Cancel()) as work:
        try:
            yield
        except (SqlAgentError, KeyboardInterrupt) as error:
            work.cancel()
            lines = [printable(f"{type(error).__name__}: {error}") if isinstance(error, SqlAgentError) else "Stopped."]
            vars(error)["_render_traceback_"] = lambda: lines
            raise

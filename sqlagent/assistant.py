"""The public API, and the only place that wires objects together."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from typing import Literal, Self, TypeVar, get_args

from sqlagent.agents.expert import SQLExpert
from sqlagent.agents.planner import Planner
from sqlagent.agents.reporter import Reporter
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Event, Finding, Outcome
from sqlagent.core.settings import model_settings
from sqlagent.db.database import Database
from sqlagent.db.sample import sample_database, sample_knowledge
from sqlagent.db.source import DataSource
from sqlagent.linking.linker import Links
from sqlagent.llm.chat import ChatModel
from sqlagent.llm.select import select_model
from sqlagent.memory.memory import Memory
from sqlagent.orchestration.dashboard import build_dashboard
from sqlagent.results.answer import Answer
from sqlagent.results.dashboard import Dashboard
from sqlagent.semantics.knowledge import Knowledge
from sqlagent.semantics.load import load_knowledge

Share = Literal["schema", "values", "rows"]
_T = TypeVar("_T")


def connect(
    source: DataSource | None = None,
    knowledge: str | os.PathLike[str] | None = None,
    model: str | None = None,
    base_url: str | None = None,
    api_key: str | None = None,
    share: Share = "values",
    max_rows: int = 10_000,
    timeout: float = 30,
) -> "Assistant":
    """Open a database read-only. With no `source`, open the sample shop and its knowledge base.

    No model is loaded until a question needs one.
    """
    if share not in get_args(Share):
        raise SetupError(f"share must be one of {', '.join(get_args(Share))}, not {share!r}.")
    if not isinstance(max_rows, int) or max_rows < 1:
        raise SetupError(f"max_rows must be a whole number above 0, not {max_rows!r}.")
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise SetupError(f"timeout must be a number of seconds above 0, not {timeout!r}.")
    if source is None:
        source, knowledge = sample_database(), knowledge or sample_knowledge()
    known = load_knowledge(os.fspath(knowledge)) if knowledge else Knowledge()
    chat_model = select_model(model_settings(model, base_url, api_key))
    return Assistant(Database(source, max_rows, timeout, known.annotate), known, chat_model)


class Assistant:
    """Made by `connect`."""

    def __init__(self, database: Database, knowledge: Knowledge, model: ChatModel) -> None:
        self._database = database
        self._expert = SQLExpert().bind(database).bind(knowledge).bind(model).bind(Memory(knowledge.examples)).build()
        self._planner = Planner().bind(database).bind(knowledge).bind(model).build()
        self._reporter = Reporter().build()
        notes = (*database.catalog.skipped, *knowledge.warnings, *knowledge.stale(database.catalog))
        self._notes = tuple(Finding("skipped", "info", note) for note in notes)

    def ask(self, text: str) -> Answer:
        """Answer a question. It stands alone, whatever was asked before."""
        answer = deque(self.stream(text), maxlen=1).pop()
        assert isinstance(answer, Answer)
        return answer

    def stream(self, text: str) -> Iterator[Event | Answer]:
        """The steps of `ask` as they happen, and then its answer."""
        question = _required(text, "question", "How many orders were placed in 2025?")
        return self._answering(self._expert.answer(question))

    def run(self, sql: str) -> Answer:
        """Check and run SQL exactly as it is written, with no model."""
        _required(sql, "SQL", "SELECT COUNT(*) FROM orders")
        started = time.perf_counter()
        self._database.refresh()
        return self._answer(self._expert.run(sql), [], started)

    def link(self, question: str, limit: int = 15) -> Links:
        """The tables and columns that a question is about, with no model."""
        question = _required(question, "question", "Which products sell best?")
        self._database.refresh()
        return self._expert.linker.link(question, limit)

    def dashboard(self, goal: str, progress: Callable[[Event], object] = lambda event: None) -> Dashboard:
        """Plan, answer and lay out a dashboard. `progress` is told of each step."""
        goal = _required(goal, "goal", "Sales overview")
        self._database.refresh()
        tiles, notes = _drain(build_dashboard(goal, self._planner, self._expert, self._reporter), progress)
        return Dashboard(goal, tiles, notes)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _answering(self, steps: Generator[Event, None, Outcome]) -> Iterator[Event | Answer]:
        started, trace = time.perf_counter(), []
        self._database.refresh()
        try:
            while True:
                trace.append(next(steps))
                yield trace[-1]
        except StopIteration as end:
            outcome = end.value
        yield self._answer(outcome, trace, started)

    def _answer(self, outcome: Outcome, trace: list[Event], started: float) -> Answer:
        usage = replace(outcome.usage, seconds=round(time.perf_counter() - started, 3))
        return Answer(replace(outcome, usage=usage, findings=outcome.findings + self._notes), trace)


def _required(text: str, what: str, example: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise SetupError(f'The {what} is empty. Give some text, such as "{example}".')
    return text.strip()


def _drain(steps: Generator[Event, None, _T], progress: Callable[[Event], object]) -> _T:
    while True:
        try:
            event = next(steps)
        except StopIteration as end:
            return end.value
        progress(event)

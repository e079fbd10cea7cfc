"""Before it answers, a capable model may look at the data. A look is never the answer unless the model says so."""

import json
import re
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from typing import Any

from sqlagent.agents.claims import borne_out
from sqlagent.agents.evidence import Evidence, Result
from sqlagent.agents.query_tool import query_tool
from sqlagent.agents.tool_loop import Allowance, ToolLoop
from sqlagent.agents.tools import Tool
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Effort, Event, Finding, Outcome, Usage
from sqlagent.core.words import has_chinese
from sqlagent.expert.brief import Brief
from sqlagent.expert.execution import run_sql, with_findings
from sqlagent.expert.lookups import Lookups
from sqlagent.expert.typed_replies import typed_query
from sqlagent.language.messages import say
from sqlagent.llm.chat import ChatModel, Message, Reply, Request
from sqlagent.metrics.definitions import Definitions, terms_of
from sqlagent.metrics.running import run_query
from sqlagent.sql.extract import without_thinking

# The tool calls and seconds of one question.
_ALLOWANCES: dict[Effort, tuple[int, float]] = {"fast": (0, 0), "balanced": (6, 180), "thorough": (15, 600)}
_MOST_ROWS = 20
_ID = r"[\s*`]*r\d{1,4}\b[*`]*"
_ANSWER = re.compile(rf"^[\s*`#]*answer[\s*`]*[:：]{_ID}(?:(?:\s*(?:[,&+/、和或]|and|or))+{_ID})*\.?", re.I | re.M)
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|^\s*--[^\n]*", re.S | re.M)


@dataclass(frozen=True)
class Look:
    """A query that the model ran, and has named as its answer."""

    written: str  # SQL, or a typed query in JSON
    outcome: Outcome
    words: str


@dataclass
class Exploration:
    """What has been looked at for one question. The docstrings of the tools are what the model reads."""

    lookups: Lookups
    definitions: Definitions
    brief: Brief
    effort: Effort
    turns: list[Message] = field(default_factory=list)  # of the latest try, and of those that it goes on from
    calls: list[tuple[str, dict[str, Any]]] = field(default_factory=list)  # of all tries
    usage: Usage = field(default_factory=Usage)

    def __post_init__(self) -> None:
        self._is_closed = False
        self._allowance = Allowance(*_ALLOWANCES[self.effort])
        self._evidence = Evidence(self.lookups.data.catalog, self.lookups.share, _MOST_ROWS)

    def is_open_to(self, model: ChatModel) -> bool:
        return model.explores and self.brief.execute and self.effort != "fast" and not self._is_closed

    @property
    def is_spent(self) -> bool:
        return self._allowance.is_spent

    def close(self) -> None:
        self._is_closed, self.turns = True, []

    def ask(self, model: ChatModel, request: Request, purpose: str, goes_on: bool) -> Generator[Event, None, Reply]:
        """The model's reply, after any looks that it takes first."""
        tools = [*self.lookups.tools(), Tool.of(self.run_sql)]
        tools += [query_tool(self._run_typed)] if terms_of(self.lookups.known) else []
        loop = ToolLoop(model, tools if self.is_open_to(model) else [], self._told, self._allowance)
        try:
            return (yield from loop.run(request, purpose, "Give your answer."))
        finally:
            self.usage += loop.usage
            self.calls += loop.made
            self.turns = [*self.turns, *loop.turns] if goes_on else loop.turns

    def run_sql(self, sql: str) -> Outcome:
        """Check and run one small SELECT statement, to look at its result."""
        return run_sql(self.brief.restored(sql), self.lookups.data, self.lookups.known.metrics, question=sql)

    def _run_typed(self, parts: dict[str, Any]) -> Outcome:
        outcome = run_query(typed_query(parts, self.brief), self.lookups.data, self.definitions)
        return replace(outcome, question=json.dumps(parts, ensure_ascii=False))

    @property
    def queries(self) -> list[str]:
        """The SQL of the looks that have run."""
        return [each.outcome.sql for each in self._evidence.results if each.outcome.sql]

    def named_in(self, reply: Reply) -> Look | None:
        """None unless it names just one result. Of two, one may be taken back, or each be half of the answer."""
        text = without_thinking(reply.text)
        numbers = {int(number) for line in _ANSWER.findall(text) for number in re.findall(r"\d+", line)}
        result = self._evidence.result(numbers.pop()) if len(numbers) == 1 and not reply.cut_off else None
        if not result:
            return None
        return Look(result.outcome.question, result.outcome, _NOT_PROSE.sub("", _ANSWER.sub("", text)))

    def with_words(self, outcome: Outcome, look: Look) -> Outcome:
        """The model's own words, as far as the rows that it saw bear them out. A repair may have changed those rows."""
        if not self._evidence.sees_rows or outcome.status != "answered" or outcome.result != look.outcome.result:
            return outcome
        asked = self.brief.asked
        # Other looks were not held against the question, and the asker does not see them.
        claims, dropped = borne_out(look.words, asked, replace(self._evidence, results=[Result(outcome)]))
        notes = [Finding("dropped_words", "info", say(asked, "dropped_words"))] if dropped else []
        if claims:
            text = ("" if has_chinese(asked) else " ").join(claim.text for claim in claims)
            outcome = replace(outcome, text=text)
            notes.insert(0, Finding("model_words", "info", say(asked, "model_words")))
        return with_findings(outcome, notes)

    def _told(self, given: str | Outcome | QueryError) -> str:
        if isinstance(given, str):
            return given
        if isinstance(given, QueryError):
            given = Outcome("", "failed", findings=(Finding(given.code, "error", str(given)),))
        told = self._evidence.add(given)
        return self.brief.history.masked(told) if self.brief.history else told

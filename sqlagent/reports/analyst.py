"""The analyst: it calls a tool, looks at the result and goes on, and then tells what it found."""

import time
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from sqlagent.agents import text_tool_calls
from sqlagent.agents.agent import Agent, Profile, call
from sqlagent.agents.schema_text import fitting_tables, outline
from sqlagent.agents.tools import BUILT_IN, OWN, BadCallError, Tool
from sqlagent.charts.columns import heading
from sqlagent.core.errors import ModelError, QueryError
from sqlagent.core.records import Event, Outcome, Rows, Steps, Usage
from sqlagent.core.words import has_chinese
from sqlagent.expert.expert import SQLExpert
from sqlagent.language.messages import say
from sqlagent.llm.chat import ChatModel, Message, PromptTooLongError, Reply, Request, ToolCall, ToolsUnsupportedError
from sqlagent.reports.analysis.subject import UnanswerableError
from sqlagent.reports.compared_periods import NoDataError
from sqlagent.reports.document import Document, Section
from sqlagent.reports.evidence import Evidence
from sqlagent.reports.toolbox import Toolbox
from sqlagent.sql.extract import without_thinking

_TOOL_CALLS, _EMBEDDED_TOOL_CALLS = 10, 3
_SECONDS = 600
_FOR_CAPABLE_MODELS = ("look_up_schema", "look_up_values", "run_sql")  # a small one does better to `ask`
_ABOUT_SQL_ALONE = ("syntax_error", "unknown_table", "unknown_column", "not_read_only")  # other errors may quote data
_HIDDEN = (
    "You will see only the shape of each result. Write {r2.1.total} for the column total in row 1 of result r2, "
    "and it is filled in. Do so for every name and number, and sort in SQL so that you know which row is which."
)


@dataclass
class _Work:
    """The state of one analysis."""

    tools: dict[str, Tool]
    evidence: Evidence
    native: bool
    turns: list[Message] = field(default_factory=list)
    made: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)


class Analyst(Agent):
    profile = Profile(
        "analyst",
        "a data analyst",
        "Work on the goal with the tools, and then tell what you found in a few plain sentences.",
        (
            "Use only numbers that a result holds, and compute none yourself.",
            "Tell what contributed, and claim no cause.",
            "Write in the language of the goal.",
        ),
    )
    needs: ClassVar = {"expert": SQLExpert, "model": ChatModel}
    expert: SQLExpert
    model: ChatModel

    def analyse(self, goal: str, query: Callable[[str], Steps]) -> Steps:
        """The outcome's artifact is a Document, which has no sections if no tool gave a result."""
        embedded, share, chinese = self.model.embedded, self.expert.policy.share, has_chinese(goal)
        box = Toolbox(self.expert, query, chinese, embedded or share != "schema")
        tools = [each for each in box.tools() if not (embedded and each.name in _FOR_CAPABLE_MODELS)]
        evidence = Evidence(embedded or share == "rows", 8 if embedded else 30)
        work = _Work({each.name: each for each in (*tools, *OWN.values())}, evidence, native=not embedded)
        yield Event("load", f"Using {self.model.name}")
        self.model.load()
        prose = ""
        try:
            prose = yield from self._loop(goal, work)
        except ModelError as error:
            if not evidence.sections and not isinstance(error, PromptTooLongError):
                raise
            work.notes.append(say(chinese, "report.stopped", why=error))
        claims, dropped = evidence.borne_out(prose, goal)
        text = ("" if chinese else " ").join(claim.text for claim in claims)
        summary = (
            [Section(say(chinese, "report.summary"), text, claims=tuple(claims))] if text and evidence.results else []
        )
        notes = (*dict.fromkeys(work.notes), *([say(chinese, "report.dropped")] if dropped else []))
        document = Document(goal, (*summary, *evidence.sections), notes)
        return Outcome(goal, "answered", usage=work.usage, artifact=document)

    def _loop(self, goal: str, work: _Work) -> Generator[Event, None, str]:
        left, deadline = _EMBEDDED_TOOL_CALLS if self.model.embedded else _TOOL_CALLS, time.monotonic() + _SECONDS
        while True:
            if last := left <= 0 or time.monotonic() > deadline:
                work.turns.append({"role": "user", "content": "Call no more tools. Tell what you found."})
            reply = yield from self._think(goal, work, last)
            text = without_thinking(reply.text).strip()
            calls = reply.calls or tuple(filter(None, [text_tool_calls.written_call(text)]))
            if last or not calls:
                whole = text[: max(map(text.rfind, (". ", "。", "\n"))) + 1] if reply.cut_off else text
                return "" if calls else whole.removeprefix(text_tool_calls.ANSWER.strip())
            work.turns.append(reply.message())
            for each in calls:
                seen = (yield from self._use(each, work)) if left > 0 else "Error: No calls are left."
                work.turns.append(each.result(seen) if reply.calls else {"role": "user", "content": seen})
                left -= 1

    def _think(self, goal: str, work: _Work, last: bool) -> Generator[Event, None, Reply]:
        tools, embedded = list(work.tools.values()), self.model.embedded
        rules = [self.profile.system_prompt(), "" if work.evidence.sees_rows else _HIDDEN]
        system = "\n".join(filter(None, [*rules, "" if work.native else text_tool_calls.menu(tools)]))
        request = Request(
            ({"role": "system", "content": system}, {"role": "user", "content": self._brief(goal)}, *work.turns),
            200 if embedded else 4_000,
            tools=tuple(each.schema() for each in tools) if work.native else (),
            stable=1,
            grammar=text_tool_calls.grammar([] if last else tools, may_answer=bool(work.turns)) if embedded else "",
        )
        try:
            completion = yield from call(self.model, request, "Writing the summary" if last else "Choosing a tool")
        except ToolsUnsupportedError:
            if not work.native:
                raise
            work.native = False
            work.turns = [_as_text(turn) for turn in work.turns]
            return (yield from self._think(goal, work, last))
        work.usage += completion.usage
        return completion.replies[0]

    def _brief(self, goal: str) -> str:
        catalog = self.expert.database.catalog
        tables = fitting_tables(catalog, self.expert.linker.ground(goal).tables, 50 if self.model.embedded else 300)
        lines = [f"Tables ({catalog.dialect}):", *(outline(table, table.columns, catalog.dialect) for table in tables)]
        if metrics := self.expert.known.metrics[:20]:
            names = ", ".join(metric.name for metric in metrics)
            lines.append(f"Defined measures, which every tool but run_sql applies: {names}")
        return "\n".join([*lines, f"Goal: {goal}"])

    def _use(self, asked: ToolCall, work: _Work) -> Generator[Event, None, str]:
        """What the model is told of a call."""
        if not (tool := work.tools.get(asked.name)):
            return f"Error: That is no valid call. The tools are {', '.join(work.tools)}."
        try:
            arguments = tool.arguments(asked.arguments)
            if (tool.name, arguments) in work.made:
                return "Error: That call was made already."
            work.made.append((tool.name, arguments))
            yield Event("tool", f"{tool.name}({', '.join(map(repr, arguments.values()))})")
            given = tool.function(**arguments) if tool.name in BUILT_IN else _call_own(tool, arguments)
            if isinstance(given, Generator):
                given = yield from given
                work.usage += given.usage
            return self._keep(given, work)
        except (BadCallError, QueryError) as error:
            plain = isinstance(error, BadCallError | UnanswerableError) and not isinstance(error, NoDataError)
            hidden = "There is no data for that period." if isinstance(error, NoDataError) else "The query failed."
            return f"Error: {error if plain or work.evidence.sees_rows else hidden}"

    def _keep(self, given: str | Outcome | Section | Document, work: _Work) -> str:
        if isinstance(given, str):
            return given
        if isinstance(given, Document):
            work.notes += given.notes
            sections = [replace(given.sections[0], heading=given.sections[-1].heading), *given.sections[1:]]
            return "\n".join(filter(None, [work.evidence.add(each) for each in sections]))
        if isinstance(given, Section):
            return work.evidence.add(given)
        if given.status == "answered":
            return work.evidence.add(Section(given.question, "", given))
        faults = [each for each in given.findings if each.severity == "error"]
        told = (f.message if work.evidence.sees_rows or f.code in _ABOUT_SQL_ALONE else f.code for f in faults)
        return f"Error: {' '.join(told) or given.status}"


def _call_own(tool: Tool, arguments: dict[str, Any]) -> Outcome:
    title = f"{heading(tool.name)}: {', '.join(map(str, arguments.values()))}".removesuffix(": ")
    try:
        return Outcome(title, "answered", result=_as_rows(tool.function(**arguments)))
    except Exception as error:  # whatever a user's code raises, the model may do better on its next try
        raise BadCallError(f"{type(error).__name__}: {error}"[:500]) from None


def _as_rows(value: Any) -> Rows:
    if hasattr(value, "itertuples"):  # a DataFrame
        value = value.to_dict("records")
    items = value if isinstance(value, list | tuple) else [value]
    records = [item if isinstance(item, Mapping) else {"value": item} for item in items]
    names = list(dict.fromkeys(name for record in records for name in record))
    cells = ((record.get(name) for name in names) for record in records)
    return Rows(
        list(map(str, names)),
        [tuple(c.item() if c is not None and hasattr(c, "item") else c for c in row) for row in cells],
    )


def _as_text(turn: Message) -> Message:
    calls = [
        f'{{"tool": "{f["name"]}", "arguments": {f["arguments"]}}}'
        for f in (c["function"] for c in turn.get("tool_calls", ()))
    ]
    return {"role": "user" if turn["role"] == "tool" else turn["role"], "content": "\n".join(calls) or turn["content"]}

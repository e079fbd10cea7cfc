"""The analyst: it calls a tool, looks at the result and goes on, and then tells what it found."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from typing import ClassVar

from sqlagent.agents import text_tool_calls
from sqlagent.agents.agent import Agent, Profile
from sqlagent.agents.claims import Claim, borne_out, recommended
from sqlagent.agents.evidence import Evidence
from sqlagent.agents.schema_text import fitting_tables, outline
from sqlagent.agents.tool_loop import Allowance, ToolLoop
from sqlagent.core.errors import ModelError, QueryError
from sqlagent.core.records import Event, Outcome, Steps
from sqlagent.core.words import has_chinese
from sqlagent.expert.expert import SQLExpert
from sqlagent.language.messages import say
from sqlagent.llm.chat import ChatModel, PromptTooLongError, Request
from sqlagent.reports.analysis.subject import UnanswerableError
from sqlagent.reports.compared_periods import NoDataError
from sqlagent.reports.document import Document, Section
from sqlagent.reports.own_tools import own_tools
from sqlagent.reports.toolbox import Toolbox
from sqlagent.sql.extract import without_thinking

_TOOL_CALLS, _EMBEDDED_TOOL_CALLS = 10, 3
_SECONDS = 600
_HIDDEN = (
    "You will see only the shape of each result. Write {r2.1.total} for the column total in row 1 of result r2, "
    "and it is filled in. Do so for every name and number, and sort in SQL so that you know which row is which."
)

# For a capable model that sees the rows. Its sentences are checked, so it is told which ones can be.
_WITH_ROWS = (
    "Use the numbers that results hold. From the rows of one result you may also compute a difference, a sum, a share "
    "of the total, a percentage change or a ratio. For anything else, run a query.",
    "Each sentence is checked against the results, and left out if it cannot be. Keep it short and plain, and name "
    "its rows, periods and measure as the result does. Say what a figure is compared with.",
    "Rank only what a whole result shows, or one sorted that way. Use no result that has a warning.",
    "Tell what contributed, and claim no cause.",
    'If the results call for action, end with one paragraph that starts with "Recommendation:" or "建议：". '
    "Give advice nowhere else, and set no target in numbers.",
    "Write in the language of the goal.",
)


@dataclass
class _Work:
    """What one analysis has found so far."""

    evidence: Evidence
    sections: list[Section] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def keep(self, given: str | Outcome | Section | Document | QueryError) -> str:
        """Gives what the model is told of a tool's result."""
        if isinstance(given, str):
            return given
        if isinstance(given, QueryError):
            return f"Error: {self._failure(given)}"
        if isinstance(given, Document):
            self.notes += given.notes
            sections = [replace(given.sections[0], heading=given.sections[-1].heading), *given.sections[1:]]
            return "\n".join(filter(None, map(self.keep, sections)))
        if isinstance(given, Outcome):
            is_answered = given.status == "answered"
            return self.keep(Section(given.question, "", given)) if is_answered else self.evidence.add(given)
        self.sections.append(given)
        if given.outcome:
            return self.evidence.add(given.outcome, given.text)
        return given.text if self.evidence.sees_rows else ""

    def _failure(self, error: QueryError) -> str:
        if self.evidence.sees_rows:
            return str(error)
        if isinstance(error, NoDataError):
            return "There is no data for that period."
        return str(error) if isinstance(error, UnanswerableError) else "The query failed."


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
        embedded, chinese = self.model.embedded, has_chinese(goal)
        share = "rows" if embedded else self.expert.policy.share
        work = _Work(Evidence(self.expert.database.catalog, share, 8 if embedded else 30))
        built_in = Toolbox(self.expert, query, chinese).tools(None if embedded else self.expert.lookups(share))
        tools = {each.name: each for each in (*built_in, *own_tools())}
        allowance = Allowance(_EMBEDDED_TOOL_CALLS if embedded else _TOOL_CALLS, _SECONDS)
        loop = ToolLoop(self.model, list(tools.values()), work.keep, allowance)
        yield Event("load", f"Using {self.model.name}")
        self.model.load()
        prose = ""
        try:
            prose = yield from self._prose(goal, loop, work.evidence)
        except ModelError as error:
            if not work.sections and not isinstance(error, PromptTooLongError):
                raise
            work.notes.append(say(chinese, "report.stopped", why=error))
        claims, dropped = borne_out(prose, goal, work.evidence)
        summary = [_section("report.summary", claims, chinese)] if claims else []
        if dropped:
            work.notes.append(say(chinese, "report.dropped"))
        advice = self._advice(prose, goal, work)
        document = Document(goal, (*summary, *work.sections, *advice), tuple(dict.fromkeys(work.notes)))
        return Outcome(goal, "answered", usage=loop.usage, artifact=document)

    def _may_reason(self, evidence: Evidence) -> bool:
        return evidence.sees_rows and not self.model.embedded

    def _advice(self, prose: str, goal: str, work: _Work) -> list[Section]:
        if not self._may_reason(work.evidence) or not work.evidence.results:
            return []
        claims, dropped = recommended(prose, goal, work.evidence)
        if dropped:
            work.notes.append(say(goal, "report.advice_dropped"))
        return [replace(_section("report.advice", claims, has_chinese(goal)), is_advice=True)] if claims else []

    def _prose(self, goal: str, loop: ToolLoop, evidence: Evidence) -> Generator[Event, None, str]:
        profile = replace(self.profile, constraints=_WITH_ROWS) if self._may_reason(evidence) else self.profile
        system = "\n".join(filter(None, [profile.system_prompt(), "" if evidence.sees_rows else _HIDDEN]))
        messages = ({"role": "system", "content": system}, {"role": "user", "content": self._brief(goal)})
        request = Request(messages, 200 if self.model.embedded else 4_000, stable=1)
        reply = yield from loop.run(request, "Choosing the next step", "Tell what you found.")
        text = without_thinking(reply.text)
        whole = text[: max(map(text.rfind, (". ", "。", "\n"))) + 1] if reply.cut_off else text
        return whole.removeprefix(text_tool_calls.ANSWER.strip())

    def _brief(self, goal: str) -> str:
        catalog = self.expert.database.catalog
        tables = fitting_tables(catalog, self.expert.linker.ground(goal).tables, 50 if self.model.embedded else 300)
        lines = [f"Tables ({catalog.dialect}):", *(outline(table, table.columns, catalog.dialect) for table in tables)]
        if metrics := self.expert.known.metrics[:20]:
            names = ", ".join(metric.name for metric in metrics)
            lines.append(f"Defined measures, which every tool but run_sql applies: {names}")
        return "\n".join([*lines, f"Goal: {goal}"])


def _section(heading: str, claims: list[Claim], chinese: bool) -> Section:
    text = ("" if chinese else " ").join(claim.text for claim in claims)
    return Section(say(chinese, heading), text, claims=tuple(claims))

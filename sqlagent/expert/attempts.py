"""The ways of asking a model for one question's query."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sqlagent.agents.agent import Profile
from sqlagent.core.records import Finding, Share
from sqlagent.expert import prompts
from sqlagent.expert.brief import Brief
from sqlagent.expert.definition_expansion import with_definitions
from sqlagent.expert.reading.prompt import Prompt
from sqlagent.expert.voting import Candidate
from sqlagent.llm.chat import Message, Request
from sqlagent.sql.data import Data
from sqlagent.sql.repairs import complete_joins

_METHODS = {
    "step by step": "First reason step by step: the tables, the joins, the filters, the grouping. Then give the query.",
    "by sub-questions": "First split the question into simpler ones and write a query for each. "
    "Then combine them, and end with the final query.",
}
# These findings quote nothing but names and the question. Any other may quote stored values.
_FREE_OF_VALUES = frozenset((
    "syntax_error", "unknown_table", "unknown_column", "ambiguous_column", "no_sql", "cut_off", "timeout",
    "uncovered", "wrong_shape", "second_query", "ignored_definition", "dropped_condition", "uncompiled_definition",
    "unknown_metric", "unknown_filter", "ambiguous", "bad_query", "unreachable", "no_date", "no_answer", "unused",
))  # fmt: skip


@dataclass(frozen=True)
class Path:
    name: str
    request: Request
    complete: Callable[[str], str]  # makes a whole query of what the model wrote
    # The same with its terms still as symbols. None where the model was not told of symbols.
    symbolic: Callable[[str], str | None] = lambda sql: None


@dataclass(frozen=True)
class ServerPaths:
    """A capable model is given the whole schema, writes freely, and is told what was wrong."""

    profile: Profile
    brief: Brief
    data: Data
    exploring: Share | None  # what its tools show, if it has them

    def first(self) -> Path:
        return self._path("directly")

    def retry(self, tried: Sequence[Candidate], looks: Sequence[Message]) -> Path:
        said = [m for each in tried for m in prompts.feedback(each.written, told(each, self.brief), self.brief.asked)]
        return self._path("again", [*looks, *said], temperature=0.3 * (len(tried) - 1))

    def others(self) -> list[Path]:
        return [self._path(name) for name in _METHODS]

    def _path(self, name: str, more: Sequence[Message] = (), temperature: float = 0.0) -> Path:
        messages = prompts.full_prompt(self.profile, self.brief, self.data, _METHODS.get(name, ""), self.exploring)
        return Path(
            name,
            Request((*messages, *more), 4_000, temperature, logprobs=True),
            lambda sql: with_definitions(self.brief.restored(sql), self.brief, self.data),
            self.brief.restored,
        )


def mending(given: Candidate, prompt: Prompt, brief: Brief, data: Data) -> Path:
    """The embedded model's one try at a query that the user brought. It answers in the dialect that it is shown."""
    request, said = prompt.for_sql(), prompts.feedback(given.written, told(given, brief), "")
    return Path(
        "again",
        replace(request, messages=(*request.messages, *said)),
        lambda sql: complete_joins(sql, data, brief.asked),
    )


def told(candidate: Candidate, brief: Brief) -> list[str]:
    """What a model may hear about its last query."""
    if candidate.outcome.status == "needs_input":  # two joins fit, and it names them
        return [candidate.outcome.text]
    faults = [each.message if brief.shares_values else _without_values(each) for each in candidate.faults]
    faults = list(map(brief.history.masked, faults)) if brief.history else faults
    if not faults and candidate.is_empty:
        return ["The query found nothing. That may be the true answer: check the tables and the joins."]
    return faults or ["Check the query against each part of the question."]


def _without_values(finding: Finding) -> str:
    return finding.message if finding.code in _FREE_OF_VALUES else f"A check found a fault of the kind {finding.code}."

"""The ways of asking a model for one question's query."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlagent.agents.agent import Profile
from sqlagent.core.errors import RefusedError
from sqlagent.core.records import Finding
from sqlagent.expert import prompts
from sqlagent.expert.brief import Brief
from sqlagent.expert.definition_expansion import with_definitions
from sqlagent.expert.sketching import as_change, as_percentage, finish, sketch, summed_once, whole_of, within_groups
from sqlagent.expert.sqlite_view import SqliteView
from sqlagent.expert.voting import Candidate
from sqlagent.linking.worked_examples import same_shape
from sqlagent.llm.chat import Message, Request
from sqlagent.question.restating import Use
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Sketch, grammar
from sqlagent.sql.repairs import Repaired, complete_joins

_METHODS = {
    "step by step": "First reason step by step: the tables, the joins, the filters, the grouping. Then give the query.",
    "by sub-questions": "First split the question into simpler ones and write a query for each. "
    "Then combine them, and end with the final query.",
}
# These findings quote nothing but names and the question. Any other may quote stored values.
_FREE_OF_VALUES = frozenset((
    "syntax_error", "unknown_table", "unknown_column", "ambiguous_column", "no_sql", "cut_off", "timeout",
    "uncovered", "ignored_definition", "dropped_condition", "uncompiled_definition",
))  # fmt: skip


@dataclass(frozen=True)
class Path:
    name: str
    request: Request
    dialect: str  # in which the model writes
    complete: Callable[[str], Repaired]  # makes a whole query of what the model wrote
    # The same with its terms still as symbols. None where code has more to add than they.
    symbolic: Callable[[str], str | None] = lambda sql: None


@dataclass(frozen=True)
class ServerPaths:
    """A capable model is given the whole schema, writes freely, and is told what was wrong."""

    profile: Profile
    brief: Brief
    data: Data

    def first(self) -> Path:
        return self._path("directly")

    def retry(self, tried: Sequence[Candidate]) -> Path:
        return self.correct(tried)

    def correct(self, tried: Sequence[Candidate]) -> Path:
        said = [
            m for each in tried for m in prompts.feedback(each.written, told(each, self.brief), self.brief.question)
        ]
        return self._path("again", said, temperature=0.3 * (len(tried) - 1))

    def others(self) -> list[Path]:
        return [self._path(name) for name in _METHODS]

    def _path(self, name: str, more: Sequence[Message] = (), temperature: float = 0.0) -> Path:
        messages = prompts.full_prompt(self.profile, self.brief, self.data, _METHODS.get(name, ""))
        return Path(
            name,
            Request((*messages, *more), 4_000, temperature, logprobs=True),
            self.data.catalog.dialect,
            lambda sql: Repaired(with_definitions(self._restored(sql), self.brief, self.data, [])),
            self._restored,
        )

    def _restored(self, sql: str) -> str:
        return self.brief.history.restored(sql) if self.brief.history else sql


@dataclass(frozen=True)
class EmbeddedPaths:
    """A small model chooses within a sketch. It cannot act on feedback, so a retry asks in another way."""

    profile: Profile
    brief: Brief
    data: Data

    @cached_property
    def _view(self) -> SqliteView:
        return SqliteView(self.data)

    @cached_property
    def _seen(self) -> Brief:
        return self._view.see(self.brief)

    @cached_property
    def _sketch(self) -> Sketch | None:
        return sketch(self._seen, self._view)

    def first(self) -> Path:
        return self._sketched() or self._open("freely", 1)

    def retry(self, tried: Sequence[Candidate]) -> Path:
        if self._sketch and len(tried) == 1:
            return self._open("freely", 1)
        return self._open("again", 3, temperature=0.5 * (len(tried) - 1))

    def correct(self, tried: Sequence[Candidate]) -> Path:
        """For a query that the user brought."""
        path = self._open("again", 0, temperature=0.5 * (len(tried) - 1))
        said = prompts.feedback(tried[0].written, told(tried[0], self.brief), "")
        request, data = replace(path.request, messages=(*path.request.messages, *said)), self.data
        # It answers in the dialect of the query that it is shown.
        return Path(
            path.name,
            request,
            data.catalog.dialect,
            lambda sql: Repaired(complete_joins(sql, data, self.brief.question)),
        )

    def others(self) -> list[Path]:
        return [self._open("freely" if self._sketch else "again", 2), *(self._open(name, 1) for name in _METHODS)]

    def _sketched(self) -> Path | None:
        brief, outline = self._seen, self._sketch
        if outline is None:
            return None
        asked = prompts.sketch_prompt(brief, outline, "sqlite")
        request = self._request(asked, grammar(outline, "sqlite"))
        return Path(
            "from a sketch",
            request,
            "sqlite",
            lambda sql: Repaired(self._finished(sql, outline)),
            lambda sql: self._unexpanded(sql, outline),
        )

    def _unexpanded(self, sql: str, outline: Sketch) -> str | None:
        part, partitioned = finish(sql, self._seen, outline, self._view)
        if partitioned or self.brief.restated.is_partial:
            return None
        return self._view.for_engine(part, "", mend=False).sql

    def _joined(self, sql: str) -> str:
        return self._view.for_engine(complete_joins(sql, self._view, self.brief.question), "", mend=False).sql

    def _finished(self, sql: str, outline: Sketch) -> str:
        brief, data = self.brief, self.data

        def defined(query: str, filters: Sequence[Use]) -> str:
            whole = with_definitions(self._view.for_engine(query, "", mend=False).sql, brief, data, filters)
            return summed_once(whole, data, brief.question)

        part, partitioned = finish(sql, self._seen, outline, self._view)
        try:
            done = defined(part, brief.filters)
            if brief.restated.change:
                return as_change(done, brief.restated.change)
            if brief.restated.share:
                return as_percentage(done, defined(*whole_of(part, self._seen, outline, self._view)), data)
            return within_groups(done, data) if partitioned else done
        except RefusedError:
            return part  # the guard will say why

    def _mended(self, sql: str) -> Repaired:
        brief = self.brief
        mended = self._view.for_engine(complete_joins(sql, self._view, brief.question), brief.question, mend=True)
        return replace(
            mended, sql=with_definitions(mended.sql, brief, self.data, brief.filters * brief.applies_filters)
        )

    def _open(self, name: str, examples: int, temperature: float = 0.0) -> Path:
        brief, focus = self._seen, self._seen.grounding.focus
        similar = same_shape(brief.question, brief.grounding)[:examples]
        # A word that no name accounts for may mean something in any table.
        tables = brief.tables if len(focus.unexplained) > 1 or name == "again" else focus.tables
        asked = prompts.open_prompt(brief, tables, "sqlite", similar, _METHODS.get(name, ""))
        request = self._request(asked, "", temperature, "Steps:\n1." if name in _METHODS else "SELECT")
        return Path(name, request, "sqlite", self._mended, self._joined)

    def _request(self, asked: list[Message], rules: str, temperature: float = 0.0, prefill: str = "SELECT") -> Request:
        start = prompts.lessons(self.profile)
        return Request(
            (*start, *asked),
            max_tokens=160 if prefill == "SELECT" else 300,
            temperature=temperature,
            logprobs=True,
            prefill=prefill,
            stop=(";",) if prefill == "SELECT" and ";" not in asked[-1]["content"] + rules.replace('";"', "") else (),
            stable=len(start),
            grammar=rules,
        )


def told(candidate: Candidate, brief: Brief) -> list[str]:
    """What a model may hear about its last query."""
    faults = [each.message if brief.shares_values else _without_values(each) for each in candidate.faults]
    if not faults and candidate.is_empty:
        return ["The query found nothing. That may be the true answer: check the tables and the joins."]
    return faults or ["Check the query against each part of the question."]


def _without_values(finding: Finding) -> str:
    return finding.message if finding.code in _FREE_OF_VALUES else f"A check found a fault of the kind {finding.code}."

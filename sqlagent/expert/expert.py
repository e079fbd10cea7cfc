"""The SQL expert: it takes a question to a confirmed query, to code, to the reader or to a capable model."""

from collections.abc import Generator
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

from sqlagent.agents.agent import Agent, Profile, falling_back
from sqlagent.agents.schema_text import fitting_tables
from sqlagent.core.catalog import Catalog
from sqlagent.core.errors import ModelError
from sqlagent.core.given_text import LONGEST_QUESTION, too_long
from sqlagent.core.records import Effort, Event, Finding, Outcome, Share, Steps, Usage
from sqlagent.db.database import Database
from sqlagent.expert.attempts import Path, mending
from sqlagent.expert.brief import Brief
from sqlagent.expert.definition_checks import ignored_metrics
from sqlagent.expert.execution import mend_and_run, run_sql, source_notes, with_findings
from sqlagent.expert.exploring import Exploration
from sqlagent.expert.gather_brief import gather, with_retrieved
from sqlagent.expert.history import History
from sqlagent.expert.lookups import Lookups
from sqlagent.expert.reading.prose import ProseReader
from sqlagent.expert.reading.reader import Reader
from sqlagent.expert.reading.setting import COLUMNS, Lasting, Setting
from sqlagent.expert.reading.typed import Typist, Understood
from sqlagent.expert.searching import Search
from sqlagent.expert.second_opinion import compared, is_bare_phrase
from sqlagent.expert.voting import Candidate
from sqlagent.knowledge.records import Knowledge, Note
from sqlagent.knowledge.usable import usable
from sqlagent.language.messages import say
from sqlagent.linking.linker import Linker
from sqlagent.llm.chat import ChatModel, PromptTooLongError
from sqlagent.llm.fallbacks import standing
from sqlagent.memory.memory import Memory
from sqlagent.metrics.definitions import Definitions, term_names
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.running import run_query
from sqlagent.question.glossary import Glossary
from sqlagent.question.question import Question
from sqlagent.question.values import ValueIndex
from sqlagent.sql.guard import MAX_LENGTH
from sqlagent.sql.query import Query

_FEWEST_COLUMNS = 8
_TOKENS_PER_COLUMN = 32  # with its notes, and room left for the rest of the prompt


@dataclass(frozen=True)
class Policy:
    share: Share = "values"
    effort: Effort = "balanced"


class SQLExpert(Agent):
    profile = Profile(
        "SQL expert",
        "a {dialect} expert",
        "Answer each question about the tables with one SELECT statement.",
        ("Use only the tables, columns and conditions that the question needs.",),
    )
    needs: ClassVar = {"database": Database, "knowledge": Knowledge, "model": ChatModel, "memory": Memory}
    database: Database
    knowledge: Knowledge
    model: ChatModel
    memory: Memory
    history: History | None = None

    def __init__(self, policy: Policy | None = None, reviewing: ChatModel | None = None) -> None:
        self._reviewing = reviewing
        self.policy = policy or Policy()
        self._linker: Linker | None = None
        self._glossary: Glossary | None = None
        self._known: tuple[Catalog, Knowledge] | None = None
        self._lasting: tuple[Glossary, Lasting] | None = None
        self._definitions: tuple[Glossary, Definitions] | None = None

    def build(self) -> Self:
        super().build()
        self.profile = replace(self.profile, **self.known.profile.model_dump(exclude_defaults=True))
        return self

    @property
    def known(self) -> Knowledge:
        """The part of the knowledge that holds for today's catalog."""
        catalog = self.database.catalog
        if self._known is None or self._known[0] is not catalog:
            self._known = catalog, usable(self.knowledge, catalog, self.database.hidden)
        return self._known[1]

    @property
    def linker(self) -> Linker:
        if self._linker is None or self._linker.catalog is not self.database.catalog:
            self._linker = Linker(self.database.catalog, ValueIndex(self.database))
        return self._linker

    @property
    def glossary(self) -> Glossary:
        known, lessons = self._glossary, self.memory.lessons()
        if known is None or known.catalog is not self.database.catalog or known.lessons != lessons:
            known = self._glossary = Glossary(self.known, self.database, self.linker.values, lessons)
        return known

    @property
    def definitions(self) -> Definitions:
        """The names that a typed query may use. Prose is read only when a query names it."""
        glossary = self.glossary
        if self._definitions is None or self._definitions[0] is not glossary:
            in_words = (entry for entry in reversed(glossary.entries) if isinstance(entry.source, Note))
            prose = {name: partial(glossary.meaning, entry) for entry in in_words for name in entry.names}
            unfit = term_names(self.knowledge) - term_names(self.known)
            self._definitions = glossary, Definitions(self.known, unfit, prose)
        return self._definitions[1]

    def after(self, history: History) -> Self:
        """The expert for one turn of one conversation."""
        self._setting()  # so that what is gathered for it outlasts the turn
        expert = copy(self)
        expert.history = history
        return expert

    def run(self, sql: str, title: str = "") -> Outcome:
        return self._noted(run_sql(sql, self.database, self.known.metrics, title))

    def run_typed(self, query: MetricQuery, title: str = "") -> Outcome:
        return self._noted(replace(run_query(query, self.database, self.definitions), question=title))

    def _noted(self, outcome: Outcome) -> Outcome:
        return with_findings(outcome, source_notes(outcome, self.database))

    def fix(self, sql: str, question: str, use_model: bool) -> Steps:
        """Code first. The model is asked only about what still fails or misleads."""
        if len(sql) > MAX_LENGTH:
            return self.run(sql)  # which refuses it
        yield Event("repair", "Mending the query")
        given = Candidate(mend_and_run(sql, self.database, self.known.metrics, question), sql)
        if not use_model or not given.faults or given.outcome.status == "refused":
            return self._noted(given.outcome)
        outcome = yield from self.answer(question or f"What this query is meant to find: {sql}", given)
        if outcome.sql == given.outcome.sql or outcome.status != "answered":
            return self._noted(replace(given.outcome, usage=outcome.usage))
        rewritten = Finding(
            "rewritten", "info", "The model rewrote the query. Check that it still asks what you meant."
        )
        return with_findings(replace(outcome, question=question), [rewritten])

    def answer(
        self, question: str, given: Candidate | None = None, execute: bool = True, menu: tuple[Profile, ...] = ()
    ) -> Steps:
        if len(question) > LONGEST_QUESTION and not given:
            message = too_long(question, "question", LONGEST_QUESTION)
            return Outcome("", "refused", findings=(Finding("too_large", "error", message),))
        if not given and (verified := self._verified(question, execute)):
            yield Event("recall", "Using the confirmed query for this question")
            return verified
        plain = None if given else self._plainly(question, execute)
        if plain and (self.history or standing(self.model).small or is_bare_phrase(self.mentions(question))):
            yield Event("review", "Every word is known, so code writes the query")
            return plain
        write = partial(self._write, question=question, given=given, execute=execute, menu=menu)
        try:
            outcome = yield from falling_back(self.model, write)
        except ModelError as error:
            if not plain:
                raise
            alone = Finding("fallback", "info", f"Code answered alone. {error}")
            return with_findings(replace(plain, usage=error.spent), [alone])
        return compared(plain, outcome) if plain else outcome

    def mentions(self, text: str) -> Question:
        return self._setting().lasting.finder.read(text)

    def brief(self, question: str, room: int, shares_values: bool) -> Brief:
        return with_retrieved(self._gathered(question, room, shares_values), self.linker, self.memory)

    def _gathered(self, question: str, room: int, shares_values: bool) -> Brief:
        return gather(self.mentions(question), self.linker, self.glossary, self.memory, room, shares_values)

    def read_phrases(self, text: str) -> Generator[Event, None, tuple[Typist, Understood, Usage]]:
        """What the model takes each phrase to mean. No query is run."""
        model = standing(self.model)
        yield Event("load", f"Using {model.name}")
        model.load()
        reader = Reader(model, *self._setting(model).prepared(text, execute=False), "fast")
        lines = yield from reader.phrases()
        return *reader.reading.understood(lines), reader.usage

    def lookups(self, share: Share) -> Lookups:
        return Lookups(self.database, self.linker, self.known, share)

    def _shares_values(self, model: ChatModel) -> bool:
        return model.embedded or self.policy.share != "schema"

    def _plainly(self, question: str, execute: bool) -> Outcome | None:
        may_be_plain = self.history or self.glossary.find(question)
        if not may_be_plain or not self._setting().is_plain(question):
            return None
        _, reading = self._setting().prepared(question, execute, self._last)
        attempt = reading.of_plain_words()
        return self._noted(replace(attempt.outcome, question=question)) if attempt else None

    @property
    def _last(self) -> Outcome | None:
        return self.history.last if self.history else None

    def _write(
        self, model: ChatModel, question: str, given: Candidate | None, execute: bool, menu: tuple[Profile, ...]
    ) -> Steps:
        yield Event("link", "Finding the tables")
        # Only the prompt for a capable model has placeholders for the values in earlier turns.
        would_show_values = not model.embedded and self.history and self.history.withheld
        if model.small and not given and not would_show_values:
            return (yield from self._read(model, question, execute, menu))
        room = COLUMNS if model.embedded else model.context // _TOKENS_PER_COLUMN
        brief, notices = self._brief(model, question, room), list[Finding]()
        yield Event("load", f"Using {model.name}")
        model.load()
        while True:
            try:
                outcome = yield from self._search(model, replace(brief, execute=execute, menu=menu), given, room)
                return self._noted(with_findings(outcome, notices))
            except PromptTooLongError as error:
                if room < _FEWEST_COLUMNS:
                    raise
                room = min(room, sum(len(table.columns) for table in brief.tables)) // 3
                brief = self._brief(model, question, room)
                notices = [_prompt_cut(error)]

    def _read(self, model: ChatModel, question: str, execute: bool, menu: tuple[Profile, ...]) -> Steps:
        yield Event("load", f"Using {model.name}")
        model.load()
        setting, notices = self._setting(model), list[Finding]()
        while True:
            try:
                prose = ProseReader(model, setting)
                prepared = (yield from prose.setting_for(question, execute)).prepared(question, execute, self._last)
                outcome = yield from Reader(model, *prepared, self.policy.effort).answer(() if self._last else menu)
                return self._noted(with_findings(replace(prose.noted(outcome), question=question), notices))
            except PromptTooLongError as error:
                if setting.room < _FEWEST_COLUMNS:
                    raise
                setting, notices = replace(setting, room=setting.room // 3), [_prompt_cut(error)]

    def _setting(self, model: ChatModel | None = None) -> Setting:
        glossary = self.glossary
        if self._lasting is None or self._lasting[0] is not glossary:
            self._lasting = glossary, Lasting(self.database, self.linker, glossary)
        shares_values = model is None or self._shares_values(model)
        return Setting(self._lasting[1], glossary, self.definitions, self.memory, shares_values=shares_values)

    def _brief(self, model: ChatModel, question: str, room: int) -> Brief:
        brief = self.brief(question, room, self._shares_values(model))
        if not self.history:
            return brief
        catalog = self.database.catalog
        tables = [*filter(None, map(catalog.table, self.history.tables)), *brief.tables]
        return replace(brief, tables=fitting_tables(catalog, tables, room), history=self.history)

    def _verified(self, question: str, execute: bool) -> Outcome | None:
        """A confirmed query, on today's data. One that no longer runs is passed over."""
        pair = self.memory.verified(self.history.standalone if self.history else question)
        outcome = run_sql(pair.sql, self.database, self.known.metrics, question, execute) if pair else None
        if not outcome or outcome.status != "answered":
            return None
        return with_findings(replace(self._noted(outcome), confidence="verified"), self._contradictions(outcome))

    def _contradictions(self, confirmed: Outcome) -> list[Finding]:
        """The defined metrics that a confirmed query plainly computes in another way."""
        question = confirmed.question
        if not self.glossary.find(question):
            return []
        brief = self._gathered(question, COLUMNS, shares_values=False)
        names = ignored_metrics(Query(confirmed.sql or "", self.database), brief)
        return [
            Finding("ignored_definition", "warning", say(question, "confirmed_differs", name=each)) for each in names
        ]

    def _search(self, model: ChatModel, brief: Brief, given: Candidate | None, room: int) -> Steps:
        def mend(candidate: Candidate) -> Path:
            prompt, _ = replace(self._setting(), room=room).prepared(brief.asked, brief.execute)
            return mending(candidate, prompt, brief, self.database)

        share = self.policy.share
        exploration = Exploration(self.lookups(share), self.definitions, brief, self.policy.effort)
        own_way = partial(mend, given) if given and model.embedded else None
        return Search(self.profile, model, self._reviewing, share, exploration, given, own_way).answer()


def _prompt_cut(error: PromptTooLongError) -> Finding:
    return Finding("prompt_cut", "warning", f"The prompt was too long, so the model saw fewer tables. {error}")

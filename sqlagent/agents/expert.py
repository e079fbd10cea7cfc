"""The SQL expert: think, review, act and verify, with any failure fed into the next try."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import ClassVar, Self

from sqlagent.agents.agent import Agent, Profile
from sqlagent.agents.definitions import ignored_definitions, metric_units
from sqlagent.agents.prompts import expert_prompt
from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.core.records import Event, Finding, Outcome, Usage
from sqlagent.db.database import Database
from sqlagent.linking.linker import Grounding, Linker
from sqlagent.llm.chat import ChatModel, Message, PromptTooLongError, Reply, Request
from sqlagent.memory.memory import Memory
from sqlagent.semantics.knowledge import Filter, Knowledge, Metric
from sqlagent.sql.extract import extract_sql, without_thinking
from sqlagent.sql.meanings import output_meanings
from sqlagent.sql.names import check_names
from sqlagent.sql.query import Query
from sqlagent.sql.reading import read_aloud

_TRIES = 3


class SQLExpert(Agent):
    profile = Profile(
        "SQL expert",
        "a SQLite expert",
        "Answer each question about the database below with one SELECT statement, and nothing else.",
        ("Use only the tables, columns and conditions that the question needs.",),
    )
    needs: ClassVar = {"database": Database, "knowledge": Knowledge, "model": ChatModel, "memory": Memory}
    database: Database
    knowledge: Knowledge
    model: ChatModel
    memory: Memory
    _linker: Linker | None = None

    def build(self) -> Self:
        super().build()
        self.profile = replace(self.profile, **self.knowledge.profile.model_dump(exclude_defaults=True))
        return self

    @property
    def linker(self) -> Linker:
        if self._linker is None or self._linker.catalog is not self.database.catalog:
            self._linker = Linker(self.database.catalog, self.knowledge)
        return self._linker

    def answer(self, question: str) -> Generator[Event, None, Outcome]:
        yield Event("link", "Finding the tables")
        grounding = self.linker.ground(question)
        yield Event("load", f"Using {self.model.name}")
        self.model.load()
        budget, usage = 3_000 if self.model.embedded else self.model.context * 2, Usage()
        feedback: list[Message] = []
        tried: list[Outcome] = []
        notices: list[Finding] = []
        while len(tried) < _TRIES:
            yield Event("think", "Writing the query again" if tried else "Writing the query")
            try:
                completion = self.model.complete(self._request(question, grounding, budget, feedback, len(tried)))
            except PromptTooLongError:
                if budget < 500:
                    raise
                budget //= 4
                notices = [Finding("prompt_cut", "warning", "The prompt was too long, so the model saw fewer tables.")]
                continue
            usage += completion.usage
            yield Event("review", "Checking and running the query")
            tried.append(outcome := self._try(question, completion.replies[0], grounding.terms))
            faults = [finding.message for finding in outcome.findings if finding.severity != "info"]
            if not faults or outcome.status == "refused":
                break
            yield Event("verify", faults[0])
            feedback += [
                {"role": "assistant", "content": outcome.sql or "(no query)"},
                {"role": "user", "content": "\n".join([*faults, f"Write the corrected query for: {question}"])},
            ]
        best = min(reversed(tried), key=lambda each: (each.status != "answered", each.confidence == "low"))
        return replace(best, usage=usage, findings=(*best.findings, *notices))

    def run(self, sql: str, question: str = "", terms: Sequence[Metric | Filter] = ()) -> Outcome:
        """Review and execute SQL exactly as it is written."""
        try:
            query = Query(sql, self.database)
            if findings := check_names(query):
                return Outcome(question, "failed", sql, findings=tuple(findings))
            result = self.database.execute(sql)
        except QueryError as error:
            finding = Finding(error.code, "error", str(error))
            return Outcome(
                question, "refused" if isinstance(error, RefusedError) else "failed", sql, findings=(finding,)
            )
        findings += ignored_definitions(query, terms)
        units, codes = output_meanings(query, result.columns)
        units |= metric_units(query, result.columns, self.knowledge.metrics)
        confidence = "low" if findings else "medium"
        return Outcome(
            question, "answered", sql, result, read_aloud(query), tuple(findings), confidence, Usage(), units, codes
        )

    def _request(
        self, question: str, grounding: Grounding, budget: int, feedback: list[Message], tries: int
    ) -> Request:
        small, examples = self.model.embedded, self.memory.recall(question, limit=2)
        messages = expert_prompt(self.profile, self.database.catalog, question, grounding, examples, budget, small)
        return Request(
            (*messages, *feedback),
            max_tokens=300 if small else 4_000,
            temperature=0.3 * tries,
            prefill="SELECT" if small else "",
            stop=("\n\n",),
        )

    def _try(self, question: str, reply: Reply, terms: Sequence[Metric | Filter]) -> Outcome:
        sql = extract_sql(reply.text, self.database.catalog.dialect)
        if reply.cut_off:
            fault = Finding("cut_off", "error", "The model's reply was cut off, so its query was not run.")
        elif sql is None:
            said = " ".join(without_thinking(reply.text).split())[:300] or "nothing"
            fault = Finding("no_sql", "error", f"The model wrote no query. It said: {said}")
        else:
            outcome = self.run(sql, question, terms)
            garbled = any(finding.code == "syntax_error" for finding in outcome.findings)
            return replace(outcome, status="failed") if garbled else outcome
        return Outcome(question, "failed", sql, findings=(fault,))

"""The model turns the prose that code cannot read into SQL, once for each definition."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from sqlagent.core.caches import cache_path, digest, read_cache, write_cache
from sqlagent.core.errors import QueryError
from sqlagent.core.matching import matches
from sqlagent.core.records import Event, Finding, Option, Outcome, Usage
from sqlagent.expert.execution import with_findings
from sqlagent.expert.reading.defining import term_of
from sqlagent.expert.reading.notes import notes_on_definition
from sqlagent.expert.reading.reader import Reader
from sqlagent.expert.reading.reading import Reading
from sqlagent.expert.reading.setting import Setting
from sqlagent.knowledge.records import Filter, Metric
from sqlagent.language.messages import say
from sqlagent.llm.chat import ChatModel
from sqlagent.metrics.definitions import Definitions, as_knowledge
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.routes import table_named
from sqlagent.metrics.running import fetch_query
from sqlagent.question.glossary import Entry
from sqlagent.sql.quoting import quote_table

_FORMAT = 1
_LONGEST = 600  # characters of a definition
_DEEPEST = 2  # definitions that build on others


@dataclass
class ProseReader:
    """For one request."""

    model: ChatModel
    setting: Setting
    usage: Usage = field(default_factory=Usage)
    terms: dict[Entry, Metric | Filter] = field(default_factory=dict)
    confirmed: set[Entry] = field(default_factory=set)  # a second reading gave the same figure

    def setting_for(self, text: str, execute: bool) -> Generator[Event, None, Setting]:
        """A definition is tried on the data, so none is read where nothing may run."""
        if execute:
            yield from self._read_those_in(text, ())
        return self.setting.supposing(self.terms) if self.terms else self.setting

    def noted(self, outcome: Outcome) -> Outcome:
        """Its typed query is not given, since nothing else knows these terms."""
        outcome = replace(outcome, usage=self.usage + outcome.usage)
        if not self.terms or outcome.status != "answered":
            return outcome
        confidence = "medium" if outcome.confidence == "high" else outcome.confidence
        options = tuple(Option(each.sql) for each in outcome.options)
        findings = [self._finding(entry, outcome.question) for entry in self.terms]
        return with_findings(replace(outcome, query=None, options=options, confidence=confidence), findings)

    def _finding(self, entry: Entry, asked: str) -> Finding:
        sql = self.setting.supposing(self.terms).glossary.definition(entry)
        if entry in self.confirmed:
            return Finding("unconfirmed_definition", "info", say(asked, "prose_read_twice", name=entry.name, sql=sql))
        return Finding("unchecked_definition", "warning", say(asked, "prose_read", name=entry.name, sql=sql))

    def _read_those_in(self, text: str, trail: tuple[Entry, ...]) -> Generator[Event, None, None]:
        glossary = self.setting.glossary
        for entry in dict.fromkeys(each.what for each in glossary.meant(text)):
            if entry not in (*trail, *self.terms) and glossary.is_unread(entry) and len(trail) < _DEEPEST:
                yield from self._read_those_in(" ".join(entry.sentences), (*trail, entry))
                yield from self._read(entry)

    def _read(self, entry: Entry) -> Generator[Event, None, None]:
        words = " ".join(entry.sentences)[:_LONGEST]
        reader = self._reader(f"{entry.name}: {words}")
        reading = reader.reading
        shown = reading.data.catalog.tables if self.setting.shares_values else ()
        notes = notes_on_definition(reading.question, reading.glossary, reading.names, shown)
        reader.prompt = replace(reader.prompt, notes=notes)
        path = cache_path("definitions", reading.data.identity, self.model.name, entry.name)
        key = digest(reader.prompt.for_definition().messages)
        saved = read_cache(path, _FORMAT, key)
        sql = saved["sql"] if saved else (yield from reader.definition())
        self.usage += reader.usage
        is_confirmed = bool(saved and saved["confirmed"])
        with suppress(QueryError):
            term = term_of(reading.typist(), entry.name, sql)
            if figure := _figure(term, reading):
                is_confirmed = is_confirmed if saved else (yield from self._gives_again(term, words, figure))
                self.terms[entry] = term
        self.confirmed |= {entry} if is_confirmed else set()
        if not saved:
            write_cache(path, _FORMAT, key, {"sql": sql, "confirmed": is_confirmed})

    def _gives_again(self, term: Metric | Filter, words: str, figure: object) -> Generator[Event, None, bool]:
        """The term's own name is left out of the request, or the model would only repeat it."""
        words = words.replace(term.name, "it")
        reader = self._reader(f"How many {term.table}? {words}" if isinstance(term, Filter) else words)
        attempt = yield from reader.by_phrases()
        self.usage += reader.usage
        return attempt.is_answered and matches(attempt.outcome.result.rows, [(figure,)], ordered=False)

    def _reader(self, text: str) -> Reader:
        setting = self.setting.supposing(self.terms)
        return Reader(self.model, *setting.prepared(text, execute=True), "fast")


def _figure(term: Metric | Filter, reading: Reading) -> object:
    """A metric's value, or the number of rows that a filter keeps."""
    data = reading.data
    rows = f"COUNT({quote_table(table_named(data.catalog, term.table), data.catalog.dialect)}.*)"
    query = MetricQuery((rows,), where=(term.name,)) if isinstance(term, Filter) else MetricQuery((term.name,))
    return fetch_query(query, data, Definitions(as_knowledge([term]))).result.rows[0][0]

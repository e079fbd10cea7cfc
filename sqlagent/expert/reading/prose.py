"""The model turns the prose that code cannot read into SQL, once for each definition."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sqlagent.core.caches import cache_path, digest, read_cache, write_cache
from sqlagent.core.errors import QueryError
from sqlagent.core.matching import matches
from sqlagent.core.records import Event, Finding, Option, Outcome, Usage
from sqlagent.expert.execution import with_findings
from sqlagent.expert.reading.confidence import is_hesitant
from sqlagent.expert.reading.defining import term_of_lines, term_of_sql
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

_FORMAT = 2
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
        """A definition is read as SQL and phrase by phrase, as a question is."""
        words = " ".join(entry.sentences)[:_LONGEST]
        as_sql = self._reader(f"{entry.name}: {words}")
        data = as_sql.reading.data
        path = cache_path("definitions", data.identity + data.hiding, self.model.name, entry.name)
        key = digest(as_sql.prompt.for_definition().messages)
        if saved := read_cache(path, _FORMAT, key):
            self._keep(entry, saved)
            return
        reply = yield from as_sql.definition()
        first = _tried(lambda: term_of_sql(as_sql.reading, entry.name, reply.text), as_sql.reading)
        rows = first.term.table if first and isinstance(first.term, Filter) else ""
        # Given the term's own name, the model would only repeat it.
        nameless = words.replace(entry.name, "it")
        as_lines = self._reader(f"How many {rows}? {nameless}" if rows else nameless)
        lines = yield from as_lines.phrases()
        second = _tried(lambda: term_of_lines(as_lines.reading, entry.name, lines, rows), as_lines.reading)
        self.usage += as_sql.usage + as_lines.usage
        found = _as_saved(first, second, is_hesitant(sum(reply.logprobs)))
        write_cache(path, _FORMAT, key, found)
        self._keep(entry, found)

    def _keep(self, entry: Entry, saved: dict[str, Any]) -> None:
        if saved["term"]:
            self.terms[entry] = (Filter if saved["is_filter"] else Metric).model_validate(saved["term"])
        if saved["is_confirmed"]:
            self.confirmed.add(entry)

    def _reader(self, text: str) -> Reader:
        prompt, reading = self.setting.supposing(self.terms).prepared(text, execute=True)
        shown = reading.data.catalog.tables if self.setting.shares_values else ()
        notes = notes_on_definition(reading.question, reading.glossary, reading.names, shown)
        return Reader(self.model, replace(prompt, notes=notes), reading, "fast")


class _Tried(NamedTuple):
    term: Metric | Filter
    figure: object  # a metric's value, or the number of rows that a filter keeps


def _tried(read: Callable[[], Metric | Filter], reading: Reading) -> _Tried | None:
    """None unless the term can be read, runs, and finds something."""
    with suppress(QueryError):
        term, data = read(), reading.data
        rows = f"COUNT({quote_table(table_named(data.catalog, term.table), data.catalog.dialect)}.*)"
        query = MetricQuery((rows,), where=(term.name,)) if isinstance(term, Filter) else MetricQuery((term.name,))
        [(figure,)] = fetch_query(query, data, Definitions(as_knowledge([term]))).result.rows
        return _Tried(term, figure) if figure else None
    return None


def _as_saved(first: _Tried | None, second: _Tried | None, prefers_second: bool) -> dict[str, Any]:
    is_confirmed = bool(first and second and matches([(first.figure,)], [(second.figure,)], ordered=False))
    chosen = (second or first) if prefers_second and not is_confirmed else (first or second)
    term = chosen.term if chosen else None
    written = term.model_dump(exclude_defaults=True) if term else None
    return {"term": written, "is_filter": isinstance(term, Filter), "is_confirmed": is_confirmed}

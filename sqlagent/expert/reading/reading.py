"""One request on one database: its prompt, and each reply to it as an attempt."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sqlagent.core.catalog import Table
from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.core.records import Finding, Outcome
from sqlagent.core.words import content_stems, mentions, stems, words
from sqlagent.db.database import Database
from sqlagent.expert.definition_expansion import apply_filters
from sqlagent.expert.execution import mend_and_run, with_findings
from sqlagent.expert.reading.attempt import Attempt
from sqlagent.expert.reading.doubts import reading_doubts
from sqlagent.expert.reading.draft import Draft
from sqlagent.expert.reading.free_sql import for_database
from sqlagent.expert.reading.gaps import start_for, unquoted, used_by_draft
from sqlagent.expert.reading.lines import Line, with_named_group
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.plain import PhraseWriter, plain_lines
from sqlagent.expert.reading.running import run_reading
from sqlagent.expert.reading.selects import read_select
from sqlagent.expert.reading.terms import term_findings
from sqlagent.expert.reading.trees import is_figure, sides_taken
from sqlagent.expert.reading.typed import Typist, Understood
from sqlagent.expert.reading.vocabulary import Vocabulary
from sqlagent.expert.standing import Standing
from sqlagent.expert.unused import Unused, Used, unused, unused_finding, used_by_sql
from sqlagent.knowledge.records import Figure, Filter, FiscalYear
from sqlagent.language.messages import say
from sqlagent.language.name_finder import Mention
from sqlagent.metrics.definitions import Definitions, Term
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import AmbiguousError
from sqlagent.question.glossary import Glossary
from sqlagent.question.phrases import Phrase, phrases_of
from sqlagent.question.question import Question
from sqlagent.question.restating import Use
from sqlagent.sql.query import Query

# These doubts hold for the SQL as it is written too, but are only looked for in a typed query.
_OF_EITHER_FORM = ("finer_filter", "like_a_metric", "overruled")


@dataclass(frozen=True)
class Reading:
    question: Question
    tables: Sequence[Table]  # those that the request is about, the likeliest first
    data: Database
    names: Vocabulary
    glossary: Glossary
    definitions: Definitions
    standing: Standing
    execute: bool

    def of_plain_words(self) -> Attempt | None:
        """With no model, where the figure is one that the team has defined."""
        lines = self._plain_lines
        is_ranking = any(line.meaning.startswith("top") for line in lines)
        has_figure = any(isinstance(each.what, Figure) for each in self._terms)
        if not has_figure or not (is_ranking or any(line.meaning.startswith("show") for line in lines)):
            return None
        attempt = self.of_lines(lines)
        return attempt if attempt.outcome.status != "failed" else None

    @cached_property
    def _plain_lines(self) -> list[Line]:
        return plain_lines(self.question, self.glossary, self.names, self._at_hand)

    @property
    def is_brief(self) -> bool:
        """Whether one phrase on rows is all that is open, as in "income bar the farms"."""
        return len(self.open_phrases) == 1 and any(isinstance(each.what, Figure) for each in self._terms)

    @property
    def writer(self) -> PhraseWriter:
        return PhraseWriter(self.glossary, self.names, self._at_hand)

    @property
    def open_phrases(self) -> list[Phrase]:
        """Those on rows whose neighbouring words code does not know."""
        filters = [each.start for each in self._terms if isinstance(each.what, Filter)]
        phrases = (each for each in phrases_of(self.question).listed if not each.is_plain)
        has_one_period = len(self.question.periods) == 1
        kinds = ("values", "periods") if has_one_period else ("values",)
        return [each for each in phrases if each.kind in kinds or each.mentions[0].start in filters]

    @property
    def _at_hand(self) -> Collection[str]:
        return ()

    def understood(self, lines: Sequence[Line]) -> tuple[Typist, Understood]:
        typist = self.typist()
        understood = typist.understood([line for line in lines if line.is_part_of_query])
        return typist, replace(understood, asides=tuple(line.quote for line in lines if not line.is_part_of_query))

    def gaps(self, lines: Sequence[Line]) -> list[Line]:
        """The start of a line on each thing that the reply passed over."""
        typist, understood = self.understood(lines)
        draft, starts = understood.whole, self.mention_gaps(lines)
        rest = max(unquoted(self.question, lines), key=len, default="")
        if any(start.term and start.meaning == "show" for start in starts):
            return starts
        if not draft.shown:
            starts.insert(0, Line(rest or self.question.text.rstrip("?？.。"), "show"))
        elif draft.limit and not (draft.by or draft.per) and all(is_figure(typist.scope, each) for each in draft.shown):
            starts.insert(0, Line(rest or next((line.quote for line in lines if "top" in line.meaning), ""), "by"))
        return starts

    def mention_gaps(self, lines: Sequence[Line]) -> list[Line]:
        typist, understood = self.understood(lines)
        missed = self._unused(used_by_draft(typist.scope, understood.whole)).plain
        return [start_for(self.question, mention, self._clause(mention)) for mention in missed]

    def mended(self, lines: Sequence[Line]) -> list[Line]:
        """What code can put right in a reply before it asks for more."""
        lines = self._without_inventions(lines)
        typist, understood = self.understood(lines)
        for mention in self._unused(used_by_draft(typist.scope, understood.whole)).plain:
            if mention in self.question.names and (column := self.writer.group(mention.what)):
                lines = with_named_group(lines, self.question.said(mention), column)
        return lines

    def _without_inventions(self, lines: Sequence[Line]) -> list[Line]:
        """A model may make up a condition for "of all products", or a definition in place of a term's name."""
        typist = self.typist()
        drafts = typist.understood(lines).drafts
        used = {
            meaning
            for draft in drafts.values()
            for tree in draft.expressions
            for meaning in typist.scope.meanings(tree)
        }

        def is_invention(line: Line) -> bool:
            if line.meaning.startswith("where") and self._says_nothing(line.quote):
                return True
            terms = (
                each for each in self._terms if each.what not in used and mentions(line.quote, self.question.said(each))
            )
            return any(line.meaning.startswith(self._clause(each)) for each in terms)

        return [line for line in lines if not is_invention(line)]

    def _says_nothing(self, quote: str) -> bool:
        """But the names of tables, or words that the request does not have."""
        if stems(quote) and set(content_stems(quote) or stems(quote)).isdisjoint(stems(self.question.text)):
            return True
        names = (
            self.question.said(each) for each in self.question.names if not all(place.column for place in each.what)
        )
        is_value = any(mentions(quote, self.question.said(each)) for each in self.question.values)
        return not is_value and set(content_stems(quote)) <= set(stems(" ".join(names)))

    def of_lines(self, lines: Sequence[Line]) -> Attempt:
        typist, understood = self.understood(lines)
        for line in (each for each in lines if each.regrouped_by):
            typist.scope.overrule("regrouped", said=line.regrouped_by)
        attempt = self._typed(typist, understood.whole)
        unread = [
            unused_finding(self.question.text, line.quote or line.meaning, str(error))
            for line, error in understood.faults.items()
        ]
        loose_ends = attempt.loose_ends + len(unquoted(self.question, lines))
        return replace(attempt, outcome=with_findings(attempt.outcome, unread), loose_ends=loose_ends)

    def of_sql(self, sql: str) -> Attempt:
        """Through the compiler where the SQL is plain enough, and else as it is written."""
        typist = self.typist()
        try:
            typed = self._typed(typist, self._of_select(typist, read_select(sql)))
        except QueryError:
            return self._free(sql)
        if typed.is_answered and all(each.code in _OF_EITHER_FORM for each in typed.faults):
            return typed
        free = self._free(sql)
        if not typed.is_answered:
            return free if free.is_answered else typed
        # SQL is checked less closely. With the same rows it has the same faults, found or not.
        is_better = free.is_answered and not free.faults and not free.agrees_with(typed)
        return free if is_better else typed

    def _of_select(self, typist: Typist, draft: Draft) -> Draft:
        return typist.of_select(draft)

    def _typed(self, typist: Typist, draft: Draft) -> Attempt:
        scope = typist.scope
        try:
            outcome = self._run(typist, draft)
        except AmbiguousError as error:
            outcome = Outcome("", "needs_input", choices=tuple(error.choices))
        except QueryError as error:
            return failed(error)
        if outcome.status == "needs_input":
            choices = tuple(map(_in_plain_words, outcome.choices))
            return Attempt(Outcome("", "needs_input", text=say(self.question.text, "which_one"), choices=choices))
        notes = [note for note in dict.fromkeys(scope.notes) if note not in outcome.findings]
        attempt = self._checked(with_findings(outcome, notes), used_by_draft(scope, draft), len(scope.guesses))
        return self._with_sides(attempt, sides_taken(draft.where))

    def _with_sides(self, attempt: Attempt, sides: Mapping[str, bool]) -> Attempt:
        return replace(attempt, sides=sides)

    def _run(self, typist: Typist, draft: Draft) -> Outcome:
        query = typist.query(draft)
        where = dict.fromkeys((*query.where, *(each.sql for each in self.standing.filters)))
        query = replace(query, where=tuple(where))
        outcome = run_reading(query, self.data, self.definitions, self.execute)
        if outcome.status == "answered":
            plan = resolve(query, self.data, self.definitions)
            typist.scope.notes += reading_doubts(plan, typist.scope, self.glossary, self.question.text)
        return outcome

    def _free(self, sql: str) -> Attempt:
        fitted = for_database(sql, self.data, self.names, self._said)
        attempt = self._run_sql(fitted.sql, self.standing.filters)
        mended = sum(finding.code == "repaired" for finding in fitted.findings)
        outcome = with_findings(attempt.outcome, fitted.findings)
        return replace(attempt, outcome=outcome, guesses=attempt.guesses + mended)

    def _run_sql(self, sql: str, filters: Sequence[Filter]) -> Attempt:
        uses = [Use(each.name, each) for each in filters]
        with suppress(RefusedError):  # running it will say why
            sql = apply_filters(sql, self.data, uses, self._said) if uses else sql
        outcome = mend_and_run(sql, self.data, self.definitions.known.metrics, self._said, self.execute)
        if outcome.status != "answered" or not outcome.sql:
            return Attempt(outcome)
        repairs = sum(finding.code == "repaired" for finding in outcome.findings)
        return self._checked(outcome, used_by_sql(Query(outcome.sql, self.data)), repairs)

    def _checked(self, outcome: Outcome, used: Used, guesses: int) -> Attempt:
        if outcome.status != "answered":
            return Attempt(outcome)
        missed = self._unused(used)
        findings = [unused_finding(self.question.text, self.question.said(each)) for each in missed.plain]
        findings += [*term_findings(self.question, self.glossary, used), *self.standing.findings()]
        return Attempt(with_findings(outcome, findings), guesses=guesses, loose_ends=len(missed.loose))

    def _unused(self, used: Used) -> Unused:
        return unused(self.question, used, self.data.catalog, self._terms)

    @cached_property
    def _terms(self) -> list[Mention[Any]]:
        meanings = ((mention, self.glossary.meaning(mention.what)) for mention in self.question.terms)
        return [replace(mention, what=term) for mention, term in meanings if isinstance(term, Term)]  # type: ignore[arg-type]

    def _clause(self, mention: Mention[Any]) -> str:
        """The word that a line on this mention starts with, where its kind says."""
        question = self.question
        if isinstance(mention.what, Filter) or mention in question.values:
            return "where"
        if isinstance(mention.what, Figure):
            return "show"
        return "when" if mention in question.periods else "by" if mention in question.grains else ""

    @property
    def _said(self) -> str:
        return self.question.text

    def typist(self) -> Typist:
        near = [table.name for table in self.tables]
        scope = Scope(self.data, self.names, self.definitions, near, self._said)
        meanings = (self.glossary.meaning(mention.what) for mention in self.question.terms)
        fiscal = next((meaning for meaning in meanings if isinstance(meaning, FiscalYear)), None)
        return Typist(scope, self.glossary.values, self.question, fiscal)


def failed(error: QueryError) -> Attempt:
    return Attempt(Outcome("", "failed", findings=(Finding(error.code, "error", str(error)),)))


def _in_plain_words(path: str) -> str:
    """`flights.origin_id.city` is "flights origin city"."""
    return " ".join(word for word in words(path) if word != "id")

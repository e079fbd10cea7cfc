"""A request that goes on from the last answer. The parts of that query which it leaves alone stay just as they ran."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from sqlglot import exp

from sqlagent.core.errors import QueryError
from sqlagent.core.matching import matches
from sqlagent.core.records import Finding, Outcome
from sqlagent.core.words import fold, phrase
from sqlagent.expert.execution import with_findings
from sqlagent.expert.reading import notation
from sqlagent.expert.reading.attempt import Attempt
from sqlagent.expert.reading.changes import rows_of, with_change
from sqlagent.expert.reading.dates import WITHIN, span_of
from sqlagent.expert.reading.draft import Draft, UnreadError
from sqlagent.expert.reading.gaps import used_by_draft
from sqlagent.expert.reading.lines import Line
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.reading import Reading, failed
from sqlagent.expert.reading.running import only_checked
from sqlagent.expert.reading.selects import read_select
from sqlagent.expert.reading.trees import is_call
from sqlagent.expert.reading.typed import Typist
from sqlagent.expert.unused import Unused, Used, used_by_sql
from sqlagent.language.messages import say
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.routes import Ref
from sqlagent.question.question import Question
from sqlagent.sql.query import Query, conjuncts

_THOSE = "those"  # a test that the lessons teach: the things of the last answer. `those(1)` is the first of them.


@dataclass(frozen=True)
class FollowUp(Reading):
    last: Outcome
    may_stay: bool  # the request also asks for another kind of chart, which may be all that it wants

    @cached_property
    def last_written(self) -> str:
        """The last query as the model is shown it. A typed one says what it counts, which `COUNT(*)` does not."""
        as_sql = notation.of_sql(self.last.sql or "", self.data)
        with suppress(QueryError):
            query = MetricQuery.of(self.last.query) if self.last.query else self._read_back(as_sql)
            return notation.of_query(query, self.data, self.definitions)
        return as_sql

    @cached_property
    def _last_draft(self) -> Draft | None:
        with suppress(QueryError):
            self._read_back(self.last_written)
            return read_select(self.last_written)
        return None

    def _read_back(self, written: str) -> MetricQuery:
        """Raises unless it gives the last answer again."""
        typist = self._without_words(super().typist())
        query = typist.query(typist.of_select(read_select(written)))
        if not self._gives_last_rows(only_checked(query, self.data, self.definitions).sql or ""):
            raise UnreadError("The query says more than a typed one can.")
        return query

    def _gives_last_rows(self, sql: str) -> bool:
        if sql == self.last.sql or not self.execute:
            return sql == self.last.sql
        own, last = (self.data.execute(each) for each in (sql, self.last.sql or ""))
        return matches(own.rows, last.rows, ordered=False)

    def of_plain_words(self) -> Attempt | None:
        """With a figure of its own, it may as well be a new question."""
        lines = self._plain_lines
        # After a ranking, "for each town" may ask for the best of each.
        splits_ranking = (
            self._last_draft and self._last_draft.limit and any(each.meaning.startswith("by") for each in lines)
        )
        if not lines or splits_ranking or any(line.meaning.startswith("show") for line in lines):
            return None
        attempt = self.of_lines(lines)
        return attempt if attempt.is_answered else None

    def gaps(self, lines: Sequence[Line]) -> list[Line]:
        return self.mention_gaps(lines)

    def of_lines(self, lines: Sequence[Line]) -> Attempt:
        """Lines can narrow, split and rank. They cannot say whether a figure is to be added or swapped."""
        typist = self.typist()
        last = self._bound_last(typist) if self._last_draft else None
        understood = typist.understood([line for line in lines if line.is_part_of_query], last)
        change = understood.whole
        if last is None:
            return self._narrowed(typist, change)
        try:
            is_change = bool(change.expressions) or change.limit
            if understood.faults or not is_change or set(change.shown) - set(last.shown):
                raise QueryError(say(self.question.text, "no_change_read"), "unread")
            return self._compared(self._typed(typist, with_change(typist.scope, last, change)))
        except QueryError as error:
            return failed(error)

    def of_sql(self, sql: str) -> Attempt:
        if self._last_draft is None:
            free = self._free(sql)
            return self._compared(free if free.is_answered else super().of_sql(sql))
        return self._compared(super().of_sql(sql))

    def _of_select(self, typist: Typist, draft: Draft) -> Draft:
        if self._last_draft is None:
            return super()._of_select(typist, draft)
        last = self._bound_last(typist)
        as_they_ran = dict(zip(self._last_draft.where, last.where, strict=True))
        pointers = [test for test in draft.where if _pointer(test)]
        kept = [as_they_ran[test] for test in draft.where if test in as_they_ran]
        kept += [each for test in pointers for each in self._pointed_at(typist, last, test)]
        new = tuple(test for test in draft.where if test not in as_they_ran and test not in pointers)
        tables = tuple(name for name in draft.tables if name != _THOSE)
        bound = typist.of_select(replace(draft, where=new, tables=tables), Draft(where=tuple(kept)))
        changes_more = new or set(draft.by) != set(self._last_draft.by)
        if not pointers and self._starts_afresh(typist.scope, last, bound):
            typist.scope.notes.append(Finding("new_topic", "info", say(self.question.text, "new_topic")))
        elif changes_more and not pointers:
            typist.scope.notes += self._lost(typist.scope, last, bound)
        return bound

    def _starts_afresh(self, scope: Scope, last: Draft, draft: Draft) -> bool:
        """A model may call it the same subject, and yet keep nothing, or only a condition that fits the words badly."""
        names_a_table = any(not place.column for mention in self.question.names for place in mention.what)
        names_a_subject = names_a_table or bool(self._terms)
        had_more_than_a_list = bool(last.where or last.by)
        passes_over_words = bool(self._unused(used_by_draft(scope, draft)).plain)
        before = (*last.shown, *last.by) if passes_over_words else last.expressions
        return names_a_subject and had_more_than_a_list and set(draft.expressions).isdisjoint(before)

    def _lost(self, scope: Scope, last: Draft, changed: Draft) -> list[Finding]:
        """A model that adds one thing may forget another. To drop a condition is seldom asked for on the side."""
        still_used = {meaning for tree in changed.where for meaning in scope.meanings(tree)}
        lost = [test for test in last.where if still_used.isdisjoint(scope.meanings(test))]
        names = {each.column if isinstance(each, Ref) else each.name for test in lost for each in scope.meanings(test)}
        messages = (say(self.question.text, "condition_lost", name=phrase(name)) for name in sorted(names))
        return [Finding("unsure_follow_up", "warning", message) for message in messages]

    def _pointed_at(self, typist: Typist, last: Draft, test: exp.Expr) -> list[exp.Expr]:
        pointer = _pointer(test)
        first = next((int(each.name) for each in pointer.expressions if each.is_int), None) if pointer else None
        tests = rows_of(typist.scope, last, first, typist.subquery)
        return [exp.not_(exp.and_(*tests))] if isinstance(test, exp.Not) and tests else tests

    def _narrowed(self, typist: Typist, change: Draft) -> Attempt:
        """SQL that no draft can hold takes conditions, and nothing else."""
        try:
            if not change.where or change != Draft(where=change.where):
                raise QueryError(say(self.question.text, "no_change_read"), "unread")
            filters = [typist.as_filter(test, self.question.text) for test in change.where]
            return self._run_sql(self.last.sql or "", [*filters, *self.standing.filters])
        except QueryError as error:
            return failed(error)

    def _with_sides(self, attempt: Attempt, sides: Mapping[str, bool]) -> Attempt:
        """Much of what a follow-up says is whether to keep a value or leave it out, so that is always read twice."""
        values = (match.value for mention in self.question.values for match in mention.what)
        named = {*map(fold, values), *(fold(f"{{{each.what.name}}}") for each in self._terms)}
        may_be_turned = not self._plain_lines and any(not sides[name] for name in named & sides.keys())
        return replace(attempt, sides=sides, may_be_turned=may_be_turned)

    def _compared(self, attempt: Attempt) -> Attempt:
        if self.may_stay or not attempt.is_answered or not self._is_last(attempt.outcome):
            return attempt
        doubt = Finding("unsure_follow_up", "warning", say(self.question.text, "unchanged"))
        return replace(attempt, outcome=with_findings(attempt.outcome, [doubt]))

    def _is_last(self, outcome: Outcome) -> bool:
        if outcome.query:
            return notation.of_query(MetricQuery.of(outcome.query), self.data, self.definitions) == self.last_written
        return notation.of_sql(outcome.sql or "", self.data) == self.last_written

    def _bound_last(self, typist: Typist) -> Draft:
        assert self._last_draft
        return self._without_words(typist).of_select(self._last_draft)

    def typist(self) -> Typist:
        """After a question on 2024, "March" is that year's."""
        typist = super().typist()
        tests = self._bound_last(typist).where if self._last_draft else ()
        spans = [span_of(part) for test in tests for part in conjuncts(test) if is_call(part, WITHIN)]
        typist.scope.year = next((each.first.year for each in spans if each.first.year == each.last.year), None)
        return typist

    def _without_words(self, typist: Typist) -> Typist:
        return replace(typist, question=Question(""), fiscal=None)

    @property
    def _at_hand(self) -> Collection[str]:
        return {place.table for place in self._used_before.places}

    @property
    def _said(self) -> str:
        return f"{self.last.question} {self.question.text}"

    def _unused(self, used: Used) -> Unused:
        """A follow-up may name what it takes away."""
        return super()._unused(used.plus(self._used_before))

    @cached_property
    def _used_before(self) -> Used:
        if self._last_draft is None:
            return used_by_sql(Query(self.last.sql or "", self.data))
        typist = self.typist()
        return used_by_draft(typist.scope, self._bound_last(typist))


def _pointer(test: exp.Expr) -> exp.Expr | None:
    names = test.find_all(exp.Column, exp.Anonymous)
    return next((name for name in names if name.name.lower() == _THOSE), None)

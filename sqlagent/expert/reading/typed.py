"""A reply's lines become a typed query."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from sqlglot import exp

from sqlagent.core.calendar import GRAINS
from sqlagent.core.errors import QueryError
from sqlagent.expert.reading.dates import WITHIN, as_sql, in_fiscal_years, with_plain_dates
from sqlagent.expert.reading.documents import with_documents
from sqlagent.expert.reading.draft import NESTED, Draft, UnreadError, read_draft
from sqlagent.expert.reading.figures import with_plain_figures
from sqlagent.expert.reading.idle_joins import has_idle_join
from sqlagent.expert.reading.lines import Line
from sqlagent.expert.reading.memberships import with_linking_key
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.roles import with_roles
from sqlagent.expert.reading.selects import read_select
from sqlagent.expert.reading.sense import check_sense
from sqlagent.expert.reading.shaping import shaped
from sqlagent.expert.reading.sides import with_sides_as_said
from sqlagent.expert.reading.trees import as_entry, is_call, is_figure, rewritten, tables_of
from sqlagent.expert.reading.values import with_stored_values
from sqlagent.knowledge.records import Figure, Filter, FiscalYear
from sqlagent.language.periods import Period
from sqlagent.metrics.aggregates import finest_table
from sqlagent.metrics.compiler import compile_plan
from sqlagent.metrics.dates import own_date
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.references import find_column
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import Ref, table_named
from sqlagent.question.question import Question
from sqlagent.question.values import ValueIndex
from sqlagent.sql.query import conjuncts
from sqlagent.sql.quoting import quote


@dataclass(frozen=True)
class Understood:
    """Each line's draft with its names looked up, or else why it has none."""

    drafts: dict[Line, Draft]
    faults: dict[Line, QueryError]
    asides: tuple[str, ...] = ()  # the quotes of the lines that mean nothing

    @property
    def whole(self) -> Draft:
        return reduce(Draft.plus, self.drafts.values(), Draft())


@dataclass(frozen=True)
class Typist:
    scope: Scope
    index: ValueIndex
    question: Question
    fiscal: FiscalYear | None  # where the request speaks of fiscal years as such

    def understood(self, lines: Sequence[Line], before: Draft | None = None) -> Understood:
        """`before` is the query that the lines change."""
        written: dict[Line, Draft] = {}
        drafts: dict[Line, Draft] = {}
        faults: dict[Line, QueryError] = {}
        for line in lines:
            try:
                written[line] = read_draft(line.meaning)
            except QueryError as error:
                faults[line] = error
        self.scope.put_first(list(written.values()))
        # What is measured comes first, as the other lines take their table and their date from it.
        for line in sorted(written, key=lambda each: not (written[each].shown or written[each].order)):
            others = Understood(drafts, faults).whole.plus(before or Draft())
            try:
                drafts[line] = self._bound(written[line], line.quote, others, is_change=before is not None)
            except QueryError as error:
                faults[line] = error
        return Understood({line: drafts[line] for line in written if line in drafts}, faults)

    def of_select(self, draft: Draft, settled: Draft | None = None) -> Draft:
        """`settled` is a part of it whose names are looked up already."""
        self.scope.put_first([draft])
        bound = self._bound(draft, "", Draft())
        bound = replace(bound, where=(*settled.where, *bound.where)) if settled else bound
        joined = [table.name for table in map(self.scope.table, draft.tables) if table]
        is_left_over = settled is not None or not self.question.text  # from the query before
        if not is_left_over and has_idle_join(self.scope, bound, joined):
            raise UnreadError("The query's joins narrow its rows.")
        return replace(bound, tables=tuple(joined))

    def query(self, draft: Draft) -> MetricQuery:
        draft = with_sides_as_said(self.scope, self._plain(draft), self.question)
        return shaped(self.scope, draft, self.subquery, is_nested=False)

    def as_filter(self, test: exp.Expr, name: str) -> Filter:
        """A test of rows, on the finest of the tables that it reads."""
        tables = tables_of(self.scope, test)
        if not tables or is_figure(self.scope, test):
            raise UnreadError(f"“{name}” is no condition on rows.")
        if isinstance(term := self.scope.meaning(test), Filter):
            return term
        table = finest_table(self.scope.data, tables) or tables[0]
        plain = rewritten(as_sql(self.scope, test), lambda node: self._spelt_out(node, table))
        return Filter(name=name, table=table, sql=as_entry(self.scope, plain))

    def _spelt_out(self, node: exp.Expr, table: str) -> exp.Expr | None:
        """A filter's SQL cannot name another filter. Never NULL, so that its denial keeps every other row."""
        term = self.scope.meaning(node)
        if not isinstance(term, Filter):
            return None
        if term.table != table:
            raise UnreadError(f"“{term.name}” is a condition on another table.")
        return exp.var(f"COALESCE({term.sql}, FALSE)")

    def _bound(self, draft: Draft, quote: str, others: Draft, is_change: bool = False) -> Draft:
        scope, periods, quote = self.scope, self._periods_in(quote), quote or self.question.text
        draft = scope.bound(draft, self._own_date(others), is_change)
        if not quote:  # a query that has run needs no mending
            draft = draft.changed(lambda tree: rewritten(tree, lambda node: self._nested(node, others)))
            return draft.changed(lambda tree: with_plain_dates(scope, tree, ()))
        draft = with_roles(scope, draft, quote)
        check_sense(scope, draft, self.question)
        draft = with_documents(scope, draft, quote)
        draft = draft.changed(lambda tree: rewritten(tree, lambda node: self._nested(node, others)))
        draft = draft.changed(lambda tree: with_plain_dates(scope, tree, periods))
        draft = draft.changed(in_fiscal_years) if self.fiscal else draft
        return draft.changed(lambda tree: with_stored_values(scope, tree, self.index, self.question))

    def _periods_in(self, quote: str) -> list[Period]:
        """All of the request's, for SQL, which quotes nothing."""
        periods = [mention.what for mention in self.question.periods]
        return [period for period in periods if not quote or period.said.lower() in quote.lower()]

    def _own_date(self, draft: Draft) -> Ref | None:
        scope = self.scope
        dated = (node for tree in draft.expressions for node in tree.walk() if is_call(node, WITHIN, *GRAINS))
        if used := next(filter(None, (scope.ref(node.expressions[0]) for node in dated)), None):
            return used
        figures = [each for each in draft.expressions if is_figure(scope, each)]
        for term in (each for figure in figures for each in scope.meanings(figure) if isinstance(each, Figure)):
            if written := term.date or scope.definitions.parts(term)[0].date:
                return find_column(scope.data, written.split("."))
        tables = [*(table for tree in (*figures, *draft.shown) for table in tables_of(scope, tree)), *scope.near[:3]]
        dates = (own_date(scope.data, table_named(scope.data.catalog, name)) for name in tables)
        return next((Ref(table.name, (), column.name) for table, column in filter(None, dates)), None)

    def _plain(self, draft: Draft) -> Draft:
        draft = with_plain_figures(self.scope, draft)
        return replace(draft, where=tuple(dict.fromkeys(part for test in draft.where for part in conjuncts(test))))

    def _nested(self, node: exp.Expr, others: Draft) -> exp.Expr | None:
        if not is_call(node, NESTED):
            return None
        test = node.parent.parent if isinstance(node.parent, exp.Subquery) else node.parent
        tested = self.scope.ref(test.this) if isinstance(test, exp.In) else None
        draft = self._plain(self._nested_draft(node.expressions[0].name, others, tested))
        listed = self.scope.ref(draft.shown[0]) if isinstance(test, exp.In) else None
        if listed and self.scope.may_be_blank(listed):  # or NOT IN would hold for no row
            draft = replace(draft, where=(*draft.where, draft.shown[0].is_(exp.null()).not_()))
        return exp.var(self._sql(draft))

    def _nested_draft(self, text: str, others: Draft, tested: Ref | None) -> Draft:
        if text.lower().startswith("show"):
            return self._bound(read_draft(text), "", others)
        outer, written = self.scope.near, read_select(text)
        draft = self.of_select(with_linking_key(self.scope, written, tested) if tested else written)
        self.scope.near = outer
        if not {table for tree in draft.where for table in tables_of(self.scope, tree)} <= set(draft.tables):
            raise UnreadError("A nested query reads the rows of the one around it.")
        return draft

    def subquery(self, draft: Draft) -> exp.Expr:
        return exp.var(f"({self._sql(self._plain(draft))})")

    def _sql(self, draft: Draft) -> str:
        """Of its first shown column alone."""
        scope = self.scope
        query = shaped(scope, draft, self.subquery, is_nested=True)
        plan = resolve(query, scope.data, scope.definitions)
        compiled = compile_plan(plan, scope.data)
        scope.notes += plan.notes
        scope.nested_terms += plan.terms
        sql, names = " ".join(map(str.strip, compiled.sql.splitlines())), list(compiled.columns)
        if len(names) == 1:
            return sql
        first = names[len(query.by) if query.metrics and not self.scope.ref(draft.shown[0]) else 0]
        return f"SELECT {quote(first, scope.data.catalog.dialect)} FROM ({sql}) AS nested"

"""Whether a query computes one form of a metric."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from sqlglot import exp

from sqlagent.expert.matching.aggregates import Aggregate
from sqlagent.expert.matching.conditions import Condition, all_of, beyond
from sqlagent.expert.matching.figures import FigureReader, aggregates_in
from sqlagent.expert.matching.ratios import Ratio
from sqlagent.expert.matching.tracing import Tracer
from sqlagent.expert.matching.verdicts import Asked, Verdict, contradicts, defining_query, needed_columns, used_columns
from sqlagent.knowledge.records import Variant
from sqlagent.metrics.aggregates import finest_table
from sqlagent.sql.query import Query

_PERCENT = (100, Fraction(1, 100))


def judge_metric(query: Query, form: Variant, asked: Asked) -> Verdict:
    data, reader = query.data, FigureReader(Tracer(query))
    defined = Tracer(defining_query(data, form.table, form.sql, form.where))
    formula = defined.query.tree.expressions[0]
    tables = [form.table, *(field.table.name for field in defined.fields(formula))]
    own_reader = FigureReader(defined, counted=finest_table(data, tables) or form.table)
    comparison = _Comparison(reader, own_reader.read(formula), form.table, asked)

    shown = [output for output in reader.tracer.outputs(query.tree) if comparison.concerns(output)]
    verdicts = [comparison.of_shown(output) for output in shown]
    if not shown:
        verdicts = [comparison.of_deciding(node) for node in _deciding(reader.tracer) if comparison.concerns(node)]
    if Verdict.COMPUTED in verdicts or comparison.is_copied(own_reader.as_a_whole(formula), formula):
        return Verdict.COMPUTED

    has_formula = needed_columns(data, form.table, form.sql) <= used_columns(query)
    has_condition = needed_columns(data, form.table, form.where) <= used_columns(query, tested=True)
    if not has_formula or not has_condition:
        return Verdict.IGNORED
    figures = (output for output in reader.tracer.outputs(query.tree) if aggregates_in(reader.read(output)))
    return max(verdicts or map(comparison.of_shown, figures), default=Verdict.UNSURE)


@dataclass(frozen=True)
class _Match:
    """A figure whose aggregates are all the definition's."""

    scale: Fraction | None  # how many times the definition it is, if it has the same arithmetic
    has_same_rows: bool  # whether its aggregates are all narrowed alike. In a share they are not


@dataclass(frozen=True)
class _Comparison:
    reader: FigureReader
    wanted: Ratio
    table: str
    asked: Asked

    def concerns(self, node: exp.Expr) -> bool:
        """Whether a figure holds any of the definition's aggregates, under whatever conditions."""
        figures = (self.reader.read(part) for part in self.reader.parts(node))
        return any(self._namesakes(each) for figure in figures for each in aggregates_in(figure))

    def of_shown(self, node: exp.Expr) -> Verdict:
        figure = self.reader.read(node)
        match = self._match(figure)
        if match and match.has_same_rows and match.scale == 1:
            return Verdict.COMPUTED
        scales = self._scales_within(node)
        if match and not match.has_same_rows:
            cancels = bool(scales) and figure.terms is None  # in a share, cents do as well as dollars
            if 1 in scales or cancels:
                return Verdict.COMPUTED
            return Verdict.UNSURE if match.scale or scales or figure.subtracts else Verdict.IGNORED
        if 1 in scales and self.asked.computes_more:
            return Verdict.COMPUTED
        if match:
            is_percentage = match.scale in _PERCENT and self.wanted.terms is None
            return Verdict.UNSURE if is_percentage or 1 in scales else Verdict.IGNORED
        is_divided = bool(scales) and figure.terms is None  # the question may ask for it for each of something
        may_hold_more = is_divided or self.asked.computes_more
        return Verdict.IGNORED if self._plainly_differs(figure, may_hold_more) else Verdict.UNSURE

    def of_deciding(self, node: exp.Expr) -> Verdict:
        """A figure that only ranks rows may be in any unit. One that is compared may have its limit in that unit."""
        match = self._match(self.reader.read(node))
        if not match or not match.has_same_rows or match.scale in (None, 1):
            return self.of_shown(node)
        return Verdict.COMPUTED if isinstance(node.parent, exp.Ordered) else Verdict.UNSURE

    def is_copied(self, whole: Aggregate, formula: exp.Expr) -> bool:
        """Whether a definition that cannot be taken apart stands in the query word for word."""
        own = aggregates_in(self.wanted)
        if own and all(each.is_understood for each in own) and not formula.find(exp.Select):
            return False
        copies = (self.reader.as_a_whole(node) for select in self.reader.tracer.selects() for node in select.selects)
        return any(each.names == whole.names and self._other_conditions(each, whole) is not None for each in copies)

    def _match(self, figure: Ratio) -> _Match | None:
        meant: dict[Hashable, Hashable] = {}
        narrowings = set()
        for found in aggregates_in(figure):
            fitting = ((own, self._other_conditions(found, own)) for own in self._namesakes(found))
            fits = {own: others for own, others in fitting if others is not None}
            if not fits:
                return None
            closest = max(fits, key=lambda own: len(own.conditions))
            meant[found] = closest
            narrowings.add(fits[closest])
        return _Match(figure.replacing(meant).scale(self.wanted), len(narrowings) == 1) if meant else None

    def _scales_within(self, node: exp.Expr) -> set[Fraction]:
        matches = (self._match(self.reader.read(part)) for part in self.reader.parts(node))
        return {match.scale for match in matches if match and match.has_same_rows and match.scale}

    def _plainly_differs(self, figure: Ratio, may_hold_more: bool) -> bool:
        found, own = aggregates_in(figure), aggregates_in(self.wanted)
        strangers = [each for each in found if not self._namesakes(each)]
        lacking = [each for each in own if all(each.names[0] not in other.names for other in found)]
        if not own or not all(each.is_understood for each in (*strangers, *lacking)):
            return False
        if lacking or strangers:
            return bool(lacking) or not may_hold_more
        if figure.subtracts and not self.wanted.subtracts:  # all rows, less those that do not count
            return False
        unfit = [each for each in found if not self._match(Ratio.of(each))]
        is_half_applied = len(unfit) < len(found)  # as to a share's part, and not to its whole
        return any(self._has_other_rows(each, is_half_applied) for each in unfit)

    def _has_other_rows(self, found: Aggregate, is_half_applied: bool) -> bool:
        tested = all_of(list(found.conditions)).subjects
        wanted = [all_of(list(own.conditions)) for own in self._namesakes(found)]
        is_untested = all(each.column for each in tested) and all(each.subjects - tested for each in wanted)
        is_contradicted = all(contradicts(found.conditions, each, self.asked) for each in wanted)
        return is_contradicted or (is_half_applied and is_untested)

    def _namesakes(self, found: Aggregate) -> list[Aggregate]:
        return [own for own in aggregates_in(self.wanted) if own.names[0] in found.names]

    def _other_conditions(self, found: Aggregate, own: Aggregate) -> frozenset[Condition] | None:
        """Those that the question adds. None if the definition's own are not met."""
        if self.table not in found.tables:
            return None
        return beyond(list(found.conditions), all_of(list(own.conditions)))


def _deciding(tracer: Tracer) -> list[exp.Expr]:
    """What the rows are sorted by, and what is compared to keep them."""
    nodes = []
    for select in tracer.selects():
        nodes += [ordered.this for ordered in select.find_all(exp.Ordered)]
        tests = (test for test in select.find_all(exp.Predicate) if not test.find_ancestor(exp.AggFunc, exp.Filter))
        nodes += [side for test in tests for side in test.iter_expressions()]
    return nodes

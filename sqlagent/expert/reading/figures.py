"""A draft's figures in the compiler's own forms."""

from dataclasses import dataclass

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.expert.reading.draft import ONLY, Draft, UnreadError
from sqlagent.expert.reading.names import Meaning, Scope
from sqlagent.expert.reading.trees import call, is_call, is_figure, is_sum_of, is_test, rewritten, tables_of
from sqlagent.knowledge.records import Figure, Filter, Metric
from sqlagent.metrics.aggregates import finest_table, is_aggregate
from sqlagent.metrics.grain import grain
from sqlagent.metrics.naming import is_quantity_name
from sqlagent.metrics.routes import Ref, reaches_one, table_named
from sqlagent.metrics.row_times import is_date
from sqlagent.sql.data import Data


def with_plain_figures(scope: Scope, draft: Draft) -> Draft:
    read = [table.name for table in map(scope.table, draft.tables) if table]
    tables = [*read, *(table for tree in draft.expressions for table in tables_of(scope, tree))] or scope.near[:1]
    splits = (*draft.by, *draft.where, *(each for each in draft.shown if not is_figure(scope, each)))
    split_by = [table for tree in splits for table in tables_of(scope, tree)]
    figures = _Figures(scope, tables, read, split_by, (*draft.shown, *draft.by))
    return draft.changed(lambda tree: rewritten(tree, figures.plain))


def count_of(scope: Scope, table: Table) -> exp.Expr:
    """A sheet called orders may hold several lines of each."""
    thing = grain(scope.data, table).named_for
    if thing and thing.has_lines:
        return count_different(scope.node(Ref(table.name, (), thing.column)))
    return exp.Count(this=scope.node(table))


def is_sheet(data: Data, table: Table) -> bool:
    return not table.primary_key and not data.catalog.keys_of(table.name)


def count_different(node: exp.Expr) -> exp.Expr:
    return exp.Count(this=exp.Distinct(expressions=[node.copy()]))


def _scaled_share(product: exp.Mul) -> exp.Expr | None:
    """A share is out of 100 already."""
    sides = [product.this.unnest(), product.expression.unnest()]
    shares = [side for side in sides if is_call(side, "share", "growth")]
    return shares[0].copy() if shares and any(side.is_number and side.to_py() == 100 for side in sides) else None


@dataclass(frozen=True)
class _Figures:
    _scope: Scope
    _tables: list[str]  # `count(*)` counts the finest of these
    _joined: list[str]  # in the reply's own FROM
    _split_by: list[str]  # those that the groups and the conditions read
    _groups: tuple[exp.Expr, ...]

    def plain(self, node: exp.Expr) -> exp.Expr | None:
        if isinstance(node, exp.Filter):
            return call("part", node.this, node.expression.this)
        if is_aggregate(node) and isinstance(node.this, exp.Expr):
            return self._aggregate(node)
        if self._takes_filter_for_value(node):
            return node.expression.copy() if isinstance(node, exp.EQ) else exp.not_(node.expression)
        if isinstance(node, exp.Div) and node.this == node.expression and is_figure(self._scope, node):
            return call("share", node.this.copy())
        if isinstance(node, exp.Mul) and (share := _scaled_share(node)):
            return share
        if is_call(node, ONLY) and is_figure(self._scope, node.expressions[0]):
            return self._part(*node.expressions)
        if is_call(node, "share") and len(node.expressions) == 2 and is_figure(self._scope, node.expressions[1]):
            first, second = (each.copy() for each in node.expressions)
            return call("share", second, first) if not is_figure(self._scope, first) else None
        if is_call(node, "share", "percent", "percentage") and len(node.expressions) == 1:
            return self._share(node.expressions[0])
        return None

    def _takes_filter_for_value(self, node: exp.Expr) -> bool:
        """`kind = regular`"""
        is_of_column = isinstance(node, exp.EQ | exp.NEQ) and self._scope.ref(node.this) is not None
        return is_of_column and isinstance(self._scope.meaning(node.expression), Filter)

    def _part(self, figure: exp.Expr, test: exp.Expr) -> exp.Expr:
        if is_call(figure, "share") and len(figure.expressions) == 1:
            return call("share", figure.expressions[0].copy(), test.copy())
        return call("part", figure.copy(), test.copy())

    def _aggregate(self, node: exp.Expr) -> exp.Expr | None:
        is_distinct = isinstance(node.this, exp.Distinct)
        inner = node.this.expressions[0] if is_distinct else node.this
        if is_call(inner, ONLY):
            subject, test = inner.expressions
            inner.replace(subject.copy())
            return call("part", self._aggregate(node) or node.copy(), test.copy())
        if isinstance(node, exp.Sum) and (part := self._of_case(inner)):
            return part
        meaning = self._scope.meaning(inner)
        if isinstance(node, exp.Sum) and is_figure(self._scope, inner):
            return inner.copy()
        if is_test(self._scope, inner):
            return self._of_test(node, inner)
        if (
            isinstance(node, exp.Sum)
            and isinstance(meaning, Ref)
            and is_date(self._scope.data, *meaning.found_in(self._scope.data.catalog))
        ):
            return exp.Count(this=inner.copy())
        if isinstance(meaning, Table) and isinstance(node, exp.Count | exp.Sum):
            return count_of(self._scope, meaning)
        if isinstance(node, exp.Sum) and not is_distinct and (metric := self._metric_summing(meaning)):
            return self._scope.node(metric)
        if not isinstance(node, exp.Count):
            return self._in_whole_units(node, meaning)
        if isinstance(inner, exp.Star | exp.Literal):
            return exp.Count(this=self._scope.node(self._joined_rows()))
        if isinstance(meaning, Figure):
            return inner.copy()
        if isinstance(meaning, Ref) and not is_distinct and self._holds_units(meaning):
            self._scope.overrule("summed_not_counted", column=meaning.column)
            return exp.Sum(this=inner.copy())
        return count_different(inner) if isinstance(meaning, Ref) and self._names_things(meaning) else None

    def _of_case(self, case: exp.Expr) -> exp.Expr | None:
        """`SUM(CASE WHEN regular THEN income END)`, where SQL would not know the terms."""
        branches, default = case.args.get("ifs") or [], case.args.get("default")
        has_term = any(isinstance(each, Figure | Filter) for each in self._scope.meanings(case))
        if not has_term or len(branches) != 1 or case.this or (default and default.name != "0"):
            return None
        test, value = branches[0].this, branches[0].args["true"]
        if value.is_int and value.name == "1":
            return call("part", self._rows_tested(test), test.copy())
        return call("part", value.copy() if is_figure(self._scope, value) else exp.Sum(this=value.copy()), test.copy())

    def _in_whole_units(self, node: exp.Expr, meaning: Meaning | None) -> exp.Expr | None:
        in_cents = isinstance(meaning, Ref) and meaning.found_in(self._scope.data.catalog)[1].in_cents
        is_converted = any(each.to_py() == 100 for each in node.root().find_all(exp.Literal) if each.is_number)
        return node.copy() / 100.0 if in_cents and not is_converted and not self._scope.says("cents") else None

    def _metric_summing(self, meaning: Meaning | None) -> Metric | None:
        """A team's metric that is just this sum. It also knows how to add up by finer rows."""
        if not isinstance(meaning, Ref) or meaning.route:
            return None
        scope = self._scope
        metrics = (each for each in scope.defined() if isinstance(each, Metric) and each.variants and not each.where)
        metric = next((each for each in metrics if is_sum_of(scope, each.forms[0], meaning)), None)
        others = (each for each in self._split_by if each != meaning.table)
        finer = [each for each in others if reaches_one(scope.data, each, meaning.table)]
        if metric and finer and scope.is_named(meaning):
            scope.overrule("summed_by_finer_rows", column=meaning.column, name=metric.name, table=finer[0])
        return metric

    def _holds_units(self, ref: Ref) -> bool:
        """To count a quantity that every row has is to ask how many units there are."""
        return is_quantity_name(ref.column) and not self._scope.data.profile(ref.table, ref.column).nulls

    def _names_things(self, ref: Ref) -> bool:
        """As a sheet's order numbers or customers, each of which is on several rows."""
        table = table_named(self._scope.data.catalog, ref.table)
        rows, seen = grain(self._scope.data, table), self._scope.data.profile(ref.table, ref.column)
        is_thing = any(thing and thing.column == ref.column for thing in (rows.named_for, *rows.things))
        is_label = (
            is_sheet(self._scope.data, table)
            and not seen.storage
            and all(isinstance(each, str) for each in seen.common)
        )
        is_group = self._scope.node(ref) in self._groups
        return (is_thing or (is_label and seen.distinct > 2)) and not (
            seen.is_unique or is_group or table.is_key(ref.column)
        )

    def _of_test(self, node: exp.Expr, test: exp.Expr) -> exp.Expr:
        """`count(late)`, or `avg(status = 'missed')`."""
        count = self._rows_tested(test)
        return call("share" if isinstance(node, exp.Avg) else "part", count, test.copy())

    def _share(self, inner: exp.Expr) -> exp.Expr:
        if is_call(inner, "part"):
            return call("share", *(each.copy() for each in inner.expressions))
        if is_test(self._scope, inner) and not is_figure(self._scope, inner):
            return call("share", self._rows_tested(inner), inner.copy())
        subject, test = inner.expressions if is_call(inner, ONLY) else (inner, None)
        meaning = self._scope.meaning(subject)
        if isinstance(meaning, Table | Ref):
            is_amount = isinstance(meaning, Ref) and meaning.found_in(self._scope.data.catalog)[1].is_numeric
            whole = exp.Sum(this=subject.copy()) if is_amount else exp.Count(this=subject.copy())
            subject = self._aggregate(whole) or whole
        return call("share", subject.copy(), *([test.copy()] if test else []))

    def _rows_tested(self, test: exp.Expr) -> exp.Expr:
        meaning = self._scope.meaning(test.unnest())
        tables = [meaning.table] if isinstance(meaning, Filter) else tables_of(self._scope, test)
        return count_of(self._scope, self._finest(tables))

    def _joined_rows(self) -> Table:
        """Of a one-to-one pair, the child has the rows that are in both."""
        finest, catalog = self._finest(self._tables), self._scope.data.catalog
        children = (key.table for key in catalog.keys_of(finest.name) if key.target == finest.name)
        return table_named(catalog, next((name for name in children if name in self._joined), finest.name))

    def _finest(self, tables: list[str]) -> Table:
        name = finest_table(self._scope.data, tables) if tables else None
        if not name:
            raise UnreadError("The query does not say which rows it counts.")
        return table_named(self._scope.data.catalog, name)

"""Read an entry of `metrics`: a name, an aggregate, arithmetic on them, and the five functions around any of those."""

import re
from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from sqlagent.core.errors import QueryError
from sqlagent.core.records import Finding
from sqlagent.core.units import FRACTION, MONEY
from sqlagent.core.words import phrase
from sqlagent.knowledge.records import Filter, Formula, Metric
from sqlagent.metrics.aggregates import Aggregator, Setting, is_aggregate, own_nodes, row_count
from sqlagent.metrics.arithmetic import divide, percentage
from sqlagent.metrics.breakdowns import column_dimension
from sqlagent.metrics.definitions import Definitions, Term, also_called
from sqlagent.metrics.expression_words import reader_of
from sqlagent.metrics.expressions import Expression, bind, bracketed, name_parts, parse_shared, slot, swap, term_name
from sqlagent.metrics.naming import has_word, table_words
from sqlagent.metrics.plan import Aggregate, Figure, Operand, Shift, View
from sqlagent.metrics.proposals import known_names, metrics_named
from sqlagent.metrics.references import did_you_mean
from sqlagent.metrics.routes import AmbiguousError, table_named
from sqlagent.sql.meanings import computed_unit
from sqlagent.sql.quoting import quote
from sqlagent.sql.titles import expression_title, in_words

WRAPPERS = {
    "share": "share of {}",
    "running": "running {}",
    "previous": "previous {}",
    "year_ago": "{} a year ago",
    "growth": "{} growth",
}
_OF_SOME_ROWS = ("part", "share")  # these take a condition after the metric
_WRAPPED_WORDS = re.compile(rf"\b({'|'.join(WRAPPERS)})\(([^(){{}}]+)\)", re.I)
_OPERATORS: dict[type, str] = {exp.Div: "per", exp.Add: "plus", exp.Sub: "minus", exp.Mul: "times"}
_OPERATORS |= {exp.GT: "is over", exp.GTE: "is at least", exp.LT: "is under", exp.LTE: "is at most"}
_OPERATORS |= {exp.EQ: "is", exp.NEQ: "is not", exp.And: "and", exp.Or: "or"}
_RATES = "rate percent percentage share"
_MOST_PARTS = 400  # formulas that each use the next twice grow fast


class FigureReader:
    """Reads the figures of one query, and gathers the operands that they share."""

    def __init__(
        self, aggregator: Aggregator, definitions: Definitions, read_test: Callable[[exp.Expr], list[Expression]]
    ) -> None:
        self._aggregator, self._definitions, self._read_test = aggregator, definitions, read_test
        self._data, self._dialect = aggregator.data, aggregator.data.catalog.dialect
        self._parts = 0
        self.operands: list[Operand] = []
        self.notes: list[Finding] = []
        self.terms: list[Term] = []

    @property
    def defined_names(self) -> list[str]:
        return self._definitions.metric_names

    def read(self, text: str) -> Figure:
        if term := self._find(text):
            return self._term(term, Setting(text), View())
        return self.read_tree(self._parse(text), text)

    def _parse(self, text: str) -> exp.Expr:
        try:
            tree = parse_shared(with_braces(text, self._find), self._dialect)
        except QueryError as error:
            is_name = error.code == "syntax_error" and not re.search("[(){}]", text)
            raise self._unknown(text) if is_name else error from None
        if isinstance(tree, exp.Alias) and not re.search(r"(?i)\sas\s", text):
            raise self._unknown(text)  # SQL would read "revenue net" as revenue under another name
        return tree

    def read_tree(self, tree: exp.Expr, written: str) -> Figure:
        figure = self._node(tree.unalias(), Setting(written), View())
        if not figure.tree.find(exp.Placeholder):
            raise QueryError(f"“{written}” holds no metric or aggregate.", "unknown_metric")
        return replace(figure, name=tree.alias, title="") if isinstance(tree, exp.Alias) else figure

    def operand(self, aggregate: Aggregate, view: View) -> exp.Placeholder:
        operand = Operand(aggregate, view)
        if operand not in self.operands:
            self.operands.append(operand)
        place = slot(self.operands.index(operand))
        place.set("kind", "zero" if aggregate.starts_at_zero else None)
        return place

    def _node(self, node: exp.Expr, setting: Setting, view: View) -> Figure:
        if name := term_name(node) or ".".join(name_parts(node)):
            if setting.table:
                raise QueryError(f"In {setting.metric}, {name} stands outside any aggregate.", "unknown_metric")
            if not (term := self._find(name)):
                raise self._unknown(name)
            return self._term(term, setting, view)
        if isinstance(node, exp.Anonymous) and node.name.lower() in WRAPPERS and len(node.expressions) == 1:
            return self._wrapped(node.name.lower(), node.expressions[0], setting, view)
        if is_of_some_rows(node):
            return self._of_some_rows(node, setting, view)
        if _is_grand_total(node):
            return self._node(node.this.this, setting, View(view.shifts, whole=True))
        if isinstance(node, exp.Window):
            message = f"{setting.metric} has a window. Write it with {', '.join(WRAPPERS)} instead."
            raise QueryError(message, "unknown_metric")
        if is_aggregate(node, in_definition=bool(setting.table)):
            return self._call(node, setting, view)
        if isinstance(node, exp.Query) or not any(node.iter_expressions()):
            return Figure(node.copy(), node.name or "a subquery")
        return self._operation(node, setting, view)

    def _call(self, call: exp.Expr, setting: Setting, view: View) -> Figure:
        if any(term_name(node) for node in own_nodes(call)):
            message = f"{setting.metric} has a name in braces inside an aggregate. A metric is aggregated already."
            raise QueryError(message, "unknown_metric")
        aggregate = self._aggregator.aggregate(call, setting)
        ref = aggregate.call.refs[0] if isinstance(call.this, exp.Column) and aggregate.call.refs else None
        keeps_unit = ref and isinstance(call, exp.Sum | exp.Avg | exp.Min | exp.Max)
        unit = computed_unit(ref.found_in(self._data.catalog)[1], self._dialect) if ref and keeps_unit else ""
        title = "" if setting.table else self._title(call, aggregate)
        if not setting.trail:  # it is written as SQL, and has no name of its own
            aggregate = replace(aggregate, title=title or aggregate.name)
        return Figure(self.operand(aggregate, view), aggregate.name, unit, title=title)

    def _title(self, call: exp.Expr, aggregate: Aggregate) -> str:
        """With its columns' labels. It is "" where its name says it as well."""
        data, name = self._data, in_words(call)
        has_label = any(ref.found_in(data.catalog)[1].label for ref in aggregate.call.refs)
        if aggregate.name.startswith("number of ") or (name and not has_label):
            return ""
        reader = reader_of(bind(data, call.copy()), data, lambda ref: column_dimension(data, ref).title)
        return expression_title(reader.query, reader.node) if reader else ""

    def _operation(self, node: exp.Expr, setting: Setting, view: View) -> Figure:
        tree, parts = node.copy(), []
        for child in list(tree.iter_expressions()):
            parts.append(self._node(child, setting, view))
            swap(tree, child, parts[-1].tree)
        if isinstance(tree, exp.Div):
            tree = divide(tree.this, tree.expression, self._dialect)
        joint = f" {_OPERATORS.get(type(node), 'and')} "
        name = joint.join(part.name for part in parts)
        if isinstance(node, exp.Round | exp.Cast | exp.Coalesce | exp.Nullif | exp.Paren):
            return replace(parts[0], tree=tree)
        if type(node) not in _OPERATORS:
            title = "" if setting.trail else _with_figures_in_words(node)
            return Figure(tree, re.sub("[{}]", "", setting.metric), title=title)
        keeps_unit = isinstance(node, exp.Add | exp.Sub) and parts[0].unit == parts[1].unit
        if keeps_unit:
            return Figure(tree, name, parts[0].unit, title=joint.join(part.said for part in parts))
        return Figure(tree, name, title=joint.join(map(_with_unit, parts)))

    def _term(self, term: Metric | Formula, around: Setting, view: View) -> Figure:
        if term.name in around.trail:  # loading finds this only where the names are in braces
            circle = " → ".join((*around.trail, term.name))
            raise QueryError(f"The formula goes in a circle: {circle}.", "unknown_metric")
        self._parts += 1
        if self._parts > _MOST_PARTS:
            raise QueryError(f"The metrics have more than {_MOST_PARTS} parts. Ask for fewer at once.", "too_large")
        if isinstance(term, Formula):
            figure = self._node(self._parse(term.formula), around.within(self._data, term, term.where), view)
        else:
            figure = self._metric(term, around, view)
        self.terms.append(term)
        return Figure(figure.tree, term.name, _unit(term, figure), term.better)

    def _metric(self, metric: Metric, around: Setting, view: View) -> Figure:
        form = self._aggregator.form_of(metric, around)
        if form.table != metric.table:
            finer = table_words(table_named(self._data.catalog, form.table))
            message = f"To follow the breakdown and the filters, {metric.name} is computed from {finer}."
            self.notes.append(Finding("finer_metric", "info", message))
        setting = around.within(self._data, metric, form.where, table_named(self._data.catalog, form.table))
        tree, known = parse_shared(form.sql, self._dialect), len(self.operands)
        figure = self._node(tree, setting, view)
        if not figure.tree.find(exp.Placeholder):
            raise QueryError(
                f"{metric.name} holds no aggregate over {form.table}, so it cannot be split.", "unreachable"
            )
        if isinstance(figure.tree, exp.Placeholder) and len(self.operands) > known:
            self.operands[-1] = Operand(replace(self.operands[-1].aggregate, name=metric.name), view)
        return figure

    def _wrapped(self, function: str, inner: exp.Expr, setting: Setting, view: View) -> Figure:
        if function in ("previous", "year_ago"):
            figure = self._earlier("previous" if function == "previous" else "year_ago", inner, setting, view)
            return _within_words(figure, WRAPPERS[function])
        figure = self._node(inner, setting, _running(view, setting) if function == "running" else view)
        named = _within_words(figure, WRAPPERS[function])
        if function == "running":
            return named
        if function == "share":
            whole = self._node(inner, setting, View(view.shifts, whole=True))
            return replace(named, tree=percentage(figure.tree, whole.tree, self._dialect), unit="%", better="")
        before = self._earlier("previous", inner, setting, view).tree
        change = exp.Sub(this=bracketed(figure.tree), expression=bracketed(before.copy()))
        return replace(named, tree=percentage(change, exp.Abs(this=before), self._dialect), unit="%")

    def _of_some_rows(self, call: exp.Expr, setting: Setting, view: View) -> Figure:
        """`part(revenue, orders.channel = 'web')`, or its `share` of the revenue in the same group."""
        inner, test = call.expressions
        narrowed = replace(setting, conditions=(*setting.conditions, *self._read_test(test)))
        part = self._node(inner, narrowed, view)
        rows = _test_in_words(test)
        part = replace(part, name=f"{part.name} {rows}", title=f"{part.said} {rows}")
        if call.name.lower() == "part":
            return part
        whole = self._node(inner, setting, view)
        share = _within_words(part, WRAPPERS["share"])
        return replace(share, tree=percentage(part.tree, whole.tree, self._dialect), unit="%", better="")

    def _earlier(self, shift: Shift, inner: exp.Expr, setting: Setting, view: View) -> Figure:
        """NULL where the earlier period has no rows, though a count or a formula would give a number."""
        view = replace(view, shifts=(*view.shifts, shift))
        figure = self._node(inner, setting, view)
        places = list(figure.tree.find_all(exp.Placeholder))
        if not places:
            raise QueryError(f"“{setting.metric}” holds no metric or aggregate.", "unknown_metric")
        operands = [self.operands[int(place.name)] for place in places]
        counts = any(each.aggregate.is_count for each in operands)
        if len(places) == 1 and not counts and not figure.tree.find(exp.Coalesce, exp.Case, exp.If):
            places[0].set("kind", None)
            return figure
        own = [each for each in operands if each.view.whole == view.whole]  # a share's whole has rows in any case
        rows = dict.fromkeys(self.operand(row_count(each.aggregate), each.view).name for each in own)
        has_rows = exp.or_(*(exp.Placeholder(this=number) > 0 for number in rows))
        return replace(figure, tree=exp.Case().when(has_rows, figure.tree))

    def _find(self, name: str) -> Metric | Formula | None:
        """The team's metric, or else what the name means in the data."""
        term = self._definitions.find(name)
        if isinstance(term, Filter):
            raise QueryError(f"'{name}' is a filter, and not a metric. Put it in where.", "unknown_metric")
        if term or re.search("[{}]", name):
            return term and also_called(term, name)
        found = metrics_named(self._data, name.strip())
        exact = [metric for metric in found if quote(name.strip(), self._dialect) + ")" in metric.sql]
        found = exact if len(exact) == 1 else found
        if len(found) > 1:
            raise AmbiguousError(f"'{name}' is not defined, and fits several columns.", [each.sql for each in found])
        if not found:
            return None
        # The column Sales means the team's "total sales", if that is a figure of the same table.
        teams = self._definitions.find(found[0].name) if self._definitions.is_teams(found[0].name) else None
        if isinstance(teams, Metric) and teams.table == found[0].table:
            return also_called(teams, name)
        is_taken = teams is not None  # by a figure of another table
        return found[0].model_copy(update={"name": name.strip()}) if is_taken else also_called(found[0], name)

    def _unknown(self, name: str) -> QueryError:
        hint = did_you_mean(name, [*self._definitions.metric_names, *known_names(self._data)])
        return QueryError(f"No metric is named '{name[:200]}'.{hint}", "unknown_metric")


def with_braces(text: str, find: Callable[[str], object]) -> str:
    """`share(units per order)` as SQL can read it."""
    return _WRAPPED_WORDS.sub(lambda found: f"{found[1]}({{{found[2]}}})" if find(found[2]) else found[0], text)


def is_of_some_rows(node: exp.Expr) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.lower() in _OF_SOME_ROWS and len(node.expressions) == 2


def _with_unit(figure: Figure) -> str:
    """A label may lack the unit that its column's name has, as "order total" does for `total_cents`."""
    is_labelled = figure.said != figure.name
    return f"{figure.said} in {figure.unit}" if is_labelled and figure.unit else figure.said


def _within_words(figure: Figure, pattern: str) -> Figure:
    return replace(figure, name=pattern.format(figure.name), title=pattern.format(figure.said))


def _with_figures_in_words(operation: exp.Expr) -> str:
    """For what has no words of its own, such as `ABS(total amount)`."""

    def spoken(node: exp.Expr) -> exp.Expr:
        name = term_name(node) or (is_aggregate(node) and in_words(node))
        return exp.var(name) if name else node

    return operation.transform(spoken).sql()


def _test_in_words(test: exp.Expr) -> str:
    def spoken(node: exp.Expr) -> exp.Expr:
        name = term_name(node) or (name_parts(node) and phrase(name_parts(node)[-1]))
        return exp.var(name) if name else node

    said = test.transform(spoken).sql().replace(" <> ", " is not ").replace(" = ", " is ").replace("'", "")
    return f"{'for' if term_name(test) else 'where'} {said}"


def _is_grand_total(node: exp.Expr) -> bool:
    """`SUM(SUM(x)) OVER ()`."""
    is_over_all = isinstance(node, exp.Window) and not any(map(node.args.get, ("partition_by", "order", "spec")))
    return is_over_all and isinstance(node.this, exp.Sum) and isinstance(node.this.this, exp.Sum | exp.Count)


def _running(view: View, setting: Setting) -> View:
    """A whole holds every period already. The previous running total is that of the row before."""
    if view.running:
        raise QueryError(f"{setting.metric} has a running total of a running total. Leave one out.", "bad_query")
    return view if view.whole else replace(view, running=True, lag=view.shifts.count("previous"))


def _unit(term: Metric | Formula, figure: Figure) -> str:
    if term.unit or term.format == "number":
        return term.unit
    hundreds = (each for each in figure.tree.find_all(exp.Literal) if each.is_number and each.to_py() == 100)
    is_out_of_100 = any(isinstance(each.parent, exp.Mul) for each in hundreds)
    is_quotient = figure.tree.find(exp.Div) is not None
    if term.format == "percent" or (is_out_of_100 and is_quotient and has_word(term.name, _RATES)):
        return "%" if is_out_of_100 else FRACTION
    return figure.unit or (MONEY if term.format == "money" else "")

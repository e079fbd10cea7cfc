"""Read an entry of `where`: a defined filter, a condition on rows, or one on metrics."""

import re
from dataclasses import dataclass, field, replace

from sqlglot import exp

from sqlagent.core.errors import QueryError
from sqlagent.knowledge.records import Filter, Formula, Metric
from sqlagent.metrics.aggregates import is_aggregate, own_nodes
from sqlagent.metrics.arithmetic import with_exact_division
from sqlagent.metrics.definitions import Definitions, Term, also_called
from sqlagent.metrics.expressions import Expression, bind, parse, parse_shared, slot, swap, term_name
from sqlagent.metrics.figures import WRAPPERS, is_of_some_rows, with_braces
from sqlagent.metrics.plan import Condition
from sqlagent.metrics.references import did_you_mean
from sqlagent.metrics.routes import table_named
from sqlagent.sql.data import Data
from sqlagent.sql.query import conjuncts


@dataclass
class ConditionReader:
    data: Data
    definitions: Definitions
    on_rows: list[Condition] = field(default_factory=list)
    on_metrics: list[tuple[exp.Expr, str]] = field(default_factory=list)  # each with the entry that holds it
    terms: list[Term] = field(default_factory=list)

    def read(self, text: str) -> None:
        if denied := re.fullmatch(r"(?i)not\s+(.+)", text):  # as SQL says it
            is_term = self.definitions.find(denied[1]) and not self.definitions.find(text)
            text = f"NOT {{{denied[1]}}}" if is_term else text
        is_name = not re.search(r"""[{}()<>=.'"]|\s(is|in|like|between)\s""", text, re.I)
        if self.definitions.find(text) or (is_name and not self._is_column(text)):
            self.on_rows.append(Condition(self._filter(text), text, is_defined=True))
            return
        for part in conjuncts(parse_shared(with_braces(text, self.definitions.find), self.data.catalog.dialect)):
            if any(map(self._is_figure, own_nodes(part))):
                self.on_metrics.append((part.copy(), text))
            else:
                self.on_rows.append(self._condition(part.copy(), text))

    def tests(self, tree: exp.Expr) -> list[Expression]:
        """The condition of `part` or `share`, which holds for one metric alone."""
        written = tree.sql(self.data.catalog.dialect)
        if any(map(self._is_figure, own_nodes(tree))):
            raise QueryError(f"part and share take a condition on rows, and not “{written[:200]}”.", "bad_query")
        return [self._condition(part.copy(), written).expression for part in conjuncts(tree)]

    def _is_column(self, text: str) -> bool:
        """A flag may stand alone, as in `NOT cancelled`."""
        name = re.sub(r"(?i)^not\s+", "", text)
        return any(table.column(name) for table in self.data.catalog.tables)

    def _is_figure(self, node: exp.Expr) -> bool:
        if name := term_name(node):
            return not isinstance(self.definitions.find(name), Filter) and not _stands_as_condition(node)
        if isinstance(node, exp.Column) and not node.table and not self._is_column(node.name):
            return isinstance(self.definitions.find(node.name), Metric | Formula)
        is_wrapper = isinstance(node, exp.Anonymous) and node.name.lower() in WRAPPERS
        return is_aggregate(node) or is_wrapper or is_of_some_rows(node)

    def _condition(self, tree: exp.Expr, written: str) -> Condition:
        if isinstance(tree, exp.Alias | exp.Literal) or any(isinstance(node, exp.Window) for node in own_nodes(tree)):
            raise QueryError(f"“{written[:200]}” is no condition on rows or on metrics.", "syntax_error")
        bound = bind(self.data, with_exact_division(tree, self.data.catalog.dialect))
        terms = [(node, name) for node in bound.tree.walk() if (name := term_name(node))]
        tree, refs = bound.tree, list(bound.refs)
        for node, name in terms:
            defined = self._filter(name)
            refs += defined.refs
            test = defined.fill(lambda ref: slot(refs.index(ref)))  # noqa: B023 (it is called at once)
            if node.find_ancestor(exp.Not):  # or the rows for which it is NULL would be on neither side
                test = exp.Coalesce(this=test, expressions=[exp.false()])
            tree = swap(tree, node, test)
        condition = Condition(Expression(tree, tuple(refs)), re.sub("[{}]", "", written))
        return replace(condition, is_defined=bool(terms))

    def _filter(self, name: str) -> Expression:
        term = self.definitions.find(name)
        if not term:
            hint = did_you_mean(name, self.definitions.filter_names)
            raise QueryError(f"No filter is named '{name[:200]}'.{hint}", "unknown_filter")
        if not isinstance(term, Filter):
            raise QueryError(f"'{name}' is a metric. Compare it, as in {{{name}}} > 100.", "unknown_filter")
        self.terms.append(also_called(term, name))
        catalog = self.data.catalog
        return bind(self.data, parse(term.sql, catalog.dialect), table_named(catalog, term.table))


def _stands_as_condition(node: exp.Expr) -> bool:
    parent = node.parent
    while isinstance(parent, exp.Paren):
        parent = parent.parent
    return (
        parent is None or isinstance(parent, exp.Not | exp.Connector) or (is_of_some_rows(parent) and node.index == 1)
    )

"""What the model wrote under the grammar, while code finishes it."""

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.core.joins import ForeignKey
from sqlagent.expert.brief import Brief
from sqlagent.sql.grammar import Sketch
from sqlagent.sql.query import Query
from sqlagent.sql.quoting import short_name


class Draft:
    def __init__(self, query: Query, brief: Brief, sketch: Sketch) -> None:
        assert isinstance(query.tree, exp.Select)
        self.query, self.select, self.brief, self.sketch = query, query.tree, brief, sketch
        self.focus, self.catalog = brief.grounding.focus, query.catalog

    def home(self, column: exp.Column) -> Table | None:
        """A bare name belongs to the FROM table, unless the sketch offered it only from another."""
        select = column.parent_select
        if column.table or select is None:
            return self.catalog.table(column.table)
        test = column.find_ancestor(exp.Predicate, exp.Select)
        plain_test = isinstance(test, exp.Predicate) and not test.find(exp.Select)
        values = [self.query.text(node) for node in test.find_all(exp.Literal)] if test and plain_test else []
        offers = (
            [t.place for slot in self.sketch.where for t in slot.tests if any(value in t.rest for value in values)],
            [(key.target, key.target_columns[0]) for key in self.sketch.keys if isinstance(test, exp.In)],
            [place for place in self.sketch.columns if select is self.select],
            [(table.name, each.name) for table in self.focus.tables for each in table.columns],
        )
        start = self._start(select)
        for places in offers:
            if homes := [table for table, name in places if name.lower() == column.name.lower()]:
                return self.catalog.table(next((table for table in homes if table.lower() == start), homes[0]))
        return None

    def table(self, name: str) -> exp.Table:
        return exp.Table(this=self.name(name))

    def column(self, table: str, name: str) -> exp.Column:
        return exp.column(self.name(name), self.name(table))

    def name(self, name: str) -> exp.Identifier:
        return exp.parse_identifier(short_name(name, self.query.dialect), self.query.dialect)

    def has_partner(self, key: ForeignKey, condition: exp.Expr | None = None) -> exp.In:
        """The test that some row points at this one along a key."""
        partners = exp.select(self.column(key.table, key.columns[0])).from_(self.table(key.table)).where(condition)
        return self.column(key.target, key.target_columns[0]).isin(query=partners)

    def _start(self, select: exp.Select) -> str:
        """The FROM table, or a table that the question names and that has every column."""
        start = select.args["from_"].name.lower()
        if select.find(exp.Count, exp.Star) or any(table.name.lower() == start for table in self.focus.named):
            return str(start)
        names = [column.name for column in select.find_all(exp.Column)]
        return next((table.name.lower() for table in self.focus.named if all(map(table.column, names))), start)

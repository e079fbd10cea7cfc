"""Turn what the embedded model wrote under the grammar into a whole query."""

import re

from sqlglot import exp

from sqlagent.agents.brief import Brief
from sqlagent.core.catalog import ForeignKey, Table
from sqlagent.core.words import content_stems, stems
from sqlagent.linking.cues import is_descending
from sqlagent.linking.focus import says
from sqlagent.sql.data import Data
from sqlagent.sql.grammar import Sketch
from sqlagent.sql.query import Query, conjuncts
from sqlagent.sql.quoting import short_name
from sqlagent.sql.repairs import complete_joins
from sqlagent.sql.repairs.printing import read, write
from sqlagent.core.errors import RefusedError

_FIGURES = {exp.Max: r"max|highest|largest|greatest", exp.Min: r"min|lowest|smallest", exp.Avg: r"average|mean"}
_FIGURE = rf"(?:{'|'.join(_FIGURES.values())})\w*"
_LISTED_FIGURES = re.compile(rf"\b{_FIGURE}(?:(?:,| and|, and) (?:the )?{_FIGURE})+")


def finish(sql: str, brief: Brief, sketch: Sketch, data: Data) -> str:
    try:
        query = read(Query(sql, data))
    except RefusedError:
        return sql  # the guard will say why
    draft = _Draft(query, brief, sketch)
    if isinstance(query.tree, exp.Select):
        draft.settle_outputs(query.tree)
    draft.choose_tables()
    if isinstance(query.tree, exp.Select):
        query.tree = draft.rule_out(query.tree) or draft.split_both(query.tree)
    return complete_joins(write(query), data, brief.question)


class _Draft:
    def __init__(self, query: Query, brief: Brief, sketch: Sketch) -> None:
        self.query, self.brief, self.sketch, self.focus = query, brief, sketch, brief.grounding.focus

    def home(self, column: exp.Column) -> Table | None:
        """A bare name belongs to the FROM table, unless the sketch offered it only from another."""
        catalog, select = self.query.catalog, column.parent_select
        if column.table or select is None:
            return catalog.table(column.table)
        start, test = select.args["from_"].name.lower(), column.find_ancestor(exp.Predicate, exp.Select)
        tested = isinstance(test, exp.Predicate) and not test.find(exp.Select)
        tests = [t for slot in self.sketch.where for t in slot.tests if tested]
        values = [self.query.text(node) for node in test.find_all(exp.Literal)] if test else []
        offers = (
            [t.place for t in tests if any(value in t.rest for value in values)],
            [(key.target, key.target_columns[0]) for key in self.sketch.keys if isinstance(test, exp.In)],
            [place for place in self.sketch.columns if select is self.query.tree],
            [(table.name, each.name) for table in self.focus.tables for each in table.columns],
        )
        for places in offers:
            if homes := [table for table, name in places if name.lower() == column.name.lower()]:
                return catalog.table(next((table for table in homes if table.lower() == start), homes[0]))
        return None

    def identifier(self, name: str) -> exp.Identifier:
        return exp.parse_identifier(short_name(name, self.query.dialect), self.query.dialect)

    def add_named_outputs(self, select: exp.Select) -> None:
        """A column that the question calls by its whole name, and that the query uses nowhere, was asked for."""
        if select.is_star or all(output.find(exp.AggFunc) for output in select.expressions):
            return
        said = content_stems(self.brief.question)
        places = {(home.name, c.name.lower()) for c in self.query.columns() if (home := self.home(c))}
        used = {
            term
            for name in (*(name for _, name in places), *(t.name for t in self.focus.tables))
            for term in stems(name)
        }
        used |= {term for column in self.query.columns() for term in stems(column.name)}
        for table, column in ((table, column) for table in self.focus.tables for column in table.columns):
            own = tuple(term for term in content_stems(column.name) if term not in stems(table.name))
            head = stems(table.name)[-1:]
            with_table = any(said[i : i + len(own) + 1] in (own + head, head + own) for i in range(len(said)))
            pointed_at = any(
                (k.table, k.columns[0].lower()) in places
                for k in self.query.catalog.keys_of(table.name)
                if k.target_columns == (column.name,) and k.target == table.name
            )
            alone = not table.is_key(column.name) and says(column.name, said) and not used.issuperset(own)
            if (
                own
                and (table.name, column.name.lower()) not in places
                and not pointed_at
                and (alone or (with_table and table in self.focus.named))
            ):
                select.append("expressions", self.column(table.name, column.name))
                used.update(own)

    def settle_groups(self, select: exp.Select) -> None:
        """Group by all that is shown, and by its key when a table's own rows are what is ranked."""
        keys = select.args["group"].expressions
        plain = [output for output in select.expressions if not output.find(exp.AggFunc)]
        subject = self.home(plain[0]) if plain and isinstance(plain[0], exp.Column) else None
        if subject and subject.primary_key and self.focus.counted and subject not in self.focus.counted:
            noun = re.escape(stems(subject.name)[-1][:-1])
            if re.search(
                rf"\b(of|for) (the|all|each) (\w+ )?{noun}\w*( (that|which|who|with|the|having|has)\b|[?.,])",
                self.brief.question,
                re.I,
            ):
                keys = [self.column(subject.name, name) for name in subject.primary_key]
        shown = [output for output in plain if output.name.lower() not in (key.name.lower() for key in keys)]
        select.group_by(*keys, *(output.copy() for output in shown), append=False, copy=False)

    def settle_direction(self, select: exp.Select) -> None:
        ordered = select.args["order"].expressions
        by_age = "age" in stems(ordered[0].this.name) or not self.is_time(ordered[0].this)
        descending = is_descending(self.brief.question, by_age)
        if len(ordered) == 1 and descending is not None and "rank" not in stems(ordered[0].this.name):
            direction = "DESC" if descending else "ASC"
            select.order_by(
                f"{self.query.text(ordered[0].this)} {direction}", append=False, copy=False, dialect=self.query.dialect
            )

    def is_time(self, node: exp.Expr) -> bool:
        return any(
            re.search("date|year|time|birth|dob|found|open|built|_at$|_on$", c.name, re.I)
            for c in node.find_all(exp.Column)
        )

    def column(self, table: str, name: str) -> exp.Column:
        return exp.column(self.identifier(name), self.identifier(table))

    def add_named_figures(self, select: exp.Select) -> None:
        """In "the highest and lowest price", each word asks for a figure."""
        calls = [output for output in select.expressions if isinstance(output, exp.Max | exp.Min | exp.Avg)]
        listed = _LISTED_FIGURES.search(self.brief.question)
        for kind, pattern in _FIGURES.items() if calls and listed else ():
            if listed and re.search(pattern, listed[0]) and not any(isinstance(call, kind) for call in calls):
                select.append("expressions", kind(this=calls[0].this.copy()))

    def rule_out(self, select: exp.Select) -> exp.Expr | None:
        """A customer with no red order is not one with an order that is not red."""
        parts = conjuncts(select.args.get("where"))
        denied = [part for part in parts if _affirmed(part) is not None] if "negation" in self.brief.cues else []
        first = next((c for output in select.expressions for c in output.find_all(exp.Column)), None)
        subject = self.home(first) if first else next(iter(self.focus.counted), None)
        tested = self.home(next(denied[0].find_all(exp.Column))) if denied else None
        if not subject or not tested:
            return None
        path = self.query.catalog.path([subject.name], tested.name) or []
        rest, affirmed = [p for p in parts if p not in denied], exp.or_(*filter(None, map(_affirmed, denied)))
        if path and path[0].target == subject.name:
            select.set("where", exp.Where(this=exp.and_(*rest, self.has_partner(path[0], affirmed).not_())))
            kept = {
                subject.name.lower(),
                *(c.table.lower() for c in select.find_all(exp.Column) if c.parent_select is select),
            }
            select.from_(exp.Table(this=self.identifier(subject.name)), copy=False)
            select.set(
                "joins", [j for j in select.args["joins"] if j.this.name.lower() in kept - {subject.name.lower()}]
            )
            return select
        if (
            not path
            and re.search(r"\b(never|no|any)\b", self.brief.question)
            and not select.find(exp.AggFunc, exp.Order)
        ):
            everything = select.copy()
            everything.set("where", exp.Where(this=exp.and_(*rest)) if rest else None)
            return exp.except_(everything, select.where(affirmed, append=False))
        return None

    def has_partner(self, key: ForeignKey, condition: exp.Expr | None = None) -> exp.In:
        own, theirs = (
            exp.column(self.identifier(columns[0]), self.identifier(name))
            for name, columns in ((key.target, key.target_columns), (key.table, key.columns))
        )
        return own.isin(query=exp.select(theirs).from_(exp.Table(this=self.identifier(key.table))).where(condition))

    def settle_outputs(self, select: exp.Select) -> None:
        select.set("expressions", list(dict.fromkeys(select.expressions)))
        self.add_named_outputs(select)
        self.add_named_figures(select)
        if "distinct" in self.brief.cues and not select.find(exp.AggFunc, exp.Group):
            select.set("distinct", exp.Distinct())
        if select.args.get("order"):
            self.settle_direction(select)
        if group := select.args.get("group"):
            self.settle_groups(select)
        if group and not select.args.get("order") and group.expressions[0].find(exp.TimeToStr):
            select.order_by(group.expressions[0].copy(), copy=False)

    def choose_tables(self) -> None:
        """Each SELECT gets the tables of its columns. The first also gets those that the question names or counts."""
        homes = {id(column): self.home(column) for column in self.query.columns()}
        everywhere = [
            *homes.values(),
            *(self.query.catalog.table(s.args["from_"].name) for s in self.query.selects() if s is not self.query.tree),
        ]
        said = {term for column in self.query.columns() for term in stems(column.name)}
        for select in self.query.selects():
            own = [column for column in select.find_all(exp.Column) if column.parent_select is select]
            start = self.query.catalog.table(select.args["from_"].name)
            tables = [table for column in own if (table := homes[id(column)])]
            counts = any(
                count.parent_select is select and (count.this is None or count.this.is_star)
                for count in select.find_all(exp.Count)
            )
            if select is self.query.tree and counts:
                tables += self.counted(select, tables)
            if start and (start in tables or not tables or select.is_star or (counts and not self.focus.counted)):
                tables.insert(0, start)
            tables = list(dict.fromkeys(tables))
            if select is self.query.tree:
                unused = [
                    t
                    for t in self.focus.named
                    if t not in [*everywhere, *tables] and not said.issuperset(stems(t.name))
                ]
                heads = {stems(table.name)[-1] for table in tables}
                self.require_partners(select, tables, [t for t in unused if stems(t.name)[-1] not in heads])
            select.from_(exp.Table(this=self.identifier(tables[0].name)), copy=False)
            select.set("joins", [exp.Join(this=exp.Table(this=self.identifier(table.name))) for table in tables[1:]])
            for column in own if len(tables) > 1 else []:
                if table := homes[id(column)]:
                    column.set("table", self.identifier(table.name))

    def require_partners(self, select: exp.Select, tables: list[Table], unused: list[Table]) -> None:
        """In "customers who have orders", a table that supplies no column still filters. A join would repeat rows."""
        for table in unused if "negation" not in self.brief.cues else []:
            path = self.query.catalog.path([each.name for each in tables], table.name) or []
            if path and any(each.name == path[0].target for each in tables):
                select.where(self.has_partner(path[0]), copy=False)

    def counted(self, select: exp.Select, tables: list[Table]) -> list[Table]:
        if self.focus.counted:
            return self.focus.counted
        # Counting a table's rows by its own key gives 1 each time, so the rows meant are those that point at it.
        group = select.args.get("group")
        for column in group.find_all(exp.Column) if group else []:
            table = self.home(column)
            found = table and table.column(column.name)
            if table and found and self.query.data.profile(table.name, found.name).is_unique:
                children = [
                    self.query.catalog.table(k.table)
                    for k in self.query.catalog.keys_of(table.name)
                    if k.target == table.name
                ]
                near = [child for child in children if child in self.focus.tables] or children
                return [] if any(child in tables for child in near) else [child for child in near[:1] if child]
        return []

    def split_both(self, select: exp.Select) -> exp.Expr:
        """No one row is in two cities, so "both" means rows of each kind."""
        parts = conjuncts(select.args.get("where"))
        tested = [part for part in parts if isinstance(part, exp.Binary) and isinstance(part.expression, exp.Literal)]
        for i, first in enumerate(tested):
            for second in tested[i + 1 :]:
                if first.this == second.this and (_exclusive(first, second) or "both" in self.brief.cues):
                    one, other = (exp.and_(*(p for p in parts if p is not left)) for left in (second, first))
                    if select.find(exp.AggFunc, exp.Order) or not self.means_both(first):
                        rest = [part for part in parts if part is not first and part is not second]
                        return select.where(*rest, exp.or_(first, second), append=False)
                    return exp.intersect(select.where(one, append=False), select.where(other, append=False))
        return select

    def means_both(self, test: exp.Expr) -> bool:
        return "both" in self.brief.cues or "either" not in self.brief.cues


def _affirmed(test: exp.Expr) -> exp.Expr | None:
    if isinstance(test, exp.NEQ):
        return exp.EQ(this=test.left.copy(), expression=test.right.copy())
    if isinstance(test, exp.Like) and test.args.get("negate"):
        return exp.Like(this=test.left.copy(), expression=test.right.copy())
    return None


def _exclusive(first: exp.Binary, second: exp.Binary) -> bool:
    if isinstance(first, exp.EQ) and isinstance(second, exp.EQ):
        return first.expression != second.expression
    low, high = (first, second) if isinstance(first, exp.GT | exp.GTE) else (second, first)
    if not (isinstance(low, exp.GT | exp.GTE) and isinstance(high, exp.LT | exp.LTE)):
        return False
    if low.expression.is_number and high.expression.is_number:
        return float(low.expression.name) > float(high.expression.name)
    return low.expression.name > high.expression.name

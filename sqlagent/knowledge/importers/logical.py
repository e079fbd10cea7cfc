"""Semantic models name things their own way. Here those names become the database's tables and columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import sqlglot
from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.core.joins import ForeignKey, shortest_chains
from sqlagent.knowledge.importers.draft import Draft, LeftOut, listed
from sqlagent.knowledge.records import Join
from sqlagent.sql.quoting import identifier

CALLS = (exp.AggFunc, exp.Filter)  # an aggregate call, bare or with its FILTER clause


@dataclass(frozen=True)
class Expression:
    """A piece of SQL as the source wrote it."""

    sql: str
    dialect: str
    bare: Literal["column", "field", "either"] = "column"  # what a name with no table before it means
    refusal: str = ""  # why nothing can be built on it

    def parse(self) -> exp.Expr:
        if self.refusal:
            raise LeftOut(self.refusal)
        if re.search(r"\{[{%]", self.sql):
            raise LeftOut("it has Jinja that cannot be resolved")
        tree = sqlglot.parse_one(self.sql, read=self.dialect)
        if tree.find(exp.WithinGroup):
            raise LeftOut("engines do not agree on ordered aggregates, such as percentiles")
        if not isinstance(tree, exp.Condition | exp.Filter) or tree.find(exp.Query, exp.Window):
            raise LeftOut("it is more than a plain expression, such as a subquery or a window function")
        if not self.dialect and _letters(tree.sql()) != _letters(self.sql):
            raise LeftOut("its SQL depends on the dialect; pass --db or --dialect")
        return tree


@dataclass(eq=False)
class Entity:
    """A logical table. Its fields, metrics and handles are by name, in lower case."""

    name: str
    table: Table
    fields: dict[str, Expression] = field(default_factory=dict)
    metrics: dict[str, Expression] = field(default_factory=dict)
    handles: dict[str, str] = field(default_factory=dict)  # its own names for related entities


class Layer:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.entities: dict[str, Entity] = {}
        self.metrics: dict[str, Expression] = {}  # those that belong to no one table
        self._links: dict[ForeignKey, Join | None] = {}  # between entities, each with its join unless that is left out

    def add(self, name: str, table: Table) -> Entity:
        self.entities[name.lower()] = Entity(name, table)
        return self.entities[name.lower()]

    def entity(self, name: str) -> Entity:
        if name.lower() not in self.entities:
            raise LeftOut(f"it needs '{name}', which is not among the imported tables")
        return self.entities[name.lower()]

    def expand(self, written: Expression, home: Entity | None, within: tuple[Expression, ...] = ()) -> exp.Expr:
        """The expression over real columns. In `meta`, a column has its `entities`, and an aggregate its `home`."""
        within = (*within, written)

        def resolve(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column):
                return node
            if node.args.get("db"):
                raise LeftOut(f"'{node.sql()}' reaches through several tables")
            owner, inner = self._meaning(node, written, home, within)
            if inner is None:
                return self._column(node, owner, within[0].dialect)
            tree = self.expand(inner, owner, within)
            if inner.dialect != written.dialect and not isinstance(tree, exp.Column):
                raise LeftOut("its parts are written in different dialects")
            if owner and not tree.find(exp.AggFunc):  # a field has a value for each of its owner's rows
                tree.meta["entities"] = {owner.name, *tree.meta.get("entities", ())}
            return exp.Paren(this=tree) if isinstance(tree, exp.Binary | exp.Predicate | exp.Unary) else tree

        tree = written.parse()
        if home:
            for call in tree.find_all(*CALLS):
                call.meta["home"] = home.name
        return tree.transform(resolve)

    def _meaning(
        self, node: exp.Column, written: Expression, home: Entity | None, within: tuple[Expression, ...]
    ) -> tuple[Entity | None, Expression | None]:
        if node.meta.get("stored"):  # the source says that it is no field
            return home, None
        name = node.name.lower()
        handles = home.handles if home else {}
        owner = self.entity(handles.get(node.table.lower(), node.table)) if node.table else home
        if owner is home and node.table.lower() in handles:
            raise LeftOut(f"'{node.sql()}' reads another row of the same table")
        aggregated = node.find_ancestor(*CALLS)
        if owner is None:
            if not aggregated and name in self.metrics:
                return None, _unless_circular(self.metrics[name], within)
            owners = [each for each in self.entities.values() if name in (*each.fields, *each.metrics)]
            if len(owners := owners or list(self.entities.values())) != 1:
                raise LeftOut(f"it does not say which table '{node.name}' is of")
            owner = owners[0]
        inner = owner.fields.get(name) if node.table or written.bare != "column" or home is None else None
        if not aggregated and any(written is each for each in (*owner.metrics.values(), *self.metrics.values())):
            inner = owner.metrics.get(name, inner)
        elif inner is None and name in owner.metrics and name not in owner.fields and node.table:
            inner = owner.metrics[name] if not owner.table.column(name) else None
        if inner is None or inner is written:
            return owner, None
        if written.bare == "either" and not node.table and shadows(owner, name):
            raise LeftOut(f"'{node.name}' is both a column and a field with another meaning")
        return owner, _unless_circular(inner, within)

    def _column(self, node: exp.Column, owner: Entity | None, dialect: str) -> exp.Column:
        assert owner
        name = self._spelt(self.draft.column(owner.table, node.name), dialect, node.this.quoted)
        column = exp.Column(this=name, table=self._spelt(owner.table.bare_name, dialect))
        column.meta["entities"] = {owner.name}
        return column

    def _spelt(self, name: str, dialect: str, quoted: bool = False) -> exp.Identifier:
        if self.draft.data:
            return identifier(name, dialect)
        return exp.to_identifier(name, quoted=quoted or None)

    def source(self, table: Table, dialect: str) -> exp.Table:
        schema = self._spelt(table.schema, dialect) if table.schema else None
        return exp.Table(this=self._spelt(table.bare_name, dialect), db=schema)

    def plain_column(self, entity: Entity, name: str) -> str:
        """The column behind a field, or behind a name that is no field."""
        if name.lower() not in entity.fields:
            return self.draft.column(entity.table, name)
        tree = self.expand(entity.fields[name.lower()], entity).unnest()
        if not isinstance(tree, exp.Column) or entities_in(tree) != {entity.name}:
            raise LeftOut(f"'{name}' is computed, so it can serve only inside metrics, filters and queries")
        return tree.name

    def date_column(self, entity: Entity, written: Expression) -> str:
        """As `table.column`. Cutting off the time of day moves no row to another day, so it may do that."""
        tree = self.expand(written, entity).unnest()
        while _only_drops_the_time(tree):
            tree = tree.this.unnest()
        if not isinstance(tree, exp.Column) or entities_in(tree) != {entity.name}:
            raise LeftOut("its date is computed, and a metric's date must be a column")
        return f"{entity.table.name}.{tree.name}"

    def describe(self, entity: Entity, name: str, description: Any, synonyms: Any) -> None:
        names = [name.replace("_", " "), *listed(synonyms)]
        self.draft.describe_column(entity.table, self.plain_column(entity, name), description, synonyms=names)

    def join(self, many: str, columns: list[str], one: str, keys: list[str], refusal: str = "") -> None:
        """Add a relationship. One that is left out still counts as a way between its tables."""
        link = ForeignKey(many.lower(), tuple(columns), one.lower(), tuple(keys))
        self._links[link] = None
        if refusal:
            raise LeftOut(refusal)
        left, right = self.entity(many), self.entity(one)
        own, theirs = [self.plain_column(left, c) for c in columns], [self.plain_column(right, c) for c in keys]
        self._links[link] = self.draft.join(left.table, own, right.table, theirs)

    def finest(self, names: Iterable[str]) -> Entity:
        """The entity whose rows each point at one row of all the others."""
        names = sorted(names)
        for name in names:
            if all(self._ways(name, other) for other in names):
                return self.entity(name)
        raise LeftOut(f"one aggregate reads {' and '.join(names)}, and no relationship leads from one to the rest")

    def hold_way(self, start: Entity, goal: Entity, through: Sequence[str] = ()) -> None:
        """Raises unless a query here will join the two as the source does: by the keys `through`, if it says."""
        ways = self._ways(start.name, goal.name)
        if not ways:
            raise LeftOut(f"it needs '{goal.name}', which the rows of '{start.name}' do not point at")
        joins = [self._links[link] for link in ways[0]]
        if None in joins:
            raise LeftOut(f"it needs a join from '{start.name}' to '{goal.name}' that is left out")
        is_as_said = not through or [link.columns[0] for link in ways[0]] == list(through)
        if len(ways) > 1 or not is_as_said or self.draft.ways(start.table, goal.table) != [joins]:
            raise LeftOut(f"'{start.name}' leads to '{goal.name}' in more than one way, and a term cannot choose")

    def _ways(self, start: str, goal: str) -> list[tuple[ForeignKey, ...]]:
        def links_from(name: str) -> list[ForeignKey]:
            return [link for link in self._links if link.table == name]

        return [chain for _, chain in shortest_chains([start.lower()], [goal.lower()], links_from)]


def entities_in(tree: exp.Expr) -> set[str]:
    """The entities that an expanded expression reads."""
    return {name for node in tree.walk() for name in node.meta.get("entities", ())}


def shadows(entity: Entity, name: str) -> bool:
    """Whether a field has the name of a real column, and another value."""
    if name not in entity.fields:
        return False
    tree = entity.fields[name].parse().unnest()
    if isinstance(tree, exp.Column) and tree.name.lower() == name:
        return False
    return bool(entity.table.column(name)) or any(each.name.lower() == name for each in tree.find_all(exp.Column))


def _unless_circular(inner: Expression, within: tuple[Expression, ...]) -> Expression:
    if any(inner is each for each in within):
        raise LeftOut("it is defined by itself")
    return inner


def _only_drops_the_time(node: exp.Expr) -> bool:
    if isinstance(node, exp.Cast):
        return node.to.is_type("date")
    if isinstance(node, exp.DateTrunc | exp.TimestampTrunc):
        return node.text("unit").lower() == "day" and not node.args.get("zone")
    if isinstance(node, exp.Date | exp.TsOrDsToDate):
        return len(list(node.iter_expressions())) == 1
    return False


def _letters(sql: str) -> list[str]:
    return [word for word in re.findall(r"\w+", sql.lower()) if word != "not"]  # printing moves NOT

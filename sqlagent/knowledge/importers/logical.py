"""Semantic models name things their own way. Here those names become the database's tables and columns."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

import sqlglot
from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.knowledge.importers.draft import Draft, LeftOut, listed, text
from sqlagent.knowledge.records import Filter, Metric
from sqlagent.sql.guard import guard
from sqlagent.sql.quoting import identifier


@dataclass(frozen=True)
class Formula:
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
        if not isinstance(tree, exp.Condition | exp.Filter) or tree.find(exp.Query, exp.Window):
            raise LeftOut("it is more than a plain expression, such as a subquery or a window function")
        if not self.dialect and _letters(tree.sql()) != _letters(self.sql):
            raise LeftOut("its SQL depends on the dialect; pass --db or --dialect")
        return tree


@dataclass(eq=False)
class Entity:
    """A logical table. Its fields and metrics are by name, in lower case."""

    name: str
    table: Table
    fields: dict[str, Formula] = field(default_factory=dict)
    metrics: dict[str, Formula] = field(default_factory=dict)


class Layer:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.entities: dict[str, Entity] = {}
        self.metrics: dict[str, Formula] = {}  # those that belong to no one table

    def add(self, name: str, table: Table) -> Entity:
        self.entities[name.lower()] = Entity(name, table)
        return self.entities[name.lower()]

    def entity(self, name: str) -> Entity:
        if name.lower() not in self.entities:
            raise LeftOut(f"it needs '{name}', which is not among the imported tables")
        return self.entities[name.lower()]

    def expand(self, formula: Formula, home: Entity | None, within: tuple[Formula, ...] = ()) -> exp.Expr:
        """The expression over real columns, with the entities that it passes through in `meta`."""
        within = (*within, formula)

        def resolve(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column):
                return node
            if node.args.get("db"):
                raise LeftOut(f"'{node.sql()}' reaches into another table")
            owner, inner = self._meaning(node, formula, home, within)
            if inner is None:
                return self._column(node, owner, within[0].dialect)
            tree = self.expand(inner, owner, within)
            if inner.dialect != formula.dialect and not isinstance(tree, exp.Column):
                raise LeftOut("its parts are written in different dialects")
            if owner:
                tree.meta["entities"] = {owner.name, *tree.meta.get("entities", ())}  # COUNT(*) has no column to tell
            return exp.Paren(this=tree) if isinstance(tree, exp.Binary | exp.Predicate | exp.Unary) else tree

        return formula.parse().transform(resolve)

    def _meaning(
        self, node: exp.Column, formula: Formula, home: Entity | None, within: tuple[Formula, ...]
    ) -> tuple[Entity | None, Formula | None]:
        name = node.name.lower()
        owner = self.entity(node.table) if node.table else home
        aggregated = node.find_ancestor(exp.AggFunc, exp.Filter)
        if owner is None:
            if not aggregated and name in self.metrics:
                return None, self.metrics[name]
            owners = [each for each in self.entities.values() if name in (*each.fields, *each.metrics)]
            if len(owners := owners or list(self.entities.values())) != 1:
                raise LeftOut(f"it does not say which table '{node.name}' is of")
            owner = owners[0]
        inner = owner.fields.get(name) if node.table or formula.bare != "column" or home is None else None
        if not aggregated and any(formula is each for each in (*owner.metrics.values(), *self.metrics.values())):
            inner = owner.metrics.get(name, inner)
        elif inner is None and name in owner.metrics and name not in owner.fields and node.table:
            inner = owner.metrics[name] if not owner.table.column(name) else None
        if inner is None or inner is formula:
            return owner, None
        if any(inner is each for each in within):
            raise LeftOut("it is defined by itself")
        if formula.bare == "either" and not node.table and shadows(owner, name):
            raise LeftOut(f"'{node.name}' is both a column and a field with another meaning")
        return owner, inner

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
        if not isinstance(tree, exp.Column) or tree.meta["entities"] != {entity.name}:
            raise LeftOut(f"'{name}' is computed, so it can serve only inside metrics, filters and queries")
        return tree.name

    def describe(self, entity: Entity, name: str, description: Any, synonyms: Any) -> None:
        names = [name.replace("_", " "), *listed(synonyms)]
        self.draft.describe_column(entity.table, self.plain_column(entity, name), description, synonyms=names)

    def join(self, many: str, columns: list[str], one: str, keys: list[str]) -> None:
        left, right = self.entity(many), self.entity(one)
        own, theirs = [self.plain_column(left, c) for c in columns], [self.plain_column(right, c) for c in keys]
        self.draft.join(left.table, own, right.table, theirs)

    def metric(
        self, name: str, formula: Formula, home: Entity | None, description: Any, synonyms: Any, where: str = ""
    ) -> None:
        tree = self.expand(formula, home)
        calls = list(tree.find_all(exp.AggFunc))
        if any(call.find_ancestor(exp.AggFunc) for call in calls):
            raise LeftOut("it aggregates twice")
        if not calls or any(not column.find_ancestor(exp.AggFunc, exp.Filter) for column in tree.find_all(exp.Column)):
            raise LeftOut("it is not an aggregate")
        entity = self._only_entity(tree, home)
        sql = self._final(tree, entity, formula.dialect, condition=False)
        if where:
            condition = self.expand(Formula(where, formula.dialect), entity)
            where = self._final(condition, self._only_entity(condition, entity), formula.dialect, condition=True)
        about = {"description": text(description), "table": entity.table.name}
        self.draft.term(Metric, name, synonyms, sql=sql, where=where, **about)

    def filter(self, name: str, formula: Formula, home: Entity, description: Any, synonyms: Any) -> None:
        tree = self.expand(formula, home)
        if tree.find(exp.AggFunc):
            raise LeftOut("it is a condition on groups, not on rows")
        sql = self._final(tree, self._only_entity(tree, home), formula.dialect, condition=True)
        self.draft.term(Filter, name, synonyms, sql=sql, description=text(description), table=home.table.name)

    def _only_entity(self, tree: exp.Expr, home: Entity | None) -> Entity:
        names = {name for node in tree.walk() for name in node.meta.get("entities", ())}
        names = names | {home.name} if home else names or {each.name for each in self.entities.values()}
        if len(names) != 1:
            raise LeftOut(f"it is not over one table ({', '.join(sorted(names))})")
        return self.entity(names.pop())

    def _final(self, tree: exp.Expr, entity: Entity, dialect: str, condition: bool) -> str:
        """The expression in the database's dialect, once the database has accepted it."""
        sql, source = tree.sql(dialect, comments=False), self.source(entity.table, dialect).sql(dialect)
        query = f"SELECT 1 FROM {source} WHERE {sql}" if condition else f"SELECT {sql} FROM {source}"
        guard(query, dialect)
        if not self.draft.data:
            return sql
        query = self.draft.translated(query, dialect)
        # Cut from the text, since printing a translation again may undo it.
        if condition:
            start, sql = re.split(r"\sWHERE\s", query, maxsplit=1)
            self.draft.data.execute(f"{start} WHERE 1 = 0 AND ({sql})")
            return sql
        self.draft.data.execute(f"{query} WHERE 1 = 0")
        return query.removeprefix("SELECT").rpartition(" FROM ")[0].strip()


def shadows(entity: Entity, name: str) -> bool:
    """Whether a field has the name of a real column, and another value."""
    if name not in entity.fields:
        return False
    tree = entity.fields[name].parse().unnest()
    if isinstance(tree, exp.Column) and tree.name.lower() == name:
        return False
    return bool(entity.table.column(name)) or any(each.name.lower() == name for each in tree.find_all(exp.Column))


def _letters(sql: str) -> list[str]:
    return [word for word in re.findall(r"\w+", sql.lower()) if word != "not"]  # printing moves NOT

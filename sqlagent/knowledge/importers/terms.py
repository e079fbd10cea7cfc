"""A semantic model's metrics and filters as the knowledge base's terms, once the database has accepted their SQL."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from sqlagent.knowledge.importers.draft import LeftOut, listed, text
from sqlagent.knowledge.importers.logical import CALLS, Entity, Expression, Layer, entities_in
from sqlagent.knowledge.records import Filter, Formula, Metric
from sqlagent.sql.guard import guard

# Every engine spells these alike.
_PORTABLE = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Paren, exp.Nullif, exp.Column, exp.Identifier)


@dataclass(frozen=True)
class Tried:
    """A figure, and a query that gives a value of its type without reading a row."""

    figure: Metric | Formula
    trial: str


@dataclass(frozen=True)
class Part:
    """What a name in a formula stands for."""

    written: str  # such as `year_ago({revenue})`
    trial: str


def add_metric(
    layer: Layer, name: str, written: Expression, home: Entity | None, description: Any, synonyms: Any, time: str = ""
) -> None:
    """One metric or, where its aggregates are over several tables, a formula with a part for each aggregate."""
    tree = layer.expand(written, home)
    calls = _aggregate_calls(tree)
    grains = [_grain(layer, call, tree) for call in calls]
    if len(set(grains)) == 1:
        found = aggregate(layer, name, tree, grains[0], written.dialect, time=time)
    else:
        parts = {}
        for number, (call, grain) in enumerate(zip(calls, grains, strict=True), 1):
            part = aggregate(layer, f"{name} part {number}", call, grain, written.dialect)
            parts[f"part_{number}"] = Part(f"{{{layer.draft.part(part.figure, name)}}}", part.trial)
            call.replace(exp.column(f"part_{number}"))
        found = formula(layer, name, tree, parts, written.dialect)
    layer.draft.term(found.figure, description, synonyms)


def add_filter(layer: Layer, name: str, written: Expression, home: Entity, description: Any, synonyms: Any) -> None:
    sql = _condition(layer, written, home)
    layer.draft.term(Filter(name=name, table=home.table.name, sql=sql), description, synonyms)


def distinct_name(name: str, holder: dict[str, Any], holders: Iterable[dict[str, Any]], key: str = "metrics") -> str:
    """A name that several tables or cubes use gets its holder's before it."""
    everyones = [text(metric.get("name")).lower() for each in holders for metric in listed(each.get(key))]
    return f"{holder['name']} {name}" if everyones.count(name.lower()) > 1 else name


def aggregate(
    layer: Layer, name: str, tree: exp.Expr, home: Entity, dialect: str, where: str = "", **timing: Any
) -> Tried:
    """An expanded expression, all of whose aggregates are over the rows of `home`."""
    _aggregate_calls(tree)
    query = _accepted(layer, f"SELECT {tree.sql(dialect, comments=False)} {_from(layer, tree, home, dialect)}", dialect)
    trial = f"{query} WHERE 1 = 0"
    _try(layer, trial)
    # Cut from the text, since printing a translation again may undo it.
    sql = query.removeprefix("SELECT").rpartition(" FROM ")[0].strip()
    where = where and _condition(layer, Expression(where, dialect), home)
    return Tried(Metric(name=name, table=home.table.name, sql=sql, where=where, **timing), trial)


def formula(layer: Layer, name: str, tree: exp.Expr, parts: dict[str, Part], dialect: str) -> Tried:
    """An expression whose columns are the names of `parts`, in lower case."""
    used: list[Part] = []

    def marked(node: exp.Expr) -> exp.Expr:
        if isinstance(node, CALLS):
            raise LeftOut("it aggregates twice")
        if not isinstance(node, exp.Column):
            return node
        if node.name.lower() not in parts:
            raise LeftOut(f"'{node.name}' is not among its input metrics")
        used.append(parts[node.name.lower()])
        return exp.column(f"part_{len(used) - 1}_")

    tree = tree.transform(marked)
    if not used:
        raise LeftOut("it uses no metric")
    query = f"SELECT {tree.sql(dialect, comments=False)}"
    is_portable = all(isinstance(node, _PORTABLE) or node.is_number for node in tree.walk())
    if not is_portable:
        query = _accepted(layer, query, dialect)
    mark = re.compile(r"\bpart_(\d+)_\b")
    trial = mark.sub(lambda found: f"({used[int(found[1])].trial})", query)
    if not is_portable:
        _try(layer, trial)
    written = mark.sub(lambda found: used[int(found[1])].written, query.removeprefix("SELECT").strip())
    return Tried(Formula(name=name, formula=written), trial)


def _aggregate_calls(tree: exp.Expr) -> list[exp.Expr]:
    if any(call.find_ancestor(exp.AggFunc) for call in tree.find_all(exp.AggFunc)):
        raise LeftOut("it aggregates twice")
    calls: list[exp.Expr] = [call for call in tree.find_all(*CALLS, bfs=False) if not call.find_ancestor(*CALLS)]
    if not calls or any(not column.find_ancestor(*CALLS) for column in tree.find_all(exp.Column)):
        raise LeftOut("it is not an aggregate")
    return calls


def _grain(layer: Layer, call: exp.Expr, whole: exp.Expr) -> Entity:
    """The entity whose rows an aggregate counts."""
    if "home" in call.meta:
        return layer.entity(call.meta["home"])
    if entities_in(call):
        return layer.finest(entities_in(call))
    names = entities_in(whole) or set(layer.entities)
    if len(names) != 1:
        raise LeftOut(f"it does not say which table's rows {call.sql()} is over")
    return layer.entity(names.pop())


def _condition(layer: Layer, written: Expression, home: Entity) -> str:
    tree, dialect = layer.expand(written, home), written.dialect
    if tree.find(exp.AggFunc):
        raise LeftOut("it is a condition on groups, not on rows")
    query = f"SELECT 1 {_from(layer, tree, home, dialect)} WHERE {tree.sql(dialect, comments=False)}"
    start, sql = re.split(r"\sWHERE\s", _accepted(layer, query, dialect), maxsplit=1)
    _try(layer, f"{start} WHERE 1 = 0 AND ({sql})")
    return sql


def _from(layer: Layer, tree: exp.Expr, home: Entity, dialect: str) -> str:
    """A clause that gives each column a table. Raises unless each table is reached as the source reaches it."""
    others = [layer.entity(name) for name in sorted(entities_in(tree) - {home.name})]
    for other in others:
        layer.hold_way(home, other)
    return "FROM " + " CROSS JOIN ".join(layer.source(each.table, dialect).sql(dialect) for each in (home, *others))


def _accepted(layer: Layer, query: str, dialect: str) -> str:
    """In the database's dialect, if there is one."""
    guard(query, dialect)
    return layer.draft.translated(query, dialect)


def _try(layer: Layer, query: str) -> None:
    if layer.draft.data:
        layer.draft.data.execute(query)

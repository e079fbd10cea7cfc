"""Wren's modelling definition language (MDL)."""

from typing import Any

from sqlglot import exp
from sqlglot.dialects import DIALECT_MODULE_NAMES

from sqlagent.core.catalog import Table
from sqlagent.knowledge.importers.draft import Draft, LeftOut, is_true, listed, text
from sqlagent.knowledge.importers.logical import Entity, Expression, Layer
from sqlagent.knowledge.importers.logical_queries import on_base_tables, table_behind
from sqlagent.knowledge.importers.terms import add_metric, distinct_name

Node = dict[str, Any]


def read_wren(mdl: Node, draft: Draft, pairs: list[Node] | None = None) -> None:
    """`pairs` are a project's confirmed questions, whose SQL reads the models."""
    engine = text(mdl.get("dataSource")).lower().replace("mssql", "tsql")
    layer, dialect = Layer(draft), engine if engine in DIALECT_MODULE_NAMES else draft.dialect
    found = []
    for model in mdl["models"]:
        with draft.entry(f"model '{model.get('name')}'"):
            found.append((_entity(model, layer, dialect), model))
    for entity, model in found:
        _describe_columns(model, entity, layer)
    for link in listed(mdl.get("relationships")):
        with draft.entry(f"relationship '{link.get('name')}'"):
            _relationship(link, layer, dialect)
    older = [metric | {"measures": metric.get("measure")} for metric in listed(mdl.get("metrics"))]
    cubes = [*listed(mdl.get("cubes")), *older]
    for cube in cubes:
        with draft.entry(f"cube '{cube.get('name')}'"):
            _cube(cube, cubes, layer, dialect)
    for pair in pairs or ():
        with draft.entry(f"question '{text(pair.get('nl'))}'"):
            draft.example(pair["nl"], on_base_tables(pair["sql"], layer, dialect, lambda table: table.name), dialect)
    for kind in ("views", "cumulativeMetrics", "enumDefinitions"):
        for entry in listed(mdl.get(kind)):
            draft.leave(f"'{entry.get('name')}'", f"Wren's {kind} have no counterpart here")


def _about(entry: Node) -> tuple[Any, list[str]]:
    properties = entry.get("properties") or {}
    return properties.get("description") or entry.get("description"), listed(properties.get("displayName"))


def _entity(model: Node, layer: Layer, dialect: str) -> Entity:
    if model.get("rowLevelAccessControls"):
        raise LeftOut("its row-level access rules cannot be carried over, and they change its figures")
    entity = layer.add(model["name"], _table(model, layer.draft, dialect))
    layer.draft.describe_table(entity.table, *_about(model))
    for column in listed(model.get("columns")):
        name = column["name"]
        if column.get("relationship"):
            entity.handles[name.lower()] = column["type"]
            continue
        sql = column.get("expression") or exp.to_identifier(name).sql(dialect)
        refusal = f"'{name}' has an access rule" if column.get("columnLevelAccessControl") else ""
        is_calculated = is_true(column.get("isCalculated"))
        entity.fields[name.lower()] = Expression(sql, dialect, "field" if is_calculated else "column", refusal)
    return entity


def _table(model: Node, draft: Draft, dialect: str) -> Table:
    if model.get("refSql"):
        return table_behind(model["refSql"], dialect, draft)
    if not model.get("tableReference"):
        raise LeftOut("it names no table")
    return draft.table(model["tableReference"]["table"], text(model["tableReference"].get("schema")))


def _describe_columns(model: Node, entity: Entity, layer: Layer) -> None:
    for column in listed(model.get("columns")):
        with layer.draft.entry(f"column '{entity.name}.{column['name']}'"):
            if is_true(column.get("isHidden")):
                raise LeftOut("it is hidden; to hide it here too, use --exclude")
            if not column.get("relationship"):
                layer.describe(entity, column["name"], *_about(column))


def _relationship(link: Node, layer: Layer, dialect: str) -> None:
    kind, tree = link["joinType"].upper(), Expression(link["condition"], dialect or "duckdb").parse().unnest()
    many, one = reversed(link["models"]) if kind == "ONE_TO_MANY" else link["models"]
    pairs = []
    for part in tree.flatten() if isinstance(tree, exp.And) else [tree]:
        sides = {side.table.lower(): side.name for side in part.iter_expressions() if isinstance(side, exp.Column)}
        compares_the_two = isinstance(part, exp.EQ) and sorted(sides) == sorted((many.lower(), one.lower()))
        if kind == "MANY_TO_MANY" or not compares_the_two:
            return layer.join(many, [], one, [], "it is not a many-to-one join on equal columns of two models")
        pairs.append(sides)
    return layer.join(many, [each[many.lower()] for each in pairs], one, [each[one.lower()] for each in pairs])


def _cube(cube: Node, cubes: list[Node], layer: Layer, dialect: str) -> None:
    draft, entity, measures = layer.draft, layer.entity(cube["baseObject"]), listed(cube["measures"])
    entity.metrics = {each["name"].lower(): Expression(each["expression"], dialect, "field") for each in measures}
    time = ""
    with draft.entry(f"the time dimensions of cube '{cube['name']}'"):
        time = _date(cube, entity, layer, dialect)
    for measure in measures:
        with draft.entry(f"measure '{cube['name']}.{measure['name']}'"):
            name = distinct_name(measure["name"], cube, cubes, "measures")
            add_metric(layer, name, entity.metrics[measure["name"].lower()], entity, *_about(measure), time=time)
    for dimension in listed(cube.get("dimensions") or cube.get("dimension")):
        with draft.entry(f"dimension '{cube['name']}.{dimension['name']}'"):
            tree = Expression(dimension.get("expression") or dimension["name"], dialect).parse().unnest()
            if not isinstance(tree, exp.Column):
                raise LeftOut("it is computed, and only columns can be described")
            description, synonyms = _about(dimension)
            layer.describe(entity, tree.name, description, [dimension["name"].replace("_", " "), *synonyms])
    for name in cube.get("hierarchies") or ():
        draft.leave(f"hierarchy '{cube['name']}.{name}'", "Wren's hierarchies have no counterpart here")


def _date(cube: Node, entity: Entity, layer: Layer, dialect: str) -> str:
    dates = [each["expression"] for each in listed(cube.get("timeDimensions"))]
    dates += [each["refColumn"] for each in listed(cube.get("timeGrain"))]
    if len(dates) > 1:
        raise LeftOut("a metric has one date, so choose it with 'time'")
    return layer.date_column(entity, Expression(dates[0], dialect, "field")) if dates else ""

"""Wren's modelling definition language (MDL), as JSON."""

from typing import Any

from sqlglot import exp
from sqlglot.dialects import DIALECT_MODULE_NAMES

from sqlagent.knowledge.importers.draft import Draft, LeftOut, is_true, listed, text
from sqlagent.knowledge.importers.logical import Formula, Layer


def read_wren(mdl: dict[str, Any], draft: Draft) -> None:
    engine = text(mdl.get("dataSource")).lower().replace("mssql", "tsql")
    layer, dialect = Layer(draft), engine if engine in DIALECT_MODULE_NAMES else draft.dialect
    for model in mdl["models"]:
        with draft.entry(f"model '{model.get('name')}'"):
            _model(model, layer, dialect)
    for link in listed(mdl.get("relationships")):
        with draft.entry(f"relationship '{link.get('name')}'"):
            _relationship(link, layer, dialect)
    for cube in (*listed(mdl.get("cubes")), *listed(mdl.get("metrics"))):
        with draft.entry(f"cube '{cube.get('name')}'"):
            _cube(cube, layer, dialect)
    for kind in ("views", "cumulativeMetrics", "enumDefinitions"):
        for entry in listed(mdl.get(kind)):
            draft.leave(f"'{entry.get('name')}'", f"Wren's {kind} have no counterpart here")


def _about(entry: dict[str, Any]) -> tuple[Any, list[str]]:
    properties = entry.get("properties") or {}
    return properties.get("description"), listed(properties.get("displayName"))


def _model(model: dict[str, Any], layer: Layer, dialect: str) -> None:
    draft, reference = layer.draft, model.get("tableReference")
    if not reference:
        raise LeftOut("it is a query, not a table")
    if model.get("rowLevelAccessControls"):
        raise LeftOut("its row-level access rules cannot be carried over, and they change its figures")
    entity = layer.add(model["name"], draft.table(reference["table"], text(reference.get("schema"))))
    draft.describe_table(entity.table, *_about(model))
    columns = [column for column in listed(model.get("columns")) if not column.get("relationship")]
    for column in columns:
        sql = column.get("expression") or exp.to_identifier(column["name"]).sql(dialect)
        refusal = f"'{column['name']}' has an access rule" if column.get("columnLevelAccessControl") else ""
        formula = Formula(sql, dialect, "field" if is_true(column.get("isCalculated")) else "column", refusal)
        entity.fields[column["name"].lower()] = formula
    for column in columns:
        with draft.entry(f"column '{entity.name}.{column['name']}'"):
            if is_true(column.get("isHidden")):
                raise LeftOut("it is hidden; to hide it here too, use --exclude")
            layer.describe(entity, column["name"], *_about(column))


def _relationship(link: dict[str, Any], layer: Layer, dialect: str) -> None:
    kind, tree = link["joinType"].upper(), Formula(link["condition"], dialect or "duckdb").parse().unnest()
    many, one = reversed(link["models"]) if kind == "ONE_TO_MANY" else link["models"]
    pairs = []
    for part in tree.flatten() if isinstance(tree, exp.And) else [tree]:
        sides = {side.table.lower(): side.name for side in part.iter_expressions() if isinstance(side, exp.Column)}
        if (
            kind == "MANY_TO_MANY"
            or not isinstance(part, exp.EQ)
            or sorted(sides) != sorted((many.lower(), one.lower()))
        ):
            raise LeftOut("it is not a many-to-one join on equal columns of two models")
        pairs.append(sides)
    layer.join(many, [each[many.lower()] for each in pairs], one, [each[one.lower()] for each in pairs])


def _cube(cube: dict[str, Any], layer: Layer, dialect: str) -> None:
    entity, measures = layer.entity(cube["baseObject"]), listed(cube.get("measures") or cube["measure"])
    entity.metrics = {each["name"].lower(): Formula(each["expression"], dialect, "field") for each in measures}
    for measure in measures:
        with layer.draft.entry(f"measure '{cube['name']}.{measure['name']}'"):
            layer.metric(measure["name"], entity.metrics[measure["name"].lower()], entity, *_about(measure))

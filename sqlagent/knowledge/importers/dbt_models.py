"""dbt's semantic models: their dimensions, and the joins that their entities make."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlagent.core.catalog import Table
from sqlagent.knowledge.importers.draft import LeftOut, is_true, listed, text
from sqlagent.knowledge.importers.logical import Entity, Expression, Layer

Node = dict[str, Any]
_ONE_ROW = ("primary", "unique")  # the kinds of entity that no two rows share


@dataclass(eq=False)
class SemanticModel:
    node: Node
    entity: Entity
    keys: dict[str, str]  # the kind of each of dbt's entities
    dimensions: dict[str, Node]

    @property
    def name(self) -> str:
        return self.entity.name

    def is_named_by(self, key: str) -> bool:
        """Whether `key__dimension` means one of its own dimensions."""
        return key == self.node.get("primary_entity") or self.keys.get(key, "foreign") != "foreign"

    def date_of(self, measure: Node) -> str:
        """The name of the time dimension that a measure is counted on."""
        return text(measure.get("agg_time_dimension") or (self.node.get("defaults") or {}).get("agg_time_dimension"))

    def grain_of(self, dimension: str) -> str:
        given = self.dimensions.get(dimension, {}).get("type_params") or {}
        return text(given.get("time_granularity") or "day").lower()


def read_models(nodes: list[Node], table_of: Callable[[str], Table], layer: Layer, dialect: str) -> list[SemanticModel]:
    draft, models = layer.draft, []
    for node in nodes:
        with draft.entry(f"semantic model '{node.get('name')}'"):
            require_enabled(node)
            entities, dimensions = listed(node.get("entities")), listed(node.get("dimensions"))
            fields = {each["name"].lower(): Expression(sql_of(each), dialect) for each in (*dimensions, *entities)}
            entity = layer.add(node["name"], table_of(node["model"]))
            entity.fields = fields
            keys = {each["name"]: kind_of(each) for each in entities}
            models.append(SemanticModel(node, entity, keys, {each["name"]: each for each in dimensions}))
    for model in sorted(models, key=lambda model: model.name):
        _describe(model, layer)
        for key in model.keys:
            _join(model, key, models, layer)
    return models


def _describe(model: SemanticModel, layer: Layer) -> None:
    with layer.draft.entry(f"the description of '{model.name}'"):
        layer.draft.describe_table(model.entity.table, rendered(model.node.get("description")))
    for name, dimension in model.dimensions.items():
        with layer.draft.entry(f"dimension '{model.name}.{name}'"):
            layer.describe(model.entity, name, rendered(dimension.get("description")), dimension.get("label"))
    for key in listed(model.node.get("entities")):
        if key.get("description"):
            with layer.draft.entry(f"the description of the entity '{key['name']}' of '{model.name}'"):
                column = layer.plain_column(model.entity, key["name"])
                layer.draft.describe_column(model.entity.table, column, rendered(key["description"]))


def _join(many: SemanticModel, key: str, models: list[SemanticModel], layer: Layer) -> None:
    what = f"the entity '{key}' of '{many.name}'"
    targets = [each for each in models if each is not many and each.keys.get(key) in _ONE_ROW]
    if many.keys[key] == "natural":
        layer.draft.leave(what, "a join to it depends on the dates between which a row is valid")
    elif many.keys[key] == "foreign" and not targets:
        layer.draft.leave(what, "no imported semantic model has it as a primary or unique entity")
    for one in targets:
        if _points_at(many, one, key, layer):
            with layer.draft.entry(what):
                is_partitioned = _partitions(many) & _partitions(one)
                refusal = f"dbt joins it to '{one.name}' on their partitions too" if is_partitioned else ""
                layer.join(many.name, [key], one.name, [key], refusal)


def _points_at(many: SemanticModel, one: SemanticModel, key: str, layer: Layer) -> bool:
    """Of two models that both have one row for each key, only one may point at the other."""
    if many.keys[key] not in _ONE_ROW:
        return True
    if many.entity.table.name == one.entity.table.name:
        return False
    if any(len(way) == 1 for way in layer.draft.ways(one.entity.table, many.entity.table)):
        return False
    if any(len(way) == 1 for way in layer.draft.ways(many.entity.table, one.entity.table)):
        return True
    return (many.keys[key] == "unique", many.name) > (one.keys[key] == "unique", one.name)


def _partitions(model: SemanticModel) -> set[str]:
    return {name for name, each in model.dimensions.items() if is_true(each.get("is_partition"))}


def require_enabled(node: Node) -> None:
    if text((node.get("config") or {}).get("enabled")).lower() == "false":
        raise LeftOut("it is disabled")


def kind_of(node: Node) -> str:
    return text(node.get("type")).lower()


def sql_of(node: Node) -> str:
    return str(node["name"] if node.get("expr") in (None, "") else node["expr"]).strip()


def rendered(value: Any) -> str:
    if re.search(r"\{[{%]", text(value)):
        raise LeftOut("it has Jinja that only dbt can resolve; import target/manifest.json instead")
    return text(value)

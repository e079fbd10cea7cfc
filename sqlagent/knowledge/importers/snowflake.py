"""Snowflake's semantic models and semantic views, as YAML."""

from typing import Any

from sqlglot import exp

from sqlagent.knowledge.importers.draft import Draft, LeftOut, listed, text
from sqlagent.knowledge.importers.logical import Entity, Expression, Layer
from sqlagent.knowledge.importers.logical_queries import on_base_tables
from sqlagent.knowledge.importers.terms import add_filter, add_metric, distinct_name

_DIALECT = "snowflake"
_FIELDS = ("columns", "dimensions", "time_dimensions", "facts", "measures")
_AGGREGATES = {name: f"{name.upper()}({{}})" for name in ("sum", "avg", "median", "min", "max", "count")}
_AGGREGATES["count_distinct"] = "COUNT(DISTINCT {})"


def read_snowflake(model: dict[str, Any], draft: Draft) -> None:
    layer, found = Layer(draft), []
    for table in model["tables"]:
        with draft.entry(f"table '{table.get('name')}'"):
            found.append((_entity(table, layer), table))
    for metric in listed(model.get("metrics")):
        layer.metrics[metric["name"].lower()] = _expression(metric)
    for link in listed(model.get("relationships")):
        with draft.entry(f"relationship '{link.get('name')}'"):
            _relationship(link, layer)
    for entity, table in found:
        for field in _fields(table):
            with draft.entry(f"field '{entity.name}.{field['name']}'"):
                _field(field, entity, layer)
        for named in listed(table.get("filters")):
            with draft.entry(f"filter '{named.get('name')}'"):
                add_filter(
                    layer, named["name"], _expression(named), entity, named.get("description"), named.get("synonyms")
                )
    for home, holder in (*found, (None, model)):
        for metric in listed(holder.get("metrics")):
            with draft.entry(f"metric '{metric['name']}'"):
                if text(metric.get("access_modifier")).startswith("private"):
                    raise LeftOut("it is private")
                written = (home or layer).metrics[metric["name"].lower()]
                name = distinct_name(metric["name"], holder, [model, *model["tables"]]) if home else metric["name"]
                add_metric(layer, name, written, home, metric.get("description"), metric.get("synonyms"))
    declared = {text(table.get("name")).lower() for table in model["tables"]}

    def logical_name(table: exp.Table) -> str:
        """A verified query reads logical tables, such as `__sales`."""
        name = table.name.lower().removeprefix("__")
        return name if name in declared and not table.db else ""

    for query in listed(model.get("verified_queries")):
        with draft.entry(f"question '{query.get('question')}'"):
            draft.example(query["question"], on_base_tables(query["sql"], layer, _DIALECT, logical_name), _DIALECT)
    advice = [model.get("custom_instructions"), *(model.get("module_custom_instructions") or {}).values()]
    draft.glossary += [str(each) for each in advice if text(each)]


def _fields(table: dict[str, Any]) -> list[dict[str, Any]]:
    return [field for kind in _FIELDS for field in listed(table.get(kind))]


def _expression(entry: dict[str, Any]) -> Expression:
    refusal = ""
    if entry.get("non_additive_dimensions"):
        refusal = "it is semi-additive, which takes each group's last rows; a snapshot here takes one date for all"
    elif entry.get("using_relationships"):
        refusal = "it chooses among relationships, which a metric here cannot do"
    return Expression(str(entry.get("expr") or entry["name"]), _DIALECT, "either", refusal)


def _entity(table: dict[str, Any], layer: Layer) -> Entity:
    base = table["base_table"]
    if "table" not in base:
        raise LeftOut("it is a query, not a table")
    found = layer.draft.table(base["table"].strip('"'), text(base.get("schema")).strip('"'))
    fields = {field["name"].lower(): _expression(field) for field in _fields(table)}
    metrics = {metric["name"].lower(): _expression(metric) for metric in listed(table.get("metrics"))}
    entity = layer.add(table["name"], found)
    entity.fields, entity.metrics = fields, metrics
    names = [table["name"].replace("_", " "), *listed(table.get("synonyms"))]
    layer.draft.describe_table(found, table.get("description"), names)
    return entity


def _field(field: dict[str, Any], entity: Entity, layer: Layer) -> None:
    name, about = field["name"], (field.get("description"), field.get("synonyms"))
    written = entity.fields[name.lower()]
    tree = written.parse().unnest()
    aggregate = _AGGREGATES.get(text(field.get("default_aggregation")).lower())
    if tree.find(exp.AggFunc):
        add_metric(layer, name, written, entity, *about)
    elif aggregate and not isinstance(tree, exp.Column):
        reference = exp.column(name, entity.name).sql(_DIALECT)
        add_metric(layer, name, Expression(aggregate.format(reference), _DIALECT), entity, *about)
    elif "filter" in listed(field.get("labels")):
        add_filter(layer, name, written, entity, *about)
    else:
        layer.describe(entity, name, *about)


def _relationship(link: dict[str, Any], layer: Layer) -> None:
    pairs = link["relationship_columns"]
    kind = text(link.get("relationship_type")).lower()
    is_plain = kind in ("", "many_to_one", "one_to_one") and all(len(each) <= 2 for each in pairs)
    refusal = "" if is_plain and not link.get("type") else "it is not a many-to-one join on equal columns"
    left, right = [each["left_column"] for each in pairs], [text(each.get("right_column")) for each in pairs]
    layer.join(link["left_table"], left, link["right_table"], right, refusal)

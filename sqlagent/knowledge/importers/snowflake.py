"""Snowflake's semantic models and semantic views, as YAML."""

from typing import Any

from sqlglot import exp

from sqlagent.knowledge.importers.draft import Draft, LeftOut, listed, text
from sqlagent.knowledge.importers.logical import Entity, Formula, Layer, shadows
from sqlagent.sql.guard import guard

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
        layer.metrics[metric["name"].lower()] = _formula(metric)
    for entity, table in found:
        for field in _fields(table):
            with draft.entry(f"field '{entity.name}.{field['name']}'"):
                _field(field, entity, layer)
        for named in listed(table.get("filters")):
            with draft.entry(f"filter '{named.get('name')}'"):
                layer.filter(named["name"], _formula(named), entity, named.get("description"), named.get("synonyms"))
    for home, holder in (*found, (None, model)):
        for metric in listed(holder.get("metrics")):
            with draft.entry(f"metric '{metric['name']}'"):
                if text(metric.get("access_modifier")).startswith("private"):
                    raise LeftOut("it is private")
                formula = (home or layer).metrics[metric["name"].lower()]
                layer.metric(metric["name"], formula, home, metric.get("description"), metric.get("synonyms"))
    for link in listed(model.get("relationships")):
        with draft.entry(f"relationship '{link.get('name')}'"):
            _relationship(link, layer)
    for query in listed(model.get("verified_queries")):
        with draft.entry(f"question '{query.get('question')}'"):
            draft.example(query["question"], _on_base_tables(query["sql"], layer), _DIALECT)
    advice = [model.get("custom_instructions"), *(model.get("module_custom_instructions") or {}).values()]
    draft.glossary += [str(each) for each in advice if text(each)]


def _fields(table: dict[str, Any]) -> list[dict[str, Any]]:
    return [field for kind in _FIELDS for field in listed(table.get(kind))]


def _formula(entry: dict[str, Any]) -> Formula:
    refusal = "it is not additive over time" if entry.get("non_additive_dimensions") else ""
    return Formula(str(entry.get("expr") or entry["name"]), _DIALECT, "either", refusal)


def _entity(table: dict[str, Any], layer: Layer) -> Entity:
    base = table["base_table"]
    if "table" not in base:
        raise LeftOut("it is a query, not a table")
    found = layer.draft.table(base["table"].strip('"'), text(base.get("schema")).strip('"'))
    fields = {field["name"].lower(): _formula(field) for field in _fields(table)}
    metrics = {metric["name"].lower(): _formula(metric) for metric in listed(table.get("metrics"))}
    entity = layer.add(table["name"], found)
    entity.fields, entity.metrics = fields, metrics
    names = [table["name"].replace("_", " "), *listed(table.get("synonyms"))]
    layer.draft.describe_table(found, table.get("description"), names)
    return entity


def _field(field: dict[str, Any], entity: Entity, layer: Layer) -> None:
    name, about = field["name"], (field.get("description"), field.get("synonyms"))
    formula = entity.fields[name.lower()]
    tree = formula.parse().unnest()
    aggregate = _AGGREGATES.get(text(field.get("default_aggregation")).lower())
    if tree.find(exp.AggFunc):
        layer.metric(name, formula, entity, *about)
    elif aggregate and not isinstance(tree, exp.Column):
        reference = exp.column(name, entity.name).sql(_DIALECT)
        layer.metric(name, Formula(aggregate.format(reference), _DIALECT), entity, *about)
    elif "filter" in listed(field.get("labels")):
        layer.filter(name, formula, entity, *about)
    else:
        layer.describe(entity, name, *about)


def _relationship(link: dict[str, Any], layer: Layer) -> None:
    pairs = link["relationship_columns"]
    kind = text(link.get("relationship_type")).lower()
    if kind not in ("", "many_to_one", "one_to_one") or any(len(each) > 2 for each in pairs) or link.get("type"):
        raise LeftOut("it is not a many-to-one join on equal columns")
    left, right = [each["left_column"] for each in pairs], [each["right_column"] for each in pairs]
    layer.join(link["left_table"], left, link["right_table"], right)


def _on_base_tables(sql: str, layer: Layer) -> str:
    """A verified query reads logical tables, such as `__sales`."""
    tree = guard(sql, _DIALECT)
    own = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    used = {name.name.lower() for name in tree.find_all(exp.Identifier)}
    everything = any(select.is_star for select in tree.find_all(exp.Select))
    everything |= any(join.method for join in tree.find_all(exp.Join))
    for node in list(tree.find_all(exp.Table)):
        if not node.name or (not node.db and node.name.lower() in own):
            continue
        entity = None if node.db else layer.entities.get(node.name.lower().removeprefix("__"))
        table = entity.table if entity else layer.draft.table(node.name, node.db)
        if table.name.lower() in own:
            raise LeftOut(f"one of its WITH clauses has the name of the table '{table.name}'")
        source: exp.Expr = layer.source(table, _DIALECT)
        if entity:
            names = [name for name in entity.fields if everything or name in used]
            if node.name.lower() == table.bare_name.lower() and any(shadows(entity, name) for name in names):
                raise LeftOut(f"'{node.name}' may be the logical table or the real one")
            fields = {name: layer.expand(entity.fields[name], entity) for name in names}
            if any(each.find(exp.AggFunc) for each in fields.values()):
                raise LeftOut("it reads an aggregate as a column")
            if everything or any(not isinstance(c, exp.Column) or c.name.lower() != n for n, c in fields.items()):
                source = exp.select(*(each.as_(name) for name, each in fields.items())).from_(source).subquery()
        if node.alias or isinstance(source, exp.Subquery) or node.name.lower() != table.bare_name.lower():
            source.set("alias", node.args.get("alias") or exp.TableAlias(this=node.this.copy()))
        if any(value for key, value in node.args.items() if key not in ("this", "db", "catalog", "alias")):
            raise LeftOut(f"it samples, pivots or otherwise changes '{node.name}'")
        node.replace(source)
    return tree.sql(_DIALECT)

"""dbt's current YAML puts semantics on a model and its columns. Here they get a manifest's shape."""

from typing import Any

from sqlagent.knowledge.importers.draft import listed, text

Node = dict[str, Any]


def semantic_model(model: Node) -> Node:
    given = (
        model["semantic_model"] if isinstance(model["semantic_model"], dict) else {"enabled": model["semantic_model"]}
    )
    derived, columns = model.get("derived_semantics") or {}, listed(model.get("columns"))
    entities = [_on_column(column, "entity") for column in columns if column.get("entity")]
    dimensions = [_on_column(column, "dimension") for column in columns if column.get("dimension")]
    dimensions += listed(derived.get("dimensions"))
    return {
        "name": _semantic_name(model),
        "model": f"ref('{model['name']}')",
        "config": {"enabled": given.get("enabled")},
        "defaults": {"agg_time_dimension": model.get("agg_time_dimension") or given.get("agg_time_dimension")},
        "primary_entity": model.get("primary_entity"),
        "entities": [*entities, *listed(derived.get("entities"))],
        "dimensions": [each | {"type_params": {"time_granularity": each.get("granularity")}} for each in dimensions],
    }


def metric(given: Node, model: Node | None = None) -> Node:
    """One in the older spec comes back as it is."""
    if "type_params" in given or "calculation_method" in given:
        return given
    params: Node = {key: given.get(key) for key in ("expr", "fill_nulls_with", "numerator", "denominator")}
    params["metrics"] = given.get("input_metrics")
    params["cumulative_type_params"] = {key: given.get(key) for key in ("window", "grain_to_date", "period_agg")}
    params["cumulative_type_params"]["metric"] = given.get("input_metric")
    if model and given.get("agg"):
        params["metric_aggregation_params"] = {
            "semantic_model": _semantic_name(model),
            "agg": given["agg"],
            "agg_time_dimension": given.get("agg_time_dimension"),
            "non_additive_dimension": _non_additive(given.get("non_additive_dimension")),
        }
    return given | {"type": given.get("type") or "simple", "type_params": params}


def _semantic_name(model: Node) -> str:
    given = model.get("semantic_model")
    return text(given.get("name") if isinstance(given, dict) else "") or text(model["name"])


def _on_column(column: Node, key: str) -> Node:
    given = column[key] if isinstance(column[key], dict) else {"type": column[key]}
    name = given.get("name") or column["name"]
    return {"granularity": column.get("granularity")} | given | {"name": name, "expr": column["name"]}


def _non_additive(given: Node | None) -> Node | None:
    if not given:
        return None
    return {"name": given["name"], "window_choice": given.get("window_agg"), "window_groupings": given.get("group_by")}

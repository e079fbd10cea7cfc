"""dbt's semantic models, and the metrics that are one aggregate expression over one table."""

import re
from collections.abc import Callable
from typing import Any

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.knowledge.importers.draft import Draft, LeftOut, listed, text
from sqlagent.knowledge.importers.logical import Formula, Layer
from sqlagent.sql.translation import translate

Node = dict[str, Any]
_AGGREGATES = {name: f"{name.upper()}({{}})" for name in ("sum", "min", "max", "count", "median")}
_AGGREGATES |= {"average": "AVG({})", "count_distinct": "COUNT(DISTINCT {})", "sum_boolean": "SUM({})"}
_CALL = re.compile(
    r"""\{\{\s*(Dimension|TimeDimension|Entity)\(\s*['"](\w+)['"]\s*(?:,\s*['"](\w+)['"]\s*)?\)\s*\}\}"""
)


def read_metrics(
    models: list[Node], metrics: list[Node], table_of: Callable[[str], Table], draft: Draft, dialect: str
) -> None:
    layer, found = Layer(draft), []
    for model in models:
        with draft.entry(f"semantic model '{model.get('name')}'"):
            fields = {each["name"].lower(): Formula(_expr(each), dialect) for each in listed(model.get("entities"))}
            layer.add(model["name"], table_of(model["model"])).fields = fields
            found.append(model)
    keys = [(model["name"], each) for model in found for each in listed(model.get("entities"))]
    for one, key in keys:
        for many, other in keys if _kind(key) in ("primary", "unique") else ():
            if other["name"] == key["name"] and _kind(other) == "foreign":
                with draft.entry(f"the entity '{key['name']}' of '{many}'"):
                    layer.join(many, [key["name"]], one, [key["name"]])
    builder = _Builder(found, metrics, dialect)
    for metric in metrics:
        with draft.entry(f"metric '{metric.get('name')}'"):
            sql, where, home = builder.build(metric, [], alone=True)
            about = (metric.get("description"), metric.get("label"))
            layer.metric(metric["name"], Formula(sql, dialect), layer.entity(home), *about, where=where)


class _Builder:
    def __init__(self, models: list[Node], metrics: list[Node], dialect: str) -> None:
        self.measures = {each["name"]: (each, model) for model in models for each in listed(model.get("measures"))}
        self.metrics = {metric.get("name"): metric for metric in metrics}
        self.dialect = dialect

    def build(self, metric: Node, filters: list[str], alone: bool = False) -> tuple[str, str, str]:
        """The aggregate, its condition and its semantic model. A part of another metric has its condition inside."""
        kind, given = _kind(metric), metric.get("type_params") or {}
        filters = [*filters, *_filters(metric)]
        if kind in ("simple", "ratio", "derived") and not (given.get("measure") if kind == "simple" else given):
            raise LeftOut("it is not built on a semantic model's measure")
        if kind == "simple":
            return self._simple(_input(given["measure"]), filters, alone)
        if kind == "ratio":
            inputs = {name: _input(given[name]) for name in ("numerator", "denominator")}
            double = "DOUBLE" if self.dialect == "mysql" else exp.DataType.build("double").sql(self.dialect)
            formula = f"CAST(numerator AS {double}) / NULLIF(denominator, 0)"
        elif kind == "derived":
            inputs = {(each.get("alias") or each["name"]).lower(): each for each in map(_input, given["metrics"])}
            formula = given["expr"]
        else:
            raise LeftOut(f"a {kind or 'legacy'} metric is more than one aggregate over a table's rows")
        parts, models = {}, set()
        for name, each in inputs.items():
            if each.get("offset_window") or each.get("offset_to_grain"):
                raise LeftOut("it compares one period with another")
            if each["name"] not in self.metrics:
                raise LeftOut(f"it needs the metric '{each['name']}', which is not defined")
            sql, _, model = self.build(self.metrics[each["name"]], [*filters, *_filters(each)])
            part = Formula(sql, self.dialect).parse()
            parts[name] = part if isinstance(part, exp.AggFunc | exp.Coalesce) else exp.Paren(this=part)
            models.add(model)
        if len(models) != 1:
            raise LeftOut(f"it is not over one table ({', '.join(sorted(models))})")
        tree = Formula(formula, self.dialect).parse()
        tree = tree.transform(lambda node: parts[node.name.lower()].copy() if isinstance(node, exp.Column) else node)
        return tree.sql(self.dialect), "", models.pop()

    def _simple(self, used: Node, filters: list[str], alone: bool) -> tuple[str, str, str]:
        if used["name"] not in self.measures:
            raise LeftOut(f"its measure '{used['name']}' is in no imported semantic model")
        measure, model = self.measures[used["name"]]
        aggregate, value = measure["agg"].lower(), _expr(measure)
        if measure.get("non_additive_dimension"):
            raise LeftOut("it is not additive over time")
        if aggregate not in _AGGREGATES:
            raise LeftOut(f"engines do not agree on the aggregate '{aggregate}'")
        templates = dict.fromkeys([*_filters(used), *filters])
        conditions = [_CALL.sub(lambda call: self._reference(call, measure, model), each) for each in templates]
        where = " AND ".join(f"({each}\n)" if len(conditions) > 1 else each for each in conditions)
        if aggregate == "sum_boolean":
            value = f"CASE WHEN {value}\nTHEN 1 ELSE 0 END"
        if where and not alone:
            value, where = f"CASE WHEN {where}\nTHEN {'1' if value == '*' else value}\nEND", ""
        sql = _AGGREGATES[aggregate].format(f"{value}\n")  # an expression may end in a comment
        filler = text(used.get("fill_nulls_with"))
        return f"COALESCE({sql}, {int(filler)})" if filler else sql, where, model["name"]

    def _reference(self, call: re.Match[str], measure: Node, model: Node) -> str:
        function, path, grain = call.groups()
        *through, name = path.split("__")
        entities = listed(model.get("entities"))
        own = {model.get("primary_entity"), *(each["name"] for each in entities if _kind(each) != "foreign")}
        if path == "metric_time":
            name = measure.get("agg_time_dimension") or model["defaults"]["agg_time_dimension"]
        fields = entities if function == "Entity" else listed(model.get("dimensions"))
        field = next((each for each in fields if each["name"] == name), None)
        if field is None or len(through) > 1 or not set(through) <= own:
            raise LeftOut(f"its filter on '{path}' needs another table")
        sql = _expr(field)
        sql = sql if re.fullmatch(r"\w+", sql) else f"({sql}\n)"
        if _kind(field) != "time":
            return sql
        grain = (grain or (field.get("type_params") or {}).get("time_granularity") or "day").lower()
        if grain not in ("day", "month", "quarter", "year"):
            raise LeftOut(f"its filter is by the {grain}, which engines cut differently")
        start = f"SELECT CAST(DATE_TRUNC('{grain.upper()}', moment_) AS DATE)"
        start = translate(start, "duckdb", self.dialect).sql if self.dialect else start
        return start.removeprefix("SELECT ").replace("moment_", sql)


def _kind(node: Node) -> str:
    return text(node.get("type")).lower()


def _expr(node: Node) -> str:
    return str(node["name"] if node.get("expr") in (None, "") else node["expr"]).strip()


def _input(given: str | Node) -> Node:
    return given if isinstance(given, dict) else {"name": given}


def _filters(node: Node) -> list[str]:
    given = node.get("filter")
    if isinstance(given, dict):
        return [each["where_sql_template"] for each in given.get("where_filters", [given])]
    return listed(given)

"""dbt's metrics. A simple or cumulative one becomes a metric, and a ratio or a derived one a formula."""

from dataclasses import dataclass, replace
from typing import Any

from sqlagent.knowledge.importers.dbt_filters import Filters, filters_of, tests_date
from sqlagent.knowledge.importers.dbt_models import Node, SemanticModel, kind_of, require_enabled, sql_of
from sqlagent.knowledge.importers.draft import LeftOut, listed, text
from sqlagent.knowledge.importers.logical import Expression, Layer
from sqlagent.knowledge.importers.terms import Part, Tried, aggregate, formula

# An expression may end in a comment, so a new line follows it.
_AGGREGATES = {name: f"{name.upper()}({{}}\n)" for name in ("sum", "min", "max", "count", "median")}
_AGGREGATES |= {"average": "AVG({}\n)", "count_distinct": "COUNT(DISTINCT {}\n)"}
_AGGREGATES["sum_boolean"] = "SUM(CASE WHEN {}\nTHEN 1 ELSE 0 END)"
_A_YEAR = ("1 year", "4 quarter", "12 month")


@dataclass(frozen=True)
class _Use:
    """What the metrics around one ask of it."""

    name: str
    filters: tuple[str, ...] = ()
    cumulative: bool = False
    shifted: bool = False  # it is taken from another period

    def narrowed(self, node: Node) -> "_Use":
        return replace(self, filters=(*filters_of(node), *self.filters))


def read_metrics(metrics: list[Node], models: list[SemanticModel], layer: Layer, dialect: str) -> None:
    reader = _Reader(metrics, models, layer, dialect)
    for metric in metrics:
        reader.define(metric)
    used = {_input(_params(metric).get("measure") or "")["name"] for metric in metrics}
    for name in reader.measures:
        if name not in used:
            layer.draft.leave(f"measure '{name}'", "no simple or cumulative metric is built on it")


class _Reader:
    def __init__(self, metrics: list[Node], models: list[SemanticModel], layer: Layer, dialect: str) -> None:
        self.metrics = {metric.get("name"): metric for metric in metrics}
        self.models = {model.name: model for model in models}
        self.measures = {each["name"]: (each, model) for model in models for each in listed(model.node.get("measures"))}
        self.layer, self.dialect, self.filters = layer, dialect, Filters(models, layer, dialect)
        self.started: set[int] = set()
        self.kept: dict[str, str] = {}  # by dbt's name, the name here

    def define(self, metric: Node) -> None:
        """Add a metric to the draft, once."""
        if id(metric) in self.started:
            return
        self.started.add(id(metric))
        draft = self.layer.draft
        with draft.entry(f"metric '{metric.get('name')}'"):
            require_enabled(metric)
            self.kept.pop(metric["name"], None)  # it stays out if this is a second, different definition
            figure = self._build(metric, _Use(metric["name"])).figure
            self.kept[metric["name"]] = draft.term(figure, metric.get("description"), metric.get("label"))

    def _needed(self, name: str) -> Node:
        """An input, which is defined first. One that leads back to itself is not kept yet."""
        if name not in self.metrics:
            raise LeftOut(f"it needs the metric '{name}', which is not defined")
        self.define(self.metrics[name])
        if name not in self.kept:
            raise LeftOut(f"it needs the metric '{name}', which is left out")
        return self.metrics[name]

    def _build(self, metric: Node, use: _Use) -> Tried:
        kind, given, use = kind_of(metric), _params(metric), use.narrowed(metric)
        if kind == "simple":
            return self._simple(metric, use)
        if use.cumulative:
            raise LeftOut("it accumulates a metric that is not simple")
        if kind == "cumulative":
            return self._cumulative(metric, use)
        if kind == "ratio":
            inputs = {name: _input(given[name]) for name in ("numerator", "denominator")}
            return self._formula("numerator / denominator", inputs, use)
        if kind == "derived":
            inputs = {(each.get("alias") or each["name"]).lower(): each for each in map(_input, given["metrics"])}
            return self._formula(given["expr"], inputs, use)
        raise LeftOut(f"a {kind or 'legacy'} metric has no counterpart here")

    def _formula(self, sql: str, inputs: dict[str, Node], use: _Use) -> Tried:
        parts = {alias: self._part(alias, given, use) for alias, given in inputs.items()}
        return formula(self.layer, use.name, Expression(sql, self.dialect).parse(), parts, self.dialect)

    def _part(self, alias: str, given: Node, whole: _Use) -> Part:
        """A filter goes down to each aggregate, since its names mean other columns for each."""
        is_shifted, metric = _is_a_year_ago(given), self._needed(given["name"])
        if is_shifted and whole.shifted:
            raise LeftOut("it shifts a metric that is shifted already")
        use = replace(whole, name=f"{whole.name} {alias}", shifted=whole.shifted or is_shifted).narrowed(given)
        found = self._build(metric, use)
        name = self.layer.draft.part(found.figure, whole.name) if use.filters else self.kept[given["name"]]
        if not is_shifted:
            return Part(f"{{{name}}}", found.trial)
        filler = _filler(metric)
        return Part(f"COALESCE(year_ago({{{name}}}), {filler})" if filler else f"year_ago({{{name}}})", found.trial)

    def _cumulative(self, metric: Node, use: _Use) -> Tried:
        given = _params(metric)
        own = given.get("cumulative_type_params") or {}
        if any(each.get("window") or each.get("grain_to_date") for each in (given, own)):
            raise LeftOut("it accumulates over a window or to date, and only a total of all time can be held")
        period_agg = text(own.get("period_agg") or "first").lower()
        if period_agg != "last":
            raise LeftOut(
                f"its period_agg is '{period_agg}', and a running total here is that of a period's last day. "
                "Set 'period_agg: last' to import it"
            )
        use = replace(use, cumulative=True)
        if given.get("measure"):
            return self._simple(metric, use)
        source = _input(own["metric"])
        if source.get("offset_window") or source.get("offset_to_grain"):
            raise LeftOut("it accumulates a metric of another period")
        return self._build(self._needed(source["name"]), use.narrowed(source))

    def _simple(self, metric: Node, use: _Use) -> Tried:
        measure, model = self._measure(metric)
        filters = list(use.narrowed(_input(_params(metric).get("measure") or "")).filters)
        date, kind = model.date_of(measure), measure["agg"].lower()
        if kind not in _AGGREGATES:
            raise LeftOut(f"engines do not agree on the aggregate '{kind}'")
        if (use.cumulative or use.shifted) and tests_date(filters, date):
            raise LeftOut("it filters on its date, and also reads other periods")
        sql, filler = _AGGREGATES[kind].format(sql_of(measure)), _filler(metric)
        tree = self.layer.expand(
            Expression(f"COALESCE({sql}, {filler})" if filler else sql, self.dialect), model.entity
        )
        where = self.filters.condition(filters, model, date)
        return aggregate(
            self.layer, use.name, tree, model.entity, self.dialect, where, **self._timing(measure, model, use)
        )

    def _measure(self, metric: Node) -> tuple[Node, SemanticModel]:
        """The older spec names a measure. In the current one, a simple metric is its own."""
        given = _params(metric)
        if given.get("measure"):
            name = _input(given["measure"])["name"]
            if name not in self.measures:
                raise LeftOut(f"its measure '{name}' is in no imported semantic model")
            return self.measures[name]
        own = given.get("metric_aggregation_params")
        if not own or own["semantic_model"] not in self.models:
            raise LeftOut("it is not built on an imported semantic model")
        return own | {"name": metric["name"], "expr": given.get("expr")}, self.models[own["semantic_model"]]

    def _timing(self, measure: Node, model: SemanticModel, use: _Use) -> dict[str, Any]:
        date, column = model.date_of(measure), ""
        if date:
            written = model.entity.fields.get(date.lower(), Expression(date, self.dialect))
            column = self.layer.date_column(model.entity, written)
        if measure.get("non_additive_dimension"):
            _require_snapshot(measure["non_additive_dimension"], date, model, use)
            return {"time": column, "snapshot": True}
        if (use.cumulative or use.shifted) and not column:
            raise LeftOut("it reads other periods, and has no agg_time_dimension")
        return {"time": (column, None) if use.cumulative else column}


def _require_snapshot(rule: Node, date: str, model: SemanticModel, use: _Use) -> None:
    """A snapshot counts the rows of the one last day of its own date."""
    if text(rule.get("window_choice")).lower() != "max":
        raise LeftOut("it takes a period's first date, and a snapshot here takes the last")
    if rule.get("window_groupings"):
        groups = ", ".join(listed(rule["window_groupings"]))
        raise LeftOut(f"it takes the last date of each {groups}, and a snapshot here takes one date for all")
    if rule["name"] != date:
        raise LeftOut("it is counted on one date and takes the last of another")
    if model.grain_of(date) != "day":
        raise LeftOut(f"it takes the last {model.grain_of(date)}, and a snapshot here takes the last day")
    if use.cumulative:
        raise LeftOut("it accumulates a snapshot")


def _is_a_year_ago(given: Node) -> bool:
    """Raises for any other offset: `previous` goes back by the query's own grain, and dbt by a fixed length."""
    window = given.get("offset_window")
    if given.get("offset_to_grain"):
        raise LeftOut("it compares with the start of a period, which a formula cannot say")
    if isinstance(window, dict):
        window = f"{window['count']} {window['granularity']}"
    if window and text(window).lower().removesuffix("s") not in _A_YEAR:
        raise LeftOut(f"it looks back by {text(window)}, and the only fixed offset here is a year")
    return bool(window)


def _filler(metric: Node) -> str:
    given = _params(metric)
    holder = _input(given["measure"]) if given.get("measure") else given
    filler = text(holder.get("fill_nulls_with"))
    return filler and str(int(filler))


def _params(metric: Node) -> Node:
    return metric.get("type_params") or {}


def _input(given: str | Node) -> Node:
    return given if isinstance(given, dict) else {"name": given}

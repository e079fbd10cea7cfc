"""dbt's filters, which are SQL with calls such as `{{ Dimension('order__status') }}` in it."""

import ast
import re
from dataclasses import dataclass

from sqlglot import exp

from sqlagent.knowledge.importers.dbt_models import Node, SemanticModel, kind_of
from sqlagent.knowledge.importers.draft import LeftOut, listed
from sqlagent.knowledge.importers.logical import Layer
from sqlagent.sql.translation import translate

_JINJA = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_ARGUMENTS = {
    "Dimension": ("name", "entity_path"),
    "TimeDimension": ("time_dimension_name", "time_granularity_name", "entity_path"),
    "Entity": ("entity_name", "entity_path"),
}
_GRAINS = ("second", "minute", "hour", "day", "week", "month", "quarter", "year")


@dataclass(frozen=True)
class _Call:
    name: str
    through: list[str]  # the entities before it
    grain: str
    is_entity: bool


def filters_of(node: Node) -> list[str]:
    given = node.get("filter")
    if isinstance(given, dict):
        return [each["where_sql_template"] for each in given.get("where_filters", [given])]
    return listed(given)


def tests_date(templates: list[str], date: str) -> bool:
    """Whether any of them names the date that a measure is counted on."""
    return any(_call(code).name in ("metric_time", date) for each in templates for code in _JINJA.findall(each))


class Filters:
    def __init__(self, models: list[SemanticModel], layer: Layer, dialect: str) -> None:
        self.models, self.layer, self.dialect = models, layer, dialect

    def condition(self, templates: list[str], home: SemanticModel, date: str) -> str:
        """All of them as one condition on the rows of `home`, in which `model.name` is a dimension or an entity."""

        def as_sql(found: re.Match[str]) -> str:
            return self._sql(_call(found[1]), home, date)

        conditions = [_JINJA.sub(as_sql, each) for each in dict.fromkeys(templates)]
        if len(conditions) == 1:
            return conditions[0]
        return " AND ".join(f"({each}\n)" for each in conditions)  # one may end in a comment

    def _sql(self, call: _Call, home: SemanticModel, date: str) -> str:
        name = date if call.name == "metric_time" else call.name
        owner = self._owner(name, call, home)
        sql = exp.column(name, owner.name, quoted=True).sql(self.dialect)
        if call.is_entity or kind_of(owner.dimensions[name]) != "time":
            return sql
        grain = call.grain or owner.grain_of(name)
        if grain not in ("day", "month", "quarter", "year"):
            raise LeftOut(f"its filter is by the {grain}, which engines cut differently")
        start = f"SELECT CAST(DATE_TRUNC('{grain.upper()}', moment_) AS DATE)"
        start = translate(start, "duckdb", self.dialect).sql if self.dialect else start
        return start.removeprefix("SELECT ").replace("moment_", sql)

    def _owner(self, name: str, call: _Call, home: SemanticModel) -> SemanticModel:
        def has_it(model: SemanticModel) -> bool:
            return name in (model.keys if call.is_entity else model.dimensions)

        is_own = not call.through or (len(call.through) == 1 and home.is_named_by(call.through[0]))
        if is_own and has_it(home):
            return home
        owners = [each for each in self.models if call.through and each.is_named_by(call.through[-1]) and has_it(each)]
        if len(owners) != 1 or owners[0] is home:
            path = "__".join([*call.through, name])
            raise LeftOut(f"its filter is on '{path}', which is not of exactly one other imported semantic model")
        self.layer.hold_way(home.entity, owners[0].entity, call.through)
        return owners[0]


def _call(code: str) -> _Call:
    """Jinja's calls are written as Python's. Nothing is run."""
    unknown = LeftOut(f"its filter has Jinja that cannot be resolved: {code.strip()}")
    try:
        node = ast.parse(code.strip(), mode="eval").body
        grain = ""
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "grain":
            grain, node = ast.literal_eval(node.args[0]), node.func.value
        if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name) or node.func.id not in _ARGUMENTS:
            raise unknown
        names = _ARGUMENTS[node.func.id]
        given = dict(zip(names, map(ast.literal_eval, node.args), strict=False))
        given |= {str(each.arg): ast.literal_eval(each.value) for each in node.keywords}
    except (SyntaxError, ValueError, IndexError):
        raise unknown from None
    if len(node.args) > len(names) or given.keys() - set(names):
        raise unknown
    path = [*given.get("entity_path", ()), *given[names[0]].split("__")]
    if len(path) > 1 and path[-1] in _GRAINS:
        grain = path.pop()
    grain = given.get("time_granularity_name") or grain
    return _Call(path[-1], path[:-1], grain.lower(), node.func.id == "Entity")

"""Open Semantic Interchange, now Apache Ossie."""

from dataclasses import dataclass, replace
from typing import Any

import sqlglot
from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.knowledge.importers.draft import Draft, LeftOut, listed, text
from sqlagent.knowledge.importers.logical import Entity, Expression, Layer
from sqlagent.knowledge.importers.logical_queries import table_behind
from sqlagent.knowledge.importers.terms import add_metric, distinct_name

Node = dict[str, Any]
_OWN_DIALECT = "OSSIE_SQL_2026"
# In order of preference. DuckDB reads standard SQL, and keeps the fraction of a division.
_DIALECTS = {_OWN_DIALECT: "duckdb", "ANSI_SQL": "duckdb"}
_DIALECTS |= {"SNOWFLAKE": "snowflake", "DATABRICKS": "databricks", "BIGQUERY": "bigquery"}


@dataclass(frozen=True)
class _MetricExpression(Expression):
    """It may call a dataset's metric as `AGG(orders.total)`, and pass a field over with `source.column`."""

    sees_source: bool = False

    def parse(self) -> exp.Expr:
        tree = super().parse().transform(self._without_agg)
        for column in tree.find_all(exp.Column):
            if self._is_stored(column):
                column.meta["stored"] = True
        return tree

    def _without_agg(self, node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Agg):
            return node
        named = node.this
        if not isinstance(named, exp.Column) or self._is_stored(named):
            raise LeftOut("its AGG names no metric of a dataset")
        return named

    def _is_stored(self, column: exp.Column) -> bool:
        return self.sees_source and column.table.lower() == "source"


def read_osi(document: Node, draft: Draft) -> None:
    is_early = text(document.get("version")).startswith(("0.1", "0.2"))
    for model in listed(document.get("semantic_model", document)):
        _model(model, Layer(draft), is_early)


def _model(model: Node, layer: Layer, is_early: bool) -> None:
    draft, found = layer.draft, []
    for dataset in model["datasets"]:
        with draft.entry(f"dataset '{dataset.get('name')}'"):
            found.append((_entity(dataset, layer, is_early), dataset))
    layer.metrics = _by_name(model.get("metrics"), _MetricExpression("", ""))
    for link in listed(model.get("relationships")):
        with draft.entry(f"relationship '{link.get('name')}'"):
            layer.join(link["from"], listed(link["from_columns"]), link["to"], listed(link["to_columns"]))
    for entity, dataset in found:
        for field in listed(dataset.get("fields")):
            with draft.entry(f"field '{entity.name}.{field['name']}'"):
                layer.describe(entity, field["name"], *_about(field))
    for home, holder in (*found, (None, model)):
        for metric in listed(holder.get("metrics")):
            with draft.entry(f"metric '{metric['name']}'"):
                name = distinct_name(metric["name"], holder, [model, *model["datasets"]]) if home else metric["name"]
                add_metric(layer, name, (home or layer).metrics[metric["name"].lower()], home, *_about(metric))
    if advice := _context(model).get("instructions"):
        draft.glossary.append(text(advice))


def _entity(dataset: Node, layer: Layer, is_early: bool) -> Entity:
    table = _table(dataset["source"], layer.draft)
    fields = _by_name(dataset.get("fields"), Expression("", ""))
    # Before 0.3 the specification did not say whether a metric's bare name is a field or a column.
    scope = _MetricExpression("", "", "either" if is_early else "field", sees_source="source" not in fields)
    metrics = _by_name(dataset.get("metrics"), scope)
    entity = layer.add(dataset["name"], table)
    entity.fields, entity.metrics = fields, metrics
    description, synonyms = _about(dataset)
    layer.draft.describe_table(table, description, [dataset["name"].replace("_", " "), *synonyms])
    return entity


def _table(source: str | Node, draft: Draft) -> Table:
    if isinstance(source, dict):
        if source["kind"] != "table":
            raise LeftOut(f"its source is a {text(source['kind'])}, not a table")
        *outer, name = (part["name"] if isinstance(part, dict) else part for part in source["identifier"])
        return draft.table(name, outer[-1] if outer else "")
    if text(source).lower().startswith(("select ", "with ", "(")):
        return table_behind(source, "bigquery" if "`" in source else "duckdb", draft)
    found = sqlglot.parse_one(source, into=exp.Table, read="bigquery" if "`" in source or "-" in source else "duckdb")
    return draft.table(found.name, found.text("db"))


def _by_name(entries: Any, scope: Expression) -> dict[str, Expression]:
    """Each entry's SQL, with its names read as in `scope`."""
    return {entry["name"].lower(): _written(entry, scope) for entry in listed(entries)}


def _written(entry: Node, scope: Expression) -> Expression:
    forms = entry["expression"] if isinstance(entry["expression"], dict) else {"sql": entry["expression"]}
    variants = [*listed(forms.get("dialects")), *listed(forms.get("nonportable_dialects"))]
    given = {each["dialect"].upper(): each["expression"] for each in variants}
    if forms.get("sql"):
        given[_OWN_DIALECT] = forms["sql"]
    for name, dialect in _DIALECTS.items():
        if name in given:
            return replace(scope, sql=str(given[name]), dialect=dialect)
    return replace(scope, refusal=f"it is written in {' and '.join(given) or 'nothing'}, not in SQL")


def _context(entry: Node) -> Node:
    context = entry.get("ai_context")
    return context if isinstance(context, dict) else {"instructions": context}


def _about(entry: Node) -> tuple[str, list[str]]:
    context = _context(entry)
    description = text(f"{text(entry.get('description'))} {text(context.get('instructions'))}")
    return description, listed(context.get("synonyms"))

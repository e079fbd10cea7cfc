"""Open Semantic Interchange, now Apache Ossie."""

from typing import Any

import sqlglot
from sqlglot import exp

from sqlagent.knowledge.importers.draft import Draft, LeftOut, listed, text
from sqlagent.knowledge.importers.logical import Entity, Formula, Layer

# DuckDB reads standard SQL, and keeps the fraction of a division.
_DIALECTS = {"ANSI_SQL": "duckdb", "SNOWFLAKE": "snowflake", "DATABRICKS": "databricks", "BIGQUERY": "bigquery"}


def read_osi(document: dict[str, Any], draft: Draft) -> None:
    for model in listed(document.get("semantic_model", document)):
        _model(model, Layer(draft))


def _model(model: dict[str, Any], layer: Layer) -> None:
    draft, found = layer.draft, []
    for dataset in model["datasets"]:
        with draft.entry(f"dataset '{dataset.get('name')}'"):
            found.append((_entity(dataset, layer), dataset))
    layer.metrics = _formulas(model.get("metrics"))
    for entity, dataset in found:
        for field in listed(dataset.get("fields")):
            with draft.entry(f"field '{entity.name}.{field['name']}'"):
                layer.describe(entity, field["name"], *_about(field))
    for home, holder in (*found, (None, model)):
        for metric in listed(holder.get("metrics")):
            with draft.entry(f"metric '{metric['name']}'"):
                layer.metric(metric["name"], (home or layer).metrics[metric["name"].lower()], home, *_about(metric))
    for link in listed(model.get("relationships")):
        with draft.entry(f"relationship '{link.get('name')}'"):
            layer.join(link["from"], listed(link["from_columns"]), link["to"], listed(link["to_columns"]))
    if advice := _context(model).get("instructions"):
        draft.glossary.append(text(advice))


def _entity(dataset: dict[str, Any], layer: Layer) -> Entity:
    source = text(dataset["source"])
    if source.lower().startswith(("select ", "with ", "(")):
        raise LeftOut("it is a query, not a table")
    name = sqlglot.parse_one(source, into=exp.Table, read="bigquery" if "`" in source or "-" in source else "duckdb")
    table = layer.draft.table(name.name, name.text("db"))
    fields, metrics = _formulas(dataset.get("fields")), _formulas(dataset.get("metrics"))
    entity = layer.add(dataset["name"], table)
    entity.fields, entity.metrics = fields, metrics
    description, synonyms = _about(dataset)
    layer.draft.describe_table(table, description, [dataset["name"].replace("_", " "), *synonyms])
    return entity


def _formulas(entries: Any) -> dict[str, Formula]:
    return {entry["name"].lower(): _formula(entry) for entry in listed(entries)}


def _formula(entry: dict[str, Any]) -> Formula:
    given = {each["dialect"].upper(): each["expression"] for each in entry["expression"]["dialects"]}
    for name, dialect in _DIALECTS.items():
        if name in given:
            return Formula(str(given[name]), dialect)
    return Formula("", "", refusal=f"it is written in {' and '.join(given)}, not in SQL")


def _context(entry: dict[str, Any]) -> dict[str, Any]:
    context = entry.get("ai_context")
    return context if isinstance(context, dict) else {"instructions": context}


def _about(entry: dict[str, Any]) -> tuple[str, list[str]]:
    context = _context(entry)
    return text(f"{text(entry.get('description'))} {text(context.get('instructions'))}"), listed(
        context.get("synonyms")
    )

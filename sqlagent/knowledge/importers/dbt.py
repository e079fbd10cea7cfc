"""dbt's manifest.json and schema YAML. A manifest is first put in the shape of the YAML."""

import re
from collections import defaultdict

from sqlglot.dialects import DIALECT_MODULE_NAMES

from sqlagent.core.catalog import Table
from sqlagent.knowledge.importers import dbt_current
from sqlagent.knowledge.importers.dbt_metrics import read_metrics
from sqlagent.knowledge.importers.dbt_models import Node, read_models, rendered
from sqlagent.knowledge.importers.draft import Draft, LeftOut, listed, text
from sqlagent.knowledge.importers.logical import Layer

Key = tuple[str, ...]  # the arguments of ref() or source(), after its name
_KINDS = ("model", "seed", "snapshot")


def read_manifest(manifest: Node, draft: Draft) -> None:
    tests = defaultdict(list)
    for node in manifest["nodes"].values():
        if test := node.get("test_metadata"):
            given = test["kwargs"] | {"config": node.get("config")}
            tests[_key(given.get("model", ""))].append({test["name"]: given})
    relations: dict[Key, Node] = {}
    project = manifest["metadata"].get("project_name")
    # A project's own model wins over a package's of the same name.
    for node in sorted(manifest["nodes"].values(), key=lambda node: node.get("package_name") == project):
        if node["resource_type"] in _KINDS:
            version = text(node.get("version"))
            if version:
                relations["ref", node["name"], version] = node
            if version == text(node.get("latest_version")):
                relations["ref", node["name"]] = node
    relations |= {("source", n["source_name"], n["name"]): n for n in (manifest.get("sources") or {}).values()}
    relations = {
        key: node | {"columns": list((node.get("columns") or {}).values()), "data_tests": tests[key]}
        for key, node in relations.items()
    }
    adapter = text(manifest["metadata"].get("adapter_type")).replace("sqlserver", "tsql")
    models, metrics = (list((manifest.get(kind) or {}).values()) for kind in ("semantic_models", "metrics"))
    _Project(relations, draft).read(models, metrics, adapter if adapter in DIALECT_MODULE_NAMES else draft.dialect)
    _leave_saved_queries(list((manifest.get("saved_queries") or {}).values()), draft)


def read_schemas(files: list[Node], draft: Draft) -> None:
    def every(kind: str) -> list[Node]:
        return [entry for file in files for entry in listed(file.get(kind))]

    relations: dict[Key, Node] = {("ref", node["name"]): node for kind in _KINDS for node in every(f"{kind}s")}
    for source in every("sources"):
        schema = text(source.get("schema") or source["name"])
        for table in listed(source.get("tables")):
            relations["source", source["name"], table["name"]] = table | {"schema": "" if "{" in schema else schema}
    models = every("semantic_models")
    made = [
        measure | {"type": "simple", "type_params": {"measure": measure["name"]}}
        for model in models
        for measure in listed(model.get("measures"))
        if text(measure.get("create_metric")).lower() == "true"
    ]
    models += [dbt_current.semantic_model(node) for node in every("models") if node.get("semantic_model")]
    nested = [dbt_current.metric(metric, node) for node in every("models") for metric in listed(node.get("metrics"))]
    metrics = [*made, *nested, *map(dbt_current.metric, every("metrics"))]
    _Project(relations, draft).read(models, metrics, draft.dialect)
    _leave_saved_queries(every("saved_queries"), draft)


def _leave_saved_queries(queries: list[Node], draft: Draft) -> None:
    for query in queries:
        draft.leave(f"saved query '{query.get('name')}'", "it has no question, so it cannot be an example")


def _key(call: str) -> Key:
    found = re.search(r"\b(ref|source)\(([^()]*)\)", call)
    if not found:
        return ()
    version = re.findall(r"\bv(?:ersion)?\s*=\s*['\"]?([\w.]+)", found[2])
    names = re.findall(r"['\"]([^'\"]+)['\"]", re.split(r"\bv(?:ersion)?\s*=", found[2])[0])
    return found[1], *(names if found[1] == "source" else names[-1:]), *version


class _Project:
    def __init__(self, relations: dict[Key, Node], draft: Draft) -> None:
        self.relations, self.draft = relations, draft

    def read(self, semantic_models: list[Node], metrics: list[Node], dialect: str) -> None:
        for key, node in self.relations.items():
            with self.draft.entry(f"{'model' if key[0] == 'ref' else 'source'} '{'.'.join(key[1:])}'"):
                self._relation(node)
        layer = Layer(self.draft)
        read_metrics(metrics, read_models(semantic_models, self._target, layer, dialect), layer, dialect)

    def _table(self, node: Node) -> Table:
        config = node.get("config") or {}
        if config.get("materialized") == "ephemeral" or text(config.get("enabled")).lower() == "false":
            raise LeftOut(f"'{node['name']}' is ephemeral or disabled, so it has no table")
        if node.get("versions"):
            raise LeftOut(f"'{node['name']}' has versions; import target/manifest.json instead")
        name = node.get("identifier") or node.get("alias") or config.get("alias") or node["name"]
        return self.draft.table(rendered(name), text(node.get("schema")))

    def _target(self, call: str) -> Table:
        if key := _key(call):
            return self._table(self.relations.get(key) or {"name": key[-1]})
        *schema, name = re.sub(r"\{\{.*?\}\}|[\"`]", "", call).strip().split(".")
        return self.draft.table(name, schema[-1] if schema else "")

    def _relation(self, node: Node) -> None:
        table, draft = self._table(node), self.draft
        columns = {column["name"]: column for column in listed(node.get("columns"))}
        accepted = {}
        for column, holder in (("", node), *columns.items()):
            for name, test in _tests(holder):
                tested = text(test.get("column_name") or column).strip('"`')
                with draft.entry(f"the {name} test of '{node['name']}.{tested}'"):
                    if test.get("where") or (test.get("config") or {}).get("where"):
                        raise LeftOut("it holds for some rows only")
                    if name == "relationships":
                        draft.join(table, [tested], self._target(test["to"]), [test["field"].strip('"`')])
                    else:
                        accepted[tested] = rendered(f"One of: {', '.join(map(text, listed(test['values'])))}.")
            for constraint in listed(holder.get("constraints")):
                if constraint.get("type") == "foreign_key":
                    with draft.entry(f"a foreign key of '{node['name']}'"):
                        self._foreign_key(table, listed(constraint.get("columns") or column), constraint)
        draft.describe_table(table, self._description(node, node["name"]), _meta(node).get("synonyms"))
        for name in columns | accepted:
            with draft.entry(f"column '{node['name']}.{name}'"):
                column_node = columns.get(name, {})
                meta, said = _meta(column_node), self._description(column_node, f"{node['name']}.{name}")
                about = (f"{said} {accepted.get(name, '')}", meta.get("label"), meta.get("synonyms"))
                draft.describe_column(table, name, *about, unit=text(meta.get("unit")))

    def _foreign_key(self, table: Table, columns: list[str], constraint: Node) -> None:
        target, keys = constraint.get("to"), listed(constraint.get("to_columns"))
        if not target and (older := re.fullmatch(r"(.+)\((.+)\)", text(constraint.get("expression")))):
            target, keys = older[1], [name.strip(' "`') for name in older[2].split(",")]
        self.draft.join(table, columns, self._target(target or ""), keys)

    def _description(self, node: Node, name: str) -> str:
        with self.draft.entry(f"the description of '{name}'"):
            return rendered(node.get("description"))
        return ""


def _tests(holder: Node) -> list[tuple[str, Node]]:
    found = []
    for test in (*listed(holder.get("tests")), *listed(holder.get("data_tests"))):
        if isinstance(test, dict):
            name, given = (test["test_name"], test) if "test_name" in test else next(iter(test.items()))
            if name in ("relationships", "accepted_values"):
                found.append((name, given | (given.get("arguments") or {})))
    return found


def _meta(node: Node) -> Node:
    return dict(node.get("meta") or {}) | ((node.get("config") or {}).get("meta") or {})

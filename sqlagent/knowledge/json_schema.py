"""The JSON Schema of a YAML file of knowledge. `python -m sqlagent.knowledge.json_schema` prints it."""

import json
from typing import Any

from sqlagent.core.calendar import MONTHS
from sqlagent.knowledge.records import Knowledge
from sqlagent.knowledge.yaml_file import VERSION


def json_schema() -> dict[str, Any]:
    """The records' own schema, with the short forms that a file may use."""
    schema = Knowledge.model_json_schema()
    records, sections = schema["$defs"], schema["properties"]
    del records["Note"], sections["notes"], sections["warnings"], sections["places"]
    del records["Proposal"], sections["proposals"], sections["unread"]
    sections["version"] = {"enum": list(range(1, VERSION + 1))}
    sections["metrics"]["items"] = {"anyOf": [sections["metrics"]["items"], sections.pop("formulas")["items"]]}
    for record in records.values():
        for name in {"synonyms", "constraints"} & set(record["properties"]):
            record["properties"][name]["type"] = ["array", "string"]
    for name in ("TableInfo", "ColumnInfo"):
        records[name]["type"] = ["object", "string", "null"]  # text alone is the description
    records["ColumnInfo"]["properties"]["codes"]["additionalProperties"] = {
        "type": ["string", "number", "boolean", "null"]
    }
    month = {"enum": [*range(1, 13), *dict.fromkeys([*MONTHS, *(name[:3] for name in MONTHS)])]}
    records["FiscalYear"]["properties"]["starts"] = month
    sections["fiscal_year"]["anyOf"].append(month)
    name_ = {"type": "string", "pattern": r".\.."}
    end = {"description": "table.column, or a list of them", "anyOf": [name_, {"type": "array", "items": name_}]}
    records["Join"] |= {
        "description": "Many rows of `from` point at one row of `to`.",
        "properties": {"from": end, "to": end},
        "required": ["from", "to"],
    }
    for name in ("Join", "Metric", "Formula", "Filter"):
        records[name]["properties"] |= {
            "draft": {"description": "While this is true, the entry is not used.", "type": "boolean"},
            "seen": {"description": "What speaks for a draft. Only people read it.", "type": "string"},
        }
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return head | schema | {"title": f"sqlagent knowledge, version {VERSION}"}


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))

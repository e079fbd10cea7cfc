"""A tool's schema in the small part of JSON Schema that every server takes. Gemini takes little more."""

from typing import Any

_PLAIN = ("type", "description", "enum", "required")


def plain_tool(tool: dict[str, Any]) -> dict[str, Any]:
    """It may allow more than the tool does, or fewer spellings. A call is still checked against the whole schema."""
    function = dict(tool["function"])
    parameters = function.pop("parameters", {})
    if parameters.get("properties"):
        function["parameters"] = _plain(parameters, parameters.get("$defs", {}))
    return tool | {"function": function}


def _plain(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    own = {key: schema[key] for key in _PLAIN if key in schema}
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        others = {key: each for key, each in definitions.items() if key != name}  # so a type that holds itself ends
        return _plain(definitions.get(name, {}), others) | own
    choices = [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]
    if choices:
        return _plain(choices[0], definitions) | own
    if "const" in schema:
        own["enum"] = [schema["const"]]
    if "properties" in schema:
        own["properties"] = {name: _plain(each, definitions) for name, each in schema["properties"].items()}
    if schema.get("type") == "array":
        own["items"] = _plain(schema.get("items", {}), definitions)
    return {"type": "string"} | own

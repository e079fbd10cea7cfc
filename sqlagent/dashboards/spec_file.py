"""A dashboard's spec as a YAML file that people read, edit and keep in version control."""

import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import yaml

from sqlagent.charts import KINDS
from sqlagent.core.errors import SetupError
from sqlagent.core.yaml_nodes import NodeFile, is_empty, items
from sqlagent.dashboards.filters import as_given
from sqlagent.dashboards.spec import PERIODS, WIDTHS, Display, FilterSpec, Spec, TileSpec, new_id

VERSION = 1
_TILE_KEYS = ("id", "title", "question", "display", "width", "unit", "compare", "sql")


def read_spec(path: str | os.PathLike[str]) -> Spec:
    file = NodeFile(path, "dashboard")
    file.check_version(VERSION)
    top = file.pairs(file.root, ("version", "title", "filters", "tiles"))
    filters: dict[str, FilterSpec] = {}
    for node in items(top.get("filters")):
        found = _filter(file, node)
        if filters.setdefault(found.name.casefold(), found) is not found:
            raise file.error(node, f"two filters are named {found.name!r}. Rename one")
    if "tiles" not in top:
        raise file.error(file.root, "there are no tiles. List them under 'tiles:'")
    nodes = items(top["tiles"])
    tiles = [_tile(file, node) for node in nodes]
    for place, tile in enumerate(tiles):
        if not tile.id:
            tiles[place] = replace(tile, id=new_id(tile.title, tiles))
        elif any(tile.id == each.id for each in tiles[:place]):
            raise file.error(nodes[place], f"two tiles have the id {tile.id!r}. Change one")
    return Spec(file.text(top.get("title")).strip() or Path(path).stem, tuple(tiles), tuple(filters.values()))


def spec_text(spec: Spec) -> str:
    top = {"version": VERSION, "title": spec.title, "filters": [_filter_fields(each) for each in spec.filters]}
    tiles = "\n".join(_dump([_tile_fields(tile)]) for tile in spec.tiles)
    return f"{_dump(_filled(top))}tiles:\n{tiles}"


def _filter(file: NodeFile, node: yaml.Node) -> FilterSpec:
    keys = file.pairs(node, ("name", "kind", "column", "default"))
    name, column = (_required(file, node, keys, key) for key in ("name", "column"))
    if "." not in column.strip("."):
        raise file.error(keys["column"], f"expected table.column, not {column!r}")
    _required(file, node, keys, "kind")
    dated = _choice(file, keys["kind"], ("date", "category")) == "date"
    found = FilterSpec(name, "date" if dated else "category", column)
    default = [None if is_empty(item) else file.text(item) for item in items(keys.get("default"))]
    try:
        return replace(found, default=as_given(found, default))
    except SetupError as error:
        raise file.error(keys["default"], str(error)) from None


def _tile(file: NodeFile, node: yaml.Node) -> TileSpec:
    keys = file.pairs(node, _TILE_KEYS)
    title, sql = (_required(file, node, keys, key) for key in ("title", "sql"))
    shown = keys.get("display")
    fields = {"kind": shown} if isinstance(shown, yaml.ScalarNode) else file.pairs(shown, ("kind", "x", "y", "series"))
    display = Display(
        _choice(file, fields.get("kind"), KINDS),
        file.text(fields.get("x")),
        tuple(map(file.text, items(fields.get("y")))),
        file.text(fields.get("series")),
    )
    id, question, unit = (file.text(keys.get(key)).strip() for key in ("id", "question", "unit"))
    width, compare = _choice(file, keys.get("width"), WIDTHS), _choice(file, keys.get("compare"), PERIODS)
    place = f"{Path(file.source).name}:{keys['sql'].start_mark.line + 1}"
    return TileSpec(id, title, sql, display, width, question, unit, compare, place)


def _required(file: NodeFile, node: yaml.Node, keys: dict[str, yaml.Node], key: str) -> str:
    if not (text := file.text(keys.get(key)).strip()):
        raise file.error(keys.get(key, node), f"'{key}' is missing. Add it")
    return text


def _choice(file: NodeFile, node: yaml.Node | None, allowed: Sequence[str]) -> str:
    text = file.text(node).strip().lower()
    if node and text and text not in allowed:
        raise file.error(node, f"{text!r} is not known. Use one of: {', '.join(allowed)}")
    return text


def _filter_fields(spec: FilterSpec) -> dict[str, Any]:
    return _filled(asdict(spec) | {"default": list(spec.default)})


def _tile_fields(tile: TileSpec) -> dict[str, Any]:
    display = _filled(asdict(tile.display) | {"y": list(tile.display.y)})
    fields = {key: getattr(tile, key) for key in _TILE_KEYS}
    short = display["kind"] if list(display) == ["kind"] else display
    return _filled(fields | {"display": short, "sql": _Block(tile.sql + "\n")})


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


class _Block(str):
    pass


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def analyze_scalar(self, scalar: str) -> Any:
        """A block can hold tabs and spaces at the end of a line, though PyYAML would turn to quotes for them."""
        analysis = super().analyze_scalar(scalar)
        analysis.allow_block |= scalar.replace("\t", "").replace("\n", "").isprintable() and bool(scalar)
        return analysis


_Dumper.add_representer(_Block, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", str(text), "|"))


def _dump(value: Any) -> str:
    text: str = yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1_000)
    return (
        "".join(f"  {line}\n" if line else "\n" for line in text.split("\n")[:-1]) if isinstance(value, list) else text
    )

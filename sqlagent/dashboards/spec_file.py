"""A dashboard's spec as a YAML file that people read, edit and keep in version control."""

import math
import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from sqlagent.core.calendar import GRAINS
from sqlagent.core.errors import SetupError
from sqlagent.core.yaml_nodes import NodeFile, is_empty, items
from sqlagent.dashboards.filters import as_given
from sqlagent.dashboards.spec import (
    MOST_PERIODS,
    OVERLAYS,
    PIVOT,
    ROLLING_KINDS,
    TILE_KINDS,
    WIDTHS,
    Display,
    FilterSpec,
    Rolling,
    Spec,
    Target,
    TileSpec,
    new_id,
)
from sqlagent.knowledge.records import FiscalYear
from sqlagent.knowledge.write import sections_text
from sqlagent.knowledge.yaml_file import YamlFile
from sqlagent.metrics.definitions import Term, as_knowledge
from sqlagent.metrics.query import MetricQuery

VERSION = 4
_TEXT_TILE_KEYS = ("id", "title", "width", "text")
_TILE_KEYS = (
    "id", "title", "question", "display", "width", "unit", "compare", "overlay", "rolling", "target",
    "history", "query", "sql", "text",
)  # fmt: skip
_ANY_FISCAL_YEAR = FiscalYear(starts=1)  # a file is read before the knowledge base is at hand


def read_spec(path: str | os.PathLike[str]) -> Spec:
    file = NodeFile(path, "dashboard")
    file.check_version(VERSION)
    top = file.pairs(file.root, ("version", "title", "notes", "filters", "tiles", "definitions"))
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
    title = file.text(top.get("title")).strip() or Path(path).stem
    notes = tuple(filter(None, (file.text(node).strip() for node in items(top.get("notes")))))
    return Spec(title, tuple(tiles), tuple(filters.values()), _definitions(file, top.get("definitions")), notes=notes)


def spec_text(spec: Spec) -> str:
    top = {
        "version": _version(spec),
        "title": spec.title,
        "notes": list(spec.notes),
        "filters": [_filter_fields(each) for each in spec.filters],
    }
    tiles = "\n".join(_dump([_tile_fields(tile)]) for tile in spec.tiles)
    text = f"{_dump(_filled(top))}tiles:\n{tiles}"
    if not spec.definitions:
        return text
    terms = indent(sections_text(as_knowledge(spec.definitions)), "  ")
    return f"{text}\n# Used only where the knowledge base has no term of the same name.\ndefinitions:\n{terms}"


def _version(spec: Spec) -> int:
    """The oldest that can hold the spec, so that older programs can open it."""
    for tile in spec.tiles:
        if any((tile.text, tile.overlay, tile.rolling, tile.target, tile.history, tile.display.kind == PIVOT)):
            return 4
    return 3 if spec.notes else 2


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
        chosen = as_given(found, default, _ANY_FISCAL_YEAR)
    except SetupError as error:
        raise file.error(keys["default"], str(error)) from None
    return replace(found, default=tuple(default) if dated and chosen else chosen)


def _definitions(file: NodeFile, node: yaml.Node | None) -> tuple[Term, ...]:
    if not node or not file.pairs(node, ("metrics", "filters")):
        return ()
    read = YamlFile(node, Path(file.source).name)
    if read.warnings:
        raise file.error(node, f"its definitions have a fault: {read.warnings[0]}")
    return tuple(entry for _, entry in read.entries if isinstance(entry, Term))


def _query(file: NodeFile, node: yaml.Node) -> MetricQuery:
    parts: dict[str, Any] = {}
    for name, value in file.pairs(node).items():
        texts = [None if is_empty(item) else file.text(item) for item in items(value)]
        parts[name] = texts if isinstance(value, yaml.SequenceNode) else next(iter(texts), None)
    if str(parts.get("limit")).isdecimal():
        parts["limit"] = int(parts["limit"])
    try:
        return MetricQuery.of(parts)
    except SetupError as error:
        raise file.error(node, str(error)) from None


def _tile(file: NodeFile, node: yaml.Node) -> TileSpec:
    keys = file.pairs(node, _TILE_KEYS)
    title = _required(file, node, keys, "title")
    if "text" in keys:
        return _text_tile(file, node, title)
    query, sql = _query_or_sql(file, node, keys, "tile")
    shown = keys.get("display")
    fields = {"kind": shown} if isinstance(shown, yaml.ScalarNode) else file.pairs(shown, ("kind", "x", "y", "series"))
    display = Display(
        _choice(file, fields.get("kind"), TILE_KINDS),
        file.text(fields.get("x")),
        tuple(map(file.text, items(fields.get("y")))),
        file.text(fields.get("series")),
    )
    id, question, unit = (file.text(keys.get(key)).strip() for key in ("id", "question", "unit"))
    width, compare = _choice(file, keys.get("width"), WIDTHS), _choice(file, keys.get("compare"), GRAINS)
    place = f"{Path(file.source).name}:{keys['query' if query else 'sql'].start_mark.line + 1}"
    return replace(
        TileSpec(id, title, sql, display, width, question, unit, compare, place, query),
        overlay=_choice(file, keys.get("overlay"), OVERLAYS),
        target=_target(file, keys.get("target")),
        rolling=_rolling(file, keys.get("rolling")),
        history=_history(file, keys.get("history"), query),
    )


def _text_tile(file: NodeFile, node: yaml.Node, title: str) -> TileSpec:
    keys = file.pairs(node)
    for key, value in keys.items():
        if key not in _TEXT_TILE_KEYS:
            raise file.error(value, f"a tile with 'text' has no {key!r}. Remove one of the two")
    id, width = file.text(keys.get("id")).strip(), _choice(file, keys.get("width"), WIDTHS)
    return TileSpec(id, title, "", width=width, text=_required(file, node, keys, "text"))


def _query_or_sql(
    file: NodeFile, node: yaml.Node, keys: dict[str, yaml.Node], what: str
) -> tuple[MetricQuery | None, str]:
    if "query" in keys and "sql" in keys:
        raise file.error(keys["sql"], f"a {what} has either a 'query' or 'sql'. Remove one")
    if "query" in keys:
        return _query(file, keys["query"]), ""
    return None, _required(file, node, keys, "sql")


def _target(file: NodeFile, node: yaml.Node | None) -> Target | None:
    if node is None or is_empty(node):
        return None
    if not isinstance(node, yaml.ScalarNode):
        query, sql = _query_or_sql(file, node, file.pairs(node, ("query", "sql")), "target")
        return Target(query=query, sql=sql)
    try:
        value = float(file.text(node))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise file.error(node, "a target is a plain number, such as 25000 or 0.4, or has a 'query' or 'sql'")
    return Target(value)


def _rolling(file: NodeFile, node: yaml.Node | None) -> Rolling | None:
    if node is None or is_empty(node):
        return None
    keys = file.pairs(node, ROLLING_KINDS) if isinstance(node, yaml.MappingNode) else {}
    if len(keys) != 1:
        raise file.error(node, "expected one of {average: 3} and {sum: 12}, with a number of periods")
    [(kind, count)] = keys.items()
    return Rolling(kind, _periods(file, count, f"a rolling {kind}"))


def _history(file: NodeFile, node: yaml.Node | None, query: MetricQuery | None) -> int:
    if node is None or is_empty(node):
        return 0
    if not query or not query.grain:
        raise file.error(node, f"'history' needs a 'query' that is by one of: {', '.join(GRAINS)}")
    return _periods(file, node, "'history'")


def _periods(file: NodeFile, node: yaml.Node, what: str) -> int:
    if file.text(node) not in map(str, range(2, MOST_PERIODS + 1)):
        raise file.error(node, f"{what} takes a number of periods from 2 to {MOST_PERIODS}")
    return int(file.text(node))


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
    is_in_words = spec.kind == "date" and len(spec.default) == 1
    return _filled(asdict(spec) | {"default": spec.default[0] if is_in_words else list(spec.default)})


def _tile_fields(tile: TileSpec) -> dict[str, Any]:
    display = _filled(asdict(tile.display) | {"y": list(tile.display.y)})
    fields = {key: getattr(tile, key) for key in _TILE_KEYS}
    short = display["kind"] if list(display) == ["kind"] else display
    fields |= {"display": short, **_query_fields(tile.query, tile.sql)}
    fields["text"] = _Block(tile.text + "\n") if "\n" in tile.text else tile.text
    fields["rolling"] = tile.rolling and {tile.rolling.kind: tile.rolling.periods}
    fields["target"] = tile.target and _target_field(tile.target)
    fields["history"] = tile.history or None
    return _filled(fields)


def _target_field(target: Target) -> object:
    if target.value is None:
        return _filled(_query_fields(target.query, target.sql))
    return int(target.value) if target.value == int(target.value) else target.value


def _query_fields(query: MetricQuery | None, sql: str) -> dict[str, Any]:
    parts = query.to_dict() if query else {}
    lines = {name: _OneLine(value) if isinstance(value, list) else value for name, value in parts.items()}
    return {"query": lines, "sql": sql and _Block(sql + "\n")}


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value or value == 0}


class _Block(str):
    pass


class _OneLine(list[Any]):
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
_Dumper.add_representer(_OneLine, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True))


def _dump(value: Any) -> str:
    text: str = yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1_000)
    return (
        "".join(f"  {line}\n" if line else "\n" for line in text.split("\n")[:-1]) if isinstance(value, list) else text
    )
